//! How entities come and go, and how the crowds and the indexes are kept in step with them.

use crate::{
    Args, Attach, AttachmentId, Blackboard, Cue, Entity, EntityId, Error, Handle, Handler, Hooks, MAX_ENTITIES, Team,
    World, entity::Life, health::Health,
};
use defs::{Barrier, DefId, EntityDef, Layer, Motion, Side, Stat};
use smallvec::SmallVec;
use space::nav::Effort;
use space::{Traits, Vec2};

/// How one entity differs from its definition as it appears.
#[derive(Clone, Default)]
pub struct Spawn {
    /// Where.
    pub at: Vec2,
    /// The way it faces, if not to the right.
    pub facing: Option<Vec2>,
    /// What made it. It takes that one's owner and team, and is removed with an attachment that made it.
    pub by: Option<Handle>,
    /// Who is credited with it and gives it a team, in place of its maker. It then outlives that.
    pub owner: Option<EntityId>,
    /// Its side, in place of its definition's or its maker's.
    pub team: Option<Team>,
    /// What it steers at.
    pub target: Option<EntityId>,
    /// Stats of its own.
    pub stats: SmallVec<[(Stat, f64); 4]>,
    /// Plain data for its scripts to start from.
    pub blackboard: Blackboard,
}

impl World {
    /// Makes an entity and starts its scripts, which may remove it again at once.
    pub fn spawn(&mut self, hooks: &dyn Hooks, def: DefId, spawn: &Spawn) -> Result<EntityId, Error> {
        if self.content.get::<EntityDef>(def).is_none() {
            return Err(Error::Not(self.content[def].id.to_string(), "something that can be spawned"));
        }
        let id = self.insert(def, spawn)?;
        self.introduce(hooks, id, def, spawn.at)?;
        Ok(id)
    }

    /// Starts an entity of `def` that has just been inserted at `at`, and tells of it.
    pub(crate) fn introduce(&mut self, hooks: &dyn Hooks, id: EntityId, def: DefId, at: Vec2) -> Result<(), Error> {
        let facing = self.entities.get(id).map_or(Vec2::X, |entity| entity.facing);
        self.cues.push(Cue::Appear { id, def, at, facing });
        self.start(hooks, id)?;
        if self.entities.get(id).is_some() {
            self.broadcast(hooks, Handler::AnyStart, &mut Args::Other(id.into()));
        }
        Ok(())
    }

    /// Makes an entity, and runs no script.
    pub(crate) fn insert(&mut self, def: DefId, spawn: &Spawn) -> Result<EntityId, Error> {
        Error::check_room(self.entities.len(), MAX_ENTITIES, "live entities")?;
        let mut entity = Entity::new(&self.content, def, self.tick);
        if let Some(maker) = spawn.by {
            (entity.owner, entity.weapon) = self.credit(maker);
        }
        if let Some(owner) = spawn.owner {
            let (owner, owners_weapon) = self.credit(owner.into());
            entity.owner = owner;
            entity.weapon = entity.weapon.or(owners_weapon);
        }
        entity.target = spawn.target;
        entity.facing = spawn.facing.and_then(Vec2::try_normalize).unwrap_or(Vec2::X);
        entity.bases = spawn.stats.iter().map(|&(stat, value)| (stat, self.clamp_stat(stat, value))).collect();
        entity.health = Health::new(self.stat(&entity, Stat::HP));
        let duration = self.stat(&entity, Stat::DURATION);
        let layer = entity.layer;
        let makers_team = spawn.owner.map(Handle::from).or(spawn.by).and_then(|maker| self.team_of(maker));
        let id = self.entities.insert(entity);

        self.defs.counts_mut(def).living += 1;
        self.layers[layer as usize].insert(id.slot(), spawn.at, Traits::inert(0.0));
        self.join_team(id, spawn.team.or(self.defs[def].team).or(makers_team));
        self.index.register_handlers(id.into(), self.defs[def].handlers);
        self.sync_entity(id);
        self.free_from_walls(id);
        if let (Some(Handle::Attachment(maker)), None) = (spawn.by, spawn.owner) {
            self.record_made(maker, id);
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
    pub(crate) fn start(&mut self, hooks: &dyn Hooks, id: EntityId) -> Result<(), Error> {
        if self.entities.get(id).is_some_and(|entity| !entity.spec(&self.content).carries.is_empty()) {
            let content = self.content.clone();
            for grant in self.entities.get(id).expect("just checked").spec(&content).carries.values() {
                self.attach(hooks, id, grant.id.id, Attach::granted(grant, None))?;
            }
        }
        self.dispatch(hooks, id.into(), Handler::Start, &mut Args::None);
        Ok(())
    }

    /// Removes `who` with all that it carries, and all that those made. The match itself stays.
    pub fn remove(&mut self, hooks: &dyn Hooks, who: Handle) {
        // This is a list and not recursion, since the chain of makers can be as long as a script likes.
        let mut to_remove: SmallVec<[EntityId; 4]> = SmallVec::new();
        match who {
            Handle::Entity(id) => to_remove.push(id),
            Handle::Attachment(id) => to_remove.extend(self.detach(hooks, id)),
            Handle::Seat(_) => {}
        }
        let mut done = 0;
        while let Some(&id) = to_remove.get(done) {
            done += 1;
            if id == self.root || !self.prepare_removal(hooks, id) {
                continue;
            }
            if self.entities.get(id).is_none_or(|entity| entity.life == Life::Leaving) {
                continue;
            }
            self.set_life(id, Life::Leaving);
            self.say_farewell(hooks, id.into());
            for attachment in SmallVec::<[AttachmentId; 8]>::from(self.carried(id)) {
                to_remove.extend(self.detach(hooks, attachment));
            }
            self.erase(hooks, id);
        }
    }

    /// Moves `id`, which is still here, to another stage of life, and keeps the count of the living.
    pub(crate) fn set_life(&mut self, id: EntityId, life: Life) {
        let entity = self.entities.get_mut(id).expect("it is still here");
        let living = &mut self.defs.counts_mut(entity.def).living;
        *living -= u32::from(entity.alive());
        entity.life = life;
        *living += u32::from(entity.alive());
    }

    /// Runs the `stop` handlers of `who`, which is leaving, and tells of what it has killed while it can be read.
    pub(crate) fn say_farewell(&mut self, hooks: &dyn Hooks, who: Handle) {
        self.tell_deaths_caused_by(hooks, who);
        self.dispatch(hooks, who, Handler::Stop, &mut Args::None);
        self.tell_deaths_caused_by(hooks, who);
    }

    /// Takes an entity that carries nothing out of every part of the world.
    fn erase(&mut self, hooks: &dyn Hooks, id: EntityId) {
        self.join_team(id, None);
        self.navigation.set_tags(id, 0);
        let entity = self.entities.remove(id).expect("an entity that is leaving is erased only once");
        if let Some(seat) = entity.seat() {
            self.seats.set_entity(seat, None);
        }
        if let Some(tick) = entity.expires {
            self.timers.cancel_expiry(tick, id);
        }
        self.layers[entity.layer as usize].remove(id.slot());
        self.index.note_removal();
        if !self.content[entity.def].scripts.is_empty() {
            self.forget_scripts(hooks, id.into());
        }
    }

    /// Drops the timers and the state that the scripts of `who` leave behind.
    pub(crate) fn forget_scripts(&mut self, hooks: &dyn Hooks, who: Handle) {
        self.timers.cancel(who, |_| true);
        hooks.forget(who);
    }

    /// Removes `id` with its death effect.
    pub(crate) fn destroy(&mut self, hooks: &dyn Hooks, id: EntityId) {
        let Some(entity) = self.entities.get(id) else { return };
        let at = self.layer(entity.layer).position(id.slot());
        self.cues.push(Cue::Death { id, def: entity.def, at });
        self.remove(hooks, id.into());
    }

    /// Moves an entity to another side.
    pub fn set_team(&mut self, id: EntityId, team: Option<Team>) {
        if self.entities.get(id).is_some() {
            self.join_team(id, team);
            self.sync_entity(id);
        }
    }

    /// The same, for an entity that is about to be synced or erased.
    pub(crate) fn join_team(&mut self, id: EntityId, team: Option<Team>) {
        let Some(entity) = self.entities.get_mut(id) else { return };
        let old = std::mem::replace(&mut entity.team, team);
        if entity.layer == Layer::Body {
            self.teams.transfer(id, old, team);
        }
    }

    /// Brings all that is derived from an entity into line with its stats, tags, team, target and steering.
    ///
    /// The methods that change those call this, and nothing outside the crate can change them in another way.
    pub(crate) fn sync_entity(&mut self, id: EntityId) {
        let (layer, traits) = self.index_entity(id);
        self.layers[layer as usize].set_traits(id.slot(), traits);
    }

    /// The part of that which leaves the crowd alone. Returns the layer of `id`, and what its crowd needs to know.
    pub(crate) fn index_entity(&mut self, id: EntityId) -> (Layer, Traits) {
        if self.map.has_exceptions() {
            self.choose_terrain(id);
        }
        let entity = self.entities.get(id).expect("only the living are indexed");
        if entity.layer == Layer::Body && entity.target.is_some() {
            // A body with a target walks by itself, and keeps its route in its extras.
            self.extras_mut(id);
        }
        let chased_tags = self.navigation.tag_mask(|tag| self.has_tag(id, tag));
        self.navigation.set_tags(id, chased_tags);

        let entity = self.entities.get(id).expect("as above");
        if self.flies(entity) {
            self.index.add_flier(id);
        }
        if self.stat_f32(entity, Stat::MAGNET) > 0.0 {
            self.index.add_collector(id);
        }
        (entity.layer, self.traits(id, entity))
    }

    /// Finds the terrain that the team and the tags of `id` now give it.
    fn choose_terrain(&mut self, id: EntityId) {
        let team = self.team_of(id.into()).map(|team| &**self.teams.name(team));
        let mix = self.map.mix(|name| team == Some(name) || self.has_tag(id, name));
        self.entities.get_mut(id).expect("only the living are indexed").terrain = self.map.terrain_for(mix);
    }

    /// Whether `entity` has anything to do in the flight phase.
    fn flies(&self, entity: &Entity) -> bool {
        let spec = entity.spec(&self.content);
        match entity.layer {
            // Foes find each other in `touch_foes`, but a body that touches others has to look for itself.
            Layer::Body => matches!(spec.touches, Side::Allies | Side::Anyone),
            Layer::Shot => {
                let moves = self.stat(entity, Stat::SPEED) > 0.0 || self.stat(entity, Stat::ACCELERATION) > 0.0;
                moves || spec.touches != Side::Nobody || spec.motion != Motion::Straight
            }
            Layer::Pickup => entity.target.is_some() || spec.motion != Motion::Straight,
        }
    }

    fn traits(&self, id: EntityId, entity: &Entity) -> Traits {
        let radius = self.stat_f32(entity, Stat::RADIUS);
        if entity.layer != Layer::Body {
            return Traits::inert(radius);
        }
        let spec = entity.spec(&self.content);
        let is_held = entity.extras().is_some_and(|extras| extras.cannot_move || extras.dash.is_some());
        let goal = self.chase(id).filter(|_| !is_held).and_then(|tag| self.navigation.goal_for(tag));
        let (effort, is_slipping) = if is_held { (Effort::NONE, false) } else { self.pushing_of(id, entity) };
        Traits {
            radius,
            mass: self.stat_f32(entity, Stat::MASS) * effort.factor(),
            solid: spec.solid && !is_slipping && !entity.is_airborne(),
            goal: goal.map(|goal| goal as u16),
            speed: goal.map_or(0.0, |_| self.stat_f32(entity, Stat::SPEED)),
            inset: (spec.edge != Barrier::Ignore).then_some(radius - spec.margin),
            ground: entity.heeds_walls(&self.content).then_some(entity.terrain),
        }
    }

    /// Takes whatever has been removed off the indexes. No phase may be under way.
    pub(crate) fn drop_removed(&mut self) {
        self.index.drop_removed(|who| match who {
            Handle::Entity(id) => self.entities.get(id).is_some(),
            Handle::Attachment(id) => self.attachments.get(id).is_some(),
            Handle::Seat(_) => false,
        });
    }
}
