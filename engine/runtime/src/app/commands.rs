//! Doing what screens ask for.

use super::{App, settings};
use crate::Session;
use defs::Diagnostics;
use script::Command;
use sim::Setup;

/// Whether `command` would replace the scene, or end it.
pub(super) fn leaves_scene(command: &Command) -> bool {
    matches!(command, Command::Play(..) | Command::Resume(_) | Command::Restart | Command::Home | Command::Quit)
}

impl App {
    pub(super) fn run_commands(&mut self) {
        self.run_commands_but(|_| false);
    }

    pub(super) fn run_commands_but(&mut self, is_ignored: impl Fn(&Command) -> bool) {
        // A change of scene goes last, since the other commands name this scene's content. Only one is made.
        let mut exit = None;
        for index in 0..self.players.len() {
            for command in self.players[index].screens.take_commands() {
                if is_ignored(&command) {
                    continue;
                }
                if leaves_scene(&command) {
                    if !matches!(exit, Some((_, Command::Quit))) {
                        exit = Some((index, command));
                    }
                } else {
                    self.run_command(index, command);
                }
            }
        }
        if let Some((index, command)) = exit {
            self.run_command(index, command);
        }
        self.settings = settings::read(self.saves(), &self.system_language);
        self.apply_mod_choices();
    }

    /// Does what a screen of the player at `index` asks.
    fn run_command(&mut self, index: usize, command: Command) {
        let is_replay = self.session.as_ref().is_some_and(Session::is_replay);
        let player = &mut self.players[index];
        match command {
            // A replay is all that there is to watch, so to leave it is to quit.
            Command::Home | Command::Play(..) | Command::Resume(_) if is_replay => self.quit = true,
            Command::Play(setup, seed) => {
                let started = self.play(*setup, seed);
                self.report(started);
            }
            Command::Resume(id) => self.resume(&id),
            Command::Discard(id) => self.discard(&id),
            Command::Restart => self.restart(),
            Command::Home => self.go_home(),
            Command::Quit if self.quit || !self.unsaved.is_empty() => {}
            Command::Quit => self.quit = self.ask_to_quit(),
            Command::Open(screen, args) => player.screens.open(screen, args),
            Command::Close(screen) => player.screens.close(screen),
            Command::Answer(answer) => player.answer(answer),
            Command::Order(order) => player.order(order),
            Command::Save(pack, key, value) => self.save_for_screen(index, &pack, &key, value),
            Command::Sound(playing) => self.sounds.play(&self.content, playing),
            Command::StopMusic => self.sounds.stop_music(),
            Command::Volumes(volume, music) => settings::set_volumes(self.saves_mut(), volume, music),
            Command::Follow(target) => {
                if let Some(match_view) = &mut player.match_view {
                    match_view.target = target;
                }
            }
            Command::View(times) => {
                if let Some(match_view) = &mut player.match_view {
                    match_view.view = Some(times);
                }
            }
            Command::Speed(times) => {
                if let Some(session) = &mut self.session {
                    session.set_speed(times);
                }
            }
        }
    }

    fn restart(&mut self) {
        let Some(session) = &mut self.session else { return };
        if session.is_replay() {
            return session.seek(0);
        }
        let setup = Setup::clone(&session.world().setup);
        let seed = session.chosen_seed;
        let started = self.play(setup, seed);
        self.report(started);
    }

    /// Shows why a match did not start.
    fn report(&mut self, started: Result<(), Diagnostics>) {
        for error in started.err().iter().flat_map(Diagnostics::errors) {
            self.add_fault(error.clone());
        }
    }
}
