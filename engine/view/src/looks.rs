//! Draws each [`Look`] as quads.

use crate::{
    atlas::Atlas,
    draw::{BLACK, CLEAR, DrawList, Paint, Quad, QuadKind, Rect, WHITE, faded},
    placement::{Placement, placed_sprite},
};
use defs::{Colour, Content, DefId, Look, Shape};
use sim::Entity;
use space::{Vec2, vec2};
use std::f32::consts::TAU;

/// The most texels that the outline of a sprite is wide.
const MAX_OUTLINE: f32 = 32.0;

/// The definition whose look `entity` has.
#[inline]
pub(crate) fn look_def(entity: &Entity) -> DefId {
    entity.extras().and_then(|extras| extras.look).unwrap_or(entity.def)
}

/// A look as one quad: its sprite, or else a dot of its colour.
#[inline]
pub(crate) fn lod_quad(look: &Look, atlas: &mut Atlas, content: &Content, at: Vec2, radius: f32) -> Option<Quad> {
    if let Some(sprite) = placed_sprite(content, look) {
        let clips = &sprite.sheet.clips;
        let placement = Placement::on_look(sprite, clips[clips.resting].front().step(0), look, radius, true);
        return placement.quad(atlas, content, look.sprite?.id, at, 0.0, look.tint);
    }
    let half = Vec2::splat(radius * look.scale);
    match look.sprite {
        Some(link) => Some(Quad::image(atlas.sprite(content, link.id, 0.0)?, at, half * look.sprite_scale, look.tint)),
        None if look.shape == Shape::Nothing => None,
        None => Some(Quad::new(QuadKind::Ellipse, at, half, look.fill.or(look.outline).unwrap_or(WHITE))),
    }
}

/// One look to draw in this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LookInstance {
    pub def: DefId,
    pub at: Vec2,
    pub facing: Vec2,
    /// How far it moved in the last tick.
    pub stride: Vec2,
    pub radius: f32,
    pub age: f32,
    /// From 1 just after a hit, down to 0.
    pub flash: f32,
    /// The share of its health that is left, if it has any to lose.
    pub health: Option<f32>,
    /// Multiplies the colours of its shape and its sprite.
    pub tint: Option<Colour>,
    /// The colour of a line round its sprite.
    pub sprite_outline: Option<Colour>,
    /// The frame of its sprite, unless that is a plain one.
    pub placement: Option<Placement>,
}

/// The farthest from its middle that any part of a look can be drawn.
#[inline]
pub(crate) fn reach(look: &Look, radius: f32) -> f32 {
    let glow_size = if look.glow.is_some() { look.glow_size } else { 1.5 };
    let size = glow_size.max(look.sprite_scale * 1.5);
    radius * look.scale * (1.0 + look.pulse.abs()) * size + look.trail + look.bob.abs() + 16.0
}

impl LookInstance {
    /// Where it is in its bob and its pulse, from -1 to 1.
    #[inline]
    fn wave(&self, look: &Look) -> f32 {
        if look.bob == 0.0 && look.pulse == 0.0 { 0.0 } else { (self.age * look.rate * TAU).sin() }
    }

    /// Its middle and its radius, with the bob and the pulse.
    #[inline]
    fn pose(&self, look: &Look) -> (Vec2, f32) {
        let wave = self.wave(look);
        (self.at - vec2(0.0, wave * look.bob), self.radius * look.scale * (1.0 + wave * look.pulse))
    }

    #[inline]
    pub fn tinted(&self, colour: Colour) -> Colour {
        let Some(Colour(tint)) = self.tint else { return colour };
        Colour(std::array::from_fn(|at| (u16::from(colour.0[at]) * u16::from(tint[at]) / 255) as u8))
    }

    /// Draws the shadow, the glow and the trail.
    #[inline]
    pub fn draw_under(&self, list: &mut DrawList, look: &Look) {
        if look.shadow {
            let half = proportions(look.aspect) * self.radius * look.scale;
            let feet = self.at + vec2(0.0, self.placement.map_or(half.y, |placement| placement.bottom.min(half.y)));
            list.push(Quad::new(QuadKind::Ellipse, feet, vec2(half.x, half.x * 0.35), faded(BLACK, 0.45)));
        }
        if let Some(colour) = look.glow {
            let (at, radius) = self.pose(look);
            list.push(Quad::glow(at, Vec2::splat(radius * look.glow_size), colour));
        }
        if look.trail > 0.0
            && let Some(heading) = self.stride.try_normalize()
        {
            let (at, radius) = self.pose(look);
            // A trail is no longer than the way that has been travelled.
            let length = look.trail.min(self.stride.length() * self.age * space::TICK_RATE);
            let colour = faded(look.fill.or(look.glow).unwrap_or(WHITE), 0.7);
            let streak = Quad::new(QuadKind::Streak, at - heading * length / 2.0, vec2(length / 2.0, radius), colour);
            list.push(streak.turned(heading.to_angle()).additive(true));
        }
    }

    /// Draws the shape, and the sprite over it.
    #[inline]
    pub fn draw(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content, look: &Look) {
        let (at, radius) = self.pose(look);
        let mirror = vec2(if look.flips == Some(true) && self.facing.x < 0.0 { -1.0 } else { 1.0 }, 1.0);
        let angle = self.age * look.spin * TAU + if look.turns { (self.facing * mirror.x).to_angle() } else { 0.0 };
        let flash = look.flash.filter(|_| self.flash > 0.0);

        // A look with no fill, outline or sprite is filled white.
        let bare = look.outline.is_none() && look.sprite.is_none();
        let fill = look.fill.or(bare.then_some(WHITE)).map(|fill| self.tinted(fill));
        if fill.or(look.outline).is_some() {
            let half = proportions(look.aspect) * radius * mirror;
            let outline = look.outline.map(|outline| self.tinted(outline));
            let mut draw_shape = |fill, outline| {
                let paint = Paint { fill, outline, line: look.line };
                if let Some(quad) = Quad::shape(look.shape, at, half, paint, look.arc) {
                    list.push(quad.turned(angle));
                }
            };
            draw_shape(fill, outline);
            if let Some(colour) = flash {
                draw_shape(Some(faded(colour, self.flash)), None);
            }
        }
        let Some(sprite) = look.sprite else { return };
        let tint = self.tinted(look.tint);
        let quad = if let Some(placement) = self.placement {
            let swell = 1.0 + self.wave(look) * look.pulse;
            Placement { scale: placement.scale * swell, ..placement }.quad(atlas, content, sprite.id, at, angle, tint)
        } else {
            let played = if look.walks && self.stride == Vec2::ZERO { 0.0 } else { self.age };
            atlas.sprite(content, sprite.id, played).map(|region| {
                let half = region.size / region.size.max_element() * radius * look.sprite_scale * mirror;
                Quad::image(region, at, half, tint).turned(angle)
            })
        };
        if let Some(quad) = quad {
            let quad = quad.edged(flash.map_or(CLEAR, |colour| faded(colour, self.flash)));
            list.push(quad);
            if let Some(outline) = self.sprite_outline.and_then(|colour| outline(atlas, &quad, colour, look.line)) {
                list.push(outline);
            }
        }
    }

    #[inline]
    pub fn draw_bar(&self, list: &mut DrawList, look: &Look) {
        let Some(bar) = &look.bar else { return };
        let Some(health) = self.health.filter(|&health| bar.always || health < 1.0) else { return };
        let half = proportions(look.aspect) * self.radius * look.scale;
        let top = half.y * if look.sprite.is_some() { look.sprite_scale.clamp(1.0, 1.4) } else { 1.0 };
        let top = self.placement.map_or(top, |placement| -placement.top);
        let track = Rect::around(self.at - vec2(0.0, top + 5.0), vec2(half.x * 2.0, 3.0));
        list.push(Quad::rect(track.inset(-Vec2::ONE), faded(BLACK, 0.7)));
        let full = Rect { size: track.size * vec2(health.clamp(0.0, 1.0), 1.0), ..track };
        list.push(Quad::rect(full, if health < bar.low { bar.low_colour } else { bar.colour }));
    }
}

/// A line round what `sprite` shows. It is a whole number of the sprite's texels wide, as near to `width` as can be.
fn outline(atlas: &mut Atlas, sprite: &Quad, colour: Colour, width: f32) -> Option<Quad> {
    let art = sprite.region();
    let half_texel = Vec2::from(sprite.half) / art.size;
    let texels = (width / 2.0 / half_texel.y.abs()).round().clamp(1.0, MAX_OUTLINE);
    let region = atlas.outline(art, texels as u16)?;
    Some(Quad::image(region, sprite.centre.into(), half_texel * region.size, colour).turned(sprite.angle))
}

/// Half a width and half a height in the ratio `aspect`, of which the longer is 1.
#[inline]
fn proportions(aspect: f32) -> Vec2 {
    if aspect < 1.0 { vec2(aspect, 1.0) } else { vec2(1.0, aspect.recip()) }
}
