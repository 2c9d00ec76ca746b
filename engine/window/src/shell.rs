//! One frame at the window: its events go to the app, and what comes back is drawn and played.

use crate::{
    devices::{self, Devices, Gamepads},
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
/// The same for a window that is minimised.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);

pub(crate) struct Shell {
    app: App,
    /// None if they could not be made, in which case the first frame is the last.
    graphics: Option<(Renderer, Panel)>,
    speaker: Speaker,
    devices: Devices,
    gamepads: Gamepads,
    focused: bool,
    /// Whether the app last asked for fullscreen, and whether the window was last seen to be so.
    fullscreen: (bool, bool),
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
            devices: Devices::default(),
            gamepads: Gamepads::open(),
            focused: false,
            fullscreen: (false, false),
            size: Vec2::ONE,
            last_frame: Instant::now(),
        }
    }

    pub fn event(&mut self, event: notan::Event) {
        let event = devices::at_full_speed(event);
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
        let Some((renderer, panel)) = &mut shell.graphics else { return host.exit() };
        if shown {
            shell.size = vec2(width as f32, height as f32);
        }

        let field = panel.make_room(&mut shell.app, shell.size);
        let frame = shell.app.frame(dt, field);
        frame.log.iter().for_each(defs::log);
        shell.speaker.play(frame.content, frame.audio);
        if std::mem::replace(&mut shell.fullscreen.0, frame.fullscreen) != frame.fullscreen {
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

    /// Lets at least `least` pass since the last frame, and returns the seconds that have.
    fn wait(&mut self, least: Duration) -> f32 {
        thread::sleep(least.saturating_sub(self.last_frame.elapsed()));
        let now = Instant::now();
        (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32()
    }

    /// Asks for what notan has no events for.
    fn poll(&mut self, window: &dyn WindowBackend) {
        if std::mem::replace(&mut self.focused, window.is_focused()) && !self.focused {
            self.devices = Devices::default();
            self.app.event(Event::FocusLost);
            self.graphics.iter_mut().for_each(|(_, panel)| panel.blur());
        }
        let fullscreen = window.is_fullscreen();
        if std::mem::replace(&mut self.fullscreen.1, fullscreen) != fullscreen && fullscreen != self.fullscreen.0 {
            self.app.event(Event::Fullscreen(fullscreen));
        }
        // Gamepads are heard whichever program has the focus.
        self.gamepads.poll(|device, event| {
            if self.focused {
                self.app.event_from(device, event);
            }
        });
    }
}
