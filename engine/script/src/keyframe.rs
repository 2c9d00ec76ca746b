//! Keeping each script's `self.state` in the VM, copying it out, and putting it back.

use crate::{
    ScriptState, Vm,
    context::{CallFrame, ScriptId},
    convert::{Give, Take, handle_value, kind_of},
    sandbox::MEMORY_LIMIT,
    state::{Item, Root},
};
use defs::DefId;
use mlua::{Error, Function, Result, Table, Value};
use sim::{Data, Handle, World};
use std::{
    collections::{HashMap, HashSet},
    ffi::c_void,
    sync::Arc,
};

/// Copies tables out of a VM, numbering them as it meets them.
struct Copier<'a> {
    vm: &'a Vm,
    /// The tables met so far. It is a Lua table, since Rust can hold only so many references at once.
    queue: Table,
    numbers: HashMap<*const c_void, usize>,
    tables: Vec<Vec<(Data, Item)>>,
}

/// A script whose state holds something that is not plain data, and what that is.
type Unfit = (ScriptId, String);

impl Copier<'_> {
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
            let table: Table = self.queue.raw_get(self.tables.len() + 1)?;
            if table.has_metatable() {
                unfit.get_or_insert_with(|| "a table with a metatable".into());
            }
            let mut fields = Vec::new();
            table.for_each(|key: Value, value: Value| {
                let key_kind = kind_of(&key);
                match self.plain(key) {
                    Some(key) => fields.push((key, self.item(value, &mut unfit)?)),
                    None => _ = unfit.get_or_insert_with(|| format!("{key_kind} as a key")),
                }
                Ok(())
            })?;
            let mut entries: Vec<_> = fields.into_iter().filter_map(|(key, item)| Some((key, item?))).collect();
            entries.sort_by(|a, b| a.0.order(&b.0));
            self.tables.push(entries);
        }
        Ok(unfit)
    }

    fn item(&mut self, value: Value, unfit: &mut Option<String>) -> Result<Option<Item>> {
        if let Value::Table(table) = value {
            return Ok(Some(Item::Table(self.number(table)?)));
        }
        let kind = kind_of(&value);
        let plain = self.plain(value);
        if plain.is_none() {
            unfit.get_or_insert_with(|| kind.into());
        }
        Ok(plain.map(Item::Plain))
    }

    /// Unlike what goes into the world, a state may hold infinity and NaN. Processors differ in the bits of a NaN.
    fn plain(&self, value: Value) -> Option<Data> {
        let portable = |part: f32| if part.is_nan() { f32::NAN } else { part };
        match value {
            Value::Table(_) => None,
            Value::Number(number) => Some(Data::Number(if number.is_nan() { f64::NAN } else { number })),
            Value::Vector(vector) => Some(Data::Vector(space::vec2(portable(vector.x()), portable(vector.y())))),
            value => Data::take(self.vm, value).ok(),
        }
    }
}

/// Numbers the tables again, in an order that depends only on their keys. They were met in the order in which Lua
/// walks them, which depends on their history.
fn renumber(roots: &mut [Root], mut tables: Vec<Vec<(Data, Item)>>) -> Vec<Vec<(Data, Item)>> {
    let mut new_numbers = vec![None; tables.len()];
    let mut order = Vec::with_capacity(tables.len());
    let mut assign = |number: &mut usize, order: &mut Vec<usize>| {
        *number = *new_numbers[*number].get_or_insert_with(|| {
            order.push(*number);
            order.len() - 1
        });
    };
    for root in roots {
        assign(&mut root.table, &mut order);
    }
    let mut renumbered = Vec::with_capacity(tables.len());
    while let Some(&old) = order.get(renumbered.len()) {
        let mut entries = std::mem::take(&mut tables[old]);
        for (_, item) in &mut entries {
            if let Item::Table(number) = item {
                assign(number, &mut order);
            }
        }
        renumbered.push(entries);
    }
    renumbered
}

impl Vm {
    /// The state of the script `name` of `who`, which starts empty.
    pub(crate) fn state(&self, who: Handle, name: &Arc<str>) -> Result<Table> {
        let states = self.states_of_behaviour(name)?;
        if let Some(state) = states.raw_get(handle_value(who))? {
            return Ok(state);
        }
        let state = self.lua.create_table()?;
        states.raw_set(handle_value(who), &state)?;
        Ok(state)
    }

    /// The table from handles to the states of their scripts called `name`.
    fn states_of_behaviour(&self, name: &Arc<str>) -> Result<Table> {
        if let Some(states) = self.states.borrow().get(name) {
            return Ok(states.clone());
        }
        let states = self.lua.create_table()?;
        self.states.borrow_mut().insert(name.clone(), states.clone());
        Ok(states)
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

    /// Copies out what scripts remember, and changes nothing that they could notice.
    pub fn capture(&self, world: &World) -> ScriptState {
        let unchecked_bytes = self.unchecked_bytes.get();
        let (state, _) = self.unmetered(|| self.copy_out(world));
        self.unchecked_bytes.set(unchecked_bytes);
        state
    }

    /// Copies out what scripts remember, and rebuilds their tables from the copy. A script that keeps anything which
    /// the copy can't hold is switched off.
    ///
    /// The order in which Lua walks a table depends on its history. Rebuilding here gives this VM the same
    /// history as one that is restored from the copy, so do it on fixed ticks whether or not the copy is kept.
    pub fn keyframe(&self, world: &World) -> ScriptState {
        let (mut state, unfit) = self.unmetered(|| {
            self.catch_changed_locals()?;
            self.copy_out(world)
        });
        for (id, what) in unfit {
            self.fail(id, &Error::runtime(format!("`self.state` can keep only plain data, but holds {what}")), 1);
        }
        self.collect_if_nearly_full();
        state.off = self.scripts_that_are_off();
        self.restore(&state);
        state
    }

    /// Makes scripts remember `state` and nothing else. One that was read from bytes must have been checked.
    pub fn restore(&self, state: &ScriptState) {
        self.unmetered(|| self.rebuild_tables(state));
        self.collect_if_nearly_full();
        let off: HashSet<_> = state.off.iter().map(|(def, name)| (def, name)).collect();
        for id in self.every_script().filter(|&id| off.contains(&(&self.content[id.def].id, &self.usage(id).name))) {
            self.script(id).off.set(true);
        }
        self.rng.replace(state.rng.clone());
        self.count_rebuild(state);
        self.next_key_number.set(0);
    }

    fn rebuild_tables(&self, state: &ScriptState) -> Result<()> {
        let all = self.lua.create_table_with_capacity(state.tables.len(), 0)?;
        for _ in &state.tables {
            all.raw_push(self.lua.create_table()?)?;
        }
        for (number, entries) in state.tables.iter().enumerate() {
            let table: Table = all.raw_get(number + 1)?;
            for (key, item) in entries {
                let value = match item {
                    Item::Plain(data) => data.give(self)?,
                    Item::Table(number) => all.raw_get(number + 1)?,
                };
                table.raw_set(key.give(self)?, value)?;
            }
        }
        self.states.borrow_mut().clear();
        for Root { owner, behaviour, table } in &state.roots {
            let table: Table = all.raw_get(table + 1)?;
            self.states_of_behaviour(behaviour)?.raw_set(handle_value(*owner), table)?;
        }
        Ok(())
    }

    fn copy_out(&self, world: &World) -> Result<(ScriptState, Vec<Unfit>)> {
        let mut owners = Vec::new();
        for (name, states) in self.states.borrow().iter() {
            states.for_each(|who: Value, _: Value| {
                owners.push((Handle::take(self, who)?, name.clone()));
                Ok(())
            })?;
        }
        owners.sort();

        let mut copier =
            Copier { vm: self, queue: self.lua.create_table()?, numbers: HashMap::new(), tables: Vec::new() };
        let mut roots = Vec::new();
        let mut unfit = Vec::new();
        for (owner, behaviour) in owners {
            let Some(def) = world.def_of(owner) else { continue };
            let table = copier.number(self.state(owner, &behaviour)?)?;
            if let Some(what) = copier.drain()? {
                unfit.extend(self.named(def, &behaviour).map(|id| (id, what)));
            }
            roots.push(Root { owner, behaviour, table });
        }
        let tables = renumber(&mut roots, copier.tables);
        let rng = self.rng.borrow().clone();
        Ok((ScriptState { roots, tables, off: self.scripts_that_are_off(), rng }, unfit))
    }

    fn scripts_that_are_off(&self) -> Vec<(Arc<str>, Arc<str>)> {
        let off = self.every_script().filter(|&id| self.script(id).off.get());
        off.map(|id| (self.content[id.def].id.clone(), self.usage(id).name.clone())).collect()
    }

    /// A file's `local` is no part of a snapshot, so a script that changes one would play differently after a rewind.
    fn catch_changed_locals(&self) -> Result<()> {
        while let (Some(name), Some(function)) =
            self.prelude.changed_local.call::<(Option<String>, Option<Function>)>(())?
        {
            let info = function.info();
            let source = info.source.unwrap_or_default();
            let file = source.trim_start_matches('@');
            let line = info.line_defined.unwrap_or(1);
            let error = Error::runtime(format!(
                "{file}:{line}: `{name}` belongs to the whole file, so it must not change: keep it in `self.state`"
            ));
            let mut blamed: Vec<_> = self.every_script().filter(|&id| *self.usage(id).path == *file).collect();
            if blamed.is_empty() {
                // The file is only required by others, so the first script of its pack is blamed.
                blamed.extend(self.every_script().find(|&id| **self.pack_of(id) == *defs::pack_of(file)));
            }
            for id in blamed {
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

    fn collect_if_nearly_full(&self) {
        if self.lua.used_memory() > MEMORY_LIMIT / 2 {
            self.without_memory_limit(|| self.collect());
        }
    }

    /// Runs the engine's own work, which no script's budget or memory limit should stop.
    fn unmetered<R>(&self, work: impl FnOnce() -> Result<R>) -> R {
        self.meter.stop_clock();
        let (result, _) = self.without_memory_limit(|| self.run(CallFrame::default(), None, u64::MAX, work));
        self.meter.begin_step();
        result.expect("copying plain data runs no script")
    }

    fn without_memory_limit<R>(&self, work: impl FnOnce() -> R) -> R {
        self.lua.set_memory_limit(0).expect("Luau has a memory limit");
        let result = work();
        self.lua.set_memory_limit(MEMORY_LIMIT).expect("as above");
        result
    }
}
