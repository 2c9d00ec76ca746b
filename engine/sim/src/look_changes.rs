//! What scripts have changed about one entity's look. Nothing in a match depends on it.

use crate::{EntityId, World};
use defs::{Colour, Light};
use serde::{Deserialize, Serialize};
use space::Vec2;

/// The fields that take the place of a look's own. It names no content, so it is saved as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LookChanges {
    /// Laid over its light.
    pub light: Option<LightChanges>,
    /// The colour round its sprite.
    pub sprite_outline: Option<[u8; 4]>,
    /// What its stroke runs through.
    pub points: Vec<LinePoint>,
}

impl LookChanges {
    /// The most points that a stroke runs through.
    pub const MAX_POINTS: usize = 1024;

    /// Why it can't be drawn, if anything in it is out of range.
    pub fn fault(&self) -> Option<String> {
        if self.points.len() > Self::MAX_POINTS {
            return Some(format!("a line passes the limit of {} points", Self::MAX_POINTS));
        }
        if self.points.iter().any(|point| matches!(point, LinePoint::Place(at) if !at.is_finite())) {
            return Some("a point of a line is not finite".into());
        }
        self.light?.laid_over(Light::default()).fault().map(|(_, message)| message)
    }
}

impl World {
    /// The entities whose looks a script has changed.
    pub fn with_look_changes(&self) -> impl Iterator<Item = EntityId> {
        let is_changed = |&id: &EntityId| self.entity(id).is_some_and(|entity| entity.look_changes().is_some());
        self.index.with_extras().iter().copied().filter(is_changed)
    }
}

/// The fields of a [`Light`] that a script has set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[expect(missing_docs, reason = "they are those of a light")]
pub struct LightChanges {
    pub colour: Option<[u8; 4]>,
    pub radius: Option<f32>,
    pub intensity: Option<f32>,
    pub flicker: Option<f32>,
    pub arc: Option<f32>,
    pub shadows: Option<bool>,
}

impl LightChanges {
    /// `light`, with these fields in place of its own.
    pub fn laid_over(self, light: Light) -> Light {
        Light {
            colour: self.colour.map_or(light.colour, Colour),
            radius: self.radius.unwrap_or(light.radius),
            intensity: self.intensity.unwrap_or(light.intensity),
            flicker: self.flicker.unwrap_or(light.flicker),
            arc: self.arc.unwrap_or(light.arc),
            shadows: self.shadows.unwrap_or(light.shadows),
            life: light.life,
        }
    }
}

/// One corner of a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LinePoint {
    /// A place that stays put.
    Place(Vec2),
    /// Wherever this entity is, for as long as it lasts.
    Entity(EntityId),
}
