//! Listing the changes from one content to another.

use super::{content::Content, def::Def, stat::Stat, value::Value};
use crate::common::printable;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

impl Content {
    /// What changes from this content to `new`, a line each: `night:bat.hp 8 -> 12`, `night/rules.luau changed`.
    pub fn diff(&self, new: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        for (_, old_def) in self.defs() {
            let Some(id) = new.find(&old_def.id) else {
                lines.push(format!("{} removed", old_def.id));
                continue;
            };
            let new_def = &new[id];
            diff_values(&old_def.id, Some(&old_def.data), Some(&new_def.data), &mut lines);
            self.diff_levels(old_def, new, new_def, &mut lines);
        }
        for (_, new_def) in new.defs() {
            if self.find(&new_def.id).is_none() {
                lines.push(format!("{} added", new_def.id));
            }
        }
        diff_files(&self.scripts, &new.scripts, &mut lines);
        diff_files(&self.assets, &new.assets, &mut lines);
        lines.iter().map(|line| printable(line)).collect()
    }

    /// Lists the changes to a definition's levels. Those that follow from a change to the stat's own field, its
    /// growth or its default are left out, since that change has a line of its own.
    fn diff_levels(&self, old_def: &Def, new: &Self, new_def: &Def, lines: &mut Vec<String>) {
        if old_def.levels == new_def.levels {
            return;
        }
        for (old_stat, info) in (0..).map(Stat).zip(&self.stats) {
            let name = &*info.name;
            let Some(new_stat) = new.stat(name) else { continue };
            let explained = new.stats[usize::from(new_stat.0)].default != info.default
                || old_def.data.get(name) != new_def.data.get(name)
                || growth(old_def, name) != growth(new_def, name);
            if explained {
                continue;
            }
            for (level, (old_row, new_row)) in (1..).zip(old_def.levels.iter().zip(&new_def.levels)) {
                let before = old_row[old_stat];
                let after = new_row[new_stat];
                if before != after {
                    lines.push(format!("{}.levels.{level}.{name} {before} -> {after}", old_def.id));
                }
            }
        }
    }
}

fn growth<'a>(def: &'a Def, stat: &str) -> Option<&'a Value> {
    def.data.get("growth")?.get(stat)
}

fn diff_values(address: &str, old: Option<&Value>, new: Option<&Value>, lines: &mut Vec<String>) {
    /// A value that would take more of the line than this is only said to have changed.
    const LONGEST: usize = 60;
    if old == new {
        return;
    }
    if let (Some(Value::Map(old)), Some(Value::Map(new))) = (old, new) {
        let old = by_key(old);
        let new = by_key(new);
        let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        for key in keys {
            diff_values(&format!("{address}.{key}"), old.get(key).copied(), new.get(key).copied(), lines);
        }
        return;
    }
    let old = old.map_or("unset".into(), Value::to_string);
    let new = new.map_or("unset".into(), Value::to_string);
    if old.len().max(new.len()) <= LONGEST {
        lines.push(format!("{address} {old} -> {new}"));
    } else {
        lines.push(format!("{address} changed"));
    }
}

fn by_key(entries: &[(String, Value)]) -> BTreeMap<&str, &Value> {
    entries.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

fn diff_files<T: PartialEq>(old: &BTreeMap<Arc<str>, T>, new: &BTreeMap<Arc<str>, T>, lines: &mut Vec<String>) {
    let paths: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    for path in paths {
        match (old.get(path), new.get(path)) {
            (None, _) => lines.push(format!("{path} added")),
            (_, None) => lines.push(format!("{path} removed")),
            (old, new) if old != new => lines.push(format!("{path} changed")),
            _ => {}
        }
    }
}
