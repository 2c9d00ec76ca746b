#version 330 core

// One instance is one `Blit`: two corners in device pixels, and the same two in the texture.
layout(location = 0) in vec4 a_area;
layout(location = 1) in vec4 a_source;

layout(std140) uniform Target { vec4 u_target; vec4 u_darkness; };

out vec2 v_texel;

void main() {
    // Each mask has a bit for each of the six vertices.
    bvec2 is_far = bvec2(ivec2(50, 44) >> gl_VertexID & 1);
    v_texel = mix(a_source.xy, a_source.zw, is_far);
    gl_Position = vec4(mix(a_area.xy, a_area.zw, is_far) * u_target.xy - sign(u_target.xy), 0.0, 1.0);
}
