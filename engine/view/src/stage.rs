//! A match as one seat sees and hears it.

use crate::{
    Atlas, Camera, DrawList, Playing, Rect, Settings, Sounds,
    darkness::Eye,
    effects::{Amount, Effects, Occasion},
    ground,
    looks::{self, Bands, Seen, look, worn},
    specks::Specks,
};
use defs::{DefId, EffectDef, Layer, Link, Look, Stat, Text};
use sim::{Cue, Data, Entity, EntityId, Show, Team, World};
use space::{DT, Vec2};

/// Seconds that a hit flashes for. A trickle of damage shows its effect only this often.
const FLASH: f32 = 0.12;
/// Effects are skipped this far outside the view, and sounds have faded to nothing.
const EARSHOT: f32 = 400.0;

/// An entity whose circle is farther than this outside the view is not drawn, whatever its glow or trail.
const MARGIN: f32 = 600.0;

/// What is remembered of an entity, since the world keeps only the present.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    id: Option<EntityId>,
    before: Vec2,
    now: Vec2,
    /// Seconds since its hit was last shown, and the damage since.
    unhurt: f32,
    hurt: f32,
    /// How bright the flash of that hit began.
    flash: f32,
}

/// The camera, the effects in flight, and where everything was a tick ago.
#[derive(Debug, Default)]
pub struct Stage {
    /// What part of the world is shown.
    pub camera: Camera,
    /// What the camera follows in place of the seat's own entity.
    pub target: Option<EntityId>,
    /// How many times the mode's `view` is shown, if not just that.
    pub view: Option<f32>,
    seat: u32,
    /// By slot.
    tracks: Vec<Track>,
    /// What is tracked, in order of slot: all near the view, and whatever carries anything or is followed.
    /// The rest of a horde costs nothing to watch.
    near: Vec<EntityId>,
    /// The part of the world that `near` was gathered from.
    watched: Rect,
    /// How far the frame is from the last tick but one to the last.
    between: f32,
    /// The seat's side, which it keeps seeing for after its entity has gone.
    team: Option<Team>,
    /// What the darkness is drawn round. It stays where it last was once there is nothing to follow.
    eye: Option<Eye>,
    effects: Effects,
    bands: Bands,
    specks: Specks,
}

impl Stage {
    /// A stage for `seat`, whose camera is on its entity in `world`.
    pub fn new(world: &World, seat: u32, window: Vec2) -> Self {
        let mut stage = Self { seat, ..Self::default() };
        stage.restart(world, window);
        stage
    }

    /// Forgets all that it has seen, since `world` has moved on unseen. It still follows what it was told to.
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
        let mut show = |stage: &mut Self, def, occasion: Occasion| stage.show(world, def, &occasion, sounds, settings);
        for cue in &world.cues {
            if let Some((def, occasion)) = self.interpret(world, cue, settings) {
                show(self, def, occasion);
            }
        }
        if !world.paused()
            && world.content.defs().any(|(def, _)| look(&world.content, def).is_some_and(|look| look.idle.is_some()))
        {
            let near = self.near.iter().filter_map(|&id| world.entity(id).map(|it| (id, worn(it), it.born)));
            let carried = world.attachments().map(|(_, it)| (it.carrier, it.def, it.born));
            for (id, def, born) in near.chain(carried).collect::<Vec<_>>() {
                let beat = |look: &Look, age: f32| (age * look.rate).floor();
                let due = |look: &Look| {
                    look.idle.filter(|_| beat(look, world.since(born)) != beat(look, world.since(born) - DT))
                };
                if let Some((def, occasion)) =
                    world.position(id).and_then(|at| self.about(world, id, def, at, due, Amount::Nothing))
                {
                    show(self, def, occasion);
                }
            }
        }
    }

    fn track(&mut self, world: &World) {
        self.watched = self.camera.visible().inset(-Vec2::splat(MARGIN));
        let carriers = world.attachments().map(|(_, it)| it.carrier);
        let followed = world.seats.iter().filter_map(|seat| seat.entity()).chain(self.target);
        let mut slots: Vec<u32> = carriers.chain(followed).map(EntityId::slot).collect();
        for layer in [Layer::Body, Layer::Shot, Layer::Pickup] {
            world.layer(layer).each_in_box(self.watched.min, self.watched.max(), |found| {
                if !(layer == Layer::Body && self.specks.offer(found, self.camera.transform.scale)) {
                    slots.push(found.id);
                }
            });
        }
        self.specks.settle(&mut slots);
        slots.sort_unstable();
        slots.dedup();
        for id in self.near.drain(..).filter(|id| slots.binary_search(&id.slot()).is_err()) {
            self.tracks[id.slot() as usize].id = None;
        }
        for (id, entity) in slots.into_iter().filter_map(|slot| world.in_slot(slot)) {
            let (slot, now) = (id.slot() as usize, world.layer(entity.layer()).position(id.slot()));
            self.near.push(id);
            if slot >= self.tracks.len() {
                self.tracks.resize(slot + 1, Track::default());
            }
            let track = &mut self.tracks[slot];
            *track = if track.id == Some(id) {
                // Something that wraps round the map did not cross it.
                let wrapped = (now - track.now).abs().cmpgt(world.map.size() * 0.75).any();
                Track { before: if wrapped { now } else { track.now }, now, unhurt: track.unhurt + DT, ..*track }
            } else {
                Track { id: Some(id), before: now, now, unhurt: FLASH, ..Track::default() }
            };
        }
        self.team =
            world.seats[self.seat as usize].entity().and_then(|id| world.entity(id)).map_or(self.team, Entity::team);
    }

    fn track_mut(&mut self, id: EntityId) -> Option<&mut Track> {
        self.tracks.get_mut(id.slot() as usize).filter(|track| track.id == Some(id))
    }

    /// The effect or sound that `cue` calls for.
    fn interpret(&mut self, world: &World, cue: &Cue, settings: &Settings) -> Option<(DefId, Occasion)> {
        let health = |amount| if settings.damage_numbers { Amount::Health(amount) } else { Amount::Withheld };
        match *cue {
            Cue::Appear { id, def, at } => self.about(world, id, def, at, |look| look.appear, Amount::Nothing),
            Cue::Death { id, def, at } => self.about(world, id, def, at, |look| look.death, Amount::Nothing),
            Cue::Cast { id, def, at } => self.about(world, id, def, at, |look| look.cast, Amount::Nothing),
            Cue::Heal { id, def, at, amount } => self.about(world, id, def, at, |look| look.heal, health(amount)),
            Cue::Hurt { id, def, at, mut amount } => {
                if let Some(track) = self.track_mut(id) {
                    track.hurt += amount;
                    if amount < 1.0 && track.unhurt < FLASH {
                        return None;
                    }
                    (amount, track.unhurt, track.flash) = (std::mem::take(&mut track.hurt), 0.0, settings.flashes);
                }
                self.about(world, id, def, at, |look| look.hurt, health(amount))
            }
            Cue::Fall { .. } | Cue::Answer { .. } | Cue::Stuck { .. } => None,
            Cue::Jump { id } => {
                let track = self.track_mut(id)?;
                track.before = track.now;
                None
            }
            Cue::Show(ref show) => {
                let Show { def, at, to, radius, colour, ref text, team } = **show;
                let at = at.unwrap_or(self.camera.visible().centre());
                let occasion =
                    Occasion { at, to, radius, colour, fill: None, amount: amount(text, &settings.language) };
                (team.is_none() || team == self.team).then_some((def, occasion))
            }
        }
    }

    /// The effect that `pick` takes from the look of `def`, unless `id` is hidden from the seat.
    fn about(
        &self,
        world: &World,
        id: EntityId,
        def: DefId,
        at: Vec2,
        pick: impl Fn(&Look) -> Option<Link<EffectDef>>,
        amount: Amount,
    ) -> Option<(DefId, Occasion)> {
        let look = look(&world.content, def)?;
        let effect = pick(look).filter(|_| world.entity(id).is_none_or(|entity| entity.visible_to(self.team)))?;
        if self.eye.is_some_and(|eye| eye.misses(world, world.entity(id).and_then(Entity::team), look, at)) {
            // It is still heard.
            let sound = world.content.get::<EffectDef>(effect.id)?.sound?;
            return Some((sound.id, Occasion { at, ..Occasion::default() }));
        }
        Some((effect.id, Occasion { at, fill: look.fill, amount, ..Occasion::default() }))
    }

    fn show(&mut self, world: &World, def: DefId, occasion: &Occasion, sounds: &mut Sounds, settings: &Settings) {
        let view = self.camera.visible();
        let outside = |point: Vec2| point.distance(point.max(view.min).min(view.max()));
        let nearness = 1.0 - outside(occasion.at).min(occasion.to.map_or(f32::MAX, outside)) / EARSHOT;
        if nearness <= 0.0 {
            return;
        }
        let effect = world.content.get::<EffectDef>(def);
        if let Some(effect) = effect {
            self.effects.start(effect, occasion, settings);
            self.camera.shake(effect.shake * nearness * settings.shake);
        }
        if let Some(sound) = effect.map_or(Some(def), |effect| effect.sound.map(|link| link.id)) {
            let pan = ((occasion.at.x - view.centre().x) / view.size.x).clamp(-0.8, 0.8);
            sounds.play(&world.content, Playing { volume: nearness, pan, ..Playing::of(sound) });
        }
    }

    /// Follows a change of content, which may have moved things, and in which particles' sprites are other things.
    pub fn reload(&mut self, world: &World) {
        self.track(world);
        (self.effects, self.eye) = (Effects::default(), None);
    }

    /// Moves on to a frame `dt` seconds after the last, and `between` of the way through the last tick.
    pub fn advance(&mut self, world: &World, dt: f32, between: f32, window: Vec2) {
        self.between = between;
        self.effects.advance(dt);
        let target = self.target.filter(|&id| world.entity(id).is_some()).or(world.seats[self.seat as usize].entity());
        self.eye = target.and_then(|id| Eye::of(world, id, self.position(world, id)?, self.team)).or(self.eye);
        let view = Vec2::from(world.rules().view) * self.view.unwrap_or(1.0);
        self.camera.follow(target.and_then(|id| self.position(world, id)), view, world.map.size(), dt);
        self.camera.frame(view, window, self.effects.jolt());
        let visible = self.camera.visible();
        if !self.watched.contains(visible.min) || !self.watched.contains(visible.max()) {
            self.track(world);
        }
    }

    /// Where `id` is drawn in this frame.
    pub fn position(&self, world: &World, id: EntityId) -> Option<Vec2> {
        let track = self.tracks.get(id.slot() as usize).filter(|track| track.id == Some(id));
        track.map(|track| track.before.lerp(track.now, self.between)).or_else(|| world.position(id))
    }

    /// Draws the map, all that is on it, and the effects.
    pub fn draw(&mut self, list: &mut DrawList, atlas: &mut Atlas, world: &World) {
        let visible = self.camera.visible();
        self.gather(world);
        list.transform = self.camera.transform;
        list.clipped(self.camera.viewport, |list| {
            ground::draw(list, atlas, world, visible, world.time() as f32);
            self.eye.iter().for_each(|eye| eye.draw(list, world, visible));
            self.specks.draw(list, atlas, world, |entity, look, at| {
                entity.visible_to(self.team) && !self.eye.is_some_and(|eye| eye.misses(world, entity.team(), look, at))
            });
            self.bands.draw(list, atlas, &world.content);
            self.effects.draw(list, atlas, &world.content, visible);
        });
    }

    /// Sorts what is in view into the bands.
    fn gather(&mut self, world: &World) {
        let (content, visible) = (&*world.content, self.camera.visible());
        let age = |born| (world.since(born) - (1.0 - self.between) * DT).max(0.0);
        self.bands.clear();
        let near = self.near.iter().filter_map(|&id| Some((id, world.entity(id)?)));
        for (id, entity) in near.filter(|(_, entity)| entity.visible_to(self.team)) {
            let track = &self.tracks[id.slot() as usize];
            let (at, radius) = (track.before.lerp(track.now, self.between), world.stat(entity, Stat::RADIUS));
            let mut add = |def, radius, born, tint, health: &dyn Fn() -> Option<f32>| {
                let Some(look) = look(content, def) else { return };
                if visible.inset(-Vec2::splat(looks::reach(look, radius))).contains(at)
                    && !self.eye.is_some_and(|eye| eye.misses(world, entity.team(), look, at))
                {
                    let facing = (look.turns || look.flips).then(|| world.facing(id)).flatten().unwrap_or(Vec2::X);
                    let (stride, flash) = (track.now - track.before, track.flash * (1.0 - track.unhurt / FLASH));
                    let health = look.bar.as_ref().and_then(|_| health());
                    self.bands.add(
                        look,
                        entity.layer(),
                        Seen { def, at, facing, stride, radius, age: age(born), flash, health, tint },
                    );
                }
            };
            let health = || Some(world.stat(entity, Stat::HP)).filter(|&full| full > 0.0).map(|full| entity.hp / full);
            add(worn(entity), radius, entity.born, entity.extras().and_then(|extras| extras.tint), &health);
            for carried in
                entity.extras().map_or(&[][..], |_| world.carried(id)).iter().filter_map(|&id| world.attachment(id))
            {
                let range = carried.stats()[Stat::RANGE];
                add(carried.def, if range > 0.0 { range } else { radius }, carried.born, None, &|| None);
            }
        }
    }
}

fn amount(text: &Data, language: &str) -> Amount {
    match text {
        Data::Number(number) => Amount::Number(*number as f32),
        Data::Text(words) => Amount::Words(words.clone()),
        Data::Table(entries) => {
            let translations = entries.iter().filter_map(|entry| match entry {
                (Data::Text(tag), Data::Text(words)) => Some((tag.to_string(), words.to_string())),
                _ => None,
            });
            Amount::Words(Text(translations.collect()).get(language).into())
        }
        _ => Amount::Nothing,
    }
}
