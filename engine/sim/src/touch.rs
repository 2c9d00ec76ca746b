//! Who touches whom, and what follows.

use crate::{
    Args, Attach, Entity, EntityId, Extras, Handle, Handler, Hit, Hooks, Team, World, exact_ticks, seconds,
    team::on_side,
};
use defs::{DefId, EntityDef, Layer, Motion, Side, Stat};
use space::{Sweep, SweepHit, Vec2};

/// The rows that the searches of one phase may read. A hundred thousand bodies under fire need a fiftieth of it.
const PHASE_BUDGET: usize = 1 << 21;

/// What each search may read once that is spent, so that thousands heaped on thousands don't cost their product.
const ROWS_OVER_BUDGET: usize = 16;

/// A body that a sweep meets.
pub(crate) struct Contact {
    /// The sweep's place in the list.
    pub sweep: u32,
    /// The share of the sweep that comes before it.
    pub along: f32,
    pub other: EntityId,
}

/// How many rows the next search may read, after those of this phase have `read` some.
fn row_limit(read: usize) -> usize {
    if read < PHASE_BUDGET { usize::MAX } else { ROWS_OVER_BUDGET }
}

impl World {
    /// The bodies that each of `sweeps` meets, nearest first. `wanted` is given a sweep's place in the list, and a team.
    pub(crate) fn contacts(&self, sweeps: &[Sweep], wanted: impl Fn(u32, Option<Team>) -> bool) -> Vec<Contact> {
        let mut contacts = Vec::with_capacity(sweeps.len());
        for SweepHit { sweep, id, along } in self.layer(Layer::Body).meetings(sweeps, row_limit) {
            let (other, body) = self.entities.in_slot(id).expect("crowds hold the living");
            if wanted(sweep, body.team) {
                contacts.push(Contact { sweep, along, other });
            }
        }
        for of_one_sweep in contacts.chunk_by_mut(|a, b| a.sweep == b.sweep) {
            of_one_sweep.sort_unstable_by(|a, b| a.along.total_cmp(&b.along).then(a.other.cmp(&b.other)));
        }
        contacts
    }

    /// The touches phase: hostile bodies touch each other.
    pub(crate) fn touch_foes(&mut self, hooks: &dyn Hooks) {
        let mut pairs = self.overlapping_foes();
        pairs.retain(|&(id, _)| {
            self.entities.get(id).is_some_and(|body| body.spec(&self.content).touches == Side::Foes)
        });
        pairs.sort_unstable();
        for (id, other) in pairs {
            if let Some(at) = self.position(id) {
                self.touch(hooks, id, other, at);
            }
        }
    }

    /// The dashing bodies that touch all along their way, with where each is now.
    pub(crate) fn dashes(&self) -> Vec<(EntityId, Vec2)> {
        let is_swept = |body: &Entity| {
            let spec = body.spec(&self.content);
            body.layer == Layer::Body && spec.swept && spec.touches != Side::Nobody
        };
        let dashes = |body: &Entity| body.extras().is_some_and(Extras::is_dashing) && is_swept(body);
        let ids = self.index.with_extras().iter().copied().filter(|&id| self.entities.get(id).is_some_and(dashes));
        ids.map(|id| (id, self.layer(Layer::Body).position(id.slot()))).collect()
    }

    /// Has each of those touch what it passed through. What it overlaps at either end is touched in the usual way.
    pub(crate) fn touch_along_dashes(&mut self, hooks: &dyn Hooks, dashes: &[(EntityId, Vec2)]) {
        let mut dashers = Vec::new();
        let mut sweeps = Vec::new();
        // One that has gone through a link has not passed what lies between its ends.
        for &(id, from) in
            dashes.iter().filter(|(id, _)| self.navigation.crossings.iter().all(|(other, _)| other != id))
        {
            let Some(body) = self.entities.get(id) else { continue };
            let to = self.layer(Layer::Body).position(id.slot());
            dashers.push((id, body.spec(&self.content).touches, body.team));
            sweeps.push(Sweep { from, to, radius: self.stat_f32(body, Stat::RADIUS) });
        }
        let wanted = |sweep: u32, team| {
            let (_, touches, own_team) = dashers[sweep as usize];
            on_side(touches, own_team, team)
        };
        for Contact { sweep, along, other } in self.contacts(&sweeps, wanted) {
            let Sweep { from, to, radius } = sweeps[sweep as usize];
            let Some(body) = self.entities.get(other) else { continue };
            let gap = self.layer(Layer::Body).position(other.slot()).distance(to) - self.stat_f32(body, Stat::RADIUS);
            if along > 0.0 && gap >= radius {
                self.touch(hooks, dashers[sweep as usize].0, other, from.lerp(to, along));
            }
        }
    }

    /// Each pair both ways round. Only those outside the biggest team search, so a horde costs nothing.
    fn overlapping_foes(&self) -> Vec<(EntityId, EntityId)> {
        let biggest = self.teams.rosters().max_by_key(|(_, bodies)| bodies.len()).map(|(team, _)| team);
        let crowd = self.layer(Layer::Body);
        let mut pairs = Vec::new();
        let mut read = 0;
        for (team, bodies) in self.teams.rosters().filter(|&(team, _)| Some(team) != biggest) {
            for &id in bodies {
                let radius = self.stat_f32(self.entities.get(id).expect("rosters hold the living"), Stat::RADIUS);
                read += crowd.some_in_circle(crowd.position(id.slot()), radius, row_limit(read), |found| {
                    let (other, body) = self.entities.in_slot(found.id).expect("crowds hold the living");
                    if on_side(Side::Foes, Some(team), body.team) {
                        pairs.push((id, other));
                        if body.team == biggest {
                            pairs.push((other, id));
                        }
                    }
                });
            }
        }
        pairs
    }

    /// One touch of `other` by `id`, which is at `at`. Any handler on the way may remove either of them.
    pub(crate) fn touch(&mut self, hooks: &dyn Hooks, id: EntityId, other: EntityId, at: Vec2) {
        let Some(entity) = self.entities.get(id).filter(|entity| entity.alive()) else { return };
        let spec = entity.spec(&self.content);
        let is_wanted = |body: &Entity| body.alive() && on_side(spec.touches, entity.team, body.team);
        let can_be_touched = id != other
            && spec.only.as_ref().is_none_or(|tag| self.has_tag(other, tag))
            && self.entities.get(other).is_some_and(is_wanted);
        if !can_be_touched {
            return;
        }
        if entity.may_touch(other, self.tick) {
            if self.dispatch(hooks, id.into(), Handler::Touch, &mut Args::Other(other.into())) {
                self.land_touch(hooks, id, other, at);
            }
        } else if spec.continuous
            && let Some((hit, _)) = self.hit_of_touch(id, other, at)
            && hit.amount > 0.0
        {
            // The contact goes on between two touches.
            self.hurt(hooks, hit);
        }
    }

    /// What the touch of `id`, which is at `at`, would deal to `other`, and the way from the one to the other.
    #[inline]
    fn hit_of_touch(&self, id: EntityId, other: EntityId, at: Vec2) -> Option<(Hit, Vec2)> {
        let entity = self.entities.get(id)?;
        let spec = entity.spec(&self.content);
        let damage = self.stat(entity, Stat::DAMAGE) * if spec.continuous { seconds(1) } else { 1.0 };
        let away = (self.position(other)? - at).normalize_or(entity.facing);
        let is_flying =
            entity.layer == Layer::Shot && spec.motion == Motion::Straight && self.stat(entity, Stat::SPEED) > 0.0;
        Some((self.hit(other, damage, Some(id.into()), if is_flying { entity.facing } else { away }), away))
    }

    /// What follows from a touch that no handler has undone.
    fn land_touch(&mut self, hooks: &dyn Hooks, id: EntityId, other: EntityId, at: Vec2) {
        let Some((hit, away)) = self.hit_of_touch(id, other, at) else { return };
        let entity = self.entities.get(id).expect("it has a hit");
        let def = entity.def;
        let applies_statuses = !entity.spec(&self.content).applies.is_empty();
        let rehit = self.stat(entity, Stat::REHIT);
        let knockback = self.stat_f32(entity, Stat::KNOCKBACK);
        let recoil = self.stat_f32(entity, Stat::RECOIL);
        let giver = hit.attacker.map(Handle::from);
        if exact_ticks(rehit) > 1.0 {
            self.entities.get_mut(id).expect("just read").start_rehit_timer(other, self.tick, exact_ticks(rehit));
        }

        let was_refused = hit.amount > 0.0 && self.hurt(hooks, hit).is_none();
        if !was_refused {
            if applies_statuses {
                self.apply_statuses(hooks, def, giver, other);
            }
            if knockback != 0.0 {
                self.push(other, away * knockback);
            }
            if recoil != 0.0 {
                self.push(id, away * -recoil);
            }
        }
        self.count_touch(hooks, id, at);
    }

    /// Gives `other` what `def` applies, on behalf of `giver`.
    fn apply_statuses(&mut self, hooks: &dyn Hooks, def: DefId, giver: Option<Handle>, other: EntityId) {
        let content = self.content.clone();
        for grant in content.get::<EntityDef>(def).into_iter().flat_map(|spec| spec.applies.values()) {
            // At the limit on attachments a touch gives none. There is no script to blame.
            self.attach(hooks, other, grant.id.id, Attach::granted(grant, giver)).ok();
        }
    }

    /// Counts a touch at `at`, and ends `id` there if that was its last. Its `pierce` is read only now, so that a
    /// handler of the hit can let it fly on.
    fn count_touch(&mut self, hooks: &dyn Hooks, id: EntityId, at: Vec2) {
        let Some(pierce) = self.stat_of(id.into(), Stat::PIERCE) else { return };
        let entity = self.entities.get_mut(id).expect("it has stats");
        entity.touches = entity.touches.saturating_add(1);
        if pierce > 0.0 && f64::from(entity.touches) >= pierce {
            self.layers[entity.layer as usize].place(id.slot(), at);
            self.destroy(hooks, id);
        }
    }

    /// The pickups phase: each body with a `magnet` takes the pickups that it overlaps, and draws those near it.
    pub(crate) fn collect_pickups(&mut self, hooks: &dyn Hooks) {
        let mut near = Vec::new();
        let mut read = 0;
        for at in 0..self.index.collectors().len() {
            let id = self.index.collectors()[at];
            let Some(entity) = self.entities.get(id).filter(|entity| entity.alive()) else { continue };
            let radius = self.stat_f32(entity, Stat::RADIUS);
            let magnet = self.stat_f32(entity, Stat::MAGNET);
            let centre = self.layer(entity.layer).position(id.slot());
            read += self.layer(Layer::Pickup).some_in_circle(centre, magnet.max(radius), row_limit(read), |found| {
                let (other, pickup) = self.entities.in_slot(found.id).expect("crowds hold the living");
                let distance = found.at.distance(centre);
                let reached = distance < radius + found.radius;
                let drawn = distance <= magnet && pickup.target.is_none() && self.stat_f32(pickup, Stat::SPEED) > 0.0;
                let allowed = || pickup.spec(&self.content).only.as_ref().is_none_or(|tag| self.has_tag(id, tag));
                if magnet > 0.0 && (reached || drawn) && allowed() {
                    near.push((other, reached));
                }
            });
            near.sort_unstable();
            for (pickup, reached) in near.drain(..) {
                if !reached {
                    self.set_target(pickup, Some(id));
                } else {
                    self.collect(hooks, id, pickup);
                }
            }
        }
    }

    fn collect(&mut self, hooks: &dyn Hooks, collector: EntityId, pickup: EntityId) {
        let Some(entity) = self.entities.get(pickup) else { return };
        if !self.entities.get(collector).is_some_and(Entity::alive) {
            return;
        }
        let giver = entity.owner.map(Handle::from);
        let def = entity.def;
        let applies_statuses = !entity.spec(&self.content).applies.is_empty();
        if !self.dispatch(hooks, pickup.into(), Handler::Touch, &mut Args::Other(collector.into())) {
            return;
        }
        if applies_statuses {
            self.apply_statuses(hooks, def, giver, collector);
        }
        self.destroy(hooks, pickup);
    }
}
