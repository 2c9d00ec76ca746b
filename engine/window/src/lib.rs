//! The window, its renderer, sound, input devices and tuning panel: the thin shell round a [`runtime::App`].
//!
//! This crate knows no game's rules, and decides nothing: events go in, and a draw list comes out.

mod devices;
mod panel;
mod renderer;
mod speaker;

use devices::{Devices, Gamepads};
use notan::prelude::{AppState, Graphics, WindowConfig};
use panel::Panel;
use renderer::Renderer;
use runtime::{App, Event};
use space::vec2;
use speaker::Speaker;
use std::{
    cell::Cell,
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

/// Vsync does not always hold the frame rate down, as in a hidden window or under some drivers.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 250);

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

struct Shell {
    app: App,
    /// None if they could not be made, in which case the first frame is the last.
    graphics: Option<(Renderer, Panel)>,
    speaker: Speaker,
    devices: Devices,
    gamepads: Gamepads,
    focused: bool,
    fullscreen: bool,
    last_frame: Instant,
}

impl AppState for Shell {}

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
        reported.set(made.as_ref().map(|_| ()).map_err(|cause| Error::Setup(cause.clone())));
        Shell {
            app,
            graphics: made.ok(),
            speaker: Speaker::open(),
            devices: Devices::default(),
            gamepads: Gamepads::open(),
            focused: false,
            fullscreen: false,
            last_frame: Instant::now(),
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
    let builder = notan::init_with(setup).add_config(config).touch_as_mouse(false).event(event).draw(frame);
    match (panic::catch_unwind(AssertUnwindSafe(|| builder.build())), usual_hook.take().map(panic::set_hook)) {
        (Ok(Ok(())), _) => outcome.replace(Ok(())),
        (Ok(Err(_)), Some(())) => Err(Error::NoDisplay),
        (Ok(Err(cause)), None) => Err(Error::Setup(cause)),
        (Err(cause), Some(())) => Err(cause.downcast::<String>().map_or(Error::NoOpenGl, |cause| Error::Setup(*cause))),
        (Err(cause), None) => panic::resume_unwind(cause),
    }
}

fn event(shell: &mut Shell, event: notan::Event) {
    let taken = shell.graphics.as_mut().is_some_and(|(_, panel)| panel.takes(&event));
    if !taken && let Some(event) = shell.devices.translate(event) {
        shell.app.event(event);
    }
}

fn frame(host: &mut notan::app::App, graphics: &mut Graphics, shell: &mut Shell) {
    let Some((renderer, panel)) = &mut shell.graphics else { return host.exit() };
    thread::sleep(SHORTEST_FRAME.saturating_sub(shell.last_frame.elapsed()));
    let now = Instant::now();
    let dt = now - std::mem::replace(&mut shell.last_frame, now);

    let window = host.window();
    if std::mem::replace(&mut shell.focused, window.is_focused()) && !shell.focused {
        shell.devices = Devices::default();
        shell.app.event(Event::FocusLost);
        panel.blur();
    }
    shell.gamepads.poll(|event| shell.app.event(event));

    let (width, height) = graphics.size();
    let field = panel.make_room(&mut shell.app, vec2(width as f32, height as f32));
    let frame = shell.app.frame(dt.as_secs_f32(), field);
    // A closed stderr is no reason to stop the game.
    frame.log.iter().for_each(|line| _ = writeln!(io::stderr(), "{line}"));
    renderer.draw(graphics, frame.list, frame.atlas);
    shell.speaker.play(frame.content, frame.audio);
    if std::mem::replace(&mut shell.fullscreen, frame.fullscreen) != frame.fullscreen {
        window.set_fullscreen(frame.fullscreen);
    }
    if frame.quit {
        host.exit();
    }
    panel.draw(graphics, &mut shell.app);
}
