//! Particles, which an effect throws out in bursts.

use super::{EffectParams, Effects};
use crate::{
    atlas::Atlas,
    draw::{DrawList, Paint, Quad, WHITE},
};
use defs::{Colour, Content, DefId, Particles, Shape};
use rand::seq::IndexedRandom;
use space::{Vec2, vec2};
use std::f32::consts::TAU;

/// Particles past this many are dropped, since so full a screen would not show them anyway.
const MAX_PARTICLES: usize = 20_000;

#[derive(Debug)]
pub(super) struct Particle {
    at: Vec2,
    velocity: Vec2,
    gravity: f32,
    size: f32,
    age: f32,
    life: f32,
    colour: Colour,
    shape: Shape,
    sprite: Option<DefId>,
    glows: bool,
}

impl Effects {
    pub(super) fn burst(&mut self, burst: &Particles, params: &EffectParams) {
        let heading = params.to.map_or(-TAU / 4.0, |to| (to - params.at).to_angle());
        let room = MAX_PARTICLES - self.particles.len();
        for _ in 0..usize::from(burst.count).min(room) {
            let angle = heading + self.random_between((-0.5, 0.5)) * burst.spread.to_radians();
            let own = burst.colours.choose(&mut self.random).copied();
            let particle = Particle {
                at: params.at + self.random_in_disc() * params.radius.unwrap_or(burst.scatter),
                velocity: Vec2::from_angle(angle) * self.random_between(burst.speed),
                gravity: burst.gravity,
                size: self.random_between(burst.size),
                age: 0.0,
                life: self.random_between(burst.life),
                colour: params.colour.or(own).or(params.fill).unwrap_or(WHITE),
                shape: burst.shape,
                sprite: burst.sprite.map(|link| link.id),
                glows: burst.glows,
            };
            self.particles.push(particle);
        }
    }
}

impl Particle {
    /// Moves on by `dt` seconds, and returns whether it is still alive.
    #[inline]
    pub fn advance(&mut self, dt: f32) -> bool {
        self.age += dt;
        let fall = vec2(0.0, self.gravity * self.age);
        self.at += (self.velocity * (1.0 - self.age / self.life) + fall) * dt;
        self.age < self.life
    }

    #[inline]
    pub fn draw(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content) {
        let half = Vec2::splat(self.size * (1.0 - (self.age / self.life).powi(2)));
        if let Some(region) = self.sprite.and_then(|id| atlas.sprite(content, id, self.age)) {
            let half = half * region.size / region.size.max_element();
            list.push(Quad::image(region, self.at, half, self.colour).additive(self.glows));
            return;
        }
        let paint = Paint { fill: Some(self.colour), outline: None, line: 1.0 };
        if let Some(quad) = Quad::shape(self.shape, self.at, half, paint, 90.0) {
            list.push(quad.additive(self.glows));
        }
    }
}
