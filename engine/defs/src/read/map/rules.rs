//! What a tile, a layer or a shape says about walking, seeing and light.

use crate::{
    common::limits,
    parse::Node,
    types::{Colour, Light, TileDef, Value, tilemap::Properties},
};
use std::collections::BTreeMap;

/// Those fields of a [`TileDef`] that the simulation reads, each of which may be left unsaid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub solid: Option<bool>,
    pub opaque: Option<bool>,
    speed: Option<f32>,
    speeds: BTreeMap<String, f32>,
    cost: Option<f32>,
}

impl Rules {
    /// Those of a legend's `tile` that are written in its `node`.
    pub fn from_legend(tile: &TileDef, node: Option<&Node>) -> Self {
        let is_written = |field| node.is_some_and(|node| node.get(field).is_some());
        Self {
            solid: is_written("solid").then_some(tile.solid),
            opaque: is_written("opaque").then_some(tile.opaque),
            speed: is_written("speed").then_some(tile.speed),
            speeds: tile.speeds.clone(),
            cost: is_written("cost").then_some(tile.cost),
        }
    }

    /// Only `solid` and `opaque`, from properties in any letter case.
    pub fn walls_from(properties: &Properties) -> Result<Self, String> {
        let mut rules = Self::default();
        for (name, value) in properties {
            match &*name.to_lowercase() {
                "solid" => rules.solid = Some(flag(name, value)?),
                "opaque" => rules.opaque = Some(flag(name, value)?),
                _ => {}
            }
        }
        Ok(rules)
    }

    /// All of them. `speeds` is a class with a member for each tag, or properties such as `speeds.flier`.
    pub fn from_properties(properties: &Properties) -> Result<Self, String> {
        let mut rules = Self::walls_from(properties)?;
        for (name, value) in properties {
            let (field, tag) = name.split_once('.').unwrap_or((name, ""));
            match (&*field.to_lowercase(), tag, value) {
                ("speed", "", _) => rules.speed = Some(number(name, value)? as f32),
                ("cost", "", _) => rules.cost = Some(number(name, value)? as f32),
                ("speeds", "", Value::Map(members)) => {
                    for (tag, value) in members {
                        rules.speeds.insert(tag.clone(), number(tag, value)? as f32);
                    }
                }
                ("speeds", "", _) => return Err("`speeds` must be a class, or floats such as `speeds.flier`".into()),
                ("speeds", _, _) => _ = rules.speeds.insert(tag.into(), number(name, value)? as f32),
                _ => {}
            }
        }
        if rules.speeds.len() > limits::EXCEPTIONS {
            return Err(format!("`speeds` names more than the limit of {} teams and tags", limits::EXCEPTIONS));
        }
        match rules.kind().and_then(|kind| kind.faults().next()) {
            Some((_, message)) => Err(message.into()),
            None => Ok(rules),
        }
    }

    /// What a copy of them counts as against the limit on values.
    pub fn weight(&self) -> usize {
        self.speeds.keys().map(|tag| 1 + tag.len() / 16).sum()
    }

    /// These, with `defaults` for what they leave unsaid.
    pub fn or(&self, defaults: &Self) -> Self {
        Self {
            solid: self.solid.or(defaults.solid),
            opaque: self.opaque.or(defaults.opaque),
            speed: self.speed.or(defaults.speed),
            speeds: defaults.speeds.iter().chain(&self.speeds).map(|(tag, &speed)| (tag.clone(), speed)).collect(),
            cost: self.cost.or(defaults.cost),
        }
    }

    /// The ground that they make, unless they say nothing of walking.
    pub fn kind(&self) -> Option<TileDef> {
        let is_said = self.solid.is_some() || self.speed.or(self.cost).is_some() || !self.speeds.is_empty();
        let bare = TileDef::default();
        is_said.then(|| TileDef {
            solid: self.solid.unwrap_or(bare.solid),
            speed: self.speed.unwrap_or(bare.speed),
            speeds: self.speeds.clone(),
            cost: self.cost.unwrap_or(bare.cost),
            ..bare
        })
    }
}

/// The light of a tile whose property `light` is a colour. Properties such as `light.radius` give its other fields.
pub fn light_from(properties: &Properties) -> Result<Option<Light>, String> {
    let colour = properties.iter().find_map(|(name, value)| match value {
        Value::Text(text) if name.eq_ignore_ascii_case("light") => Colour::try_from(text.to_string()).ok(),
        _ => None,
    });
    let Some(colour) = colour else { return Ok(None) };
    let mut light = Light { colour, ..Light::default() };
    for (name, value) in properties {
        match name.to_lowercase().strip_prefix("light.") {
            None => {}
            Some("radius") => light.radius = number(name, value)? as f32,
            Some("intensity") => light.intensity = number(name, value)? as f32,
            Some("flicker") => light.flicker = number(name, value)? as f32,
            Some("shadows") => light.shadows = flag(name, value)?,
            Some(_) => return Err(format!("`{name}` is not a light's `radius`, `intensity`, `flicker` or `shadows`")),
        }
    }
    light.fault().map_or(Ok(Some(light)), |(_, message)| Err(message))
}

/// Old files have only strings, and a string is still what Tiled offers first.
fn flag(name: &str, value: &Value) -> Result<bool, String> {
    let word = match value {
        Value::Text(text) => text.trim().to_lowercase(),
        other => other.to_string(),
    };
    match &*word {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(format!("`{name}` must be true or false, but is {:.40}", value.to_string())),
    }
}

/// The number that the property `name` holds or spells.
pub fn number(name: &str, value: &Value) -> Result<f64, String> {
    let number = match value {
        Value::Number(number) => Some(*number),
        Value::Text(text) => text.trim().parse().ok(),
        _ => None,
    };
    let finite = number.filter(|&number| (number as f32).is_finite());
    finite.ok_or_else(|| format!("`{name}` must be a number, but is {:.40}", value.to_string()))
}
