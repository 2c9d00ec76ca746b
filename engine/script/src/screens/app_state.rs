//! What screens can read of the program, and lending it to the API while a screen runs.

use super::PackStatus;
use crate::Vm;
use defs::{Button, Library};
use mlua::{Error, Result};
use scoped_tls_hkt::scoped_thread_local;
use sim::Profile;
use space::Vec2;
use std::{collections::BTreeMap, sync::Arc};
use view::{MatchView, Settings};

/// The program's state in one frame, as screens read it.
#[derive(Clone, Copy)]
pub struct AppState<'a> {
    /// Seconds since the program started.
    pub time: f64,
    /// The window's size in pixels.
    pub window: Vec2,
    /// The mouse, in window pixels.
    pub pointer: Vec2,
    /// The kind of device that the player used last.
    pub device: DeviceKind,
    /// What their keyboard has on its keys.
    pub key_labels: &'a ButtonLabels,
    /// What their gamepad has on its buttons, if they have one.
    pub pad_labels: Option<&'a ButtonLabels>,
    /// The touch stick, while a finger holds it.
    pub stick: Option<Stick>,
    /// This player's view of the match, if one is being played. It knows their seat.
    pub match_view: Option<&'a MatchView>,
    /// Whether a person's input is moving a match along.
    pub in_control: bool,
    /// The settings.
    pub settings: &'a Settings,
    /// This player's saved data.
    pub profile: &'a Profile,
    /// The matches that can be continued, the latest first.
    pub suspended: &'a [SuspendedMatch],
    /// Whether the match will join them if it is left now.
    pub suspends: bool,
    /// Whether what the match saves for this player is kept.
    pub earns: bool,
    /// The engine's latest notices to the player.
    pub notices: &'a [Notice],
    /// Every pack that is installed.
    pub library: &'a Library,
    /// The packs' errors, script times and settings.
    pub packs: &'a PackStatus,
}

/// What is printed on those buttons of a keyboard or a gamepad that differ from one model to another.
pub type ButtonLabels = BTreeMap<Button, char>;

/// What the player gives input with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceKind {
    /// The keyboard and the mouse.
    #[default]
    Keys,
    /// A gamepad.
    Gamepad,
    /// A touch screen.
    Touch,
}

/// The stick under a finger, in window pixels.
#[derive(Clone, Copy, Debug)]
pub struct Stick {
    /// Its middle.
    pub at: Vec2,
    /// How far it is pushed, and which way. Its length is at most 1.
    pub lean: Vec2,
    /// The distance from its middle to its rim.
    pub reach: f32,
}

/// Something for the player to know, such as what a reload changed.
#[derive(Clone, Debug)]
pub struct Notice {
    /// What it says, in a few lines.
    pub text: String,
    /// When it was given, in seconds since the program started.
    pub time: f64,
}

/// A match that was left before its end.
#[derive(Clone, Debug)]
pub struct SuspendedMatch {
    /// Its id among the suspended matches.
    pub id: Arc<str>,
    /// The id of its mode, which may no longer be installed.
    pub mode: String,
    /// The name that its mode had.
    pub name: defs::Text,
    /// How long it has been played.
    pub seconds: f64,
}

scoped_thread_local!(static APP_STATE: for<'a> &'a AppState<'a>);

/// Makes the program's state reachable by the API for the length of `call`.
pub(super) fn set_app_state<R>(state: &AppState, call: impl FnOnce() -> R) -> R {
    APP_STATE.set(state, call)
}

/// Runs `read` with the program's state.
pub(super) fn with_app_state<R>(vm: &Vm, read: impl FnOnce(&AppState) -> Result<R>) -> Result<R> {
    require_handler(vm)?;
    APP_STATE.with(|state| read(state))
}

/// Fails if the caller is the top level of a file, and not a handler.
pub(super) fn require_handler(vm: &Vm) -> Result<()> {
    if vm.frame.get().script.is_none() {
        return Err(Error::runtime("there is no `app` or `text` while a file loads: do this in a handler"));
    }
    Ok(())
}
