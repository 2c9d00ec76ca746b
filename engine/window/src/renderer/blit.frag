#version 330 core

uniform sampler2D u_texture;

in vec2 v_texel;

out vec4 colour;

// Any more work than this one fetch takes the shader off llvmpipe's fast path.
void main() {
    colour = texture(u_texture, v_texel);
}
