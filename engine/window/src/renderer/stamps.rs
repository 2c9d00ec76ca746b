//! The cache of stamps: pictures of quads that recur, each drawn once at about the size at which it is seen.
//!
//! A stamp holds a quad's tint, flash and mirroring, and pixel art is enlarged in it by a whole number. A plain bilinear
//! copy then looks as the quad itself would, even between pixels.

use super::{crowds::Crowds, scene::Blit};
use foldhash::fast::RandomState;
use space::{Vec2, vec2};
use std::{
    collections::{HashMap, HashSet},
    f32::consts::FRAC_PI_2,
};
use view::{Atlas, Quad, QuadKind, Rect, Shelves};

/// The side of the cache's texture.
pub(super) const CACHE_SIDE: usize = 2048;
/// The texels that are drawn round each stamp, so that no copy reads a neighbour.
pub(super) const PADDING: f32 = 3.0;

/// A quad of fewer device pixels than this costs less to draw than to look up.
const LEAST_PIXELS: f32 = 24.0;
/// No stamp has more texels than this.
const MAX_TEXELS: f32 = 512.0 * 512.0;
/// An image of more texels than this is not searched for a clear border, which would take longer than it saves.
const MAX_SEARCHED: f32 = 256.0 * 256.0;
/// The side of the stamp of a figure that has no sharp edge, and so can be stretched.
const SOFT_SIDE: f32 = 128.0;
/// A full cache is emptied only once it is this many frames old, in case one frame alone fills it.
const LEAST_AGE: u32 = 60;
/// The same, for a cache in which only the crowds' share is full. That costs less, so it can wait longer.
const LEAST_CROWDED_AGE: u32 = 600;

/// The bytes of the quad that draws a stamp, with its middle at the origin.
pub(super) type Key = [u8; size_of::<Quad>()];

#[derive(Default)]
pub(super) struct Stamps {
    stamps: HashMap<Key, Stamp, RandomState>,
    crowds: Crowds,
    sheet: Sheet,
    /// The quads with no stamp that were met in this frame, and in the last.
    met: [HashSet<Key, RandomState>; 2],
    /// The generation of the atlas that the images are from.
    generation: u64,
    age: u32,
}

/// The room in the cache's texture.
pub(super) struct Sheet {
    shelves: Shelves,
    /// The quads that the window has yet to draw into it.
    new: Vec<Quad>,
    is_full: bool,
}

#[derive(Clone, Copy)]
struct Stamp {
    /// Where the quad's middle is in the cache.
    centre: Vec2,
    /// The part that is worth copying, from that middle.
    ink: Rect,
}

/// How a quad is to be stamped.
struct Plan {
    /// Draws the stamp. It is in texels, with its middle at the origin.
    picture: Quad,
    /// How far the picture's smoothed edge reaches past its box.
    fringe: f32,
    /// Where the picture's box goes in the window.
    area: Rect,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { shelves: Shelves::fixed(CACHE_SIDE), new: Vec::new(), is_full: false }
    }
}

impl Sheet {
    /// Takes room for a picture of `size` and its padding, and returns the picture's top left corner.
    pub fn reserve(&mut self, size: Vec2) -> Option<Vec2> {
        let room = (size + 2.0 * PADDING).ceil();
        let corner = self.shelves.reserve(room.x as usize, room.y as usize);
        self.is_full |= corner.is_none() && room.max_element() <= CACHE_SIDE as f32;
        corner.map(|[left, top]| vec2(left as f32, top as f32) + PADDING)
    }

    /// Has the window draw `quad` with its middle at `centre`.
    pub fn draw(&mut self, quad: &Quad, centre: Vec2) {
        self.new.push(Quad { centre: centre.into(), ..*quad });
    }
}

impl Stamps {
    /// Empties the cache if it is full, or if the atlas has been emptied.
    pub fn begin_frame(&mut self, atlas: &Atlas) {
        let is_full = self.sheet.is_full && self.age >= LEAST_AGE;
        let is_crowded = self.crowds.is_full && self.age >= LEAST_CROWDED_AGE;
        if self.generation != atlas.generation() || is_full || is_crowded {
            *self = Self { generation: atlas.generation(), met: std::mem::take(&mut self.met), ..Self::default() };
        }
        self.age = self.age.saturating_add(1);
        self.crowds.begin_frame();
        self.met.swap(0, 1);
        self.met[0].clear();
    }

    pub fn take_new(&mut self) -> Vec<Quad> {
        std::mem::take(&mut self.sheet.new)
    }

    /// The copy that can stand for `quad`, if it has a stamp or is worth one. It is seen only within `clip`.
    #[inline]
    pub fn blit(&mut self, quad: &Quad, clip: Rect, atlas: &Atlas) -> Option<Blit> {
        let is_worth_it = (quad.half[0] * quad.half[1]).abs() * 4.0 >= LEAST_PIXELS;
        if !is_worth_it || quad.is_darkened() {
            return None;
        }
        if quad.kind() == QuadKind::Image
            && quad.angle == 0.0
            && let Some(blit) = self.crowds.blit(quad, &mut self.sheet, atlas)
        {
            return Some(blit);
        }
        let plan = Plan::of(quad, clip)?;
        let stamp = match self.stamps.get(bytemuck::bytes_of(&plan.picture)) {
            Some(&stamp) => stamp,
            None => self.add(&plan, atlas)?,
        };
        let scale = plan.area.size / upright_size(&plan.picture);
        let area = Rect { min: plan.area.centre() + stamp.ink.min * scale, size: stamp.ink.size * scale };
        Some(Blit::new(area, Rect { min: stamp.centre + stamp.ink.min, ..stamp.ink }, CACHE_SIDE))
    }

    /// Makes a stamp for a quad that has been met lately, or that is far cheaper to draw as a stamp even once.
    fn add(&mut self, plan: &Plan, atlas: &Atlas) -> Option<Stamp> {
        let key: Key = bytemuck::cast(plan.picture);
        let size = upright_size(&plan.picture);
        let is_small = size.element_product() * 4.0 < plan.area.size.element_product();
        let recurs = !self.met[0].insert(key) || self.met[1].contains(&key);
        if !is_small && !recurs {
            return None;
        }
        let stamp = Stamp { centre: self.sheet.reserve(size)? + size / 2.0, ink: plan.ink(atlas) };
        self.sheet.draw(&plan.picture, stamp.centre);
        self.stamps.insert(key, stamp);
        Some(stamp)
    }
}

impl Plan {
    /// Returns `None` for a quad that is slanted or huge.
    #[inline]
    fn of(quad: &Quad, clip: Rect) -> Option<Self> {
        let size = Vec2::from(quad.half).abs() * 2.0;
        let turns = quarter_turns(quad)?;
        let mut picture = Quad { centre: [0.0; 2], angle: turns * FRAC_PI_2, ..*quad };
        let mut area = Rect::around(quad.centre.into(), upright_size(&picture));
        let mut fringe = 0.0;
        let is_aligned = lies_on_pixels(area);

        let texels = match quad.kind() {
            QuadKind::Box if quad.is_plain() && (size.min_element() > SOFT_SIDE || is_aligned_within(area, clip)) => {
                // Its edges need no smoothing, so the middle half of a small square of its colour is stretched over it.
                let seen = area.intersection(clip);
                area = Rect::around(seen.centre(), seen.size * 2.0);
                fringe = -1.0;
                Vec2::splat(4.0)
            }
            QuadKind::Image if is_aligned => size.round(),
            QuadKind::Image => {
                let art = quad.region().size;
                // Rounding up keeps the blend between two texels to about a pixel.
                art * (size / art - 0.2).ceil().max(Vec2::ONE)
            }
            QuadKind::Box | QuadKind::Ellipse | QuadKind::Diamond | QuadKind::Triangle if is_aligned => size.round(),
            QuadKind::Box | QuadKind::Ellipse | QuadKind::Diamond | QuadKind::Triangle => {
                // At its own size, a copy between pixels would blur its edge twice.
                picture = picture.scaled(2.0).oversampled();
                fringe = 1.5;
                size * 2.0
            }
            QuadKind::Glow => Vec2::splat(if size.max_element() > SOFT_SIDE { SOFT_SIDE } else { SOFT_SIDE / 2.0 }),
            QuadKind::Vignette => Vec2::splat(SOFT_SIDE),
            QuadKind::Gradient => vec2(2.0, SOFT_SIDE),
            QuadKind::Streak | QuadKind::Light | QuadKind::Darkness => return None,
        };
        picture.half = (texels / 2.0).copysign(quad.half.into()).into();
        let fits = texels.element_product() <= MAX_TEXELS && texels.max_element() <= CACHE_SIDE as f32 - 2.0 * PADDING;
        (fits && texels.min_element() >= 1.0).then_some(Self { picture, fringe, area })
    }

    /// The part of the stamp that shows anything, from its middle. An image's clear border is left out.
    fn ink(&self, atlas: &Atlas) -> Rect {
        let picture = &self.picture;
        let whole = Rect::around(Vec2::ZERO, upright_size(picture) + 2.0 * self.fringe);
        if picture.kind() != QuadKind::Image {
            return whole;
        }
        // A bilinear copy spreads each texel by a half.
        let ink = image_ink(picture, atlas);
        Rect::around(ink.centre(), ink.size + 1.0).intersection(whole)
    }
}

/// The box round all that an image shows, from its middle. It must be turned by a whole number of right angles.
pub(super) fn image_ink(image: &Quad, atlas: &Atlas) -> Rect {
    let region = image.region();
    let ink = if region.size.element_product() <= MAX_SEARCHED { atlas.ink(region) } else { region };
    let turn = Vec2::from_angle(image.angle).round();
    let place = |texel: Vec2| turn.rotate((texel - region.centre()) / region.size * 2.0 * Vec2::from(image.half));
    let [a, b] = [ink.min, ink.max()].map(place);
    Rect::around(a.midpoint(b), (a - b).abs())
}

/// How many right angles `quad` is turned by, from 0 to 3, unless it is slanted.
#[inline]
fn quarter_turns(quad: &Quad) -> Option<f32> {
    if quad.angle == 0.0 || quad.is_round() {
        return Some(0.0);
    }
    let turns = quad.angle / FRAC_PI_2;
    ((turns - turns.round()).abs() < 1e-4).then(|| turns.round().rem_euclid(4.0).abs())
}

/// The width and height of a quad that is turned by a whole number of right angles.
#[inline]
fn upright_size(quad: &Quad) -> Vec2 {
    let size = Vec2::from(quad.half).abs() * 2.0;
    let is_on_its_side = quad.angle == FRAC_PI_2 || quad.angle == 3.0 * FRAC_PI_2;
    if is_on_its_side { vec2(size.y, size.x) } else { size }
}

#[inline]
fn lies_on_pixels(area: Rect) -> bool {
    // This is `round`, which is a slow library call on processors that have no instruction for it.
    let is_whole = |value: f32| (value.abs() - (value.abs() + 0.5) as i32 as f32).abs() < 0.02;
    [area.min.x, area.min.y, area.size.x, area.size.y].into_iter().all(is_whole)
}

fn is_aligned_within(area: Rect, clip: Rect) -> bool {
    lies_on_pixels(area.intersection(clip))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Rect = Rect { min: Vec2::ZERO, size: vec2(1280.0, 720.0) };

    /// An atlas with a 16-texel image whose left half is clear, and a quad that shows it at twice its size.
    fn sprite() -> (Atlas, Quad) {
        let mut atlas = Atlas::default();
        let image = image::RgbaImage::from_fn(16, 16, |x, _| [255, 0, 0, if x < 8 { 0 } else { 255 }].into());
        let region = atlas.image("half", || Some(image)).unwrap();
        let detail = [region.min.x, region.min.y, region.max().x, region.max().y];
        let quad =
            Quad { centre: [100.25, 50.0], half: [16.0; 2], detail, fill: [255; 4], ..bytemuck::Zeroable::zeroed() };
        (atlas, quad)
    }

    #[test]
    fn a_sprite_that_recurs_is_stamped_once_and_copied_to_its_exact_place_without_its_clear_part() {
        let (atlas, quad) = sprite();
        let mut stamps = Stamps::default();
        stamps.begin_frame(&atlas);
        let mut area = |quad| stamps.blit(&quad, WINDOW, &atlas).map(|blit| blit.area);
        assert_eq!(area(quad), None);
        assert_eq!(area(quad), Some([99.75, 34.0, 116.25, 66.0]));
        assert_eq!(area(Quad { centre: [100.5, 50.0], ..quad }), Some([100.0, 34.0, 116.5, 66.0]));

        let mirrored = Quad { half: [-16.0, 16.0], ..quad };
        assert_eq!([area(mirrored), area(mirrored)][1], Some([84.25, 34.0, 100.75, 66.0]));
        let turned = Quad { angle: FRAC_PI_2, ..quad };
        assert_eq!([area(turned), area(turned)][1], Some([84.25, 49.5, 116.25, 66.0]));
        let slanted = Quad { angle: 1.0, ..quad };
        assert_eq!([area(slanted), area(slanted)][1], None);
        assert_eq!(stamps.take_new().len(), 3);
    }

    #[test]
    fn a_crowd_is_copied_pixel_for_pixel_and_still_moves_by_less_than_a_pixel() {
        let (atlas, quad) = sprite();
        let mut stamps = Stamps::default();
        stamps.begin_frame(&atlas);
        for _ in 0..100 {
            stamps.blit(&Quad { centre: [0.0; 2], ..quad }, WINDOW, &atlas);
        }
        let mut drawn = stamps.take_new();
        for x in (0..40).map(|step| 100.03 + step as f32 / 10.0) {
            let blit = stamps.blit(&Quad { centre: [x, 50.0], ..quad }, WINDOW, &atlas).unwrap();
            drawn.extend(stamps.take_new());
            let [left, top, right, _] = blit.source.map(|share| share * CACHE_SIDE as f32);
            assert_eq!(right - left, blit.area[2] - blit.area[0]);
            assert!(blit.area.iter().chain([&left, &top]).all(|edge| edge.fract() == 0.0));

            let is_source =
                |stamp: &&Quad| (stamp.centre[0] - left).abs() < 8.0 && (stamp.centre[1] - top).abs() < 20.0;
            let shown_at = drawn.iter().find(is_source).unwrap().centre[0] - left + blit.area[0];
            assert!((shown_at - x).abs() < 0.17, "{x} is shown at {shown_at}");
        }
    }

    #[test]
    fn crowds_that_have_gone_make_room_for_new_ones() {
        let (atlas, quad) = sprite();
        let mut stamps = Stamps::default();
        let mut is_copied_whole = |half: f32| {
            stamps.begin_frame(&atlas);
            let quad = Quad { half: [half; 2], ..quad };
            let blits: Vec<_> = (0..50).filter_map(|_| stamps.blit(&quad, WINDOW, &atlas)).collect();
            blits.last().unwrap().area.iter().all(|edge| edge.fract() == 0.0)
        };
        // A crowd that swells is a new one in each frame.
        let swelling: Vec<_> = (0..200).map(|frame| is_copied_whole(60.0 + frame as f32 / 1000.0)).collect();
        assert_eq!([swelling[0], swelling[199]], [true, false]);
        assert!((0..LEAST_CROWDED_AGE).any(|_| is_copied_whole(61.0)));
    }

    #[test]
    fn a_full_cache_is_emptied_and_filled_again() {
        let (atlas, quad) = sprite();
        let mut stamps = Stamps::default();
        let mut misses = Vec::new();
        for frame in 0..2 * LEAST_AGE {
            stamps.begin_frame(&atlas);
            let large = Quad { half: [200.0; 2], fill: [frame as u8, 0, 0, 255], ..quad };
            stamps.blit(&large, WINDOW, &atlas);
            misses.push(stamps.blit(&large, WINDOW, &atlas).is_none());
        }
        let age = LEAST_AGE as usize;
        assert_eq!([misses[0], misses[age - 1], misses[age]], [false, true, false]);
    }
}
