//! The panel's colours and fonts.

use egui::{
    Color32, ColorImage, Context, Theme,
    epaint::text::{GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph},
    os::OperatingSystem,
    vec2,
};

pub(super) const ACCENT: Color32 = Color32::from_rgb(0x7c, 0x5c, 0xd6);
/// Marks a value that differs from the one on disk.
pub(super) const GOLD: Color32 = Color32::from_rgb(0xf2, 0xc0, 0x5a);
pub(super) const GOOD: Color32 = Color32::from_rgb(0x6e, 0xe7, 0xa0);
pub(super) const BAD: Color32 = Color32::from_rgb(0xff, 0x7b, 0x7b);

pub(super) fn context() -> Context {
    let context = Context::default();
    context.set_theme(Theme::Dark);
    context.set_os(OperatingSystem::from_target_os());
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.add_glyph_rasterizer(GlyphRasterizer::new("unifont", unifont_glyph));
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(23, 20, 34);
        visuals.window_fill = Color32::from_rgb(33, 29, 48);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.extreme_bg_color = Color32::from_rgb(13, 11, 20);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(205, 200, 220);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(222, 218, 235);
        widgets.inactive.bg_fill = Color32::from_rgb(54, 48, 76);
        widgets.inactive.weak_bg_fill = widgets.inactive.bg_fill;
    });
    context
}

/// egui's own fonts have no Chinese, so whatever they lack is drawn in the game's, which has nearly every script.
fn unifont_glyph(request: &GlyphRasterizerRequest<'_>) -> Option<RasterizedGlyph> {
    let glyph = unifont::get_glyph(request.cluster.chars().next()?)?;
    // Pixel letters are legible only at whole multiples of their size.
    let scale = (request.font_size_px / 16.0).round().max(1.0) as usize;
    let size = [glyph.get_width() * scale, 16 * scale];
    let pixel = |at: usize| {
        let x = at % size[0] / scale;
        let y = at / size[0] / scale;
        if glyph.get_pixel(x, y) { Color32::WHITE } else { Color32::TRANSPARENT }
    };
    let image = ColorImage::new(size, (0..size[0] * size[1]).map(pixel).collect());
    let bitmap = GlyphBitmap { image, offset_px: vec2(0.0, -13.0 * scale as f32), is_color: false };
    Some(RasterizedGlyph { bitmap, advance_px: size[0] as f32 })
}
