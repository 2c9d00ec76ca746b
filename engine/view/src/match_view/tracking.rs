//! Remembers where the entities near the view were a tick ago, so that frames can be drawn between ticks.

use super::{FLASH_SECONDS, MatchView};
use crate::looks::look_def;
use defs::{Layer, Look};
use sim::{EntityId, World};
use space::{DT, Vec2};

/// An entity whose circle is farther than this outside the view is not drawn, whatever its glow or trail.
/// Only a line or a large light is seen from farther off.
const MARGIN: f32 = 600.0;
/// How far a body may move up or down and keep its depth, so that those who jostle in a crowd do not swap places.
const DEPTH_SLACK: f32 = 2.0;

/// What is remembered of an entity, since the world keeps only the present.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track {
    /// `None` while the slot's entity is not tracked.
    id: Option<EntityId>,
    /// Its position a tick ago.
    pub before: Vec2,
    pub now: Vec2,
    /// The y that it is sorted by, which trails its own by up to [`DEPTH_SLACK`].
    pub steady_y: f32,
    /// The seconds since a hit on it was last shown.
    pub since_hit: f32,
    /// The damage that it has taken since then.
    pub unshown_damage: f64,
    /// How bright the flash of that hit was at first.
    pub flash: f32,
}

impl Track {
    /// The position `tick_fraction` of the way through the last tick.
    #[inline]
    pub fn position(&self, tick_fraction: f32) -> Vec2 {
        self.before.lerp(self.now, tick_fraction)
    }
}

impl MatchView {
    /// Where `id` is drawn in this frame.
    pub fn position(&self, world: &World, id: EntityId) -> Option<Vec2> {
        match self.tracks.get(id.slot() as usize) {
            Some(track) if track.id == Some(id) => Some(track.position(self.tick_fraction)),
            _ => world.position(id),
        }
    }

    pub(super) fn track_mut(&mut self, id: EntityId) -> Option<&mut Track> {
        self.tracks.get_mut(id.slot() as usize).filter(|track| track.id == Some(id))
    }

    /// Brings the tracks up to date with `world`.
    pub(super) fn track(&mut self, world: &World) {
        self.watched = self.camera.visible().inset(-Vec2::splat(MARGIN));
        let slots = self.slots_to_track(world);
        for id in self.near.drain(..) {
            if slots.binary_search(&id.slot()).is_err() {
                self.tracks[id.slot() as usize].id = None;
            }
        }
        for (id, entity) in slots.into_iter().filter_map(|slot| world.in_slot(slot)) {
            let slot = id.slot() as usize;
            let now = world.layer(entity.layer()).position(id.slot());
            self.near.push(id);
            if slot >= self.tracks.len() {
                self.tracks.resize(slot + 1, Track::default());
            }
            let track = &mut self.tracks[slot];
            *track = if track.id == Some(id) {
                // An entity that wrapped round the map's edge must not be drawn sliding across the map.
                let wrapped = (now - track.now).abs().cmpgt(world.map.size() * 0.75).any();
                let before = if wrapped { now } else { track.now };
                let steady_y = track.steady_y.max(now.y - DEPTH_SLACK).min(now.y + DEPTH_SLACK);
                Track { before, now, steady_y, since_hit: track.since_hit + DT, ..*track }
            } else {
                Track { id: Some(id), before: now, now, steady_y: now.y, since_hit: FLASH_SECONDS, ..Track::default() }
            };
        }
        if let Some(id) = world.seats[self.seat as usize].entity()
            && let Some(entity) = world.entity(id)
        {
            self.team = entity.team();
        }
        self.animate(world);
    }

    /// The sorted slots of the entities to track. Bodies too small to need it are drawn as one quad instead.
    fn slots_to_track(&mut self, world: &World) -> Vec<u32> {
        let carriers = world.attachments().map(|(_, it)| it.carrier);
        let followed = world.seats.iter().filter_map(|seat| seat.entity()).chain(self.target);
        let mut slots: Vec<u32> = carriers.chain(followed).map(EntityId::slot).collect();
        let reaches_far = |look: &Look| look.stroke.is_some() || look.light.is_some_and(|light| light.radius > MARGIN);
        if world.content.defs().any(|(_, def)| def.look().is_some_and(reaches_far)) {
            let far = world.entities().filter(|(_, it)| world.content[look_def(it)].look().is_some_and(reaches_far));
            slots.extend(far.map(|(id, _)| id.slot()));
        }
        slots.extend(world.with_look_changes().map(EntityId::slot));
        for layer in [Layer::Body, Layer::Shot, Layer::Pickup] {
            world.layer(layer).each_in_box(self.watched.min, self.watched.max(), |found| {
                let is_tiny = layer == Layer::Body && self.crowd_lod.offer(found, self.camera.transform.scale);
                if !is_tiny {
                    slots.push(found.id);
                }
            });
        }
        self.crowd_lod.settle(&mut slots);
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}
