//! The parts of an effect that fade out as a whole: rings, beams and floating text.

use super::{
    Amount, EffectParams, Effects,
    words::{MAX_LETTERS, WordsContext},
};
use crate::{
    atlas::Atlas,
    draw::{BLACK, DrawList, Paint, Quad, WHITE, faded},
    text::{self, FontChoice, Styling, TextBlock, TextPaint},
};
use defs::{Beam, Colour, Content, DefId, EffectDef, Ripple, Shape};
use rand::RngExt;
use space::{Vec2, vec2};
use std::sync::Arc;

/// Effects past this many are dropped, since so full a screen would not show them anyway.
const MAX_PARTS: usize = 600;
/// The length of one straight piece of lightning.
const SEGMENT_LENGTH: f32 = 16.0;

/// A ring, a beam or a piece of floating text.
#[derive(Debug)]
pub(super) struct EffectPart {
    kind: PartKind,
    colour: Colour,
    age: f32,
    life: f32,
}

#[derive(Debug)]
enum PartKind {
    /// It grows from the first radius to the second.
    Ring {
        at: Vec2,
        radius: (f32, f32),
        width: f32,
    },
    Beam(Vec<Segment>),
    /// `number` is the damage or healing that it shows, to which a later one may be added.
    Words {
        words: Arc<str>,
        styling: Styling,
        font: Option<DefId>,
        number: Option<f64>,
        at: Vec2,
        drift: Vec2,
        size: f32,
    },
}

/// One straight piece of a beam.
#[derive(Clone, Copy, Debug)]
struct Segment {
    from: Vec2,
    to: Vec2,
    width: f32,
}

impl Effects {
    /// Starts whichever of a ring, a beam and text `effect` has.
    pub(super) fn start_parts(&mut self, effect: &EffectDef, params: &EffectParams, words: WordsContext) {
        if self.parts.len() >= MAX_PARTS {
            return;
        }
        let coloured = |own| params.colour.unwrap_or(own);
        let at = params.at;
        if let Some(Ripple { colour, radius, width, life }) = effect.ring {
            let kind = PartKind::Ring { at, radius: (radius.0, params.radius.unwrap_or(radius.1)), width };
            self.parts.push(EffectPart { kind, colour: coloured(colour), age: 0.0, life });
        }
        if let Some(beam) = &effect.beam
            && let Some(to) = params.to
        {
            let kind = PartKind::Beam(self.beam(beam, at, to));
            self.parts.push(EffectPart { kind, colour: coloured(beam.colour), age: 0.0, life: beam.life });
        }
        // Text gets only half the room, so that a flood of numbers can't crowd out rings and beams.
        if self.parts.len() < MAX_PARTS / 2 {
            self.start_text(effect, params, words);
        }
    }

    fn start_text(&mut self, effect: &EffectDef, params: &EffectParams, context: WordsContext) {
        let settings = context.settings;
        let Some(text) = &effect.text else { return };
        let at = params.at;
        let colour = params.colour.unwrap_or(text.colour);
        let size = text::enlarged(text.size, settings.text_size);
        let (amount, number) = match &params.amount {
            Amount::Nothing => (String::new(), None),
            Amount::Withheld => return,
            Amount::Number(number) if shorten(*number) == 0.0 => return,
            Amount::Number(number) => (shorten(*number).to_string(), None),
            Amount::Health(number) if number.round() == 0.0 => return,
            Amount::Health(number) => {
                let total = number + self.take_number_under(at, size, colour);
                (total.round().to_string(), Some(total))
            }
            Amount::Words(words) => (words.chars().take(MAX_LETTERS).collect(), None),
        };
        let (words, styling) = context.fill(text, &amount);
        let font = text.font.map(|font| font.id).or(context.font);
        let drift = vec2(self.random_between((-0.4, 0.4)), -1.0) * text.rise;
        let kind = PartKind::Words { words, styling, font, number, at, drift, size };
        self.parts.push(EffectPart { kind, colour, age: 0.0, life: text.life });
    }

    /// Removes the number that a new one of this size and colour at `place` would cover. Returns it, or else zero.
    fn take_number_under(&mut self, place: Vec2, new_size: f32, colour: Colour) -> f64 {
        for (index, part) in self.parts.iter().enumerate() {
            let PartKind::Words { number: Some(number), at, drift, size, .. } = part.kind else { continue };
            if size != new_size || part.colour != colour {
                continue;
            }
            let apart = (at + drift * part.eased() - place).abs();
            if apart.cmplt(vec2(2.0, 0.75) * size).all() {
                self.parts.remove(index);
                return number;
            }
        }
        0.0
    }

    /// The segments of a beam's trunk, and then those of its forks.
    fn beam(&mut self, beam: &Beam, from: Vec2, to: Vec2) -> Vec<Segment> {
        let mut segments = Vec::new();
        self.zigzag(&mut segments, from, to, beam.jagged, beam.width);
        let trunk = segments.len();
        let heading = (to - from).normalize_or_zero();
        for _ in 0..beam.forks.min(16) {
            let root = segments[self.random.random_range(0..trunk)].from;
            let turn = self.random_between((0.4, 1.0)) * if self.random.random() { 1.0 } else { -1.0 };
            let reach = Vec2::from_angle(turn).rotate(heading) * self.random_between((1.5, 3.5)) * SEGMENT_LENGTH;
            self.zigzag(&mut segments, root, root + reach, beam.jagged * 0.6, beam.width / 2.0);
        }
        segments
    }

    /// Adds a line whose joints stray up to `jagged` to either side.
    fn zigzag(&mut self, segments: &mut Vec<Segment>, from: Vec2, to: Vec2, jagged: f32, width: f32) {
        let pieces = if jagged > 0.0 { ((from.distance(to) / SEGMENT_LENGTH) as u32).clamp(2, 48) } else { 1 };
        let side = (to - from).normalize_or_zero().perp();
        let mut last = from;
        for piece in 1..=pieces {
            let stray = if piece < pieces { self.random_between((-jagged, jagged)) } else { 0.0 };
            let next = from.lerp(to, piece as f32 / pieces as f32) + side * stray;
            segments.push(Segment { from: last, to: next, width });
            last = next;
        }
    }
}

impl EffectPart {
    /// Moves on by `dt` seconds, and returns whether it is still showing.
    pub fn advance(&mut self, dt: f32) -> bool {
        self.age += dt;
        self.age < self.life
    }

    /// How far it has grown or drifted, from 0 to 1.
    fn eased(&self) -> f32 {
        1.0 - (1.0 - self.age / self.life).powi(2)
    }

    pub fn draw(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content) {
        let eased = self.eased();
        let opacity = 1.0 - (self.age / self.life).powi(2);
        let colour = faded(self.colour, opacity);
        match &self.kind {
            &PartKind::Ring { at, radius: (from, to), width } => {
                let paint = Paint { fill: None, outline: Some(colour), line: width };
                let half = Vec2::splat(from + (to - from) * eased);
                if let Some(ring) = Quad::shape(Shape::Ring, at, half, paint, 0.0) {
                    list.push(ring);
                }
            }
            PartKind::Beam(segments) => draw_beam(list, segments, colour, faded(WHITE, opacity)),
            PartKind::Words { words, styling, font, at, drift, size, .. } => {
                let shaped = atlas.typesetter.shape(content, FontChoice { font: *font, is_bold: true }, words);
                let block = TextBlock { shaped: &shaped, size: *size };
                let paint =
                    TextPaint { colour, shadow: Some(faded(BLACK, opacity)), styling, content, seconds: self.age };
                let lines = block.wrap(f32::INFINITY);
                let mut top = at + drift * eased - vec2(0.0, block.line_height() * lines.len() as f32 / 2.0);
                for line in &lines {
                    block.draw(list, atlas, line, top - vec2(line.width / 2.0, 0.0), paint);
                    top.y += block.line_height();
                }
            }
        }
    }
}

/// Draws a beam in three layers: a glow, the beam itself, and a thin core.
fn draw_beam(list: &mut DrawList, segments: &[Segment], colour: Colour, core: Colour) {
    for &Segment { from, to, width } in segments {
        let halo = vec2(from.distance(to) + width * 3.0, width * 6.0);
        let glow = Quad::glow(from.midpoint(to), halo, faded(colour, 0.5));
        list.push(glow.turned((to - from).to_angle()));
    }
    for &Segment { from, to, width } in segments {
        list.push(Quad::line(from, to, width, colour));
    }
    for &Segment { from, to, width } in segments {
        list.push(Quad::line(from, to, width * 0.35, core));
    }
}

/// A script's `number` as it was written if that takes three decimals or fewer, and otherwise the nearest whole one.
fn shorten(number: f64) -> f64 {
    let shown = defs::for_display(number);
    if (shown * 1000.0).round() / 1000.0 == shown { shown } else { number.round() }
}
