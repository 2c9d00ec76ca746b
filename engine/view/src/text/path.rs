//! Fills a glyph's outline, with Zeno.

use super::GlyphImage;
use skrifa::outline::pen::PathElement;
use space::{Vec2, vec2};
use zeno::{Command, Mask, Transform};

/// A glyph that is more ems across than this is not drawn. No real font comes near.
const MAX_EMS: f32 = 8.0;
/// The work of reading and hinting a glyph, counted in pixels.
const OUTLINE_WORK: usize = 8 << 10;

/// An outline in pixels from the pen, with down positive.
pub(super) struct Path {
    commands: Vec<Command>,
    pub min: Vec2,
    pub max: Vec2,
}

impl Path {
    /// Scales `outline`, whose em is then `em` pixels. There is no path if it is empty or absurdly large.
    pub fn new(outline: &[PathElement], scale: Vec2, em: f32) -> Option<Self> {
        let mut min = Vec2::INFINITY;
        let mut max = Vec2::NEG_INFINITY;
        let mut point = |x: f32, y: f32| {
            let point = vec2(x, -y) * scale;
            min = min.min(point);
            max = max.max(point);
            zeno::Point::new(point.x, point.y)
        };
        let commands = outline.iter().map(|element| match *element {
            PathElement::MoveTo { x, y } => Command::MoveTo(point(x, y)),
            PathElement::LineTo { x, y } => Command::LineTo(point(x, y)),
            PathElement::QuadTo { cx0, cy0, x, y } => Command::QuadTo(point(cx0, cy0), point(x, y)),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                Command::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
            }
            PathElement::Close => Command::Close,
        });
        let commands = commands.collect();
        let reach = min.abs().max(max.abs()).max(max - min).max_element();
        (reach <= MAX_EMS * em).then_some(Self { commands, min, max })
    }

    /// Fills it in a picture whose top left corner is at `corner`, and widens its strokes by `smear` to the right.
    pub fn render(&self, corner: Vec2, width: u32, height: u32, smear: f32) -> Coverage {
        let mut shares = vec![0; (width * height) as usize];
        if !shares.is_empty() {
            let shift = Transform::translation(-corner.x, -corner.y);
            Mask::new(&self.commands).transform(Some(shift)).size(width, height).render_into(&mut shares, None);
            for row in shares.chunks_mut(width as usize) {
                smear_row(row, smear);
            }
        }
        let work = OUTLINE_WORK + shares.len() * (1 + smear as usize) + self.commands.len() * height as usize;
        Coverage { shares, width, height, work }
    }
}

/// Spreads each pixel over those that are up to `distance` to its right.
fn smear_row(row: &mut [u8], distance: f32) {
    for step in 0..distance.ceil() as u32 {
        let strength = (distance - step as f32).min(1.0);
        for x in (1..row.len()).rev() {
            row[x] += (f32::from(row[x - 1].saturating_sub(row[x])) * strength) as u8;
        }
    }
}

/// How much of each pixel a path covers.
pub(super) struct Coverage {
    shares: Vec<u8>,
    width: u32,
    height: u32,
    work: usize,
}

impl Coverage {
    /// The glyph's picture, in which `opacity` is given each pixel's share.
    pub fn image(&self, corner: Vec2, resolution: f32, opacity: impl Fn(u8) -> u8) -> GlyphImage {
        let pixel = |x, y| opacity(self.shares[(y * self.width + x) as usize]);
        GlyphImage { work: self.work, ..GlyphImage::from_fn(self.width, self.height, corner, resolution, pixel) }
    }
}
