//! Walking round other bodies.

use super::Walker;
use crate::Tiles;
use glam::{Vec2, vec2};

/// The gap in pixels that a body tries to leave as it passes another.
const BERTH: f32 = 2.0;

/// A body that may be in the way.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// Its centre.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// The goal that it is standing at, if it was sent to one and has arrived.
    pub arrived_at: Option<Vec2>,
}

impl Neighbour {
    /// Whether this body keeps a walker from getting any nearer to its goal, by standing on it or queuing for it.
    pub(super) fn holds(&self, goal: Vec2, walker: &Walker) -> bool {
        let (apart, its_gap) = (self.radius + walker.radius, self.at.distance(goal));
        let queuing =
            self.arrived_at.is_some_and(|own| own.distance(goal) < apart) && its_gap < walker.at.distance(goal);
        (its_gap < apart || queuing) && self.at.distance(walker.at) <= apart + 2.0 * BERTH
    }
}

/// Which hand a body passes on. It keeps to one until the way is clear, so as not to dither between two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    hand: Option<f32>,
}

impl Steering {
    /// The way to walk in place of straight at the waypoint, if a body is in the way and there is room to pass.
    pub fn swerve(&mut self, tiles: &Tiles, walker: &Walker, waypoint: Vec2) -> Option<Vec2> {
        let (ahead, left) = (waypoint - walker.at).normalize_and_length();
        let look = left.min(walker.lookahead());
        let last_hand = self.hand.take();
        first_in_way(walker, ahead, look)?;
        let options = [1.0, -1.0].into_iter().filter_map(|hand| {
            let heading = pass(tiles, walker, ahead, look, hand)?;
            // Two that meet head on both lean the same way, and so miss each other.
            Some((heading.dot(ahead) + hand * 0.01 + if last_hand == Some(hand) { 2.0 } else { 0.0 }, hand, heading))
        });
        let (_, hand, heading) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.hand = Some(hand);
        Some(heading)
    }
}

/// Turns to one hand until no body is in the way, unless that means turning back or squeezing against a wall.
fn pass(tiles: &Tiles, walker: &Walker, ahead: Vec2, look: f32, hand: f32) -> Option<Vec2> {
    let mut heading = ahead;
    for _ in 0..4 {
        let Some(other) = first_in_way(walker, heading, look) else { return Some(heading) };
        let (towards, distance) = (other.at - walker.at).normalize_and_length();
        let apart = other.radius + walker.radius;
        let sine = ((apart + BERTH) / distance).min(1.0);
        heading = towards.rotate(vec2((1.0 - sine * sine).sqrt(), sine * hand));
        // Bodies give a little, so a gap that is slightly too narrow will do.
        let abreast = other.at + heading.perp() * (hand * apart * 0.75);
        if heading.dot(ahead) < -0.5 || !tiles.fits(abreast, walker.radius) {
            return None;
        }
    }
    None
}

/// The nearest body that the walker would touch within `look` of walking.
fn first_in_way<'a>(walker: &Walker<'a>, heading: Vec2, look: f32) -> Option<&'a Neighbour> {
    let in_way = walker.neighbours.iter().filter_map(|other| {
        let (offset, apart) = (other.at - walker.at, other.radius + walker.radius);
        let along = offset.dot(heading);
        (along > 0.01 && offset.distance_squared(heading * along.min(look)) < apart * apart).then_some((along, other))
    });
    in_way.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}
