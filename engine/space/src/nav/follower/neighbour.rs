//! What a walker knows of the bodies round it.

use super::{Effort, Walker};
use crate::nav::Obstacle;
use glam::Vec2;

/// The gap in pixels that a body tries to leave as it passes another.
pub(super) const PASSING_GAP: f32 = 2.0;

/// A body that may be in the way.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// Its centre.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// Whether it is on another side than the walker.
    pub is_foe: bool,
    /// What it is as an obstacle, if it is one to the walker.
    pub obstacle: Option<Obstacle>,
    /// What it is doing.
    pub bearing: Bearing,
}

/// What others can tell of a body's walk. The default is that of one which stands idle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bearing {
    /// The way it means to go: a unit vector, or zero if it stands still.
    pub heading: Vec2,
    /// The goal that it is standing at, if it was sent to one and has arrived.
    pub arrived_at: Option<Vec2>,
    /// Its goal, if it was sent to one.
    pub(super) goal: Option<Vec2>,
    /// Whether it had arrived there, and has been pushed off.
    pub(super) is_returning: bool,
    /// The way it will go once those with the right of way have passed, if it is waiting for them.
    pub(super) waiting_to_go: Option<Vec2>,
    /// Its rank, if it is following a route. Of two that meet head-on, the higher pushes through.
    pub(super) rank: Option<u64>,
    pub(super) effort: Effort,
    /// The last place where obstacles stopped it.
    pub(super) blocked_at: Option<Vec2>,
    /// How many bodies it is queueing behind.
    pub(super) place_in_queue: u8,
}

impl Bearing {
    /// That of a body which was sent to `goal`, and has arrived.
    pub fn arrived(goal: Vec2) -> Self {
        Self { arrived_at: Some(goal), goal: Some(goal), ..Self::default() }
    }

    /// Whether the body stands still, and is not just waiting its turn.
    pub fn is_idle(&self) -> bool {
        self.heading == Vec2::ZERO && self.waiting_to_go.is_none()
    }

    /// That of a body which is steered, and follows no route.
    pub fn steered(heading: Vec2) -> Self {
        Self { heading: heading.normalize_or_zero(), ..Self::default() }
    }
}

impl Walker<'_> {
    /// Whether it is up against an obstacle, and could back away. One that is wedged between two is simply stuck.
    pub(super) fn is_barred(&self) -> bool {
        let is_close = |obstacle: &Obstacle| obstacle.at.distance(self.at) < obstacle.radius + 2.0 * self.radius;
        let close = || self.neighbours.iter().filter_map(|other| other.obstacle).filter(is_close);
        let immovable = || close().filter(|it| it.is_immovable).map(|it| (it.at - self.at).normalize_or_zero());
        let is_wedged = immovable().any(|one| immovable().any(|other| one.dot(other) < -0.8));
        !is_wedged && self.neighbours.iter().any(|other| other.obstacle.is_some() && other.is_touching(self))
    }
}

impl Neighbour {
    pub(super) fn is_touching(&self, walker: &Walker) -> bool {
        self.at.distance(walker.at) <= self.radius + walker.radius + 2.0 * PASSING_GAP
    }

    /// Whether this body is touching a walker and stands on its goal, and is not about to leave.
    pub(super) fn covers(&self, goal: Vec2, walker: &Walker) -> bool {
        let is_on_goal = |place: Vec2| place.distance(goal) < self.radius + walker.radius;
        self.is_touching(walker) && is_on_goal(self.at) && self.bearing.goal.is_none_or(is_on_goal)
    }

    /// Whether this body has arrived at the same goal as a walker's, and stands nearer to it than the walker does.
    pub(super) fn has_arrived_first(&self, goal: Vec2, walker: &Walker) -> bool {
        self.bearing.arrived_at.is_some_and(|own| own.distance(goal) < self.radius + walker.radius)
            && self.at.distance(goal) < walker.at.distance(goal)
    }

    /// Whether this body stands just ahead of a walker, waiting to go the same way.
    pub(super) fn waits_ahead(&self, walker: &Walker, heading: Vec2) -> bool {
        self.bearing.waiting_to_go.is_some_and(|way| way.dot(heading) > 0.5)
            && (self.at - walker.at).normalize_or_zero().dot(heading) > 0.5
            && self.is_touching(walker)
    }

    /// Whether this body is to go before a walker with the bearing `own`. Of two that follow routes, exactly one is.
    pub(super) fn goes_before(&self, walker: &Walker, own: Bearing) -> bool {
        if self.bearing.rank.is_none() {
            return false;
        }
        let is_same_way = self.bearing.heading.dot(own.heading) > -0.5;
        let lead = if is_same_way { (self.at - walker.at).dot(self.bearing.heading + own.heading) } else { 0.0 };
        (lead, self.bearing.rank, self.at.to_array()) > (0.0, own.rank, walker.at.to_array())
    }
}
