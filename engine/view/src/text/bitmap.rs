//! The faces that are built in as pixels. They have no tables for a shaper, so marks are placed here.

use super::{GlyphImage, shape::Glyph};
use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use space::{Vec2, vec2};
use std::ops::Range;
use unicode_bidi::{BidiClass, bidi_class};

/// How far the top of a letter's cell is above the baseline, in text sizes.
const ASCENT: f32 = 0.875;
/// The side of a full cell of Unifont, in its pixels.
const CELL: i32 = 16;
/// Each of these faces the other way in text that runs from right to left.
const MIRRORED: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum BitmapFace {
    /// Heavy Latin letters, eight pixels high.
    Arcade,
    /// Nearly every script.
    Unifont,
    /// Unifont at twice the resolution, with strokes half as thick again. A whole pixel more would blot ideographs.
    Thickened,
}

impl BitmapFace {
    pub fn has(self, character: char) -> bool {
        match self {
            _ if character.is_control() => false,
            Self::Arcade => arcade(character).is_some(),
            Self::Unifont | Self::Thickened => unifont::get_glyph(character).is_some(),
        }
    }

    /// Adds the glyphs of one grapheme, and returns how far it moves the pen. A glyph's id is its character.
    pub fn shape(self, grapheme: &str, is_reversed: bool, face: u8, glyphs: &mut Vec<Glyph>) -> f32 {
        let mut pen = 0.0;
        // Where the last letter begins, and the highest row that the marks over it have taken.
        let mut base = 0.0;
        let mut stack_top = CELL;
        for (index, character) in defs::composed(grapheme).chars().filter(|&it| !is_invisible(it)).enumerate() {
            let character = match character {
                _ if index > 0 && !self.has(character) => continue,
                _ if !self.has(character) => char::REPLACEMENT_CHARACTER,
                _ if is_reversed => mirrored(character),
                _ => character,
            };
            let width = self.advance(character);
            let offset = if index > 0 && bidi_class(character) == BidiClass::NSM {
                let rows = ink_rows(character);
                let is_above = rows.end <= CELL / 2;
                let lift = if is_above { (rows.end - stack_top).max(0) } else { 0 };
                if is_above {
                    stack_top = (rows.start - lift).max(-CELL);
                }
                vec2((base + pen - width) / 2.0, -lift as f32 / CELL as f32)
            } else {
                base = pen;
                stack_top = CELL;
                pen += width;
                vec2(base, 0.0)
            };
            glyphs.push(Glyph { face, id: character.into(), offset });
        }
        pen
    }

    fn advance(self, character: char) -> f32 {
        let unifont_width = || unifont::get_glyph(character).map_or(0.0, |glyph| glyph.get_width() as f32);
        match self {
            Self::Arcade => arcade(character).map_or(0.0, |(_, width)| width as f32 / 8.0),
            Self::Unifont => unifont_width() / 16.0,
            Self::Thickened => (unifont_width() + 1.0) / 16.0,
        }
    }

    pub fn image(self, id: u32) -> Option<GlyphImage> {
        let character = char::from_u32(id).filter(|character| !character.is_whitespace())?;
        let opacity = |is_set: bool| if is_set { u8::MAX } else { 0 };
        if self == Self::Arcade {
            let (rows, width) = arcade(character)?;
            // It keeps its last row for descenders, so it sits high unless it is moved down.
            let corner = vec2(0.0, 0.5 - ASCENT * 8.0);
            let pixel = |x, y| opacity(u16::from(rows[y as usize]) >> x & 1 == 1);
            return Some(GlyphImage::from_fn(width, 8, corner, 8.0, pixel));
        }
        let glyph = unifont::get_glyph(character)?;
        let width = glyph.get_width() as u32;
        let is_set = |x: u32, y: u32| glyph.get_pixel(x as usize, y as usize);
        let corner = Vec2::NEG_Y * ASCENT;
        if self == Self::Unifont {
            return Some(GlyphImage::from_fn(width, 16, corner * 16.0, 16.0, |x, y| opacity(is_set(x, y))));
        }
        let near = |at: u32| [at / 2, at.saturating_sub(1) / 2];
        let pixel = |x, y| opacity(near(x).into_iter().any(|x| near(y).into_iter().any(|y| is_set(x, y))));
        Some(GlyphImage::from_fn(width * 2 + 2, 32, corner * 32.0, 32.0, pixel))
    }
}

/// The rows of a letter of the arcade face, and its width.
fn arcade(character: char) -> Option<([u8; 8], u32)> {
    let rows = BASIC_FONTS.get(character).or_else(|| LATIN_FONTS.get(character))?;
    // Letters are trimmed to their ink. Digits are not, so that a clock holds still.
    let ink = if character.is_ascii_digit() { 0x7f } else { rows.iter().fold(0, |ink, row| ink | row) };
    let left = ink.trailing_zeros() % 8;
    let width = if ink == 0 { 4 } else { 9 - ink.leading_zeros() - left };
    Some((rows.map(|row| row >> left), width))
}

/// The rows of its cell that `character` has ink in.
fn ink_rows(character: char) -> Range<i32> {
    let glyph = unifont::get_glyph(character);
    let has_ink = |&y: &i32| glyph.is_some_and(|glyph| (0..glyph.get_width()).any(|x| glyph.get_pixel(x, y as usize)));
    (0..CELL).find(has_ink).unwrap_or(0)..(0..CELL).rfind(has_ink).map_or(CELL, |last| last + 1)
}

fn mirrored(character: char) -> char {
    let pair = MIRRORED.iter().find(|pair| pair.contains(&character));
    pair.map_or(character, |&[open, close]| if character == open { close } else { open })
}

/// Whether `character` only steers the joining, the direction or the style of others. Unifont draws a box for each.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}
