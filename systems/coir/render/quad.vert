// Places one quad by walking from its node up to the root, so a moving parent costs Python nothing.
// scene/transform.py does the same sums for queries.

layout(location = 0) in ivec2 instance;

uniform samplerBuffer nodes;
uniform samplerBuffer meshes;
uniform int capacity;
uniform vec3 view;    // The pixel at design (0, 0), and the pixels in a design unit.
uniform vec2 target;  // In pixels.

out vec2 point;       // A texel on a page; for a shape, the offset from its centre.
flat out vec4 limits; // The texels that may be sampled; for a shape, its half size, radius and stroke.
flat out vec4 fill;
flat out vec4 stroke;
flat out vec4 mode;   // Kind; page, or a shape's pixels per unit; blend; filter.

vec4 column(int which, int row) { return texelFetch(nodes, which * capacity + row); }

mat2 basis_of(int row, float degrees) {
    vec2 scale = column(STRETCH, row).xy;
    float angle = radians(mod(degrees, 360.0));
    vec2 turn = angle == 0.0 ? vec2(1.0, 0.0) : vec2(cos(angle), sin(angle));
    return mat2(vec2(turn.x, -turn.y) * scale.x, turn.yx * scale.y);
}

vec4 tint_of(int row) { return clamp(column(TINT, row) / vec4(255.0, 255.0, 255.0, 1.0), 0.0, 1.0); }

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
        vec4 fractions = texelFetch(meshes, quad);
        vec4 offsets = texelFetch(meshes, quad + 1);
        vec4 source = texelFetch(meshes, quad + 2);
        vec4 style = texelFetch(meshes, quad + 4);
        fill = texelFetch(meshes, quad + 3) * tint;
        mode = vec4(style.xy, look.yz);

        if (style.x == SHAPE) {
            vec2 pixels = max(vec2(length(basis[0]), length(basis[1])), 1e-6);
            vec2 reach = size / 2.0;
            // A pixel of margin, for the smooth edge.
            point = (corner * 2.0 - 1.0) * (reach + 1.0 / pixels);
            place = reach + point;
            limits = vec4(reach, min(style.y, min(reach.x, reach.y)), style.z);
            // The smooth edge would make what is thinner than a pixel too bold.
            vec2 thin = min(size * pixels, 1.0);
            thin = 4.0 * thin / ((1.0 + thin) * (1.0 + thin));
            fill *= thin.x * thin.y;
            stroke = source * tint * thin.x * thin.y;
            mode.y = sqrt(pixels.x * pixels.y);
            if (size.x * size.y * determinant(basis) == 0.0) place = vec2(0.0);
        } else {
            vec2 squeeze = min((size + 1e-6) / (style.zw + 1e-6), 1.0);
            place = mix(fractions.xy, fractions.zw, corner) * size
                  + mix(offsets.xy, offsets.zw, corner) * squeeze;
            place = mix(place, size - place, column(STRETCH, row).zw);
            point = mix(source.xy, source.zw, corner);
            limits = vec4(min(source.xy, source.zw) + 0.5, max(source.xy, source.zw) - 0.5);
            if (style.x == GLYPH && basis[0].y == 0.0) {
                vec2 box_corner = outer * (pose.xy - own * anchor) + origin;
                origin += floor(box_corner + 0.501) - box_corner;
            }
        }
        if (tint.a == 0.0) place = vec2(0.0);
    }
    vec2 pixel = outer * (own * (place - anchor) + pose.xy) + origin;
    gl_Position = vec4(pixel / target * 2.0 - 1.0, 0.0, 1.0);
}
