#version 330 core

// One instance is one `view::Quad`, in device pixels.
layout(location = 0) in vec4 a_box;
layout(location = 1) in vec4 a_detail;
layout(location = 2) in float a_angle;
layout(location = 3) in vec4 a_fill;
layout(location = 4) in vec4 a_edge;
layout(location = 5) in vec4 a_mode;

// `u_target` holds the scale from pixels to clip space, and the margin that every quad gets.
// `u_darkness` holds the scale and the offset from pixels to the darkness texture.
layout(std140) uniform Target { vec4 u_target; vec4 u_darkness; };

// Most of these are the same at every corner. They are not `flat`, since llvmpipe would then see no rectangles.
noperspective out vec4 v_place;
noperspective out vec4 v_detail;
noperspective out vec4 v_fill;
noperspective out vec4 v_edge;
noperspective out vec4 v_mode;
noperspective out vec2 v_darkness;

void main() {
    // Each mask has a bit for each of the six vertices.
    vec2 corner = vec2(ivec2(50, 44) >> gl_VertexID & 1) * 2.0 - 1.0;
    // Figures with an edge get a pixel more, to smooth it in.
    float margin = max(a_mode.x >= 1.0 && a_mode.x <= 4.0 ? 1.0 : 0.0, u_target.z);
    vec2 point = corner * (abs(a_box.zw) + margin);
    v_place = vec4(point, abs(a_box.zw));
    v_detail = a_detail;
    v_fill = vec4(a_fill.rgb * a_fill.a, a_fill.a);
    v_edge = vec4(a_edge.rgb * a_edge.a, a_edge.a);
    v_mode = vec4(a_mode.xyz, 1.0 / (1.0 + a_mode.w));

    vec2 mirrored = point * sign(a_box.zw);
    vec2 turn = a_angle == 0.0 ? vec2(1.0, 0.0) : vec2(cos(a_angle), sin(a_angle));
    vec2 pixel = a_box.xy + mirrored.x * turn + mirrored.y * vec2(-turn.y, turn.x);
    v_darkness = pixel * u_darkness.xy + u_darkness.zw;
    gl_Position = vec4(pixel * u_target.xy - sign(u_target.xy), 0.0, 1.0);
}
