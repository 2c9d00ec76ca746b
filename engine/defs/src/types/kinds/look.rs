//! What is seen. None of it can change a match.

use super::{
    light::{Light, Stroke},
    sound::SoundDef,
    sprite::SpriteDef,
};
use crate::types::{colour::Colour, link::Link, text::Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const WHITE: Colour = Colour([255; 4]);

/// How an entity or an attachment is drawn. With no `fill`, `outline` or `sprite`, its shape is white.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// Its figure, as large as its radius.
    pub shape: Shape,
    /// Its width over its height.
    pub aspect: f32,
    /// The degrees that an `Arc` or a `Sector` spans, about the way it faces.
    pub arc: f32,
    /// The colour inside the shape.
    pub fill: Option<Colour>,
    /// The colour of the shape's edge.
    pub outline: Option<Colour>,
    /// The width in pixels of an outline, a `Ring` or an `Arc`.
    pub line: f32,
    /// Drawn over the shape.
    pub sprite: Option<Link<SpriteDef>>,
    /// The clip of the sprite that it shows in place of `idle` and `walk`.
    pub clip: Option<String>,
    /// Multiplies the size of the sprite.
    pub sprite_scale: f32,
    /// Multiplies the sprite's colours.
    pub tint: Colour,
    /// The colour of a line round the sprite, about `line` wide.
    pub sprite_outline: Option<Colour>,
    /// How much larger than its radius it is drawn.
    pub scale: f32,
    /// The light that it gives.
    pub light: Option<Light>,
    /// Whether it keeps its own colours in any light. It is then drawn over all that does not.
    pub unlit: bool,
    /// A line that runs from it.
    pub stroke: Option<Stroke>,
    /// The colour of a halo round it.
    pub glow: Option<Colour>,
    /// How far that halo reaches, in radii.
    pub glow_size: f32,
    /// Pixels that it floats up and down.
    pub bob: f32,
    /// The share by which it swells and shrinks.
    pub pulse: f32,
    /// Bobs and pulses a second.
    pub rate: f32,
    /// Turns a second.
    pub spin: f32,
    /// Whether it turns to point the way it faces. Draw it facing right.
    pub turns: bool,
    /// Whether it is mirrored while it faces left. By default it is if its sprite has a `walk` clip.
    pub flips: Option<bool>,
    /// Whether it is drawn even in a mode's `darkness`.
    pub unhidden: bool,
    /// Higher is drawn over lower.
    pub order: i8,
    /// Whether it is [sorted by depth](../light.md#the-order-of-drawing) among the bodies of its `order`, whatever it is.
    pub tall: bool,
    /// Whether its sprite stays on its first frame while it stands still.
    pub walks: bool,
    /// Whether it casts a shadow on the ground.
    pub shadow: bool,
    /// A health bar over it.
    pub bar: Option<HealthBar>,
    /// The colour that it turns for a moment when hurt.
    pub flash: Option<Colour>,
    /// The length in pixels of the streak that it leaves as it moves.
    pub trail: f32,
    /// Shown where it appears.
    pub appear: Option<Link<EffectDef>>,
    /// Shown when it is hurt.
    pub hurt: Option<Link<EffectDef>>,
    /// Shown when it is healed.
    pub heal: Option<Link<EffectDef>>,
    /// Shown when it dies or is collected.
    pub death: Option<Link<EffectDef>>,
    /// Shown on its carrier when an attachment is cast.
    pub cast: Option<Link<EffectDef>>,
    /// Shown `rate` times a second for as long as it lasts.
    pub idle: Option<Link<EffectDef>>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shape: Shape::Circle,
            aspect: 1.0,
            arc: 90.0,
            fill: None,
            outline: None,
            line: 2.0,
            sprite: None,
            clip: None,
            sprite_scale: 1.0,
            tint: WHITE,
            sprite_outline: None,
            scale: 1.0,
            light: None,
            unlit: false,
            stroke: None,
            glow: None,
            glow_size: 3.0,
            bob: 0.0,
            pulse: 0.0,
            rate: 1.0,
            spin: 0.0,
            turns: false,
            flips: None,
            unhidden: false,
            order: 0,
            tall: false,
            walks: false,
            shadow: false,
            bar: None,
            flash: None,
            trail: 0.0,
            appear: None,
            hurt: None,
            heal: None,
            death: None,
            cast: None,
            idle: None,
        }
    }
}

/// A figure that stays sharp at any size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Shape {
    /// No figure.
    Nothing,
    /// A disc.
    #[default]
    Circle,
    /// A rectangle.
    Rect,
    /// A rectangle on its corner.
    Diamond,
    /// A triangle that points the way it faces.
    Triangle,
    /// The edge of a disc.
    Ring,
    /// Part of a ring.
    Arc,
    /// A slice of a disc.
    Sector,
}

/// A small bar over an entity.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HealthBar {
    /// Its colour.
    pub colour: Colour,
    /// Its colour when health is low.
    pub low_colour: Colour,
    /// The share of full health under which it is low.
    pub low: f32,
    /// Whether it shows at full health too.
    pub always: bool,
}

impl Default for HealthBar {
    fn default() -> Self {
        Self { colour: Colour([46, 204, 113, 255]), low_colour: Colour([231, 76, 60, 255]), low: 0.0, always: true }
    }
}

/// The fields of `Effect`: something shown at a point, or from one point to another.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EffectDef {
    /// Bursts of particles, by any name.
    pub particles: BTreeMap<String, Particles>,
    /// A sprite's clip, played once.
    pub animation: Option<Animation>,
    /// A ring that grows and fades.
    pub ring: Option<Ripple>,
    /// A line to the second point: a beam, or lightning if it is `jagged`.
    pub beam: Option<Beam>,
    /// Words or a number that float up.
    pub text: Option<FloatingText>,
    /// A colour over the whole view.
    pub flash: Option<Flash>,
    /// A light that fades.
    pub light: Option<Light>,
    /// Pixels that the camera shakes by.
    pub shake: f32,
    /// Played with it.
    pub sound: Option<Link<SoundDef>>,
}

/// A clip that an effect plays once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Animation {
    /// Whose clip it is.
    pub sprite: Link<SpriteDef>,
    /// Which, if not the one that the sprite shows at rest.
    #[serde(default)]
    pub clip: Option<String>,
    /// Multiplies its size.
    #[serde(default = "unscaled")]
    pub scale: f32,
    /// Whether it turns to point at the second point. Draw it facing right.
    #[serde(default)]
    pub turns: bool,
    /// Whether it adds light to what is behind it.
    #[serde(default)]
    pub glows: bool,
}

fn unscaled() -> f32 {
    1.0
}

/// One burst of particles. Each pair is a range that every particle draws from.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Particles {
    /// How many.
    pub count: u16,
    /// Each takes one of these. With none, they take the `fill` of whatever showed the effect.
    pub colours: Vec<Colour>,
    /// Their figure.
    pub shape: Shape,
    /// Drawn in place of the shape.
    pub sprite: Option<Link<SpriteDef>>,
    /// Radius in pixels at birth. They shrink to nothing.
    pub size: (f32, f32),
    /// Pixels a second at birth. They slow to a stop.
    pub speed: (f32, f32),
    /// Seconds.
    pub life: (f32, f32),
    /// The degrees that they fan over, about the way to the second point.
    pub spread: f32,
    /// How far from the point they may start.
    pub scatter: f32,
    /// Downward speed gained each second.
    pub gravity: f32,
    /// Whether they add light to what is behind them.
    pub glows: bool,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            count: 8,
            colours: Vec::new(),
            shape: Shape::Rect,
            sprite: None,
            size: (1.5, 3.0),
            speed: (40.0, 140.0),
            life: (0.25, 0.5),
            spread: 360.0,
            scatter: 0.0,
            gravity: 0.0,
            glows: false,
        }
    }
}

/// A ring that grows and fades.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ripple {
    /// Its colour.
    pub colour: Colour,
    /// Its radius at the start and at the end.
    pub radius: (f32, f32),
    /// Its thickness.
    pub width: f32,
    /// Seconds.
    pub life: f32,
}

impl Default for Ripple {
    fn default() -> Self {
        Self { colour: WHITE, radius: (0.0, 40.0), width: 3.0, life: 0.3 }
    }
}

/// A glowing line between two points.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Beam {
    /// Its colour.
    pub colour: Colour,
    /// Its thickness.
    pub width: f32,
    /// Pixels by which it strays from a straight line.
    pub jagged: f32,
    /// How many side branches it has.
    pub forks: u8,
    /// Seconds.
    pub life: f32,
}

impl Default for Beam {
    fn default() -> Self {
        Self { colour: WHITE, width: 3.0, jagged: 0.0, forks: 0, life: 0.3 }
    }
}

/// Words that float up and drift.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FloatingText {
    /// The words, in which `{amount}` stands for the damage, the healing or a script's number.
    pub words: Text,
    /// Whether tags in `words`, such as `[icon=coin]`, are obeyed.
    pub markup: bool,
    /// Their font, in place of the mode's.
    pub font: Option<Link<super::FontDef>>,
    /// Their colour.
    pub colour: Colour,
    /// Their height in pixels.
    pub size: f32,
    /// Pixels that they rise.
    pub rise: f32,
    /// Seconds.
    pub life: f32,
}

impl Default for FloatingText {
    fn default() -> Self {
        Self {
            words: Text::from("{amount}"),
            markup: false,
            font: None,
            colour: WHITE,
            size: 16.0,
            rise: 30.0,
            life: 0.6,
        }
    }
}

/// A colour over the whole view, which fades.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flash {
    /// Its colour at the start.
    pub colour: Colour,
    /// Seconds.
    pub life: f32,
}
