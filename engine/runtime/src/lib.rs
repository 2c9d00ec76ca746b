//! Matches, local players, saves, reloading, rewind, replays and tuning. It knows nothing of the window.
//!
//! Each module uses only those listed before it.

mod disk;
mod message;
mod saves;

// One match, and its state as bytes.
mod state;

mod game;

mod cheat;

// A match with its past, and the files that hold one.
mod history;

pub mod replay;

mod suspend;

// A match in real time, and the program round it.
mod tuning;

mod session;

mod app;

pub mod crash;

pub use app::{App, Device, Event, Frame, Launch, TestApp, Touch};
pub use cheat::Cheat;
pub use game::{KEYFRAME, Match, SeatInputs, Snapshot};
pub use history::{Divergence, Excerpt, Timeline};
pub use message::Message;
pub use replay::{Replay, Summary};
pub use script::{ButtonLabels, Fault};
pub use session::Session;
pub use state::{Difference, MatchState};
pub use tuning::{
    Inspection, MatchMonitor, NumberSheet, Overlay, OverlayMark, OverlayShape, Part, Sample, StatLine, Tuner, entity_at,
};
