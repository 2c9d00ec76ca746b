//! Finding the way among walls.
//!
//! A [`Planner`] answers questions about routes, a [`Follower`] walks one body along them, and a [`FlowField`] leads
//! a whole crowd at once. All three work on a `NavGrid`, which is the map as it is for bodies of one width.

mod flee;
mod flood;
mod flow;
mod follower;
mod grid;
mod landmarks;
mod planner;
mod regions;
mod search;
mod subgoals;
#[cfg(test)]
mod tests;

pub use flow::{FlowField, FlowFieldState};
pub use follower::{Follower, FollowerState, Neighbour, Progress, Stride, Stuck, Walker};
pub use planner::{Planner, Route};
