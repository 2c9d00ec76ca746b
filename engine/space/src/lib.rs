//! Deterministic geometry: tiles, crowds, sweeps, sight and paths.
//!
//! Every result is the same on every processor: no fused or approximate instructions, `libm` for
//! trigonometry, and sums in a fixed order. This crate knows nothing of entities or content.

mod crowd;
mod maths;
pub mod nav;
mod tiles;

pub use crowd::{Crowd, Found, Goal, Ground, Meeting, Simd, Surroundings, Sweep, Traits};
pub use glam::{IVec2, Vec2, ivec2, vec2};
pub use maths::{FARTHEST, angle_of, first_contact, heading};
pub use tiles::{Tile, Tiles, WallHit};

/// Ticks in a second.
pub const TICK_RATE: f32 = 60.0;

/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICK_RATE;
