//! One match: a world, its scripts, and the bots in its seats.

use crate::{
    MatchState,
    state::{Hashed, Unhashed, damaged},
};
use defs::{BotDef, Content};
use script::{Fault, ScriptState, Vm};
use sim::{Answer, Error, Handle, Hooks, Input, RecordedInput, Setup, World, is_turn};
use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

/// Ticks from one keyframe to the next. Changing it changes how matches go: see [`Vm::keyframe`].
pub const KEYFRAME: u32 = 300;

/// The input for one step, by seat. It may come from devices, a test or a recording.
///
/// A seat that it leaves out stands idle if it is a person's, and is otherwise left to its bot.
pub type SeatInputs = BTreeMap<u32, Input>;

/// One of something for the rules' VM, and one for the bots'.
#[derive(Clone)]
struct PerVm<T> {
    rules: T,
    bots: T,
}

impl<T> PerVm<T> {
    fn map<U>(&self, change: impl Fn(&T) -> U) -> PerVm<U> {
        PerVm { rules: change(&self.rules), bots: change(&self.bots) }
    }

    fn each(&self) -> [&T; 2] {
        [&self.rules, &self.bots]
    }
}

impl PerVm<Vm> {
    fn new(content: &Arc<Content>, setup: &Setup) -> Self {
        Self { rules: Vm::for_rules(content.clone()), bots: Vm::for_bots(content.clone(), setup.seed) }
    }

    fn restore(&self, states: &PerVm<ScriptState>) {
        self.rules.restore(&states.rules);
        self.bots.restore(&states.bots);
    }

    fn take_faults(&self) -> Vec<Fault> {
        self.each().into_iter().flat_map(Vm::take_faults).collect()
    }
}

/// A match that can be stepped. It is a function of its content, its setup and the input that it is given.
pub struct Match {
    /// The world as the last step left it.
    pub world: World,
    vms: PerVm<Vm>,
    /// What each seat gave last. A bot's stands until it thinks again.
    inputs: Vec<Input>,
    faults: Vec<Fault>,
    /// The scripts' state, for as long as the last step was a keyframe.
    keyframe: Option<PerVm<ScriptState>>,
    /// The time that each phase has taken, once anyone has asked.
    phase_times: Option<BTreeMap<&'static str, Duration>>,
}

/// A copy of a match that is quick to take. It can be sent to another thread, and resumed any number of times.
///
/// One that was taken at a keyframe goes on exactly as the match does. Between keyframes, a script may walk a restored
/// table in another order, so an exact copy is the last keyframe and the input since.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    inputs: Vec<Input>,
    faults: Vec<Fault>,
    scripts: PerVm<ScriptState>,
}

impl Match {
    /// Begins a match. `content` should be what the library loads for the setup's mode.
    pub fn new(content: Arc<Content>, setup: Setup) -> Result<Self, Error> {
        let vms = PerVm::new(&content, &setup);
        let world = World::new(content, setup, &vms.rules)?;
        let faults = vms.take_faults();
        Ok(Self::from_parts(world, vms, Vec::new(), faults))
    }

    /// Makes a match of a `state` that was taken from one with this `content` and `setup`, or says what is wrong.
    pub fn restore(content: Arc<Content>, setup: Arc<Setup>, state: MatchState) -> Result<Self, String> {
        let MatchState { hashed, unhashed } = state;
        let vms = PerVm::new(&content, &setup);
        let world = World::restore(content, setup, &hashed.world, &unhashed.lookups, &vms.rules).map_err(damaged)?;
        let inputs = unhashed.inputs.iter().map(|input| input.to_input(&world.content)).collect();
        let scripts = PerVm { rules: hashed.scripts, bots: unhashed.bots };
        Ok(Self::resume(Snapshot { world, inputs, faults: unhashed.faults, scripts }, vms))
    }

    fn resume(snapshot: Snapshot, vms: PerVm<Vm>) -> Self {
        // What failed to load has failed before, and is among the snapshot's faults already.
        vms.take_faults();
        vms.restore(&snapshot.scripts);
        Self::from_parts(snapshot.world, vms, snapshot.inputs, snapshot.faults)
    }

    fn from_parts(world: World, vms: PerVm<Vm>, inputs: Vec<Input>, faults: Vec<Fault>) -> Self {
        Self { world, vms, inputs, faults, keyframe: None, phase_times: None }
    }

    /// Whether a person fills `seat` now.
    pub fn is_person(&self, seat: u32) -> bool {
        let began_so = self.world.setup.seats.get(seat as usize).is_some_and(|seat| !seat.bot);
        began_so && self.world.seats[seat as usize].bot.is_none()
    }

    /// Whether a step with `given` would do nothing, because the match is over, has halted, or waits for a person.
    pub fn stands_still(&self, given: &SeatInputs) -> bool {
        let bot_will_answer = |(index, seat): (u32, &sim::Seat)| {
            seat.pausing_offer().is_some() && !self.is_person(index) && !given.contains_key(&index)
        };
        let waits = self.world.paused()
            && !given.values().any(Input::has_answer_or_orders)
            && !(0..).zip(self.world.seats.iter()).any(bot_will_answer);
        waits || self.world.outcome.is_some() || self.halted()
    }

    /// Plays one step.
    pub fn step(&mut self, given: &SeatInputs) {
        if self.halted() {
            self.world.cues.clear();
            return;
        }
        let mut clock = self.phase_times.take().map(|times| (times, Instant::now()));
        let mut phase_done = |phase| {
            if let Some((times, since)) = &mut clock {
                *times.entry(phase).or_default() += std::mem::replace(since, Instant::now()).elapsed();
            }
        };
        self.vms.rules.begin_step();
        self.vms.bots.begin_step();
        self.gather_inputs(given);
        phase_done("bots");
        let before = self.world.tick;
        self.world.step_timed(&self.inputs, &self.vms.rules, &mut phase_done);
        if self.world.tick != before && self.world.has_just_arrived() {
            // The bots' plans are of the last map, so they start again.
            for seat in 0..self.world.seats.len() as u32 {
                self.vms.bots.forget(Handle::Seat(seat));
            }
        }
        let is_keyframe = self.world.tick != before && self.world.tick.is_multiple_of(KEYFRAME);
        self.keyframe = is_keyframe.then(|| self.vms.map(|vm| vm.keyframe(&self.world)));
        phase_done("keyframes");
        self.phase_times = clock.map(|(times, _)| times);
        self.faults.extend(self.vms.take_faults());
    }

    /// Gives the world the answers and orders in `given`. No time passes, and no bot thinks.
    pub fn step_paused(&mut self, given: &SeatInputs) {
        let seats = 0..self.world.seats.len() as u32;
        let inputs: Vec<Input> = seats.map(|seat| given.get(&seat).cloned().unwrap_or_default()).collect();
        self.edit(|world, rules| world.step_paused(&inputs, rules));
    }

    fn gather_inputs(&mut self, given: &SeatInputs) {
        self.inputs.resize_with(self.world.seats.len(), Input::default);
        for seat in 0..self.inputs.len() as u32 {
            match given.get(&seat) {
                Some(input) => self.inputs[seat as usize] = input.clone(),
                None if self.is_person(seat) => self.inputs[seat as usize] = Input::default(),
                None => self.let_bot_decide(seat),
            }
        }
    }

    fn let_bot_decide(&mut self, index: u32) {
        let input = &mut self.inputs[index as usize];
        if self.world.has_just_arrived() {
            *input = Input::default();
        }
        input.answer = None;
        input.orders.clear();
        let seat = &self.world.seats[index as usize];
        let is_awaited = seat.pausing_offer().is_some();
        if let Some(bot) = seat.bot.and_then(|bot| self.world.content.get::<BotDef>(bot)) {
            // The turns are offset by seat, so that the bots don't all think on one tick.
            let has_turn = is_turn(self.world.tick + index, bot.every);
            if is_awaited || has_turn {
                self.vms.bots.think(&mut self.world, index, input);
            }
        }
        // No one else will answer for this seat, and the match must go on.
        let seat = &self.world.seats[index as usize];
        if is_awaited && input.answer.and_then(|answer| seat.answered_by(answer)).is_none_or(|offer| !offer.pauses) {
            input.answer = Some(Answer::pending(0));
        }
    }

    /// Changes the world from outside its rules, between two steps. Scripts hear of it as usual.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut World, &Vm) -> R) -> R {
        self.vms.rules.begin_step();
        let result = change(&mut self.world, &self.vms.rules);
        self.faults.extend(self.vms.take_faults());
        self.keyframe = None;
        result
    }

    /// Whether the mode's own script has failed. Nothing moves until a reload mends it.
    pub fn halted(&self) -> bool {
        self.vms.rules.has_failed(self.world.mode())
    }

    /// The scripts that have been switched off since the last reload, oldest first.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Carries on with `content`, giving failed scripts another chance. Returns notices for the player.
    /// After an error the match is exactly as it was.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<Vec<String>, Error> {
        // Rules that failed half way through setting up can only start over.
        if self.halted() && self.world.tick == 0 {
            *self = Self::new(content, Setup::clone(&self.world.setup))?;
            return Ok(Vec::new());
        }
        let vms = PerVm::new(&content, &self.world.setup);
        vms.restore(&self.vms.map(|vm| vm.capture(&self.world).for_reload()));
        let mut world = self.world.clone();
        let notices = world.reload(content, &vms.rules)?;
        vms.rules.resume(&mut world);
        let inputs = world.seats.iter().map(|seat| seat.input.clone()).collect();
        let faults = vms.take_faults();
        *self = Self::from_parts(world, vms, inputs, faults);
        Ok(notices)
    }

    /// Whether the last step ended on a keyframe, and nothing has been done since.
    pub fn is_at_keyframe(&self) -> bool {
        self.keyframe.is_some()
    }

    /// A copy of the match as it is now. Taking one changes nothing.
    pub fn snapshot(&self) -> Snapshot {
        let scripts = self.keyframe.clone().unwrap_or_else(|| self.vms.map(|vm| vm.capture(&self.world)));
        Snapshot { world: self.world.clone(), inputs: self.inputs.clone(), faults: self.faults.clone(), scripts }
    }

    /// The same as [`MatchState::hash`] of its state.
    pub fn hash(&self) -> u64 {
        let (hashed, _) = Hashed::new(&self.world, self.vms.rules.capture(&self.world));
        hashed.hash()
    }

    /// About how many bytes a snapshot takes, at a keyframe.
    pub(crate) fn size_in_bytes(&self) -> usize {
        let scripts = self.keyframe.iter().flat_map(PerVm::each).map(ScriptState::size_in_bytes);
        self.world.size_in_bytes() + scripts.sum::<usize>()
    }

    /// What each seat gave last.
    pub(crate) fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// What the scripts of `who` keep, in words.
    pub(crate) fn describe_state(&self, who: Handle) -> Vec<(String, String)> {
        self.vms.each().into_iter().flat_map(|vm| vm.describe_state(&self.world, who)).collect()
    }

    /// Adds to `times` how long each pack's rules and bots have run since this was last called.
    pub fn take_script_times(&self, times: &mut BTreeMap<Arc<str>, Duration>) {
        for vm in self.vms.each() {
            vm.take_script_times(times);
        }
    }

    /// The time that each phase has taken since this was last called. Until then, none is timed.
    pub(crate) fn take_phase_times(&mut self) -> BTreeMap<&'static str, Duration> {
        std::mem::take(self.phase_times.get_or_insert_default())
    }
}

impl Snapshot {
    /// The world as it was.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same match as plain data. This is the slow half of writing a match, and any thread can do it.
    pub fn state(&self) -> MatchState {
        let (hashed, lookups) = Hashed::new(&self.world, self.scripts.rules.clone());
        let inputs = self.inputs.iter().map(|input| RecordedInput::new(input, &self.world.content)).collect();
        let unhashed = Unhashed { lookups, bots: self.scripts.bots.clone(), inputs, faults: self.faults.clone() };
        MatchState { hashed, unhashed }
    }
}

impl From<Snapshot> for Match {
    /// Resumes in new VMs.
    fn from(snapshot: Snapshot) -> Self {
        let vms = PerVm::new(&snapshot.world.content, &snapshot.world.setup);
        Self::resume(snapshot, vms)
    }
}
