//! Who touches whom, and what follows.

use crate::{Args, Attach, EntityId, Handler, Hooks, Team, World, team::on_side, ticks};
use defs::{DefId, EntityDef, Layer, Side, Stat};
use space::{DT, Sweep, SweepHit, Vec2};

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

    /// Each pair both ways round. Only those outside the biggest team search, so a horde costs nothing.
    fn overlapping_foes(&self) -> Vec<(EntityId, EntityId)> {
        let biggest = self.teams.rosters().max_by_key(|(_, bodies)| bodies.len()).map(|(team, _)| team);
        let crowd = self.layer(Layer::Body);
        let mut pairs = Vec::new();
        let mut read = 0;
        for (team, bodies) in self.teams.rosters().filter(|&(team, _)| Some(team) != biggest) {
            for &id in bodies {
                let radius = self.stat(self.entities.get(id).expect("rosters hold the living"), Stat::RADIUS);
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
        let can_be_touched = id != other
            && spec.only.as_ref().is_none_or(|tag| self.has_tag(other, tag))
            && self.entities.get(other).is_some_and(|other| other.alive())
            && entity.may_touch(other, self.tick);
        if !can_be_touched {
            return;
        }
        let def = entity.def;
        let applies_statuses = !spec.applies.is_empty();
        let damage_share = if spec.continuous { DT } else { 1.0 };
        let rehit = ticks(self.stat(entity, Stat::REHIT));
        if rehit > 0 {
            self.entities.get_mut(id).expect("just read").start_rehit_timer(other, self.tick, rehit);
        }
        if !self.dispatch(hooks, id.into(), Handler::Touch, &mut Args::Other(other.into())) {
            return;
        }

        let Some(entity) = self.entities.get(id) else { return };
        let Some(other_at) = self.position(other) else { return };
        let damage = self.stat(entity, Stat::DAMAGE);
        let knockback = self.stat(entity, Stat::KNOCKBACK);
        let recoil = self.stat(entity, Stat::RECOIL);
        let direction = (other_at - at).normalize_or(entity.facing);
        if damage > 0.0 {
            self.hurt(hooks, self.hit(other, damage * damage_share, Some(id.into()), direction));
        }
        if applies_statuses {
            self.apply_statuses(hooks, id, def, other);
        }
        if knockback != 0.0 {
            self.shove(other, direction * knockback);
        }
        if recoil != 0.0 {
            self.shove(id, direction * -recoil);
        }
        self.count_touch(hooks, id, at);
    }

    /// Gives `other` what the definition of `id` applies.
    fn apply_statuses(&mut self, hooks: &dyn Hooks, id: EntityId, def: DefId, other: EntityId) {
        let content = self.content.clone();
        for grant in content.get::<EntityDef>(def).into_iter().flat_map(|spec| spec.applies.values()) {
            // At the limit on attachments a touch gives none. There is no script to blame.
            self.attach(hooks, other, grant.id.id, Attach::granted(grant, Some(id.into()))).ok();
        }
    }

    /// Counts a touch at `at`, and ends `id` there if that was its last. Its `pierce` is read only now, so that a
    /// handler of the hit can let it fly on.
    fn count_touch(&mut self, hooks: &dyn Hooks, id: EntityId, at: Vec2) {
        let Some(pierce) = self.stat_of(id.into(), Stat::PIERCE) else { return };
        let entity = self.entities.get_mut(id).expect("it has stats");
        entity.touches = entity.touches.saturating_add(1);
        if pierce > 0.0 && entity.touches as f32 >= pierce {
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
            let radius = self.stat(entity, Stat::RADIUS);
            let magnet = self.stat(entity, Stat::MAGNET);
            let centre = self.layer(entity.layer).position(id.slot());
            read += self.layer(Layer::Pickup).some_in_circle(centre, magnet.max(radius), row_limit(read), |found| {
                let (other, pickup) = self.entities.in_slot(found.id).expect("crowds hold the living");
                let distance = found.at.distance(centre);
                let reached = distance < radius + found.radius;
                let drawn = distance <= magnet && pickup.target.is_none() && self.stat(pickup, Stat::SPEED) > 0.0;
                let allowed = || pickup.spec(&self.content).only.as_ref().is_none_or(|tag| self.has_tag(id, tag));
                if magnet > 0.0 && (reached || drawn) && allowed() {
                    near.push((other, reached));
                }
            });
            near.sort_unstable();
            for (pickup, reached) in near.drain(..) {
                if !reached {
                    self.set_target(pickup, Some(id));
                } else if self.dispatch(hooks, pickup.into(), Handler::Touch, &mut Args::Other(id.into())) {
                    self.destroy(hooks, pickup);
                }
            }
        }
    }
}
