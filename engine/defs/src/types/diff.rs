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
        for (_, def) in self.defs() {
            let Some(now) = new.find(&def.id).map(|id| &new[id]) else {
                lines.push(format!("{} removed", def.id));
                continue;
            };
            values(&def.id, Some(&def.data), Some(&now.data), &mut lines);
            self.rows(def, new, now, &mut lines);
        }
        lines.extend(
            new.defs().filter(|(_, def)| self.find(&def.id).is_none()).map(|(_, def)| format!("{} added", def.id)),
        );
        files(&self.scripts, &new.scripts, &mut lines);
        files(&self.assets, &new.assets, &mut lines);
        lines.iter().map(|line| printable(line)).collect()
    }

    /// The changes to level rows that no change to a stat's own field, growth or default explains.
    fn rows(&self, def: &Def, new: &Self, now: &Def, lines: &mut Vec<String>) {
        for (stat, info) in (0..).map(Stat).zip(&self.stats).filter(|_| def.levels != now.levels) {
            let name = &*info.name;
            let cause = |def: &'_ Def| {
                (def.data.get(name).cloned(), def.data.get("growth").and_then(|growth| growth.get(name)).cloned())
            };
            let Some(same) = new.stat(name).filter(|same| new.stats[usize::from(same.0)].default == info.default)
            else {
                continue;
            };
            for (level, (before, after)) in (1..).zip(def.levels.iter().zip(&now.levels)) {
                if before[stat] != after[same] && cause(def) == cause(now) {
                    lines.push(format!("{}.levels.{level}.{name} {} -> {}", def.id, before[stat], after[same]));
                }
            }
        }
    }
}

fn values(address: &str, old: Option<&Value>, new: Option<&Value>, lines: &mut Vec<String>) {
    /// A value that would take more of the line than this is only said to have changed.
    const LONGEST: usize = 60;
    match (old, new) {
        _ if old == new => {}
        (Some(Value::Map(old)), Some(Value::Map(new))) => {
            let [old, new] =
                [old, new].map(|entries| entries.iter().map(|(key, value)| (key, value)).collect::<BTreeMap<_, _>>());
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                values(&format!("{address}.{key}"), old.get(key).copied(), new.get(key).copied(), lines);
            }
        }
        _ => {
            let [old, new] = [old, new].map(|value| value.map_or("unset".into(), Value::to_string));
            let short = old.len().max(new.len()) <= LONGEST;
            lines.push(if short { format!("{address} {old} -> {new}") } else { format!("{address} changed") });
        }
    }
}

fn files<T: PartialEq>(old: &BTreeMap<Arc<str>, T>, new: &BTreeMap<Arc<str>, T>, lines: &mut Vec<String>) {
    for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        match (old.get(path), new.get(path)) {
            (None, _) => lines.push(format!("{path} added")),
            (_, None) => lines.push(format!("{path} removed")),
            (old, new) if old != new => lines.push(format!("{path} changed")),
            _ => {}
        }
    }
}
