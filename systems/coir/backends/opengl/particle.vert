// Follows quad.vert. A particle's look is a function of its age, so a living one costs Python nothing.
// particles.py has the layout.

uniform vec2 times;  // Game time and real time.

vec3 bytes_of(float number) { return vec3(ivec3(int(number)) >> ivec3(0, 8, 16) & 255) / 255.0; }

// `swirl` is the acceleration away from the origin, and anticlockwise round it.
vec2 swirl_at(vec2 offset, vec2 swirl) {
    vec2 outwards = offset / max(length(offset), 1e-6);
    return outwards * swirl.x + vec2(-outwards.y, outwards.x) * swirl.y;
}

vec2 flown(vec2 offset, vec2 velocity, vec2 gravity, vec2 swirl, float age, float life) {
    if (swirl == vec2(0.0)) return offset + (velocity + gravity * age / 2.0) * age;
    // No formula gives this path. Its steps count from birth, so the frame rate has no say in it.
    float stride = max(1.0 / 60.0, life / 96.0);
    // At the origin itself, outwards is where it is heading.
    vec2 pull = gravity + swirl_at(offset + velocity * 1e-4, swirl);
    for (float left = age; left > 0.0; left -= stride) {
        float dt = min(left, stride);
        velocity += pull * dt / 2.0;
        offset += velocity * dt;
        pull = gravity + swirl_at(offset, swirl);
        velocity += pull * dt / 2.0;
    }
    return offset;
}

// From the space that the particles of the emitter in `row` live in.
vec2 to_design(vec2 place, int row, float space) {
    bool inside = space == SPACE_EMITTER;
    for (int node = row; node > 0;) {
        vec4 pose = column(POSE, node);
        inside = inside || column(LOOK, node).w != 0.0;
        if (inside) place = basis_of(node, pose.z) * place + pose.xy;
        inside = inside || space == SPACE_PARENT;
        node = int(pose.w);
    }
    return place;
}

vec4 particle(int row, vec4 look, vec4 tint, vec2 corner) {
    int header = (int(look.x) - 1) * QUAD_TEXELS;
    vec4 ring = texelFetch(meshes, header);
    int quad = (int(look.x) + (int(ring.x) + instance.y) % int(ring.y)) * QUAD_TEXELS;
    vec4 birth = texelFetch(meshes, quad);
    vec4 style = texelFetch(meshes, header + 4);
    float age = max(vec3(times, style.w)[int(style.z)] - birth.x, 0.0);
    if (age >= birth.y) return vec4(0.0, 0.0, 0.0, 1.0);

    float lived = age / birth.y;
    vec4 path = texelFetch(meshes, quad + 1);
    vec4 shape = texelFetch(meshes, quad + 2);
    vec4 colors = texelFetch(meshes, quad + 3);
    vec4 forces = texelFetch(meshes, quad + 4);
    float angle = path.z + path.w * age;
    vec2 place = forces.x == ORBITING
        ? vec2(cos(angle), sin(angle)) * mix(path.x, path.y, lived)
        : flown(path.xy, path.zw, forces.zw, vec2(colors.w, forces.y), age, birth.y);
    float turn = mix(shape.z, shape.w, lived);
    vec4 covers = texelFetch(meshes, header + 1);
    vec2 arm = (mix(covers.xy, covers.zw, corner) - 0.5) * vec2(1.0, ring.w) * mix(shape.x, shape.y, lived);
    place += birth.zw + mat2(cos(turn), -sin(turn), sin(turn), cos(turn)) * arm;

    vec3 alphas = bytes_of(colors.z);
    vec3 color = mix(bytes_of(colors.x), bytes_of(colors.y), lived);
    fill = vec4(color, 1.0) * mix(alphas.x, alphas.y, lived) * tint;
    mode = vec4(style.xy, look.yz);
    if (mode.x == SHAPE) {
        // A circle that is blurred all the way to its centre.
        point = corner * 2.0 - 1.0;
        limits = vec4(0.5, 0.5, 0.5, 0.0);
        mode.yw = vec2(1.0);
    } else {
        sample_from(texelFetch(meshes, header + 2), corner);
    }
    return vec4((to_design(place, row, ring.z) * view.z + view.xy) / target * 2.0 - 1.0, 0.0, 1.0);
}
