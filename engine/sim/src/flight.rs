//! How shots, zones and drawn pickups move.

use crate::{Args, EntityId, Handler, Hooks, World, touch::Contacts};
use defs::{Barrier, Layer, Motion, Stat};
use space::{DT, Vec2, heading};

/// How far from a wall a shot that met it is left, so that it does not meet it again from inside.
const CLEARANCE: f32 = 0.05;

impl World {
    pub(crate) fn fly(&mut self, hooks: &dyn Hooks) {
        let mut contacts = Contacts::default();
        for at in 0..self.flights.len() {
            self.fly_one(hooks, self.flights[at], &mut contacts);
        }
    }

    fn fly_one(&mut self, hooks: &dyn Hooks, id: EntityId, contacts: &mut Contacts) -> Option<()> {
        let entity = self.entities.get(id)?;
        let (layer, spec) = (entity.layer, entity.spec(&self.content));
        let (motion, walls, edge, margin, swept) = (spec.motion, spec.walls, spec.edge, spec.margin, spec.swept);
        let from = self.layer(layer).position(id.slot());
        if layer == Layer::Body {
            self.touch_along(hooks, id, from, from, contacts);
            return None;
        }
        let (radius, newborn) = (self.stat(entity, Stat::RADIUS), entity.born == self.tick);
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
        self.touch_along(hooks, id, start, to, contacts);
        let (barrier, normal) = met?;
        let entity = self.entities.get_mut(id)?;
        if barrier == Barrier::Bounce && entity.facing.dot(normal) < 0.0 {
            entity.facing = entity.facing.reflect(normal);
        }
        if self.fire(hooks, id.into(), Handler::HitWall, &mut Args::Normal(normal)) && barrier == Barrier::Remove {
            self.destroy(hooks, id);
        }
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
