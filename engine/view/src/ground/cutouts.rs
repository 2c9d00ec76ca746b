//! Cuts tiles from their images into the atlas, each as it is first seen.

use crate::atlas::{Atlas, Region};
use defs::tilemap::{Art, Cell, Image, Tilemap};
use image::RgbaImage;
use space::IVec2;
use std::{collections::HashMap, sync::Arc};

/// The most pixels of decoded images that are kept for the tiles that have yet to be seen.
const MAX_DECODED_PIXELS: usize = 48 << 20;

/// Part of an image, in the atlas.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cutout {
    pub region: Region,
    /// Whether nothing shows through it.
    pub is_opaque: bool,
}

/// A rectangle of an image's pixels, and how many times it is repeated each way.
#[derive(Clone, Copy, Hash)]
pub(super) struct Part {
    pub corner: IVec2,
    pub texels: IVec2,
    pub copies: IVec2,
}

#[derive(Debug, Default)]
pub(super) struct Cutouts {
    /// The map and the atlas's generation that `tiles` is for.
    map: Arc<Tilemap>,
    generation: u64,
    /// By the number of a tile. The outer `None` is one not yet cut, and the inner is one with nothing to draw.
    tiles: Vec<Option<Option<Cutout>>>,
    /// By the hash of the file. `None` is one that can't be decoded.
    decoded: HashMap<u64, Option<RgbaImage>>,
}

impl Cutouts {
    /// Starts a frame of `map`.
    pub fn begin(&mut self, map: &Arc<Tilemap>, atlas: &Atlas) {
        if !Arc::ptr_eq(&self.map, map) {
            *self = Self { map: map.clone(), ..Self::default() };
        }
        if self.generation != atlas.generation() {
            self.generation = atlas.generation();
            self.tiles.clear();
        }
    }

    /// The picture of the tile in `cell`, unless it is wholly clear.
    #[inline]
    pub fn tile(&mut self, atlas: &mut Atlas, cell: Cell) -> Option<Cutout> {
        match self.tiles.get(cell.index()) {
            Some(&Some(cutout)) => cutout,
            _ => self.add_tile(atlas, cell),
        }
    }

    #[cold]
    fn add_tile(&mut self, atlas: &mut Atlas, cell: Cell) -> Option<Cutout> {
        let Art::Picture(picture) = &self.map.tile(cell).art else { return None };
        let part = Part { corner: picture.corner.as_ivec2(), texels: picture.texels.as_ivec2(), copies: IVec2::ONE };
        let cutout = self.part(atlas, picture.image, part);
        self.tiles.resize(self.tiles.len().max(cell.index() + 1), None);
        self.tiles[cell.index()] = Some(cutout);
        cutout
    }

    /// A part of the map's image numbered `image`, unless that part is wholly clear.
    pub fn part(&mut self, atlas: &mut Atlas, image: usize, part: Part) -> Option<Cutout> {
        let image = &self.map.images[image];
        let key = ("tile", image.file.hash, image.transparent, part);
        let region = atlas.image(key, || cut(decode(&mut self.decoded, image)?, image, part))?;
        Some(Cutout { region, is_opaque: atlas.is_opaque(region) })
    }
}

fn decode<'a>(decoded: &'a mut HashMap<u64, Option<RgbaImage>>, image: &Image) -> Option<&'a RgbaImage> {
    let kept = || decoded.values().flatten().map(|pixels| pixels.len() / 4).sum::<usize>();
    if !decoded.contains_key(&image.file.hash) && kept() > MAX_DECODED_PIXELS {
        decoded.clear();
    }
    let read = || image.file.image().inspect_err(|cause| defs::log(cause)).ok();
    decoded.entry(image.file.hash).or_insert_with(read).as_ref()
}

fn cut(pixels: &RgbaImage, image: &Image, part: Part) -> Option<RgbaImage> {
    let size = (part.texels * part.copies).as_uvec2();
    let corner = part.corner.as_uvec2();
    let texels = part.texels.as_uvec2();
    let cutout = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let pixel = pixels.get_pixel_checked(corner.x + x % texels.x, corner.y + y % texels.y);
        let is_seen = |pixel: &&image::Rgba<u8>| image.transparent.is_none_or(|clear| clear.0[..3] != pixel.0[..3]);
        pixel.filter(is_seen).copied().unwrap_or([0; 4].into())
    });
    cutout.pixels().any(|pixel| pixel[3] > 0).then_some(cutout)
}
