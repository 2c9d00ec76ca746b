//! Walking one body to a goal, and getting it going again when it sticks.

mod state;
mod steering;
mod stuck;

pub use state::FollowerState;
pub use steering::Neighbour;

use super::Planner;
use super::planner::{clamp_to_map, has_direct_path};
use crate::Tiles;
use glam::Vec2;
use rand::Rng;
use steering::Steering;
use stuck::StuckDetector;

/// A waypoint is reached within this many pixels.
const WAYPOINT_RADIUS: f32 = 4.0;

/// A body in trouble wanders at most this many tiles before it tries its goal again.
const DETOUR_TILES: f32 = 4.0;

/// Ticks to wait after a recovery that found nowhere to go.
const PAUSE_TICKS: u32 = 30;

/// One tick's facts about the body that a [`Follower`] leads.
#[derive(Clone, Copy, Debug)]
pub struct Walker<'a> {
    /// Where it really is.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// Where it is going. This may move.
    pub goal: Vec2,
    /// How near the goal is near enough, with no wall between.
    pub within: f32,
    /// How far it walks this tick. Zero while it may not move, and that time never counts as being stuck.
    pub step: f32,
    /// Whether it is this body's turn to improve a route that still works. Give each a turn about twice a second, on
    /// different ticks, so that a changed tile doesn't make them all plan at once.
    pub may_replan: bool,
    /// The bodies to steer round: those that it would touch within [`Walker::lookahead`].
    pub neighbours: &'a [Neighbour],
}

impl Walker<'_> {
    /// How far ahead it looks for other bodies.
    pub fn lookahead(&self) -> f32 {
        2.0 * self.radius + self.step
    }
}

/// What a body should do this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// Stay where it is.
    Stand,
    /// Walk, ending here. Walls have been allowed for, and the way may bend round one.
    Walk(Vec2),
    /// Appear here.
    Jump(Vec2),
}

/// How a journey stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Progress {
    /// On the way.
    #[default]
    Walking,
    /// At the goal, or as near as walls and other bodies allow.
    Arrived,
    /// Stuck or cut off, and going somewhere else before it tries again.
    Recovering,
}

/// How often bodies have needed help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Stuck {
    /// Times that one was stuck or had no path.
    pub recoveries: u32,
    /// Times that one was moved as a last resort.
    pub teleports: u32,
}

/// Leads one body. Keep it for as long as the body walks, whatever its goals, or it can't tell that the body is stuck.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    /// The waypoints left, last first. The last one stays when it is reached, in case the body is pushed off it.
    route: Vec<Vec2>,
    /// The goal and the walls that the route was planned for.
    planned: (Vec2, u64),
    /// The position, radius and walls with which the way to the next waypoint is known to be clear.
    clearance: Option<(Vec2, f32, u64)>,
    progress: Progress,
    pause_ticks: u32,
    steering: Steering,
    stuck_detector: StuckDetector,
}

/// What every step of one tick's decision needs.
struct Context<'a> {
    tiles: &'a Tiles,
    planner: &'a Planner,
    body: Walker<'a>,
}

impl Context<'_> {
    fn passable(&self, from: Vec2, to: Vec2) -> bool {
        self.tiles.passable(from, to, self.body.radius)
    }

    /// A route from the body's real position, last waypoint first, if every leg of it is clear.
    fn route_to(&self, goal: Vec2) -> Option<Vec<Vec2>> {
        let mut route = self.planner.route(self.tiles, self.body.at, goal, self.body.radius)?.waypoints;
        route.iter().try_fold(self.body.at, |from, &to| self.passable(from, to).then_some(to))?;
        route.reverse();
        Some(route)
    }
}

impl Follower {
    /// How the journey stands after the last `advance`.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// The waypoints left, in order.
    pub fn waypoints(&self) -> impl Iterator<Item = Vec2> {
        self.route.iter().rev().copied()
    }

    /// Decides one tick's movement.
    pub fn advance(
        &mut self,
        tiles: &Tiles,
        planner: &Planner,
        walker: Walker,
        rng: &mut impl Rng,
        counts: &mut Stuck,
    ) -> Stride {
        let context = Context { tiles, planner, body: Walker { goal: clamp_to_map(tiles, walker.goal), ..walker } };
        let Walker { at, goal, step, .. } = context.body;
        let had_arrived = self.progress == Progress::Arrived;
        if had_arrived {
            self.progress = Progress::Walking;
        }
        if at.distance(goal) <= walker.within.max(WAYPOINT_RADIUS) && tiles.passable(at, goal, 0.0) {
            self.route.clear();
            return self.arrive(goal);
        }
        if step <= 0.0 {
            return Stride::Stand;
        }
        if self.pause_ticks > 0 {
            self.pause_ticks -= 1;
            return Stride::Stand;
        }
        if !(self.keep_route(&context) || self.plan(&context)) {
            return self.recover(&context, 0, rng, counts);
        }
        if self.is_at_end(&context, had_arrived) {
            if self.progress == Progress::Walking {
                return self.arrive(self.planned.0);
            }
            // The detour is over.
            self.route.clear();
            return Stride::Stand;
        }
        match self.stuck_detector.observe(at, step, at.distance(self.route[self.route.len() - 1])) {
            Some(strikes) => self.recover(&context, strikes, rng, counts),
            None => Stride::Walk(self.walk(&context, rng)),
        }
    }

    fn arrive(&mut self, goal: Vec2) -> Stride {
        (self.progress, self.planned.0) = (Progress::Arrived, goal);
        self.stuck_detector.reset();
        Stride::Stand
    }

    fn is_at_end(&self, Context { tiles, body, .. }: &Context, had_arrived: bool) -> bool {
        let end = self.route[0];
        // It joins a queue only once it has tried to get round, or a mob would stand in single file.
        let settles = had_arrived || self.stuck_detector.is_stalled();
        let held_by = |other: &Neighbour| {
            (other.covers(end, body) || (settles && other.is_ahead_in_queue(end, body)))
                && tiles.passable(body.at, other.at, 0.0)
        };
        (self.route.len() == 1 && body.at.distance(end) <= WAYPOINT_RADIUS) || body.neighbours.iter().any(held_by)
    }

    /// Whether the route still serves, after such small repairs as need no search.
    fn keep_route(&mut self, context: &Context) -> bool {
        let Context { tiles, body, .. } = context;
        let Some(&end) = self.route.first() else { return false };
        let drift = self.planned.0.distance(body.goal);
        if drift > tiles.side().max(body.at.distance(body.goal) / 4.0) {
            return false;
        }
        if self.progress == Progress::Walking && (drift > 0.0 || self.planned.1 != tiles.walls_hash()) {
            let last_leg = self.route.len() == 1;
            if last_leg && has_direct_path(tiles, body.at, body.goal, body.radius) {
                self.set_route(vec![body.goal], Progress::Walking, context);
            } else if body.may_replan || (last_leg && body.at.distance(end) <= WAYPOINT_RADIUS) {
                return false;
            }
        }
        // A body that is where its last step should have left it, among the same walls, needs no second look.
        if self.clearance == Some((body.at, body.radius, tiles.walls_hash())) {
            return true;
        }
        // It has been pushed or has swerved, perhaps past a waypoint that another body is standing on.
        if let [.., after, _] = self.route[..]
            && context.passable(body.at, after)
        {
            self.next_waypoint();
            return true;
        }
        // A new plan knows nothing of bodies, and would lead straight back to the one that it is passing.
        self.steering.is_avoiding() || context.passable(body.at, self.route[self.route.len() - 1])
    }

    fn plan(&mut self, context: &Context) -> bool {
        context.route_to(context.body.goal).map(|route| self.set_route(route, Progress::Walking, context)).is_some()
    }

    fn set_route(&mut self, route: Vec<Vec2>, progress: Progress, Context { tiles, body, .. }: &Context) {
        if route.last() != self.route.last() {
            self.stuck_detector.new_waypoint();
        }
        (self.route, self.progress) = (route, progress);
        self.planned = (body.goal, tiles.walls_hash());
        self.clearance = Some((body.at, body.radius, tiles.walls_hash()));
    }

    fn next_waypoint(&mut self) {
        self.route.pop();
        self.stuck_detector.new_waypoint();
    }

    /// Spends the tick's step along the route, or round whoever is in the way.
    fn walk(&mut self, context: &Context, rng: &mut impl Rng) -> Vec2 {
        let Context { tiles, body, .. } = context;
        let on_course = !self.steering.is_avoiding();
        if let Some(heading) = self.steering.avoid(tiles, body, self.route[self.route.len() - 1], rng) {
            self.clearance = None;
            return tiles.slide(body.at, body.at + heading * body.step.min(2.0 * body.radius), body.radius);
        }
        let (mut at, mut left) = (body.at, body.step);
        loop {
            let waypoint = self.route[self.route.len() - 1];
            let distance = at.distance(waypoint);
            let to = if distance <= left { waypoint } else { at + (waypoint - at) * (left / distance) };
            (at, left) = (tiles.slide(at, to, body.radius), left - distance);
            match self.route[..] {
                [.., after, _] if at.distance(waypoint) <= WAYPOINT_RADIUS && context.passable(at, after) => {
                    self.next_waypoint()
                }
                // Standing on a waypoint with no way on, it must look again.
                _ if left >= 0.0 => {
                    self.route.truncate(usize::from(self.route.len() == 1));
                    break;
                }
                _ => break,
            }
            if left <= 0.0 {
                break;
            }
        }
        self.clearance = on_course.then_some((at, body.radius, tiles.walls_hash()));
        at
    }

    /// Gets a body going again. `strikes` is how often it has been stuck of late, or zero if it merely has no path.
    fn recover(&mut self, context: &Context, strikes: usize, rng: &mut impl Rng, counts: &mut Stuck) -> Stride {
        let Context { tiles, planner, body } = *context;
        let last_resort = strikes >= 3;
        counts.recoveries = counts.recoveries.saturating_add(1);
        self.route.clear();
        let blocked = |centre: &Vec2| !tiles.fits(body.at, body.radius) || !context.passable(body.at, *centre);
        let jump = planner.nearest_cell(tiles, body.at, body.radius).filter(|centre| last_resort || blocked(centre));
        if last_resort {
            counts.teleports = counts.teleports.saturating_add(1);
            self.stuck_detector = StuckDetector::default();
        }
        let context = Context { body: Walker { at: jump.unwrap_or(body.at), ..body }, ..*context };
        // A second strike shows that planning afresh was not enough.
        if strikes >= 2 || !self.plan(&context) {
            let within = if last_resort { f32::MAX } else { DETOUR_TILES * tiles.side() };
            let spot = planner.random_spot(tiles, context.body.at, body.radius, within, rng);
            let detour = spot
                .filter(|spot| spot.distance(context.body.at) > WAYPOINT_RADIUS)
                .and_then(|spot| context.route_to(spot));
            self.pause_ticks = if detour.is_some() { 0 } else { PAUSE_TICKS };
            self.set_route(detour.unwrap_or_default(), Progress::Recovering, &context);
        }
        jump.map_or(Stride::Stand, Stride::Jump)
    }
}
