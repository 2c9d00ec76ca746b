//! Pushing through when steering is not enough.
//!
//! Bodies that press into one gap can lock each other in place, however long they push. So of those that are held up
//! together, only the foremost pushes harder, and the rest queue behind it.

use super::{Bearing, Neighbour, Walker};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// Headway is judged after every so many ticks.
pub const JUDGED_TICKS: u8 = 10;

/// A body is held up if it gains less than this share of what it tried to walk.
const MIN_HEADWAY: f32 = 0.45;

/// Two bodies are squeezed together if they are apart by less than this share of their two radii.
const SQUEEZED: f32 = 0.6;

/// A body is past another when it is this many pixels beyond its middle.
const PAST: f32 = 2.0;

/// Bodies that queue behind each other in a ring count their places up without end. One that gets this far goes first.
pub const LONGEST_QUEUE: u8 = 24;

/// How hard a body pushes. Each level makes it count as four times heavier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Effort(u8);

impl Effort {
    /// That of a body which nothing holds up.
    pub const NONE: Self = Self(0);
    /// The most that is used against a foe, and before a way round is looked for.
    pub const NUDGE: Self = Self(1);
    /// The most of all.
    pub const UTMOST: Self = Self(5);

    /// What multiplies the body's mass.
    pub fn factor(self) -> f32 {
        (1 << (2 * self.min(Self::UTMOST).0)) as f32
    }

    /// The next level, but no more than `limit`.
    pub fn raised(self, limit: Self) -> Self {
        Self(self.0.saturating_add(1)).min(limit)
    }
}

/// What comes of a body's pushing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Headway {
    /// It is moving, or queueing, or has yet to push as hard as it may.
    Hopeful,
    /// An obstacle has not given way to a nudge.
    Obstructed,
    /// It is held up, and may push no harder.
    Stopped,
}

/// How a body's headway among others stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pushing {
    pub effort: Effort,
    /// Whether it is slipping past another body.
    pub is_slipping: bool,
    /// How many bodies it is queueing behind.
    pub place_in_queue: u8,
    /// Where it was when its headway was last judged, how many ticks ago that was, and how far it has tried to walk.
    pub from: Vec2,
    pub ticks: u8,
    pub attempted: f32,
    /// The sum of the steps that it has tried to take.
    pub intended: Vec2,
}

impl Pushing {
    /// Judges the body's headway if that is due.
    ///
    /// `is_circling` says that it has come no nearer to where it is going for a while, however much it has moved.
    pub fn observe(&mut self, walker: &Walker, own: Bearing, is_circling: bool) -> Headway {
        if walker.neighbours.is_empty() {
            *self = Self::default();
        }
        if self.ticks < JUDGED_TICKS {
            return Headway::Hopeful;
        }
        self.ticks = 0;
        let gain = (walker.at - self.from).dot(self.intended.normalize_or_zero());
        self.judge(walker, own, is_circling || gain < MIN_HEADWAY * self.attempted)
    }

    /// Decides whether the body slips past another, which it does in a narrow place when one of them belongs there.
    /// Neither would gain by backing out, since it would have to come back the same way.
    pub fn consider_slipping(&mut self, walker: &Walker, own: Bearing, is_in_narrows: bool) {
        let touching = || walker.neighbours.iter().filter(|other| other.is_touching(walker));
        let meets = |other: &Neighbour| {
            (own.is_returning || other.bearing.is_returning)
                && other.bearing.heading.dot(own.heading) < -0.5
                && (other.at - walker.at).dot(own.heading) > 0.0
        };
        // Once it has begun, it goes on until it is past the middle of whoever it overlaps.
        let is_amid = |other: &Neighbour| {
            let offset = other.at - walker.at;
            offset.length() < other.radius + walker.radius && offset.dot(own.heading) > -PAST
        };
        let wants_to = (is_in_narrows && touching().any(meets))
            || (self.is_slipping
                && touching().any(|other| other.bearing.heading.dot(own.heading) < 0.5 && is_amid(other)));
        self.is_slipping =
            wants_to && touching().all(|other| !other.is_foe && other.obstacle.is_none_or(|it| !it.is_immovable));
    }

    /// Notes that the body tries to step to `to`.
    pub fn note_step(&mut self, walker: &Walker, to: Vec2) {
        if walker.neighbours.is_empty() {
            return;
        }
        if self.ticks == 0 {
            *self = Self { from: walker.at, attempted: 0.0, intended: Vec2::ZERO, ..*self };
        }
        self.ticks += 1;
        self.attempted += walker.step;
        self.intended += to - walker.at;
    }

    fn judge(&mut self, walker: &Walker, own: Bearing, is_held_up: bool) -> Headway {
        let touching = || walker.neighbours.iter().filter(|other| other.is_touching(walker));
        let in_front = || touching().filter(|other| (other.at - walker.at).dot(own.heading) > 0.0);
        self.place_in_queue = 0;
        if !is_held_up {
            // It keeps pushing for as long as there is something to push, or to squeeze past.
            let is_squeezing =
                touching().any(|other| other.at.distance(walker.at) < SQUEEZED * (other.radius + walker.radius));
            if !is_squeezing && in_front().all(|other| other.goes_before(walker, own)) {
                self.effort = Effort::NONE;
            }
            return Headway::Hopeful;
        }
        // One that has begun to push keeps its place, or two would take turns and neither get through.
        let is_first = |other: &&Neighbour| match other.bearing.effort.cmp(&self.effort) {
            Ordering::Equal => other.goes_before(walker, own) || other.has_arrived_first(walker.goal, walker),
            order => order == Ordering::Greater,
        };
        let ahead = touching().filter(is_first).map(|other| other.bearing.place_in_queue).min();
        if let Some(place) = ahead.filter(|&place| place < LONGEST_QUEUE) {
            self.place_in_queue = place + 1;
            self.effort = Effort::NONE;
            return Headway::Hopeful;
        }
        let resists = |other: &Neighbour| {
            let is_dead_ahead = (other.at - walker.at).normalize_or_zero().dot(own.heading) > 0.5;
            other.is_foe || (is_dead_ahead && other.obstacle.is_some_and(|obstacle| obstacle.is_immovable))
        };
        let before = self.effort;
        self.effort = before.raised(if in_front().any(resists) { Effort::NUDGE } else { Effort::UTMOST });
        if before == self.effort {
            Headway::Stopped
        } else if before == Effort::NUDGE && in_front().any(|other| other.obstacle.is_some()) {
            Headway::Obstructed
        } else {
            Headway::Hopeful
        }
    }
}
