//! Where entities are, and how bodies move.

use crate::{Cue, Dash, Entity, EntityId, Error, Extras, Filter, Shape, World};
use defs::{Barrier, Layer, Stat};
use smallvec::SmallVec;
use space::{DT, Environment, Goal, Ground, IVec2, Vec2};
use std::sync::Arc;

/// The work of moving one body out of a new wall, in rows searched.
const UNCOVERING_WORK: usize = 16;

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
        if entity.is_airborne() {
            self.set_dash(id, None);
        }
        self.free_from_walls(id);
        self.cues.push(Cue::Jump { id });
    }

    /// [`World::lay_tile`] for a character of the legend.
    pub fn set_tile(&mut self, cell: IVec2, symbol: char) -> Result<usize, Error> {
        self.lay_tile(cell, symbol.encode_utf8(&mut [0; 4]), None)
    }

    /// Lays the tile called `name` at `cell`, and moves aside whatever a new wall covers. Returns how much work that was.
    pub fn lay_tile(&mut self, cell: IVec2, name: &str, layer: Option<&str>) -> Result<usize, Error> {
        let may_cover = self.map.set(cell, name, layer)?;
        if !may_cover {
            return Ok(0);
        }
        let environment =
            Shape::Circle { at: self.map.tiles().centre(cell), radius: self.map.tilemap().tile_size.max_element() };
        let mut work = 0;
        for layer in [Layer::Body, Layer::Pickup] {
            let (covered, rows) = self.find(environment, &Filter { layer, ..Filter::default() });
            work += rows + covered.len() * UNCOVERING_WORK;
            for id in covered {
                self.free_from_walls(id);
            }
        }
        Ok(work)
    }

    pub(crate) fn free_from_walls(&mut self, id: EntityId) {
        let Some(entity) = self.entities.get(id) else { return };
        let walls = self.map.walls(entity.terrain);
        if !walls.has_walls() || entity.layer == Layer::Shot || !entity.heeds_walls(&self.content) {
            return;
        }
        let at = self.layer(entity.layer).position(id.slot());
        if let Some(free) = walls.nearest_free(at, self.stat_f32(entity, Stat::RADIUS)) {
            self.layers[entity.layer as usize].place(id.slot(), free);
        }
    }

    /// Moves `id` by `offset` at once. Walls and the map's edge stop a body, unless it ignores them.
    pub fn shove(&mut self, id: EntityId, offset: Vec2) {
        let Some(entity) = self.entities.get(id) else { return };
        let from = self.layer(entity.layer).position(id.slot());
        let mut to = from + offset;
        if entity.layer == Layer::Body {
            let radius = self.stat_f32(entity, Stat::RADIUS);
            to = self.within_edge(entity, to);
            let walls = self.map.walls(entity.terrain);
            if entity.heeds_walls(&self.content) && walls.has_walls() {
                to = walls.slide(from, to, radius);
            }
        }
        self.layers[entity.layer as usize].place(id.slot(), to);
    }

    /// The nearest point to `at` where the map's edge lets a body stand.
    pub(crate) fn within_edge(&self, body: &Entity, at: Vec2) -> Vec2 {
        let spec = body.spec(&self.content);
        let inset = Vec2::splat(self.stat_f32(body, Stat::RADIUS) - spec.margin);
        if spec.edge == Barrier::Ignore { at } else { at.min(self.map.size() - inset).max(inset) }
    }

    /// A shove at less cost, for a body, by leaving it to the next movement phase.
    pub(crate) fn push(&mut self, id: EntityId, offset: Vec2) {
        let Some(entity) = self.entities.get(id) else { return };
        match entity.layer {
            Layer::Body => self.shoves.push((id, offset)),
            _ => self.shove(id, offset),
        }
    }

    /// The way `id` faces, as a unit vector. A chaser faces what it chases.
    pub fn facing(&self, id: EntityId) -> Option<Vec2> {
        let entity = self.entities.get(id)?;
        let Some(goal) = self.chase(id).and_then(|tag| self.navigation.goal_for(tag)) else {
            return Some(entity.facing);
        };
        let at = self.position(id)?;
        let points = self.navigation.goals()[goal].points.iter();
        let nearest = points.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)));
        Some(nearest.and_then(|&point| (point - at).try_normalize()).unwrap_or(entity.facing))
    }

    /// Turns `id` to face along `direction`, unless that is zero.
    pub fn face(&mut self, id: EntityId, direction: Vec2) {
        if let Some(entity) = self.entities.get_mut(id)
            && let Some(facing) = direction.try_normalize()
        {
            entity.facing = facing;
        }
    }

    /// Sets what `id` steers at. For a body, that takes the place of the tag that it chases.
    pub fn set_target(&mut self, id: EntityId, target: Option<EntityId>) {
        let Some(entity) = self.entities.get_mut(id) else { return };
        entity.target = target;
        self.sync_entity(id);
    }

    /// The tag that `id` is chasing, which it does when it has no target, move goal or seat.
    pub fn chase(&self, id: EntityId) -> Option<&str> {
        let entity = self.entities.get(id).filter(|entity| entity.target.is_none())?;
        let is_steered = entity.extras().is_some_and(|extras| extras.seat.is_some() || extras.move_goal.is_some());
        if is_steered { None } else { self.tag_to_chase(id) }
    }

    /// The tag that `id` chases when nothing else steers it.
    pub fn tag_to_chase(&self, id: EntityId) -> Option<&str> {
        let entity = self.entities.get(id)?;
        match entity.extras() {
            Some(Extras { chase: Some(own), .. }) => own.as_deref(),
            _ => entity.spec(&self.content).chase.as_deref(),
        }
    }

    /// Makes `id` chase another tag, or none.
    pub fn set_chase(&mut self, id: EntityId, tag: Option<&str>) -> Result<(), Error> {
        if let Some(tag) = tag {
            self.track_tag(tag, Goal::default())?;
        }
        self.change_steering(id, |extras| extras.chase = Some(tag.map(Arc::from)));
        Ok(())
    }

    /// Starts keeping track of who has `tag`, with `goal` for its chasers, unless the world does already.
    pub(crate) fn track_tag(&mut self, tag: &str, goal: Goal) -> Result<(), Error> {
        if self.navigation.goal_for(tag).is_some() {
            return Ok(());
        }
        let members = self.entities.iter().map(|(id, _)| id).filter(|&id| self.has_tag(id, tag)).collect();
        self.navigation.track(tag, members, goal)
    }

    /// Starts a dash, or with `None` cuts one short. A body that a link is carrying can't start one.
    pub fn set_dash(&mut self, id: EntityId, dash: Option<Dash>) {
        let was_airborne = self.entities.get(id).is_some_and(Entity::is_airborne);
        if was_airborne && dash.is_some_and(|dash| !dash.is_airborne) {
            return;
        }
        self.change_steering(id, |extras| extras.dash = dash);
        if was_airborne {
            self.free_from_walls(id);
        }
    }

    /// Changes a part of the extras of `id` that decides how the crowd moves it.
    pub(crate) fn change_steering(&mut self, id: EntityId, change: impl FnOnce(&mut Extras)) {
        if let Some(extras) = self.extras_mut(id) {
            change(extras);
            self.sync_entity(id);
        }
    }

    /// The movement phase.
    pub(crate) fn move_bodies(&mut self) {
        self.prepare_walkers();
        // Where each body was that steps where it is steered, and so takes any link that it steps onto.
        let mut steered = Vec::new();
        for at in 0..self.index.with_extras().len() {
            let id = self.index.with_extras()[at];
            let may_cross = self.map.has_links() && self.is_steered(id);
            if let Some(step) = self.own_step(id) {
                steered.extend(self.position(id).filter(|_| may_cross).map(|from| (id, from)));
                self.push(id, step);
            }
        }
        self.advance_crowds();
        for (id, from) in steered {
            self.cross_if_stepped_on(id, from);
        }
        if self.map.has_links() {
            self.cross_chasers();
        }
        self.watch_chasers();
    }

    /// Has the chasers steer, and moves every body by its steps and by the pushes of the others.
    fn advance_crowds(&mut self) {
        self.navigation.update_goals(|id| Some(self.layers[self.entities.get(id)?.layer as usize].position(id.slot())));
        self.navigation.update_fields(&self.map, &self.layers[Layer::Body as usize]);

        let ground = |terrain| Ground { tiles: self.map.walls(terrain), paces: &self.map.terrain(terrain).paces };
        let grounds: SmallVec<[Ground; 4]> = self.map.terrain_numbers().map(ground).collect();
        let environment = Environment {
            goals: self.navigation.goals(),
            area: self.map.size(),
            grounds: &grounds,
            firmness: self.rules().firmness,
            simd: self.simd,
        };
        let shoves = self.shoves.drain(..).filter(|&(id, _)| self.entities.get(id).is_some());
        self.layers[Layer::Body as usize].advance(&environment, shoves.map(|(id, step)| (id.slot(), step)));
        self.layers[Layer::Pickup as usize].tidy(self.simd);
    }

    /// Whether `id` is a body that dashes, or that has nowhere to find its way to.
    fn is_steered(&self, id: EntityId) -> bool {
        let Some(entity) = self.entities.get(id).filter(|entity| entity.layer == Layer::Body) else { return false };
        entity.extras().is_some_and(Extras::is_dashing) || self.move_goal(id).is_none()
    }

    /// What the tile under a body multiplies its speed by.
    pub(crate) fn pace_of(&self, id: EntityId) -> f32 {
        let Some(entity) = self.entities.get(id).filter(|entity| entity.heeds_walls(&self.content)) else { return 1.0 };
        let ground = Ground { tiles: self.map.tiles(), paces: &self.map.terrain(entity.terrain).paces };
        ground.pace(self.layer(entity.layer).position(id.slot()))
    }

    /// This tick's step of an entity that dashes, or of a body that walks by itself.
    fn own_step(&mut self, id: EntityId) -> Option<Vec2> {
        let entity = self.entities.get(id)?;
        let extras = entity.extras()?;
        if let Some(dash) = extras.dash {
            let rest = (dash.ticks > 1).then(|| Dash { ticks: dash.ticks - 1, ..dash });
            if dash.is_airborne {
                // It has to be where it lands before walls matter to it again.
                self.shove(id, dash.step);
            }
            self.set_dash(id, rest);
            return (!dash.is_airborne).then_some(dash.step);
        }
        if entity.layer != Layer::Body || extras.cannot_move {
            return None;
        }
        let stride = self.stat_f32(entity, Stat::SPEED) * DT * self.pace_of(id);
        let aims = entity.seat().is_some_and(|seat| self.seats[seat as usize].input.aim.is_some());
        let step = match self.move_goal(id) {
            Some(move_goal) => self.walk(id, move_goal, stride)?,
            None => {
                let is_chasing = self.chase(id).is_some();
                let heading = extras.heading;
                if extras.path.is_some() {
                    self.change_steering(id, |extras| extras.path = None);
                }
                if is_chasing { Vec2::ZERO } else { heading.clamp_length_max(1.0) * stride }
            }
        };
        if !aims {
            self.face(id, step);
        }
        (step != Vec2::ZERO).then_some(step)
    }
}
