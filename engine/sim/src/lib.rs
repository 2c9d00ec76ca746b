//! The world and its step.
//!
//! Everything in the world is an [`Entity`] and everything carried is an [`Attachment`]. A [`World`] is one
//! cloneable value, and [`World::step`] is a pure function of it, the seats' [`Input`] and the [`Hooks`].
//! This crate knows nothing of Lua, files, clocks or pixels, and no game's rules.

mod attachment;
mod casting;
mod cue;
mod damage;
mod data;
mod entity;
mod flight;
mod gauge;
mod hash;
mod hooks;
mod map;
mod movement;
mod navigation;
mod query;
mod reload;
mod seat;
mod setup;
mod slots;
mod stats;
mod step;
mod team;
mod terrain;
mod timer;
mod touch;
mod world;

pub use attachment::{Attach, Attachment, AttachmentId};
pub use cue::{Cue, Show};
pub use damage::{Hit, Tally};
pub use data::Data;
pub use entity::{Entity, EntityId, Extras, Spawn, Visibility};
pub use hooks::{Args, Callback, Handle, Handler, Handlers, Hooks};
pub use movement::Dash;
pub use navigation::{Destination, MoveGoal};
pub use query::{Filter, Shape};
pub use seat::{Input, Offer, Seat};
pub use setup::{Profile, Setup, setting};
pub use slots::Id;
pub use space::nav::{Progress, Stuck};
pub use team::Team;
pub use world::{Error, MAX_ENTITIES, Stream, World, ticks};
