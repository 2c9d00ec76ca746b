//! The pixels of a sprite's frames.

use super::{Cell, Source};
use crate::{
    common::limits,
    types::{asset::Asset, kinds::SpriteDef},
};
use image::{RgbaImage, imageops};
use std::collections::HashMap;

/// How many pixels an [`ImageCache`] holds before it starts afresh.
const CACHED_PIXELS: usize = 4 * (limits::IMAGE_SIDE as usize).pow(2);
/// How many frames of a clip are looked at to find its figure.
const SAMPLED_FRAMES: usize = 8;

/// Decoded PNGs, so that a sheet is not decoded again for each of its frames.
#[derive(Debug, Default)]
pub struct ImageCache {
    by_hash: HashMap<u64, RgbaImage>,
    pixels: usize,
}

impl ImageCache {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_hash.is_empty()
    }

    /// The pixels of `file`.
    pub fn get(&mut self, file: &Asset) -> Result<&RgbaImage, String> {
        if !self.by_hash.contains_key(&file.hash) {
            let image = file.image()?;
            let pixels = image.pixels().len();
            if self.pixels + pixels > CACHED_PIXELS {
                *self = Self::default();
            }
            self.pixels += pixels;
            self.by_hash.insert(file.hash, image);
        }
        Ok(&self.by_hash[&file.hash])
    }
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Its top left corner.
    pub min: [u32; 2],
    /// Its bottom right corner, which is just outside it.
    pub max: [u32; 2],
}

impl Bounds {
    /// The least that holds every pixel of `image` that is not clear.
    pub fn of(image: &RgbaImage) -> Option<Self> {
        let shown = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
        shown.map(|(x, y, _)| Self { min: [x, y], max: [x + 1, y + 1] }).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}

impl SpriteDef {
    /// The pixels of `frame`, which counts from 0, on the whole canvas.
    pub fn picture(&self, frame: u32, images: &mut ImageCache) -> Result<RgbaImage, String> {
        let [width, height] = self.sheet.canvas;
        let cell_of = |cells: &[Cell]| cells.get(frame as usize).copied().unwrap_or_default();
        match &self.sheet.source {
            Source::Nowhere => Ok(RgbaImage::new(0, 0)),
            Source::Rows(cells) => Ok(self.spell_out(cell_of(cells))),
            Source::Aseprite(file, document) => document.frame(&file.bytes, frame).map_err(|why| file.undrawable(why)),
            Source::Png(file, cells) => {
                let cell = cell_of(cells);
                let [left, top] = cell.corner;
                let [across, down] = if cell.is_turned { [cell.size[1], cell.size[0]] } else { cell.size };
                let cut = imageops::crop_imm(images.get(file)?, left, top, across, down).to_image();
                let cut = if cell.is_turned { imageops::rotate270(&cut) } else { cut };
                if cut.dimensions() == (width, height) && cell.offset == [0; 2] {
                    return Ok(cut);
                }
                let mut picture = RgbaImage::new(width, height);
                imageops::replace(&mut picture, &cut, cell.offset[0].into(), cell.offset[1].into());
                Ok(picture)
            }
        }
    }

    /// The picture that the letters in `cell` of its rows stand for.
    fn spell_out(&self, cell: Cell) -> RgbaImage {
        let [left, top] = cell.corner.map(|corner| corner as usize);
        let mut picture = RgbaImage::new(cell.size[0], cell.size[1]);
        for (pixels, row) in picture.rows_mut().zip(self.rows.iter().skip(top)) {
            for (pixel, letter) in pixels.zip(row.chars().skip(left)) {
                pixel.0 = self.palette.get(&letter).map_or([0; 4], |colour| colour.0);
            }
        }
        picture
    }

    /// The part of the canvas that it covers at rest, by which it is sized and placed. The first call decodes frames.
    #[inline]
    pub fn figure(&self) -> Bounds {
        *self.sheet.figure.get_or_init(|| {
            let frames = self.sheet.clips[self.sheet.clips.resting].front().frames();
            let stride = frames.len().div_ceil(SAMPLED_FRAMES).max(1);
            let mut images = ImageCache::default();
            let pictures = frames.step_by(stride).map_while(|frame| self.picture(frame, &mut images).ok());
            let covered = pictures.filter_map(|picture| Bounds::of(&picture)).reduce(Bounds::union);
            covered.unwrap_or(Bounds { min: [0; 2], max: self.sheet.canvas.map(|side| side.max(1)) })
        })
    }
}
