//! Cuts a line that lasts into quads: dashes, links or plain lengths, of which only those that may be seen are kept.

use crate::draw::{Quad, Rect, WHITE, faded};
use defs::{Colour, Stroke};
use space::{Vec2, vec2};

/// No dash or link is shorter than this share of the view, so that a line makes a bounded number of quads.
const SHORTEST_PIECE: f32 = 1.0 / 600.0;
/// Where darkness may hide part of an unbroken line, it is tested at steps of this share of the view.
const SIGHT_STEP: f32 = 1.0 / 150.0;
/// The pieces of all lines that one frame looks at. The rest are not drawn.
pub(crate) const MAX_PIECES: usize = 50_000;

/// One line in this frame.
pub(crate) struct StrokeInstance<'a> {
    pub stroke: &'a Stroke,
    /// Its colour, with any tint.
    pub colour: Colour,
    /// Its sprite's frame.
    pub link: Option<Rect>,
    pub age: f32,
    /// The part of the world that is in view.
    pub visible: Rect,
    /// Whether a point can be seen, if the darkness may hide it.
    pub sees: Option<&'a dyn Fn(Vec2) -> bool>,
}

impl StrokeInstance<'_> {
    /// The quads of the line through `points`. Each piece that is looked at is taken from `budget`.
    pub fn quads(&self, points: &[Vec2], budget: &mut usize) -> Vec<Quad> {
        let mut pieces = Vec::new();
        let mut travelled = -self.age * self.stroke.speed;
        for pair in points.windows(2) {
            self.cut(pair[0], pair[1], travelled, budget, &mut pieces);
            travelled += pair[0].distance(pair[1]);
        }
        let width = self.stroke.width;
        let is_dashed = self.stroke.dash > 0.0;
        let line = move |[from, to]: [Vec2; 2], thickness: f32, colour: Colour| {
            let mut quad = Quad::line(from, to, thickness, colour);
            if is_dashed {
                // Round ends that reached past a dash would fill the gaps.
                quad.half[0] = from.distance(to) / 2.0;
            }
            quad
        };
        let lines = |thickness, colour| pieces.iter().map(move |&piece| line(piece, thickness, colour));

        let mut quads = Vec::new();
        if self.stroke.glows {
            let halos = lines(width * 4.0, faded(self.colour, 0.12)).chain(lines(width * 2.2, faded(self.colour, 0.2)));
            quads.extend(halos.map(|quad| quad.additive(true)));
        }
        if let Some(region) = self.link {
            quads.extend(pieces.iter().map(|&[from, to]| {
                let half = vec2(from.distance(to), width) / 2.0;
                Quad::image(region, from.midpoint(to), half, self.colour).turned((to - from).to_angle())
            }));
            return quads;
        }
        quads.extend(lines(width, self.colour));
        if self.stroke.glows {
            quads.extend(lines(width * 0.35, faded(WHITE, f32::from(self.colour.0[3]) / 255.0)));
        }
        quads
    }

    /// Adds the ends of each piece of one straight part, which starts `travelled` along the pattern.
    fn cut(&self, from: Vec2, to: Vec2, travelled: f32, budget: &mut usize, pieces: &mut Vec<[Vec2; 2]>) {
        let view = self.visible.size.max_element();
        let Some(heading) = (to - from).try_normalize() else { return };
        let (length, gap) = match self.link {
            Some(region) => (self.stroke.width * region.size.x / region.size.y, self.stroke.dash),
            None if self.stroke.dash > 0.0 => (self.stroke.dash, self.stroke.dash),
            None if self.sees.is_some() => (view * SIGHT_STEP, 0.0),
            None => (view * 4.0, 0.0),
        };
        let length = length.max(view * SHORTEST_PIECE);
        let period = length + gap;
        let near = self.visible.inset(-Vec2::splat(self.stroke.width * 2.0 + length.min(view)));
        let Some((enter, leave)) = span_within(near, from, heading, from.distance(to)) else { return };

        let first = enter - (travelled + enter).rem_euclid(period);
        let count = (((leave - first) / period).ceil() as usize).min(*budget);
        *budget -= count;
        let is_unbroken = self.link.is_none() && gap == 0.0;
        let mut joins_on = false;
        for start in (0..count).map(|index| first + index as f32 * period) {
            let [start, end] = [start.max(enter), (start + length).min(leave)];
            let ends = [start, end].map(|along| from + heading * along);
            let shows = start < end && self.sees.is_none_or(|sees| sees(ends[0].midpoint(ends[1])));
            match pieces.last_mut() {
                Some(last) if shows && joins_on => last[1] = ends[1],
                _ if shows => pieces.push(ends),
                _ => {}
            }
            joins_on = shows && is_unbroken;
        }
    }
}

/// How far along a line of `length` it enters `area` and leaves it, if it touches it.
fn span_within(area: Rect, from: Vec2, heading: Vec2, length: f32) -> Option<(f32, f32)> {
    let [a, b] = [area.min, area.max()].map(|corner| (corner - from) / heading);
    let enter = a.min(b).max_element().max(0.0);
    let leave = a.max(b).min_element().min(length);
    (enter < leave).then_some((enter, leave))
}
