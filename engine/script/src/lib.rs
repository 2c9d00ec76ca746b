//! The Lua sandbox and its API. The only user of mlua; it knows nothing of files or the window.
//!
//! A [`Vm`] runs one content's scripts. Scripts keep nothing but plain data, so a [`ScriptState`] taken from one
//! `Vm` carries on in another, and their budgets count work, so they trip on the same tick everywhere.

mod api;
mod check;
mod collector;
mod context;
mod convert;
mod fault;
mod inspect;
mod memory;
mod meter;
mod modules;
#[cfg(test)]
mod reference;
mod rules;
mod sandbox;
mod screens;
mod shortcuts;
mod testing;
mod vm;

pub use fault::Fault;
pub use memory::ScriptState;
pub use screens::{AppState, Command, Device, Notice, Packs, Rehearsal, Scene, Screens, Stick};
pub use testing::{Case, Request, RunningCase};
pub use vm::Vm;
