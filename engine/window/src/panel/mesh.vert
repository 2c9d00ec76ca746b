#version 330 core

// The fields of an egui vertex. Its colour is premultiplied.
layout(location = 0) in vec2 a_point;
layout(location = 1) in vec2 a_texel;
layout(location = 2) in vec4 a_colour;

layout(std140) uniform Panel { vec4 u_window; };

out vec2 v_texel;
out vec4 v_colour;

void main() {
    v_texel = a_texel;
    v_colour = a_colour;
    gl_Position = vec4((a_point / u_window.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
