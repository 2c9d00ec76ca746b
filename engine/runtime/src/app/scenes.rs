//! Going from scene to scene, and all else that screens ask for.

use super::{App, reload::discard, session::Session, settings};
use crate::{
    Timeline,
    replay::{Recorder, Target},
};
use defs::{Content, Diagnostic, Diagnostics, Loaded, Place};
use script::{Command, Screens};
use sim::Setup;
use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};
use view::{Atlas, Ui};

/// Fresh seeds are short enough to pass on by word of mouth.
const SEEDS: u64 = 1_000_000;

impl App {
    pub(super) fn obey(&mut self) {
        self.obey_but(|_| false);
    }

    pub(super) fn obey_but(&mut self, ignored: impl Fn(&Command) -> bool) {
        // A change of scene goes last, since the other commands name this scene's content.
        let leaves = |command: &Command| matches!(command, Command::Play(..) | Command::Restart | Command::Home);
        let (mut exits, others): (Vec<_>, Vec<_>) = self.screens.take_commands().into_iter().partition(leaves);
        for command in others.into_iter().chain(exits.pop()).filter(|command| !ignored(command)) {
            if let Err(errors) = self.carry_out(command) {
                errors.errors().for_each(|error| self.add_fault(error.clone()));
            }
        }
        self.settings = settings::read(&self.saves, &self.system_language);
        self.follow_choices();
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Diagnostics> {
        match (command, &mut self.session) {
            // A replay is all that there is to watch.
            (Command::Restart, Some(session)) if !session.timeline.is_live() => session.seek(0),
            (Command::Home | Command::Play(..), Some(session)) if !session.timeline.is_live() => self.quit = true,
            (Command::Play(setup, seed), _) => self.play(*setup, seed)?,
            (Command::Home, _) => self.go_home(),
            (Command::Quit, _) => self.quit = true,
            (Command::Open(screen, args), _) => self.screens.open(screen, args),
            (Command::Close(screen), _) => self.screens.close(screen),
            (Command::Sound(playing), _) => self.sounds.play(&self.content, playing),
            (Command::StopMusic, _) => self.sounds.stop_music(),
            (Command::Volumes(volume, music), _) => settings::set_volumes(&mut self.saves, volume, music),
            (Command::Save(pack, key, value), _) => self.saves.set(&pack, &key, value),
            (Command::Restart, Some(session)) => {
                let (setup, seed) = (Setup::clone(&session.world().setup), session.chosen_seed);
                self.play(setup, seed)?;
            }
            (Command::Answer(option), Some(session)) => session.answer = Some(option),
            (Command::Follow(target), Some(session)) => session.stage.target = target,
            (Command::View(times), Some(session)) => session.stage.view = Some(times),
            (Command::Speed(times), Some(session)) => session.speed = times,
            (
                Command::Restart | Command::Answer(_) | Command::Follow(_) | Command::View(_) | Command::Speed(_),
                None,
            ) => {}
        }
        Ok(())
    }

    /// Starts a match. If it can't start, the scene stays as it is.
    pub(super) fn play(&mut self, mut setup: Setup, seed: Option<u64>) -> Result<(), Diagnostics> {
        let Loaded { content, diagnostics } = self.library.load(Some(&setup.mode));
        if content.find(&setup.mode).is_none() {
            return Err(diagnostics);
        }
        // The new match must see what the old one earned.
        self.session.iter_mut().for_each(|session| session.pay(&mut self.saves));
        (setup.profile, setup.settings) = (self.saves.begin_match(), self.packs.settings.clone());
        setup.seed = seed.or(self.seed).unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS);
        let place = Place::whole(&setup.mode);
        let refusal = |cause: sim::Error| Diagnostic::error(place, cause.to_string());
        let mut timeline = Timeline::new(content, self.library.bundle(), setup).map_err(refusal)?;
        if let Some(target) = self.record.take().map(Target::File).or(self.replays.clone().map(Target::Shelf)) {
            timeline.record(|setup, first| Recorder::start(target, setup, first));
        }
        self.begin_match(timeline, seed, &diagnostics);
        Ok(())
    }

    pub(super) fn begin_match(&mut self, timeline: Timeline, seed: Option<u64>, diagnostics: &Diagnostics) {
        self.enter(timeline.world().content.clone(), Some(timeline.world().mode()), diagnostics);
        self.packs.times.clear();
        self.session = Some(Session::new(timeline, seed, self.window, &mut self.sounds, &self.settings));
    }

    pub(super) fn go_home(&mut self) {
        self.leave_match();
        let Loaded { content, diagnostics } = self.library.load(None);
        self.enter(content, None, &diagnostics);
    }

    pub(super) fn leave_match(&mut self) {
        if let Some(mut session) = self.session.take() {
            session.pay(&mut self.saves);
        }
    }

    fn enter(&mut self, content: Arc<Content>, mode: Option<defs::DefId>, diagnostics: &Diagnostics) {
        self.watcher.iter().for_each(|watcher| watcher.build_for(mode.map(|mode| &*content[mode].id)));
        self.tuner.follow_scene(mode.map(|mode| &*content[mode].id));
        self.set_latest(content.clone());
        self.screens = Screens::new(content.clone(), mode);
        self.sounds.stop_music();
        self.controls.leave_scene();
        self.ui = Ui::default();
        self.begin_problems(diagnostics);
        self.adopt(content);
    }

    /// Lets go of all that names the old content's definitions.
    pub(super) fn adopt(&mut self, content: Arc<Content>) {
        self.atlas = Atlas::default();
        self.sounds.reload(&self.content, &content);
        discard(std::mem::replace(&mut self.content, content));
    }
}
