//! Text: a string is shaped once, and is then wrapped, measured and drawn at any size.
//!
//! | file | job |
//! |---|---|
//! | `bitmap`, `outline` | the two sorts of face: the built-in pixel letters, and a TTF or an OTF |
//! | `path`, `pixel_grid` | an outline is filled; a pixel font is recognised |
//! | `faces` | which face draws each character |
//! | `shape` | a string becomes glyphs, in lengths that are multiples of the text's size |
//! | `lines` | those are cut into lines, and each line is put in the order in which it is read |
//! | `draw` | glyphs are put in the atlas at the size of the screen's own pixels, and become quads |
//! | `typesetter` | keeps the work of the others from one frame to the next |

mod bitmap;
mod draw;
mod faces;
mod lines;
mod outline;
mod path;
mod pixel_grid;
mod shape;
mod spans;
#[cfg(test)]
mod tests;
mod typesetter;

pub use shape::ShapedText;
pub use spans::Styling;

pub(crate) use draw::TextPaint;
pub(crate) use faces::FontChoice;
pub(crate) use lines::{Line, TextBlock};
pub(crate) use typesetter::Typesetter;

use image::RgbaImage;
use space::Vec2;

/// The size of body text.
pub(crate) const BODY: f32 = 16.0;

/// The size of text once body text is made `times` larger. A heading grows only if body text would outgrow it.
pub(crate) fn enlarged(size: f32, times: f32) -> f32 {
    (size * times).min(size.max(BODY * times))
}

/// The picture of one glyph, in white.
struct GlyphImage {
    pixels: RgbaImage,
    /// From the pen to its top left corner, in its own pixels.
    corner: Vec2,
    /// How many of its pixels make the text's size.
    resolution: f32,
    /// About how much work it took to make, counted in pixels.
    work: usize,
}

impl GlyphImage {
    fn from_fn(width: u32, height: u32, corner: Vec2, resolution: f32, opacity: impl Fn(u32, u32) -> u8) -> Self {
        let pixels = RgbaImage::from_fn(width, height, |x, y| [255, 255, 255, opacity(x, y)].into());
        Self { pixels, corner, resolution, work: (width * height) as usize }
    }
}
