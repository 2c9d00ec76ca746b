//! The visual effects that are running: particles, clips, rings, beams, floating text and flashes.

mod animations;
mod particles;
mod parts;
mod words;

pub(crate) use words::WordsContext;

use crate::{
    Settings,
    atlas::Atlas,
    draw::{DrawList, Quad, Rect, faded},
    light::LightInstance,
};
use animations::RunningAnimation;
use defs::{Colour, Content, EffectDef, Light};
use particles::Particle;
use parts::EffectPart;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use space::Vec2;
use std::{f32::consts::TAU, sync::Arc};

/// Lights past this many are dropped, since so many would only wash the view out.
const MAX_LIGHTS: usize = 128;
/// The seconds that an effect's light takes to fade, unless it gives a `life`.
const LIGHT_LIFE: f32 = 0.3;

/// Where an effect is shown, and what that showing changes about its definition.
#[derive(Clone, Debug, Default)]
pub(crate) struct EffectParams {
    pub at: Vec2,
    /// The far end of its beam, and the way that its particles fly.
    pub to: Option<Vec2>,
    /// How far its ring grows, and how widely its particles scatter.
    pub radius: Option<f32>,
    /// Replaces all its colours.
    pub colour: Option<Colour>,
    /// The colour of particles that have none of their own.
    pub fill: Option<Colour>,
    pub amount: Amount,
}

/// What replaces `{amount}` in an effect's text.
#[derive(Clone, Debug, Default)]
pub(crate) enum Amount {
    #[default]
    Nothing,
    Number(f64),
    /// Damage or healing. Such numbers are added up where they would be drawn over each other.
    Health(f64),
    Words(Arc<str>),
    /// The player has turned damage numbers off, so the effect shows no text at all.
    Withheld,
}

/// A colour that covers the view and fades away.
#[derive(Debug)]
struct Flash {
    colour: Colour,
    age: f32,
    life: f32,
}

/// Every effect that is running.
#[derive(Debug)]
pub(crate) struct Effects {
    particles: Vec<Particle>,
    animations: Vec<RunningAnimation>,
    parts: Vec<EffectPart>,
    lights: Vec<LightInstance>,
    /// A new flash replaces the last, so that many can't add up to a strobe.
    flash: Option<Flash>,
    random: Pcg32,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            particles: Vec::new(),
            animations: Vec::new(),
            parts: Vec::new(),
            lights: Vec::new(),
            flash: None,
            random: Pcg32::seed_from_u64(0),
        }
    }
}

impl Effects {
    pub fn start(&mut self, effect: &EffectDef, params: &EffectParams, words: WordsContext) {
        for burst in effect.particles.values() {
            self.burst(burst, params);
        }
        if let Some(flash) = &effect.flash {
            let colour = faded(params.colour.unwrap_or(flash.colour), words.settings.flashes);
            self.flash = Some(Flash { colour, age: 0.0, life: flash.life });
        }
        if let Some(light) = effect.light.filter(|_| self.lights.len() < MAX_LIGHTS) {
            self.start_light(light, params, words.settings);
        }
        self.start_parts(effect, params, words);
    }

    fn start_light(&mut self, light: Light, params: &EffectParams, settings: &Settings) {
        let colour = faded(params.colour.unwrap_or(light.colour), settings.flashes);
        let light = Light { colour, life: light.life.or(Some(LIGHT_LIFE)), ..light };
        let facing = params.to.and_then(|to| (to - params.at).try_normalize()).unwrap_or(Vec2::X);
        let seed = self.random.random();
        self.lights.push(LightInstance { light, at: params.at, facing, age: 0.0, seed, unhidden: true });
    }

    /// The lights that have yet to fade.
    pub fn lights(&self) -> impl Iterator<Item = LightInstance> {
        self.lights.iter().copied()
    }

    /// Takes out the flash, which belongs to no place, as effects that have nothing else.
    pub fn take_flash(&mut self) -> Self {
        Self { flash: self.flash.take(), ..Self::default() }
    }

    /// A random point of the unit disc.
    pub fn random_in_disc(&mut self) -> Vec2 {
        Vec2::from_angle(self.random_between((0.0, TAU))) * self.random_between((0.0, 1.0)).sqrt()
    }

    fn random_between(&mut self, (low, high): (f32, f32)) -> f32 {
        low + (high - low) * self.random.random::<f32>()
    }

    /// Moves everything on by `dt` seconds, and drops what has ended.
    pub fn advance(&mut self, dt: f32) {
        self.particles.retain_mut(|particle| particle.advance(dt));
        self.animations.retain_mut(|animation| animation.advance(dt));
        self.parts.retain_mut(|part| part.advance(dt));
        self.lights.retain_mut(|it| {
            it.age += dt;
            it.light.life.is_some_and(|life| it.age < life)
        });
        if let Some(flash) = &mut self.flash {
            flash.age += dt;
        }
        self.flash = self.flash.take().filter(|flash| flash.age < flash.life);
    }

    pub fn draw(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content, visible: Rect) {
        for animation in &self.animations {
            animation.draw(list, atlas, content);
        }
        for particle in &self.particles {
            particle.draw(list, atlas, content);
        }
        for part in &self.parts {
            part.draw(list, atlas, content);
        }
        if let Some(Flash { colour, age, life }) = self.flash {
            list.push(Quad::rect(visible, faded(colour, 1.0 - age / life)));
        }
    }
}
