//! Going from scene to scene.

use super::{App, player::LocalPlayer, reload::drop_in_background};
use crate::{
    Session, Timeline,
    replay::{self, Recorder, Target},
    saves::{Account, Saves},
    suspend::Autosave,
};
use defs::{Content, DefId, Diagnostic, Diagnostics, Loaded, Place};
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
        let has_people = world.setup.people().next().is_some();
        self.end_autosave();
        self.autosave =
            self.home.clone().filter(|_| has_people).map(|home| Autosave::new(home, world.rules().suspends));
        self.plays_own_copy = false;
        let is_altered = self.library.sets().next().is_some() || self.tuner.plays_edits();
        self.begin_match(Session::play(timeline, seed, is_altered), &diagnostics);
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
                self.players.push(LocalPlayer::new(Screens::new(Arc::default(), None, 0), saves));
            }
            let screens = self.open_screens(world.content.clone(), Some(world.mode()));
            let player = &mut self.players[index];
            player.enter(screens, Some(MatchView::new(world, seat, self.window)));
            if !session.is_replay() && world.setup.people().any(|person| person == seat) {
                let saved = &world.seats[seat as usize].saved;
                player.account = Some(Account::open(saved, &player.saves, !session.is_altered()));
            }
        }
        if session.is_altered() && self.players[0].account.is_some() {
            self.notify(&Session::forfeit_notice());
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
        let screens = self.open_screens(content.clone(), None);
        self.players[0].enter(screens, None);
        self.enter(content, None, &diagnostics);
    }

    pub(super) fn leave_match(&mut self) {
        self.keep_and_pay();
        self.end_autosave();
        self.plays_own_copy = false;
        self.session = None;
    }

    /// The screens of `mode` or of the hall, with random draws that no others have had.
    pub(super) fn open_screens(&mut self, content: Arc<Content>, mode: Option<DefId>) -> Screens {
        // The seeds of matches fit in the lower half, so that no match's bots draw the same.
        self.screens_seed = self.screens_seed.wrapping_add(1 << 32);
        Screens::new(content, mode, self.screens_seed)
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
