//! Ctrl+C, the closing of the console, logging off and shutting down.

use super::{GAME, stop_game};
use crate::link::Stopper;
use std::io;
use windows_sys::{
    Win32::{
        Foundation::{FALSE, HWND, LPARAM, LRESULT, TRUE, WPARAM},
        System::Console::SetConsoleCtrlHandler,
        UI::{
            Shell::{DefSubclassProc, SetWindowSubclass},
            WindowsAndMessaging::WM_ENDSESSION,
        },
    },
    core::BOOL,
};
use winit::{
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::Window,
};

/// Once it has started, the console stops the game before it ends the process.
pub(crate) struct Watch;

impl Watch {
    pub fn start(game: Stopper) -> io::Result<Self> {
        GAME.set(game).ok();
        // SAFETY: the handler has the signature that Windows expects, and can run on any thread.
        let added = unsafe { SetConsoleCtrlHandler(Some(on_console_event), TRUE) };
        if added == FALSE { Err(io::Error::last_os_error()) } else { Ok(Self) }
    }
}

/// Runs on a thread of its own. It leaves the event unhandled, so that the default handler ends the process.
extern "system" fn on_console_event(_: u32) -> BOOL {
    stop_game();
    FALSE
}

/// Stops the game when the session ends. A program with a window hears of that only there, and winit ignores it.
pub(crate) fn watch_window(window: &Window) {
    if let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) {
        // SAFETY: the window is open and is this thread's, and the procedure has the signature that Windows expects.
        unsafe { SetWindowSubclass(handle.hwnd.get() as HWND, Some(on_message), 0, 0) };
    }
}

extern "system" fn on_message(
    window: HWND,
    message: u32,
    first: WPARAM,
    second: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    // The first parameter is zero if the session goes on after all.
    if message == WM_ENDSESSION && first != 0 {
        stop_game();
    }
    // SAFETY: these are the arguments that Windows has just passed to this subclass procedure.
    unsafe { DefSubclassProc(window, message, first, second) }
}
