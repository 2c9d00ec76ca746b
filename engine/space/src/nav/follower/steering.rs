//! Walking round other bodies.

use super::Walker;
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
    /// Whether this body is beside a walker and stands on its goal.
    pub(super) fn covers(&self, goal: Vec2, walker: &Walker) -> bool {
        self.is_touching(walker) && self.at.distance(goal) < self.radius + walker.radius
    }

    /// Whether this body got nearer than a walker to the same goal before it had to stop.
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
    /// Which hand it passes on. It keeps to one until the way is clear, so as not to dither between two bodies.
    pub side: Option<f32>,
    /// Where it last made headway, and how far it has tried to walk since.
    pub headway: (Vec2, f32),
    /// The way that it is stepping aside, and how far it has yet to.
    pub sidestep: (Vec2, f32),
}

impl Steering {
    /// Whether it is part of the way round someone.
    pub fn is_avoiding(&self) -> bool {
        self.side.is_some() || self.sidestep.1 > 0.0
    }

    /// The way to walk in place of straight at the waypoint, if a body is in the way and there is room to pass.
    pub fn avoid(&mut self, tiles: &Tiles, walker: &Walker, waypoint: Vec2, rng: &mut impl Rng) -> Option<Vec2> {
        self.give_way(tiles, walker, rng).or_else(|| self.go_round(tiles, walker, waypoint))
    }

    /// Steps aside from another walker that it is jammed against, as happens where two routes share a corner. Chance
    /// decides who goes where, since any rule can be mirrored by the other.
    fn give_way(&mut self, tiles: &Tiles, walker: &Walker, rng: &mut impl Rng) -> Option<Vec2> {
        let Walker { at, radius, step, .. } = *walker;
        self.headway =
            if at.distance(self.headway.0) > MIN_HEADWAY { (at, 0.0) } else { (self.headway.0, self.headway.1 + step) };
        if self.sidestep.1 <= 0.0 && self.headway.1 > JAM_DISTANCE {
            let other =
                walker.neighbours.iter().find(|other| other.heading != Vec2::ZERO && other.is_touching(walker))?;
            let towards = (other.at - at).normalize_or_zero();
            let options = MOVES.into_iter().map(|direction| {
                let direction = direction.as_vec2().normalize();
                let moved = (tiles.slide(at, at + direction * 2.0 * radius, radius) - at) / (2.0 * radius);
                (moved.perp_dot(towards).abs() - moved.dot(towards).max(0.0) + rng.random::<f32>() * 0.7, direction)
            });
            let (_, direction) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
            (self.sidestep, self.headway.1) = ((direction, radius * rng.random_range(0.5..2.0)), 0.0);
        }
        let (direction, left) = self.sidestep;
        self.sidestep.1 = (left - step).max(0.0);
        (left > 0.0).then_some(direction)
    }

    fn go_round(&mut self, tiles: &Tiles, walker: &Walker, waypoint: Vec2) -> Option<Vec2> {
        let (ahead, left) = (waypoint - walker.at).normalize_and_length();
        let look = left.min(walker.lookahead());
        let last_side = self.side.take();
        let other = first_in_way(walker, ahead, look, &[])?;
        let offset = other.at - walker.at;
        // Two that walk at each other both work out this same hand, and so step to opposite sides.
        let agreed = (other.heading.dot(offset) < 0.0).then(|| offset.perp_dot(ahead - other.heading) >= 0.0);
        let sides = [1.0, -1.0].into_iter().filter(|&side| agreed.is_none_or(|positive| positive == (side > 0.0)));
        let options = sides.filter_map(|side| {
            let heading = passing_heading(tiles, walker, ahead, look, side)?;
            Some((heading.dot(ahead) + if last_side == Some(side) { 2.0 } else { 0.0 }, side, heading))
        });
        let (_, side, heading) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.side = Some(side);
        Some(heading)
    }
}

/// Turns to one hand until no body is in the way, unless that means turning back or squeezing against a wall.
fn passing_heading(tiles: &Tiles, walker: &Walker, ahead: Vec2, look: f32, side: f32) -> Option<Vec2> {
    let (mut heading, mut passed) = (ahead, SmallVec::<[Vec2; 4]>::new());
    for _ in 0..4 {
        let Some(other) = first_in_way(walker, heading, look, &passed) else { return Some(heading) };
        passed.push(other.at);
        let (towards, distance) = (other.at - walker.at).normalize_and_length();
        let apart = other.radius + walker.radius;
        let turned = |most: f32| {
            let sine = ((apart + PASSING_GAP) / distance).min(most);
            towards.rotate(vec2((1.0 - sine * sine).sqrt(), sine * side))
        };
        // Bodies give a little, so it only turns fully aside for one that stands still with room to spare. Otherwise it
        // keeps pressing forward, which opens a gap that is slightly too narrow.
        let has_room = |share: f32| tiles.fits(other.at + turned(1.0).perp() * (side * apart * share), walker.radius);
        heading = turned(if other.heading == Vec2::ZERO && distance >= apart && has_room(1.0) { 1.0 } else { 0.9 });
        if heading.dot(ahead) < -0.5 || !has_room(0.75) {
            return None;
        }
    }
    None
}

/// The nearest body that the walker would touch within `look` of walking, of those it has not yet turned for.
fn first_in_way<'a>(walker: &Walker<'a>, heading: Vec2, look: f32, passed: &[Vec2]) -> Option<&'a Neighbour> {
    let in_way = walker.neighbours.iter().filter(|other| !passed.contains(&other.at)).filter_map(|other| {
        let (offset, apart) = (other.at - walker.at, other.radius + walker.radius);
        let along = offset.dot(heading);
        (along > 0.01 && offset.distance_squared(heading * along.min(look)) < apart * apart).then_some((along, other))
    });
    in_way.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}
