//! How shots, zones and drawn pickups move.

use crate::{Args, EntityId, Handler, Hooks, Team, World, team::on_side};
use defs::{Barrier, Layer, Motion, Side, Stat};
use space::{DT, Sweep, Vec2, heading};

/// How far from a wall a shot that met it is left, so that it does not meet it again from inside.
const CLEARANCE: f32 = 0.05;

/// What one phase's moves leave to be done once all have been made.
struct Flights {
    /// The paths of those that touch bodies, and beside each who flew it and whom that touches.
    sweeps: Vec<Sweep>,
    fliers: Vec<(EntityId, Side, Option<Team>)>,
    /// Who met a wall or an edge, what that does to it, and the way that it faces.
    crashes: Vec<(EntityId, Barrier, Vec2)>,
}

impl Flights {
    fn sweep(&mut self, flier: (EntityId, Side, Option<Team>), sweep: Sweep) {
        if flier.1 != Side::Nobody {
            self.fliers.push(flier);
            self.sweeps.push(sweep);
        }
    }
}

impl World {
    /// Moves all that flies. Then each touches what it swept past, nearest first, and only then meets its wall.
    pub(crate) fn fly(&mut self, hooks: &dyn Hooks) {
        let count = self.flights.len();
        let mut flights =
            Flights { sweeps: Vec::with_capacity(count), fliers: Vec::with_capacity(count), crashes: Vec::new() };
        for at in 0..count {
            self.fly_one(hooks, self.flights[at], &mut flights);
        }
        let Flights { sweeps, fliers, crashes } = flights;
        let wanted = |sweep: u32, team| on_side(fliers[sweep as usize].1, fliers[sweep as usize].2, team);
        for contact in self.contacts(&sweeps, wanted) {
            let (id, sweep) = (fliers[contact.sweep as usize].0, sweeps[contact.sweep as usize]);
            self.touch(hooks, id, contact.other, sweep.from.lerp(sweep.to, contact.along));
        }
        for (id, barrier, normal) in crashes {
            let Some(entity) = self.entities.get_mut(id) else { continue };
            if barrier == Barrier::Bounce && entity.facing.dot(normal) < 0.0 {
                entity.facing = entity.facing.reflect(normal);
            }
            if self.dispatch(hooks, id.into(), Handler::HitWall, &mut Args::Normal(normal))
                && barrier == Barrier::Remove
            {
                self.destroy(hooks, id);
            }
        }
    }

    fn fly_one(&mut self, hooks: &dyn Hooks, id: EntityId, flights: &mut Flights) -> Option<()> {
        let entity = self.entities.get(id)?;
        let (layer, spec) = (entity.layer, entity.spec(&self.content));
        let (motion, walls, edge, margin, swept) = (spec.motion, spec.walls, spec.edge, spec.margin, spec.swept);
        let flier = (id, if layer == Layer::Pickup { Side::Nobody } else { spec.touches }, entity.team);
        let from = self.layer(layer).position(id.slot());
        let (radius, newborn) = (self.stat(entity, Stat::RADIUS), entity.born == self.tick);
        if layer == Layer::Body {
            flights.sweep(flier, Sweep { from, to: from, radius });
            return None;
        }
        let Some(mut to) = self.destination(id, from, motion) else {
            self.remove(hooks, id.into());
            return None;
        };

        let mut met = None;
        let (tiles, _) = self.ground(Some(id));
        if tiles.has_walls()
            && !matches!(walls, Barrier::Ignore | Barrier::Wrap)
            && let Some(wall) = tiles.sweep(from, to, radius)
        {
            to = match walls {
                Barrier::Stop => tiles.slide(from, to, radius),
                _ => from.lerp(to, wall.fraction) + wall.normal * CLEARANCE,
            };
            met = Some((walls, wall.normal));
        }
        // One that goes round or with its owner jumps into place when it appears, and cuts nothing on the way.
        let mut start = if swept && !(newborn && motion != Motion::Straight) { from } else { to };
        let inset =
            Vec2::splat(if matches!(edge, Barrier::Stop | Barrier::Bounce) { radius - margin } else { -margin });
        let inside = to.min(self.size - inset).max(inset);
        if inside != to && edge == Barrier::Wrap {
            to = (to - inset).rem_euclid((self.size - inset * 2.0).max(Vec2::ONE)) + inset;
            start = to;
        } else if inside != to && edge != Barrier::Ignore {
            met = met.or(Some((edge, (inside - to).normalize_or(Vec2::X))));
            to = inside;
            start = if swept { start } else { to };
        }

        self.layers[layer as usize].place(id.slot(), to);
        flights.sweep(flier, Sweep { from: start, to, radius });
        flights.crashes.extend(met.map(|(barrier, normal)| (id, barrier, normal)));
        None
    }

    /// Where `id` means to be after this tick, or nothing if it moves with an owner that is gone.
    fn destination(&mut self, id: EntityId, from: Vec2, motion: Motion) -> Option<Vec2> {
        let entity = self.entities.get(id)?;
        let (own_speed, mut facing) = (self.stat(entity, Stat::SPEED), entity.facing);
        let stride = (own_speed + entity.gained) * DT;
        let gained = (entity.gained + self.stat(entity, Stat::ACCELERATION) * DT).max(-own_speed);
        let to = match motion {
            Motion::Straight => match entity.target.and_then(|target| self.position(target)) {
                // A pickup stops at its collector; a shot flies on through.
                Some(target) if entity.layer == Layer::Pickup => from.move_towards(target, stride),
                None if entity.layer == Layer::Pickup => {
                    self.entities.get_mut(id)?.target = None;
                    return Some(from);
                }
                target => {
                    facing = target.and_then(|target| (target - from).try_normalize()).unwrap_or(facing);
                    from + facing * stride
                }
            },
            Motion::Orbit => {
                let range = self.stat(entity, Stat::RANGE);
                facing = heading(stride / range.max(1.0)).rotate(facing).normalize();
                self.position(entity.owner?)? + facing * range
            }
            Motion::Follow => {
                facing = self.facing(entity.owner?)?;
                self.position(entity.owner?)? + facing * self.stat(entity, Stat::RANGE)
            }
        };
        let entity = self.entities.get_mut(id)?;
        (entity.facing, entity.gained) = (facing, gained);
        Some(to)
    }
}
