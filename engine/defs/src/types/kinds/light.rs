//! Lights, and lines that last. Neither can change a match.

use super::sprite::SpriteDef;
use crate::{
    common::limits,
    types::{colour::Colour, link::Link},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A [light](../light.md#light), which adds to the ambient light round it.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    /// Its colour.
    pub colour: Colour,
    /// The pixels at which it has faded to nothing.
    pub radius: f32,
    /// Multiplies its colour. At 1, a white light in the dark shows art as it was drawn.
    pub intensity: f32,
    /// The share by which it dims as it flickers.
    pub flicker: f32,
    /// The degrees that it spans, about the way that it faces.
    pub arc: f32,
    /// Whether opaque tiles stop it.
    pub shadows: bool,
    /// The seconds over which it fades out. Without this it lasts, but for an effect's, which takes 0.3.
    pub life: Option<f32>,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            colour: Colour([255; 4]),
            radius: 200.0,
            intensity: 1.0,
            flicker: 0.0,
            arc: 360.0,
            shadows: true,
            life: None,
        }
    }
}

impl Light {
    /// The first field that is out of range, with what its range is.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        let ranges = [
            ("radius", self.radius, limits::LIGHT_RADIUS),
            ("intensity", self.intensity, 16.0),
            ("flicker", self.flicker, 1.0),
            ("arc", self.arc, 360.0),
        ];
        if let Some((field, _, most)) = ranges.into_iter().find(|&(_, value, most)| !(0.0..=most).contains(&value)) {
            return Some((field, format!("a light's `{field}` must be from 0 to {most}")));
        }
        self.life.filter(|&life| life <= 0.0).map(|_| ("life", "a light's `life` must be more than 0".into()))
    }
}

/// A [line that lasts](../light.md#lasting-lines): a beam, a tether or a path.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stroke {
    /// Where it ends, after any `points` that a script has set.
    pub to: StrokeEnd,
    /// Its colour, or its sprite's tint.
    pub colour: Colour,
    /// Its thickness.
    pub width: f32,
    /// The length of each dash and of each gap. With 0 it is unbroken.
    pub dash: f32,
    /// Repeated along it in place of the line, as the links of a chain are. Draw it running right.
    pub sprite: Option<Link<SpriteDef>>,
    /// Pixels a second at which its dashes or its sprites move along it.
    pub speed: f32,
    /// Whether it has a halo and a white core, as a beam does.
    pub glows: bool,
}

impl Default for Stroke {
    fn default() -> Self {
        Self {
            to: StrokeEnd::Nothing,
            colour: Colour([255; 4]),
            width: 3.0,
            dash: 0.0,
            sprite: None,
            speed: 0.0,
            glows: false,
        }
    }
}

/// What a lasting line is tied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum StrokeEnd {
    /// It ends at its last point.
    Nothing,
    /// The entity's `owner`, or whoever gave the attachment.
    Owner,
    /// The `target` of the entity or of the carrier.
    Target,
}
