//! What scripts keep in `self.state`, as plain data that can be carried to another VM, written and compared.

use crate::sandbox::MEMORY_LIMIT;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use sim::{Data, Handle};
use std::sync::Arc;

/// A path in a comparison keeps this many bytes, since tables can nest without end.
const LONGEST_PATH: usize = 200;

/// The most tables and entries that fit in a VM's memory, in which each takes at least 48 and 16 bytes.
const MAX_TABLES: usize = MEMORY_LIMIT / 48;
const MAX_ENTRIES: usize = MEMORY_LIMIT / 16;

/// All that the scripts of one VM remember. With a clone of the world, it is a snapshot. It is stored data.
#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptState {
    /// In the order of their owners, and then of their behaviours.
    pub(crate) roots: Vec<Root>,
    /// Each table's entries in the order of their keys. Two fields that held one table still do.
    pub(crate) tables: Vec<Vec<(Data, Item)>>,
    /// The scripts that are switched off, by definition and behaviour name.
    pub(crate) off: Vec<(Arc<str>, Arc<str>)>,
    pub(crate) rng: Pcg32,
}

/// The `self.state` of one script of one thing.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Root {
    pub owner: Handle,
    /// It is empty for the main script.
    pub behaviour: Arc<str>,
    /// Its place among the tables.
    pub table: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Item {
    Plain(Data),
    /// A place among the tables.
    Table(usize),
}

/// One value in a [`ScriptState`], in words.
#[derive(PartialEq, Eq)]
pub struct StateField {
    /// Whose it is.
    pub owner: Handle,
    /// Such as `behaviour.state.field`.
    pub path: String,
    /// What is there.
    pub value: String,
}

impl ScriptState {
    /// About how many bytes it takes.
    pub fn size_in_bytes(&self) -> usize {
        let text = |item: &Item| if let Item::Plain(Data::Text(text)) = item { text.len() } else { 0 };
        let entries = self.tables.iter().flatten().map(|entry| size_of_val(entry) + text(&entry.1));
        entries.sum::<usize>() + size_of_val(&self.tables[..]) + size_of_val(&self.roots[..])
    }

    /// The same, to be restored after a reload, in which every script is given another chance.
    pub fn for_reload(mut self) -> Self {
        self.off.clear();
        self
    }

    /// Fails unless a VM can restore it. One that is read from bytes must pass.
    pub fn check(&self) -> Result<(), String> {
        let is_table = |number: usize| number < self.tables.len();
        let is_sound = |(key, item): &(Data, Item)| {
            let is_key = match key {
                Data::Nil | Data::Table(_) => false,
                Data::Number(number) => !number.is_nan(),
                Data::Vector(vector) => !vector.is_nan(),
                _ => true,
            };
            let is_value = match item {
                Item::Plain(value) => !matches!(value, Data::Nil | Data::Table(_)),
                Item::Table(number) => is_table(*number),
            };
            is_key && is_value
        };
        let is_sound = self.roots.iter().all(|root| is_table(root.table))
            && self.tables.len() <= MAX_TABLES
            && self.tables.iter().map(Vec::len).sum::<usize>() <= MAX_ENTRIES
            && self.tables.iter().flatten().all(is_sound);
        if is_sound { Ok(()) } else { Err("the scripts' state is damaged".into()) }
    }

    /// Every value, in a fixed order. A table that is held twice is listed where it is met first.
    pub fn fields(&self) -> Vec<StateField> {
        let mut fields = Vec::new();
        let mut seen = vec![false; self.tables.len()];
        for Root { owner, behaviour, table } in &self.roots {
            let name = if behaviour.is_empty() { "state".into() } else { format!("{behaviour}.state") };
            let mut pending = vec![(name, *table)];
            while let Some((path, table)) = pending.pop() {
                if std::mem::replace(&mut seen[table], true) {
                    continue;
                }
                for (key, item) in &self.tables[table] {
                    let mut path = format!("{path}.{}", describe(key));
                    path.truncate(path.floor_char_boundary(LONGEST_PATH));
                    match item {
                        Item::Plain(value) => fields.push(StateField { owner: *owner, path, value: describe(value) }),
                        Item::Table(inner) => pending.push((path, *inner)),
                    }
                }
            }
        }
        fields
    }
}

fn describe(data: &Data) -> String {
    match data {
        Data::Text(text) => text.to_string(),
        Data::Number(number) => number.to_string(),
        Data::Bool(value) => value.to_string(),
        other => format!("{other:?}"),
    }
}
