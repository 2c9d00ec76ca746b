//! The app as a pack's Lua tests drive it.

use super::{App, Device, Event, Launch, commands::leaves_scene};
use crate::{Fault, Match, Replay, SeatInputs, Session, Timeline, saves::Saves};
use defs::{Bundle, Button, Content, Diagnostics, Library};
use sim::Setup;
use space::{DT, Vec2, vec2};
use std::sync::Arc;
use tempfile::TempPath;
use view::{Edit, Motion};

const WINDOW: Vec2 = vec2(1280.0, 720.0);

/// An [`App`] with no window, no data folder and no clock, which never leaves its match.
///
/// A test draws frames and plays ticks when it likes, even under a screen that would pause the match. Screens, layout,
/// commands and paying are the code that the window runs.
pub struct TestApp {
    app: App,
    recording: Option<TempPath>,
}

impl TestApp {
    /// Begins a match of `content`, which `library` made, in English. It is recorded if `record` says so.
    pub fn new(library: Arc<Library>, content: Arc<Content>, setup: Setup, record: bool) -> Result<Self, String> {
        let recording = record.then(tempfile::NamedTempFile::new).transpose().map_err(|cause| cause.to_string())?;
        let recording = recording.map(tempfile::NamedTempFile::into_temp_path);
        let bundle = if record { library.bundle() } else { Bundle::default() };
        let mut timeline = Timeline::new(content, bundle, setup).map_err(|cause| cause.to_string())?;

        let setup = &timeline.world().setup;
        let seed = Some(setup.seed);
        let first = &setup.seats[setup.people().next().unwrap_or(0) as usize];
        let saves = Saves::in_memory(sim::Profile::clone(&first.profile));
        let record = recording.as_ref().map(|path| path.to_path_buf());
        let mut app = App::with_library(
            library,
            saves,
            Launch { language: Some("en".into()), record, seed, ..Launch::default() },
        );
        app.window = WINDOW;
        app.start_recording(&mut timeline);
        app.begin_match(Session::play(timeline, None, false), &Diagnostics::default());
        Ok(Self { app, recording })
    }

    /// The match.
    pub fn game(&mut self) -> &mut Match {
        &mut self.session().timeline.game
    }

    fn session(&mut self) -> &mut Session {
        self.app.session.as_mut().expect("it never leaves its match")
    }

    /// Plays one tick with `given`, and with whatever the players' screens have sent.
    pub fn step(&mut self, mut given: SeatInputs) {
        for player in self.app.players.iter_mut().filter(|player| player.has_answers_or_orders()) {
            let sent = player.take_answer_and_orders();
            let input = given.entry(player.seat().expect("there is a match")).or_default();
            input.answer = input.answer.or(sent.answer);
            input.orders.extend(sent.orders);
        }
        self.app.pass_on_saves();
        self.app.time += f64::from(DT);
        self.session().timeline.play(&given);
    }

    /// Whether a screen has sent an answer or an order that the match has yet to take.
    pub fn has_answers_or_orders(&self) -> bool {
        self.app.players.iter().any(|player| player.has_answers_or_orders())
    }

    /// Draws a frame for the person in `seat`, and returns every text in it.
    pub fn draw(&mut self, seat: Option<u32>) -> Result<Vec<Arc<str>>, String> {
        let index = self.draw_frame(seat)?;
        Ok(self.app.words(index).iter().map(|(text, _)| text.clone()).collect())
    }

    /// Draws a frame for the person in `seat`, and presses the button that shows `label`. Returns whether there is one.
    pub fn press(&mut self, seat: Option<u32>, label: &str) -> Result<bool, String> {
        let index = self.draw_frame(seat)?;
        let Some(trigger) = self.app.players[index].ui.press_labelled(label) else { return Ok(false) };
        if let Some(trigger) = trigger {
            self.app.trigger(index, trigger);
        }
        self.app.run_commands_but(leaves_scene);
        self.app.pass_on_saves();
        Ok(true)
    }

    /// Has the person in `seat` type `keys` into a field. A newline is Enter, and a tab or a backspace is that key.
    pub fn type_keys(&mut self, seat: Option<u32>, keys: &str) -> Result<(), String> {
        let tap = |button| vec![Event::Down(button), Event::Up(button)];
        let pieces = keys
            .split_inclusive(char::is_control)
            .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(char::is_control).len())));
        for piece in pieces.filter(|piece| !piece.is_empty()) {
            let index = self.draw_frame(seat)?;
            if !self.app.players[index].ui.is_typing() {
                return Err("no field has the keyboard: give one `autofocus`, or `test.press` its words".into());
            }
            let events = match piece {
                "\n" => tap(Button::Enter),
                "\t" => tap(Button::Tab),
                "\u{8}" => vec![Event::Edit(Edit::Delete(Motion::Back))],
                words => vec![Event::Edit(Edit::Insert(words.into()))],
            };
            self.app.players[index].events.extend(events.into_iter().map(|event| (Device::Window, event)));
            while !self.app.players[index].events.is_empty() {
                self.app.take_events(index, 0.0);
            }
            self.app.run_commands_but(leaves_scene);
            self.app.pass_on_saves();
        }
        Ok(())
    }

    /// Returns the index of the player in `seat`. With no seat, that is the first player.
    fn draw_frame(&mut self, seat: Option<u32>) -> Result<usize, String> {
        let App { players, session: Some(session), .. } = &mut self.app else {
            unreachable!("it never leaves its match")
        };
        let index = match seat {
            None => 0,
            Some(seat) => {
                let index = players.iter().position(|player| player.seat() == Some(seat));
                index.ok_or_else(|| format!("seat {} has no screens, since no person fills it", seat + 1))?
            }
        };
        players[index].reset_view(session.world(), WINDOW);
        self.app.pay_if_due(0.0);
        self.app.draw_for(index);
        self.app.run_commands_but(leaves_scene);
        self.app.sounds.finish(0.0);
        Ok(index)
    }

    /// The screens' faults since this was last called.
    pub fn take_screen_faults(&self) -> Vec<Fault> {
        self.app.players.iter().flat_map(|player| player.screens.take_faults()).collect()
    }

    /// Ends the match. If it was recorded, this fails unless its replay plays the same.
    pub fn verify_replay(self) -> Result<(), String> {
        let Self { app, recording } = self;
        drop(app);
        let Some(path) = recording else { return Ok(()) };
        match Replay::open(&path)?.verify()? {
            Ok(_) => Ok(()),
            Err(divergence) => Err(format!(
                "the replay does not play the same: {divergence}. A replay holds only input, so the case must not \
                change the match itself"
            )),
        }
    }
}
