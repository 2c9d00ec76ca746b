//! The ways in which a system ends a program without closing its window. Each is held up until the game has stopped.

#![expect(unsafe_code, reason = "the systems report these only to C callbacks")]

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::{Watch, watch_window};
#[cfg(windows)]
pub(crate) use windows::{Watch, watch_window};

use crate::link::Stopper;
use std::sync::OnceLock;

/// The game, for callbacks that take no argument of ours. A process has only one, since winit allows it one event loop.
static GAME: OnceLock<Stopper> = OnceLock::new();

/// Returns once the game has saved.
fn stop_game() {
    if let Some(game) = GAME.get() {
        game.stop();
    }
}
