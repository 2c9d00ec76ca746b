//! The frames of sprites, each of which is packed when it is first drawn.

use super::{Atlas, Region};
use defs::{Bounds, Content, DefId, ImageCache, SpriteDef};
use space::{UVec2, Vec2};
use std::collections::BTreeSet;

/// A frame in the atlas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedFrame {
    pub region: Region,
    /// Where on the sprite's canvas the region's top left corner is.
    pub corner: Vec2,
}

/// How much of a frame is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crop {
    Whole,
    /// The clear pixels round it are left out, so that drawing it touches fewer.
    Trimmed,
}

/// The outer `None` is a frame not yet packed, and the inner is one that has nothing to draw.
type Slot = Option<Option<PackedFrame>>;

#[derive(Debug, Default)]
pub(super) struct Sprites {
    /// Indexed by [`DefId`], by frame and by [`Crop`].
    slots: Vec<Vec<[Slot; 2]>>,
    images: ImageCache,
    /// The sprites that could not be decoded, which are not tried again.
    damaged: BTreeSet<DefId>,
    /// Why, for those that have not been reported.
    faults: Vec<String>,
}

impl Atlas {
    /// The whole frame that the sprite `id` shows `seconds` into its resting clip.
    #[inline]
    pub(crate) fn sprite(&mut self, content: &Content, id: DefId, seconds: f32) -> Option<Region> {
        let sprite = content.get::<SpriteDef>(id)?;
        let clips = &sprite.sheet.clips;
        let frame = clips[clips.resting].front().frame(seconds);
        Some(self.frame(id, sprite, frame, Crop::Whole)?.region)
    }

    /// One frame of `sprite`, whose id is `id`.
    #[inline]
    pub(crate) fn frame(&mut self, id: DefId, sprite: &SpriteDef, frame: u32, crop: Crop) -> Option<PackedFrame> {
        let slots = self.sprites.slots.get(id.0 as usize).and_then(|frames| frames.get(frame as usize));
        match slots.and_then(|slots| slots[crop as usize]) {
            Some(packed) => packed,
            None => self.add_frame(id, sprite, frame, crop),
        }
    }

    /// Why each sprite that was wanted since the last call could not be drawn.
    pub fn take_faults(&mut self) -> Vec<String> {
        std::mem::take(&mut self.sprites.faults)
    }

    #[cold]
    fn add_frame(&mut self, id: DefId, sprite: &SpriteDef, frame: u32, crop: Crop) -> Option<PackedFrame> {
        let packed = self.pack_frame(id, sprite, frame, crop);
        let slots = &mut self.sprites.slots;
        slots.resize(slots.len().max(id.0 as usize + 1), Vec::new());
        let frames = &mut slots[id.0 as usize];
        frames.resize(frames.len().max(frame as usize + 1), [None; 2]);
        frames[frame as usize][crop as usize] = Some(packed);
        packed
    }

    fn pack_frame(&mut self, id: DefId, sprite: &SpriteDef, frame: u32, crop: Crop) -> Option<PackedFrame> {
        let Sprites { images, damaged, faults, .. } = &mut self.sprites;
        if damaged.contains(&id) {
            return None;
        }
        let picture = match sprite.picture(frame, images) {
            Ok(picture) => picture,
            Err(cause) => {
                damaged.insert(id);
                faults.push(cause);
                return None;
            }
        };
        let mut min = UVec2::ZERO;
        let mut max = UVec2::from(picture.dimensions());
        if crop == Crop::Trimmed {
            // One clear pixel is kept all round, for the edges to be blended with as they move.
            let covered = Bounds::of(&picture)?;
            min = UVec2::from(covered.min).saturating_sub(UVec2::ONE);
            max = max.min(UVec2::from(covered.max) + 1);
        }
        let size = max - min;
        let pixel = |x, y| picture.get_pixel(min.x + x as u32, min.y + y as u32).0;
        Some(PackedFrame { region: self.add(size.x as usize, size.y as usize, pixel)?, corner: min.as_vec2() })
    }
}
