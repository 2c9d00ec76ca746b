//! The world and its step.
//!
//! Everything in the world is an [`Entity`] and everything carried is an [`Attachment`]. A [`World`] is one
//! cloneable value, and [`World::step`] is a pure function of it, the seats' [`Input`] and the [`Hooks`].
//! The [`state`] module writes a world as plain data and reads it back.
//! This crate knows nothing of Lua, files, clocks or pixels, and no game's rules.

// The parts of a world. Each keeps its own invariants.
mod attachment;
mod data;
mod def_table;
mod entity;
mod fog;
mod health;
mod index;
mod look_changes;
mod map;
mod merge;
mod navigation;
mod neighbours;
mod random;
mod saved;
mod seat;
mod slots;
mod team;
mod terrain;
mod tile_layers;
mod timer;
mod traffic;
mod world;

// What goes into a world, and what comes out.
mod cue;
mod error;
mod hooks;
mod input;
mod setup;
mod time;

// The step, and the systems that its phases and scripts use.
mod casting;
mod control;
mod damage;
mod death;
mod flight;
mod jams;
mod lifecycle;
mod links;
mod movement;
mod objects;
mod query;
mod stats;
mod step;
mod touch;
mod travel;
mod walking;

// Work on a whole world, between two steps.
mod checksum;
mod reload;
pub mod state;

pub use attachment::{Attach, Attachment, AttachmentId};
pub use cue::{Cue, Show};
pub use damage::Hit;
pub use data::{Blackboard, Data};
pub use def_table::Tally;
pub use entity::{Dash, Ending, Entity, EntityId, Extras, Playing, Visibility};
pub use error::Error;
pub use fog::Explored;
pub use hooks::{Args, Callback, Handle, Handler, Handlers, Hooks};
pub use input::{Answer, Input, Order, RecordedInput};
pub use lifecycle::Spawn;
pub use look_changes::{LightChanges, LinePoint, LookChanges};
pub use map::Map;
pub use merge::{Merged, merge};
pub use navigation::{Destination, MoveGoal, Navigation};
pub use query::{Filter, Shape};
pub use random::Stream;
pub use saved::{Changed, Profile, SavedData};
pub use seat::{Offer, Seat, Seats};
pub use setup::{SeatSetup, Setup, setting};
pub use slots::Id;
pub use space::nav::{Progress, Stuck};
pub use team::{Team, Teams};
pub use tile_layers::TileLayers;
pub use time::{exact_ticks, is_turn, seconds, ticks};
pub use travel::MapChange;
pub use world::{MAX_ENTITIES, World};
