//! The event loop: it opens the window, passes its events to the game, and paces notan's frames.

use super::{GlWindow, WinitBackend};
use crate::{
    Error, exits,
    link::{Ending, GameLink, Message},
};
use notan::app::{AppLoader, AppRunner, BackendRunner, WindowBackend, WindowConfig};
use std::{
    cell::Cell,
    process,
    rc::Rc,
    time::{Duration, Instant},
};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

/// Vsync does not always hold the frame rate down, as in a covered window or under some drivers.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 250);
/// How often a window that is given no frames looks whether the game has ended.
const IDLE_WAIT: Duration = Duration::from_millis(50);

pub(super) struct Runner {
    pub game: Rc<GameLink>,
    pub failure: Rc<Cell<Option<Error>>>,
}

impl BackendRunner for Runner {
    fn run(&mut self, loader: Box<dyn AppLoader>, config: WindowConfig) -> Result<(), String> {
        let event_loop = EventLoop::new().map_err(|cause| cause.to_string())?;
        let Self { game, failure } = self;
        let mut handler =
            Handler { game, failure, unopened: Some((loader, config)), notan: None, next_frame: Instant::now() };
        event_loop.run_app(&mut handler).map_err(|cause| cause.to_string())
    }
}

struct Handler<'a> {
    game: &'a GameLink,
    failure: &'a Cell<Option<Error>>,
    unopened: Option<(Box<dyn AppLoader>, WindowConfig)>,
    /// notan's app, while the window is open.
    notan: Option<Box<dyn AppRunner>>,
    next_frame: Instant,
}

impl Handler<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let Some((mut loader, config)) = self.unopened.take() else { return Ok(()) };
        let window = GlWindow::open(event_loop, &config)?;
        exits::watch_window(&window.winit);
        let backend: &mut WinitBackend = loader.backend().downcast_mut().expect("this is the backend's own runner");
        backend.window = Some(window);
        self.notan = Some(loader.load().map_err(Error::Setup)?);
        Ok(())
    }

    fn draw(&mut self) -> Result<(), Error> {
        let Some(notan) = &mut self.notan else { return Ok(()) };
        let window = backend(notan.as_mut()).gl_window();
        if window.is_minimised() {
            self.next_frame = Instant::now() + IDLE_WAIT;
            return Ok(());
        }
        self.next_frame = Instant::now() + SHORTEST_FRAME;
        if let Some(labels) = window.layout.changed_labels() {
            self.game.send(Message::Layout(labels));
        }
        notan.run().map_err(Error::Setup)?;
        backend(notan.as_mut()).gl_window().present()
    }

    fn end_if_failed(&self, event_loop: &ActiveEventLoop, outcome: Result<(), Error>) {
        if let Err(cause) = outcome {
            self.failure.set(Some(cause));
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = self.open(event_loop);
        self.end_if_failed(event_loop, opened);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(notan) = &mut self.notan else { return };
        let window = backend(notan.as_mut()).gl_window();
        match event {
            WindowEvent::RedrawRequested => {
                let drawn = self.draw();
                self.end_if_failed(event_loop, drawn);
            }
            WindowEvent::Resized(size) => window.resized(size),
            // Another program has destroyed the window.
            WindowEvent::Destroyed => event_loop.exit(),
            event => {
                // The game may ask a question before it closes.
                if event == WindowEvent::CloseRequested && window.is_minimised() {
                    window.winit.set_minimized(false);
                }
                self.game.send(Message::Event { event, scale: window.dpi() });
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(notan) = &mut self.notan else { return };
        let backend = backend(notan.as_mut());
        let now = Instant::now();
        if backend.exit_requested || self.game.has_ended() {
            event_loop.exit();
        } else if now < self.next_frame {
            event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
        } else {
            backend.gl_window().request_frame();
            event_loop.set_control_flow(ControlFlow::WaitUntil(now + IDLE_WAIT));
        }
    }

    /// On macOS this is all that is heard of Cmd+Q or of logging out, and the process exits with 0 once it returns.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        let ending = self.game.stopper().stop();
        self.notan = None;
        if cfg!(target_os = "macos") && ending == Ending::Failed && !event_loop.exiting() {
            process::exit(101);
        }
        if ending != Ending::Unsaved {
            return;
        }
        if cfg!(target_os = "macos") {
            defs::log(format_args!("error: {}", Error::Unsaved));
            process::exit(1);
        }
        self.failure.set(self.failure.take().or(Some(Error::Unsaved)));
    }
}

fn backend(notan: &mut dyn AppRunner) -> &mut WinitBackend {
    notan.app_mut().backend().expect("this is the backend's own runner")
}
