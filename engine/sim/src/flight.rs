//! How shots, zones and drawn pickups move.

use crate::{Args, EntityId, Handler, Hooks, Team, World, team::on_side};
use defs::{Barrier, EntityDef, Layer, Motion, Side, Stat};
use space::{DT, Sweep, Vec2, heading};

/// How far from a wall a shot that met it is left, so that it does not meet it again from inside.
const CLEARANCE: f32 = 0.05;

/// An entity that touches the bodies in its path.
#[derive(Clone, Copy)]
struct Toucher {
    id: EntityId,
    touches: Side,
    team: Option<Team>,
}

/// An entity that met a wall or the map's edge.
struct Collision {
    id: EntityId,
    /// What that does to it.
    barrier: Barrier,
    /// The way that the wall faces.
    normal: Vec2,
}

/// What the moves of one phase leave to be done once all have been made.
struct Aftermath {
    /// The path of each of `touchers`.
    sweeps: Vec<Sweep>,
    touchers: Vec<Toucher>,
    collisions: Vec<Collision>,
}

impl Aftermath {
    fn add_sweep(&mut self, toucher: Toucher, sweep: Sweep) {
        if toucher.touches != Side::Nobody {
            self.touchers.push(toucher);
            self.sweeps.push(sweep);
        }
    }
}

impl World {
    /// The flight phase. All that flies moves. Then each touches what it swept past, nearest first, and only then
    /// meets its wall.
    pub(crate) fn fly(&mut self, hooks: &dyn Hooks) {
        let count = self.index.fliers().len();
        let mut aftermath = Aftermath {
            sweeps: Vec::with_capacity(count),
            touchers: Vec::with_capacity(count),
            collisions: Vec::new(),
        };
        for at in 0..count {
            self.fly_one(hooks, self.index.fliers()[at], &mut aftermath);
        }

        let Aftermath { sweeps, touchers, collisions } = aftermath;
        let wanted = |sweep: u32, team| {
            let toucher = touchers[sweep as usize];
            on_side(toucher.touches, toucher.team, team)
        };
        for contact in self.contacts(&sweeps, wanted) {
            let sweep = sweeps[contact.sweep as usize];
            let at = sweep.from.lerp(sweep.to, contact.along);
            self.touch(hooks, touchers[contact.sweep as usize].id, contact.other, at);
        }
        for collision in collisions {
            self.hit_wall(hooks, collision);
        }
    }

    fn hit_wall(&mut self, hooks: &dyn Hooks, Collision { id, barrier, normal }: Collision) {
        let Some(entity) = self.entities.get_mut(id) else { return };
        if barrier == Barrier::Bounce && entity.facing.dot(normal) < 0.0 {
            entity.facing = entity.facing.reflect(normal);
        }
        let allowed = self.dispatch(hooks, id.into(), Handler::HitWall, &mut Args::Normal(normal));
        if allowed && barrier == Barrier::Remove {
            self.destroy(hooks, id);
        }
    }

    fn fly_one(&mut self, hooks: &dyn Hooks, id: EntityId, aftermath: &mut Aftermath) {
        let Some(entity) = self.entities.get(id) else { return };
        let EntityDef { motion, walls, edge, margin, swept, touches, .. } = *entity.spec(&self.content);
        let layer = entity.layer;
        let terrain = entity.terrain;
        let is_new = entity.born == self.tick;
        let toucher =
            Toucher { id, touches: if layer == Layer::Pickup { Side::Nobody } else { touches }, team: entity.team };
        let from = self.layer(layer).position(id.slot());
        let radius = self.stat_f32(entity, Stat::RADIUS);
        if layer == Layer::Body {
            aftermath.add_sweep(toucher, Sweep { from, to: from, radius });
            return;
        }
        let Some(mut to) = self.steer(id, from, motion) else {
            self.remove(hooks, id.into());
            return;
        };

        let mut collision = None;
        let tiles = self.map.walls(terrain);
        if tiles.has_walls()
            && !matches!(walls, Barrier::Ignore | Barrier::Wrap)
            && let Some(wall) = tiles.sweep(from, to, radius)
        {
            to = match walls {
                Barrier::Stop => tiles.slide(from, to, radius),
                _ => from.lerp(to, wall.fraction) + wall.normal * CLEARANCE,
            };
            collision = Some(Collision { id, barrier: walls, normal: wall.normal });
        }

        // One that orbits or follows its owner jumps into place when it appears, and touches nothing on the way.
        let jumps = is_new && motion != Motion::Straight;
        let mut start = if swept && !jumps { from } else { to };
        if self.map.has_links()
            && layer == Layer::Shot
            && motion == Motion::Straight
            && let Some((along, exit)) = self.cross_in_flight(id, from, to)
        {
            self.layers[layer as usize].place(id.slot(), exit);
            let entry = from.lerp(to, along);
            aftermath.add_sweep(toucher, Sweep { from: if swept { start } else { entry }, to: entry, radius });
            return;
        }
        let stays_inside = matches!(edge, Barrier::Stop | Barrier::Bounce);
        let inset = Vec2::splat(if stays_inside { radius - margin } else { -margin });
        let size = self.map.size();
        let inside = to.min(size - inset).max(inset);
        if inside != to && edge == Barrier::Wrap {
            to = (to - inset).rem_euclid((size - inset * 2.0).max(Vec2::ONE)) + inset;
            start = to;
        } else if inside != to && edge != Barrier::Ignore {
            collision.get_or_insert(Collision { id, barrier: edge, normal: (inside - to).normalize_or(Vec2::X) });
            to = inside;
            if !swept {
                start = to;
            }
        }

        self.layers[layer as usize].place(id.slot(), to);
        aftermath.add_sweep(toucher, Sweep { from: start, to, radius });
        aftermath.collisions.extend(collision);
    }

    /// Turns and accelerates `id`. Returns where it means to be after this tick, or nothing if it moves with an owner
    /// that has gone.
    fn steer(&mut self, id: EntityId, from: Vec2, motion: Motion) -> Option<Vec2> {
        let entity = self.entities.get(id)?;
        let own_speed = self.stat_f32(entity, Stat::SPEED);
        let stride = (own_speed + entity.speed_gained) * DT;
        let speed_gained = (entity.speed_gained + self.stat_f32(entity, Stat::ACCELERATION) * DT).max(-own_speed);
        let mut facing = entity.facing;
        let is_drawn = entity.layer == Layer::Pickup && entity.target.is_some();
        let to = match if is_drawn { Motion::Straight } else { motion } {
            Motion::Straight => match entity.target.and_then(|target| self.position(target)) {
                // A pickup stops at its collector, but a shot flies on through its target.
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
                let range = self.stat_f32(entity, Stat::RANGE);
                facing = heading(stride / range.max(1.0)).rotate(facing).normalize();
                self.position(entity.owner?)? + facing * range
            }
            Motion::Follow => {
                facing = self.facing(entity.owner?)?;
                self.position(entity.owner?)? + facing * self.stat_f32(entity, Stat::RANGE)
            }
        };
        let entity = self.entities.get_mut(id)?;
        entity.facing = facing;
        entity.speed_gained = speed_gained;
        Some(to)
    }
}
