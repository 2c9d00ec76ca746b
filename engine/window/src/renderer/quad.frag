// The renderer puts the version and `DARKENS` before this.

// The figures of `view::QuadKind`. Every colour here is premultiplied.
const int IMAGE = 0, BOX = 1, ELLIPSE = 2, DIAMOND = 3, TRIANGLE = 4, GLOW = 5, VIGNETTE = 6, GRADIENT = 7;

uniform sampler2D u_atlas;
#if DARKENS
uniform sampler2D u_darkness_map;
#endif

noperspective in vec4 v_place;
noperspective in vec4 v_detail;
noperspective in vec4 v_fill;
noperspective in vec4 v_edge;
noperspective in vec4 v_mode;
noperspective in vec2 v_darkness;

// The pixel's offset from the quad's middle, half the quad's size, and the share of an edge's blend that a pixel spans.
#define v_point v_place.xy
#define v_half v_place.zw
#define v_sharpness v_mode.w

out vec4 colour;

// Texels stay square at any scale: they are blended only across the one pixel in which two meet.
vec4 image(vec2 unit) {
    vec2 size = v_detail.zw - v_detail.xy;
    vec2 texel = v_detail.xy + (unit * 0.5 + 0.5) * size;
    vec2 seam = floor(texel + 0.5);
    texel = seam + clamp((texel - seam) * v_half * 2.0 / size, -0.5, 0.5);
    texel = clamp(texel, v_detail.xy + 0.5, v_detail.zw - 0.5);
    vec4 found = textureLod(u_atlas, texel / vec2(textureSize(u_atlas, 0)), 0.0) * v_fill;
    return vec4(found.rgb * (1.0 - v_edge.a) + v_edge.rgb * found.a, found.a);
}

// Pixels from the figure's edge, negative inside.
float distance_to(int figure, vec2 unit) {
    if (figure == BOX) {
        float corner = clamp(v_detail.y, 0.0, min(v_half.x, v_half.y));
        vec2 past = abs(v_point) - v_half + corner;
        return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - corner;
    }
    if (figure == ELLIPSE) {
        float reach = max(length(unit), 1e-4);
        return (reach - 1.0) * reach / max(length(unit / v_half), 1e-4 / min(v_half.x, v_half.y));
    }
    if (figure == DIAMOND) {
        return (abs(unit.x) + abs(unit.y) - 1.0) / length(1.0 / v_half);
    }
    return max((unit.x + 2.0 * abs(unit.y) - 1.0) / length(vec2(1.0, 2.0) / v_half), -v_point.x - v_half.x);
}

vec4 shape(int figure, vec2 unit) {
    float rim = distance_to(figure, unit), edge = rim;
    if (v_detail.w < 3.1415) {
        vec2 middle = vec2(cos(v_detail.z), sin(v_detail.z));
        float off = atan(abs(middle.x * v_point.y - middle.y * v_point.x), dot(middle, v_point)) - v_detail.w;
        edge = v_detail.w > 0.0 ? max(rim, sin(clamp(off, -1.57, 1.57)) * length(v_point)) : 1.0;
    }
    // A filled slice is outlined all round; an empty one is just an arc.
    float outlined = v_detail.x > 0.0 ? clamp(((v_fill.a > 0.0 ? edge : rim) + v_detail.x) * v_sharpness + 0.5, 0.0, 1.0) : 0.0;
    vec4 line = v_edge * outlined;
    return (line + v_fill * (1.0 - line.a)) * clamp(0.5 - edge * v_sharpness, 0.0, 1.0);
}

void main() {
    int figure = int(v_mode.x + 0.5);
    vec2 unit = v_point / v_half;
    if (figure == IMAGE) {
        colour = image(unit);
    } else if (figure <= TRIANGLE) {
        colour = shape(figure, unit);
    } else if (figure == GLOW) {
        float light = max(1.0 - dot(unit, unit), 0.0);
        colour = v_fill * light * light * light;
    } else if (figure == VIGNETTE) {
        vec2 square = unit * unit;
        colour = v_fill * smoothstep(0.3, 1.3, length(square));
    } else if (figure == GRADIENT) {
        colour = mix(v_fill, v_edge, unit.y * 0.5 + 0.5);
    } else {
        float along = unit.x * 0.5 + 0.5;
        colour = v_fill * along * clamp((along - abs(unit.y)) * v_half.y, 0.0, 1.0);
    }
#if DARKENS
    vec4 darkness = textureLod(u_darkness_map, v_darkness, 0.0) * v_mode.z;
    colour.rgb = colour.rgb * (1.0 - darkness.a) + darkness.rgb * colour.a;
#endif
    // With no opacity of its own, a premultiplied colour is added to what is behind it.
    colour.a *= 1.0 - v_mode.y;
}
