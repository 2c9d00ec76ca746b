//! Who touches whom, and what follows.

use crate::{Args, Attach, EntityId, Handler, Hooks, Team, World, team::on_side, ticks};
use defs::{Layer, Side, Stat};
use space::{DT, Meeting, Sweep, Vec2};

/// The rows that the searches of one phase may read. A hundred thousand bodies under fire need a fiftieth of it.
const ALLOWANCE: usize = 1 << 21;

/// What each search may read once that is spent, so that thousands heaped on thousands don't cost their product.
const RATION: usize = 16;

/// A body that a sweep meets.
pub(crate) struct Contact {
    /// The sweep's place in the list.
    pub sweep: u32,
    pub along: f32,
    pub other: EntityId,
}

fn allowed(read: usize) -> usize {
    if read < ALLOWANCE { usize::MAX } else { RATION }
}

impl World {
    /// The bodies that each of `sweeps` meets, nearest first. `wanted` is given a sweep's place in the list, and a team.
    pub(crate) fn contacts(&self, sweeps: &[Sweep], wanted: impl Fn(u32, Option<Team>) -> bool) -> Vec<Contact> {
        let mut contacts = Vec::with_capacity(sweeps.len());
        for Meeting { sweep, id, along } in self.layer(Layer::Body).meetings(sweeps, allowed) {
            let (other, body) = self.entities.in_slot(id).expect("crowds hold the living");
            if wanted(sweep, body.team) {
                contacts.push(Contact { sweep, along, other });
            }
        }
        for met in contacts.chunk_by_mut(|a, b| a.sweep == b.sweep) {
            met.sort_unstable_by(|a, b| a.along.total_cmp(&b.along).then(a.other.cmp(&b.other)));
        }
        contacts
    }

    /// Has hostile bodies touch each other. Only those outside the biggest team look round, so a horde costs nothing.
    pub(crate) fn touch_foes(&mut self, hooks: &dyn Hooks) {
        let biggest = (0..self.teams.len()).max_by_key(|&team| self.teams[team].bodies.len());
        let (mut pairs, mut read) = (Vec::new(), 0);
        for (_, roster) in self.teams.iter().enumerate().filter(|&(team, _)| Some(team) != biggest) {
            for &id in &roster.bodies {
                let entity = self.entities.get(id).expect("rosters hold the living");
                let bodies = self.layer(Layer::Body);
                let (at, radius) = (bodies.position(id.slot()), self.stat(entity, Stat::RADIUS));
                read += bodies.some_in_circle(at, radius, allowed(read), |found| {
                    let (other, body) = self.entities.in_slot(found.id).expect("crowds hold the living");
                    if on_side(Side::Foes, entity.team, body.team) {
                        pairs.push((id, other));
                        if body.team.map(|team| team.0 as usize) == biggest {
                            pairs.push((other, id));
                        }
                    }
                });
            }
        }
        pairs.retain(|pair| self.entities.get(pair.0).is_some_and(|it| it.spec(&self.content).touches == Side::Foes));
        pairs.sort_unstable();
        for (id, other) in pairs {
            if let Some(at) = self.position(id) {
                self.touch(hooks, id, other, at);
            }
        }
    }

    /// One touch of `other` by `id`, which is at `at`.
    pub(crate) fn touch(&mut self, hooks: &dyn Hooks, id: EntityId, other: EntityId, at: Vec2) -> Option<()> {
        let entity = self.entities.get(id).filter(|entity| entity.alive())?;
        let spec = entity.spec(&self.content);
        let unwanted = spec.only.as_ref().is_some_and(|tag| !self.has_tag(other, tag));
        if id == other || unwanted || !self.entities.get(other)?.alive() {
            return None;
        }
        let known = entity.rehit_timers.binary_search_by_key(&other, |rehit_timers| rehit_timers.0);
        if known.is_ok_and(|at| entity.rehit_timers[at].1 > self.tick) {
            return None;
        }
        let (rehit, applies) = (ticks(self.stat(entity, Stat::REHIT)), !spec.applies.is_empty());
        let share = if spec.continuous { DT } else { 1.0 };
        if rehit > 0 {
            self.entities.get_mut(id)?.start_rehit_timer(other, self.tick, rehit);
        }
        if !self.dispatch(hooks, id.into(), Handler::Touch, &mut Args::Other(other.into())) {
            return None;
        }

        let entity = self.entities.get(id)?;
        let [damage, knockback, recoil] =
            [Stat::DAMAGE, Stat::KNOCKBACK, Stat::RECOIL].map(|stat| self.stat(entity, stat));
        let direction = (self.position(other)? - at).normalize_or(entity.facing);
        let def = entity.def;
        if damage > 0.0 {
            self.hurt(hooks, self.hit(other, damage * share, Some(id.into()), direction));
        }
        if applies {
            let content = self.content.clone();
            for grant in content.get::<defs::EntityDef>(def)?.applies.values() {
                // At the limit on attachments a touch gives none. There is no script to blame.
                self.attach(hooks, other, grant.id.id, Attach::granted(grant, Some(id.into()))).ok();
            }
        }
        for (who, distance) in [(other, knockback), (id, -recoil)] {
            if distance != 0.0 {
                self.shove(who, direction * distance);
            }
        }
        // Read only now, so that a handler of the hit can let the shot fly on.
        let pierce = self.stat_of(id.into(), Stat::PIERCE)?;
        let entity = self.entities.get_mut(id)?;
        entity.touches = entity.touches.saturating_add(1);
        if pierce > 0.0 && entity.touches as f32 >= pierce {
            self.layers[entity.layer as usize].place(id.slot(), at);
            self.destroy(hooks, id);
        }
        None
    }

    /// Has each body with a `magnet` take the pickups that it overlaps, and draw those near it.
    pub(crate) fn collect_pickups(&mut self, hooks: &dyn Hooks) {
        let (mut near, mut read) = (Vec::new(), 0);
        for at in 0..self.collectors.len() {
            let id = self.collectors[at];
            let Some(entity) = self.entities.get(id).filter(|entity| entity.alive()) else { continue };
            let (radius, magnet) = (self.stat(entity, Stat::RADIUS), self.stat(entity, Stat::MAGNET));
            let centre = self.layer(entity.layer).position(id.slot());
            read += self.layer(Layer::Pickup).some_in_circle(centre, magnet.max(radius), allowed(read), |found| {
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
