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
    /// Nothing to open it on.
    #[error("there is no display to open a window on; `gloaming sim` plays without one")]
    NoDisplay,
    /// Nothing to draw it with.
    #[error("this display has no OpenGL 3.3, which the game needs; try updating the graphics driver")]
    NoOpenGl,
    /// Something else that the system lacks.
    #[error("the window could not be set up: {0}")]
    Setup(String),
}

/// Shows `app` until it quits or its window is closed.
pub fn run(app: App) -> Result<(), Error> {
    // With no OpenGL notan reports success, so the outcome is failure until its setup has run.
    let outcome = Rc::new(Cell::new(Err(Error::NoOpenGl)));
    let reported = Rc::clone(&outcome);
    // The window libraries panic when a system library is missing. Until the setup, that is an error like another.
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let hook = Rc::clone(&usual_hook);

    let setup = move |graphics: &mut Graphics| {
        hook.take().into_iter().for_each(panic::set_hook);
        let made = Renderer::new(graphics).and_then(|renderer| Ok((renderer, Panel::new(graphics)?)));
        // Without OpenGL 3.3 notan falls back to OpenGL ES, in which the shaders do not compile.
        let refusal = |cause| Error::Setup(format!("it needs OpenGL 3.3, and the driver says: {cause}"));
        reported.set(made.as_ref().map(|_| ()).map_err(refusal));
        Shell::new(app, made.ok())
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
    match (panic::catch_unwind(AssertUnwindSafe(|| builder.build())), usual_hook.take().map(panic::set_hook)) {
        (Ok(Ok(())), _) => outcome.replace(Ok(())),
        (Ok(Err(_)), Some(())) => Err(Error::NoDisplay),
        (Ok(Err(cause)), None) => Err(Error::Setup(cause)),
        (Err(cause), Some(())) => Err(cause.downcast::<String>().map_or(Error::NoOpenGl, |cause| Error::Setup(*cause))),
        (Err(cause), None) => panic::resume_unwind(cause),
    }
}
