#version 330 core

uniform sampler2D u_texture;

in vec2 v_texel;
in vec4 v_colour;

out vec4 colour;

void main() {
    colour = v_colour * texture(u_texture, v_texel);
}
