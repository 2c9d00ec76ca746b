//! The one texture. Sprites and glyphs are packed into it as they are first drawn.

use crate::{draw::Rect, text::Font};
use defs::{Content, DefId, SpriteDef};
use space::vec2;
use std::{collections::HashMap, ops::Range};

/// Part of the atlas, in texels.
pub(crate) type Region = Rect;

/// The greatest height of the atlas. An image that no longer fits is not drawn.
const MAX_HEIGHT: usize = 8192;

/// Premultiplied RGBA pixels, [`Atlas::WIDTH`] to a row, packed in shelves.
#[derive(Debug)]
pub struct Atlas {
    pixels: Vec<[u8; 4]>,
    shelves: Vec<Shelf>,
    /// The rows that have not been sent to the GPU since they changed.
    changed: Option<Range<usize>>,
    /// Indexed by [`DefId`]. The outer `None` is a sprite not yet packed, and the inner is one that did not fit.
    sprites: Vec<Option<Option<Region>>>,
    glyphs: HashMap<(char, Font), Option<Region>>,
}

/// A strip of the atlas that holds images of similar height, filled from the left.
#[derive(Debug)]
struct Shelf {
    rows: Range<usize>,
    used: usize,
}

impl Default for Atlas {
    fn default() -> Self {
        Self {
            pixels: vec![[0; 4]; Self::WIDTH * 128],
            shelves: Vec::new(),
            changed: Some(0..128),
            sprites: Vec::new(),
            glyphs: HashMap::new(),
        }
    }
}

impl Atlas {
    /// As wide as the widest image that a pack may hold.
    pub const WIDTH: usize = 4096;

    /// How many rows it has now.
    pub fn height(&self) -> usize {
        self.pixels.len() / Self::WIDTH
    }

    /// The rows that changed since the last call, and their bytes. After it grows, that is all of them.
    pub fn take_changes(&mut self) -> Option<(Range<usize>, &[u8])> {
        let rows = self.changed.take()?;
        let pixels = &self.pixels[rows.start * Self::WIDTH..rows.end * Self::WIDTH];
        Some((rows, bytemuck::cast_slice(pixels)))
    }

    /// The frame that the sprite `id` shows `seconds` into its animation.
    #[inline]
    pub(crate) fn sprite(&mut self, content: &Content, id: DefId, seconds: f32) -> Option<Region> {
        let sprite = content.get::<SpriteDef>(id)?;
        let sheet = match self.sprites.get(id.0 as usize) {
            Some(&Some(sheet)) => sheet,
            _ => self.add_sprite(id, sprite),
        }?;
        let frames = u32::from(sprite.frames.max(1));
        let frame = (seconds * sprite.rate) as u32 % frames;
        let width = sheet.size.x / frames as f32;
        Some(Rect { min: sheet.min + vec2(frame as f32 * width, 0.0), size: vec2(width, sheet.size.y) })
    }

    #[cold]
    fn add_sprite(&mut self, id: DefId, sprite: &SpriteDef) -> Option<Region> {
        let sheet = self.pack_sprite(sprite);
        self.sprites.resize(self.sprites.len().max(id.0 as usize + 1), None);
        self.sprites[id.0 as usize] = Some(sheet);
        sheet
    }

    /// Packs the image file of `sprite`, or else the picture that its rows of letters spell out.
    fn pack_sprite(&mut self, sprite: &SpriteDef) -> Option<Region> {
        if let Some(file) = &sprite.file {
            let image = file.image().inspect_err(|cause| defs::log(cause)).ok()?;
            let pixel = |x, y| image.get_pixel(x as u32, y as u32).0;
            return self.add(image.width() as usize, image.height() as usize, pixel);
        }
        let rows: Vec<Vec<char>> = sprite.rows.iter().map(|row| row.chars().collect()).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        self.add(width, rows.len(), |x, y| {
            let colour = rows[y].get(x).and_then(|key| sprite.palette.get(key));
            colour.map_or([0; 4], |colour| colour.0)
        })
    }

    pub(crate) fn glyph(&mut self, character: char, font: Font) -> Option<Region> {
        if let Some(&region) = self.glyphs.get(&(character, font)) {
            return region;
        }
        let glyph = font.glyph(character);
        let region = self.add(glyph.width, glyph.height, |x, y| [if glyph.is_set(x, y) { 255 } else { 0 }; 4]);
        self.glyphs.insert((character, font), region);
        region
    }

    fn add(&mut self, width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Option<Region> {
        let (left, top) = self.reserve(width, height)?;
        for y in 0..height {
            for x in 0..width {
                let [r, g, b, a] = pixel(x, y);
                let [r, g, b] = [r, g, b].map(|channel| (u16::from(channel) * u16::from(a) / 255) as u8);
                self.pixels[(top + y) * Self::WIDTH + left + x] = [r, g, b, a];
            }
        }
        let before = self.changed.take().unwrap_or(top..top);
        self.changed = Some(before.start.min(top)..before.end.max(top + height));
        Some(Rect { min: vec2(left as f32, top as f32), size: vec2(width as f32, height as f32) })
    }

    /// Finds room for an image, growing the atlas if need be, and returns its top left corner.
    fn reserve(&mut self, width: usize, height: usize) -> Option<(usize, usize)> {
        if !(1..=Self::WIDTH).contains(&width) || height == 0 {
            return None;
        }
        let tall = height.next_multiple_of(16);
        let fits = |shelf: &&mut Shelf| shelf.rows.len() == tall && shelf.used + width <= Self::WIDTH;
        if let Some(shelf) = self.shelves.iter_mut().find(fits) {
            shelf.used += width;
            return Some((shelf.used - width, shelf.rows.start));
        }
        let top = self.shelves.last().map_or(0, |shelf| shelf.rows.end);
        if top + tall > MAX_HEIGHT {
            return None;
        }
        if top + tall > self.height() {
            self.pixels.resize((top + tall).next_power_of_two() * Self::WIDTH, [0; 4]);
            self.changed = Some(0..self.height());
        }
        self.shelves.push(Shelf { rows: top..top + tall, used: width });
        Some((0, top))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_never_overlap_and_survive_growth() {
        let mut atlas = Atlas::default();
        let sizes = (1..200).map(|n| (n * 37 % 900 + 1, n * 11 % 70 + 1));
        let added: Vec<_> =
            sizes.zip(1..).map(|((w, h), n)| (n, atlas.add(w, h, |_, _| [n, 0, 0, 255]).unwrap())).collect();
        assert!(atlas.height() > 128);
        for (n, region) in added {
            for corner in [region.min, region.max() - 1.0] {
                assert_eq!(atlas.pixels[corner.y as usize * Atlas::WIDTH + corner.x as usize][0], n);
            }
        }
        assert_eq!(atlas.add(10, MAX_HEIGHT, |_, _| [0; 4]), None);
    }
}
