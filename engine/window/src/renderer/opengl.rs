//! The two things that notan can't ask of OpenGL: textures that are stored blue first, which is the only order that
//! llvmpipe's fast path reads, and a blend that multiplies.

#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

use glow::HasContext;
use notan::{
    graphics::{DeviceBackend, TextureSource, TextureUpdate},
    prelude::*,
};
use notan_glow::GlowBackend;

/// A square texture to fill from memory. Its bytes are still given red first.
pub(super) fn blank_texture(graphics: &mut Graphics, side: u32) -> Result<Texture, String> {
    let builder = graphics.create_texture().from_empty_buffer(side, side);
    let mut texture = builder.with_filter(TextureFilter::Linear, TextureFilter::Linear).build()?;
    graphics.update_texture(&mut texture).with_source(BgraStorage).update()?;
    Ok(texture)
}

/// A square texture to draw into.
pub(super) fn render_texture(graphics: &mut Graphics, side: u32) -> Result<RenderTexture, String> {
    let builder = graphics.create_render_texture(side, side);
    let target = builder.with_filter(TextureFilter::Linear, TextureFilter::Linear).build()?;
    graphics.update_texture(&mut target.texture().clone()).with_source(BgraStorage).update()?;
    Ok(target)
}

/// Has the pipeline in use give twice the product of the two colours, so that mid-grey changes nothing.
///
/// notan 0.14 turns `BlendFactor::DestinationColor` into the source's colour.
pub(super) fn modulate(graphics: &mut Graphics) {
    let backend: &mut GlowBackend = graphics.device.downcast_backend().expect("the window's device is OpenGL");
    // SAFETY: the context is current, and both factors are valid.
    unsafe { backend.gl.blend_func(glow::DST_COLOR, glow::SRC_COLOR) };
}

/// An update that gives a texture new, empty storage. notan has no such format of its own.
struct BgraStorage;

impl TextureSource for BgraStorage {
    fn create(&self, _: &mut dyn DeviceBackend, _: TextureInfo) -> Result<(u64, TextureInfo), String> {
        Err("it only replaces the storage of a texture".into())
    }

    fn update(&self, device: &mut dyn DeviceBackend, whole: TextureUpdate) -> Result<(), String> {
        let backend: &mut GlowBackend = device.as_any_mut().downcast_mut().ok_or("the device is not OpenGL")?;
        let [width, height] = [whole.width, whole.height].map(|side| side as i32);
        let no_pixels = glow::PixelUnpackData::Slice(None);
        // With a format of no stated size, the driver stores texels in the order in which they are said to come.
        let format = glow::RGBA as i32;
        // SAFETY: the context is current, notan has bound the texture, and no memory is read.
        unsafe {
            let gl = &backend.gl;
            gl.tex_image_2d(glow::TEXTURE_2D, 0, format, width, height, 0, glow::BGRA, glow::UNSIGNED_BYTE, no_pixels);
        }
        Ok(())
    }
}
