//! Matches, scenes, seats, saves and reloading. It knows nothing of the window.

mod app;
mod game;

pub use app::{App, Event, Frame, Launch, Touch};
pub use game::{KEYFRAME, Match, Snapshot};
pub use script::Fault;
