// The result is `add + keep * destination`, so every blend mode shares one draw call.
// With one colour, `keep` is one less the alpha of `add`.

uniform sampler2DArray pages;
uniform vec2 texel_size;
uniform bool counting; // Each fragment only adds one to its pixel, for the profiler.

in vec2 point;
flat in vec4 limits;
flat in vec4 fill;
flat in vec4 stroke;
flat in vec4 mode;

layout(location = 0, index = 0) out vec4 add;
#if WITH_TWO_COLORS
layout(location = 0, index = 1) out vec4 keep;
#endif

vec4 shape() {
    vec2 past = abs(point) - limits.xy + limits.z;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - limits.z;
    vec2 cover = clamp(0.5 - vec2(outside, outside + limits.w) * mode.y, 0.0, 1.0);
    cover = mix(cover, cover * cover * (3.0 - 2.0 * cover), mode.w);
    return fill * cover.y + (stroke + fill * (1.0 - stroke.a)) * (cover.x - cover.y);
}

vec4 arc() {
    vec2 mirrored = vec2(abs(point.x), point.y);
    float radius = limits.z - limits.w / 2.0;
    bool past_end = stroke.y * mirrored.x > stroke.x * mirrored.y;
    float from_line = past_end ? length(mirrored - stroke.xy * radius) : abs(length(point) - radius);
    return fill * clamp(0.5 - (from_line - limits.w / 2.0) * mode.y, 0.0, 1.0);
}

vec4 picture() {
    // Sampling stops half a texel inside the source, so no neighbour on the page can bleed in.
    vec2 texel = clamp(mode.w == FILTER_NEAREST ? floor(point) + 0.5 : point, limits.xy, limits.zw);
    return textureLod(pages, vec3(texel * texel_size, mode.y), 0.0) * fill;
}

void main() {
    vec4 color = WITH_ARCS == 1 && mode.x == ARC ? arc()
        : WITH_SHAPES == 1 && mode.x >= SHAPE ? shape()
        : picture();
    add = color;
#if WITH_TWO_COLORS
    keep = vec4(1.0 - color.a);
    if (mode.z == BLEND_ADD) keep.rgb = vec3(1.0);
    if (mode.z == BLEND_SCREEN) keep.rgb = 1.0 - color.rgb;
    if (mode.z == BLEND_MULTIPLY) {
        keep.rgb += color.rgb;
        add.rgb = vec3(0.0);
    }
    if (counting) {
        add = vec4(1.0 / 255.0);
        keep = vec4(1.0);
    }
#else
    if (mode.z == BLEND_ADD) add.a = 0.0;
#endif
}
