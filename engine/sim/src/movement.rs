//! Where entities are, and how bodies move.

use crate::{Cue, EntityId, Error, World, ticks};
use defs::{Barrier, Layer, Stat};
use smallvec::SmallVec;
use space::{DT, Goal, Ground, Surroundings, Traits, Vec2};
use std::{collections::BTreeSet, sync::Arc};

/// Each tag that is chased costs a test for every block of the crowd.
const MAX_QUARRIES: usize = 64;

/// A movement that takes the place of walking for a while.
#[derive(Clone, Copy, Debug)]
pub struct Dash {
    /// Pixels each tick.
    pub step: Vec2,
    /// Ticks left.
    pub ticks: u32,
}

impl Dash {
    /// Covers `offset` in `seconds`.
    pub fn new(offset: Vec2, seconds: f32) -> Self {
        let ticks = ticks(seconds).max(1);
        Self { step: offset / ticks as f32, ticks }
    }
}

/// A tag that some body chases, and who has it.
#[derive(Clone)]
pub(crate) struct ChasedTag {
    tag: Arc<str>,
    pub members: BTreeSet<EntityId>,
}

impl World {
    /// Where `id` is.
    #[inline]
    pub fn position(&self, id: EntityId) -> Option<Vec2> {
        self.entities.get(id).map(|entity| self.layer(entity.layer).position(id.slot()))
    }

    /// Puts `id` at `at`, or if that is in a wall that would stop it, at the nearest free spot.
    pub fn place(&mut self, id: EntityId, at: Vec2) {
        let Some(entity) = self.entities.get(id) else { return };
        self.layers[entity.layer as usize].place(id.slot(), at);
        self.free_from_walls(id);
        self.cues.push(Cue::Jump { id });
    }

    pub(crate) fn free_from_walls(&mut self, id: EntityId) {
        let (tiles, _) = self.ground(Some(id));
        let Some(entity) = self.entities.get(id).filter(|_| tiles.has_walls()) else { return };
        if entity.layer != Layer::Shot && entity.spec(&self.content).walls != Barrier::Ignore {
            let at = self.layer(entity.layer).position(id.slot());
            if let Some(free) = tiles.nearest_free(at, self.stat(entity, Stat::RADIUS)) {
                self.layers[entity.layer as usize].place(id.slot(), free);
            }
        }
    }

    /// Moves `id` by `offset`. A body goes with the next movement, so walls stop it.
    pub fn shove(&mut self, id: EntityId, offset: Vec2) {
        let Some(entity) = self.entities.get(id) else { return };
        match entity.layer {
            Layer::Body => self.shoves.push((id, offset)),
            layer => self.layers[layer as usize].place(id.slot(), self.layer(layer).position(id.slot()) + offset),
        }
    }

    /// The way `id` faces, as a unit vector. A chaser faces what it chases.
    pub fn facing(&self, id: EntityId) -> Option<Vec2> {
        let (entity, at) = (self.entities.get(id)?, self.position(id)?);
        let chased_tag =
            self.chase(id).and_then(|tag| self.chased_tags.iter().position(|chased_tag| *chased_tag.tag == *tag));
        let points = chased_tag.into_iter().flat_map(|chased_tag| &self.goals[chased_tag].points);
        let nearest = points.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)));
        Some(nearest.and_then(|&point| (point - at).try_normalize()).unwrap_or(entity.facing))
    }

    /// Turns `id` to face along `direction`, unless that is zero.
    pub fn face(&mut self, id: EntityId, direction: Vec2) {
        if let (Some(entity), Some(facing)) = (self.entities.get_mut(id), direction.try_normalize()) {
            entity.facing = facing;
        }
    }

    /// Sets what `id` steers at. For a body, that takes the place of the tag that it chases.
    pub fn set_target(&mut self, id: EntityId, target: Option<EntityId>) {
        let Some(entity) = self.entities.get_mut(id) else { return };
        entity.target = target;
        self.sync_entity(id);
    }

    /// The tag that `id` chases, when it has no target, errand or seat.
    pub fn chase(&self, id: EntityId) -> Option<&str> {
        let entity = self.entities.get(id).filter(|entity| entity.target.is_none() && entity.seat().is_none())?;
        match entity.extras().and_then(|extras| extras.chase.as_ref()) {
            _ if entity.extras().is_some_and(|extras| extras.move_goal.is_some()) => None,
            Some(own) => own.as_deref(),
            None => entity.spec(&self.content).chase.as_deref(),
        }
    }

    /// Makes `id` chase another tag, or none.
    pub fn set_chase(&mut self, id: EntityId, tag: Option<&str>) -> Result<(), Error> {
        tag.map(|tag| self.chased_tag(tag)).transpose()?;
        if let Some(extras) = self.extras_mut(id) {
            extras.chase = Some(tag.map(Arc::from));
            self.sync_entity(id);
        }
        Ok(())
    }

    /// Starts keeping track of who has `tag`, if the world did not yet.
    pub(crate) fn chased_tag(&mut self, tag: &str) -> Result<(), Error> {
        if self.chased_tags.iter().all(|chased_tag| *chased_tag.tag != *tag) {
            Error::check(self.chased_tags.len(), MAX_QUARRIES, "chased tags")?;
            let members = self.entities.iter().map(|(id, _)| id).filter(|&id| self.has_tag(id, tag)).collect();
            self.chased_tags.push(ChasedTag { tag: tag.into(), members });
            self.goals.push(Goal::default());
        }
        Ok(())
    }

    pub(crate) fn update_chased_tags(&mut self, id: EntityId) {
        for at in 0..self.chased_tags.len() {
            if self.has_tag(id, &self.chased_tags[at].tag) {
                self.chased_tags[at].members.insert(id);
            } else {
                self.chased_tags[at].members.remove(&id);
            }
        }
    }

    pub(crate) fn leave_chased_tags(&mut self, id: EntityId) {
        for chased_tag in &mut self.chased_tags {
            chased_tag.members.remove(&id);
        }
    }

    /// What the crowd needs to know of `id`. A body that steers for itself is given gear to do it with.
    pub(crate) fn traits(&mut self, id: EntityId) -> Traits {
        if self.entities.get(id).is_some_and(|entity| entity.layer == Layer::Body && entity.target.is_some()) {
            self.extras_mut(id);
        }
        let entity = self.entities.get(id).expect("only the living have traits");
        let (spec, radius) = (entity.spec(&self.content), self.stat(entity, Stat::RADIUS));
        if entity.layer != Layer::Body {
            return Traits::inert(radius);
        }
        let held = entity.extras().is_some_and(|extras| extras.cannot_move || extras.dash.is_some());
        let chase = self.chase(id).filter(|_| !held);
        let goal = chase.and_then(|tag| self.chased_tags.iter().position(|chased_tag| *chased_tag.tag == *tag));
        Traits {
            radius,
            mass: self.stat(entity, Stat::MASS),
            solid: spec.solid,
            goal: goal.map(|goal| goal as u16),
            speed: goal.map_or(0.0, |_| self.stat(entity, Stat::SPEED)),
            inset: (spec.edge != Barrier::Ignore).then_some(radius - spec.margin),
            ground: (spec.walls != Barrier::Ignore).then_some(entity.terrain),
        }
    }

    /// Starts a dash, or with `None` cuts one short.
    pub fn set_dash(&mut self, id: EntityId, dash: Option<Dash>) {
        if let Some(extras) = self.extras_mut(id) {
            extras.dash = dash;
            self.sync_entity(id);
        }
    }

    pub(crate) fn move_bodies(&mut self) {
        for at in 0..self.with_extras.len() {
            if let Some(step) = self.own_step(self.with_extras[at]) {
                self.shove(self.with_extras[at], step);
            }
        }
        for (chased_tag, goal) in self.chased_tags.iter().zip(&mut self.goals) {
            let members = chased_tag.members.iter().filter_map(|&id| Some((id, self.entities.get(id)?)));
            goal.points.clear();
            goal.points.extend(members.map(|(id, entity)| self.layers[entity.layer as usize].position(id.slot())));
        }
        self.update_fields();
        let firmness = self.rules().firmness;
        let grounds =
            self.terrains.iter().map(|it| Ground { tiles: it.walls.as_ref().unwrap_or(&self.tiles), paces: &it.paces });
        let grounds: SmallVec<[Ground; 4]> = grounds.collect();
        let around = Surroundings { goals: &self.goals, area: self.size, grounds: &grounds, firmness, simd: self.simd };
        let moves = self.shoves.drain(..).filter(|&(id, _)| self.entities.get(id).is_some());
        self.layers[Layer::Body as usize].advance(&around, moves.map(|(id, step)| (id.slot(), step)));
        self.layers[Layer::Pickup as usize].tidy(self.simd);
    }

    /// This tick's step of an entity that dashes, or of a body that walks by itself.
    fn own_step(&mut self, id: EntityId) -> Option<Vec2> {
        let entity = self.entities.get(id)?;
        let extras = entity.extras()?;
        if let Some(dash) = extras.dash {
            self.set_dash(id, (dash.ticks > 1).then(|| Dash { ticks: dash.ticks - 1, ..dash }));
            return Some(dash.step);
        }
        if entity.layer != Layer::Body || extras.cannot_move {
            return None;
        }
        let floats = entity.spec(&self.content).walls == Barrier::Ignore;
        let stride = self.stat(entity, Stat::SPEED) * DT * if floats { 1.0 } else { self.pace(id, self.position(id)?) };
        let aims = entity.seat().is_some_and(|seat| self.seats[seat as usize].input.aim.is_some());
        let step = match self.move_goal(id) {
            Some(move_goal) => self.travel(id, move_goal, stride)?,
            None => {
                let extras = self.extras_mut(id)?;
                extras.path = None;
                extras.heading.clamp_length_max(1.0) * stride
            }
        };
        if !aims {
            self.face(id, step);
        }
        (step != Vec2::ZERO).then_some(step)
    }
}
