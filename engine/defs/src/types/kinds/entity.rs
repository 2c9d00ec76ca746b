//! What is in the world: fighters, shots, zones, pickups and props.

use super::{attachment::AttachmentDef, look::Look};
use crate::types::link::Link;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The fields of `Character`, `Enemy`, `Prop`, `Shot`, `Zone` and `Pickup`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EntityDef {
    /// What it is to other entities.
    pub layer: Layer,
    /// Its side. Without one it takes its owner's, or is nobody's foe.
    pub team: Option<String>,
    /// Whether it jostles other solid bodies.
    pub solid: bool,
    /// A body steers at the nearest entity with this tag.
    pub chase: Option<String>,
    /// How it moves when it is not a body.
    pub motion: Motion,
    /// The bodies that it touches.
    pub touches: Side,
    /// It touches, or is collected by, only those with this tag.
    pub only: Option<String>,
    /// Whether `damage` is for a second of contact, and not for each touch. It is then dealt on every tick, whatever the `rehit`.
    pub continuous: bool,
    /// Whether it touches all along the path of each tick, and not just where it lands.
    pub swept: bool,
    /// What a touch attaches to the victim.
    pub applies: BTreeMap<String, Grant>,
    /// What it appears with.
    pub carries: BTreeMap<String, Grant>,
    /// What it does at a wall.
    pub walls: Barrier,
    /// What it does at the map's edge.
    pub edge: Barrier,
    /// How far outside the map that edge lies.
    pub margin: f32,
    /// How it is drawn.
    pub look: Look,
}

impl Default for EntityDef {
    fn default() -> Self {
        Self {
            layer: Layer::Body,
            team: None,
            solid: true,
            chase: None,
            motion: Motion::Straight,
            touches: Side::Nobody,
            only: None,
            continuous: false,
            swept: true,
            applies: BTreeMap::new(),
            carries: BTreeMap::new(),
            walls: Barrier::Stop,
            edge: Barrier::Ignore,
            margin: 0.0,
            look: Look::default(),
        }
    }
}

/// The three groups that entities are kept and searched in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Layer {
    /// Can be touched, hurt and jostled.
    Body,
    /// Touches bodies, and is touched by nothing.
    Shot,
    /// Lies until a body with a `magnet` comes near.
    Pickup,
}

/// How a shot or a zone moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Motion {
    /// The way it faces, turning to its `target` if it has one.
    Straight,
    /// Round its owner, at `range`.
    Orbit,
    /// With its owner, `range` ahead of it.
    Follow,
}

/// Whom something concerns, seen from a team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Side {
    /// No one.
    Nobody,
    /// Those of another team.
    Foes,
    /// Those of the same team.
    Allies,
    /// Everyone, with or without a team.
    Anyone,
}

/// What an entity does at a wall or at the map's edge. A body takes anything but `Ignore` as `Stop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Barrier {
    /// Passes through.
    Ignore,
    /// Stays on this side, sliding along.
    Stop,
    /// Is reflected.
    Bounce,
    /// Goes.
    Remove,
    /// Comes back in at the opposite edge. Walls let it through.
    Wrap,
}

/// An attachment to give.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// Which.
    pub id: Link<AttachmentDef>,
    /// Its level, if not 1.
    pub level: Option<u32>,
    /// Its seconds, if not its own `duration`.
    pub duration: Option<f64>,
}
