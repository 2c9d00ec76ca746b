//! The window, its renderer, sound, input devices and tuning panel: the thin shell round a [`runtime::App`].
//!
//! This crate knows no game's rules, and decides nothing: events go in, and a draw list comes out.

mod devices;
mod panel;
mod renderer;
mod shell;
mod speaker;

use notan::prelude::{Graphics, WindowConfig};
use panel::Panel;
use renderer::Renderer;
use runtime::App;
use shell::Shell;
use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
};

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
}

/// Shows `app` until it quits or its window is closed.
pub fn run(app: App) -> Result<(), Error> {
    // With no OpenGL notan reports success, so the outcome is failure until its setup has run.
    let outcome = Rc::new(Cell::new(Err(Error::NoOpenGl)));
    let reported = Rc::clone(&outcome);
    // The window libraries panic if a system library is missing. Until setup, a panic is caught and not printed.
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let hook = Rc::clone(&usual_hook);

    let setup = move |graphics: &mut Graphics| {
        if let Some(hook) = hook.take() {
            panic::set_hook(hook);
        }
        match Renderer::new(graphics).and_then(|renderer| Ok((renderer, Panel::new(graphics)?))) {
            Ok(made) => {
                reported.set(Ok(()));
                Shell::new(app, Some(made))
            }
            Err(cause) => {
                // Without OpenGL 3.3 notan falls back to OpenGL ES, in which the shaders do not compile.
                reported.set(Err(Error::Setup(format!("it needs OpenGL 3.3, and the driver says: {cause}"))));
                Shell::new(app, None)
            }
        }
    };
    let config = WindowConfig::new()
        .set_title("Gloaming")
        .set_app_id("gloaming")
        .set_size(1280, 720)
        .set_min_size(480, 360)
        .set_resizable(true)
        .set_high_dpi(true)
        .set_vsync(true);
    let builder =
        notan::init_with(setup).add_config(config).touch_as_mouse(false).event(Shell::event).draw(Shell::frame);
    let ended = panic::catch_unwind(AssertUnwindSafe(|| builder.build()));

    // Setup puts the usual hook back, so if the hook is still here, setup never ran.
    let unused_hook = usual_hook.take();
    let setup_ran = unused_hook.is_none();
    if let Some(hook) = unused_hook {
        panic::set_hook(hook);
    }
    match ended {
        Ok(Ok(())) => outcome.replace(Ok(())),
        Ok(Err(cause)) if setup_ran => Err(Error::Setup(cause)),
        Ok(Err(_)) => Err(Error::NoDisplay),
        Err(cause) if setup_ran => panic::resume_unwind(cause),
        Err(cause) => Err(cause.downcast::<String>().map_or(Error::NoOpenGl, |cause| Error::Setup(*cause))),
    }
}
