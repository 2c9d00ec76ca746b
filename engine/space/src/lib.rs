//! Deterministic geometry: tiles, crowds, sweeps, sight and paths.
//!
//! Every result is the same on every processor: no fused or approximate instructions, `libm` for
//! trigonometry, and sums in a fixed order. This crate knows nothing of entities or content.
//!
//! A [`Crowd`], a [`nav::FlowField`] and a [`nav::Follower`] are live state. Each has a record, in the `state.rs`
//! beside it, from which it continues bit for bit. Records are stored, so their fields are a file format.

mod crowd;
mod error;
mod maths;
pub mod nav;
#[cfg(test)]
mod tests;
mod tiles;

pub use crowd::{Crowd, CrowdLayout, Environment, Found, Goal, Ground, Simd, Sweep, SweepHit, Traits};
pub use error::InvalidState;
pub use glam::{IVec2, UVec2, Vec2, ivec2, vec2};
pub use maths::{FARTHEST, angle_of, entry_into_square, first_contact, heading};
pub use tiles::{Tile, Tiles, WallHit};

/// Ticks in a second.
pub const TICK_RATE: f32 = 60.0;

/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICK_RATE;
