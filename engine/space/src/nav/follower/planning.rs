//! When a follower plans, and what it does to keep a route that it has.

use super::plan::{Leg, OUTDATED, Plan};
use super::pushing::Headway;
use super::{Clearance, Context, Follower, Progress, WAYPOINT_RADIUS};
use crate::nav::obstacles::{is_barred, route_round};
use crate::nav::route::is_shortcut;
use crate::nav::{PlanningBudget, Route};
use glam::Vec2;

/// A body keeps in mind this many places where obstacles stopped it.
pub const REMEMBERED_BLOCKS: usize = 4;

/// Places that are fewer than this many tiles apart count as one of those.
const SAME_BLOCK: f32 = 4.0;

/// What a route is good for.
#[derive(Clone, Copy, PartialEq)]
enum Fitness {
    Good,
    /// It can be walked, but there may be a better.
    Stale,
    Useless,
}

/// Whether a body has a route to walk in this tick.
pub(super) enum Readiness {
    Ready,
    /// It must wait for its turn to plan.
    Waiting,
    /// There is no way to its goal.
    CutOff,
}

impl Context<'_> {
    /// The conditions of this tick, for a body at `position`.
    #[inline]
    pub(super) fn clearance_at(&self, position: Vec2) -> Clearance {
        Clearance { position, radius: self.body.radius, walls: self.terrain.tiles.walls_hash() }
    }

    /// Whether the body can get straight from one point to another. Among other bodies it can't keep to a line, so there
    /// it may slide round the corners of walls.
    fn can_slide_to(&self, from: Vec2, to: Vec2) -> bool {
        let Self { terrain, body, .. } = self;
        let give = if body.neighbours.is_empty() { 0.0 } else { body.radius.min(terrain.tiles.side() / 2.0) / 2.0 };
        terrain.tiles.passable(from, to, body.radius - give)
    }

    /// A plan for `route`, if every leg of it is clear.
    pub(super) fn checked(&self, route: &Route) -> Option<Plan> {
        let plan = Plan::new(self.terrain, route, self.body.goal);
        let is_clear = plan.segments(self.body.at).all(|(from, to, is_link)| is_link || self.passable(from, to));
        is_clear.then_some(plan)
    }
}

impl Follower {
    /// Keeps the route, or plans another if it must or if that is worth while.
    pub(super) fn get_ready(&mut self, context: &Context, budget: &mut PlanningBudget) -> Readiness {
        let fitness = self.keep_route(context);
        if fitness == Fitness::Good {
            self.ticks_waited = 0;
            Readiness::Ready
        } else if !budget.admits(&mut self.ticks_waited) {
            if fitness == Fitness::Stale { Readiness::Ready } else { Readiness::Waiting }
        } else if self.plan_to_goal(context, budget) {
            Readiness::Ready
        } else {
            Readiness::CutOff
        }
    }

    /// Makes any repairs to the route that need no search.
    fn keep_route(&mut self, context: &Context) -> Fitness {
        let Context { terrain, body, .. } = *context;
        let Some(&Leg { to: end, .. }) = self.plan.legs.first() else { return Fitness::Useless };
        let drift = self.plan.goal.distance(body.goal);
        if drift > terrain.tiles.side().max(body.at.distance(body.goal) / 4.0) {
            return Fitness::Useless;
        }
        let is_walking = self.progress == Progress::Walking;
        let is_last_leg = self.plan.legs.len() == 1;
        if is_walking && is_last_leg && drift > 0.0 {
            if is_shortcut(terrain, [body.at, end, body.goal], body.radius)
                && terrain.tiles.fits(body.goal, body.radius)
            {
                self.follow_goal(context);
            } else if body.at.distance(end) <= WAYPOINT_RADIUS {
                return Fitness::Useless;
            }
        }
        // A body that was cut off gives up its detour as soon as there is a way.
        if !is_walking
            && body.may_replan
            && std::mem::take(&mut self.plan.saving) > 0.0
            && context.planner.reachable(terrain, body.at, body.goal, body.radius)
        {
            return Fitness::Useless;
        }
        if !self.is_way_clear(context) {
            return Fitness::Useless;
        }
        // A body that has reached the end of its route will have no later turn.
        let has_turn =
            body.may_replan || self.ticks_waited > 0 || (is_last_leg && body.at.distance(end) <= WAYPOINT_RADIUS);
        if is_walking && has_turn && (self.plan.goal != body.goal || self.plan.is_outdated(terrain, body.at)) {
            return Fitness::Stale;
        }
        Fitness::Good
    }

    /// Bends the last leg to where the goal now is.
    fn follow_goal(&mut self, context: &Context) {
        let Context { terrain, body, .. } = *context;
        // Among links or mixed ground, a straight line may not be the best way for long.
        let saving = if terrain.is_uniform() && terrain.links.is_empty() { 0.0 } else { OUTDATED };
        let legs = vec![Leg { to: body.goal, is_link: false, cost_after: 0.0, length_after: 0.0 }];
        self.adopt(Plan { legs, goal: body.goal, saving }, Progress::Walking, context);
    }

    /// Whether the body can walk straight to its waypoint, or to the one after, which then takes its place.
    fn is_way_clear(&mut self, context: &Context) -> bool {
        let at = context.body.at;
        // If the body is where its last step should have left it, among the same walls, its way is still clear.
        if self.clearance == Some(context.clearance_at(at)) {
            return true;
        }
        // It has been pushed or has swerved, perhaps past a waypoint that another body is standing on.
        if self.can_skip_waypoint(context, at) {
            self.pass_waypoint();
            return true;
        }
        // A new route would lead straight back to the body that this one is passing.
        self.steering.is_avoiding() || context.can_slide_to(at, self.plan.waypoint())
    }

    /// Whether a body at `at` may as well walk straight to the waypoint after the one that it is making for.
    pub(super) fn can_skip_waypoint(&self, context: &Context, at: Vec2) -> bool {
        let waypoint = self.plan.waypoint();
        let distance = at.distance(waypoint);
        // The waypoints of a way round obstacles are there for a reason that the tiles don't show.
        let is_needed = !self.blocked_at.is_empty() && distance > context.terrain.tiles.side() / 2.0;
        let Some(next) = self.plan.next_leg().filter(|next| !next.is_link && !is_needed) else { return false };
        // A body that is jostled may never get exactly to its waypoint.
        let is_near_enough = distance <= context.body.radius && !context.body.neighbours.is_empty();
        (is_near_enough && context.can_slide_to(at, next.to))
            || is_shortcut(context.terrain, [at, waypoint, next.to], context.body.radius)
    }

    pub(super) fn pass_waypoint(&mut self) {
        self.plan.legs.pop();
    }

    /// Plans a new route to the goal, round the obstacles that it knows of if it can. Returns whether there is one.
    pub(super) fn plan_to_goal(&mut self, context: &Context, budget: &mut PlanningBudget) -> bool {
        let Context { terrain, planner, body, .. } = *context;
        let route = planner.route(terrain, body.at, body.goal, body.radius);
        budget.spend(route.as_ref().map_or(0, |route| route.work));
        let Some(mut route) = route else { return false };

        let obstacles: Vec<_> = self.blocked_at.iter().flat_map(|&place| (context.obstacles_near)(place)).collect();
        if obstacles.is_empty() {
            self.blocked_at.clear();
        }
        // If there is no way round them all, it pushes through those that can be moved at all.
        let immovable: Vec<_> = obstacles.iter().copied().filter(|obstacle| obstacle.is_immovable).collect();
        for obstacles in [obstacles, immovable] {
            if !is_barred(&route, body.at, body.radius, &obstacles) {
                break;
            }
            // The tiles of the whole map are copied for this.
            budget.spend(terrain.tiles.size().element_product() as u32 / 64);
            if let Some(round) = route_round(terrain, planner, [body.at, body.goal], body.radius, &obstacles) {
                budget.spend(round.work);
                route = round;
                break;
            }
        }
        let Some(plan) = context.checked(&route) else { return false };
        self.adopt(plan, Progress::Walking, context);
        true
    }

    /// Notes an obstacle that the body has run into, or at its turn, one that has stopped a neighbour. So a whole queue
    /// turns back, and not just its head.
    pub(super) fn learn_of_obstacles(&mut self, Context { terrain, body, .. }: &Context, headway: Headway) {
        let side = terrain.tiles.side();
        let is_new = |place: &Vec2| self.blocked_at.iter().all(|known| known.distance(*place) > SAME_BLOCK * side);
        let is_obstructed = match headway {
            Headway::Hopeful => false,
            Headway::Obstructed => true,
            Headway::Stopped => body.neighbours.iter().any(|other| other.obstacle.is_some()) && is_new(&body.at),
        };
        if is_obstructed {
            self.remember_block(body.at, side);
        } else if body.may_replan
            && self.blocked_at.len() < REMEMBERED_BLOCKS
            && let Some(place) = body.neighbours.iter().filter_map(|other| other.bearing.blocked_at).find(is_new)
        {
            self.remember_block(place, side);
        }
    }

    /// Notes that obstacles have stopped a body at a place, so that it plans round those that are near.
    pub(super) fn remember_block(&mut self, at: Vec2, side: f32) {
        self.blocked_at.retain(|place| place.distance(at) > SAME_BLOCK * side);
        self.blocked_at.truncate(REMEMBERED_BLOCKS - 1);
        self.blocked_at.insert(0, at);
        self.plan.saving = OUTDATED;
        self.ticks_waited = self.ticks_waited.max(1);
    }

    pub(super) fn adopt(&mut self, plan: Plan, progress: Progress, context: &Context) {
        let Context { terrain, body, .. } = context;
        // A body that plans again only because it was jostled is still on the same walk.
        let is_same_walk = plan.goal == self.plan.goal
            && progress == self.progress
            && !self.plan.legs.is_empty()
            && plan.length_from(body.at) < self.plan.length_from(body.at) + terrain.tiles.side();
        if !is_same_walk {
            self.stuck_detector.new_route();
        }
        self.precedence.is_returning &= plan.goal == self.plan.goal;
        self.plan = plan;
        self.progress = progress;
        self.clearance = Some(context.clearance_at(context.body.at));
    }
}
