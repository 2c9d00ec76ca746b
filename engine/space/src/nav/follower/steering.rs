//! Walking round other bodies.

use super::{Neighbour, Walker, neighbour::PASSING_GAP};
use crate::Tiles;
use glam::{Vec2, vec2};
use smallvec::SmallVec;

/// What a body remembers in order to get past others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    /// The way that it is turning to pass: 1 for right and -1 for left. It keeps to one side until the way is clear, so
    /// that it does not dither between two bodies.
    pub side: Option<f32>,
}

impl Steering {
    /// Whether it is part of the way round someone.
    pub fn is_avoiding(&self) -> bool {
        self.side.is_some()
    }

    /// The heading that passes the bodies ahead with the least turning, if any is in the way.
    pub fn go_round(&mut self, tiles: &Tiles, walker: &Walker, waypoint: Vec2) -> Option<Vec2> {
        let (ahead, left) = (waypoint - walker.at).normalize_and_length();
        let look = left.min(walker.lookahead());
        let last_side = self.side.take();
        let other = first_in_way(walker, ahead, look, &[])?;
        let offset = other.at - walker.at;
        // Two bodies that walk at each other both work out the same turn here, and so step opposite ways.
        let agreed =
            (other.bearing.heading.dot(offset) < 0.0).then(|| offset.perp_dot(ahead - other.bearing.heading) >= 0.0);
        let sides = [1.0, -1.0].into_iter().filter(|&side| agreed.is_none_or(|positive| positive == (side > 0.0)));
        let options = sides.filter_map(|side| {
            let heading = passing_heading(tiles, walker, ahead, look, side)?;
            let score = heading.dot(ahead) + if last_side == Some(side) { 2.0 } else { 0.0 };
            Some((score, side, heading))
        });
        let (_, side, heading) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.side = Some(side);
        Some(heading)
    }
}

/// Turns to one side until no body is in the way. Returns `None` if that means turning back or squeezing against a
/// wall.
fn passing_heading(tiles: &Tiles, walker: &Walker, ahead: Vec2, look: f32, side: f32) -> Option<Vec2> {
    let mut heading = ahead;
    let mut passed = SmallVec::<[Vec2; 4]>::new();
    for _ in 0..4 {
        let Some(other) = first_in_way(walker, heading, look, &passed) else { return Some(heading) };
        passed.push(other.at);
        let (towards, distance) = (other.at - walker.at).normalize_and_length();
        let apart = other.radius + walker.radius;
        // The heading that just clears the other body, turning by no more than the angle whose sine is `max_sine`.
        let turned = |max_sine: f32| {
            let sine = ((apart + PASSING_GAP) / distance).min(max_sine);
            towards.rotate(vec2((1.0 - sine * sine).sqrt(), sine * side))
        };
        // Bodies give a little, so it only turns fully aside for one that stands still with room to spare. Otherwise it
        // keeps pressing forward, which opens a gap that is slightly too narrow.
        let has_room = |share: f32| tiles.fits(other.at + turned(1.0).perp() * (side * apart * share), walker.radius);
        let turns_fully = other.bearing.heading == Vec2::ZERO && distance >= apart && has_room(1.0);
        heading = turned(if turns_fully { 1.0 } else { 0.9 });
        if heading.dot(ahead) < -0.5 || !has_room(0.75) {
            return None;
        }
    }
    None
}

/// The nearest body that the walker would touch within `look` of walking, of those it has not yet turned for.
fn first_in_way<'a>(walker: &Walker<'a>, heading: Vec2, look: f32, passed: &[Vec2]) -> Option<&'a Neighbour> {
    let in_way = walker.neighbours.iter().filter(|other| !passed.contains(&other.at)).filter_map(|other| {
        let offset = other.at - walker.at;
        let apart = other.radius + walker.radius;
        let along = offset.dot(heading);
        let would_touch = along > 0.01 && offset.distance_squared(heading * along.min(look)) < apart * apart;
        would_touch.then_some((along, other))
    });
    in_way.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
}
