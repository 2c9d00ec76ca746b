//! Following a tape, and seeking along it.
//!
//! A tape from a release with another simulation goes differently here. Its input is played all the same, and the
//! match is put back on the recorded one at each checkpoint.

use super::{Bots, Check, Checkpoint, ContentVersion, Entry, Origin, Timeline, tape::Step};
use crate::{Difference, MatchState, SeatInputs};
use sim::{Answer, Input};
use std::{fmt, sync::Arc};

/// How many offers in a row are answered for a match that has diverged, before it is given up until a checkpoint.
const MOST_GUESSED_ANSWERS: usize = 64;

/// Where a match went differently from its tape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The tick.
    pub tick: u32,
    /// What gave it away.
    pub cause: String,
    /// The tick of a checkpoint from then on, and how the match differed from it.
    pub at_checkpoint: Option<(u32, Box<Difference>)>,
}

impl Divergence {
    fn new(tick: u32, cause: impl Into<String>) -> Self {
        Self { tick, cause: cause.into(), at_checkpoint: None }
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "tick {} is the first that differs: {}", self.tick, self.cause)?;
        match &self.at_checkpoint {
            Some((tick, difference)) => write!(out, ". On tick {tick}, {difference}"),
            None => Ok(()),
        }
    }
}

/// A checkpoint on the tape, with all that is needed to carry on from it.
struct Landing {
    tick: u32,
    /// The place of the entry that follows it.
    position: usize,
    version: Arc<ContentVersion>,
    checkpoint: Checkpoint,
}

impl Timeline {
    /// Goes back, or leaps ahead, to the nearest place from which [`Timeline::advance`] leads to `tick`.
    /// Returns whether it moved.
    pub fn approach(&mut self, tick: u32) -> Result<bool, String> {
        let tick = tick.max(self.reach().0);
        let now = self.world().tick;
        let is_worth_going_to = |start: u32| tick < now || start > now;
        let keyframe = self.keyframes.before(tick);
        let landing = self.landings().take_while(|landing| landing.tick <= tick).last();
        match (landing, keyframe) {
            (Some(landing), _) if keyframe.is_none_or(|keyframe| keyframe.tick <= landing.tick) => {
                if !is_worth_going_to(landing.tick) {
                    return Ok(false);
                }
                self.land(landing)?;
            }
            (_, Some(keyframe)) if is_worth_going_to(keyframe.tick) => {
                self.game = crate::Snapshot::clone(&keyframe.snapshot).into();
                self.position = keyframe.position;
                self.version = keyframe.version.clone();
            }
            (_, None) if tick < now => {
                self.game = self.origin.start()?;
                self.position = 0;
                self.version = self.origin.version.clone();
            }
            _ => return Ok(false),
        }
        self.has_diverged = false;
        Ok(true)
    }

    /// Plays the tape's next entry, and returns whether that was a step. After an error it has still moved on.
    pub fn advance(&mut self) -> Result<bool, Divergence> {
        let Some(entry) = self.tape.get(self.position - self.forgotten).cloned() else { return Ok(false) };
        self.position += 1;
        match entry {
            Entry::Step(step) => {
                self.follow_step(&step)?;
                return Ok(true);
            }
            Entry::Check(check) => self.follow_check(check)?,
            // One that failed as it was recorded fails the same way now.
            Entry::Cheat(cheat) => _ = cheat.apply(&mut self.game),
            Entry::Rebase { seat, differences, changed } => self.apply_rebase(seat, &differences, changed),
            Entry::Fault { .. } => {}
            Entry::Reload(version) => {
                let failed = |cause: String| Divergence::new(self.game.world.tick, cause);
                let content = version.content(&self.origin.setup.mode).map_err(failed)?;
                self.version = version;
                self.game.reload(content).map_err(|cause| Divergence::new(self.game.world.tick, cause.to_string()))?;
            }
        }
        Ok(false)
    }

    /// Whether the next entry is a step. Any other belongs with the step before it.
    pub(crate) fn is_before_step(&self) -> bool {
        matches!(self.tape.get(self.position - self.forgotten), Some(Entry::Step(_)))
    }

    fn follow_step(&mut self, step: &Step) -> Result<(), Divergence> {
        let given = self.inputs_of(step);
        if step.paused || (self.has_diverged && step.tick <= self.world().tick) {
            self.game.step_paused(&given);
        } else {
            if self.has_diverged {
                self.guess_answers();
            }
            self.game.step(&given);
        }
        self.keep_keyframe();
        let world = self.world();
        if world.tick == step.tick && world.checksum() == step.checksum {
            return Ok(());
        }
        self.has_diverged = true;
        // A match that has ended or stopped too soon has nothing to show until the next checkpoint.
        if self.world().tick < step.tick || self.world().outcome.is_some() {
            self.skip_to_next_checkpoint();
        }
        Err(Divergence::new(step.tick, "something has another place, health or random draw"))
    }

    fn inputs_of(&self, step: &Step) -> SeatInputs {
        let mut given = SeatInputs::new();
        let from_tape = step.paused || self.bots == Bots::Recorded;
        if from_tape && !step.paused {
            // A bot's input is on the tape only where it changed.
            let last = |seat: u32| self.game.inputs().get(seat as usize).cloned().unwrap_or_default();
            given.extend((0..self.world().seats.len() as u32).map(|seat| (seat, last(seat))));
        }
        for (seat, input) in &step.inputs {
            if from_tape || self.game.is_person(*seat) {
                given.insert(*seat, input.to_input(&self.world().content));
            }
        }
        given
    }

    /// A match that has diverged makes its offers on other ticks than the tape answers them.
    fn guess_answers(&mut self) {
        for _ in 0..MOST_GUESSED_ANSWERS {
            let seats = (0..).zip(self.world().seats.iter());
            let awaited = seats.filter(|(_, seat)| seat.pausing_offer().is_some());
            let first_option = || Input { answer: Some(Answer::pending(0)), ..Input::default() };
            let answers: SeatInputs = awaited.map(|(index, _)| (index, first_option())).collect();
            if answers.is_empty() {
                return;
            }
            self.game.step_paused(&answers);
        }
    }

    /// Moves to just before the next checkpoint, if there is one, so that the next entry puts the match on it.
    fn skip_to_next_checkpoint(&mut self) {
        let next = self.landings().find(|landing| landing.position > self.position);
        if let Some(landing) = next {
            self.position = landing.position - 1;
            self.version = landing.version;
        }
    }

    fn follow_check(&mut self, check: Check) -> Result<(), Divergence> {
        if check.hash.is_none_or(|hash| hash == self.game.hash()) {
            return Ok(());
        }
        let mut divergence = Divergence::new(check.tick, "the match has another hash");
        if let Some(checkpoint) = check.checkpoint {
            let unreadable = |cause| Divergence::new(check.tick, cause);
            let recorded = MatchState::from_bytes(&checkpoint).map_err(unreadable)?;
            let difference = self.game.snapshot().state().first_difference(&recorded);
            divergence.at_checkpoint = difference.map(|difference| (check.tick, Box::new(difference)));
            let landing =
                Landing { tick: check.tick, position: self.position, version: self.version.clone(), checkpoint };
            self.land(landing).map_err(unreadable)?;
        }
        Err(divergence)
    }

    /// Every checkpoint on the tape, in order.
    fn landings(&self) -> impl Iterator<Item = Landing> {
        let mut version = &self.origin.version;
        (self.forgotten + 1..).zip(&self.tape).filter_map(move |(position, entry)| match entry {
            Entry::Reload(new) => {
                version = new;
                None
            }
            Entry::Check(Check { tick, checkpoint: Some(checkpoint), .. }) => {
                Some(Landing { tick: *tick, position, version: version.clone(), checkpoint: checkpoint.clone() })
            }
            _ => None,
        })
    }

    fn land(&mut self, Landing { position, version, checkpoint, .. }: Landing) -> Result<(), String> {
        let setup = self.origin.setup.clone();
        self.game = Origin { setup, version: version.clone(), checkpoint: Some(checkpoint) }.start()?;
        self.position = position;
        self.version = version;
        self.has_diverged = false;
        Ok(())
    }
}
