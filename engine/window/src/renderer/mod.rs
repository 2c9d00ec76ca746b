//! Draws a [`Scene`] with OpenGL.
//!
//! One shader can draw any quad, and is slow on a weak graphics chip. So a quad that recurs is drawn with it only once,
//! into a [cache](stamps), and is copied from there by a shader that does nothing else.

mod crowds;
mod opengl;
mod scene;
mod stamps;

pub(crate) use scene::{Scene, SceneBuilder};

use notan::prelude::*;
use scene::{AtlasRows, Blit, Pass};
use space::{Vec2, vec2};
use view::{LightMap, Quad};

pub(crate) struct Renderer {
    pipelines: Pipelines,
    quads: Buffer,
    blits: Buffer,
    target: Buffer,
    atlas: Texture,
    stamps: RenderTexture,
    light: Texture,
    darkness: Texture,
}

struct Pipelines {
    quads: Pipeline,
    /// The same, for quads of which some lie under the darkness.
    darkened_quads: Pipeline,
    /// The same again, but it replaces what is there.
    new_stamps: Pipeline,
    blits: Pipeline,
}

/// The fields of [`Quad`], in order.
fn quad_layout() -> VertexInfo {
    VertexInfo::new()
        .attr(0, VertexFormat::Float32x4)
        .attr(1, VertexFormat::Float32x4)
        .attr(2, VertexFormat::Float32)
        .attr(3, VertexFormat::UInt8x4Norm)
        .attr(4, VertexFormat::UInt8x4Norm)
        .attr(5, VertexFormat::UInt8x4)
        .step_mode(VertexStepMode::Instance)
}

/// The fields of [`Blit`], in order.
fn blit_layout() -> VertexInfo {
    let corners = VertexFormat::Float32x4;
    VertexInfo::new().attr(0, corners).attr(1, corners).step_mode(VertexStepMode::Instance)
}

impl Pipelines {
    fn new(graphics: &mut Graphics) -> Result<Self, String> {
        Ok(Self {
            quads: Self::for_quads(graphics, Some(BlendMode::OVER), false)?,
            darkened_quads: Self::for_quads(graphics, Some(BlendMode::OVER), true)?,
            new_stamps: Self::for_quads(graphics, None, false)?,
            blits: Self::for_blits(graphics)?,
        })
    }

    fn for_quads(graphics: &mut Graphics, blend: Option<BlendMode>, darkens: bool) -> Result<Pipeline, String> {
        let header = format!("#version 330 core\n#define DARKENS {}\n", u8::from(darkens));
        let fragment = header + include_str!("quad.frag");
        let mut builder = graphics
            .create_pipeline()
            .from_raw(include_bytes!("quad.vert"), fragment.as_bytes())
            .with_vertex_info(&quad_layout())
            .with_texture_location(0, "u_atlas");
        if darkens {
            builder = builder.with_texture_location(1, "u_darkness_map");
        }
        if let Some(blend) = blend {
            builder = builder.with_color_blend(blend);
        }
        builder.build()
    }

    fn for_blits(graphics: &mut Graphics) -> Result<Pipeline, String> {
        graphics
            .create_pipeline()
            .from_raw(include_bytes!("blit.vert"), include_bytes!("blit.frag"))
            .with_vertex_info(&blit_layout())
            .with_texture_location(0, "u_texture")
            .with_color_blend(BlendMode::OVER)
            .build()
    }
}

impl Renderer {
    pub fn new(graphics: &mut Graphics) -> Result<Self, String> {
        Ok(Self {
            pipelines: Pipelines::new(graphics)?,
            quads: graphics.create_vertex_buffer().with_info(&quad_layout()).build()?,
            blits: graphics.create_vertex_buffer().with_info(&blit_layout()).build()?,
            target: graphics.create_uniform_buffer(0, "Target").build()?,
            atlas: graphics.create_texture().from_empty_buffer(1, 1).build()?,
            stamps: opengl::render_texture(graphics, stamps::CACHE_SIDE as u32)?,
            light: opengl::blank_texture(graphics, LightMap::MAX_SIDE as u32)?,
            darkness: opengl::blank_texture(graphics, LightMap::MAX_SIDE as u32)?,
        })
    }

    pub fn draw(&mut self, graphics: &mut Graphics, scene: &Scene) {
        if let Err(cause) = self.upload(graphics, scene) {
            defs::log(format_args!("the sprites could not be sent to the graphics card: {cause}"));
        }
        self.draw_stamps(graphics, &scene.new_stamps);

        let window = graphics.size();
        let pixels = (vec2(window.0 as f32, window.1 as f32) * graphics.dpi() as f32).floor();
        let darkness = scene.darkness.as_ref().map_or([0.0; 4], |map| {
            let scale = map.size.as_vec2() / map.area.size / LightMap::MAX_SIDE as f32;
            [scale.x, scale.y, -map.area.min.x * scale.x, -map.area.min.y * scale.y]
        });
        graphics.set_buffer_data(&self.target, &[[2.0 / pixels.x, -2.0 / pixels.y, 0.0, 0.0], darkness].concat()[..]);

        let mut commands = graphics.create_renderer();
        commands.begin(Some(ClearOptions::color(Color::BLACK)));
        commands.end();
        graphics.render(&commands);
        for (clip, pass) in &scene.passes {
            let mut commands = graphics.create_renderer();
            commands.begin(None);
            scissor(&mut commands, clip.min, clip.max(), window);
            let count = self.prepare(graphics, &mut commands, pass);
            graphics.render(&commands);
            if let Pass::Light(_) = pass {
                opengl::modulate(graphics);
            }
            let mut commands = graphics.create_renderer();
            draw_instances(&mut commands, count);
            graphics.render(&commands);
        }
    }

    fn draw_stamps(&self, graphics: &mut Graphics, quads: &[Quad]) {
        if quads.is_empty() {
            return;
        }
        let scale = 2.0 / stamps::CACHE_SIDE as f32;
        graphics.set_buffer_data(&self.target, &[scale, scale, stamps::PADDING, 0.0, 0.0, 0.0, 0.0, 0.0]);
        graphics.set_buffer_data(&self.quads, quads);
        let mut commands = graphics.create_renderer();
        commands.begin(None);
        self.bind(&mut commands, &self.pipelines.new_stamps, &[&self.atlas], &self.quads);
        draw_instances(&mut commands, quads.len());
        graphics.render_to(&self.stamps, &commands);
    }

    /// Sends the instances of `pass` to the GPU, binds all that they need, and returns how many there are.
    fn prepare(&self, graphics: &mut Graphics, commands: &mut Commands, pass: &Pass) -> usize {
        let (texture, blits): (_, &[Blit]) = match pass {
            Pass::Quads { quads, darkens } => {
                graphics.set_buffer_data(&self.quads, &quads[..]);
                if *darkens {
                    self.bind(commands, &self.pipelines.darkened_quads, &[&self.atlas, &self.darkness], &self.quads);
                } else {
                    self.bind(commands, &self.pipelines.quads, &[&self.atlas], &self.quads);
                }
                return quads.len();
            }
            Pass::Stamps(blits) => (self.stamps.texture(), blits),
            Pass::Light(blit) => (&self.light, &[*blit]),
            Pass::Darkness(blit) => (&self.darkness, &[*blit]),
        };
        graphics.set_buffer_data(&self.blits, blits);
        self.bind(commands, &self.pipelines.blits, &[texture], &self.blits);
        blits.len()
    }

    fn bind(&self, commands: &mut Commands, pipeline: &Pipeline, textures: &[&Texture], instances: &Buffer) {
        commands.set_pipeline(pipeline);
        commands.bind_buffers(&[instances, &self.target]);
        for (slot, texture) in (0..).zip(textures) {
            commands.bind_texture_slot(slot, slot, texture);
        }
    }

    fn upload(&mut self, graphics: &mut Graphics, scene: &Scene) -> Result<(), String> {
        for (map, texture) in [(&scene.light, &mut self.light), (&scene.darkness, &mut self.darkness)] {
            let Some(map) = map else { continue };
            let update = graphics.update_texture(texture).with_width(map.size.x as u32).with_height(map.size.y as u32);
            update.with_data(map.texels.as_flattened()).update()?;
        }
        scene.atlas_changes.as_ref().map_or(Ok(()), |changes| self.upload_atlas(graphics, changes))
    }

    /// Sends the changed rows of the atlas to the GPU, as a new texture if all have changed.
    fn upload_atlas(&mut self, graphics: &mut Graphics, changes: &AtlasRows) -> Result<(), String> {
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

/// notan's list of commands.
type Commands = notan::graphics::Renderer;

/// Draws `count` instances, and ends the pass.
fn draw_instances(commands: &mut Commands, count: usize) {
    // llvmpipe finds a rectangle in two separate triangles, and not in a strip.
    commands.draw_instanced(0, 6, count as i32);
    commands.end();
}

/// Clips a pass to the box between two corners. They are clamped to the window, or notan's arithmetic overflows.
pub(crate) fn scissor(pass: &mut Commands, min: Vec2, max: Vec2, (width, height): (u32, u32)) {
    let [min, max] = [min, max].map(|corner| corner.round().clamp(Vec2::ZERO, vec2(width as f32, height as f32)));
    pass.set_scissors(min.x, min.y, (max.x - min.x).max(0.0), (max.y - min.y).max(0.0));
}
