//! The one texture. Images are packed into it as they are first drawn.
//!
//! It is a cache: when it is full it is emptied, and what is still in view is packed again. So a game may have any
//! amount of art, as long as what is drawn in one frame fits.

mod ink;
mod shelves;
mod sprites;

pub(crate) use sprites::Crop;

pub use shelves::Shelves;

use crate::{draw::Rect, text::Typesetter};
use image::RgbaImage;
use space::vec2;
use sprites::Sprites;
use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash},
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
};

/// Part of the atlas, in texels. It is good for as long as [`Atlas::generation`] stays the same.
pub(crate) type Region = Rect;

/// The frames for which an atlas that one frame has overfilled is kept, since emptying it again would not help.
const FRAMES_BETWEEN_RETRIES: u32 = 300;

/// Premultiplied RGBA pixels, in rows.
#[derive(Debug)]
pub struct Atlas {
    pixels: Vec<[u8; 4]>,
    width: usize,
    shelves: Shelves,
    /// The rows that have not been sent to the GPU since they changed.
    changed: Option<Range<usize>>,
    /// By the hash of their keys. `None` is an image that could not be made, or that did not fit.
    images: HashMap<u64, Option<Region>>,
    /// Whether each region that has been asked about is opaque, by its corners.
    opaque: HashMap<[u32; 4], bool>,
    generation: u64,
    /// How many frames have ended since it was empty.
    age: u32,
    /// Its age when an image first found no room.
    filled_at: Option<u32>,
    sprites: Sprites,
    pub(crate) typesetter: Typesetter,
}

impl Default for Atlas {
    fn default() -> Self {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);
        let shelves = Shelves::default();
        let [width, height] = shelves.size();
        Self {
            pixels: vec![[0; 4]; width * height],
            width,
            shelves,
            changed: Some(0..height),
            images: HashMap::new(),
            opaque: HashMap::new(),
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            age: 0,
            filled_at: None,
            sprites: Sprites::default(),
            typesetter: Typesetter::default(),
        }
    }
}

impl Atlas {
    /// The most texels that it grows to, in each direction.
    pub const MAX_SIDE: usize = 8192;

    /// How many texels a row has now.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many rows it has now.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// A number that changes whenever it is emptied, which happens only between frames. Regions that are kept from
    /// one frame to the next must then be asked for again.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The rows that changed since the last call, and their bytes. After it grows, that is all of them.
    pub fn take_changes(&mut self) -> Option<(Range<usize>, &[u8])> {
        let rows = self.changed.take()?;
        let pixels = &self.pixels[rows.start * self.width..rows.end * self.width];
        Some((rows, bytemuck::cast_slice(pixels)))
    }

    /// Empties it if it has filled up. Call it before each frame is drawn.
    pub fn begin_frame(&mut self) {
        self.age = self.age.saturating_add(1);
        self.typesetter.begin_frame();
        if self.filled_at.is_some() && (!self.is_overfilled() || self.age > FRAMES_BETWEEN_RETRIES) {
            *self = Self::default();
        }
    }

    /// Has text take the forms of letters that readers of the language `tag` expect.
    pub fn set_language(&mut self, tag: &str) {
        self.typesetter.set_language(tag);
    }

    /// Whether one frame alone drew more than it holds, so that some of that frame's images are missing.
    pub fn is_overfilled(&self) -> bool {
        self.filled_at == Some(0)
    }

    /// The image that `key` stands for. If it is not here yet, `make` gives its pixels, which are not premultiplied.
    ///
    /// Start a key with a word for its sort, as in `("glyph", font, id)`. Of a very large image, ask only for the
    /// pieces that are in view.
    pub fn image(&mut self, key: impl Hash, make: impl FnOnce() -> Option<RgbaImage>) -> Option<Rect> {
        let key = self.images.hasher().hash_one(key);
        if let Some(&region) = self.images.get(&key) {
            return region;
        }
        let region = make().and_then(|image| {
            let pixel = |x, y| image.get_pixel(x as u32, y as u32).0;
            self.add(image.width() as usize, image.height() as usize, pixel)
        });
        self.images.insert(key, region);
        region
    }

    /// Whether nothing shows through `region`, which may be any part of an image.
    pub fn is_opaque(&mut self, region: Rect) -> bool {
        let [min, max] = [region.min.floor(), region.max().ceil()].map(|corner| corner.as_uvec2());
        *self.opaque.entry([min.x, min.y, max.x, max.y]).or_insert_with(|| {
            let mut rows = self.pixels.chunks(self.width).take(max.y as usize).skip(min.y as usize);
            let columns = min.x as usize..max.x as usize;
            rows.all(|row| row.get(columns.clone()).is_some_and(|row| row.iter().all(|texel| texel[3] == u8::MAX)))
        })
    }

    /// Packs an image whose pixels are not premultiplied.
    fn add(&mut self, width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Option<Region> {
        if width == 0 || height == 0 {
            return None;
        }
        let Some([left, top]) = self.shelves.reserve(width, height) else {
            self.filled_at.get_or_insert(self.age);
            return None;
        };
        self.grow_to(self.shelves.size());
        for y in 0..height {
            for x in 0..width {
                let [r, g, b, a] = pixel(x, y);
                let [r, g, b] = [r, g, b].map(|channel| (u16::from(channel) * u16::from(a) / 255) as u8);
                self.pixels[(top + y) * self.width + left + x] = [r, g, b, a];
            }
        }
        let before = self.changed.take().unwrap_or(top..top);
        self.changed = Some(before.start.min(top)..before.end.max(top + height));
        Some(Rect { min: vec2(left as f32, top as f32), size: vec2(width as f32, height as f32) })
    }

    fn grow_to(&mut self, [width, height]: [usize; 2]) {
        if [width, height] == [self.width, self.height()] {
            return;
        }
        let mut pixels = vec![[0; 4]; width * height];
        for (new, old) in pixels.chunks_mut(width).zip(self.pixels.chunks(self.width)) {
            new[..old.len()].copy_from_slice(old);
        }
        self.pixels = pixels;
        self.width = width;
        self.changed = Some(0..height);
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
        assert!(atlas.width() > 512 && atlas.height() > 128);
        for (n, region) in added {
            for corner in [region.min, region.max() - 1.0] {
                assert_eq!(atlas.pixels[corner.y as usize * atlas.width() + corner.x as usize][0], n);
            }
        }
    }

    #[test]
    fn an_image_is_made_once_and_knows_where_it_is_opaque() {
        let mut atlas = Atlas::default();
        let image = RgbaImage::from_fn(4, 2, |x, _| [9, 9, 9, if x < 3 { 255 } else { 254 }].into());
        let region = atlas.image("wall", || Some(image)).unwrap();
        assert_eq!(atlas.image("wall", || None), Some(region));
        assert!(!atlas.is_opaque(region));
        assert!(atlas.is_opaque(Rect { size: vec2(3.0, 2.0), ..region }));
    }

    #[test]
    fn a_full_atlas_is_emptied_and_only_one_frame_of_too_much_is_a_fault() {
        let too_wide = || Some(RgbaImage::new(Atlas::MAX_SIDE as u32 + 1, 1));
        let mut atlas = Atlas::default();
        let first = atlas.generation();
        atlas.begin_frame();
        assert_eq!(atlas.image("wide", too_wide), None);
        assert!(!atlas.is_overfilled());

        atlas.begin_frame();
        let second = atlas.generation();
        assert_ne!(first, second);
        assert_eq!(atlas.image("wide", too_wide), None);
        atlas.begin_frame();
        assert!(atlas.is_overfilled());
        assert_eq!(atlas.generation(), second);
    }
}
