//! A match with its past: it can be wound back, played again, and taken a different way.

mod keyframes;
mod looping;
mod tape;

pub(crate) use looping::Loop;
pub(crate) use tape::{ContentVersion, Entry};

use crate::{Cheat, Match, replay::Recorder};
use defs::{Bundle, Content};
use keyframes::{Keyframe, Keyframes};
use sim::{Error, Input, Setup, World};
use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
};
use tape::{RecordedInput, Step};

/// A match being played can be wound back at least this far: two minutes.
const REACH: u32 = 120 * space::TICK_RATE as u32;

/// A match and its tape. It stands at the tape's end while it is played, and anywhere while it is watched.
pub struct Timeline {
    /// The match at the place where the timeline stands.
    pub game: Match,
    /// Whether it is being played, with bots that think, or is a replay, whose tape has every seat's input.
    live: bool,
    tape: VecDeque<Entry>,
    /// How many entries have been forgotten. Places on the tape count them.
    forgotten: usize,
    position: usize,
    /// The content as the match began, and as it is at `position`.
    first: Arc<ContentVersion>,
    version: Arc<ContentVersion>,
    keyframes: Keyframes,
    pub(crate) recorder: Option<Recorder>,
}

/// Where a match went differently from its tape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick} is the first that differs: {cause}")]
pub struct Divergence {
    /// The tick.
    pub tick: u32,
    /// What gave it away.
    pub cause: String,
}

impl Timeline {
    /// Begins a match of `content`, which `bundle` makes.
    pub fn new(content: Arc<Content>, bundle: Bundle, setup: Setup) -> Result<Self, Error> {
        let first = ContentVersion::new(bundle, Arc::downgrade(&content));
        Ok(Self::begin(Match::new(content, setup)?, first, true, VecDeque::new()))
    }

    /// Stands at the start of a `tape` that was recorded earlier.
    pub(crate) fn recorded(setup: &Setup, first: &Arc<ContentVersion>, tape: &[Entry]) -> Result<Self, String> {
        let game = Match::new(first.content(&setup.mode)?, setup.clone()).map_err(|cause| cause.to_string())?;
        Ok(Self::begin(game, first.clone(), false, tape.iter().cloned().collect()))
    }

    fn begin(game: Match, first: Arc<ContentVersion>, live: bool, tape: VecDeque<Entry>) -> Self {
        let (version, keyframes) = (first.clone(), Keyframes::default());
        Self { game, live, tape, forgotten: 0, position: 0, first, version, keyframes, recorder: None }
    }

    /// The world where it stands.
    pub fn world(&self) -> &World {
        &self.game.world
    }

    /// Whether it can be changed, as a replay can't.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// The first and the last tick that it can go to.
    pub fn reach(&self) -> (u32, u32) {
        let last =
            self.tape.iter().rev().find_map(|entry| if let Entry::Step(step) = entry { Some(step.tick) } else { None });
        let first = self.keyframes.0.first().filter(|_| self.forgotten > 0).map_or(0, |oldest| oldest.tick);
        (first, last.unwrap_or(first).max(first))
    }

    /// Whether there is no more tape ahead.
    pub fn at_end(&self) -> bool {
        self.position == self.forgotten + self.tape.len()
    }

    /// Plays one step, with `input` in the person's seat, and drops whatever tape lay ahead.
    /// Returns false if the match is over or is waiting, so that there was no step.
    pub fn play(&mut self, input: &Input) -> bool {
        let (person, world) = (self.game.has_person(), &self.game.world);
        let waited = person && world.seats[0].offers.front().is_some_and(|offer| offer.pauses);
        if world.outcome.is_some() || self.game.halted() || (waited && input.answer.is_none()) {
            return false;
        }
        let (before, faults) = (self.game.inputs().to_vec(), self.game.faults().len());
        self.branch();
        // A step that panics goes on the tape too, so that the replay runs into the same fault.
        let stepped = panic::catch_unwind(AssertUnwindSafe(|| self.game.step(input)));

        let (world, idle) = (&self.game.world, Input::default());
        let news = |&(seat, input): &(u32, &Input)| {
            (seat == 0 && person) || !tape::same(input, before.get(seat as usize).unwrap_or(&idle))
        };
        let said = (0..)
            .zip(self.game.inputs())
            .filter(news)
            .map(|(seat, input)| (seat, RecordedInput::new(input, &world.content)));
        self.append(Entry::Step(Step { tick: world.tick, checksum: world.checksum(), said: said.collect(), waited }));
        stepped.unwrap_or_else(|panic| panic::resume_unwind(panic));
        let tick = self.world().tick;
        let errors = self.game.faults()[faults..].iter().map(|it| format!("{}:{}: {}", it.file, it.line, it.message));
        errors.collect::<Vec<_>>().into_iter().for_each(|error| self.append(Entry::Fault { tick, error }));
        self.keep_keyframe();
        if self.game.at_keyframe() || self.world().outcome.is_some() {
            self.check();
        }
        self.forget();
        true
    }

    /// Cheats, and drops whatever tape lay ahead.
    pub fn cheat(&mut self, cheat: Cheat) -> Result<(), Error> {
        self.branch();
        // One that fails may have done part of its work, and will fail the same way again.
        let outcome = cheat.apply(&mut self.game);
        self.append(Entry::Cheat(cheat));
        outcome
    }

    /// Carries on with `content`, as [`Match::reload`] does, and drops whatever tape lay ahead.
    pub fn reload(&mut self, content: Arc<Content>, mut bundle: Bundle) -> Result<Vec<String>, Error> {
        bundle.share(&self.version.bundle);
        let version = ContentVersion::new(bundle, Arc::downgrade(&content));
        let notices = self.game.reload(content)?;
        self.branch();
        self.version = version.clone();
        self.append(Entry::Swap(version));
        Ok(notices)
    }

    /// Goes back, or leaps ahead, to the nearest place from which [`Timeline::advance`] leads to `tick`.
    /// Returns whether it moved.
    pub fn approach(&mut self, tick: u32) -> Result<bool, String> {
        let (tick, now) = (tick.max(self.reach().0), self.world().tick);
        match self.keyframes.before(tick) {
            Some(keyframe) if tick < now || keyframe.tick > now => {
                (self.position, self.version) = (keyframe.position, keyframe.version.clone());
                self.game = keyframe.snapshot.clone().into();
            }
            None if tick < now => {
                let setup = Setup::clone(&self.world().setup);
                self.game = Match::new(self.first.content(&setup.mode)?, setup).map_err(|cause| cause.to_string())?;
                (self.position, self.version) = (0, self.first.clone());
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Plays the tape's next entry, and returns whether that was a step. After an error it has still moved on.
    pub fn advance(&mut self) -> Result<bool, Divergence> {
        let Some(entry) = self.tape.get(self.position - self.forgotten).cloned() else { return Ok(false) };
        self.position += 1;
        let (tick, content) = (self.world().tick, self.world().content.clone());
        let differs = |tick, cause: &str| Err(Divergence { tick, cause: cause.into() });
        match entry {
            Entry::Step(step) => {
                let mut inputs = self.game.inputs().to_vec();
                inputs.resize_with(self.world().seats.len(), Input::default);
                for (seat, said) in &step.said {
                    inputs.get_mut(*seat as usize).into_iter().for_each(|input| *input = said.input(&content));
                }
                match self.live {
                    // The bots think it all again, so that they are ready to carry on from anywhere.
                    true => self.game.step(&inputs[0]),
                    false => self.game.step_seats(|seat| inputs.get(seat as usize).cloned()),
                }
                self.keep_keyframe();
                if (self.world().tick, self.world().checksum()) != (step.tick, step.checksum) {
                    return differs(step.tick, "something has another place, health or random draw");
                }
                return Ok(true);
            }
            Entry::Cheat(cheat) => _ = cheat.apply(&mut self.game),
            Entry::Check { hash, .. } if hash != self.world().hash() => {
                return differs(tick, "the world has another hash");
            }
            Entry::Check { .. } | Entry::Fault { .. } => {}
            Entry::Swap(version) => {
                let content = version.content(&self.world().setup.mode);
                if let Err(cause) = content.and_then(|content| self.game.reload(content).map_err(|it| it.to_string())) {
                    return differs(tick, &cause);
                }
                self.version = version;
            }
        }
        Ok(false)
    }

    /// Drops the tape ahead, so that this is the present.
    fn branch(&mut self) {
        if !self.at_end() {
            self.tape.truncate(self.position - self.forgotten);
            self.keyframes.0.retain(|keyframe| keyframe.position <= self.position);
            self.recorder.iter().for_each(|recorder| recorder.rewind(self.position));
        }
    }

    /// Starts writing to `recorder`. Nothing may have been played yet.
    pub(crate) fn record(&mut self, recorder: impl FnOnce(&Setup, &Arc<ContentVersion>) -> Recorder) {
        self.recorder = Some(recorder(&self.game.world.setup, &self.first));
    }

    fn append(&mut self, entry: Entry) {
        self.recorder.iter().for_each(|recorder| recorder.add(entry.clone()));
        self.tape.push_back(entry);
        self.position += 1;
    }

    fn check(&mut self) {
        let world = self.world();
        if self.recorder.is_some() {
            self.append(Entry::Check { tick: world.tick, hash: world.hash(), outcome: world.outcome.clone() });
        }
    }

    fn keep_keyframe(&mut self) {
        let tick = self.world().tick;
        if self.game.at_keyframe() && self.keyframes.before(tick).is_none_or(|known| known.tick != tick) {
            self.keyframes.make_room(tick, self.game.weight());
            let (position, version) = (self.position, self.version.clone());
            self.game.snapshot().into_iter().for_each(|snapshot| {
                self.keyframes.add(Keyframe { tick, position, version: version.clone(), snapshot });
            });
        }
    }

    /// Lets go of what is out of reach.
    fn forget(&mut self) {
        let oldest = self.world().tick.checked_sub(REACH).and_then(|tick| self.keyframes.before(tick));
        if let Some(position) = oldest.map(|keyframe| keyframe.position).filter(|&position| position > self.forgotten) {
            self.keyframes.0.retain(|keyframe| keyframe.position >= position);
            self.tape.drain(..position - std::mem::replace(&mut self.forgotten, position));
        }
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        if self.at_end() {
            self.check();
        }
    }
}
