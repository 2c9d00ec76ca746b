//! Signals, and the loss of an X server.

use super::{GAME, stop_game};
use crate::link::Stopper;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::{Handle, Signals},
    low_level,
};
use std::{
    io, mem, ptr,
    sync::mpsc,
    thread::{self, JoinHandle},
    time::Duration,
};
use winit::window::Window;

/// How long a signal waits for the game, which may be blocked, as on a terminal that takes no output.
const PATIENCE: Duration = Duration::from_secs(10);

/// Until it is dropped, a signal to end stops the game first.
pub(crate) struct Watch {
    signals: Handle,
    thread: Option<JoinHandle<()>>,
}

impl Watch {
    pub fn start(game: Stopper) -> io::Result<Self> {
        GAME.set(game).ok();
        let mut signals = Signals::new([SIGTERM, SIGINT])?;
        if !ignores_hangups() {
            signals.add_signal(SIGHUP)?;
        }
        let handle = signals.handle();
        // Further signals wait unread, since a terminal that closes or a session that ends sends several.
        let thread = thread::Builder::new().name("signals".into()).spawn(move || {
            if let Some(signal) = signals.forever().next() {
                let (stopped, has_stopped) = mpsc::channel();
                thread::spawn(move || {
                    stop_game();
                    stopped.send(()).ok();
                });
                has_stopped.recv_timeout(PATIENCE).ok();
                // To die of the signal tells a shell why the program ended, and needs nothing of the window's thread.
                low_level::emulate_default_handler(signal).ok();
            }
        })?;
        Ok(Self { signals: handle, thread: Some(thread) })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.signals.close();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// Whether the program was started to outlive its terminal, as by `nohup`.
fn ignores_hangups() -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(SIGHUP, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Stops the game if the window's X server goes away. Xlib then ends the process from inside whichever call noticed.
#[cfg(target_os = "linux")]
pub(crate) fn watch_window(window: &Window) {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11_dl::xlib::{BadDrawable, Display, XErrorEvent, Xlib};

    extern "C" fn on_loss(_: *mut Display) -> libc::c_int {
        stop_game();
        defs::log(format_args!("error: {}", crate::Error::DisplayLost));
        0
    }
    let is_x11 = window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Xlib(_)));
    if is_x11 && let Ok(xlib) = Xlib::open() {
        // SAFETY: the handler has the signature that Xlib expects, and makes no call to Xlib.
        unsafe { (xlib.XSetIOErrorHandler)(Some(on_loss)) };
        // Drawing fails once another program has destroyed the window, and winit would panic before it reported that.
        winit::platform::x11::register_xlib_error_hook(Box::new(|_, error| {
            // SAFETY: winit passes the error that Xlib gave it.
            unsafe { (*error.cast::<XErrorEvent>()).error_code == BadDrawable }
        }));
    }
}

/// macOS reports all else through the event loop.
#[cfg(not(target_os = "linux"))]
pub(crate) fn watch_window(_: &Window) {}
