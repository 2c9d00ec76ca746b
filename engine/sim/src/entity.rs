//! What is in the world, and how it comes and goes.

use crate::{
    Args, Attach, AttachmentId, Cue, Dash, Data, Error, Handle, Handler, Hooks, Id, MAX_ENTITIES, MoveGoal, Team,
    World, navigation::PathState,
};
use defs::{Barrier, Content, DefId, EntityDef, Layer, Motion, Side, Stat, Stats};
use smallvec::SmallVec;
use space::{Traits, Vec2};
use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

/// Names an [`Entity`].
pub type EntityId = Id<Entity>;

/// Stats that a script has set on one entity or attachment, in place of its definition's.
pub(crate) type Bases = SmallVec<[(Stat, f32); 4]>;

/// A fighter, a shot, a zone, a pickup, a prop, or the match itself. Its place is in its layer's crowd.
#[derive(Clone)]
pub struct Entity {
    /// What it is made from.
    pub def: DefId,
    /// Its health.
    pub hp: f32,
    /// Whom its hits are credited to.
    pub owner: Option<EntityId>,
    /// The attachment that made it.
    pub weapon: Option<AttachmentId>,
    /// The tick on which it appeared.
    pub born: u32,
    /// What it steers at.
    pub target: Option<EntityId>,
    pub(crate) facing: Vec2,
    pub(crate) layer: Layer,
    pub(crate) team: Option<Team>,
    /// Its place in its team's roster.
    pub(crate) rank: u32,
    pub(crate) life: Life,
    /// Its place in `World::terrains`.
    pub(crate) terrain: u8,
    /// Whether it is in `World::flights`.
    pub(crate) flying: bool,
    /// Whether it is in `World::collectors`.
    pub(crate) collecting: bool,
    /// The tick on which its `duration` ends.
    pub(crate) expires: Option<u32>,
    /// Speed gained from `acceleration`.
    pub(crate) gained: f32,
    /// Touches so far, against `pierce`.
    pub(crate) touches: u32,
    /// Whom it may not touch again until which tick, in order of id.
    pub(crate) rehit_timers: SmallVec<[(EntityId, u32); 3]>,
    pub(crate) bases: Bases,
    pub(crate) extras: Option<Box<Extras>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    /// Out of health and waiting for the burial phase.
    Dying,
    /// Its `stop` handlers are running.
    Leaving,
}

/// Who can see an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Everyone.
    #[default]
    All,
    /// Its own team.
    Team,
    /// No one.
    Nobody,
}

/// The part of an entity that a plain enemy or bullet does without.
#[derive(Clone, Default)]
pub struct Extras {
    /// The way it walks. A length of 1 is its full speed.
    pub heading: Vec2,
    /// A movement that it is making in place of walking.
    pub dash: Option<Dash>,
    /// Plain data that scripts share.
    pub blackboard: BTreeMap<Arc<str>, Data>,
    /// The definition whose look it wears in place of its own.
    pub look: Option<DefId>,
    /// Multiplies the colours of its look.
    pub tint: Option<defs::Colour>,
    /// Who can see it.
    pub visibility: Visibility,
    /// The tick from which it can start an ability again.
    pub busy_until: u32,
    /// The seat that it obeys.
    pub(crate) seat: Option<u32>,
    /// In place of its definition's `chase`.
    pub(crate) chase: Option<Option<Arc<str>>>,
    /// Where the rules have sent it.
    pub(crate) move_goal: Option<MoveGoal>,
    pub(crate) path: Option<Box<PathState>>,
    pub(crate) attachments: Vec<AttachmentId>,
    /// Its stats with their modifiers, once it has carried anything.
    pub(crate) stats: Option<Stats>,
    pub(crate) cannot_move: bool,
    pub(crate) cannot_cast: bool,
}

impl Entity {
    /// The group that it is kept and searched in.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// Its side.
    pub fn team(&self) -> Option<Team> {
        self.team
    }

    /// False once it is out of health or on its way out.
    pub fn alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// The rarer half of it, if it has needed one.
    pub fn extras(&self) -> Option<&Extras> {
        self.extras.as_deref()
    }

    /// The seat that it obeys.
    pub fn seat(&self) -> Option<u32> {
        self.extras()?.seat
    }

    /// Whether a member of `team` can see it.
    pub fn visible_to(&self, team: Option<Team>) -> bool {
        match self.extras().map_or(Visibility::All, |extras| extras.visibility) {
            Visibility::All => true,
            Visibility::Team => team == self.team,
            Visibility::Nobody => false,
        }
    }

    /// Keeps it from touching `other` again for `ticks` from `now`.
    pub(crate) fn start_rehit_timer(&mut self, other: EntityId, now: u32, ticks: u32) {
        // Forgetting only when the list is full keeps this cheap on average.
        if self.rehit_timers.len() == self.rehit_timers.capacity() {
            self.rehit_timers.retain(|rehit_timers| rehit_timers.1 > now);
            self.rehit_timers.reserve(self.rehit_timers.len());
        }
        match self.rehit_timers.binary_search_by_key(&other, |rehit_timers| rehit_timers.0) {
            Ok(at) => self.rehit_timers[at].1 = now.saturating_add(ticks),
            Err(at) => self.rehit_timers.insert(at, (other, now.saturating_add(ticks))),
        }
    }

    /// The fields of its kind.
    #[inline]
    pub fn spec<'a>(&self, content: &'a Content) -> &'a EntityDef {
        static MATCH: LazyLock<EntityDef> =
            LazyLock::new(|| EntityDef { layer: Layer::Shot, walls: Barrier::Ignore, ..EntityDef::default() });
        content.get(self.def).unwrap_or_else(|| &*MATCH)
    }
}

/// How one entity differs from its definition as it appears.
#[derive(Clone, Default)]
pub struct Spawn {
    /// Where.
    pub at: Vec2,
    /// The way it faces, if not to the right.
    pub facing: Option<Vec2>,
    /// What made it. It takes that one's owner and team, and goes when an attachment that made it goes.
    pub by: Option<Handle>,
    /// Its side, in place of its definition's or its maker's.
    pub team: Option<Team>,
    /// What it steers at.
    pub target: Option<EntityId>,
    /// Stats of its own.
    pub stats: SmallVec<[(Stat, f32); 4]>,
    /// Plain data for its scripts to start from.
    pub blackboard: BTreeMap<Arc<str>, Data>,
}

impl World {
    /// The entity that `id` names, if it is still here.
    #[inline]
    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(id)
    }

    /// The same, to change.
    #[inline]
    pub fn entity_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        self.entities.get_mut(id)
    }

    /// The entity that a crowd's `slot` stands for.
    #[inline]
    pub fn in_slot(&self, slot: u32) -> Option<(EntityId, &Entity)> {
        self.entities.in_slot(slot)
    }

    /// Every entity, in order of slot.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter()
    }

    /// The gear of `id`, which is given some if it had none.
    pub fn extras_mut(&mut self, id: EntityId) -> Option<&mut Extras> {
        let entity = self.entities.get_mut(id)?;
        Some(entity.extras.get_or_insert_with(|| {
            self.with_extras.push(id);
            Box::default()
        }))
    }

    /// Whether `id` has `tag`, from its definition or from something that it carries.
    pub fn has_tag(&self, id: EntityId, tag: &str) -> bool {
        self.entities.get(id).is_some_and(|entity| self.content[entity.def].has_tag(tag))
            || self.carried_specs(id).any(|(_, spec)| spec.carrier_tags.iter().any(|given| given == tag))
    }

    /// Makes an entity and starts its scripts, which may remove it again at once.
    pub fn spawn(&mut self, hooks: &dyn Hooks, def: DefId, spawn: &Spawn) -> Result<EntityId, Error> {
        if self.content.get::<EntityDef>(def).is_none() {
            return Err(Error::Not(self.content[def].id.to_string(), "something that can be spawned"));
        }
        let id = self.insert(def, spawn)?;
        self.cues.push(Cue::Appear { id, def, at: spawn.at });
        self.begin(hooks, id)?;
        if self.entities.get(id).is_some() {
            self.broadcast(hooks, Handler::AnyStart, &mut Args::Other(id.into()));
        }
        Ok(id)
    }

    pub(crate) fn insert(&mut self, def: DefId, spawn: &Spawn) -> Result<EntityId, Error> {
        Error::check(self.entities.len(), MAX_ENTITIES, "live entities")?;
        let (owner, weapon) = spawn.by.map_or((None, None), |by| self.credit(by));
        let mut entity = Entity {
            def,
            hp: 0.0,
            owner,
            weapon,
            born: self.tick,
            target: spawn.target,
            facing: spawn.facing.and_then(Vec2::try_normalize).unwrap_or(Vec2::X),
            layer: Layer::Body,
            team: None,
            rank: 0,
            life: Life::Alive,
            terrain: 0,
            flying: false,
            collecting: false,
            expires: None,
            gained: 0.0,
            touches: 0,
            rehit_timers: SmallVec::new(),
            bases: spawn.stats.iter().map(|&(stat, value)| (stat, self.limited(stat, value))).collect(),
            extras: None,
        };
        entity.layer = entity.spec(&self.content).layer;
        entity.hp = self.stat(&entity, Stat::HP);
        let duration = self.stat(&entity, Stat::DURATION);
        let layer = entity.layer;
        let inherited = spawn.by.and_then(|by| self.team_of(by));
        let id = self.entities.insert(entity);

        self.kinds[def.0 as usize].living += 1;
        self.layers[layer as usize].insert(id.slot(), spawn.at, Traits::inert(0.0));
        self.join_team(id, spawn.team.or(self.kind(def).team).or(inherited));
        self.register_handlers(id.into(), def);
        self.sync_entity(id);
        self.free_from_walls(id);
        if let Some(Handle::Attachment(maker)) = spawn.by {
            self.adopt(maker, id);
        }
        if duration > 0.0 {
            self.set_remaining(id.into(), Some(duration));
        }
        if !spawn.blackboard.is_empty() {
            self.extras_mut(id).expect("just made").blackboard = spawn.blackboard.clone();
        }
        Ok(id)
    }

    /// Gives a new entity what it carries, and starts its scripts.
    pub(crate) fn begin(&mut self, hooks: &dyn Hooks, id: EntityId) -> Result<(), Error> {
        if self.entities.get(id).is_some_and(|entity| !entity.spec(&self.content).carries.is_empty()) {
            let content = self.content.clone();
            for grant in self.entities.get(id).expect("just checked").spec(&content).carries.values() {
                self.attach(hooks, id, grant.id.id, Attach::granted(grant, None))?;
            }
        }
        self.dispatch(hooks, id.into(), Handler::Start, &mut Args::None);
        Ok(())
    }

    /// Brings the crowd and the lists into line with what `id` now is.
    pub(crate) fn sync_entity(&mut self, id: EntityId) {
        self.choose_terrain(id);
        let traits = self.traits(id);
        let entity = self.entities.get(id).expect("only the living are refitted");
        let spec = entity.spec(&self.content);
        let flies = match entity.layer {
            // Foes find each other in `touch_foes`; a body that touches others has to look for itself.
            Layer::Body => matches!(spec.touches, Side::Allies | Side::Anyone),
            Layer::Shot => {
                spec.touches != Side::Nobody || spec.motion != Motion::Straight || self.stat(entity, Stat::SPEED) > 0.0
            }
            Layer::Pickup => entity.target.is_some(),
        };
        let collects = self.stat(entity, Stat::MAGNET) > 0.0;
        self.layers[entity.layer as usize].set_traits(id.slot(), traits);
        self.update_chased_tags(id);
        let entity = self.entities.get_mut(id).expect("as above");
        if flies && !std::mem::replace(&mut entity.flying, true) {
            self.flights.push(id);
        }
        if collects && !std::mem::replace(&mut entity.collecting, true) {
            self.collectors.push(id);
        }
    }

    /// Removes `who` with all that it carries, and all that those made. The match itself stays.
    pub fn remove(&mut self, hooks: &dyn Hooks, who: Handle) {
        // A list and not recursion, since the chain of makers can be as long as a script likes.
        let mut doomed: SmallVec<[EntityId; 4]> = SmallVec::new();
        match who {
            Handle::Entity(id) => doomed.push(id),
            Handle::Attachment(id) => doomed.extend(self.detach(hooks, id)),
            Handle::Seat(_) => {}
        }
        while let Some(id) = doomed.pop() {
            match self.entities.get_mut(id) {
                Some(entity) if entity.life != Life::Leaving && id != self.root => entity.life = Life::Leaving,
                _ => continue,
            }
            self.dispatch(hooks, id.into(), Handler::Stop, &mut Args::None);
            for attachment in SmallVec::<[AttachmentId; 8]>::from(self.carried(id)) {
                doomed.extend(self.detach(hooks, attachment));
            }
            self.join_team(id, None);
            self.leave_chased_tags(id);
            let entity = self.entities.remove(id).expect("only this loop removes what is leaving");
            if let Some(seat) = entity.seat() {
                self.seats[seat as usize].entity = None;
            }
            if let Some(tick) = entity.expires {
                self.timers.cancel_expiry(tick, id);
            }
            self.layers[entity.layer as usize].remove(id.slot());
            self.kinds[entity.def.0 as usize].living -= 1;
            self.has_removed = true;
            if !self.content[entity.def].scripts.is_empty() {
                self.forget(hooks, id.into());
            }
        }
    }

    /// Removes `id` in a way that shows.
    pub(crate) fn destroy(&mut self, hooks: &dyn Hooks, id: EntityId) {
        if let (Some(entity), Some(at)) = (self.entities.get(id), self.position(id)) {
            self.cues.push(Cue::Death { id, def: entity.def, at });
            self.remove(hooks, id.into());
        }
    }
}
