//! One match: a world, its scripts, and the bots in its seats.

use defs::{BotDef, Content};
use script::{Fault, Memory, Vm};
use sim::{Error, Input, Setup, World, ticks};
use std::sync::Arc;

/// Ticks from one keyframe to the next. Changing it changes how matches go: see [`Vm::keyframe`].
pub const KEYFRAME: u32 = 300;

/// A match that can be stepped. It is a function of its content, its setup and the input that it is given.
pub struct Match {
    /// The world as the last step left it.
    pub world: World,
    vm: Vm,
    /// What each seat said last. A bot's stands until it thinks again.
    inputs: Vec<Input>,
    faults: Vec<Fault>,
    /// The scripts' memory, for as long as the last step was a keyframe.
    memory: Option<Memory>,
}

/// A match at a keyframe, as plain data. It can be sent to another thread, and resumed any number of times.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    inputs: Vec<Input>,
    faults: Vec<Fault>,
    memory: Memory,
}

impl Match {
    /// Begins a match. `content` should be what the library loads for the setup's mode.
    pub fn new(content: Arc<Content>, setup: Setup) -> Result<Self, Error> {
        let vm = Vm::new(content.clone(), setup.seed);
        let world = World::new(content, setup, &vm)?;
        Ok(Self { world, faults: vm.take_faults(), vm, inputs: Vec::new(), memory: None })
    }

    /// Plays one step, with `player` in the first seat unless a bot has it.
    pub fn step(&mut self, player: &Input) {
        if self.halted() {
            return self.world.cues.clear();
        }
        self.vm.begin_step();
        self.inputs.resize_with(self.world.seats.len(), Input::default);
        for seat in 0..self.inputs.len() {
            if seat == 0 && !self.world.setup.bot {
                self.inputs[0].clone_from(player);
            } else {
                self.let_bot_decide(seat);
            }
        }
        let before = self.world.tick;
        self.world.step(&self.inputs, &self.vm);
        let keyframe = self.world.tick != before && self.world.tick.is_multiple_of(KEYFRAME);
        self.memory = keyframe.then(|| self.vm.keyframe(&self.world));
        self.faults.extend(self.vm.take_faults());
    }

    fn let_bot_decide(&mut self, index: usize) {
        let (seat, input) = (&self.world.seats[index], &mut self.inputs[index]);
        let waited_for = seat.offers.front().filter(|offer| offer.pauses).map(|offer| offer.options.len() as u32);
        let every = seat.bot.and_then(|bot| self.world.content.get::<BotDef>(bot)).map(|bot| ticks(bot.every).max(1));
        input.answer = None;
        // Offset by seat, so that the bots don't all think on one tick.
        if every.is_some_and(|every| waited_for.is_some() || (self.world.tick + index as u32).is_multiple_of(every)) {
            self.vm.think(&mut self.world, index as u32, input);
        }
        // No one else will answer for this seat, and the match must go on.
        if let Some(options) = waited_for {
            input.answer = input.answer.filter(|&answer| answer < options).or(Some(0));
        }
    }

    /// Whether the mode's own script has failed. Nothing moves until a reload mends it.
    pub fn halted(&self) -> bool {
        self.vm.has_failed(self.world.mode())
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
        let vm = Vm::new(content.clone(), self.world.setup.seed);
        vm.restore(&self.vm.keyframe(&self.world).forgiving());
        let mut world = self.world.clone();
        let notices = world.reload(content, &vm)?;
        vm.resume(&mut world);
        let inputs = world.seats.iter().map(|seat| seat.input.clone()).collect();
        *self = Self { world, faults: vm.take_faults(), vm, inputs, memory: None };
        Ok(notices)
    }

    /// All that the match is, if the last step ended on a keyframe.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let memory = self.memory.clone()?;
        Some(Snapshot { world: self.world.clone(), inputs: self.inputs.clone(), faults: self.faults.clone(), memory })
    }
}

impl From<Snapshot> for Match {
    /// Resumes in a new VM.
    fn from(Snapshot { world, inputs, faults, memory }: Snapshot) -> Self {
        let vm = Vm::new(world.content.clone(), world.setup.seed);
        // What failed to load has failed before, and is among `faults` already.
        vm.take_faults();
        vm.restore(&memory);
        Self { world, vm, inputs, faults, memory: Some(memory) }
    }
}
