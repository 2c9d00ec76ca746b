//! Stamps for a sprite that a frame draws many times over, as in a horde.
//!
//! Such a sprite gets a stamp for each third of a pixel by which it can be offset. Each is then copied pixel for pixel,
//! which takes half as long as a bilinear copy, and motion is still finer than a pixel.

use super::{
    scene::Blit,
    stamps::{CACHE_SIDE, Key, PADDING, Sheet, image_ink},
};
use foldhash::fast::RandomState;
use space::{IVec2, Vec2};
use std::collections::HashMap;
use view::{Atlas, Quad, Rect};

/// A sprite is a crowd once one frame has drawn it this many times.
const LEAST_COUNT: u32 = 48;
/// The texels of the cache that crowds may take, so that they never fill it.
const MAX_TEXELS: f32 = (CACHE_SIDE * CACHE_SIDE / 2) as f32;
/// llvmpipe blends this many pixels at once, and is slow with any that are left over.
const GROUP: i32 = 4;

#[derive(Default)]
pub(super) struct Crowds {
    /// By the sprite's quad, with its middle at the origin.
    sprites: HashMap<Key, Sprite, RandomState>,
    texels: f32,
    /// Whether a crowd has gone without a stamp for want of room.
    pub is_full: bool,
}

#[derive(Default)]
struct Sprite {
    /// How many times this frame has drawn it.
    count: u32,
    /// Row by row, for offsets of minus a third, none and a third. A sprite that is no crowd has none.
    stamps: Option<Box<[Option<OffsetStamp>; 9]>>,
}

#[derive(Clone, Copy)]
struct OffsetStamp {
    /// The texel for the first pixel that the quad covers.
    corner: IVec2,
    /// The first pixel that shows anything, and the one past the last, counted from that.
    ink: [IVec2; 2],
    /// Whether the sprite's left edge and its right edge are clear, so that a copy may run past them.
    has_clear_sides: [bool; 2],
}

impl Crowds {
    pub fn begin_frame(&mut self) {
        self.sprites.retain(|_, sprite| {
            sprite.count = 0;
            sprite.stamps.as_ref().is_some_and(|stamps| stamps.iter().any(Option::is_some))
        });
    }

    /// The copy that can stand for the upright image `quad`, if it is one of a crowd.
    #[inline]
    pub fn blit(&mut self, quad: &Quad, sheet: &mut Sheet, atlas: &Atlas) -> Option<Blit> {
        let sprite = self.sprites.entry(bytemuck::cast(Quad { centre: [0.0; 2], ..*quad })).or_default();
        sprite.count += 1;
        if sprite.count < LEAST_COUNT && sprite.stamps.is_none() {
            return None;
        }
        let half = Vec2::from(quad.half).abs();
        let (first, offset) = first_pixel(Vec2::from(quad.centre) - half)?;
        let (end, _) = first_pixel(Vec2::from(quad.centre) + half)?;
        let thirds = (offset * 3.0 + 1.5).as_ivec2().min(IVec2::splat(2));
        let slot = &mut sprite.stamps.get_or_insert_default()[(thirds.y * 3 + thirds.x) as usize];
        if slot.is_none() {
            let texels = (half * 2.0 + 2.0 * PADDING).element_product();
            if self.texels + texels > MAX_TEXELS {
                self.is_full |= texels <= MAX_TEXELS;
                return None;
            }
            self.texels += texels;
            *slot = OffsetStamp::new(quad, (thirds - 1).as_vec2() / 3.0, sheet, atlas);
        }
        let stamp = slot.as_ref()?;

        let mut min = (first + stamp.ink[0]).max(first);
        let mut max = (first + stamp.ink[1]).min(end);
        if stamp.has_clear_sides[0] {
            min.x -= min.x.rem_euclid(GROUP);
        }
        if stamp.has_clear_sides[1] {
            max.x += (-max.x).rem_euclid(GROUP);
        }
        let area = Rect { min: min.as_vec2(), size: (max - min).max(IVec2::ZERO).as_vec2() };
        Some(Blit::new(area, Rect { min: (stamp.corner + min - first).as_vec2(), ..area }, CACHE_SIDE))
    }
}

impl OffsetStamp {
    /// Draws `quad` with its top left corner `offset` from that of a texel.
    #[cold]
    fn new(quad: &Quad, offset: Vec2, sheet: &mut Sheet, atlas: &Atlas) -> Option<Self> {
        let half = Vec2::from(quad.half).abs();
        // The offset may carry it a little past its room on either side.
        let corner = sheet.reserve(half * 2.0 + 2.0)? + 1.0;
        sheet.draw(quad, corner + offset + half);

        let ink = image_ink(quad, atlas);
        let has_clear_sides = [ink.min.x >= 1.0 - half.x, ink.max().x <= half.x - 1.0];
        let ink = [(ink.min + half + offset).floor(), (ink.max() + half + offset).ceil()];
        Some(Self { corner: corner.as_ivec2(), ink: ink.map(|corner| corner.as_ivec2()), has_clear_sides })
    }
}

/// The first pixel whose middle is past `corner`, and how far `corner` is from that pixel's own.
///
/// There is none if the corner is far off, or so near a pixel's middle that drivers differ on which side it falls.
#[inline]
fn first_pixel(corner: Vec2) -> Option<(IVec2, Vec2)> {
    /// Added before truncating, which then rounds down, since `floor` is slow on some processors.
    const SHIFT: f32 = 4096.0;
    let is_near = corner.cmpgt(Vec2::splat(-SHIFT)).all() && corner.max_element() < 8.0 * SHIFT;
    let pixel = if is_near { (corner + (SHIFT + 0.5)).as_ivec2() - SHIFT as i32 } else { return None };
    let offset = corner - pixel.as_vec2();
    (offset.abs().max_element() < 0.495).then_some((pixel, offset))
}
