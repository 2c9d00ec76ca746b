//! Drawing egui's meshes with notan.

use crate::renderer::scissor;
use egui::{
    ClippedPrimitive, ImageData, TextureId, TexturesDelta,
    epaint::{ImageDelta, Primitive, Vertex},
};
use notan::prelude::*;
use space::vec2;
use std::collections::HashMap;

/// What the panel draws in one frame.
pub(crate) struct Meshes {
    pub(super) meshes: Vec<ClippedPrimitive>,
    pub(super) changes: TexturesDelta,
}

pub(crate) struct MeshRenderer {
    pipeline: Pipeline,
    vertices: Buffer,
    indices: Buffer,
    window: Buffer,
    textures: HashMap<TextureId, Texture>,
}

impl MeshRenderer {
    pub fn new(graphics: &mut Graphics) -> Result<Self, String> {
        let layout = VertexInfo::new()
            .attr(0, VertexFormat::Float32x2)
            .attr(1, VertexFormat::Float32x2)
            .attr(2, VertexFormat::Float32x4);
        let pipeline = graphics
            .create_pipeline()
            .from_raw(include_bytes!("mesh.vert"), include_bytes!("mesh.frag"))
            .with_vertex_info(&layout)
            .with_texture_location(0, "u_texture")
            .with_color_blend(BlendMode::OVER)
            .build()?;
        Ok(Self {
            pipeline,
            vertices: graphics.create_vertex_buffer().with_info(&layout).build()?,
            indices: graphics.create_index_buffer().build()?,
            window: graphics.create_uniform_buffer(1, "Panel").build()?,
            textures: HashMap::new(),
        })
    }

    pub fn paint(&mut self, graphics: &mut Graphics, Meshes { meshes, mut changes }: Meshes) {
        for (id, deltas) in changes.set.drain() {
            if let Err(cause) = deltas.iter().try_for_each(|delta| self.upload(graphics, id, delta)) {
                defs::log(format_args!("the panel's letters could not be sent to the graphics card: {cause}"));
            }
        }
        let (width, height) = graphics.size();
        graphics.set_buffer_data(&self.window, &[width as f32, height as f32, 0.0, 0.0]);
        for ClippedPrimitive { clip_rect: clip, primitive } in meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let floats = |Vertex { pos, uv, color }: &Vertex| {
                let [red, green, blue, alpha] = color.to_normalized_gamma_f32();
                [pos.x, pos.y, uv.x, uv.y, red, green, blue, alpha]
            };
            let vertices: Vec<_> = mesh.vertices.iter().flat_map(floats).collect();
            graphics.set_buffer_data(&self.vertices, &vertices[..]);
            graphics.set_buffer_data(&self.indices, &mesh.indices[..]);
            let mut pass = graphics.create_renderer();
            pass.begin(None);
            pass.set_pipeline(&self.pipeline);
            scissor(&mut pass, vec2(clip.min.x, clip.min.y), vec2(clip.max.x, clip.max.y), (width, height));
            pass.bind_buffers(&[&self.vertices, &self.indices, &self.window]);
            pass.bind_texture(0, texture);
            pass.draw(0, mesh.indices.len() as i32);
            pass.end();
            graphics.render(&pass);
        }
        for id in changes.free.drain() {
            self.textures.remove(&id);
        }
    }

    fn upload(&mut self, graphics: &mut Graphics, id: TextureId, delta: &ImageDelta) -> Result<(), String> {
        let ImageData::Color(image) = &delta.image;
        let bytes: Vec<u8> = image.pixels().iter().flat_map(egui::Color32::to_array).collect();
        let [width, height] = image.resolution().map(|side| side as u32);
        if let (Some([x, y]), Some(texture)) = (delta.pos, self.textures.get_mut(&id)) {
            let update = graphics.update_texture(texture).with_x_offset(x as u32).with_y_offset(y as u32);
            return update.with_width(width).with_height(height).with_data(&bytes).update();
        }
        let texture = graphics.create_texture().from_bytes(&bytes, width, height);
        self.textures.insert(id, texture.with_filter(TextureFilter::Linear, TextureFilter::Linear).build()?);
        Ok(())
    }
}
