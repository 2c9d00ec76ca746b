//! notan's backend, on winit and glutin.
//!
//! The one that comes with notan drops what a key means in the player's layout, and the system's call to quit.
//! This one gives the game every event as winit reports it, so notan itself hears of none.

mod event_loop;
mod window;

use crate::{Error, link::GameLink};
use notan::app::{Backend, BackendRunner, BackendSystem, DeviceBackend, EventIterator, WindowBackend};
use std::{
    cell::Cell,
    rc::Rc,
    time::{SystemTime, UNIX_EPOCH},
};
use view::Rect;
use window::GlWindow;

pub(crate) struct WinitBackend {
    game: Rc<GameLink>,
    failure: Rc<Cell<Option<Error>>>,
    /// It is there before notan first asks for it.
    window: Option<GlWindow>,
    exit_requested: bool,
}

impl WinitBackend {
    /// A backend whose events go to `game`. If the window fails, the cause is left in `failure`.
    pub fn new(game: Rc<GameLink>, failure: Rc<Cell<Option<Error>>>) -> Self {
        Self { game, failure, window: None, exit_requested: false }
    }

    /// Turns the input method on beside `caret`, or with none off, so that it can't swallow the game's keys.
    pub fn set_caret(&mut self, caret: Option<Rect>) {
        self.gl_window().set_caret(caret);
    }

    fn gl_window(&mut self) -> &mut GlWindow {
        self.window.as_mut().expect("the window opens before notan starts")
    }
}

impl BackendSystem for WinitBackend {
    fn runner(&self) -> Box<dyn BackendRunner> {
        Box::new(event_loop::Runner { game: Rc::clone(&self.game), failure: Rc::clone(&self.failure) })
    }

    fn get_graphics_backend(&self) -> Box<dyn DeviceBackend> {
        self.window.as_ref().expect("the window opens before notan starts").device()
    }
}

impl Backend for WinitBackend {
    fn window(&mut self) -> &mut dyn WindowBackend {
        self.gl_window()
    }

    fn events_iter(&mut self) -> EventIterator {
        EventIterator::new()
    }

    fn exit(&mut self) {
        self.exit_requested = true;
    }

    fn system_timestamp(&self) -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
    }

    // These two serve features of notan that are off.
    fn set_clipboard_text(&mut self, _: &str) {}

    fn open_link(&self, _: &str, _: bool) {}
}
