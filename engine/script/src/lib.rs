//! The Lua sandbox and its API. This is the only crate that uses mlua, and it knows nothing of files or the window.
//!
//! A [`Vm`] runs one content's scripts. Scripts keep nothing but plain data, so a [`ScriptState`] taken from one
//! `Vm` can be restored in another. Budgets count work and not time, so they run out on the same tick everywhere.

mod api;
mod callers;
mod check;
mod collector;
mod context;
mod convert;
mod fault;
mod inspect;
mod keyframe;
mod meter;
mod modules;
#[cfg(test)]
mod reference;
mod rules;
mod sandbox;
mod scope;
mod screens;
mod shortcuts;
mod state;
mod testing;
mod vm;

pub use fault::Fault;
pub use screens::{
    AppState, ButtonLabels, Command, DeviceKind, Notice, PackStatus, ScreenContext, Screens, Stick, SuspendedMatch,
};
pub use state::{ScriptState, StateField};
pub use testing::{Case, Request, RunningCase};
pub use vm::Vm;
