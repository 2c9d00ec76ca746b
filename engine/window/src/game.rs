//! The game's thread: the window's events go to the app, and its frames are played and handed to the window.

use crate::{
    devices::KeyboardAndPointer,
    gamepads::Gamepads,
    link::{Message, Picture, WindowLink, WindowState},
    panel::Panel,
    renderer::SceneBuilder,
    speaker::Speaker,
    typing::Typing,
};
use runtime::{App, Event};
use std::{
    sync::mpsc::RecvTimeoutError,
    time::{Duration, Instant},
};
use winit::event::WindowEvent;

/// How long a frame lasts while the window is hidden and asks for none.
const HIDDEN_FRAME: Duration = Duration::from_millis(100);

/// Plays `app` until it quits or is stopped. Every way of leaving ends here.
pub(crate) fn play(app: App, link: &WindowLink) {
    if !matches!(link.messages.recv(), Ok(Message::Opened)) {
        return;
    }
    let mut game = Game::new(app);
    while !game.quit {
        // A window that has the focus and asks for no frames has stalled, and nobody should have to play blind.
        let hidden = game.window.filter(|_| !game.focused);
        let patience = hidden.map_or(Duration::MAX, |_| HIDDEN_FRAME.saturating_sub(game.last_frame.elapsed()));
        match link.messages.recv_timeout(patience) {
            Ok(Message::Opened) => {}
            Ok(Message::Event { event, scale }) => game.event(&event, scale),
            Ok(Message::Layout(labels)) => {
                game.panel.set_key_labels(labels.clone());
                game.app.set_key_labels(labels);
            }
            Ok(Message::Frame(window)) => {
                let picture = game.shown_frame(window);
                link.pictures.send(picture).ok();
            }
            Err(RecvTimeoutError::Timeout) => game.hidden_frame(),
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => break,
        }
    }
}

struct Game {
    app: App,
    panel: Panel,
    speaker: Speaker,
    /// It is taken out while a frame, which borrows all of the game, is turned into a scene.
    scenes: Option<SceneBuilder>,
    devices: KeyboardAndPointer,
    typing: Typing,
    gamepads: Gamepads,
    /// The window as it was at its last frame, once it has had one.
    window: Option<WindowState>,
    focused: bool,
    /// Whether the window was last told to fill its screen.
    wants_fullscreen: bool,
    last_frame: Instant,
    quit: bool,
}

impl Game {
    fn new(app: App) -> Self {
        Self {
            app,
            panel: Panel::new(),
            speaker: Speaker::open(),
            scenes: None,
            devices: KeyboardAndPointer::default(),
            typing: Typing::default(),
            gamepads: Gamepads::open(),
            window: None,
            focused: false,
            wants_fullscreen: false,
            last_frame: Instant::now(),
            quit: false,
        }
    }

    fn event(&mut self, event: &WindowEvent, scale: f64) {
        match *event {
            WindowEvent::CloseRequested => self.quit = self.app.ask_to_quit(),
            WindowEvent::Focused(focused) if focused != self.focused => self.set_focus(focused),
            _ => {}
        }
        if self.panel.takes(event, scale) {
            return;
        }
        let edit = self.typing.translate(event, self.app.caret().is_some()).map(Event::Edit);
        for event in edit.into_iter().chain(self.devices.translate(event, scale)) {
            self.app.event(event);
        }
    }

    fn set_focus(&mut self, focused: bool) {
        self.poll_gamepads();
        self.focused = focused;
        if focused {
            self.gamepads.resend_sticks(|device, event| self.app.event_from(device, event));
        } else {
            self.devices = KeyboardAndPointer::default();
            self.app.event(Event::FocusLost);
        }
    }

    /// Gamepads report events whichever program has the focus, so those meant for another are dropped.
    fn poll_gamepads(&mut self) {
        self.gamepads.poll(|device, event| {
            if self.focused || event == Event::FocusLost {
                self.app.event_from(device, event);
            }
        });
    }

    fn shown_frame(&mut self, window: WindowState) -> Picture {
        let was_fullscreen = self.window.is_some_and(|before| before.is_fullscreen);
        // A change that the app did not ask for was made through the window manager.
        if window.is_fullscreen != was_fullscreen && window.is_fullscreen != self.wants_fullscreen {
            self.app.event(Event::Fullscreen(window.is_fullscreen));
        }
        if self.window.replace(window).is_none() {
            self.last_frame = Instant::now();
        }
        let mut scenes = self.scenes.take().unwrap_or_default();
        let frame = self.frame(window);
        let fullscreen = frame.fullscreen;
        let scene = scenes.build(frame.list, frame.atlas, window.scale);
        self.scenes = Some(scenes);
        let set_fullscreen = (fullscreen != self.wants_fullscreen).then_some(fullscreen);
        self.wants_fullscreen = fullscreen;
        if let Some(text) = self.app.take_copied() {
            self.typing.copy(text);
        }
        Picture { scene, panel: self.panel.draw(&mut self.app, window), set_fullscreen, caret: self.app.caret() }
    }

    fn hidden_frame(&mut self) {
        if let Some(window) = self.window {
            self.frame(window);
        }
    }

    /// Moves the app on, and does all that its frame asks for but drawing.
    fn frame(&mut self, window: WindowState) -> runtime::Frame<'_> {
        let now = Instant::now();
        let dt = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        self.poll_gamepads();
        self.app.set_pad_labels(self.gamepads.labels());
        self.app.set_pixel_ratio(window.scale);

        let game_area = self.panel.make_room(&mut self.app, window.size);
        let mut frame = self.app.frame(dt, game_area);
        for line in &frame.log {
            defs::log(line);
        }
        self.speaker.play(frame.content, std::mem::take(&mut frame.audio));
        self.quit |= frame.quit;
        frame
    }
}
