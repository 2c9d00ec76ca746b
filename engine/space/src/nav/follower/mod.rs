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

/// How long a body waits after a recovery that found nowhere to go.
const PAUSE_TICKS: u32 = 30;

/// One tick's facts about the body that a [`Follower`] leads.
#[derive(Clone, Copy, Debug)]
pub struct Walker<'a> {
    /// Its position.
    pub at: Vec2,
    /// Its radius.
    pub radius: f32,
    /// Where it is going. This may move.
    pub goal: Vec2,
    /// It has arrived when it is this near the goal, with no wall between.
    pub within: f32,
    /// How far it walks this tick. It is zero while the body may not move, and that time never counts as being stuck.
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

/// How a body is getting on with its walk.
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
    /// How many times a body was stuck or had no path.
    pub recoveries: u32,
    /// How many times a body was teleported as a last resort.
    pub teleports: u32,
}

/// Leads one body. Keep it for as long as the body walks, whatever its goals, or it can't tell that the body is stuck.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    /// The waypoints left, in reverse order. The final one stays when it is reached, in case the body is pushed off it.
    route: Vec<Vec2>,
    /// The goal that the route was planned for.
    planned_goal: Vec2,
    /// The hash of the walls that the route was planned among.
    planned_walls: u64,
    /// The conditions under which the way to the next waypoint is known to be clear.
    clearance: Option<Clearance>,
    progress: Progress,
    pause_ticks: u32,
    steering: Steering,
    stuck_detector: StuckDetector,
}

/// A body's position and radius, and the hash of the walls round it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Clearance {
    position: Vec2,
    radius: f32,
    walls: u64,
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

    /// The conditions of this tick, for a body at `position`.
    #[inline]
    fn clearance_at(&self, position: Vec2) -> Clearance {
        Clearance { position, radius: self.body.radius, walls: self.tiles.walls_hash() }
    }

    /// A route from the body's position, in reverse order, if every leg of it is clear.
    fn route_to(&self, goal: Vec2) -> Option<Vec<Vec2>> {
        let mut route = self.planner.route(self.tiles, self.body.at, goal, self.body.radius)?.waypoints;
        let mut from = self.body.at;
        for &to in &route {
            if !self.passable(from, to) {
                return None;
            }
            from = to;
        }
        route.reverse();
        Some(route)
    }
}

impl Follower {
    /// How the walk stood after the last `advance`.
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
                return self.arrive(self.planned_goal);
            }
            // The detour is over.
            self.route.clear();
            return Stride::Stand;
        }
        match self.stuck_detector.observe(at, step, at.distance(self.waypoint())) {
            Some(strikes) => self.recover(&context, strikes, rng, counts),
            None => Stride::Walk(self.walk(&context, rng)),
        }
    }

    /// The waypoint that the body is walking to. There must be a route.
    #[inline]
    fn waypoint(&self) -> Vec2 {
        self.route[self.route.len() - 1]
    }

    fn arrive(&mut self, goal: Vec2) -> Stride {
        self.progress = Progress::Arrived;
        self.planned_goal = goal;
        self.stuck_detector.reset();
        Stride::Stand
    }

    /// Whether the body is at the end of its route, or as near to it as other bodies allow.
    fn is_at_end(&self, Context { tiles, body, .. }: &Context, had_arrived: bool) -> bool {
        let end = self.route[0];
        // It waits behind others only once it has tried to get round them. Otherwise a mob would stand in single file.
        let settles = had_arrived || self.stuck_detector.is_stalled();
        let held_by = |other: &Neighbour| {
            (other.covers(end, body) || (settles && other.is_ahead_in_queue(end, body)))
                && tiles.passable(body.at, other.at, 0.0)
        };
        (self.route.len() == 1 && body.at.distance(end) <= WAYPOINT_RADIUS) || body.neighbours.iter().any(held_by)
    }

    /// Makes any repairs to the route that need no search, and returns whether the route can still be used.
    fn keep_route(&mut self, context: &Context) -> bool {
        let Context { tiles, body, .. } = context;
        let Some(&end) = self.route.first() else { return false };
        let drift = self.planned_goal.distance(body.goal);
        if drift > tiles.side().max(body.at.distance(body.goal) / 4.0) {
            return false;
        }
        if self.progress == Progress::Walking && (drift > 0.0 || self.planned_walls != tiles.walls_hash()) {
            let last_leg = self.route.len() == 1;
            if last_leg && has_direct_path(tiles, body.at, body.goal, body.radius) {
                self.set_route(vec![body.goal], Progress::Walking, context);
            } else if body.may_replan || (last_leg && body.at.distance(end) <= WAYPOINT_RADIUS) {
                return false;
            }
        }
        // If the body is where its last step should have left it, among the same walls, its way is still clear.
        if self.clearance == Some(context.clearance_at(body.at)) {
            return true;
        }
        // It has been pushed or has swerved, perhaps past a waypoint that another body is standing on.
        if let [.., after, _] = self.route[..]
            && context.passable(body.at, after)
        {
            self.pass_waypoint();
            return true;
        }
        // The planner ignores bodies, so a new route would lead straight back to the one that this body is passing.
        self.steering.is_avoiding() || context.passable(body.at, self.waypoint())
    }

    /// Plans a new route to the goal, and returns whether there is one.
    fn plan(&mut self, context: &Context) -> bool {
        let Some(route) = context.route_to(context.body.goal) else { return false };
        self.set_route(route, Progress::Walking, context);
        true
    }

    fn set_route(&mut self, route: Vec<Vec2>, progress: Progress, context: &Context) {
        if route.last() != self.route.last() {
            self.stuck_detector.new_waypoint();
        }
        self.route = route;
        self.progress = progress;
        self.planned_goal = context.body.goal;
        self.planned_walls = context.tiles.walls_hash();
        self.clearance = Some(context.clearance_at(context.body.at));
    }

    fn pass_waypoint(&mut self) {
        self.route.pop();
        self.stuck_detector.new_waypoint();
    }

    /// Walks one tick's step along the route, or round whoever is in the way, and returns where that ends.
    fn walk(&mut self, context: &Context, rng: &mut impl Rng) -> Vec2 {
        let Context { tiles, body, .. } = context;
        let on_course = !self.steering.is_avoiding();
        if let Some(heading) = self.steering.avoid(tiles, body, self.waypoint(), rng) {
            self.clearance = None;
            return tiles.slide(body.at, body.at + heading * body.step.min(2.0 * body.radius), body.radius);
        }
        let mut at = body.at;
        let mut left = body.step;
        loop {
            let waypoint = self.waypoint();
            let distance = at.distance(waypoint);
            let to = if distance <= left { waypoint } else { at + (waypoint - at) * (left / distance) };
            at = tiles.slide(at, to, body.radius);
            left -= distance;
            if let [.., after, _] = self.route[..]
                && at.distance(waypoint) <= WAYPOINT_RADIUS
                && context.passable(at, after)
            {
                self.pass_waypoint();
            } else {
                // A body that has reached a waypoint, and has no clear way to the next, must plan again.
                if left >= 0.0 && self.route.len() > 1 {
                    self.route.clear();
                }
                break;
            }
            if left <= 0.0 {
                break;
            }
        }
        self.clearance = on_course.then(|| context.clearance_at(at));
        at
    }

    /// Gets a body going again. `strikes` is how often it has been stuck recently, or zero if it only has no path.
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
