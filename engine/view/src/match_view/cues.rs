//! Turns what happened in a step into effects and sounds.

use super::{FLASH_SECONDS, MatchView};
use crate::{
    PlaySound, Settings, Sounds,
    effects::{Amount, EffectParams, WordsContext},
    looks::look_def,
};
use defs::{DefId, EffectDef, Link, Look, Text};
use sim::{Cue, Data, Entity, EntityId, Show, World};
use space::{DT, Vec2};

/// Effects are skipped this far outside the view, and sounds have faded to nothing.
const EARSHOT: f32 = 400.0;

impl MatchView {
    pub(super) fn show_cues(&mut self, world: &World, sounds: &mut Sounds, settings: &Settings) {
        for cue in &world.cues {
            if let Cue::MapStart { .. } = cue {
                self.cut_to_new_map(world);
            }
            if let Some((def, params)) = self.interpret(world, cue, settings) {
                self.show(world, def, &params, sounds, settings);
            }
        }
    }

    /// Starts afresh on the map that the match has moved to. A flash carries on, so that it can cover the cut.
    fn cut_to_new_map(&mut self, world: &World) {
        let effects = self.effects.take_flash();
        let team = self.team;
        self.restart(world, self.window);
        self.effects = effects;
        self.team = team;
    }

    /// Shows the `idle` effect of each look whose animation began a new cycle in the last tick.
    pub(super) fn show_idle_effects(&mut self, world: &World, sounds: &mut Sounds, settings: &Settings) {
        let has_idle_effect = |def: DefId| world.content[def].look().is_some_and(|look| look.idle.is_some());
        if !world.content.defs().any(|(def, _)| has_idle_effect(def)) {
            return;
        }
        let near = self.near.iter().filter_map(|&id| world.entity(id).map(|it| (id, look_def(it), it.born)));
        let carried = world.attachments().map(|(_, it)| (it.carrier, it.def, it.born));
        let candidates: Vec<_> = near.chain(carried).collect();
        for (id, def, born) in candidates {
            let Some(at) = world.position(id) else { continue };
            let due = |look: &Look| look.idle.filter(|_| begins_cycle(look, world.since(born) as f32));
            if let Some((effect, params)) = self.effect_from_look(world, id, def, at, due, Amount::Nothing) {
                self.show(world, effect, &params, sounds, settings);
            }
        }
    }

    /// The effect or sound that `cue` calls for.
    fn interpret(&mut self, world: &World, cue: &Cue, settings: &Settings) -> Option<(DefId, EffectParams)> {
        let health = |amount| if settings.damage_numbers { Amount::Health(amount) } else { Amount::Withheld };
        match *cue {
            Cue::Appear { id, def, at, .. } => {
                self.effect_from_look(world, id, def, at, |look| look.appear, Amount::Nothing)
            }
            Cue::Death { id, def, at } => self.effect_from_look(world, id, def, at, |look| look.death, Amount::Nothing),
            Cue::Cast { id, def, at } => self.effect_from_look(world, id, def, at, |look| look.cast, Amount::Nothing),
            Cue::Heal { id, def, at, amount } => {
                self.effect_from_look(world, id, def, at, |look| look.heal, health(amount))
            }
            Cue::Hurt { id, def, at, mut amount } => {
                if let Some(track) = self.track_mut(id) {
                    track.unshown_damage += amount;
                    if amount < 1.0 && track.since_hit < FLASH_SECONDS {
                        return None;
                    }
                    amount = std::mem::take(&mut track.unshown_damage);
                    track.since_hit = 0.0;
                    track.flash = settings.flashes;
                }
                self.effect_from_look(world, id, def, at, |look| look.hurt, health(amount))
            }
            Cue::Fall { .. } | Cue::Answer { .. } | Cue::Stuck { .. } | Cue::MapStart { .. } => None,
            Cue::Jump { id } => {
                if let Some(track) = self.track_mut(id) {
                    track.before = track.now;
                }
                None
            }
            Cue::Show(ref show) => {
                let Show { def, at, to, radius, colour, ref text, team } = **show;
                if team.is_some() && team != self.team {
                    return None;
                }
                let at = at.unwrap_or(self.camera.visible().centre());
                let amount = amount(text, &settings.language);
                Some((def, EffectParams { at, to, radius, colour, fill: None, amount }))
            }
        }
    }

    /// The effect that `pick` takes from the look of `def`, unless `id` is hidden from the seat.
    fn effect_from_look(
        &self,
        world: &World,
        id: EntityId,
        def: DefId,
        at: Vec2,
        pick: impl Fn(&Look) -> Option<Link<EffectDef>>,
        amount: Amount,
    ) -> Option<(DefId, EffectParams)> {
        let look = world.content[def].look()?;
        let effect = pick(look)?;
        let entity = world.entity(id);
        if entity.is_some_and(|entity| !entity.visible_to(self.team)) {
            return None;
        }
        if self.darkness_hides(world, entity.and_then(Entity::team), look, at) {
            // What happens in the dark is still heard.
            let sound = world.content.get::<EffectDef>(effect.id)?.sound?;
            return Some((sound.id, EffectParams { at, ..EffectParams::default() }));
        }
        Some((effect.id, EffectParams { at, fill: look.fill, amount, ..EffectParams::default() }))
    }

    /// Starts `def`, which is an effect or a sound. It is fainter the farther it is outside the view.
    fn show(&mut self, world: &World, def: DefId, params: &EffectParams, sounds: &mut Sounds, settings: &Settings) {
        let view = self.camera.visible();
        let outside = |point: Vec2| point.distance(point.max(view.min).min(view.max()));
        let nearness = 1.0 - outside(params.at).min(params.to.map_or(f32::MAX, outside)) / EARSHOT;
        if nearness <= 0.0 {
            return;
        }
        let sound = match world.content.get::<EffectDef>(def) {
            Some(effect) => {
                let font = world.rules().font.map(|font| font.id);
                let words = WordsContext { settings, content: &world.content, effect: def, font };
                self.effects.start(effect, params, words);
                if let Some(animation) = &effect.animation {
                    self.effects.animate(&world.content, animation, params);
                }
                self.camera.shake(effect.shake * nearness * settings.shake);
                effect.sound.map(|link| link.id)
            }
            None => Some(def),
        };
        if let Some(sound) = sound {
            let pan = ((params.at.x - view.centre().x) / view.size.x).clamp(-0.8, 0.8);
            sounds.play(&world.content, PlaySound { volume: nearness, pan, ..PlaySound::of(sound) });
        }
    }
}

/// Whether a look that is `age` seconds old began a new cycle of its animation in the last tick.
fn begins_cycle(look: &Look, age: f32) -> bool {
    (age * look.rate).floor() != ((age - DT) * look.rate).floor()
}

/// Reads the text that a script gave an effect: a number, a string, or a table of translations.
fn amount(text: &Data, language: &str) -> Amount {
    match text {
        Data::Number(number) => Amount::Number(*number),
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
