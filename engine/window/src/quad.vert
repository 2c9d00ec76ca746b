#version 330 core

// One instance is one `view::Quad`; the four corners come from the vertex's number.
layout(location = 0) in vec4 a_box;
layout(location = 1) in vec4 a_detail;
layout(location = 2) in float a_angle;
layout(location = 3) in vec4 a_fill;
layout(location = 4) in vec4 a_edge;
layout(location = 5) in vec4 a_mode;

// The window's width and height, and device pixels to one of its own.
layout(std140) uniform Window { vec4 u_window; };

out vec2 v_point;
flat out vec2 v_half;
flat out vec4 v_detail;
flat out vec4 v_fill;
flat out vec4 v_edge;
flat out vec3 v_mode;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    // Figures with an edge get a pixel more, to smooth it in.
    float margin = a_mode.x >= 1.0 && a_mode.x <= 4.0 ? 1.0 : 0.0;
    v_half = abs(a_box.zw);
    v_point = corner * (v_half + margin);
    v_detail = a_detail;
    v_fill = vec4(a_fill.rgb * a_fill.a, a_fill.a);
    v_edge = vec4(a_edge.rgb * a_edge.a, a_edge.a);
    v_mode = vec3(a_mode.xy, u_window.z);

    vec2 mirrored = v_point * sign(a_box.zw);
    vec2 turn = vec2(cos(a_angle), sin(a_angle));
    vec2 pixel = a_box.xy + mirrored.x * turn + mirrored.y * vec2(-turn.y, turn.x);
    gl_Position = vec4((pixel / u_window.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
