//! The state of navigation: where bodies are sent, which tags are chased, and the flow fields that lead the chasers.

use crate::{EntityId, Error, Map, jams::Jam};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use space::{
    Crowd, Goal, Tiles, Traits, Vec2,
    nav::{FlowField, Follower, PlanningBudget, Progress, Stuck},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Each tag that is chased costs a test for every block of the crowd.
const MAX_CHASED_TAGS: usize = 64;

/// One flow field serves each tag that is chased, for each terrain and width of its chasers. Chasers beyond that many
/// steer straight.
const MAX_FIELDS: usize = 16;

/// Where a body is sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    /// A place.
    Point(Vec2),
    /// Wherever an entity is, for as long as it lives.
    Entity(EntityId),
}

/// Somewhere for a body to walk. It stands after the body arrives, so one that is pushed away walks back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveGoal {
    /// Where.
    pub to: Destination,
    /// How near is near enough, between centres. At zero a body keeps touching the entity that it is after.
    pub within: f32,
}

/// What a body keeps while it has somewhere to go.
#[derive(Clone, Default)]
pub(crate) struct PathState {
    pub follower: Follower,
    /// Where it was going in the last tick, and how that went.
    pub last: Option<(Vec2, Progress)>,
    /// The number of the terrain that it walked on then.
    pub terrain: u8,
}

/// A tag that some body chases, and the entities that have it.
#[derive(Clone)]
struct ChasedTag {
    tag: Arc<str>,
    members: BTreeSet<EntityId>,
}

/// What a flow field is for.
#[derive(Clone, Copy, PartialEq)]
struct FieldKey {
    goal: usize,
    terrain: u8,
    width: i32,
}

/// The world's own part of navigation. Each chased tag has one of the crowd's goals, at the same index.
#[derive(Clone, Default)]
pub struct Navigation {
    /// How often bodies have needed help so far.
    pub stuck: Stuck,
    pub(crate) budget: PlanningBudget,
    /// The chasers that are being watched, in case they are stuck.
    pub(crate) jams: BTreeMap<EntityId, Jam>,
    /// What has gone into a link in this tick, and the link's name. It is empty between ticks.
    pub(crate) crossings: Vec<(EntityId, Arc<str>)>,
    tags: Vec<ChasedTag>,
    goals: Vec<Goal>,
}

impl Navigation {
    /// The index of the goal for `tag`, if it is tracked.
    pub(crate) fn goal_for(&self, tag: &str) -> Option<usize> {
        self.tags.iter().position(|chased| *chased.tag == *tag)
    }

    pub(crate) fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// Each tag that is tracked, with its goal.
    pub(crate) fn tags(&self) -> impl Iterator<Item = (&Arc<str>, &Goal)> {
        self.tags.iter().map(|chased| &chased.tag).zip(&self.goals)
    }

    /// Starts tracking `tag`, which `members` have now.
    pub(crate) fn track(&mut self, tag: &str, members: BTreeSet<EntityId>, goal: Goal) -> Result<(), Error> {
        Error::check_room(self.tags.len(), MAX_CHASED_TAGS, "chased tags")?;
        self.tags.push(ChasedTag { tag: tag.into(), members });
        self.goals.push(goal);
        Ok(())
    }

    /// A bit for each tracked tag that `has` picks.
    pub(crate) fn tag_mask(&self, has: impl Fn(&str) -> bool) -> u64 {
        (0..).zip(&self.tags).filter(|(_, chased)| has(&chased.tag)).map(|(bit, _)| 1 << bit).sum()
    }

    /// Notes that `id` has the tags in `mask`, and no others.
    pub(crate) fn set_tags(&mut self, id: EntityId, mask: u64) {
        for (bit, chased) in (0..).zip(&mut self.tags) {
            if mask >> bit & 1 == 1 {
                chased.members.insert(id);
            } else {
                chased.members.remove(&id);
            }
        }
    }

    /// Gives a restored goal one of its flow fields.
    pub(crate) fn add_field(&mut self, goal: usize, terrain: u8, field: FlowField) -> Result<(), Error> {
        Error::check_room(self.field_count(), MAX_FIELDS, "flow fields")?;
        self.goals[goal].fields.push((terrain, field));
        Ok(())
    }

    /// Whether `id` has the tag of a goal.
    pub(crate) fn is_chased(&self, goal: usize, id: EntityId) -> bool {
        self.tags[goal].members.contains(&id)
    }

    /// The flow field that leads a body with these traits, if one does.
    pub(crate) fn field_for(&self, traits: &Traits, tiles: &Tiles) -> Option<&FlowField> {
        self.goals.get(usize::from(traits.goal?))?.field_for(traits.ground?, tiles.width_of(traits.radius))
    }

    pub(crate) fn has_field_on(&self, terrain: u8) -> bool {
        self.goals.iter().flat_map(|goal| &goal.fields).any(|(own, _)| *own == terrain)
    }

    pub(crate) fn clear_fields(&mut self) {
        for goal in &mut self.goals {
            goal.fields.clear();
        }
    }

    pub(crate) fn field_count(&self) -> usize {
        self.goals.iter().map(|goal| goal.fields.len()).sum()
    }

    /// Drops every goal's places and flow fields, which are of a map that has been left.
    pub(crate) fn clear_goals(&mut self) {
        self.goals.fill_with(Goal::default);
        self.jams.clear();
    }

    /// Moves each goal to where its members now are.
    pub(crate) fn update_goals(&mut self, position: impl Fn(EntityId) -> Option<Vec2>) {
        for (chased, goal) in self.tags.iter().zip(&mut self.goals) {
            goal.points.clear();
            goal.points.extend(chased.members.iter().filter_map(|&id| position(id)));
        }
    }

    /// Keeps a flow field up to date for each sort of chaser among `bodies`, unless the map is open ground.
    pub(crate) fn update_fields(&mut self, map: &Map, bodies: &Crowd) {
        if map.terrain_numbers().all(|terrain| map.for_routes(terrain).is_open()) {
            self.clear_fields();
            return;
        }
        let wanted = wanted_fields(map, bodies);
        for &key in &wanted {
            let terrain = map.for_routes(key.terrain);
            let serves = |(own, field): &(u8, FlowField)| *own == key.terrain && field.width() == key.width;
            if !self.goals[key.goal].fields.iter().any(serves) {
                // An idle field is kept while there is room, since its chasers may only be stunned.
                if self.field_count() == MAX_FIELDS {
                    self.keep_only(&wanted);
                }
                self.goals[key.goal].fields.push((key.terrain, FlowField::new(terrain, key.width)));
            }
            let goal = &mut self.goals[key.goal];
            let members = self.tags[key.goal].members.iter().map(|id| id.bits());
            let targets: SmallVec<[(u64, Vec2); 8]> = members.zip(goal.points.iter().copied()).collect();
            for (_, field) in goal.fields.iter_mut().filter(|field| serves(field)) {
                field.update(terrain, &targets);
            }
        }
    }

    fn keep_only(&mut self, wanted: &[FieldKey]) {
        for (index, goal) in self.goals.iter_mut().enumerate() {
            goal.fields.retain(|(terrain, field)| {
                wanted.contains(&FieldKey { goal: index, terrain: *terrain, width: field.width() })
            });
        }
    }
}

/// The fields that the chasers among `bodies` call for, the narrowest first.
fn wanted_fields(map: &Map, bodies: &Crowd) -> SmallVec<[FieldKey; MAX_FIELDS]> {
    let mut wanted = SmallVec::new();
    for traits in bodies.kinds() {
        let Some((goal, terrain)) = traits.goal.zip(traits.ground) else { continue };
        let key = FieldKey { goal: goal.into(), terrain, width: map.tiles().width_of(traits.radius) };
        if wanted.len() < MAX_FIELDS && !wanted.contains(&key) {
            wanted.push(key);
        }
    }
    wanted
}
