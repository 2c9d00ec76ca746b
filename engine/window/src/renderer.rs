//! One pipeline, one texture, and one instanced call for each batch of the draw list.

use notan::prelude::*;
use space::{Vec2, vec2};
use std::ops::Range;
use view::{Atlas, DrawList, Quad, Rect};

/// A copy of what a frame draws, for the window's thread.
pub(crate) struct Scene {
    batches: Vec<(Rect, Vec<Quad>)>,
    atlas_changes: Option<AtlasRows>,
}

/// Rows of the atlas that have changed.
struct AtlasRows {
    rows: Range<usize>,
    width: usize,
    /// Whether they are all of its rows.
    is_whole: bool,
    bytes: Vec<u8>,
}

impl Scene {
    pub fn new(list: &DrawList, atlas: &mut Atlas) -> Self {
        let width = atlas.width();
        let height = atlas.height();
        let changes = atlas.take_changes();
        Self {
            batches: list.batches().map(|(clip, quads)| (clip, quads.to_vec())).collect(),
            atlas_changes: changes.map(|(rows, bytes)| AtlasRows {
                is_whole: rows.len() == height,
                rows,
                width,
                bytes: bytes.to_vec(),
            }),
        }
    }
}

pub(crate) struct Renderer {
    pipeline: Pipeline,
    quads: Buffer,
    window: Buffer,
    atlas: Texture,
}

impl Renderer {
    pub fn new(graphics: &mut Graphics) -> Result<Self, String> {
        // The fields of `view::Quad`, in order.
        let layout = VertexInfo::new()
            .attr(0, VertexFormat::Float32x4)
            .attr(1, VertexFormat::Float32x4)
            .attr(2, VertexFormat::Float32)
            .attr(3, VertexFormat::UInt8x4Norm)
            .attr(4, VertexFormat::UInt8x4Norm)
            .attr(5, VertexFormat::UInt8x4)
            .step_mode(VertexStepMode::Instance);
        let pipeline = graphics
            .create_pipeline()
            .from_raw(include_bytes!("quad.vert"), include_bytes!("quad.frag"))
            .with_vertex_info(&layout)
            .with_texture_location(0, "u_atlas")
            .with_color_blend(BlendMode::OVER)
            .build()?;
        Ok(Self {
            pipeline,
            quads: graphics.create_vertex_buffer().with_info(&layout).build()?,
            window: graphics.create_uniform_buffer(0, "Window").build()?,
            atlas: graphics.create_texture().from_empty_buffer(1, 1).build()?,
        })
    }

    pub fn draw(&mut self, graphics: &mut Graphics, scene: &Scene) {
        if let Some(changes) = &scene.atlas_changes
            && let Err(cause) = self.upload(graphics, changes)
        {
            defs::log(format_args!("the sprites could not be sent to the graphics card: {cause}"));
        }
        let (width, height) = graphics.size();
        graphics.set_buffer_data(&self.window, &[width as f32, height as f32, graphics.dpi() as f32, 0.0]);

        let mut pass = graphics.create_renderer();
        pass.begin(Some(ClearOptions::color(Color::BLACK)));
        pass.end();
        graphics.render(&pass);
        for (clip, quads) in &scene.batches {
            graphics.set_buffer_data(&self.quads, &quads[..]);
            let mut pass = graphics.create_renderer();
            pass.begin(None);
            pass.set_pipeline(&self.pipeline);
            scissor(&mut pass, clip.min, clip.max(), (width, height));
            pass.set_primitive(DrawPrimitive::TriangleStrip);
            pass.bind_buffers(&[&self.quads, &self.window]);
            pass.bind_texture(0, &self.atlas);
            pass.draw_instanced(0, 4, quads.len() as i32);
            pass.end();
            graphics.render(&pass);
        }
    }

    /// Sends the changed rows of the atlas to the GPU, as a new texture if all have changed.
    fn upload(&mut self, graphics: &mut Graphics, changes: &AtlasRows) -> Result<(), String> {
        let width = changes.width as u32;
        let height = changes.rows.len() as u32;
        if changes.is_whole {
            let texture = graphics.create_texture().from_bytes(&changes.bytes, width, height);
            self.atlas = texture.with_filter(TextureFilter::Linear, TextureFilter::Linear).build()?;
            return Ok(());
        }
        let update = graphics.update_texture(&mut self.atlas).with_y_offset(changes.rows.start as u32);
        update.with_width(width).with_height(height).with_data(&changes.bytes).update()
    }
}

/// Clips a pass to the box between two corners. They are clamped to the window, or notan's arithmetic overflows.
pub(crate) fn scissor(pass: &mut notan::graphics::Renderer, min: Vec2, max: Vec2, (width, height): (u32, u32)) {
    let [min, max] = [min, max].map(|corner| corner.round().clamp(Vec2::ZERO, vec2(width as f32, height as f32)));
    pass.set_scissors(min.x, min.y, (max.x - min.x).max(0.0), (max.y - min.y).max(0.0));
}
