//! One Lua state, and how anything is run in it.

use crate::{
    Fault, api,
    collector::Collector,
    context::{Frame, ScriptId, lend},
    convert::Give,
    fault::{first_line, unknown},
    meter::{CALL_WORK, Meter, STEP_WORK},
    sandbox::{self, Prelude},
    shortcuts::{Accessor, Failure},
};
use defs::{Content, DefId, ScriptUse};
use mlua::{Error, Function, Lua, Result, Table, Value};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use sim::{Handler, Input, World};
use std::{
    borrow::Cow,
    cell::{Cell, OnceCell, RefCell},
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

/// How far one handler may set off another, or one file require another.
const DEEPEST: u32 = 32;

/// The work of being called at all.
const CALLING: u64 = 4;

/// One script of one definition, as this VM knows it.
#[derive(Default)]
pub(crate) struct Script {
    /// What its file returned, once loaded.
    pub module: OnceCell<Table>,
    /// By `Handler`, for the scripts that the world runs.
    pub handlers: OnceCell<Vec<Option<Function>>>,
    pub off: Cell<bool>,
    params: OnceCell<Value>,
    /// The last step in which it ran, and the work that it did then.
    spent: Cell<(u64, u64)>,
    /// How long it has run since the times were last taken.
    time: Cell<Duration>,
}

/// Runs the scripts of one content.
pub struct Vm {
    pub(crate) lua: Lua,
    pub(crate) content: Arc<Content>,
    pub(crate) prelude: Prelude,
    pub(crate) accessors: Vec<Accessor>,
    pub(crate) failure: Cell<Option<Failure>>,
    pub(crate) meter: Meter,
    pub(crate) frame: Cell<Frame>,
    pub(crate) modules: RefCell<HashMap<Arc<str>, Result<Value>>>,
    /// By behaviour name, a table from handle to `self.state`.
    pub(crate) states: RefCell<BTreeMap<Arc<str>, Table>>,
    /// What bots and screens draw from, so that they leave the world's streams alone.
    pub(crate) rng: RefCell<Pcg32>,
    /// What the bot that is thinking has decided.
    pub(crate) decision: RefCell<Input>,
    pub(crate) faults: RefCell<Vec<Fault>>,
    pub(crate) collector: Cell<Collector>,
    /// The bytes that the last collection left.
    pub(crate) survivors: Cell<usize>,
    /// The bytes of plain data taken from scripts since the world was last weighed.
    pub(crate) unweighed: Cell<usize>,
    /// The file whose top level, or whose test, is running.
    pub(crate) loading: RefCell<Option<Arc<str>>>,
    /// The `test` of test files, once one is being run.
    pub(crate) test: OnceCell<Table>,
    scripts: Vec<Vec<Script>>,
    /// Each definition's table and its id, as scripts see them.
    defs: Vec<[OnceCell<Value>; 2]>,
    depth: Cell<u32>,
    step: Cell<u64>,
    /// All the time that has been put down to scripts, once anyone has asked for times.
    timed: Cell<Option<Duration>>,
}

impl Vm {
    /// A sandbox with the API, whatever globals `extend` adds, and no script loaded yet.
    pub(crate) fn open(content: Arc<Content>, seed: u64, extend: impl FnOnce(&Lua) -> Result<()>) -> Self {
        let build = || {
            let (lua, prelude) = sandbox::open()?;
            extend(&lua)?;
            let accessors = api::install(&lua, &prelude, &content)?;
            sandbox::guard(&lua)?;
            Ok::<_, Error>((lua, prelude, accessors))
        };
        let (lua, prelude, accessors) =
            build().expect("no content has run yet, so only the engine's own code can have failed");
        Self {
            lua,
            prelude,
            accessors,
            failure: Cell::default(),
            meter: Meter::default(),
            frame: Cell::default(),
            modules: RefCell::default(),
            states: RefCell::default(),
            // Unlike any of the world's streams for the same seed.
            rng: RefCell::new(Pcg32::seed_from_u64(!seed)),
            decision: RefCell::default(),
            faults: RefCell::default(),
            collector: Cell::default(),
            survivors: Cell::new(0),
            unweighed: Cell::new(0),
            loading: RefCell::default(),
            test: OnceCell::new(),
            scripts: content.defs().map(|(_, def)| def.scripts.iter().map(|_| Script::default()).collect()).collect(),
            defs: content.defs().map(|_| Default::default()).collect(),
            depth: Cell::new(0),
            step: Cell::new(0),
            timed: Cell::new(None),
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

    /// Adds to `times` how long each pack's scripts have run since this was last called. Until then, none is timed.
    pub fn take_times(&self, times: &mut BTreeMap<Arc<str>, Duration>) {
        self.timed.set(Some(Duration::ZERO));
        for id in self.every_script().filter(|&id| !self.script(id).time.get().is_zero()) {
            *times.entry(self.pack_of(id).clone()).or_default() += self.script(id).time.take();
        }
    }

    /// Runs `call` as `frame`, and returns the work that it did.
    pub(crate) fn run<R>(
        &self,
        frame: Frame,
        world: Option<&mut World>,
        allowance: u64,
        call: impl FnOnce() -> Result<R>,
    ) -> (Result<R>, u64) {
        if self.depth.get() == DEEPEST {
            let message =
                format!("scripts set each other off past the limit of {DEEPEST} deep: do two trigger each other?");
            return (Err(Error::runtime(message)), 0);
        }
        let (outer, depth) = (self.frame.replace(frame), self.depth.replace(self.depth.get() + 1));
        let result = lend(self, world, || self.meter.allow(allowance, call));
        self.frame.set(outer);
        self.depth.set(depth);
        result
    }

    /// Runs `call`, which calls `function` of the frame's script, on that script's budget. If it fails, the
    /// script is switched off and the fault recorded.
    pub(crate) fn invoke<R>(
        &self,
        frame: Frame,
        mut world: Option<&mut World>,
        function: &Function,
        call: impl FnOnce() -> Result<R>,
    ) -> Option<R> {
        let id = frame.script.expect("only scripts are invoked");
        let script = self.script(id);
        if script.off.get() {
            return None;
        }
        let spent = || Some(script.spent.get()).filter(|spent| spent.0 == self.step.get()).map_or(0, |spent| spent.1);
        let began = self.timed.get().map(|timed| (Instant::now(), timed));
        let (result, work) =
            self.run(frame, world.as_deref_mut(), STEP_WORK.saturating_sub(spent()).min(CALL_WORK), call);
        if let Some((start, before)) = began {
            // Less the time of the scripts that it set off.
            let whole = before + start.elapsed();
            let own = whole.saturating_sub(self.timed.replace(Some(whole)).unwrap_or_default());
            script.time.set(script.time.get() + own);
        }
        script.spent.set((self.step.get(), spent() + work + CALLING));
        if let Err(error) = &result {
            self.fail(id, error, first_line(function));
            if self.lua.used_memory() > sandbox::MEMORY / 4 {
                // What it hoarded would otherwise get the next script blamed too.
                world.inspect(|world| self.drop_states(world, id));
                self.collect();
            }
        }
        self.count_towards_collection(work + CALLING, self.depth.get() == 0);
        result.ok()
    }

    /// Switches a script off. `line` is blamed if the error names none.
    pub(crate) fn fail(&self, id: ScriptId, error: &Error, line: u32) {
        if self.script(id).off.replace(true) {
            return;
        }
        let fault = Fault::new(&self.content, error, self.pack_of(id), &self.usage(id).path, line);
        let mut faults = self.faults.borrow_mut();
        if !faults.contains(&fault) {
            faults.push(fault);
        }
    }

    /// The table of handlers that a script's file returns, or nothing if it is switched off, perhaps just now.
    pub(crate) fn handlers_of(&self, id: ScriptId) -> Option<&Table> {
        let script = self.script(id);
        if script.module.get().is_none() && !script.off.get() {
            match self.module(&self.usage(id).path) {
                Ok(Value::Table(module)) => drop(script.module.set(module)),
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

    /// The pack that a script's bare ids and saved data belong to: its file's, unless that is the library.
    pub(crate) fn pack_of(&self, id: ScriptId) -> &Arc<str> {
        let owner = self.usage(id).path.split('/').next();
        let pack = self.content.packs.iter().find(|pack| Some(&*pack.id) == owner);
        pack.map_or(&self.content[id.def].pack, |pack| &pack.id)
    }

    /// The definition that the running script means by `id`.
    pub(crate) fn find(&self, id: &str) -> Option<DefId> {
        self.content.find(&self.in_full(id))
    }

    /// The same, or an error with the nearest real id.
    pub(crate) fn resolve(&self, id: &str) -> Result<DefId> {
        let known = self.content.defs().map(|(_, def)| &*def.id);
        self.find(id).ok_or_else(|| unknown("definition", &self.in_full(id), known))
    }

    fn in_full<'a>(&self, id: &'a str) -> Cow<'a, str> {
        if id.contains(':') {
            return id.into();
        }
        [self.own_pack(), ":", id].concat().into()
    }

    /// The pack of the running script, file or test.
    pub(crate) fn own_pack(&self) -> &str {
        let of_file = || {
            let loading = self.loading.borrow();
            let owner = loading.as_ref()?.split('/').next()?;
            self.content.packs.iter().map(|pack| &pack.id).find(|id| ***id == *owner)
        };
        self.frame.get().script.map(|script| self.pack_of(script)).or_else(of_file).map_or("", |pack| pack)
    }

    /// Whose saved data the running script means: its own pack's, or that of one which its pack needs.
    pub(crate) fn saver(&self, named: Option<Arc<str>>) -> Result<Arc<str>> {
        let own = self.own_pack();
        let needed = |other| self.content.packs.iter().any(|pack| *pack.id == *own && pack.needs.contains(other));
        match named {
            None => Ok(own.into()),
            // The engine's settings are what `base` has saved.
            Some(ref other) if **other == *own || **other != *defs::BASE && needed(other) => Ok(other.clone()),
            Some(other) => Err(Error::runtime(format!(
                "`{own}` can't reach the saved data of `{other}`: only that of a game that its mod.ron `needs`"
            ))),
        }
    }

    /// A script's `params`, read-only.
    pub(crate) fn params(&self, id: ScriptId) -> Result<Value> {
        self.cached(&self.script(id).params, &self.usage(id).params)
    }

    /// All the fields of a definition, read-only.
    pub(crate) fn def_table(&self, def: DefId) -> Result<Value> {
        self.cached(&self.defs[def.0 as usize][0], &self.content[def].data)
    }

    pub(crate) fn id_string(&self, def: DefId) -> Result<Value> {
        self.cached(&self.defs[def.0 as usize][1], &self.content[def].id)
    }

    fn cached(&self, cell: &OnceCell<Value>, value: impl Give) -> Result<Value> {
        match cell.get() {
            Some(known) => Ok(known.clone()),
            None => value.give(self).map(|new| cell.get_or_init(|| new).clone()),
        }
    }
}
