//! A match with its past: it can be wound back, played again, and taken a different way.
//!
//! This file adds to the tape, and `playback` follows it.

mod excerpt;
mod keyframes;
mod looping;
mod playback;
mod tape;

pub use excerpt::Excerpt;
pub(crate) use looping::Loop;
pub use playback::Divergence;
pub(crate) use tape::{Check, Checkpoint, ContentVersion, Entry, Origin, TapeWriter};

use crate::{Cheat, Match, SeatInputs, Snapshot};
use defs::{Bundle, Content};
use keyframes::{Keyframe, Keyframes};
use sim::{Error, Input, Profile, RecordedInput, Setup, World};
use std::{
    collections::VecDeque,
    io,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    thread,
};
use tape::Step;

/// A match being played can be wound back at least this far: two minutes.
const REACH: u32 = 120 * space::TICK_RATE as u32;

/// Where the bots' input comes from while a tape is followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bots {
    /// They think it all again, and so are ready to play on from anywhere.
    Think,
    /// It is on the tape.
    Recorded,
}

/// A match and its tape. It stands at the tape's end while it is played, and anywhere while it is watched.
pub struct Timeline {
    /// The match at the place where the timeline stands.
    pub game: Match,
    origin: Origin,
    /// The tick of the origin.
    first_tick: u32,
    tape: VecDeque<Entry>,
    /// How many entries have been dropped from the front of the tape. Positions on the tape count them.
    forgotten: usize,
    position: usize,
    /// The content at `position`.
    version: Arc<ContentVersion>,
    keyframes: Keyframes,
    bots: Bots,
    /// Whether the match has gone differently from its tape since it was last put on it.
    has_diverged: bool,
    writer: Option<Box<dyn TapeWriter>>,
    /// Counts all that has been added to the tape.
    revision: u64,
}

impl Timeline {
    /// Begins a match of `content`, which `bundle` makes.
    pub fn new(content: Arc<Content>, bundle: Bundle, setup: Setup) -> Result<Self, Error> {
        let version = ContentVersion::new(bundle, Arc::downgrade(&content));
        let game = Match::new(content, setup)?;
        let origin = Origin { setup: game.world.setup.clone(), version, checkpoint: None };
        Ok(Self::at_origin(game, origin, &[], Bots::Think))
    }

    /// Stands at the start of a `tape` that was made earlier.
    pub(crate) fn with_tape(origin: &Origin, tape: &[Entry], bots: Bots) -> Result<Self, String> {
        Ok(Self::at_origin(origin.start()?, origin.clone(), tape, bots))
    }

    fn at_origin(game: Match, origin: Origin, tape: &[Entry], bots: Bots) -> Self {
        Self {
            first_tick: game.world.tick,
            game,
            version: origin.version.clone(),
            origin,
            tape: tape.iter().cloned().collect(),
            forgotten: 0,
            position: 0,
            keyframes: Keyframes::default(),
            bots,
            has_diverged: false,
            writer: None,
            revision: 0,
        }
    }

    /// The world where it stands.
    pub fn world(&self) -> &World {
        &self.game.world
    }

    /// The first and the last tick that it can go to.
    pub fn reach(&self) -> (u32, u32) {
        let first = match self.keyframes.oldest() {
            Some(oldest) if self.forgotten > 0 => oldest.tick,
            _ => self.first_tick,
        };
        let last_step = self.tape.iter().rev().find_map(|entry| match entry {
            Entry::Step(step) => Some(step.tick),
            _ => None,
        });
        (first, last_step.unwrap_or(first).max(first))
    }

    /// Whether there is no more tape ahead.
    pub fn at_end(&self) -> bool {
        self.position == self.forgotten + self.tape.len()
    }

    /// The files of the content where it stands.
    pub(crate) fn bundle(&self) -> &Bundle {
        &self.version.bundle
    }

    /// A number that changes whenever something is added to the tape. It is 0 until then.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Plays one step, and drops whatever tape lay ahead. Returns false if the match stands still.
    pub fn play(&mut self, given: &SeatInputs) -> bool {
        if self.game.stands_still(given) {
            return false;
        }
        let before = self.game.inputs().to_vec();
        self.record_step(
            false,
            |game| game.step(given),
            |game| {
                let idle = Input::default();
                let is_news = |seat: u32, input: &Input| {
                    game.is_person(seat) || !input.is_identical(before.get(seat as usize).unwrap_or(&idle))
                };
                let inputs = (0..).zip(game.inputs()).filter(|&(seat, input)| is_news(seat, input));
                inputs.map(|(seat, input)| (seat, RecordedInput::new(input, &game.world.content))).collect()
            },
        );
        true
    }

    /// The same for a match that is held still: it takes only the answers and orders. Returns false if there are none.
    pub fn play_paused(&mut self, given: &SeatInputs) -> bool {
        if !given.values().any(Input::has_answer_or_orders) || self.game.stands_still(given) {
            return false;
        }
        self.record_step(
            true,
            |game| game.step_paused(given),
            |game| given.iter().map(|(&seat, input)| (seat, RecordedInput::new(input, &game.world.content))).collect(),
        );
        true
    }

    /// Runs `step`, and puts it on the tape with the `inputs` that it turned out to have.
    fn record_step(
        &mut self,
        paused: bool,
        step: impl FnOnce(&mut Match),
        inputs: impl FnOnce(&Match) -> Vec<(u32, RecordedInput)>,
    ) {
        self.branch();
        let seats = (0..).zip(self.world().seats.iter());
        let awaited = seats.filter(|(_, seat)| seat.pausing_offer().is_some()).map(|(index, _)| index).collect();
        let old_faults = self.game.faults().len();

        // A step that panics goes on the tape too, so that the replay runs into the same fault.
        let stepped = panic::catch_unwind(AssertUnwindSafe(|| step(&mut self.game)));
        let tick = self.world().tick;
        let checksum = self.world().checksum();
        self.append(Entry::Step(Step { tick, checksum, inputs: inputs(&self.game), paused, awaited }));
        if let Err(panic) = stepped {
            panic::resume_unwind(panic);
        }

        let describe = |fault: &crate::Fault| format!("{}:{}: {}", fault.file, fault.line, fault.message);
        let errors: Vec<String> = self.game.faults()[old_faults..].iter().map(describe).collect();
        for error in errors {
            self.append(Entry::Fault { tick, error });
        }
        let keyframe = self.keep_keyframe();
        if self.world().outcome.is_some() {
            self.append_final_check();
        } else if let Some(snapshot) = keyframe {
            self.append_check(snapshot, false);
        }
        self.forget_old_tape();
    }

    /// Cheats, and drops whatever tape lay ahead.
    pub fn cheat(&mut self, cheat: Cheat) -> Result<(), Error> {
        self.branch();
        // One that fails may have done part of its work, and will fail the same way again.
        let outcome = cheat.apply(&mut self.game);
        self.append(Entry::Cheat(cheat));
        outcome
    }

    /// Tells the match of the `differences` that have arisen outside it in the saved data of `seat`.
    pub fn rebase(&mut self, seat: u32, differences: Profile, changed: sim::Changed) {
        if !differences.is_empty() {
            self.branch();
            self.apply_rebase(seat, &differences, changed);
            self.append(Entry::Rebase { seat, differences, changed });
        }
    }

    fn apply_rebase(&mut self, seat: u32, differences: &Profile, changed: sim::Changed) {
        if let Some(seat) = self.game.world.seats.get_mut(seat) {
            seat.saved.rebase(differences, changed);
        }
    }

    /// Carries on with `content`, as [`Match::reload`] does, and drops whatever tape lay ahead.
    pub fn reload(&mut self, content: Arc<Content>, mut bundle: Bundle) -> Result<Vec<String>, Error> {
        bundle.share(&self.version.bundle);
        let version = ContentVersion::new(bundle, Arc::downgrade(&content));
        let notices = self.game.reload(content)?;
        self.branch();
        self.version = version.clone();
        self.append(Entry::Reload(version));
        Ok(notices)
    }

    /// Has the writer that `start` makes copy the tape from its origin on. None of the tape may have been forgotten.
    pub(crate) fn write_to(&mut self, start: impl FnOnce(&Origin) -> Box<dyn TapeWriter>) {
        let mut writer = start(&self.origin);
        for entry in &self.tape {
            writer.add(entry.clone());
        }
        self.writer = Some(writer);
    }

    /// Why that writer has stopped, once.
    pub(crate) fn take_writers_error(&mut self) -> Option<io::Error> {
        self.writer.as_mut()?.take_error()
    }

    /// Drops the tape ahead, so that this is the present.
    fn branch(&mut self) {
        if self.at_end() {
            return;
        }
        self.tape.truncate(self.position - self.forgotten);
        self.keyframes.retain(|position| position <= self.position);
        if let Some(writer) = &mut self.writer {
            writer.truncate(self.position);
        }
    }

    fn append(&mut self, entry: Entry) {
        if let Some(writer) = &mut self.writer {
            writer.add(entry.clone());
        }
        self.push(entry);
    }

    /// Hashing takes a while, so only the writer does it.
    fn append_check(&mut self, snapshot: Arc<Snapshot>, is_final: bool) {
        if let Some(writer) = &mut self.writer {
            writer.add_check(snapshot, is_final);
            self.push(Entry::Check(Check::of(&self.game.world)));
        }
    }

    fn append_final_check(&mut self) {
        if self.writer.is_some() {
            self.append_check(Arc::new(self.game.snapshot()), true);
        }
    }

    fn push(&mut self, entry: Entry) {
        self.tape.push_back(entry);
        self.position += 1;
        self.revision += 1;
    }

    /// Keeps a snapshot and returns it, if the match is at a keyframe that has none yet.
    fn keep_keyframe(&mut self) -> Option<Arc<Snapshot>> {
        let tick = self.world().tick;
        if !self.game.is_at_keyframe() || self.keyframes.before(tick).is_some_and(|known| known.tick == tick) {
            return None;
        }
        let bytes = self.game.size_in_bytes();
        self.keyframes.make_room(tick, bytes);
        let snapshot = Arc::new(self.game.snapshot());
        let version = self.version.clone();
        self.keyframes.add(Keyframe { tick, position: self.position, version, snapshot: snapshot.clone(), bytes });
        Some(snapshot)
    }

    /// Lets go of what is out of reach.
    fn forget_old_tape(&mut self) {
        let oldest_needed = self.world().tick.checked_sub(REACH).and_then(|tick| self.keyframes.before(tick));
        let Some(position) = oldest_needed.map(|keyframe| keyframe.position) else { return };
        if position > self.forgotten {
            self.keyframes.retain(|other| other >= position);
            self.tape.drain(..position - self.forgotten);
            self.forgotten = position;
        }
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        let has_final_check = matches!(self.tape.back(), Some(Entry::Check(Check { outcome: Some(_), .. })));
        // After a panic the match may be half way through a step.
        if self.at_end() && !has_final_check && !thread::panicking() {
            self.append_final_check();
        }
    }
}
