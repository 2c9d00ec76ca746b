//! The commands that screens give the program, and the queue in which they wait.

use super::app_state::require_handler;
use crate::Vm;
use defs::DefId;
use mlua::{AppDataRefMut, Result};
use sim::{Answer, Data, EntityId, Order, Setup};
use std::sync::Arc;
use view::PlaySound;

/// The work that one command costs, which limits how many a frame can queue.
const COMMAND_WORK: usize = 5_000;

/// What a screen asks of the program.
#[derive(Clone, Debug)]
pub enum Command {
    /// Start a match, on this seed or else a fresh one.
    Play(Box<Setup>, Option<u64>),
    /// Continue the suspended match with this id.
    Resume(Arc<str>),
    /// Delete the suspended match with this id.
    Discard(Arc<str>),
    /// Start this match again.
    Restart,
    /// Leave the match, or close all that is over the home screen.
    Home,
    /// End the program.
    Quit,
    /// Open a screen, with arguments.
    Open(DefId, Data),
    /// Close a screen.
    Close(DefId),
    /// Answer one of the seat's offers.
    Answer(Answer),
    /// Send the rules an order from the seat.
    Order(Order),
    /// Play a sound.
    Sound(PlaySound),
    /// Fade the music out.
    StopMusic,
    /// Change the setting for the volume of sounds, or of music, or both.
    Volumes(Option<f32>, Option<f32>),
    /// Point the camera at this entity, or with `None` at the seat's own.
    Follow(Option<EntityId>),
    /// Scale the mode's view by this factor.
    View(f32),
    /// Run the match at this multiple of its normal speed.
    Speed(f32),
    /// Save a value under a pack and a key.
    Save(Arc<str>, Arc<str>, Data),
}

/// What passes between [`Screens`](super::Screens) and the API.
#[derive(Default)]
pub(super) struct CommandQueue {
    /// What scripts have asked for, oldest first.
    pub commands: Vec<Command>,
    /// The screens that were open when the frame began, for `app.is_open`.
    pub open: Vec<DefId>,
}

pub(super) fn queue(vm: &Vm) -> AppDataRefMut<'_, CommandQueue> {
    vm.lua.app_data_mut().expect("set by `install`")
}

/// Queues `command` for the program to carry out.
pub(super) fn queue_command(vm: &Vm, command: Command) -> Result<()> {
    require_handler(vm)?;
    vm.meter.charge(COMMAND_WORK)?;
    queue(vm).commands.push(command);
    Ok(())
}
