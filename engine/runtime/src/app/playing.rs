//! Moving the match along with the local players' input, and keeping their views and screens in step with it.

use super::{App, player::LocalPlayer};
use crate::{SeatInputs, Session, session::Change};
use sim::{Input, World};
use std::sync::Arc;
use view::Sounds;

impl App {
    /// Whether any player has a screen open that holds the match still. The question about quitting is one.
    pub(super) fn is_held_by_a_screen(&self) -> bool {
        self.is_asking_to_quit() || self.players.iter().any(|player| player.screens.pause())
    }

    /// Plays the ticks that `dt` seconds bring due.
    pub(super) fn play_ticks(&mut self, dt: f32) {
        let is_held = self.is_held_by_a_screen();
        let Some(session) = &mut self.session else { return };
        for player in self.players.iter_mut().filter(|player| is_held || player.ui.is_modal()) {
            player.controls.forget_taps();
        }
        let played = session.advance_clock(if is_held { 0.0 } else { dt });

        while let Some(session) = self.session.as_mut()
            && session.take_due_tick()
        {
            let given = gather(&mut self.players, session, LocalPlayer::take_input);
            session.step(given);
            self.observe_step();
        }
        if let Some(session) = self.session.as_mut().filter(|session| session.wants_paused_steps(is_held)) {
            let given = gather(&mut self.players, session, |player, _| player.take_answer_and_orders());
            if session.step_paused(&given) {
                self.observe_step();
            }
        }

        let Some(session) = &mut self.session else { return };
        session.advance_seek();
        session.monitor.time_scripts(&session.timeline.game, &mut self.packs.times);
        self.packs.ticks = session.world().tick;
        self.follow_match();
        let Some(session) = &self.session else { return };
        for match_view in self.players.iter_mut().filter_map(|player| player.match_view.as_mut()) {
            match_view.advance(session.world(), played, session.between_ticks(), self.window);
        }
    }

    /// Gives the match all the answers and orders that still wait, as it is left. No time passes.
    pub(super) fn deliver_answers_and_orders(&mut self) {
        self.pass_on_saves();
        let Some(session) = self.session.as_mut().filter(|session| session.wants_paused_steps(true)) else { return };
        while self.players.iter().any(LocalPlayer::has_answers_or_orders) {
            let given = gather(&mut self.players, session, |player, _| player.take_answer_and_orders());
            session.step_paused(&given);
        }
    }

    /// Shows each player what the last step did. There is one pair of speakers, and they follow the first player.
    pub(super) fn observe_step(&mut self) {
        self.follow_match();
        let Some(session) = &self.session else { return };
        for (index, player) in self.players.iter_mut().enumerate() {
            let Some(match_view) = &mut player.match_view else { continue };
            let mut unheard = Sounds::default();
            let sounds = if index == 0 { &mut self.sounds } else { &mut unheard };
            match_view.observe(session.world(), sounds, &self.settings);
        }
    }

    /// Brings the views and the screens into line with a match that has changed other than by a step.
    pub(super) fn follow_match(&mut self) {
        let Some(session) = &mut self.session else { return };
        let change = session.take_change();
        let world = session.world();
        for player in &mut self.players {
            match change {
                Change::None => {}
                Change::Edited => player.match_view.iter_mut().for_each(|match_view| match_view.reload(world)),
                Change::FastForwarded => player.reset_view(world, self.window),
                Change::MovedInTime => {
                    player.reset_view(world, self.window);
                    player.forget_answers_and_orders();
                }
            }
        }
        if change == Change::MovedInTime || !Arc::ptr_eq(&world.content, &self.content) {
            let content = world.content.clone();
            self.show(content, change != Change::MovedInTime);
        }
    }
}

/// What `take` gets from each player, by seat. That of a player who only watches is dropped.
fn gather(players: &mut [LocalPlayer], session: &Session, take: fn(&mut LocalPlayer, &World) -> Input) -> SeatInputs {
    let mut given = SeatInputs::new();
    for player in players {
        let input = take(player, session.world());
        if let Some(seat) = player.seat().filter(|&seat| session.timeline.game.is_person(seat)) {
            given.insert(seat, input);
        }
    }
    given
}
