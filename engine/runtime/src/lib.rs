//! Matches, scenes, seats, saves, reloading, rewind, replays and tuning. It knows nothing of the window.

mod app;
mod cheat;
pub mod crash;
mod disk;
mod game;
mod history;
mod message;
pub mod replay;
mod tuning;

pub use app::{App, Event, Frame, Launch, Session, Touch};
pub use cheat::Cheat;
pub use game::{KEYFRAME, Match, Snapshot};
pub use history::{Divergence, Timeline};
pub use message::Message;
pub use replay::{Replay, Summary};
pub use script::Fault;
pub use tuning::{Figure, Gauges, Inspection, Mark, Overlay, Part, Sample, Sheet, StatLine, Tuner, entity_at};
