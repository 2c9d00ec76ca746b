//! One match: a world, its scripts, and the bots in its seats.

use defs::{BotDef, Content};
use script::{Fault, ScriptState, Vm};
use sim::{Error, Handle, Input, Setup, World, ticks};
use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

/// Ticks from one keyframe to the next. Changing it changes how matches go: see [`Vm::keyframe`].
pub const KEYFRAME: u32 = 300;

/// A match that can be stepped. It is a function of its content, its setup and the input that it is given.
pub struct Match {
    /// The world as the last step left it.
    pub world: World,
    rules: Vm,
    bots: Vm,
    /// What each seat said last. A bot's stands until it thinks again.
    inputs: Vec<Input>,
    faults: Vec<Fault>,
    /// The scripts' memory, for as long as the last step was a keyframe.
    memory: Option<[ScriptState; 2]>,
    /// The time that each phase has taken, once anyone has asked.
    laps: Option<BTreeMap<&'static str, Duration>>,
}

/// A match at a keyframe, as plain data. It can be sent to another thread, and resumed any number of times.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    inputs: Vec<Input>,
    faults: Vec<Fault>,
    memory: [ScriptState; 2],
    pub(crate) weight: usize,
}

fn vms(content: &Arc<Content>, setup: &Setup) -> [Vm; 2] {
    [Vm::for_rules(content.clone()), Vm::for_bots(content.clone(), setup.seed)]
}

impl Match {
    /// Begins a match. `content` should be what the library loads for the setup's mode.
    pub fn new(content: Arc<Content>, setup: Setup) -> Result<Self, Error> {
        let [rules, bots] = vms(&content, &setup);
        let world = World::new(content, setup, &rules)?;
        let mut game = Self { world, rules, bots, inputs: Vec::new(), faults: Vec::new(), memory: None, laps: None };
        game.gather_faults();
        Ok(game)
    }

    /// Plays one step, with `player` in the first seat unless a bot has it.
    pub fn step(&mut self, player: &Input) {
        let person = self.has_person();
        self.step_seats(|seat| (seat == 0 && person).then(|| player.clone()));
    }

    /// Plays one step. A seat for which `given` has no input is left to its bot.
    pub fn step_seats(&mut self, mut given: impl FnMut(u32) -> Option<Input>) {
        if self.halted() {
            return self.world.cues.clear();
        }
        let mut clock = self.laps.take().map(|laps| (laps, Instant::now()));
        let mut lap = |phase| {
            if let Some((laps, since)) = &mut clock {
                *laps.entry(phase).or_default() += std::mem::replace(since, Instant::now()).elapsed();
            }
        };
        self.rules.begin_step();
        self.bots.begin_step();
        self.inputs.resize_with(self.world.seats.len(), Input::default);
        for seat in 0..self.inputs.len() {
            match given(seat as u32) {
                Some(input) => self.inputs[seat] = input,
                None => self.let_bot_decide(seat),
            }
        }
        lap("bots");
        let before = self.world.tick;
        self.world.step_in_laps(&self.inputs, &self.rules, &mut lap);
        let keyframe = self.world.tick != before && self.world.tick.is_multiple_of(KEYFRAME);
        self.memory = keyframe.then(|| self.keyframe());
        lap("keyframes");
        self.laps = clock.map(|(laps, _)| laps);
        self.gather_faults();
    }

    fn let_bot_decide(&mut self, index: usize) {
        let (seat, input) = (&self.world.seats[index], &mut self.inputs[index]);
        let waited_for = seat.offers.front().filter(|offer| offer.pauses).map(|offer| offer.options.len() as u32);
        let every = seat.bot.and_then(|bot| self.world.content.get::<BotDef>(bot)).map(|bot| ticks(bot.every).max(1));
        input.answer = None;
        // Offset by seat, so that the bots don't all think on one tick.
        if every.is_some_and(|every| waited_for.is_some() || (self.world.tick + index as u32).is_multiple_of(every)) {
            self.bots.think(&mut self.world, index as u32, input);
        }
        // No one else will answer for this seat, and the match must go on.
        if let Some(options) = waited_for {
            input.answer = input.answer.filter(|&answer| answer < options).or(Some(0));
        }
    }

    fn keyframe(&self) -> [ScriptState; 2] {
        [&self.rules, &self.bots].map(|vm| vm.keyframe(&self.world))
    }

    fn gather_faults(&mut self) {
        self.faults.append(&mut self.rules.take_faults());
        self.faults.append(&mut self.bots.take_faults());
    }

    /// Changes the world from outside its rules, between two steps. Scripts hear of it as usual.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut World, &Vm) -> R) -> R {
        self.rules.begin_step();
        let result = change(&mut self.world, &self.rules);
        self.gather_faults();
        self.memory = None;
        result
    }

    /// Adds to `times` how long each pack's rules and bots have run since this was last called.
    pub fn take_times(&self, times: &mut BTreeMap<Arc<str>, Duration>) {
        [&self.rules, &self.bots].into_iter().for_each(|vm| vm.take_times(times));
    }

    /// Whether the mode's own script has failed. Nothing moves until a reload mends it.
    pub fn halted(&self) -> bool {
        self.rules.has_failed(self.world.mode())
    }

    /// The scripts that have been switched off since the last reload, oldest first.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Carries on with `content`, giving failed scripts another chance. Returns notices for the player.
    /// After an error the match is as it was.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<Vec<String>, Error> {
        // Rules that failed half way through setting up can only start over.
        if self.halted() && self.world.tick == 0 {
            *self = Self::new(content, Setup::clone(&self.world.setup))?;
            return Ok(Vec::new());
        }
        let [rules, bots] = vms(&content, &self.world.setup);
        for (vm, memory) in [&rules, &bots].into_iter().zip(self.keyframe()) {
            vm.restore(&memory.forgiving());
        }
        let mut world = self.world.clone();
        let notices = world.reload(content, &rules)?;
        rules.resume(&mut world);
        let inputs = world.seats.iter().map(|seat| seat.input.clone()).collect();
        *self = Self { world, rules, bots, inputs, faults: Vec::new(), memory: None, laps: None };
        self.gather_faults();
        Ok(notices)
    }

    /// All that the match is, if the last step ended on a keyframe.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let memory = self.memory.clone()?;
        let (inputs, faults) = (self.inputs.clone(), self.faults.clone());
        Some(Snapshot { world: self.world.clone(), inputs, faults, memory, weight: self.weight() })
    }

    pub(crate) fn at_keyframe(&self) -> bool {
        self.memory.is_some()
    }

    /// About how many bytes a snapshot takes.
    pub(crate) fn weight(&self) -> usize {
        self.world.weight() + self.memory.iter().flatten().map(ScriptState::weight).sum::<usize>()
    }

    /// What each seat said last.
    pub(crate) fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Whether the first seat is a person's.
    pub(crate) fn has_person(&self) -> bool {
        !self.world.setup.bot && self.world.seats[0].bot.is_none()
    }

    /// What the scripts of `who` keep, in words.
    pub(crate) fn state_of(&self, who: Handle) -> Vec<(String, String)> {
        [&self.rules, &self.bots].into_iter().flat_map(|vm| vm.describe_state(&self.world, who)).collect()
    }

    /// The time that each phase has taken since this was last called. Until then, none is timed.
    pub(crate) fn take_laps(&mut self) -> BTreeMap<&'static str, Duration> {
        std::mem::take(self.laps.get_or_insert_default())
    }
}

impl From<Snapshot> for Match {
    /// Resumes in new VMs.
    fn from(Snapshot { world, inputs, faults, memory, .. }: Snapshot) -> Self {
        let [rules, bots] = vms(&world.content, &world.setup);
        for (vm, memory) in [&rules, &bots].into_iter().zip(&memory) {
            // What failed to load has failed before, and is among `faults` already.
            vm.take_faults();
            vm.restore(memory);
        }
        Self { world, rules, bots, inputs, faults, memory: Some(memory), laps: None }
    }
}
