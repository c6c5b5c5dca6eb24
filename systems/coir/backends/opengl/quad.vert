// Places one quad by walking from its node up to the root, so a moving parent costs Python nothing.
// scene/store/transform.py does the same sums for queries.

layout(location = 0) in ivec2 instance;

uniform samplerBuffer nodes;
uniform samplerBuffer meshes;
uniform int capacity;
uniform vec3 view;    // The pixel at design (0, 0), and the pixels in a design unit.
uniform vec2 target;  // In pixels.

out vec2 point;       // A texel on a page; for a shape, the offset from its centre.
flat out vec4 limits; // The texels that may be sampled; for a shape, its half size, radius and stroke.
flat out vec4 fill;
flat out vec4 stroke; // For an arc, the direction of its end.
flat out vec4 mode;   // Kind; page, or a shape's sharpness; blend; filter, or whether a shape is blurred.

vec4 column(int which, int row) { return texelFetch(nodes, which * capacity + row); }

mat2 basis_of(int row, float degrees) {
    vec2 scale = column(STRETCH, row).xy;
    float angle = radians(mod(degrees, 360.0));
    vec2 turn = angle == 0.0 ? vec2(1.0, 0.0) : vec2(cos(angle), sin(angle));
    return mat2(vec2(turn.x, -turn.y) * scale.x, turn.yx * scale.y);
}

// By its bits, since a compiler may assume that there is no NaN or infinity, and drop isnan() and isinf().
bool is_finite(vec4 numbers) { return all(lessThan(floatBitsToInt(numbers) & 0x7FFFFFFF, ivec4(0x7F800000))); }

// A tint with a bad number is clear.
vec4 tint_of(int row) {
    vec4 tint = column(TINT, row);
    return is_finite(tint) ? clamp(tint / vec4(255.0, 255.0, 255.0, 1.0), 0.0, 1.0) : vec4(0.0);
}

// What a driver draws for a corner that is NaN or infinite is undefined. A bad number in a node or an
// ancestor reaches all four corners, so the quad shrinks to nothing.
vec4 drawable(vec4 position) { return is_finite(position) ? position : vec4(0.0, 0.0, 0.0, 1.0); }

void sample_from(vec4 source, vec2 corner) {
    point = mix(source.xy, source.zw, corner);
    limits = vec4(min(source.xy, source.zw) + 0.5, max(source.xy, source.zw) - 0.5);
}

vec4 particle(int row, vec4 look, vec4 tint, vec2 corner);

void main() {
    int row = instance.x;
    vec4 pose = column(POSE, row);
    mat2 own = basis_of(row, pose.z);
    vec4 tint = tint_of(row);

    // From the parent's space to pixels. Siblings get the very same numbers, so a corner that they
    // share in that space lands on the very same spot, and no seam can open between them.
    mat2 outer = mat2(1.0);
    vec2 origin = vec2(0.0);
    for (int node = int(pose.w); node > 0;) {
        vec4 above = column(POSE, node);
        mat2 local = basis_of(node, above.z);
        outer = local * outer;
        origin = local * origin + above.xy;
        tint *= tint_of(node);
        node = int(above.w);
    }
    outer *= view.z;
    origin = origin * view.z + view.xy;
    mat2 basis = outer * own;
    tint.rgb *= tint.a;

    vec4 box = column(BOX, row);
    vec2 size = max(box.xy, 0.0);
    vec2 anchor = box.zw * size;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 place = corner * size;
    point = vec2(0.0);
    limits = fill = stroke = mode = vec4(0.0);

    if (instance.y != CLIP_QUAD) {
        vec4 look = column(LOOK, row);
        int quad = (int(look.x) + instance.y) * QUAD_TEXELS;
        vec4 style = texelFetch(meshes, quad + 4);
        vec2 cell = vec2(0.0);
        if (style.x == LINK) {
            cell = style.zw;
            quad = int(style.y) * QUAD_TEXELS;
            style = texelFetch(meshes, quad + 4);
        }
        vec4 fractions = texelFetch(meshes, quad);
        vec4 offsets = texelFetch(meshes, quad + 1);
        vec4 source = texelFetch(meshes, quad + 2);
        if (WITH_PARTICLES == 1 && style.x <= FLYING) {
            gl_Position = drawable(particle(row, look, tint, corner));
            return;
        }
        fill = texelFetch(meshes, quad + 3) * tint;
        mode = vec4(style.xy, look.yz);

        if (WITH_SHAPES + WITH_ARCS > 0 && style.x >= SHAPE) {
            vec2 pixels = max(vec2(length(basis[0]), length(basis[1])), 1e-6);
            vec2 low = offsets.xy, high = size + offsets.zw;
            float sharpness = sqrt(pixels.x * pixels.y);
            if (style.x == PANEL && basis[0].y == 0.0) {
                vec2 box_corner = outer * (pose.xy - own * anchor) + origin;
                vec2 along = vec2(basis[0].x, basis[1].y);
                vec2 first = floor(box_corner + low * along + 0.501);
                vec2 span = floor(box_corner + high * along + 0.501) - first;
                low = (first - box_corner) / along;
                high = low + max(abs(span), 1.0) / pixels;
                if (style.z > 0.0) style.z = max(round(style.z * sharpness), 1.0) / sharpness;
            }
            vec2 reach = (high - low) / 2.0;
            float blur = style.x == ARC ? 0.0 : style.w;
            // A pixel of margin, for the smooth edge.
            point = (corner * 2.0 - 1.0) * (reach + blur + 1.0 / pixels);
            place = low + reach + point;
            limits = vec4(reach, min(style.y, min(reach.x, reach.y)), style.z);
            // The smooth edge would make what is thinner than a pixel too bold.
            vec2 thin = min(2.0 * reach * pixels, 1.0);
            thin = 4.0 * thin / ((1.0 + thin) * (1.0 + thin));
            fill *= thin.x * thin.y;
            stroke = source * tint * thin.x * thin.y;
            mode.yw = vec2(1.0 / (2.0 * blur + 1.0 / sharpness), sign(blur));
            if (style.x == ARC) {
                // Turned so that the arc's middle is at the top.
                stroke.xy = vec2(sin(style.w / 2.0), cos(style.w / 2.0));
                point = mat2(stroke.y, stroke.x, -stroke.x, stroke.y) * point;
            }
            if (size.x * size.y * determinant(basis) == 0.0) place = vec2(0.0);
        } else if (style.x == TILE) {
            place = cell + offsets.xy + corner.x * fractions.xy + corner.y * fractions.zw;
            if (style.z != 0.0) {
                place *= size / style.zw;
                place = mix(place, size - place, column(STRETCH, row).zw);
            }
            sample_from(source, corner);
        } else {
            vec2 squeeze = min((size + 1e-6) / (style.zw + 1e-6), 1.0);
            place = mix(fractions.xy, fractions.zw, corner) * size
                  + mix(offsets.xy, offsets.zw, corner) * squeeze;
            place = mix(place, size - place, column(STRETCH, row).zw);
            sample_from(source, corner);
            if (style.x == GLYPH && basis[0].y == 0.0) {
                vec2 box_corner = outer * (pose.xy - own * anchor) + origin;
                origin += floor(box_corner + 0.501) - box_corner;
            }
        }
        if (tint.a == 0.0) place = vec2(0.0);
    }
    vec2 pixel = outer * (own * (place - anchor) + pose.xy) + origin;
    if (!is_finite(box)) pixel = vec2(0.0);
    gl_Position = drawable(vec4(pixel / target * 2.0 - 1.0, 0.0, 1.0));
}
