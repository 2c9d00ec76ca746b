//! Effects in flight: particles, rings, beams, floating words and flashes.

use crate::{
    Settings,
    atlas::Atlas,
    draw::{BLACK, DrawList, Figure, Paint, Quad, Rect, WHITE, faded},
    text::{self, Font, Type},
};
use defs::{Beam, Colour, Content, DefId, EffectDef, Particles, Ripple, Shape};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use space::{Vec2, vec2};
use std::{f32::consts::TAU, sync::Arc};

/// Past these, new effects are dropped: a screen so full would not show them anyway.
const MAX_PARTICLES: usize = 20_000;
const MAX_MARKS: usize = 600;
const MAX_LETTERS: usize = 100;
/// The length of one straight piece of lightning.
const KINK: f32 = 16.0;

/// Where an effect is shown, and about what.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occasion {
    pub at: Vec2,
    pub to: Option<Vec2>,
    /// How far its ring grows, and how widely its particles scatter.
    pub radius: Option<f32>,
    /// In place of all its colours.
    pub colour: Option<Colour>,
    /// For particles with no colours of their own.
    pub fill: Option<Colour>,
    pub amount: Amount,
}

/// What stands for `{amount}` in an effect's words.
#[derive(Clone, Debug, Default)]
pub(crate) enum Amount {
    #[default]
    Nothing,
    Number(f32),
    /// Taken or given. Such numbers add up where they would be written over each other.
    Health(f32),
    Words(Arc<str>),
    /// The player does not want to see it, so there are no words at all.
    Withheld,
}

#[derive(Debug)]
struct Particle {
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

/// Anything but a particle.
#[derive(Debug)]
struct Mark {
    kind: MarkKind,
    colour: Colour,
    age: f32,
    life: f32,
}

#[derive(Debug)]
enum MarkKind {
    Ring { at: Vec2, radius: (f32, f32), width: f32 },
    Lines(Vec<(Vec2, Vec2, f32)>),
    Words { words: String, number: Option<f32>, at: Vec2, drift: Vec2, size: f32 },
}

#[derive(Debug)]
pub(crate) struct Effects {
    particles: Vec<Particle>,
    marks: Vec<Mark>,
    /// Its colour, age and life. A new flash replaces the last, so that many can't add up to a strobe.
    flash: Option<(Colour, f32, f32)>,
    random: Pcg32,
}

impl Default for Effects {
    fn default() -> Self {
        Self { particles: Vec::new(), marks: Vec::new(), flash: None, random: Pcg32::seed_from_u64(0) }
    }
}

impl Effects {
    pub fn start(&mut self, effect: &EffectDef, occasion: &Occasion, settings: &Settings) {
        let coloured = |own| occasion.colour.unwrap_or(own);
        effect.particles.values().for_each(|burst| self.burst(burst, occasion));
        if let Some(flash) = &effect.flash {
            self.flash = Some((faded(coloured(flash.colour), settings.flashes), 0.0, flash.life));
        }
        if self.marks.len() >= MAX_MARKS {
            return;
        }
        let at = occasion.at;
        if let Some(Ripple { colour, radius, width, life }) = effect.ring {
            let kind = MarkKind::Ring { at, radius: (radius.0, occasion.radius.unwrap_or(radius.1)), width };
            self.marks.push(Mark { kind, colour: coloured(colour), age: 0.0, life });
        }
        if let Some((beam, to)) = effect.beam.as_ref().zip(occasion.to) {
            let kind = MarkKind::Lines(self.beam(beam, at, to));
            self.marks.push(Mark { kind, colour: coloured(beam.colour), age: 0.0, life: beam.life });
        }
        // A storm of damage numbers must leave room for the line that warns of a charge.
        if let Some(text) = effect.text.as_ref().filter(|_| self.marks.len() < MAX_MARKS / 2) {
            let (colour, size) = (coloured(text.colour), text::enlarged(text.size, settings.text_size));
            let (amount, number) = match &occasion.amount {
                Amount::Nothing => (String::new(), None),
                Amount::Withheld => return,
                Amount::Number(number) | Amount::Health(number) if number.round() == 0.0 => return,
                Amount::Number(number) => (number.round().to_string(), None),
                Amount::Health(number) => {
                    let total = number + self.take_number_under(at, size, colour);
                    (total.round().to_string(), Some(total))
                }
                Amount::Words(words) => (words.chars().take(MAX_LETTERS).collect(), None),
            };
            let words: String = text.words.get(&settings.language).chars().take(MAX_LETTERS).collect();
            let drift = vec2(self.between((-0.4, 0.4)), -1.0) * text.rise;
            let kind = MarkKind::Words { words: words.replace("{amount}", &amount), number, at, drift, size };
            self.marks.push(Mark { kind, colour, age: 0.0, life: text.life });
        }
    }

    /// Removes a number of the same look that a new one at `place` would be written over, and returns it or zero.
    fn take_number_under(&mut self, place: Vec2, new_size: f32, colour: Colour) -> f32 {
        let under = self.marks.iter().enumerate().find_map(|(index, mark)| match mark.kind {
            MarkKind::Words { number, at, drift, size, .. } if (size, mark.colour) == (new_size, colour) => {
                let apart = (at + drift * mark.eased() - place).abs();
                number.filter(|_| apart.cmplt(vec2(2.0, 0.75) * size).all()).map(|number| (index, number))
            }
            _ => None,
        });
        under.map_or(0.0, |(index, number)| {
            self.marks.remove(index);
            number
        })
    }

    /// A random point of the unit disc.
    pub fn jolt(&mut self) -> Vec2 {
        Vec2::from_angle(self.between((0.0, TAU))) * self.between((0.0, 1.0)).sqrt()
    }

    fn between(&mut self, (low, high): (f32, f32)) -> f32 {
        low + (high - low) * self.random.random::<f32>()
    }

    fn burst(&mut self, burst: &Particles, occasion: &Occasion) {
        let heading = occasion.to.map_or(-TAU / 4.0, |to| (to - occasion.at).to_angle());
        for _ in 0..usize::from(burst.count).min(MAX_PARTICLES - self.particles.len()) {
            let angle = heading + self.between((-0.5, 0.5)) * burst.spread.to_radians();
            let own = burst.colours.choose(&mut self.random).copied();
            let particle = Particle {
                at: occasion.at + self.jolt() * occasion.radius.unwrap_or(burst.scatter),
                velocity: Vec2::from_angle(angle) * self.between(burst.speed),
                gravity: burst.gravity,
                size: self.between(burst.size),
                age: 0.0,
                life: self.between(burst.life),
                colour: occasion.colour.or(own).or(occasion.fill).unwrap_or(WHITE),
                shape: burst.shape,
                sprite: burst.sprite.map(|link| link.id),
                glows: burst.glows,
            };
            self.particles.push(particle);
        }
    }

    fn beam(&mut self, beam: &Beam, from: Vec2, to: Vec2) -> Vec<(Vec2, Vec2, f32)> {
        let mut lines = Vec::new();
        self.zigzag(&mut lines, from, to, beam.jagged, beam.width);
        let trunk = lines.len();
        for _ in 0..beam.forks.min(16) {
            let (root, ..) = lines[self.random.random_range(0..trunk)];
            let turn = self.between((0.4, 1.0)) * if self.random.random() { 1.0 } else { -1.0 };
            let reach =
                Vec2::from_angle(turn).rotate((to - from).normalize_or_zero()) * self.between((1.5, 3.5)) * KINK;
            self.zigzag(&mut lines, root, root + reach, beam.jagged * 0.6, beam.width / 2.0);
        }
        lines
    }

    fn zigzag(&mut self, lines: &mut Vec<(Vec2, Vec2, f32)>, from: Vec2, to: Vec2, jagged: f32, width: f32) {
        let pieces = if jagged > 0.0 { ((from.distance(to) / KINK) as u32).clamp(2, 48) } else { 1 };
        let (side, mut last) = ((to - from).normalize_or_zero().perp(), from);
        for piece in 1..=pieces {
            let stray = if piece < pieces { self.between((-jagged, jagged)) } else { 0.0 };
            let next = from.lerp(to, piece as f32 / pieces as f32) + side * stray;
            lines.push((std::mem::replace(&mut last, next), next, width));
        }
    }

    pub fn advance(&mut self, dt: f32) {
        self.particles.retain_mut(|particle| {
            particle.age += dt;
            let fall = vec2(0.0, particle.gravity * particle.age);
            particle.at += (particle.velocity * (1.0 - particle.age / particle.life) + fall) * dt;
            particle.age < particle.life
        });
        self.marks.retain_mut(|mark| {
            mark.age += dt;
            mark.age < mark.life
        });
        self.flash = self.flash.map(|(colour, age, life)| (colour, age + dt, life)).filter(|(_, age, life)| age < life);
    }

    pub fn draw(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content, visible: Rect) {
        for particle in &self.particles {
            let half = Vec2::splat(particle.size * (1.0 - (particle.age / particle.life).powi(2)));
            let quad = match particle.sprite.and_then(|id| atlas.sprite(content, id, particle.age)) {
                Some(region) => Some(Quad::image(
                    region,
                    particle.at,
                    half * region.size / region.size.max_element(),
                    particle.colour,
                )),
                None => Quad::shape(
                    particle.shape,
                    particle.at,
                    half,
                    Paint { fill: Some(particle.colour), outline: None, line: 1.0 },
                    90.0,
                ),
            };
            quad.into_iter().for_each(|quad| list.push(quad.lit(particle.glows)));
        }
        self.marks.iter().for_each(|mark| mark.draw(list, atlas));
        if let Some((colour, age, life)) = self.flash {
            list.push(Quad::rect(visible, faded(colour, 1.0 - age / life)));
        }
    }
}

impl Mark {
    /// How far it has grown or drifted, from 0 to 1.
    fn eased(&self) -> f32 {
        1.0 - (1.0 - self.age / self.life).powi(2)
    }

    fn draw(&self, list: &mut DrawList, atlas: &mut Atlas) {
        let (eased, opacity) = (self.eased(), 1.0 - (self.age / self.life).powi(2));
        let colour = faded(self.colour, opacity);
        match &self.kind {
            &MarkKind::Ring { at, radius: (from, to), width } => {
                let paint = Paint { fill: None, outline: Some(colour), line: width };
                Quad::shape(Shape::Ring, at, Vec2::splat(from + (to - from) * eased), paint, 0.0)
                    .into_iter()
                    .for_each(|ring| list.push(ring));
            }
            MarkKind::Lines(lines) => {
                for &(from, to, width) in lines {
                    let halo = vec2(from.distance(to) + width * 3.0, width * 6.0);
                    list.push(
                        Quad::new(Figure::Glow, from.midpoint(to), halo, faded(colour, 0.5))
                            .lit(true)
                            .turned((to - from).to_angle()),
                    );
                }
                for (share, colour) in [(1.0, colour), (0.35, faded(WHITE, opacity))] {
                    lines.iter().for_each(|&(from, to, width)| list.push(Quad::line(from, to, width * share, colour)));
                }
            }
            MarkKind::Words { words, at, drift, size, .. } => {
                let face = Type { font: Font::Bold, size: *size };
                let corner = at + drift * eased - vec2(face.width(words), face.line_height()) / 2.0;
                face.draw(list, atlas, words, corner, colour, Some(faded(BLACK, opacity)));
            }
        }
    }
}
