//! A match in real time, with the controls of a player of recordings. It knows nothing of devices or screens.
//!
//! This file moves the match along, and `controls` has what the panel does to it.

mod clock;
mod controls;
mod transport;

use crate::{MatchMonitor, Message, Replay, SeatInputs, Timeline, message};
use clock::Clock;
use defs::{Bundle, Content};
use sim::{Answer, Error, Input, SavedData, World};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use transport::Transport;

/// How long one frame works at a seek or a jump. The rest waits, so the window never freezes.
const SLICE: Duration = Duration::from_millis(30);

/// How a match has changed other than by a step. Each is a greater change than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    #[default]
    None,
    /// A cheat or a reload has changed it where it stands.
    Edited,
    /// Many ticks have been played unseen.
    FastForwarded,
    /// It has been put at another place in time.
    MovedInTime,
}

/// The match that is being played or watched.
pub struct Session {
    pub(crate) timeline: Timeline,
    /// The figures that the panel plots.
    pub monitor: MatchMonitor,
    /// The seed that whoever started it insisted on, which a restart keeps.
    pub(crate) chosen_seed: Option<u64>,
    transport: Transport,
    clock: Clock,
    /// The newest content. The past is shown as it was, so this waits until the match is played on.
    latest: Option<(Arc<Content>, Bundle)>,
    /// The greatest change since whoever shows the match last asked.
    change: Change,
    is_altered: bool,
    /// Each seat's saved data at the moment that it was altered, until whoever pays for the match has taken that.
    last_earnings: Option<Vec<SavedData>>,
    divergence: DivergenceNotice,
    notices: Vec<Message>,
}

/// What to say the first time that the match goes differently from its tape.
enum DivergenceNotice {
    /// Where it did, with this advice if there is any.
    Where(Option<&'static str>),
    /// Nothing, since all has been said.
    Nothing,
}

impl Session {
    /// For a match that is played.
    pub(crate) fn play(timeline: Timeline, chosen_seed: Option<u64>, is_altered: bool) -> Self {
        Self {
            monitor: MatchMonitor::new(first_seat(timeline.world())),
            timeline,
            chosen_seed,
            transport: Transport::Play,
            clock: Clock::new(),
            latest: None,
            change: Change::None,
            is_altered,
            last_earnings: None,
            divergence: DivergenceNotice::Where(None),
            notices: Vec::new(),
        }
    }

    /// For watching `replay`, or why it can't be played.
    pub(crate) fn watch(replay: &Replay) -> Result<Self, String> {
        let mut session = Self::play(replay.timeline()?, None, false);
        session.transport = Transport::Watch;
        session.divergence = DivergenceNotice::Where(replay.upgrade_advice());
        let header = &replay.summary.header;
        if !header.has_this_simulation() && replay.summary.checkpoints > 0 {
            session.divergence = DivergenceNotice::Nothing;
            session.notices.push(message!(
                "Gloaming {} played this a little differently, so it is put back on the recorded match as it goes",
                header.release
            ));
        }
        Ok(session)
    }

    /// The world as it is shown.
    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    /// The match and its past.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The seat that the panel and the window follow: the first person's, or with none, the first.
    pub fn seat(&self) -> u32 {
        first_seat(self.world())
    }

    /// Whether it is a replay, which can't be changed.
    pub fn is_replay(&self) -> bool {
        matches!(self.transport.settled(), Transport::Watch)
    }

    /// Whether the input of the person in `seat` moves the match along.
    pub(crate) fn takes_input(&self, seat: u32) -> bool {
        let game = &self.timeline.game;
        let is_playing = matches!(self.transport, Transport::Play) && !self.is_paused();
        is_playing && game.is_person(seat) && game.world.outcome.is_none() && !game.halted()
    }

    /// Whether the match is being played on from the end of its tape.
    pub(crate) fn is_live(&self) -> bool {
        matches!(self.transport, Transport::Play) && self.timeline.at_end() && self.world().outcome.is_none()
    }

    /// Has the match run at this many times its own pace, as its screens ask.
    pub(crate) fn set_speed(&mut self, times: f32) {
        self.clock.speed = times;
    }

    /// Lets `dt` real seconds pass, and returns how many that is for the match.
    pub(crate) fn advance_clock(&mut self, dt: f32) -> f32 {
        self.clock.advance(dt)
    }

    /// Whether a tick is due, which the caller then plays with [`Session::step`].
    pub(crate) fn take_due_tick(&mut self) -> bool {
        if self.transport.goal().is_some() {
            self.clock.drop_ticks();
        }
        self.clock.take_tick()
    }

    /// How far a frame drawn now is from the last tick but one to the last.
    pub(crate) fn between_ticks(&self) -> f32 {
        let world = self.world();
        let is_still = self.is_paused() || world.paused() || world.outcome.is_some() || self.timeline.game.halted();
        if is_still { 1.0 } else { self.clock.fraction() }
    }

    /// Plays one tick in whatever way the session is going. The world's cues are then those of that tick.
    pub(crate) fn step(&mut self, given: SeatInputs) {
        let is_in_the_past = self.world().tick < self.timeline.reach().1;
        let stepped = match self.transport {
            Transport::Watch => self.follow_tape(),
            Transport::Rewound if is_in_the_past => self.follow_tape(),
            Transport::Play | Transport::Rewound => self.play_on(given),
            Transport::Loop(_) => self.play_loop(),
            Transport::Seek { .. } | Transport::Jump { .. } => false,
        };
        if stepped {
            self.monitor.observe(&mut self.timeline.game);
        } else {
            self.timeline.game.world.cues.clear();
        }
    }

    /// Whether answers and orders should go to [`Session::step_paused`], since no tick will come to take them.
    /// `is_held` says whether a screen holds the match still.
    pub(crate) fn wants_paused_steps(&self, is_held: bool) -> bool {
        let is_present = matches!(self.transport, Transport::Play | Transport::Rewound) && self.timeline.at_end();
        is_present && (is_held || self.clock.is_stopped())
    }

    /// Gives the match the answers and orders in `given`, and lets no time pass. Returns whether there were any.
    pub(crate) fn step_paused(&mut self, given: &SeatInputs) -> bool {
        self.timeline.play_paused(given)
    }

    /// Works for a while at a seek or a jump, if there is one.
    pub(crate) fn advance_seek(&mut self) {
        let Some(goal) = self.transport.goal() else { return };
        let start = Instant::now();
        let mut is_moving = true;
        while is_moving && self.world().tick < goal && start.elapsed() < SLICE {
            is_moving = match self.transport {
                Transport::Jump { .. } => self.play_on(self.first_options()),
                _ => self.follow_tape(),
            };
            self.monitor.observe(&mut self.timeline.game);
        }
        if !is_moving || self.world().tick >= goal {
            self.end_jump();
            self.transport.end_seek();
            // What was done after the last tick is part of the present.
            while self.world().tick >= self.timeline.reach().1 && self.follow_tape() {}
        }
        self.note(Change::FastForwarded);
    }

    /// The input of the people that no bot can stand in for in a jump: they stand still, and take each first option.
    fn first_options(&self) -> SeatInputs {
        let game = &self.timeline.game;
        let is_awaited =
            |&seat: &u32| game.is_person(seat) && game.world.seats[seat as usize].pausing_offer().is_some();
        let answer = |seat| (seat, Input { answer: Some(Answer::pending(0)), ..Input::default() });
        game.world.setup.people().filter(is_awaited).map(answer).collect()
    }

    fn play_on(&mut self, mut given: SeatInputs) -> bool {
        let shown = self.world().content.clone();
        self.catch_up();
        if !Arc::ptr_eq(&shown, &self.world().content) {
            for input in given.values_mut() {
                input.remap_actions(&shown, &self.world().content);
            }
        }
        self.timeline.play(&given)
    }

    fn play_loop(&mut self) -> bool {
        self.catch_up();
        let Transport::Loop(stretch) = &mut self.transport else { return false };
        let stepped = stretch.play(&mut self.timeline);
        if !stepped {
            self.restart_loop();
        }
        stepped
    }

    fn restart_loop(&mut self) {
        if let Transport::Loop(stretch) = self.transport.settled_mut() {
            stretch.start_again();
            let from = stretch.from;
            self.begin_seek(from);
        }
    }

    fn begin_seek(&mut self, tick: u32) {
        match self.timeline.approach(tick) {
            Ok(moved) => {
                self.transport.begin_seek(tick);
                self.note(if moved { Change::MovedInTime } else { Change::Edited });
            }
            Err(cause) => self.notices.push(message!("The match can't go back there: {}", cause)),
        }
    }

    /// Follows the tape through its next step. Returns whether there was one.
    fn follow_tape(&mut self) -> bool {
        let shown = self.world().content.clone();
        let mut stepped = false;
        let mut diverged = false;
        // A match that has diverged goes on to the checkpoint after its step, so that no false ending is ever shown.
        while !self.timeline.at_end() && (!stepped || (diverged && !self.timeline.is_before_step())) {
            stepped |= self.timeline.is_before_step();
            if let Err(divergence) = self.timeline.advance() {
                diverged = true;
                self.report(&divergence);
            }
        }
        if !Arc::ptr_eq(&shown, &self.world().content) {
            self.note(Change::Edited);
        }
        stepped
    }

    fn report(&mut self, divergence: &crate::Divergence) {
        if let DivergenceNotice::Where(advice) = std::mem::replace(&mut self.divergence, DivergenceNotice::Nothing) {
            self.notices.push(message!("This is not what was recorded: {}", divergence));
            self.notices.extend(advice.map(|advice| Message::from(advice.to_owned())));
        }
    }

    /// Takes `content` now, or if the match is in its past, as soon as it is played on. Returns notices.
    pub(crate) fn reload(&mut self, content: Arc<Content>, bundle: Bundle) -> Result<Vec<String>, Error> {
        let mut notices = Vec::new();
        match self.transport.settled() {
            Transport::Watch => return Ok(notices),
            Transport::Loop(_) => self.restart_loop(),
            _ if self.timeline.at_end() && self.world().content.hash != content.hash => {
                notices = self.timeline.reload(content.clone(), bundle.clone())?;
                self.note(Change::Edited);
            }
            _ => {}
        }
        self.latest = Some((content, bundle));
        Ok(notices)
    }

    /// Gives a match that was in its past the newest content.
    fn catch_up(&mut self) {
        let Some((content, bundle)) = &self.latest else { return };
        if content.hash == self.world().content.hash {
            return;
        }
        match self.timeline.reload(content.clone(), bundle.clone()) {
            Ok(notices) => self.notices.extend(notices.into_iter().map(Into::into)),
            Err(cause) => {
                self.notices.push(message!("The last good version plays on: {}", cause));
                self.latest = None;
            }
        }
        self.note(Change::Edited);
    }

    fn note(&mut self, change: Change) {
        self.change = self.change.max(change);
    }

    /// The greatest change since this was last called.
    pub(crate) fn take_change(&mut self) -> Change {
        std::mem::take(&mut self.change)
    }

    /// What the player should be told, since this was last called.
    pub(crate) fn take_notices(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.notices)
    }
}

fn first_seat(world: &World) -> u32 {
    world.setup.people().next().unwrap_or(0)
}
