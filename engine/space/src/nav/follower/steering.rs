//! Walking round other bodies.

use super::{Walker, stuck::Sample};
use crate::Tiles;
use crate::nav::grid::MOVES;
use glam::{Vec2, vec2};
use rand::{Rng, RngExt};
use smallvec::SmallVec;

/// The gap in pixels that a body tries to leave as it passes another.
const PASSING_GAP: f32 = 2.0;

/// A body is jammed when it has tried to walk `JAM_DISTANCE` pixels and made less than `MIN_HEADWAY`.
const JAM_DISTANCE: f32 = 20.0;
const MIN_HEADWAY: f32 = 8.0;

/// A body that may be in the way.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// Its centre.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// The way it means to go: a unit vector, or zero if it stands still.
    pub heading: Vec2,
    /// The goal that it is standing at, if it was sent to one and has arrived.
    pub arrived_at: Option<Vec2>,
}

impl Neighbour {
    /// Whether this body is touching a walker and stands on its goal.
    pub(super) fn covers(&self, goal: Vec2, walker: &Walker) -> bool {
        self.is_touching(walker) && self.at.distance(goal) < self.radius + walker.radius
    }

    /// Whether this body has arrived at the same goal as a walker's, and stands nearer to it than the walker does.
    pub(super) fn is_ahead_in_queue(&self, goal: Vec2, walker: &Walker) -> bool {
        self.arrived_at.is_some_and(|own| own.distance(goal) < self.radius + walker.radius)
            && self.at.distance(goal) < walker.at.distance(goal)
    }

    fn is_touching(&self, walker: &Walker) -> bool {
        self.at.distance(walker.at) <= self.radius + walker.radius + 2.0 * PASSING_GAP
    }
}

/// What a body remembers in order to get past others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    /// The way that it is turning to pass: 1 for right and -1 for left. It keeps to one side until the way is clear, so
    /// that it does not dither between two bodies.
    pub side: Option<f32>,
    /// Where it last made headway.
    pub headway: Sample,
    pub sidestep_direction: Vec2,
    /// How far it has yet to step aside.
    pub sidestep_distance: f32,
}

impl Steering {
    /// Whether it is part of the way round someone.
    pub fn is_avoiding(&self) -> bool {
        self.side.is_some() || self.sidestep_distance > 0.0
    }

    /// The heading to take instead of going straight at the waypoint, if a body is in the way and there is room to
    /// pass.
    pub fn avoid(&mut self, tiles: &Tiles, walker: &Walker, waypoint: Vec2, rng: &mut impl Rng) -> Option<Vec2> {
        self.give_way(tiles, walker, rng).or_else(|| self.go_round(tiles, walker, waypoint))
    }

    /// Steps aside from another walker that it is jammed against, as happens where two routes share a corner. The
    /// direction is partly random, because two walkers that follow one rule could mirror each other for ever.
    fn give_way(&mut self, tiles: &Tiles, walker: &Walker, rng: &mut impl Rng) -> Option<Vec2> {
        let Walker { at, radius, step, .. } = *walker;
        if at.distance(self.headway.position) > MIN_HEADWAY {
            self.headway = Sample { position: at, attempted: 0.0 };
        } else {
            self.headway.attempted += step;
        }
        if self.sidestep_distance <= 0.0 && self.headway.attempted > JAM_DISTANCE {
            let is_jammed_against = |other: &&Neighbour| other.heading != Vec2::ZERO && other.is_touching(walker);
            let other = walker.neighbours.iter().find(is_jammed_against)?;
            let towards = (other.at - at).normalize_or_zero();
            // The best direction has room, runs across the line to the other body, and does not approach it.
            let options = MOVES.into_iter().map(|step| {
                let direction = step.as_vec2().normalize();
                let moved = (tiles.slide(at, at + direction * 2.0 * radius, radius) - at) / (2.0 * radius);
                let score = moved.perp_dot(towards).abs() - moved.dot(towards).max(0.0) + rng.random::<f32>() * 0.7;
                (score, direction)
            });
            let (_, direction) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
            self.sidestep_direction = direction;
            self.sidestep_distance = radius * rng.random_range(0.5..2.0);
            self.headway.attempted = 0.0;
        }
        let left = self.sidestep_distance;
        self.sidestep_distance = (left - step).max(0.0);
        (left > 0.0).then_some(self.sidestep_direction)
    }

    /// The heading that passes the bodies ahead with the least turning, if any is in the way.
    fn go_round(&mut self, tiles: &Tiles, walker: &Walker, waypoint: Vec2) -> Option<Vec2> {
        let (ahead, left) = (waypoint - walker.at).normalize_and_length();
        let look = left.min(walker.lookahead());
        let last_side = self.side.take();
        let other = first_in_way(walker, ahead, look, &[])?;
        let offset = other.at - walker.at;
        // Two bodies that walk at each other both work out the same turn here, and so step opposite ways.
        let agreed = (other.heading.dot(offset) < 0.0).then(|| offset.perp_dot(ahead - other.heading) >= 0.0);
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
        let turns_fully = other.heading == Vec2::ZERO && distance >= apart && has_room(1.0);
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
