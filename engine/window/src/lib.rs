//! The window, its renderer, sound, input devices and tuning panel: the thin shell round a [`runtime::App`].
//!
//! This crate knows no game's rules, and decides nothing: events go in, and a draw list comes out.
//!
//! The main thread has the window and OpenGL, and the app has a thread of its own. They take turns, a frame at a time.
//! Any call to a display can block for good or end the process, and the app must be able to save even then.

mod backend;
mod devices;
mod exits;
mod game;
mod gamepads;
mod layout;
mod link;
mod panel;
mod renderer;
mod shell;
mod speaker;
mod typing;

use backend::WinitBackend;
use link::{Ending, GameLink};
use notan::prelude::{Graphics, WindowConfig};
use runtime::App;
use shell::Shell;
use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
    sync::{atomic::Ordering, mpsc},
    thread,
};

/// The stack of the app's thread, which is as large as that of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system has no display.
    #[error("there is no display to open a window on; `gloaming sim` plays without one")]
    NoDisplay,
    /// The display lacks the version of OpenGL that the shaders need.
    #[error("this display has no OpenGL 3.3, which the game needs; try updating the graphics driver")]
    NoOpenGl,
    /// The system lacks something else.
    #[error("the window could not be set up: {0}")]
    Setup(String),
    /// The display went away while the window was open.
    #[error("the connection to the display was lost")]
    DisplayLost,
    /// The game ended with something that it could not write.
    #[error("not everything could be saved")]
    Unsaved,
}

/// Shows the app that `start` makes, until it quits or the system ends the program. If `start` fails, no window opens.
pub fn run<E: Send>(start: impl FnOnce() -> Result<App, E> + Send) -> Result<Result<(), Error>, E> {
    let (game, window) = link::pair();
    let (started, await_start) = mpsc::channel();
    let play = move || {
        let app = start()?;
        started.send(()).ok();
        let unsaved = app.unsaved_flag();
        game::play(app, &window);
        window.end(if unsaved.load(Ordering::Relaxed) { Ending::Unsaved } else { Ending::Saved });
        Ok(())
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("game".into()).stack_size(STACK_BYTES);
        let playing = builder.spawn_scoped(scope, play).expect("the system can start a thread");
        let shown = await_start.recv().map_or(Ok(()), |()| show(game));
        playing.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).map(|()| shown)
    })
}

/// Opens the window, and returns once both it and the game have ended.
fn show(game: GameLink) -> Result<(), Error> {
    let _watch = exits::Watch::start(game.stopper()).map_err(|cause| Error::Setup(cause.to_string()))?;
    let game = Rc::new(game);
    let failure = Rc::new(Cell::new(None));
    let backend = WinitBackend::new(Rc::clone(&game), Rc::clone(&failure));
    // The window libraries panic if a system library is missing. Until setup, a panic is caught and not printed.
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));

    let hook = Rc::clone(&usual_hook);
    let setup_failure = Rc::clone(&failure);
    let setup = move |graphics: &mut Graphics| {
        if let Some(hook) = hook.take() {
            panic::set_hook(hook);
        }
        let renderers = shell::Renderers::new(graphics).map_err(|cause| {
            setup_failure.set(Some(Error::Setup(format!("it needs OpenGL 3.3, and the driver says: {cause}"))));
        });
        Shell::new(game, renderers.ok())
    };
    let config = WindowConfig::new().set_title("Gloaming").set_app_id("gloaming");
    let config = config.set_size(1280, 720).set_min_size(480, 360);
    let builder = notan::init_with_backend(setup, backend).add_config(config).draw(Shell::frame);
    let ended = panic::catch_unwind(AssertUnwindSafe(|| builder.build()));

    // Setup puts the usual hook back, so if the hook is still here, setup never ran.
    let unused_hook = usual_hook.take();
    let setup_ran = unused_hook.is_none();
    if let Some(hook) = unused_hook {
        panic::set_hook(hook);
    }
    match ended {
        Ok(Ok(())) => failure.take().map_or(Ok(()), Err),
        Ok(Err(_)) if setup_ran => Err(Error::DisplayLost),
        Ok(Err(_)) => Err(Error::NoDisplay),
        Err(cause) if setup_ran => panic::resume_unwind(cause),
        Err(cause) => Err(cause.downcast::<String>().map_or(Error::NoOpenGl, |cause| Error::Setup(*cause))),
    }
}
