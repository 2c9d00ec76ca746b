//! A pack's Lua tests. A case runs beside the rules of its match, with their powers, and pauses for the match to move.

use crate::{
    Fault, Vm,
    api::{ApiTable, of_kind, order, seat},
    context::{Access, CallFrame},
    convert::{Give, SeatId, Take, options},
    fault::first_line,
    meter::CALL_WORK,
    sandbox::{self, PRELUDE},
};
use defs::{ActionDef, Content, DefId, pack_of, qualify};
use mlua::{Error, Function, Result, Table, Thread, Value};
use sim::{Answer, Cue, Data, Input, Profile, SeatSetup, Setup, World};
use space::{TICK_RATE, Vec2};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::{Arc, LazyLock},
};

/// The work that one case may do, over all its turns.
const CASE_WORK: u64 = 20 * CALL_WORK;

/// The steps that one case may ask for: two hours of play.
const CASE_STEPS: u32 = 2 * 3600 * TICK_RATE as u32;

/// The work of drawing the screens once.
const FRAME_WORK: usize = 10_000;

/// The bot matches that one case may ask for.
const CASE_RUNS: u32 = 10_000;

options! {
    struct SceneOptions {
        mode: Arc<str>, seed: u32, map: Arc<str>, character: Arc<str>, bot: bool, bot_level: Arc<str>,
        options: Data, saved: Data, set: Vec<Arc<str>>, defs: Arc<str>, seats: Vec<SeatOptions>, verify_replay: bool,
    }
}

options! {
    struct SeatOptions { name: Arc<str>, character: Arc<str>, bot: bool, saved: Data }
}

options! {
    struct InputOptions { movement: Vec2, destination: Vec2, aim: Vec2, hold: Vec<DefId> }
}

/// One `test.case`, and the match that it asks for.
#[derive(Clone, Debug)]
pub struct Case {
    /// What it shows.
    pub name: Arc<str>,
    /// Where its function starts.
    pub line: u32,
    /// The match, with ids in full. The mode is empty for an empty scene.
    pub setup: Setup,
    /// Changes to content, as `--set` takes them.
    pub sets: Vec<Arc<str>>,
    /// RON definitions of its own.
    pub defs: Option<Arc<str>>,
    /// Whether the match is recorded, and the case fails unless the replay plays the same.
    pub verify_replay: bool,
}

/// What a case needs done before it can go on.
#[derive(Clone, Debug)]
pub enum Request {
    /// Play this many steps.
    Step(u32),
    /// Draw the screens of this seat, or of the first player. The reply is a list of their words, or the words of a failure.
    Draw(Option<u32>),
    /// Press this seat's button with these words. The reply is whether there is one, or the words of a failure.
    Press(Option<u32>, Arc<str>),
    /// Type these keys in the field that this seat is typing in. The reply is nil, or the words of a failure.
    Type(Option<u32>, Arc<str>),
    /// Play whole matches of the scene with bots. The reply is their metrics, or the words of a failure.
    Sim {
        /// How many.
        runs: u32,
        /// The tick at which each is cut off.
        ticks: u32,
    },
}

/// What a case and its runner share.
#[derive(Default)]
struct CaseChannel {
    request: Cell<Option<Request>>,
    /// What each seat that the case has taken over gives in every step.
    inputs: RefCell<BTreeMap<u32, Input>>,
    /// The answers and orders for the next step alone.
    once: RefCell<BTreeMap<u32, Input>>,
    shown: RefCell<BTreeMap<DefId, u32>>,
    steps: Cell<u32>,
    runs: Cell<u32>,
}

/// A case under way.
pub struct RunningCase {
    file: Arc<str>,
    line: u32,
    thread: Thread,
    channel: Rc<CaseChannel>,
    work: u64,
}

impl Case {
    /// The cases of the test file whose key is `file`, in order.
    pub fn all_in(content: Arc<Content>, file: &Arc<str>) -> std::result::Result<Vec<Self>, Fault> {
        let vm = Vm::open(content, 0, |_| Ok(()));
        let cases = vm.cases(file, &Rc::default()).map_err(|error| vm.blame(file, 1, &error))?;
        let read = |case: Result<Table>| {
            let (name, scene, run) = case.and_then(parts).map_err(|error| vm.blame(file, 1, &error))?;
            let line = first_line(&run);
            let (case, _) = vm.run(CallFrame::default(), None, CALL_WORK, || Self::read(&vm, file, line, name, scene));
            case.map_err(|error| vm.blame(file, line, &error))
        };
        cases.sequence_values().map(read).collect()
    }

    fn read(vm: &Vm, file: &str, line: u32, name: Value, scene: Value) -> Result<Self> {
        let scene = SceneOptions::take(vm, scene)?;
        let pack = pack_of(file);
        let in_full = |id: Arc<str>| qualify(pack, &id).into_owned();
        // What a seat does not say for itself, it takes from the scene.
        let seat_setup = |seat: SeatOptions| {
            Ok(SeatSetup {
                name: seat.name.map(|name| name.to_string()),
                character: seat.character.or(scene.character.clone()).map(in_full),
                bot: seat.bot.or(scene.bot).unwrap_or(false),
                profile: Arc::new(profile(pack, seat.saved.as_ref().or(scene.saved.as_ref()))?),
            })
        };
        let seats = scene.seats.unwrap_or_else(|| vec![SeatOptions::default()]);
        let setup = Setup {
            seats: seats.into_iter().map(seat_setup).collect::<Result<_>>()?,
            mode: scene.mode.map(in_full).unwrap_or_default(),
            seed: scene.seed.unwrap_or(1).into(),
            map: scene.map.map(in_full),
            bot_level: scene.bot_level.map(|level| level.to_string()),
            options: scene.options.unwrap_or_default(),
            ..Setup::default()
        };
        Ok(Self {
            name: Arc::take(vm, name)?,
            line,
            setup,
            sets: scene.set.unwrap_or_default(),
            defs: scene.defs,
            verify_replay: scene.verify_replay.unwrap_or(false),
        })
    }
}

/// A profile in which `pack` has `saved`.
fn profile(pack: &str, saved: Option<&Data>) -> Result<Profile> {
    let Some(Data::Table(saved)) = saved else { return Ok(Profile::new()) };
    let named = |(key, value): &(Data, Data)| match key {
        Data::Text(key) => Ok((key.to_string(), value.clone())),
        _ => Err(Error::runtime("the keys of `saved` are strings")),
    };
    Ok(Profile::from([(pack.into(), saved.iter().map(named).collect::<Result<_>>()?)]))
}

impl RunningCase {
    /// Makes ready the `index`th case of `file`, in the VM that runs a match's rules.
    pub fn new(vm: &Vm, file: &Arc<str>, index: usize) -> std::result::Result<Self, Fault> {
        let channel = Rc::default();
        let start = || {
            let case: Option<Table> = vm.cases(file, &channel)?.raw_get(index + 1)?;
            let (.., run) =
                parts(case.ok_or_else(|| Error::runtime("a file must have the same cases in every scene"))?)?;
            Ok((first_line(&run), vm.lua.create_thread(run)?))
        };
        let (line, thread) = start().map_err(|error| vm.blame(file, 1, &error))?;
        Ok(Self { file: file.clone(), line, thread, channel, work: 0 })
    }

    /// Gives the case `reply` to its last request, and runs it to its next. With none, it has passed.
    pub fn resume(&mut self, vm: &Vm, world: &mut World, reply: &Data) -> std::result::Result<Option<Request>, Fault> {
        let frame = CallFrame { access: Access::Act, ..CallFrame::default() };
        let outer = vm.loading.replace(Some(self.file.clone()));
        let allowance = CASE_WORK.saturating_sub(self.work).min(CALL_WORK);
        let turn = || self.thread.resume::<()>(reply.give(vm)?);
        // The case is not in the match's replay, so its keys must leave the numbering of the rules' as it is.
        let next_key_number = vm.next_key_number.get();
        let (result, work) = vm.run(frame, Some(world), allowance, turn);
        vm.next_key_number.set(next_key_number);
        vm.loading.replace(outer);
        vm.collect_if_much_garbage();
        self.work += work;
        let request = result.and_then(|()| match self.channel.request.take() {
            _ if self.thread.is_finished() => Ok(None),
            None => Err(Error::runtime("a case pauses only through `test.step`, `test.play` and `test.wait`")),
            request => Ok(request),
        });
        request.map_err(|error| vm.blame(&self.file, self.line, &error))
    }

    /// The input for this step of each seat that the case has taken. Answers and orders are given once.
    pub fn take_inputs(&self) -> BTreeMap<u32, Input> {
        let mut inputs = self.channel.inputs.borrow().clone();
        for (seat, once) in self.channel.once.take() {
            let input = inputs.entry(seat).or_default();
            input.answer = once.answer;
            input.orders = once.orders;
        }
        inputs
    }

    /// Counts the effects and sounds that `world` has shown, and takes them from it.
    pub fn watch(&self, world: &mut World) {
        for cue in world.cues.drain(..) {
            if let Cue::Show(show) = cue {
                *self.channel.shown.borrow_mut().entry(show.def).or_default() += 1;
            }
        }
    }
}

impl Vm {
    /// Loads a test file, and returns the list of its cases.
    fn cases(&self, file: &Arc<str>, channel: &Rc<CaseChannel>) -> Result<Table> {
        static BYTECODE: LazyLock<Vec<u8>> =
            LazyLock::new(|| sandbox::compile(include_str!("testing.luau")).expect("the library of tests compiles"));
        let host = host(self, channel)?;
        let cases = self.lua.create_table()?;
        let chunk = self.lua.load(&BYTECODE[..]).set_name(format!("={PRELUDE}"));
        let test = self.run(CallFrame::default(), None, CALL_WORK, || chunk.call((host, &cases, TICK_RATE))).0?;
        self.test.get_or_init(|| test);
        self.module(file)?;
        Ok(cases)
    }

    fn blame(&self, file: &Arc<str>, line: u32, error: &Error) -> Fault {
        Fault::new(&self.content, error, &pack_of(file).into(), file, line)
    }
}

/// The name, the scene and the function of a case.
fn parts(case: Table) -> Result<(Value, Value, Function)> {
    Ok((case.raw_get(1)?, case.raw_get(2)?, case.raw_get(3)?))
}

/// What `testing.luau` calls.
fn host(vm: &Vm, channel: &Rc<CaseChannel>) -> Result<Table> {
    let group = ApiTable::new(&vm.lua)?;
    let shared = channel.clone();
    group.acts("step", move |_, _, (steps,): (u32,)| {
        shared.steps.set(shared.steps.get().saturating_add(steps.max(1)));
        if shared.steps.get() > CASE_STEPS {
            return Err(Error::runtime(format!("this case passed the limit of {CASE_STEPS} steps")));
        }
        shared.request.set(Some(Request::Step(steps)));
        Ok(())
    })?;
    let shared = channel.clone();
    group.acts("look", move |vm, _, (seat, label): (Option<SeatId>, Option<Arc<str>>)| {
        let seat = seat.map(|SeatId(seat)| seat);
        shared.request.set(Some(match label {
            Some(label) => Request::Press(seat, label),
            None => Request::Draw(seat),
        }));
        vm.meter.charge(FRAME_WORK)
    })?;
    let shared = channel.clone();
    group.acts("type", move |vm, _, (seat, keys): (Option<SeatId>, Arc<str>)| {
        // Each Enter or Backspace takes a frame of its own.
        vm.meter.charge(FRAME_WORK * (1 + keys.matches(char::is_control).count() * 2))?;
        shared.request.set(Some(Request::Type(seat.map(|SeatId(seat)| seat), keys)));
        Ok(())
    })?;
    let shared = channel.clone();
    group.acts("sim", move |_, _, (runs, seconds): (u32, f64)| {
        shared.runs.set(shared.runs.get().saturating_add(runs));
        if runs == 0 || shared.runs.get() > CASE_RUNS {
            return Err(Error::runtime(format!("a case plays from 1 bot match up to the limit of {CASE_RUNS}")));
        }
        shared.request.set(Some(Request::Sim { runs, ticks: sim::ticks(seconds).min(CASE_STEPS) }));
        Ok(())
    })?;
    let shared = channel.clone();
    group.acts("input", move |vm, world, (options, id): (InputOptions, Option<SeatId>)| {
        let id = id.unwrap_or(SeatId(0));
        seat(world, id)?;
        let held = options.hold.into_iter().flatten().map(|action| of_kind::<ActionDef>(vm, action));
        let input = Input {
            movement: options.movement.unwrap_or_default(),
            destination: options.destination,
            aim: options.aim,
            held: held.collect::<Result<_>>()?,
            ..Input::default()
        };
        shared.inputs.borrow_mut().insert(id.0, input);
        Ok(())
    })?;
    let shared = channel.clone();
    group.acts("answer", move |_, world, (id, option, offer): (SeatId, u32, Option<u32>)| {
        let found = seat(world, id)?.offer(offer);
        if let (None, Some(number)) = (found, offer) {
            return Err(Error::runtime(format!("the seat has no offer numbered {number}")));
        }
        let count = found.map_or(0, |offer| offer.options.len());
        if !(1..=count).contains(&(option as usize)) {
            return Err(Error::runtime(format!("there is no option {option}: the seat is offered {count}")));
        }
        shared.once.borrow_mut().entry(id.0).or_default().answer = Some(Answer { offer, option: option - 1 });
        Ok(())
    })?;
    let shared = channel.clone();
    group.acts("order", move |_, world, (id, name, data): (SeatId, _, _)| {
        seat(world, id)?;
        shared.once.borrow_mut().entry(id.0).or_default().orders = vec![order(name, data)?];
        Ok(())
    })?;
    let shared = channel.clone();
    group.reads("shown", move |_, world, (def,): (DefId,)| {
        let just_now = world.cues.iter().filter(|cue| matches!(cue, Cue::Show(show) if show.def == def)).count();
        Ok(shared.shown.borrow().get(&def).unwrap_or(&0) + just_now as u32)
    })?;
    Ok(group.table)
}
