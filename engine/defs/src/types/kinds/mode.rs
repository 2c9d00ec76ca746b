//! A way to play, and what it is made of.

use super::{entity::EntityDef, font::FontDef, interface::ScreenDef, map::MapDef};
use crate::types::{colour::Colour, link::DefId, link::Link};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The fields of `Mode`. Its scripts are the rules of the match.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModeDef {
    /// Where it is played, unless the setup names another map.
    pub map: Link<MapDef>,
    /// Whom each seat of the setup plays, unless the setup names another character.
    pub character: Option<Link<EntityDef>>,
    /// What spawns as time passes.
    #[serde(default)]
    pub waves: Option<Link<WavesDef>>,
    /// What fills a seat that no person does.
    #[serde(default)]
    pub bot: Option<Link<BotDef>>,
    /// The ways in which a match can end.
    #[serde(default)]
    pub outcomes: Vec<String>,
    /// The screens drawn over the match.
    #[serde(default)]
    pub screens: BTreeMap<String, Link<ScreenDef>>,
    /// The font of every screen and effect in the match that names no other.
    #[serde(default)]
    pub font: Option<Link<FontDef>>,
    /// The share of an overlap that bodies undo each tick. More is firmer, but shakes a packed crowd.
    #[serde(default = "half")]
    pub firmness: f32,
    /// The width and height of the world that the window shows.
    #[serde(default = "usual_view")]
    pub view: (f32, f32),
    /// Covers whatever is out of the `sight` of the entity that the camera follows.
    #[serde(default)]
    pub darkness: Option<Colour>,
    /// The light that falls everywhere, which multiplies every colour. Without this it is white.
    #[serde(default)]
    pub ambient: Option<Colour>,
    /// Whether a map widget shows only what the seat has explored. Without this it does so if `darkness` is opaque.
    #[serde(default)]
    pub fog_of_war: Option<bool>,
    /// Whether a match that is left before its end is kept, so that it can be continued.
    #[serde(default = "yes")]
    pub suspends: bool,
}

impl ModeDef {
    /// Whether what each seat has explored is kept.
    pub fn has_fog_of_war(&self) -> bool {
        self.fog_of_war.unwrap_or(self.darkness.is_some_and(|colour| colour.0[3] == u8::MAX))
    }

    /// What the match itself is given once its own scripts have started.
    pub fn attachments(&self) -> impl Iterator<Item = DefId> + use<> {
        self.waves.map(|link| link.id).into_iter()
    }
}

fn yes() -> bool {
    true
}

fn half() -> f32 {
    0.5
}

fn usual_view() -> (f32, f32) {
    (1200.0, 800.0)
}

/// The fields of `Waves`, which its script reads. Any entity can carry it. The stock script spawns beyond the map's
/// edges, and gives each wave's number to the metric and the signal `wave`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WavesDef {
    /// Seconds from one wave to the next.
    pub every: f32,
    /// How many waves there are.
    pub waves: u32,
    /// How far outside the map's edges they appear.
    pub margin: f32,
    /// What each wave is made of.
    pub groups: BTreeMap<String, WaveGroup>,
}

/// Enemies that come in some waves.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaveGroup {
    /// Each one is drawn from the enemies with this tag.
    pub tag: String,
    /// The first wave that has them, counting from 1.
    pub first: u32,
    /// They come again every this many waves.
    pub period: u32,
    /// How many come the first time.
    pub count: f32,
    /// How many more come each time after.
    pub more: f32,
}

/// The fields of `Bot`. Its script's `think` sets its seat's input.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BotDef {
    /// Seconds from one `think` to the next. With none, it thinks on every tick.
    pub every: f64,
}
