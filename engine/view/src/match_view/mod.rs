//! A match as one seat sees and hears it.

mod cues;
mod tracking;

use crate::{
    Atlas, Camera, DrawList, Rect, Settings, Sounds,
    crowd_lod::CrowdLod,
    darkness::Vision,
    draw_queue::DrawQueue,
    effects::Effects,
    ground,
    looks::{self, LookInstance, look_def},
};
use defs::{DefId, Look, Stat};
use sim::{Entity, EntityId, Team, World};
use space::{DT, Vec2};
use tracking::Track;

/// The seconds that a hit flashes for. Damage of less than 1 shows its effect no more often than this.
const FLASH_SECONDS: f32 = 0.12;

/// One seat's view of a match: its camera, its running effects, and where everything was a tick ago.
#[derive(Debug, Default)]
pub struct MatchView {
    /// What part of the world is shown.
    pub camera: Camera,
    /// What the camera follows in place of the seat's own entity.
    pub target: Option<EntityId>,
    /// Multiplies the size of the mode's `view`.
    pub view: Option<f32>,
    seat: u32,
    /// The size of the window in the last frame.
    window: Vec2,
    /// Indexed by an entity's slot.
    tracks: Vec<Track>,
    /// The tracked entities in order of slot: those near the view, and any that carries something or is followed.
    /// The rest of a crowd costs nothing to watch.
    near: Vec<EntityId>,
    /// The part of the world that `near` was gathered from.
    watched: Rect,
    /// How far this frame lies between the last two ticks, from 0 to 1.
    tick_fraction: f32,
    /// The seat's team, which is remembered after the seat's entity has gone.
    team: Option<Team>,
    /// The centre of the light in the darkness. It stays where it was once there is nothing to follow.
    vision: Option<Vision>,
    effects: Effects,
    queue: DrawQueue,
    crowd_lod: CrowdLod,
}

impl MatchView {
    /// A view of `world` for `seat`, with the camera on that seat's entity.
    pub fn new(world: &World, seat: u32, window: Vec2) -> Self {
        let mut match_view = Self { seat, ..Self::default() };
        match_view.restart(world, window);
        match_view
    }

    /// Starts afresh after `world` has jumped in time. The seat, the target and the size of the view are kept.
    pub fn restart(&mut self, world: &World, window: Vec2) {
        *self = Self { seat: self.seat, target: self.target, view: self.view, ..Self::default() };
        self.track(world);
        self.advance(world, 0.0, 1.0, window);
    }

    /// The seat that it shows the match to.
    pub fn seat(&self) -> u32 {
        self.seat
    }

    /// Takes note of a step: where everything now is, and what happened.
    pub fn observe(&mut self, world: &World, sounds: &mut Sounds, settings: &Settings) {
        self.track(world);
        self.show_cues(world, sounds, settings);
        if !world.paused() {
            self.show_idle_effects(world, sounds, settings);
        }
    }

    /// Follows a change of content. Effects are dropped, since the ids of their sprites are no longer valid.
    pub fn reload(&mut self, world: &World) {
        self.track(world);
        self.effects = Effects::default();
        self.vision = None;
    }

    /// Moves on to a frame `dt` seconds after the last, and `tick_fraction` of the way through the last tick.
    pub fn advance(&mut self, world: &World, dt: f32, tick_fraction: f32, window: Vec2) {
        self.tick_fraction = tick_fraction;
        self.window = window;
        self.effects.advance(dt);
        let own = world.seats[self.seat as usize].entity();
        let target = self.target.filter(|&id| world.entity(id).is_some()).or(own);
        let target_at = target.and_then(|id| self.position(world, id));
        if let Some(id) = target
            && let Some(at) = target_at
        {
            self.vision = Vision::of(world, id, at, self.team).or(self.vision);
        }
        let view = Vec2::from(world.rules().view) * self.view.unwrap_or(1.0);
        self.camera.follow(target_at, view, world.map.size(), dt);
        self.camera.frame(view, window, self.effects.random_in_disc());
        let visible = self.camera.visible();
        if !self.watched.contains(visible.min) || !self.watched.contains(visible.max()) {
            self.track(world);
        }
    }

    /// Draws the map, all that is on it, and the effects.
    pub fn draw(&mut self, list: &mut DrawList, atlas: &mut Atlas, world: &World) {
        let visible = self.camera.visible();
        self.gather(world);
        list.transform = self.camera.transform;
        list.clipped(self.camera.viewport, |list| {
            ground::draw(list, atlas, world, visible, world.time() as f32);
            if let Some(vision) = &self.vision {
                vision.draw(list, world, visible);
            }
            self.crowd_lod.draw(list, atlas, world, |entity, look, at| {
                entity.visible_to(self.team) && !self.darkness_hides(world, entity.team(), look, at)
            });
            self.queue.draw(list, atlas, &world.content);
            self.effects.draw(list, atlas, &world.content, visible);
        });
    }

    #[inline]
    fn darkness_hides(&self, world: &World, team: Option<Team>, look: &Look, at: Vec2) -> bool {
        self.vision.is_some_and(|vision| vision.hides(world, team, look, at))
    }

    /// Fills the draw queue with all that is in view.
    fn gather(&mut self, world: &World) {
        let visible = self.camera.visible();
        let mut queue = std::mem::take(&mut self.queue);
        queue.clear();
        for &id in &self.near {
            if let Some(entity) = world.entity(id)
                && entity.visible_to(self.team)
            {
                self.gather_entity(&mut queue, world, visible, id, entity);
            }
        }
        self.queue = queue;
    }

    /// Queues the look of an entity, and those of the attachments that it carries.
    #[inline]
    fn gather_entity(&self, queue: &mut DrawQueue, world: &World, visible: Rect, id: EntityId, entity: &Entity) {
        let track = &self.tracks[id.slot() as usize];
        let at = track.position(self.tick_fraction);
        let radius = world.stat_f32(entity, Stat::RADIUS);
        let depth = track.steady_y + radius;
        let look_in_view = |def: DefId, radius| {
            let look = world.content[def].look()?;
            let in_view = visible.inset(-Vec2::splat(looks::reach(look, radius))).contains(at);
            (in_view && !self.darkness_hides(world, entity.team(), look, at)).then_some(look)
        };
        let instance = |def, look: &Look, radius, born| LookInstance {
            def,
            at,
            facing: if look.turns || look.flips { world.facing(id).unwrap_or(Vec2::X) } else { Vec2::X },
            stride: track.now - track.before,
            radius,
            age: (world.since(born) as f32 - (1.0 - self.tick_fraction) * DT).max(0.0),
            flash: track.flash * (1.0 - track.since_hit / FLASH_SECONDS),
            health: None,
            tint: None,
        };

        let def = look_def(entity);
        if let Some(look) = look_in_view(def, radius) {
            let health = if look.bar.is_some() { health_share(world, entity) } else { None };
            let tint = entity.extras().and_then(|extras| extras.tint);
            let instance = LookInstance { health, tint, ..instance(def, look, radius, entity.born) };
            queue.add(look, entity.layer(), depth, instance);
        }
        // Only an entity with extras can carry anything.
        if entity.extras().is_none() {
            return;
        }
        for carried in world.carried(id).iter().filter_map(|&id| world.attachment(id)) {
            let range = carried.stats()[Stat::RANGE] as f32;
            let radius = if range > 0.0 { range } else { radius };
            if let Some(look) = look_in_view(carried.def, radius) {
                queue.add(look, entity.layer(), depth, instance(carried.def, look, radius, carried.born));
            }
        }
    }
}

/// The share of its health that `entity` has left, if it has any to lose.
fn health_share(world: &World, entity: &Entity) -> Option<f32> {
    let full = world.stat(entity, Stat::HP);
    (full > 0.0).then(|| (entity.hp() / full) as f32)
}
