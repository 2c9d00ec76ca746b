//! Walking one body to a goal, and getting it going again when it sticks.

mod neighbour;
mod plan;
mod planning;
mod pushing;
mod state;
mod steering;
mod stuck;

pub use neighbour::{Bearing, Neighbour};
pub use pushing::Effort;
pub use state::FollowerState;

use super::planner::clamp_to_map;
use super::traffic::{Courtesy, Precedence};
use super::{Change, Obstacle, Planner, PlanningBudget, Terrain};
use glam::Vec2;
use plan::Plan;
use planning::Readiness;
use pushing::{Headway, Pushing};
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

/// What a [`Follower`] leads its body through.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The map, as the body finds it.
    pub terrain: Terrain<'a>,
    /// What plans routes over that.
    pub planner: &'a Planner,
    /// Finds the obstacles in the neighbourhood of a place.
    pub obstacles_near: &'a dyn Fn(Vec2) -> Vec<Obstacle>,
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
    /// Take the link with this index, and come out here.
    Cross(usize, Vec2),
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
    plan: Plan,
    /// How many ticks it has waited for its turn to plan.
    ticks_waited: u32,
    /// The places where obstacles have stopped it on this walk, the latest first.
    blocked_at: Vec<Vec2>,
    /// The conditions under which the way to the next waypoint is known to be clear.
    clearance: Option<Clearance>,
    progress: Progress,
    pause_ticks: u32,
    steering: Steering,
    pushing: Pushing,
    pub(super) precedence: Precedence,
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
    terrain: Terrain<'a>,
    planner: &'a Planner,
    obstacles_near: &'a dyn Fn(Vec2) -> Vec<Obstacle>,
    body: Walker<'a>,
}

impl Context<'_> {
    fn passable(&self, from: Vec2, to: Vec2) -> bool {
        self.terrain.tiles.passable(from, to, self.body.radius)
    }
}

impl Follower {
    /// How the walk stood after the last `advance`.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// The waypoints left, in order.
    pub fn waypoints(&self) -> impl Iterator<Item = Vec2> {
        self.plan.legs.iter().rev().map(|leg| leg.to)
    }

    /// The ends of each leg that a body at `at` has yet to walk, up to its next link.
    pub(super) fn legs(&self, at: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.plan.segments(at).map_while(|(from, to, is_link)| (!is_link).then_some((from, to)))
    }

    /// How hard the body pushes.
    pub fn effort(&self) -> Effort {
        self.pushing.effort
    }

    /// What others can tell of the walk of a body at `at`, which is free to move and has not arrived.
    pub fn bearing(&self, at: Vec2) -> Bearing {
        let Some(waypoint) = self.waypoints().next() else { return Bearing::default() };
        let towards = |target: Vec2| (target - at).normalize_or_zero();
        let standing = Bearing {
            goal: Some(self.plan.goal),
            is_returning: self.precedence.is_returning,
            blocked_at: self.blocked_at.first().copied(),
            ..Bearing::default()
        };
        let target = match self.precedence.courtesy {
            Some(Courtesy::Wait) => return Bearing { waiting_to_go: Some(towards(waypoint)), ..standing },
            Some(Courtesy::StepAside(refuge)) => refuge,
            None => waypoint,
        };
        let Pushing { effort, place_in_queue, .. } = self.pushing;
        Bearing { heading: towards(target), rank: Some(self.precedence.rank()), effort, place_in_queue, ..standing }
    }

    /// Takes account of changes to the terrain, which has them all already. Each change must be told once.
    pub fn notice(&mut self, terrain: Terrain, at: Vec2, radius: f32, changes: &[Change]) {
        self.plan.notice(terrain, at, radius, self.progress == Progress::Recovering, changes);
    }

    /// Has it give way to no one, since it takes no part in [`direct_traffic`](super::direct_traffic).
    pub fn leave_traffic(&mut self) {
        self.precedence = Precedence::default();
    }

    /// Whether the body is slipping past another, and so should not be solid.
    pub fn is_slipping(&self) -> bool {
        self.pushing.is_slipping
    }

    /// Has it plan again at its next turn.
    pub fn outdate(&mut self) {
        self.plan.saving = plan::OUTDATED;
    }

    /// Decides one tick's movement.
    pub fn advance(
        &mut self,
        Surroundings { terrain, planner, obstacles_near }: Surroundings,
        walker: Walker,
        budget: &mut PlanningBudget,
        rng: &mut impl Rng,
        counts: &mut Stuck,
    ) -> Stride {
        let body = Walker { goal: clamp_to_map(terrain.tiles, walker.goal), ..walker };
        let context = Context { terrain, planner, obstacles_near, body };
        let had_arrived = self.progress == Progress::Arrived;
        if had_arrived {
            self.progress = Progress::Walking;
        }
        if body.at.distance(body.goal) <= body.within.max(WAYPOINT_RADIUS)
            && terrain.tiles.passable(body.at, body.goal, 0.0)
        {
            self.plan = Plan { goal: body.goal, ..Plan::default() };
            return self.arrive();
        }
        if body.step <= 0.0 {
            return self.stand();
        }
        if self.pause_ticks > 0 {
            self.pause_ticks -= 1;
            return self.stand();
        }
        match self.get_ready(&context, budget) {
            Readiness::Ready => {}
            Readiness::Waiting => return self.stand(),
            Readiness::CutOff => return self.recover(&context, 0, budget, rng, counts),
        }
        if self.is_at_end(&context, had_arrived) {
            if self.progress == Progress::Walking {
                return self.arrive();
            }
            // The detour is over.
            self.plan.legs.clear();
            return self.stand();
        }
        if let Some(stride) = self.take_link(&context).or_else(|| self.give_way(&context)) {
            counts.recoveries = counts.recoveries.saturating_add(self.precedence.take_overdue().into());
            return stride;
        }

        let bearing = self.bearing(body.at);
        let headway = self.pushing.observe(&body, bearing, self.stuck_detector.is_circling());
        self.learn_of_obstacles(&context, headway);
        self.pushing.consider_slipping(&body, bearing, self.precedence.is_in_narrows);
        // Only the body at the head of a queue is stuck.
        if self.pushing.place_in_queue > 0
            && !body.neighbours.iter().any(|other| other.has_arrived_first(body.goal, &body))
        {
            self.stuck_detector.reset();
        } else if let Some(strikes) = self.stuck_detector.observe(body.at, body.step, self.plan.length_from(body.at)) {
            return self.recover(&context, strikes, budget, rng, counts);
        }
        let to = self.walk(&context);
        self.pushing.note_step(&body, to);
        Stride::Walk(to)
    }

    fn stand(&mut self) -> Stride {
        self.pushing = Pushing::default();
        Stride::Stand
    }

    fn arrive(&mut self) -> Stride {
        self.progress = Progress::Arrived;
        self.blocked_at.clear();
        self.precedence = Precedence::arrived();
        self.stuck_detector.reset();
        self.stand()
    }

    /// Whether the body is at the end of its route, or as near to it as other bodies allow.
    fn is_at_end(&self, Context { terrain, body, .. }: &Context, had_arrived: bool) -> bool {
        let end = self.plan.legs[0].to;
        // It waits behind others only once it has tried to get round them. Otherwise a mob would stand in single file.
        let settles = had_arrived || self.stuck_detector.is_stalled();
        let held_by = |other: &Neighbour| {
            (other.covers(end, body) || (settles && other.has_arrived_first(end, body)))
                && terrain.tiles.passable(body.at, other.at, 0.0)
        };
        (self.plan.legs.len() == 1 && body.at.distance(end) <= WAYPOINT_RADIUS) || body.neighbours.iter().any(held_by)
    }

    /// Goes through the link that the route takes next, if the body has come to it.
    fn take_link(&mut self, Context { terrain, planner, body, .. }: &Context) -> Option<Stride> {
        let exit = self.plan.next_leg().filter(|leg| leg.is_link)?.to;
        let entry = self.plan.waypoint();
        if (entry - body.at).abs().max_element() >= terrain.tiles.side() / 2.0 {
            return None;
        }
        let link = planner.with_grid(*terrain, body.radius, |grid| {
            let [from, to] = [entry, exit].map(|end| grid.nearest(grid.locate(end)));
            grid.jumps_from(from).filter(|jump| jump.to == to).min_by_key(|jump| jump.cost).map(|jump| jump.link)
        });
        let Some(link) = link else {
            self.plan.legs.clear();
            return Some(self.stand());
        };
        // The exit becomes the waypoint, which the body has reached as it comes out.
        self.pass_waypoint();
        let last = self.plan.legs.len() - 1;
        self.plan.legs[last].is_link = false;
        self.stuck_detector.reset();
        self.pushing = Pushing::default();
        Some(Stride::Cross(link, exit))
    }

    /// Waits or steps aside for those who have the right of way, if it has to. That time never counts as being stuck.
    fn give_way(&mut self, context: &Context) -> Option<Stride> {
        let Context { terrain, body, .. } = context;
        let stride = match self.precedence.courtesy {
            Some(Courtesy::StepAside(refuge)) if body.at.distance(refuge) > WAYPOINT_RADIUS => {
                let headway = self.pushing.observe(body, self.bearing(body.at), false);
                let resists = |other: &Neighbour| (other.is_foe || other.obstacle.is_some()) && other.is_touching(body);
                if headway == Headway::Stopped && body.neighbours.iter().any(resists) {
                    self.precedence.corner();
                }
                self.pushing.is_slipping = false;
                self.clearance = None;
                let straight = || terrain.tiles.slide(body.at, body.at.move_towards(refuge, body.step), body.radius);
                let to = self.swerve(context, refuge).unwrap_or_else(straight);
                self.pushing.note_step(body, to);
                Stride::Walk(to)
            }
            Some(_) => self.stand(),
            None if self.precedence.has_way || body.neighbours.is_empty() => return None,
            None => {
                let heading = self.bearing(body.at).heading;
                body.neighbours.iter().any(|other| other.waits_ahead(body, heading)).then(|| self.stand())?
            }
        };
        self.stuck_detector.reset();
        Some(stride)
    }

    /// Where one step round whoever is in the way to `target` ends, unless the body goes straight on.
    fn swerve(&mut self, Context { terrain, body, .. }: &Context, target: Vec2) -> Option<Vec2> {
        if self.pushing.effort > Effort::NONE || self.pushing.is_slipping {
            self.steering = Steering::default();
            return None;
        }
        let heading = self.steering.go_round(terrain.tiles, body, target)?;
        // It would rather push than step off onto much dearer ground.
        let cost_towards = |way: Vec2| terrain.cost_in(terrain.tiles.cell_at(body.at + way * (body.step + 1.0)));
        if cost_towards(heading) > 2.0 * cost_towards((target - body.at).normalize_or_zero()) {
            return None;
        }
        self.clearance = None;
        Some(terrain.tiles.slide(body.at, body.at + heading * body.step.min(2.0 * body.radius), body.radius))
    }

    /// Walks one tick's step along the route, or round whoever is in the way, and returns where that ends.
    fn walk(&mut self, context: &Context) -> Vec2 {
        let Context { terrain, body, .. } = context;
        let on_course = !self.steering.is_avoiding();
        if let Some(to) = self.swerve(context, self.plan.waypoint()) {
            return to;
        }
        let mut at = body.at;
        let mut left = body.step;
        loop {
            let waypoint = self.plan.waypoint();
            let distance = at.distance(waypoint);
            let to = if distance <= left { waypoint } else { at + (waypoint - at) * (left / distance) };
            at = terrain.tiles.slide(at, to, body.radius);
            left -= distance;
            if at.distance(waypoint) <= WAYPOINT_RADIUS && self.can_skip_waypoint(context, at) {
                self.pass_waypoint();
            } else {
                // A body that has reached a waypoint, and has no clear way to the next, must plan again.
                if left >= 0.0 && self.plan.next_leg().is_some_and(|next| !next.is_link) {
                    self.plan.legs.clear();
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
    fn recover(
        &mut self,
        context: &Context,
        strikes: usize,
        budget: &mut PlanningBudget,
        rng: &mut impl Rng,
        counts: &mut Stuck,
    ) -> Stride {
        let Context { terrain, planner, body, .. } = *context;
        counts.recoveries = counts.recoveries.saturating_add(1);
        self.plan.legs.clear();
        if strikes > 0 && body.is_barred() {
            // It has found no way round, and can only wait for the obstacle to go.
            self.stuck_detector.forgive();
            self.remember_block(body.at, terrain.tiles.side());
            self.pause_ticks = PAUSE_TICKS;
            self.progress = Progress::Recovering;
            return self.stand();
        }
        let last_resort = strikes >= 3;
        let blocked = |centre: &Vec2| !terrain.tiles.fits(body.at, body.radius) || !context.passable(body.at, *centre);
        let jump = planner.nearest_cell(terrain, body.at, body.radius).filter(|centre| last_resort || blocked(centre));
        if last_resort {
            counts.teleports = counts.teleports.saturating_add(1);
            self.stuck_detector = StuckDetector::default();
        }
        let context = Context { body: Walker { at: jump.unwrap_or(body.at), ..body }, ..*context };
        // A second strike shows that planning afresh was not enough.
        if strikes >= 2 || !self.plan_to_goal(&context, budget) {
            let within = if last_resort { f32::MAX } else { DETOUR_TILES * terrain.tiles.side() };
            self.take_detour(&context, within, budget, rng);
        }
        jump.map_or(Stride::Stand, Stride::Jump)
    }

    /// Sets out for a random place `within` some distance, or pauses if there is none.
    fn take_detour(&mut self, context: &Context, within: f32, budget: &mut PlanningBudget, rng: &mut impl Rng) {
        let Context { terrain, planner, body, .. } = *context;
        // A detour takes no link, since there might be no way back.
        let on_foot = |route: &super::Route| route.waypoints.iter().all(|waypoint| waypoint.link.is_none());
        let spot = planner.random_spot(terrain, body.at, body.radius, within, rng);
        let spot = spot.filter(|spot| spot.distance(body.at) > WAYPOINT_RADIUS);
        let route = spot.and_then(|spot| planner.route(terrain, body.at, spot, body.radius));
        budget.spend(route.as_ref().map_or(0, |route| route.work));
        let detour = route.filter(on_foot).and_then(|route| context.checked(&route));
        self.pause_ticks = if detour.is_some() { 0 } else { PAUSE_TICKS };
        self.adopt(detour.unwrap_or(Plan { goal: body.goal, ..Plan::default() }), Progress::Recovering, context);
    }
}
