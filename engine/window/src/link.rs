//! What passes between the window's thread and the game's.

use crate::{panel::Meshes, renderer::Scene};
use runtime::ButtonLabels;
use space::Vec2;
use std::sync::{
    Arc, OnceLock,
    mpsc::{self, Receiver, Sender},
};
use view::Rect;
use winit::event::WindowEvent;

/// What the window tells the game.
pub(crate) enum Message {
    /// The window is open, and can be drawn in. If this is not the first message, it never will be.
    Opened,
    /// Something happened at the window, which has `scale` device pixels to one of its own.
    Event { event: WindowEvent, scale: f64 },
    /// The keyboard has this layout now.
    Layout(ButtonLabels),
    /// The window is ready for a frame, and waits for its [`Picture`].
    Frame(WindowState),
    /// The program is ending, and there is no time to ask the player anything.
    Stop,
}

#[derive(Clone, Copy)]
pub(crate) struct WindowState {
    pub size: Vec2,
    /// Device pixels to one of its own.
    pub scale: f32,
    pub is_fullscreen: bool,
}

/// All that the window needs in order to show one frame.
pub(crate) struct Picture {
    pub scene: Scene,
    pub panel: Option<Meshes>,
    /// Whether to fill the screen or to stop filling it, if that is to change.
    pub set_fullscreen: Option<bool>,
    /// Where the caret is, while a field has the keyboard.
    pub caret: Option<Rect>,
}

/// Whether the game, as it ended, could write all that it had to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Saved,
    Unsaved,
    /// It did not start, or it panicked. Its thread reports that.
    Failed,
}

pub(crate) fn pair() -> (GameLink, WindowLink) {
    let (to_game, messages) = mpsc::channel();
    let (to_window, pictures) = mpsc::channel();
    let ended = Arc::new(OnceLock::new());
    let stopper = Stopper { messages: to_game, ended: Arc::clone(&ended) };
    (GameLink { stopper, pictures }, WindowLink { messages, pictures: to_window, ended })
}

/// The game's end of the link. It must outlive the app, since dropping it lets the process end.
pub(crate) struct WindowLink {
    pub messages: Receiver<Message>,
    pub pictures: Sender<Picture>,
    ended: Arc<OnceLock<Ending>>,
}

impl WindowLink {
    pub fn end(self, ending: Ending) {
        self.ended.set(ending).ok();
    }
}

impl Drop for WindowLink {
    fn drop(&mut self) {
        // This counts only if the game did not reach `end`.
        self.ended.set(Ending::Failed).ok();
    }
}

/// The window's end of the link. Dropping it stops the game.
pub(crate) struct GameLink {
    stopper: Stopper,
    pictures: Receiver<Picture>,
}

impl GameLink {
    /// Tells the game something, unless it has ended.
    pub fn send(&self, message: Message) {
        self.stopper.messages.send(message).ok();
    }

    /// Has the game play a frame, and waits for it. There is none once the game has ended.
    pub fn frame(&self, window: WindowState) -> Option<Picture> {
        self.send(Message::Frame(window));
        self.pictures.recv().ok()
    }

    pub fn has_ended(&self) -> bool {
        self.stopper.ended.get().is_some()
    }

    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }
}

impl Drop for GameLink {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}

/// Ends the game from any other thread, whatever the window is doing.
#[derive(Clone)]
pub(crate) struct Stopper {
    messages: Sender<Message>,
    ended: Arc<OnceLock<Ending>>,
}

impl Stopper {
    /// Returns once the game has kept its match and written its saves.
    pub fn stop(&self) -> Ending {
        self.messages.send(Message::Stop).ok();
        *self.ended.wait()
    }
}
