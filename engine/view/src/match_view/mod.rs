//! A match as one seat sees and hears it.

mod animating;
mod cues;
mod gather;
mod tracking;

use crate::{
    Atlas, Camera, DrawList, Rect, Settings, Sounds,
    crowd_lod::CrowdLod,
    darkness::Vision,
    draw_queue::DrawQueue,
    effects::Effects,
    ground::{self, Ground},
    light::Lighting,
    looks::look_def,
};
use animating::Animations;
use defs::Look;
use gather::Gatherer;
use sim::{EntityId, Team, World};
use space::Vec2;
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
    /// How much of the lights' flicker the player has turned off, from 0 to 1.
    steadiness: f32,
    effects: Effects,
    animations: Animations,
    queue: DrawQueue,
    crowd_lod: CrowdLod,
    ground: Ground,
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
        self.animate(world);
    }

    /// The seat that it shows the match to.
    pub fn seat(&self) -> u32 {
        self.seat
    }

    /// Takes note of a step: where everything now is, and what happened.
    pub fn observe(&mut self, world: &World, sounds: &mut Sounds, settings: &Settings) {
        self.animations.hear(world, self.watched);
        self.track(world);
        self.show_cues(world, sounds, settings);
        self.steadiness = 1.0 - settings.flashes;
        if !world.paused() {
            self.show_idle_effects(world, sounds, settings);
        }
    }

    /// Follows a change of content. Effects and animations are dropped, since their sprites have new ids.
    pub fn reload(&mut self, world: &World) {
        self.animations = Animations::default();
        self.track(world);
        self.effects = Effects::default();
        self.vision = None;
    }

    /// Moves on to a frame `dt` seconds after the last, and `tick_fraction` of the way through the last tick.
    pub fn advance(&mut self, world: &World, dt: f32, tick_fraction: f32, window: Vec2) {
        self.tick_fraction = tick_fraction;
        self.window = window;
        self.effects.advance(dt);
        self.animations.advance(world, dt);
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
        let mut queue = std::mem::take(&mut self.queue);
        queue.clear();
        list.transform = self.camera.transform;
        let mut lights: Vec<_> = self.effects.lights().filter(|light| light.reaches(visible)).collect();
        ground::gather_lights(world, visible, &mut lights);
        Gatherer::new(self, world, atlas, &mut queue, &mut lights).gather();

        let ambient = world.ambient.or(world.map.def().ambient).or(world.rules().ambient);
        let mut lighting = Lighting::new(list, world.map.tiles(), visible, ambient);
        lighting.add(world.map.tiles(), &mut lights, 1.0 - self.steadiness);
        if let Some(vision) = &self.vision {
            vision.darken(&mut lighting, world);
        }

        list.clipped(self.camera.viewport, |list| {
            self.ground.draw(list, atlas, &mut queue, world, visible);
            lighting.add_tall_walls(world.map.tiles(), queue.tiles());
            if let Some(darkness) = lighting.darkness_quad() {
                list.push(darkness);
            }
            self.crowd_lod.draw(list, atlas, world, |entity, look, at| {
                entity.visible_to(self.team) && !self.darkness_hides(world, entity.team(), look, at)
            });
            queue.draw_lit(list, atlas, &world.content, ambient.is_some());
            self.ground.draw_overhead(list);
            if let Some(light) = lighting.light_quad() {
                list.push(light);
            }
            queue.draw_unlit(list, atlas, &world.content, ambient.is_some());
            self.effects.draw(list, atlas, &world.content, visible);
        });
        list.lighting = Some(lighting);
        self.queue = queue;
    }

    #[inline]
    fn darkness_hides(&self, world: &World, team: Option<Team>, look: &Look, at: Vec2) -> bool {
        self.vision.is_some_and(|vision| vision.hides(world, team, look, at))
    }

    /// Whether the darkness hides the entity `id`, which is drawn at `at`.
    fn is_in_darkness(&self, world: &World, id: EntityId, at: Vec2) -> bool {
        let Some(entity) = world.entity(id) else { return false };
        let look = world.content[look_def(entity)].look();
        look.is_some_and(|look| self.darkness_hides(world, entity.team(), look, at))
    }

    /// Where `id` is drawn, unless it has gone or is invisible to the seat.
    fn visible_position(&self, world: &World, id: EntityId) -> Option<Vec2> {
        self.position(world, id).filter(|_| world.entity(id).is_some_and(|it| it.visible_to(self.team)))
    }

    /// Where `id` is on a map widget, unless the seat may not see it.
    pub fn charted_position(&self, world: &World, id: EntityId) -> Option<Vec2> {
        let at = self.visible_position(world, id)?;
        let is_own = world.seats[self.seat as usize].entity() == Some(id);
        let is_ally = self.team.is_some() && world.entity(id)?.team() == self.team;
        let is_in_fog = world.explored(self.seat).is_some_and(|seen| !seen.contains(world.map.tiles().cell_at(at)));
        (is_own || is_ally || !(is_in_fog || self.is_in_darkness(world, id, at))).then_some(at)
    }
}
