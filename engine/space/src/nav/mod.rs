//! Finding the way over a [`Terrain`].
//!
//! A [`Planner`] answers questions about routes, a [`Follower`] walks one body along them, and a [`FlowField`] leads
//! a whole crowd at once. All three work on a `NavGrid`, which is the map as it is for bodies of one width.
//! [`direct_traffic`] decides which followers go first where there is no room to pass.

mod budget;
mod change;
mod flee;
mod flood;
mod flow;
mod follower;
mod grid;
mod landmarks;
mod obstacles;
mod planner;
mod regions;
mod route;
mod search;
mod subgoals;
mod terrain;
#[cfg(test)]
mod tests;
mod traffic;
mod weight;

pub use budget::PlanningBudget;
pub use change::Change;
pub use flow::{FlowField, FlowFieldState};
pub use follower::{
    Bearing, Effort, Follower, FollowerState, Neighbour, Progress, Stride, Stuck, Surroundings, Walker,
};
pub use obstacles::Obstacle;
pub use planner::Planner;
pub use route::{Route, Waypoint};
pub use search::{Path, Turn};
pub use terrain::{Link, MAX_LINKS, Terrain};
pub use traffic::{TRAFFIC_TICKS, Traveller, direct_traffic};
