//! One frame at the window: its events go to the app, and what comes back is drawn and played.

use crate::{
    devices::{self, Gamepads, KeyboardAndPointer},
    panel::Panel,
    renderer::Renderer,
    speaker::Speaker,
};
use notan::prelude::{AppState, Graphics, KeyCode, WindowBackend};
use runtime::{App, Event};
use space::{Vec2, vec2};
use std::{
    thread,
    time::{Duration, Instant},
};

/// Vsync does not always hold the frame rate down, as in a hidden window or under some drivers.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 250);
/// The shortest frame of a window that is minimised.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);

pub(crate) struct Shell {
    app: App,
    /// `None` if they could not be made, in which case the first frame is the last.
    graphics: Option<(Renderer, Panel)>,
    speaker: Speaker,
    devices: KeyboardAndPointer,
    gamepads: Gamepads,
    focused: bool,
    /// Whether the app last asked for fullscreen.
    wants_fullscreen: bool,
    /// Whether the window was fullscreen when it was last polled.
    is_fullscreen: bool,
    /// The last size that the window had. On Windows a minimised one has none.
    size: Vec2,
    last_frame: Instant,
}

impl AppState for Shell {}

impl Shell {
    pub fn new(app: App, graphics: Option<(Renderer, Panel)>) -> Self {
        Self {
            app,
            graphics,
            speaker: Speaker::open(),
            devices: KeyboardAndPointer::default(),
            gamepads: Gamepads::open(),
            focused: false,
            wants_fullscreen: false,
            is_fullscreen: false,
            size: Vec2::ONE,
            last_frame: Instant::now(),
        }
    }

    pub fn event(&mut self, event: notan::Event) {
        let event = devices::unscale_trackpad(event);
        let repeats = self.devices.repeats(&event);
        // Keys that are down as the focus arrives are reported as pressed, and Alt+Tab was not meant for the game.
        let switches = !self.focused && matches!(event, notan::Event::KeyDown { key: KeyCode::Tab | KeyCode::AltLeft });
        let taken = self.graphics.as_mut().is_some_and(|(_, panel)| panel.takes(&event, repeats));
        if !(taken || repeats || switches)
            && let Some(event) = self.devices.translate(event)
        {
            self.app.event(event);
        }
    }

    pub fn frame(host: &mut notan::app::App, graphics: &mut Graphics, shell: &mut Self) {
        let (width, height) = graphics.size();
        let shown = width > 0 && height > 0;
        let dt = shell.wait(if shown { SHORTEST_FRAME } else { HIDDEN_FRAME });
        shell.poll(host.window());
        let Some((renderer, panel)) = &mut shell.graphics else {
            host.exit();
            return;
        };
        if shown {
            shell.size = vec2(width as f32, height as f32);
        }

        let game_area = panel.make_room(&mut shell.app, shell.size);
        let frame = shell.app.frame(dt, game_area);
        for line in &frame.log {
            defs::log(line);
        }
        shell.speaker.play(frame.content, frame.audio);
        if shell.wants_fullscreen != frame.fullscreen {
            shell.wants_fullscreen = frame.fullscreen;
            host.window().set_fullscreen(frame.fullscreen);
        }
        if frame.quit {
            host.exit();
        }
        if shown {
            renderer.draw(graphics, frame.list, frame.atlas);
            panel.draw(graphics, &mut shell.app);
        }
    }

    /// Sleeps until `least` has passed since the last frame, and returns how many seconds have passed.
    fn wait(&mut self, least: Duration) -> f32 {
        thread::sleep(least.saturating_sub(self.last_frame.elapsed()));
        let now = Instant::now();
        let elapsed = now - self.last_frame;
        self.last_frame = now;
        elapsed.as_secs_f32()
    }

    /// Polls what notan has no events for: the focus, fullscreen and the gamepads.
    fn poll(&mut self, window: &dyn WindowBackend) {
        let was_focused = self.focused;
        self.focused = window.is_focused();
        if was_focused && !self.focused {
            self.devices = KeyboardAndPointer::default();
            self.app.event(Event::FocusLost);
            if let Some((_, panel)) = &mut self.graphics {
                panel.blur();
            }
        }
        let was_fullscreen = self.is_fullscreen;
        self.is_fullscreen = window.is_fullscreen();
        // A change that the app did not ask for was made through the window manager.
        if self.is_fullscreen != was_fullscreen && self.is_fullscreen != self.wants_fullscreen {
            self.app.event(Event::Fullscreen(self.is_fullscreen));
        }
        // Gamepads report events whichever program has the focus, so those meant for another are dropped.
        self.gamepads.poll(|device, event| {
            if self.focused {
                self.app.event_from(device, event);
            }
        });
    }
}
