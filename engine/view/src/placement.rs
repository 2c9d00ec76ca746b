//! Where a frame of a sprite is drawn, and how large.

use crate::{
    atlas::{Atlas, Crop},
    draw::{Quad, Rect},
};
use defs::{Colour, Content, DefId, Look, SpriteDef};
use space::{UVec2, Vec2, vec2};

/// A figure whose longer side is at most this is pixel art, and is only ever enlarged by a whole number.
const LARGEST_PIXEL_ART: f32 = 128.0;

/// A frame, placed about a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    pub frame: u32,
    pub is_mirrored: bool,
    /// The size of one of its pixels.
    pub scale: f32,
    /// The place on its canvas that is drawn at the point.
    pub origin: Vec2,
    /// How far below the point the top of the sprite's figure is.
    pub top: f32,
    /// The same for its bottom.
    pub bottom: f32,
    /// The farthest from the point that any of it can be drawn.
    pub reach: f32,
}

/// The sprite of `look`, unless it is a plain one, which is simply fitted to the look's circle.
#[inline]
pub(crate) fn placed_sprite<'a>(content: &'a Content, look: &Look) -> Option<&'a SpriteDef> {
    content.get::<SpriteDef>(look.sprite?.id).filter(|sprite| !sprite.sheet.is_plain)
}

/// The part of its canvas that `sprite` covers at rest.
#[inline]
pub(crate) fn figure(sprite: &SpriteDef) -> Rect {
    let bounds = sprite.figure();
    let min = UVec2::from(bounds.min).as_vec2();
    Rect { min, size: UVec2::from(bounds.max).as_vec2() - min }
}

#[inline]
pub(crate) fn canvas(sprite: &SpriteDef) -> Vec2 {
    UVec2::from(sprite.sheet.canvas).as_vec2()
}

#[inline]
pub(crate) fn pivot(sprite: &SpriteDef, frame: u32) -> Option<Vec2> {
    sprite.sheet.pivots.get(frame as usize).map(|&pivot| pivot.into())
}

/// The size in the world of one pixel of `sprite`, in a `look` of `radius`.
#[inline]
fn scale(sprite: &SpriteDef, look: &Look, radius: f32) -> f32 {
    let own = sprite.scale.unwrap_or_else(|| {
        let side = figure(sprite).size.max_element();
        let fit = radius * 2.0 / side;
        if side > LARGEST_PIXEL_ART { fit } else { ((fit + 0.49) as u32).max(1) as f32 }
    });
    own * look.scale * look.sprite_scale
}

impl Placement {
    /// Places `frame` on a `look` of `radius`. With no pivot, one that `stands` has its feet at the foot of the circle.
    #[inline]
    pub fn on_look(sprite: &SpriteDef, frame: u32, look: &Look, radius: f32, stands: bool) -> Self {
        let scale = scale(sprite, look, radius);
        let figure = figure(sprite);
        let origin = pivot(sprite, frame).unwrap_or_else(|| {
            // An artist draws about the canvas's middle, even where a sword or a tail sticks out to one side.
            let middle = canvas(sprite) / 2.0;
            let is_centred = (middle - figure.centre()).abs().cmple(figure.size / 4.0);
            let mut origin = Vec2::select(is_centred, middle, figure.centre());
            if stands && !look.turns && look.spin == 0.0 {
                origin.y = figure.centre().y.max(figure.max().y - radius * look.scale / scale);
            }
            origin.as_ivec2().as_vec2()
        });
        let [top, bottom] = [figure.min.y, figure.max().y].map(|row| (row - origin.y) * scale);
        let reach = origin.abs().max((canvas(sprite) - origin).abs()).element_sum() * scale * (1.0 + look.pulse.abs());
        Self { frame, is_mirrored: false, scale, origin, top, bottom, reach }
    }

    /// Its quad, turned by `angle` about the point `at`.
    #[inline]
    pub fn quad(
        self,
        atlas: &mut Atlas,
        content: &Content,
        id: DefId,
        at: Vec2,
        angle: f32,
        tint: Colour,
    ) -> Option<Quad> {
        let packed = atlas.frame(id, content.get(id)?, self.frame, Crop::Trimmed)?;
        let scale = vec2(if self.is_mirrored { -self.scale } else { self.scale }, self.scale);
        let half = packed.region.size / 2.0;
        let offset = (packed.corner + half - self.origin) * scale;
        let offset = if angle == 0.0 { offset } else { Vec2::from_angle(angle).rotate(offset) };
        Some(Quad::image(packed.region, at + offset, half * scale, tint).turned(angle))
    }
}
