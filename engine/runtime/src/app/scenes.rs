//! Going from scene to scene.

use super::{App, player::LocalPlayer, reload::drop_in_background};
use crate::{
    Session, Timeline,
    replay::{self, Recorder, Target},
    saves::Saves,
    suspend::Autosave,
};
use defs::{Content, Diagnostic, Diagnostics, Loaded, Place};
use script::Screens;
use sim::Setup;
use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};
use view::{Atlas, MatchView};

/// Fresh seeds are short enough to pass on by word of mouth.
const SEEDS: u64 = 1_000_000;

/// The seat of each local player: every person's, or with none, the first, to watch.
fn local_seats(setup: &Setup) -> Vec<u32> {
    let people: Vec<u32> = setup.people().collect();
    if people.is_empty() { vec![0] } else { people }
}

impl App {
    /// Starts a match. If it can't start, the scene stays as it is.
    pub(super) fn play(&mut self, mut setup: Setup, seed: Option<u64>) -> Result<(), Diagnostics> {
        let Loaded { content, diagnostics } = self.library.load(Some(&setup.mode));
        if content.find(&setup.mode).is_none() {
            return Err(diagnostics);
        }
        // The new match must see what the old one earned.
        self.keep_and_pay();
        self.list_suspended();
        for (player, seat) in self.players.iter_mut().zip(local_seats(&setup)) {
            if let Some(seat) = setup.seats.get_mut(seat as usize) {
                seat.profile = Arc::new(player.saves.begin_match());
            }
        }
        setup.settings = self.packs.settings.clone();
        setup.seed = seed.or(self.seed).unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS);

        let place = Place::whole(&setup.mode);
        let refusal = |cause: sim::Error| Diagnostic::error(place, cause.to_string());
        let mut timeline = Timeline::new(content, self.library.bundle(), setup).map_err(refusal)?;
        self.start_recording(&mut timeline);
        let world = timeline.world();
        let suspends = world.rules().suspends && world.setup.people().next().is_some();
        self.autosave = self.suspended_folder().filter(|_| suspends).map(Autosave::new);
        self.plays_own_copy = false;
        self.begin_match(Session::play(timeline, seed, false), &diagnostics);
        self.list_suspended();
        Ok(())
    }

    pub(super) fn start_recording(&mut self, timeline: &mut Timeline) {
        let recent = self.home.as_deref().map(|home| Target::Recent(replay::folder(home)));
        if let Some(target) = self.record.take().map(Target::File).or(recent) {
            timeline.write_to(|origin| Box::new(Recorder::start(target, origin)));
        }
    }

    /// Shows `session`, with a local player in each person's seat.
    pub(super) fn begin_match(&mut self, session: Session, diagnostics: &Diagnostics) {
        let world = session.world();
        let mut seats = local_seats(&world.setup);
        if session.is_replay() {
            seats.truncate(1);
        }
        self.players.truncate(seats.len());
        for (index, seat) in seats.into_iter().enumerate() {
            if index == self.players.len() {
                // Only the first player has a data folder, so another's saves last as long as they stay.
                let saves = Saves::in_memory(world.seats[seat as usize].saved.profile());
                self.players.push(LocalPlayer::new(Screens::new(Arc::default(), None), saves));
            }
            let screens = Screens::new(world.content.clone(), Some(world.mode()));
            self.players[index].enter(screens, Some(MatchView::new(world, seat, self.window)));
        }
        self.enter(world.content.clone(), Some(&world.setup.mode), diagnostics);
        self.packs.times.clear();
        self.is_paid = false;
        self.session = Some(session);
        self.observe_step();
    }

    pub(super) fn go_home(&mut self) {
        self.leave_match();
        self.list_suspended();
        let Loaded { content, diagnostics } = self.library.load(None);
        self.players.truncate(1);
        self.players[0].enter(Screens::new(content.clone(), None), None);
        self.enter(content, None, &diagnostics);
    }

    pub(super) fn leave_match(&mut self) {
        self.keep_and_pay();
        self.autosave = None;
        self.plays_own_copy = false;
        self.session = None;
    }

    /// Does for a new scene all that is not each player's own.
    fn enter(&mut self, content: Arc<Content>, mode: Option<&str>, diagnostics: &Diagnostics) {
        if let Some(watcher) = &self.watcher {
            watcher.build_for(mode);
        }
        self.tuner.set_scene_mode(mode);
        self.set_latest(content.clone());
        self.sounds.stop_music();
        self.reset_problems(diagnostics);
        self.adopt(content);
    }

    /// Lets go of all that names the old content's definitions.
    pub(super) fn adopt(&mut self, content: Arc<Content>) {
        self.atlas = Atlas::default();
        self.sounds.reload(&self.content, &content);
        drop_in_background(std::mem::replace(&mut self.content, content));
    }
}
