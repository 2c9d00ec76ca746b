//! All that a match starts from, besides its content.

use crate::Data;
use defs::{SettingDef, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Saved data, by pack and then by key.
pub type Profile = BTreeMap<String, BTreeMap<String, Data>>;

/// How a match begins. It names content by id, so it outlives any one load.
///
/// Replays hold it, so a new field must by default mean what happened before there was one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The full id of the mode.
    pub mode: String,
    /// Decides every random draw.
    pub seed: u64,
    /// In place of the mode's own map.
    pub map: Option<String>,
    /// In place of the mode's own character for the first seat.
    pub character: Option<String>,
    /// Whether a bot fills the first seat.
    pub bot: bool,
    /// A word for how well bots should play. Its meaning is the game's.
    pub bot_level: Option<String>,
    /// Whatever else the screen that started the match wants its rules to know.
    pub options: Data,
    /// A copy of the player's saved data.
    pub profile: Profile,
    /// The `Setting`s that the player has changed, by id.
    pub settings: BTreeMap<String, Data>,
}

/// The value of a setting: what was `chosen`, unless its definition no longer allows that.
pub fn setting(def: &SettingDef, chosen: Option<&Data>) -> Data {
    let chosen = match chosen {
        Some(Data::Bool(on)) => Some(Value::Bool(*on)),
        Some(Data::Number(number)) => Some(Value::Number(*number)),
        Some(Data::Text(key)) => Some(Value::Text(key.to_string())),
        _ => None,
    };
    match chosen.as_ref().filter(|value| def.allows(value)).unwrap_or(&def.default) {
        Value::Bool(on) => Data::Bool(*on),
        Value::Number(number) => Data::Number(*number),
        Value::Text(key) => key.as_str().into(),
        Value::List(_) | Value::Map(_) => Data::Nil,
    }
}
