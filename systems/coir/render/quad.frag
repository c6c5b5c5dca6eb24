// The result is `add + keep * destination`, so every blend mode shares one draw call.

uniform sampler2DArray pages;
uniform vec2 page_size;

in vec2 point;
flat in vec4 limits;
flat in vec4 fill;
flat in vec4 stroke;
flat in vec4 mode;

layout(location = 0, index = 0) out vec4 add;
layout(location = 0, index = 1) out vec4 keep;

vec4 shape() {
    vec2 past = abs(point) - limits.xy + limits.z;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - limits.z;
    vec2 cover = clamp(0.5 - vec2(outside, outside + limits.w) * mode.y, 0.0, 1.0);
    return fill * cover.y + (stroke + fill * (1.0 - stroke.a)) * (cover.x - cover.y);
}

vec4 picture() {
    // Sampling stops half a texel inside the source, so no neighbour on the page can bleed in.
    vec2 texel = clamp(mode.w == FILTER_NEAREST ? floor(point) + 0.5 : point, limits.xy, limits.zw);
    return textureLod(pages, vec3(texel / page_size, mode.y), 0.0) * fill;
}

void main() {
    vec4 color = mode.x == SHAPE ? shape() : picture();
    add = color;
    keep = vec4(1.0 - color.a);
    if (mode.z == BLEND_ADD) keep.rgb = vec3(1.0);
    if (mode.z == BLEND_SCREEN) keep.rgb = 1.0 - color.rgb;
    if (mode.z == BLEND_MULTIPLY) {
        keep.rgb += color.rgb;
        add.rgb = vec3(0.0);
    }
}
