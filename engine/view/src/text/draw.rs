//! Draws a line. A smooth glyph is made for the size that it has on the screen, and lands on the screen's own pixels.

use super::{
    Line, Styling, TextBlock,
    faces::{Face, FontChoice, FontStack},
    shape::Glyph,
};
use crate::{
    atlas::{Atlas, Region},
    draw::{DrawList, Quad, Rect, Transform, WHITE, faded},
    placement::{Placement, figure},
};
use defs::{Colour, Content, DefId, SpriteDef};
use space::{Vec2, vec2};

/// Up to this many pixels, each whole size has glyphs of its own. Larger text shares a few sizes to each doubling.
const LARGEST_EXACT: f32 = 128.0;
const SIZES_PER_DOUBLING: f32 = 6.0;
/// Text of more pixels than this is drawn from smaller glyphs.
const LARGEST: f32 = 512.0;
/// Up to this many pixels, a glyph is made for each of a few places within a pixel, which keeps the spacing even.
const LARGEST_SHIFTED: f32 = 32.0;
const SHIFTS: f32 = 3.0;
/// Once a frame has done this much work on glyphs, the rest wait for later frames.
const FRAME_WORK: usize = 8 << 20;
/// What a glyph that gives no image counts as. It may have been refused for being intricate.
const FAILED_WORK: usize = 16 << 10;
/// Past this many, the places of glyphs are forgotten. Only blank ones can outnumber what the atlas holds.
const MAX_GLYPHS: usize = 1 << 19;

/// The colours of a text, and what its icons need.
#[derive(Clone, Copy)]
pub(crate) struct TextPaint<'a> {
    pub colour: Colour,
    pub shadow: Option<Colour>,
    pub styling: &'a Styling,
    pub content: &'a Content,
    /// How far its icons are into their animations.
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    font: FontChoice,
    face: u8,
    id: u32,
    /// Both are 0 for pixel letters, which have one picture for every size.
    size: u16,
    shift: u8,
}

/// A glyph in the atlas. The other fields are those of its image.
#[derive(Clone, Copy, Debug)]
pub(super) struct PackedGlyph {
    region: Region,
    corner: Vec2,
    resolution: f32,
}

impl TextBlock<'_> {
    /// Draws `line` from the top left corner of its box, over its shadow if it has one.
    pub fn draw(self, list: &mut DrawList, atlas: &mut Atlas, line: &Line, corner: Vec2, paint: TextPaint) {
        let pixels = list.to_screen();
        let reach = Vec2::splat(self.size * 2.0);
        let clip = list.clip();
        let min = list.transform.undo(clip.min) - reach;
        let max = list.transform.undo(clip.max()) + reach;
        if !(min.y..max.y).contains(&corner.y) || self.size * pixels.scale < 0.5 {
            return;
        }

        let opacity = f32::from(paint.colour.0[3]) / 255.0;
        let middle = corner + vec2(0.0, self.line_height() / 2.0);
        let mut quads = Vec::with_capacity(line.clusters.len());
        for cell in self.cells(line) {
            let pen = middle + vec2(cell.left, self.shaped.fonts.baseline * self.size);
            if pen.x > max.x || pen.x + cell.width < min.x {
                continue;
            }
            let (colour, icon) = paint.styling.at(cell.bytes.start);
            if let Some(icon) = icon {
                let area = Rect::around(middle + vec2(cell.left + cell.width / 2.0, 0.0), Vec2::splat(self.size));
                quads.extend(icon_quad(atlas, icon, area, faded(colour.unwrap_or(WHITE), opacity), paint, pixels));
            }
            let colour = colour.map_or(paint.colour, |colour| faded(colour, opacity));
            for glyph in &self.shaped.glyphs[cell.glyphs] {
                quads.extend(self.glyph_quad(atlas, glyph, pen + glyph.offset * self.size, colour, pixels));
            }
        }

        if let Some(shadow) = paint.shadow {
            let offset = ((self.size / 16.0).ceil() * pixels.scale).round().max(1.0) / pixels.scale;
            for quad in &quads {
                list.push(Quad { centre: quad.centre.map(|at| at + offset), fill: shadow.0, ..*quad });
            }
        }
        for quad in quads {
            list.push(quad);
        }
    }

    fn glyph_quad(
        self,
        atlas: &mut Atlas,
        glyph: &Glyph,
        pen: Vec2,
        colour: Colour,
        pixels: Transform,
    ) -> Option<Quad> {
        let fonts = &self.shaped.fonts;
        let size = self.size * pixels.scale;
        let mut pen = pixels.apply(pen);
        let mut key = GlyphKey { font: fonts.choice, face: glyph.face, id: glyph.id, size: 0, shift: 0 };
        let is_smooth = matches!(fonts.face(glyph.face), Face::Outline(face) if !face.is_pixel_font());
        if is_smooth {
            key.size = raster_size(size) as u16;
        }
        if is_smooth && size <= LARGEST_SHIFTED {
            let shifts = (pen.x * SHIFTS).round();
            key.shift = shifts.rem_euclid(SHIFTS) as u8;
            pen.x = shifts.div_euclid(SHIFTS);
        }
        let packed = pack(atlas, fonts, key)?;
        let scale = if is_smooth && size <= LARGEST_EXACT { 1.0 } else { size / packed.resolution };
        // A smooth glyph keeps to the baseline of its neighbours. Pixel letters need only start on a whole pixel.
        let corner =
            if is_smooth { pen.round() + packed.corner * scale } else { (pen + packed.corner * scale).round() };
        let half = packed.region.size * scale / pixels.scale / 2.0;
        Some(Quad::image(packed.region, pixels.undo(corner) + half, half, colour))
    }
}

/// The size of the glyphs that text of `size` pixels is drawn from.
fn raster_size(size: f32) -> f32 {
    if size <= LARGEST_EXACT {
        return size.round();
    }
    ((size.log2() * SIZES_PER_DOUBLING).ceil() / SIZES_PER_DOUBLING).exp2().round().min(LARGEST)
}

/// Finds a glyph in the atlas, or puts it there.
fn pack(atlas: &mut Atlas, fonts: &FontStack, key: GlyphKey) -> Option<PackedGlyph> {
    if let Some(&packed) = atlas.typesetter.glyphs.get(&key) {
        return packed;
    }
    if atlas.typesetter.frame_work > FRAME_WORK {
        return None;
    }
    let image = match fonts.face(key.face) {
        Face::Bitmap(face) => face.image(key.id),
        Face::Outline(face) => face.image(key.id, key.size.into(), f32::from(key.shift) / SHIFTS),
    };
    atlas.typesetter.frame_work += image.as_ref().map_or(FAILED_WORK, |image| image.work);
    let packed = image.and_then(|image| {
        let region = atlas.image(("glyph", key), || Some(image.pixels))?;
        Some(PackedGlyph { region, corner: image.corner, resolution: image.resolution })
    });
    if atlas.typesetter.glyphs.len() >= MAX_GLYPHS {
        atlas.typesetter.glyphs.clear();
    }
    atlas.typesetter.glyphs.insert(key, packed);
    packed
}

/// The sprite `icon`, with its figure fitted into `area`.
fn icon_quad(
    atlas: &mut Atlas,
    icon: DefId,
    area: Rect,
    tint: Colour,
    paint: TextPaint,
    pixels: Transform,
) -> Option<Quad> {
    let sprite = paint.content.get::<SpriteDef>(icon)?;
    let clips = &sprite.sheet.clips;
    let frame = clips[clips.resting].front().frame(paint.seconds);
    let figure = figure(sprite);
    let scale = (area.size / figure.size).min_element();
    let half = figure.size * scale / 2.0;
    let corner = pixels.undo(pixels.apply(area.centre() - half).round());
    let placement = Placement { frame, scale, origin: figure.centre(), ..Placement::default() };
    placement.quad(atlas, paint.content, icon, corner + half, 0.0, tint)
}
