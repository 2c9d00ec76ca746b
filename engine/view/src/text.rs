//! Pixel text: glyphs, measuring, wrapping and drawing.

use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad},
};
use defs::Colour;
use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use space::{Vec2, vec2};
use unicode_linebreak::linebreaks;

/// The height of a line, in text sizes.
const LEADING: f32 = 1.25;
/// The size of body text.
pub(crate) const BODY: f32 = 16.0;

/// The size of text once body text is made `times` larger. A heading grows only if body text would outgrow it.
pub(crate) fn enlarged(size: f32, times: f32) -> f32 {
    (size * times).min(size.max(BODY * times))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Font {
    /// Unifont, which has nearly every script.
    Plain,
    /// An arcade face for Latin letters, and Unifont for the rest.
    Bold,
}

pub(crate) struct Glyph {
    pub width: usize,
    pub height: usize,
    bits: Bits,
}

enum Bits {
    Arcade([u8; 8]),
    Unifont(&'static unifont::Glyph),
    /// Unifont at twice the resolution, with strokes half as thick again. A whole pixel more would blot ideographs.
    Thickened(&'static unifont::Glyph),
}

impl Font {
    pub fn glyph(self, character: char) -> Glyph {
        if self == Self::Bold
            && let Some(rows) = BASIC_FONTS.get(character).or_else(|| LATIN_FONTS.get(character))
        {
            // Letters are trimmed to their ink. Digits are not, so that a clock holds still.
            let ink = if character.is_ascii_digit() { 0x7f } else { rows.iter().fold(0, |ink, row| ink | row) };
            let left = ink.trailing_zeros() % 8;
            let width = if ink == 0 { 4 } else { 9 - ink.leading_zeros() - left };
            return Glyph { width: width as usize, height: 8, bits: Bits::Arcade(rows.map(|row| row >> left)) };
        }
        let known = unifont::get_glyph(character).filter(|_| !character.is_control());
        let glyph = known.or(unifont::get_glyph('?')).expect("Unifont has ASCII");
        match self {
            Self::Plain => Glyph { width: glyph.get_width(), height: 16, bits: Bits::Unifont(glyph) },
            Self::Bold => Glyph { width: glyph.get_width() * 2 + 2, height: 32, bits: Bits::Thickened(glyph) },
        }
    }
}

impl Glyph {
    pub fn is_set(&self, x: usize, y: usize) -> bool {
        match self.bits {
            Bits::Arcade(rows) => u16::from(rows[y]) >> x & 1 == 1,
            Bits::Unifont(glyph) => glyph.get_pixel(x, y),
            Bits::Thickened(glyph) => {
                let near = |at: usize| [at / 2, at.saturating_sub(1) / 2];
                near(x).into_iter().any(|x| x < glyph.get_width() && near(y).into_iter().any(|y| glyph.get_pixel(x, y)))
            }
        }
    }
}

/// A font at a size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextStyle {
    pub font: Font,
    /// The height of a glyph.
    pub size: f32,
}

impl TextStyle {
    /// How far the pen moves for `character`.
    fn advance(self, character: char) -> f32 {
        let glyph = self.font.glyph(character);
        self.size * glyph.width as f32 / glyph.height as f32
    }

    pub fn width(self, line: &str) -> f32 {
        line.chars().map(|character| self.advance(character)).sum()
    }

    pub fn line_height(self) -> f32 {
        self.size * LEADING
    }

    /// Cuts `text` at its newlines, and wherever a line would pass `limit`.
    pub fn wrap(self, text: &str, limit: f32) -> Vec<&str> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut start = 0;
            let mut width = 0.0;
            let mut breaks = linebreaks(paragraph).peekable();
            // The last place where the line may end, and the line's width up to there.
            let mut chance = None;
            for (at, character) in paragraph.char_indices() {
                if breaks.next_if(|&(next, _)| next == at).is_some() {
                    chance = Some((at, width));
                }
                let advance = self.advance(character);
                // Rounding must not wrap a text that is laid out again at exactly its own width.
                if at > start && character != ' ' && width + advance > limit + 0.01 {
                    let (end, used) = chance.take().unwrap_or((at, width));
                    lines.push(paragraph[start..end].trim_end());
                    start = end;
                    width -= used;
                }
                width += advance;
            }
            lines.push(&paragraph[start..]);
        }
        lines
    }

    pub fn measure(self, text: &str, limit: f32) -> Vec2 {
        let lines = self.wrap(text, limit);
        let width = lines.iter().map(|line| self.width(line)).fold(0.0, f32::max);
        vec2(width, lines.len() as f32 * self.line_height())
    }

    /// The width of the widest run of `text` in which a line can't end.
    pub fn widest_word(self, text: &str) -> f32 {
        let mut start = 0;
        let mut widest: f32 = 0.0;
        for (end, _) in linebreaks(text) {
            widest = widest.max(self.width(text[start..end].trim_end()));
            start = end;
        }
        widest
    }

    /// Draws one line from the top left corner of its box, over its shadow if it has one.
    pub fn draw(
        self,
        list: &mut DrawList,
        atlas: &mut Atlas,
        line: &str,
        corner: Vec2,
        colour: Colour,
        shadow: Option<Colour>,
    ) {
        if let Some(shadow) = shadow {
            let offset = Vec2::splat((self.size / 16.0).ceil());
            self.draw_glyphs(list, atlas, line, corner + offset, shadow);
        }
        self.draw_glyphs(list, atlas, line, corner, colour);
    }

    fn draw_glyphs(self, list: &mut DrawList, atlas: &mut Atlas, line: &str, corner: Vec2, colour: Colour) {
        let mut pen = corner + vec2(0.0, (self.line_height() - self.size) / 2.0);
        for character in line.chars() {
            let size = vec2(self.advance(character), self.size);
            if let Some(region) = atlas.glyph(character, self.font)
                && character != ' '
            {
                // The arcade face keeps its last row for descenders, so it sits high unless it is moved down.
                let sink = if region.size.y == 8.0 { self.size / 16.0 } else { 0.0 };
                list.push(Quad::image(region, list.snap(pen + vec2(0.0, sink)) + size / 2.0, size / 2.0, colour));
            }
            pen.x += size.x;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: TextStyle = TextStyle { font: Font::Plain, size: 16.0 };

    #[test]
    fn english_wraps_at_spaces_and_a_long_word_is_cut() {
        assert_eq!(PLAIN.wrap("one two three\n\nabcdefghijk", 64.0), ["one two", "three", "", "abcdefgh", "ijk"]);
    }

    #[test]
    fn chinese_wraps_anywhere_but_before_punctuation() {
        assert_eq!(PLAIN.wrap("暗夜幸存，飞刀", 64.0), ["暗夜幸", "存，飞刀"]);
    }

    #[test]
    fn bold_digits_share_one_width() {
        let bold = TextStyle { font: Font::Bold, size: 16.0 };
        assert_eq!(bold.width("11:11"), bold.width("08:40"));
        assert!(bold.width("i") < bold.width("m"));
    }
}
