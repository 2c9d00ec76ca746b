//! Matches, scenes, seats, saves and reloading. It knows nothing of the window.

mod game;

pub use game::{KEYFRAME, Match, Snapshot};
pub use script::Fault;
