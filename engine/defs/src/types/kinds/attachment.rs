//! What is carried: weapons, abilities, passives and statuses.

use super::{interface::ActionDef, look::Look};
use crate::types::{link::Link, stat::Stat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The fields of `Weapon`, `Ability`, `Passive` and `Status`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AttachmentDef {
    /// Whether it casts by itself whenever it is ready.
    pub automatic: bool,
    /// Whether it stays ready until a foe is within `range`.
    pub needs_target: bool,
    /// The action that casts it.
    pub action: Option<Link<ActionDef>>,
    /// What happens when its carrier is given it again.
    pub stacking: Stacking,
    /// What it does to stats, once for each of its levels.
    pub modifiers: BTreeMap<Stat, Modifier>,
    /// Tags that its carrier has meanwhile.
    pub carrier_tags: Vec<String>,
    /// What its carrier can't do meanwhile.
    pub blocks: Vec<Block>,
    /// Its carrier can't be given attachments with these tags meanwhile.
    pub resists: Vec<String>,
    /// How a bot should use it.
    pub hint: Option<Hint>,
    /// Drawn on its carrier, with its `range` as the radius if it has one.
    pub look: Option<Look>,
}

/// What a second copy of an attachment does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Stacking {
    /// It is carried beside the first.
    #[default]
    Separate,
    /// The first takes the higher level and the longer time.
    Refresh,
    /// The levels add up, and the longer time stands.
    Level,
    /// The times add up, and the higher level stands.
    Time,
}

/// A stat is (base + `flat`) × (1 + the sum of `percent` ÷ 100) × every `times`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Modifier {
    /// Added to the base.
    pub flat: f64,
    /// Summed with the other percentages.
    pub percent: f64,
    /// Multiplies the rest.
    pub times: f64,
    /// It changes the carried attachments with this tag, and not the carrier.
    pub of: Option<String>,
}

impl Default for Modifier {
    fn default() -> Self {
        Self { flat: 0.0, percent: 0.0, times: 1.0, of: None }
    }
}

/// Something that a status can prevent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Block {
    /// Walking.
    Move,
    /// Casting. A windup under way is cancelled.
    Cast,
}

/// Advice to bots, so that they can play a character that they have never met.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hint {
    /// What it is for, in a word that the game's bots know, such as `attack` or `escape`.
    pub purpose: String,
    /// From how near it works, if not its `range`.
    pub range: Option<f32>,
    /// Where to point it, in a word that the game's bots know, such as `foe` or `away`.
    pub aim: String,
}
