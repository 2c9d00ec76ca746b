//! What scripts keep in `self.state`, and how it is carried from one VM to another.

use crate::{
    Vm,
    collector::Collector,
    context::{Frame, ScriptId},
    convert::{Give, Take, handle_value, kind_of},
    sandbox::MEMORY,
};
use defs::DefId;
use mlua::{Error, Function, Result, Table, Value};
use rand_pcg::Pcg32;
use sim::{Data, Handle, World};
use std::{
    collections::{HashMap, HashSet},
    ffi::c_void,
    sync::Arc,
};

/// All that the scripts of a match remember, as plain data. With a clone of the world, it is a snapshot.
#[derive(Clone)]
pub struct ScriptState {
    /// Each state's owner, its behaviour's name, and its place in `tables`.
    states: Vec<(Handle, Arc<str>, usize)>,
    /// Each table's entries in the order of their keys. Two fields that held one table still do.
    tables: Vec<Vec<(Data, Item)>>,
    /// The scripts that are switched off, by definition and behaviour name.
    off: Vec<(Arc<str>, Arc<str>)>,
    rng: Pcg32,
    collector: Collector,
}

#[derive(Clone)]
enum Item {
    Plain(Data),
    Table(usize),
}

impl ScriptState {
    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        let text = |item: &Item| if let Item::Plain(Data::Text(text)) = item { text.len() } else { 0 };
        let entries = self.tables.iter().flatten().map(|entry| size_of_val(entry) + text(&entry.1));
        entries.sum::<usize>() + size_of_val(&self.tables[..]) + size_of_val(&self.states[..])
    }

    /// The same, but with every script given another chance.
    pub fn forgiving(self) -> Self {
        Self { off: Vec::new(), ..self }
    }
}

/// Numbers tables as it meets them. The queue is a Lua table, since Rust can hold only so many at once.
struct Walk<'a> {
    vm: &'a Vm,
    queue: Table,
    numbers: HashMap<*const c_void, usize>,
    tables: Vec<Vec<(Data, Item)>>,
}

impl Walk<'_> {
    fn number(&mut self, table: Table) -> Result<usize> {
        let next = self.numbers.len();
        let number = *self.numbers.entry(table.to_pointer()).or_insert(next);
        if number == next {
            self.queue.raw_push(table)?;
        }
        Ok(number)
    }

    /// Copies all that is queued, leaving out what is not plain data. Returns the first such thing.
    fn drain(&mut self) -> Result<Option<String>> {
        let mut unfit = None;
        while self.tables.len() < self.numbers.len() {
            let (table, mut entries): (Table, _) = (self.queue.raw_get(self.tables.len() + 1)?, Vec::new());
            if table.has_metatable() {
                unfit.get_or_insert_with(|| "a table with a metatable".into());
            }
            table.for_each(|key: Value, value: Value| {
                let kinds = (kind_of(&key), kind_of(&value));
                // Unlike what goes into the world, a state may hold infinity.
                let plain = |value: Value| match value {
                    Value::Number(number) => Some(Data::Number(number)),
                    Value::Vector(vector) => Some(Data::Vector(space::vec2(vector.x(), vector.y()))),
                    value => Data::take(self.vm, value).ok(),
                };
                let key = if key.is_table() { None } else { plain(key) };
                let item = match value {
                    Value::Table(table) => Some(Item::Table(self.number(table)?)),
                    value => plain(value).map(Item::Plain),
                };
                match (key, item) {
                    (Some(key), Some(item)) => entries.push((key, item)),
                    (None, _) => drop(unfit.get_or_insert_with(|| format!("{} as a key", kinds.0))),
                    (_, None) => drop(unfit.get_or_insert_with(|| kinds.1.into())),
                }
                Ok(())
            })?;
            entries.sort_by(|a, b| a.0.order(&b.0));
            self.tables.push(entries);
        }
        Ok(unfit)
    }
}

impl Vm {
    /// The state of the script `name` of `who`, which starts empty.
    pub(crate) fn state(&self, who: Handle, name: &Arc<str>) -> Result<Table> {
        let mut states = self.states.borrow_mut();
        match states.get(name) {
            Some(all) => {
                if let Some(state) = all.raw_get(handle_value(who))? {
                    return Ok(state);
                }
            }
            None => drop(states.insert(name.clone(), self.lua.create_table()?)),
        }
        let state = self.lua.create_table()?;
        states[name].raw_set(handle_value(who), &state)?;
        Ok(state)
    }

    pub(crate) fn has_state(&self, who: Handle, name: &str) -> bool {
        self.states.borrow().get(name).is_some_and(|states| states.raw_get::<bool>(handle_value(who)).unwrap_or(false))
    }

    pub(crate) fn drop_state(&self, who: Handle, name: &str) {
        if self.has_state(who, name) {
            // Clearing an entry allocates nothing, so it can't fail.
            self.states.borrow()[name].raw_set(handle_value(who), Value::Nil).ok();
        }
    }

    /// Drops the state of everything in `world` that runs the script `id`.
    pub(crate) fn drop_states(&self, world: &World, id: ScriptId) {
        let seats = (0..world.seats.len() as u32).map(Handle::Seat).filter_map(|who| Some((who, world.def_of(who)?)));
        for (who, _) in world.everything().chain(seats).filter(|&(_, def)| def == id.def) {
            self.drop_state(who, &self.usage(id).name);
        }
    }

    /// Copies out what scripts remember, and rebuilds their tables from the copy.
    ///
    /// The order in which Lua walks a table depends on its history. Rebuilding here gives this VM the same
    /// history as one that is restored from the copy, so do it on fixed ticks whether or not the copy is kept.
    pub fn keyframe(&self, world: &World) -> ScriptState {
        let memory = self.unmetered(|| {
            self.catch_changed_locals()?;
            self.copy_out(world)
        });
        self.restore(&memory);
        memory
    }

    /// Makes scripts remember `memory` and nothing else.
    pub fn restore(&self, memory: &ScriptState) {
        self.unmetered(|| {
            let all = self.lua.create_table_with_capacity(memory.tables.len(), 0)?;
            for _ in &memory.tables {
                all.raw_push(self.lua.create_table()?)?;
            }
            for (number, entries) in memory.tables.iter().enumerate() {
                let table: Table = all.raw_get(number + 1)?;
                for (key, item) in entries {
                    let value = match item {
                        Item::Plain(data) => data.give(self)?,
                        Item::Table(number) => all.raw_get(number + 1)?,
                    };
                    table.raw_set(key.give(self)?, value)?;
                }
            }
            self.states.take();
            for (who, name, number) in &memory.states {
                self.state(*who, name)?;
                self.states.borrow()[name].raw_set(handle_value(*who), all.raw_get::<Table>(number + 1)?)?;
            }
            Ok(())
        });
        let off: HashSet<_> = memory.off.iter().map(|(def, name)| (def, name)).collect();
        for id in self.every_script().filter(|&id| off.contains(&(&self.content[id.def].id, &self.usage(id).name))) {
            self.script(id).off.set(true);
        }
        self.rng.replace(memory.rng.clone());
        self.collector.set(memory.collector);
    }

    fn copy_out(&self, world: &World) -> Result<ScriptState> {
        let mut owners = Vec::new();
        for (name, states) in self.states.borrow().iter() {
            states
                .for_each(|who: Value, _: Value| Handle::take(self, who).map(|who| owners.push((who, name.clone()))))?;
        }
        owners.sort();
        let mut walk = Walk { vm: self, queue: self.lua.create_table()?, numbers: HashMap::new(), tables: Vec::new() };
        let mut states = Vec::new();
        for (who, name) in owners {
            let Some(def) = world.def_of(who) else { continue };
            states.push((who, name.clone(), walk.number(self.state(who, &name)?)?));
            if let (Some(unfit), Some(id)) = (walk.drain()?, self.named(def, &name)) {
                self.fail(id, &Error::runtime(format!("`self.state` can keep only plain data, but holds {unfit}")), 1);
            }
        }
        let off = self.every_script().filter(|&id| self.script(id).off.get());
        let off = off.map(|id| (self.content[id.def].id.clone(), self.usage(id).name.clone())).collect();
        // What a rebuild leaves behind counts as work, so that it is collected even if no script runs.
        let tables = walk.tables.len() as u64;
        let work = self.collector.get().work + walk.tables.iter().map(|table| 8 + table.len() as u64).sum::<u64>();
        Ok(ScriptState {
            states,
            tables: walk.tables,
            off,
            rng: self.rng.borrow().clone(),
            collector: Collector { work, tables },
        })
    }

    /// A file's `local` is no part of a snapshot, so a script that changes one would play differently after a rewind.
    fn catch_changed_locals(&self) -> Result<()> {
        while let (Some(name), Some(function)) =
            self.prelude.changed_local.call::<(Option<String>, Option<Function>)>(())?
        {
            let info = function.info();
            let (file, line) = (info.source.unwrap_or_default(), info.line_defined.unwrap_or(1));
            let file = file.trim_start_matches('@');
            let error = Error::runtime(format!(
                "{file}:{line}: `{name}` belongs to the whole file, so it must not change: keep it in `self.state`"
            ));
            // A required file is blamed on the scripts of its pack.
            let users: Vec<_> = self.every_script().filter(|&id| *self.usage(id).path == *file).collect();
            let neighbour = || self.every_script().find(|&id| **self.pack_of(id) == *defs::pack_of(file));
            for id in if users.is_empty() { neighbour().into_iter().collect() } else { users } {
                self.fail(id, &error, 1);
            }
        }
        Ok(())
    }

    /// The script of `def` with the behaviour name `name`.
    pub(crate) fn named(&self, def: DefId, name: &str) -> Option<ScriptId> {
        self.scripts_of(def).find(|&id| *self.usage(id).name == *name)
    }

    pub(crate) fn every_script(&self) -> impl Iterator<Item = ScriptId> {
        self.content.defs().flat_map(|(def, _)| self.scripts_of(def))
    }

    /// Runs the engine's own work, which no script's budget or memory limit should stop.
    fn unmetered<R>(&self, work: impl FnOnce() -> Result<R>) -> R {
        self.meter.stop_clock();
        self.lua.set_memory_limit(0).expect("Luau has a memory limit");
        let (result, _) = self.run(Frame::default(), None, u64::MAX, work);
        if self.lua.used_memory() > MEMORY / 2 {
            self.collect();
        }
        self.lua.set_memory_limit(MEMORY).expect("as above");
        self.meter.begin_step();
        result.expect("copying plain data runs no script")
    }
}
