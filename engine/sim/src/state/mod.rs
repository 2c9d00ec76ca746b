//! A world as plain data that names content by id, and so means the same in any process, on any system.
//!
//! These records are stored data: later releases must still read them. So they are kept apart from the live types,
//! which change freely, and they leave out whatever can be worked out again, such as stats under their modifiers.
//! Two worlds that will behave alike have the same records, however each came about.

mod read;
mod write;

use crate::{
    AttachmentId, Blackboard, Dash, EntityId, Explored, Handle, LookChanges, MoveGoal, Offer, Playing, Progress,
    RecordedInput, SavedData, Stuck, Tally, Visibility, death::Told, health::Rounding, index::IndexState, jams::Jam,
    map::MapState, random::Generators, timer::TimersState, travel::Travel,
};
use serde::{Deserialize, Serialize};
use space::{
    CrowdLayout, Vec2,
    nav::{FlowFieldState, FollowerState},
};
use std::{collections::BTreeMap, sync::Arc};

/// The id of a definition, or the name of a stat, a team or a tag.
type Name = Arc<str>;

/// All of a world that has come of playing it. With its content, its setup and its [`Lookups`], it is the whole world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorldState {
    tick: u32,
    outcome: Option<Name>,
    entities: Vec<EntityState>,
    attachments: Vec<AttachmentState>,
    seats: Vec<SeatState>,
    offers_made: u32,
    metrics: BTreeMap<Name, f64>,
    tallies: BTreeMap<Name, Tally>,
    random: Generators,
    timers: TimersState,
    map: MapState,
    #[serde(default, skip_serializing_if = "is_default")]
    travel: Travel,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ambient: Option<[u8; 4]>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    explored: BTreeMap<u32, Explored>,
    shoves: Vec<(EntityId, Vec2)>,
    fatal_hits: Vec<HitState>,
    stuck: Stuck,
    /// The most ticks that any body has waited for its turn to plan.
    #[serde(default, skip_serializing_if = "is_default")]
    longest_wait: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    jams: Vec<(EntityId, Jam)>,

    // The rest only decides the order in which things are done and the ids that are given out.
    root: EntityId,
    free_entity_ids: Vec<EntityId>,
    free_attachment_ids: Vec<AttachmentId>,
    /// The slots of the bodies on each team that has any.
    rosters: BTreeMap<Name, Vec<u32>>,
    index: IndexState,
    /// By layer.
    crowds: [CrowdLayout; 3],
    /// The flow fields, by the tag that they lead to. Version 1 has them in another form under another name, which is not
    /// read, since a match makes those that it lacks.
    #[serde(default)]
    fields: BTreeMap<Name, Vec<FieldState>>,
}

impl WorldState {
    /// What the record at `index` of the list in the field called `list` describes, if that is anything with a handle.
    pub fn owner(&self, list: &str, index: usize) -> Option<Handle> {
        match list {
            "entities" => self.entities.get(index).map(|entity| entity.id.into()),
            "attachments" => self.attachments.get(index).map(|attachment| attachment.id.into()),
            "seats" => self.seats.get(index).map(|_| Handle::Seat(index as u32)),
            _ => None,
        }
    }

    /// The id of what an entity or an attachment is made from.
    pub fn def_of(&self, who: Handle) -> Option<&str> {
        match who {
            Handle::Entity(id) => self.entities.iter().find(|entity| entity.id == id).map(|entity| &*entity.def),
            Handle::Attachment(id) => self.attachments.iter().find(|it| it.id == id).map(|it| &*it.def),
            Handle::Seat(_) => None,
        }
    }
}

/// The teams and the chased tags, in the order in which the world numbers them.
///
/// They include those of definitions that the match never uses. Leaving them out of a match's hash keeps it the same
/// when a mod only adds such definitions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lookups {
    teams: Vec<Name>,
    /// Each with where its members were in the last movement phase.
    chased_tags: Vec<(Name, Vec<Vec2>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct EntityState {
    id: EntityId,
    def: Name,
    position: Vec2,
    facing: Vec2,
    hp: f64,
    born: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    hp_rounding: Rounding,
    #[serde(default, skip_serializing_if = "is_default")]
    dying: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    team: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<EntityId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weapon: Option<AttachmentId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<EntityId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expires: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    speed_gained: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    touches: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rehit_timers: Vec<(EntityId, f64)>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    bases: BTreeMap<Name, f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extras: Option<Box<ExtrasState>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct ExtrasState {
    heading: Vec2,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    blackboard: Blackboard,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<AttachmentId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    look: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tint: Option<[u8; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    look_changes: Option<Box<LookChanges>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    playing: Option<Playing>,
    #[serde(skip_serializing_if = "is_default")]
    visibility: Visibility,
    #[serde(skip_serializing_if = "is_default")]
    busy_until: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dash: Option<Dash>,
    #[serde(skip_serializing_if = "is_default")]
    chase: Chase,
    #[serde(skip_serializing_if = "Option::is_none")]
    move_goal: Option<MoveGoal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Box<PathRecord>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Chase {
    #[default]
    AsDefined,
    Nothing,
    Tag(Name),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PathRecord {
    follower: FollowerState,
    last: Option<(Vec2, Progress)>,
    #[serde(default, skip_serializing_if = "is_default")]
    terrain: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct AttachmentState {
    id: AttachmentId,
    def: Name,
    carrier: EntityId,
    level: u32,
    born: u32,
    cooling: f64,
    /// Whether its action has changed since it was last told `press` or `release`.
    #[serde(default, skip_serializing_if = "is_default")]
    action_changed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    began_mid_tick: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    winding: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    remaining: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    giver: Option<EntityId>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    blackboard: Blackboard,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    bases: BTreeMap<Name, f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    modifiers: BTreeMap<Name, ModifierState>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    made: Vec<EntityId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ModifierState {
    flat: f64,
    percent: f64,
    times: f64,
    of: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SeatState {
    character: Option<Name>,
    bot: Option<Name>,
    entity: Option<EntityId>,
    input: RecordedInput,
    held_before: Vec<Name>,
    offers: Vec<Offer>,
    saved: SavedData,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct HitState {
    amount: f64,
    victim: EntityId,
    source: Option<Handle>,
    attacker: Option<EntityId>,
    weapon: Option<AttachmentId>,
    direction: Vec2,
    cause: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    told: Told,
    #[serde(default, skip_serializing_if = "is_default")]
    removed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FieldState {
    terrain: u8,
    field: FlowFieldState,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
