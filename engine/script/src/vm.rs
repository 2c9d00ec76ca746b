//! One Lua state, and running scripts in it within their budgets.

use crate::{
    Fault, api,
    callers::StackMark,
    collector::Collector,
    context::{CallFrame, ScriptId, set_context},
    convert::Give,
    fault::first_line,
    meter::{CALL_WORK, Meter, STEP_WORK},
    sandbox::{self, Prelude},
    scope::Files,
    shortcuts::Accessor,
};
use defs::{Content, DefId, ScriptUse};
use mlua::{Error, Function, Lua, Result, Table, Value};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use sim::{Handler, Input, World};
use std::{
    any::Any,
    cell::{Cell, OnceCell, RefCell},
    collections::{BTreeMap, HashMap},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

/// How deeply calls may nest when one handler triggers another, or one file requires another.
const MAX_CALL_DEPTH: u32 = 32;

/// The work that each call of a handler costs, on top of what the handler does.
const HANDLER_CALL_WORK: u64 = 4;

/// One script of one definition, as this VM knows it.
#[derive(Default)]
pub(crate) struct Script {
    /// The table that its file returned, once that has loaded.
    pub module: OnceCell<Table>,
    /// Its functions, indexed by [`Handler`]. They are looked up only for the scripts of rules and bots.
    pub handlers: OnceCell<Vec<Option<Function>>>,
    /// Whether it has been switched off after a fault.
    pub off: Cell<bool>,
    params: OnceCell<Value>,
    /// The last step in which it ran.
    last_step: Cell<u64>,
    work_in_last_step: Cell<u64>,
    /// How long it has run since the last [`Vm::take_script_times`].
    time: Cell<Duration>,
}

impl Script {
    /// The work that it has done so far in `step`, which is the current one.
    #[inline]
    fn work_in(&self, step: u64) -> u64 {
        if self.last_step.get() == step { self.work_in_last_step.get() } else { 0 }
    }

    #[inline]
    fn add_work(&self, step: u64, work: u64) {
        self.work_in_last_step.set(self.work_in(step) + work);
        self.last_step.set(step);
    }
}

/// The Lua values that stand for one definition. Each is made when a script first asks for it.
#[derive(Default)]
struct CachedDef {
    table: OnceCell<Value>,
    id: OnceCell<Value>,
}

/// Runs the scripts of one content.
pub struct Vm {
    pub(crate) lua: Lua,
    pub(crate) content: Arc<Content>,
    pub(crate) prelude: Prelude,
    /// The getters and setters of all properties.
    pub(crate) accessors: Vec<Accessor>,
    /// An accessor's error, held until mlua can raise it.
    pub(crate) accessor_failure: Cell<Option<Error>>,
    pub(crate) meter: Meter,
    /// The call that is running.
    pub(crate) frame: Cell<CallFrame>,
    /// Where on Lua's stack the running call begins.
    pub(crate) call_start: Cell<StackMark>,
    /// The number for the next table that a handler uses as a key. It starts again at each keyframe.
    pub(crate) next_key_number: Cell<u32>,
    pub(crate) files: RefCell<Files>,
    /// What each file returned when it was loaded, by path.
    pub(crate) modules: RefCell<HashMap<Arc<str>, Result<Value>>>,
    /// For each behaviour name, a Lua table that maps a handle to its `self.state`.
    pub(crate) states: RefCell<BTreeMap<Arc<str>, Table>>,
    /// Bots and screens draw random numbers from this, so that they leave the world's streams alone.
    pub(crate) rng: RefCell<Pcg32>,
    /// The input that the running bot is filling in.
    pub(crate) decision: RefCell<Input>,
    pub(crate) faults: RefCell<Vec<Fault>>,
    pub(crate) collector: Cell<Collector>,
    /// The bytes that were still in use after the last garbage collection.
    pub(crate) live_bytes: Cell<usize>,
    /// The bytes of plain data taken from scripts since the size of the world's data was last checked.
    pub(crate) unchecked_bytes: Cell<usize>,
    /// The file whose top level, or whose test, is running.
    pub(crate) loading: RefCell<Option<Arc<str>>>,
    /// The `test` global of test files. It is set only in a VM that runs tests.
    pub(crate) test: OnceCell<Table>,
    /// Indexed by definition, and then by position in `Def::scripts`.
    scripts: Vec<Vec<Script>>,
    defs: Vec<CachedDef>,
    /// A panic of the engine, held until the Lua that called the engine has been left.
    panic: Cell<Option<Box<dyn Any + Send>>>,
    /// How many calls are running, one inside another.
    depth: Cell<u32>,
    /// How many times [`Vm::begin_step`] has been called.
    step: Cell<u64>,
    /// The time that all scripts together have run. It is `None` until [`Vm::take_script_times`] switches timing on.
    total_time: Cell<Option<Duration>>,
}

impl Vm {
    /// Makes a sandbox that has the API and any globals that `extend` adds. No script is loaded yet.
    pub(crate) fn open(content: Arc<Content>, seed: u64, extend: impl FnOnce(&Lua) -> Result<()>) -> Self {
        let build = || {
            let (lua, prelude) = sandbox::open()?;
            extend(&lua)?;
            let accessors = api::install(&lua, &prelude, &content)?;
            sandbox::enable_limits(&lua)?;
            Ok::<_, Error>((lua, prelude, accessors))
        };
        let (lua, prelude, accessors) = luau::numbering_keys(&Cell::new(0), build)
            .expect("no content has run yet, so only the engine's own code can have failed");
        Self {
            lua,
            prelude,
            accessors,
            accessor_failure: Cell::default(),
            meter: Meter::default(),
            frame: Cell::default(),
            call_start: Cell::default(),
            next_key_number: Cell::new(0),
            files: RefCell::default(),
            modules: RefCell::default(),
            states: RefCell::default(),
            // The seed is inverted so that this differs from all of the world's streams.
            rng: RefCell::new(Pcg32::seed_from_u64(!seed)),
            decision: RefCell::default(),
            faults: RefCell::default(),
            collector: Cell::default(),
            live_bytes: Cell::new(0),
            unchecked_bytes: Cell::new(0),
            loading: RefCell::default(),
            test: OnceCell::new(),
            scripts: content.defs().map(|(_, def)| def.scripts.iter().map(|_| Script::default()).collect()).collect(),
            defs: content.defs().map(|_| CachedDef::default()).collect(),
            panic: Cell::default(),
            depth: Cell::new(0),
            step: Cell::new(0),
            total_time: Cell::new(None),
            content,
        }
    }

    /// Renews every script's budget.
    pub fn begin_step(&self) {
        self.step.set(self.step.get() + 1);
        self.meter.begin_step();
    }

    /// The faults since this was last called, oldest first.
    pub fn take_faults(&self) -> Vec<Fault> {
        self.faults.take()
    }

    /// Adds to `times` how long each pack's scripts have run since this was last called. The first call starts the
    /// timing.
    pub fn take_script_times(&self, times: &mut BTreeMap<Arc<str>, Duration>) {
        self.total_time.set(Some(Duration::ZERO));
        for id in self.every_script().filter(|&id| !self.script(id).time.get().is_zero()) {
            *times.entry(self.pack_of(id).clone()).or_default() += self.script(id).time.take();
        }
    }

    /// Runs `call` with `frame` as the running call. Returns its result, and how much of `allowance` it spent.
    pub(crate) fn run<R>(
        &self,
        frame: CallFrame,
        world: Option<&mut World>,
        allowance: u64,
        call: impl FnOnce() -> Result<R>,
    ) -> (Result<R>, u64) {
        if self.depth.get() == MAX_CALL_DEPTH {
            let message = format!(
                "scripts set each other off past the limit of {MAX_CALL_DEPTH} deep: do two trigger each other?"
            );
            return (Err(Error::runtime(message)), 0);
        }
        let outer_frame = self.frame.replace(frame);
        let outer_depth = self.depth.replace(self.depth.get() + 1);
        let outer_start = self.call_start.replace(StackMark::top(&self.lua));
        let call = || set_context(self, world, || self.meter.with_budget(allowance, call));
        let result = if outer_depth == 0 { luau::numbering_keys(&self.next_key_number, call) } else { call() };
        self.frame.set(outer_frame);
        self.depth.set(outer_depth);
        self.call_start.set(outer_start);
        if let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
        result
    }

    /// Runs `work` for a script. If it panics, the world may be half changed. The script is then stopped, whatever
    /// errors it catches, and [`Vm::run`] carries the panic on.
    #[inline]
    pub(crate) fn holding_panics<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(self.hold_panic(panic)))
    }

    #[cold]
    fn hold_panic(&self, panic: Box<dyn Any + Send>) -> Error {
        self.panic.set(self.panic.take().or(Some(panic)));
        self.meter.stop_call();
        Error::runtime("the engine has failed")
    }

    /// Runs `call`, which calls `function` of the frame's script, on that script's budget. If it fails, the
    /// script is switched off and the fault recorded.
    pub(crate) fn invoke<R>(
        &self,
        frame: CallFrame,
        mut world: Option<&mut World>,
        function: &Function,
        call: impl FnOnce() -> Result<R>,
    ) -> Option<R> {
        let id = frame.script.expect("only scripts are invoked");
        let script = self.script(id);
        if script.off.get() {
            return None;
        }
        let timer = self.total_time.get().map(|total| (Instant::now(), total));
        let allowance = STEP_WORK.saturating_sub(script.work_in(self.step.get())).min(CALL_WORK);
        let (result, work) = self.run(frame, world.as_deref_mut(), allowance, call);
        if let Some((start, total_before)) = timer {
            // Any scripts that this one triggered have already added their time to the total. The rest is its own.
            let total_after = total_before + start.elapsed();
            let already_counted = self.total_time.replace(Some(total_after)).unwrap_or_default();
            script.time.set(script.time.get() + total_after.saturating_sub(already_counted));
        }
        script.add_work(self.step.get(), work + HANDLER_CALL_WORK);
        if let Err(error) = &result {
            self.fail(id, error, first_line(function));
            if self.lua.used_memory() > sandbox::MEMORY_LIMIT / 4 {
                // Free what the failed script holds, or the next one would reach the memory limit and be blamed too.
                if let Some(world) = world {
                    self.drop_states(world, id);
                }
                self.collect();
            }
        }
        self.count_towards_collection(work + HANDLER_CALL_WORK, self.depth.get() == 0);
        result.ok()
    }

    /// Switches a script off and records the fault. `line` is blamed if the error names no line.
    pub(crate) fn fail(&self, id: ScriptId, error: &Error, line: u32) {
        if self.script(id).off.replace(true) {
            return;
        }
        self.record(Fault::new(&self.content, error, self.pack_of(id), &self.usage(id).path, line));
    }

    /// Keeps `fault` for [`Vm::take_faults`], unless it is there already.
    pub(crate) fn record(&self, fault: Fault) {
        let mut faults = self.faults.borrow_mut();
        if !faults.contains(&fault) {
            faults.push(fault);
        }
    }

    /// The table of handlers that a script's file returns, which is loaded on first use. It is `None` if the script
    /// is switched off or fails to load.
    pub(crate) fn handlers_of(&self, id: ScriptId) -> Option<&Table> {
        let script = self.script(id);
        if script.module.get().is_none() && !script.off.get() {
            match self.module(&self.usage(id).path) {
                Ok(Value::Table(module)) => {
                    script.module.get_or_init(|| module);
                }
                Ok(_) => self.fail(id, &Error::runtime("a script must end by returning its table of handlers"), 1),
                Err(error) => self.fail(id, &error, 1),
            }
        }
        script.module.get().filter(|_| !script.off.get())
    }

    #[inline]
    pub(crate) fn script(&self, id: ScriptId) -> &Script {
        &self.scripts[id.def.0 as usize][id.index]
    }

    /// The scripts of `def`.
    #[inline]
    pub(crate) fn scripts_of(&self, def: DefId) -> impl Iterator<Item = ScriptId> + use<> {
        (0..self.scripts[def.0 as usize].len()).map(move |index| ScriptId { def, index })
    }

    /// The script's function for `handler`, if the world runs it and it has one.
    #[inline]
    pub(crate) fn handler(&self, id: ScriptId, handler: Handler) -> Option<&Function> {
        self.script(id).handlers.get()?[handler as usize].as_ref()
    }

    #[inline]
    pub(crate) fn usage(&self, id: ScriptId) -> &ScriptUse {
        &self.content[id.def].scripts[id.index]
    }

    /// A script's `params`, read-only.
    pub(crate) fn params(&self, id: ScriptId) -> Result<Value> {
        self.cached(id.def, &self.script(id).params, &self.usage(id).params)
    }

    /// All the fields of a definition, read-only.
    pub(crate) fn def_table(&self, def: DefId) -> Result<Value> {
        self.cached(def, &self.defs[def.0 as usize].table, &self.content[def].data)
    }

    pub(crate) fn id_string(&self, def: DefId) -> Result<Value> {
        self.cached(def, &self.defs[def.0 as usize].id, &self.content[def].id)
    }

    fn cached(&self, def: DefId, cell: &OnceCell<Value>, value: impl Give) -> Result<Value> {
        if let Some(known) = cell.get() {
            return Ok(known.clone());
        }
        let new = numbering_keys_by(&self.content[def].id, || value.give(self))?;
        Ok(cell.get_or_init(|| new).clone())
    }
}

/// Runs `make`, whose tables last as long as the VM. One VM makes them sooner than another, so their numbers as keys
/// follow from `name` alone.
pub(crate) fn numbering_keys_by<R>(name: &str, make: impl FnOnce() -> R) -> R {
    let first = name.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    luau::numbering_keys(&Cell::new(first), make)
}

#[cfg(test)]
mod tests;
