//! The final value at an address, and the places that shaped it.

use crate::{
    build::BuildOutput,
    common::{Diagnostic, Diagnostics, Place, Span},
    library::Library,
    parse::{Node, split_address},
    read::default_at,
    types::{Def, Stat, StatInfo, Value},
};
use indexmap::IndexSet;
use serde::Serialize;
use std::collections::BTreeMap;

/// What [`Library::show`] found.
#[derive(Debug, Serialize)]
pub struct Shown {
    /// After every patch.
    pub value: Value,
    /// Oldest first. There are none for a value that was left to its default.
    pub sources: Vec<Place>,
}

impl Library {
    /// Explains `address` in the content for `mode`. With no answer, the diagnostics say why.
    pub fn show(&self, mode: Option<&str>, address: &str) -> (Option<Shown>, Diagnostics) {
        let (built, mut diagnostics) = self.build(mode);
        let shown = show(&built, address).map_err(|error| diagnostics.extend([*error])).ok();
        (shown, diagnostics)
    }
}

fn show(built: &BuildOutput, address: &str) -> Result<Shown, Box<Diagnostic>> {
    let error = |message: String| Diagnostic::error(Place::command_line(), message);
    let parts: Vec<_> = split_address(address).map_err(error)?.into_iter().map(|part| &address[part]).collect();
    let (id, path) = (parts[0], &parts[1..]);
    let def = built.content.defs.iter().chain(&built.left_out).find(|def| *def.id == *id);
    let (def, draft) = def
        .zip(built.drafts.all.get(id))
        .ok_or_else(|| built.drafts.suggest_id(id, error(format!("there is no `{id}`"))))?;
    let has_stats = draft.kind.as_ref().is_some_and(|kind| kind.has_stats());
    let has_levels = draft.kind.as_ref().is_some_and(|kind| kind.has_levels());
    let stats = if has_stats { &built.content.stats[..] } else { &[] };

    // The data lacks unwritten stats and level rows, so those that are asked for are added to it.
    let Value::Map(mut fields) = def.data.clone() else { unreachable!("a definition's data is a map") };
    if !path.is_empty() {
        let unwritten = stats.iter().filter(|stat| def.data.get(&stat.name).is_none());
        fields.extend(unwritten.map(|stat| (stat.name.to_string(), Value::from(stat.default))));
        fields.extend(has_levels.then(|| ("levels".into(), rows(def, stats, path.len() > 2))));
    }
    let family = draft.kind.as_ref().map_or("", |kind| &kind.family);
    let mut value = Value::Map(fields);
    for (depth, key) in path.iter().enumerate() {
        value = value.get(key).cloned().or_else(|| default_at(family, &path[..=depth])).ok_or_else(|| {
            let error = error(format!("`{}` has no value at `{key}`", parts[..=depth].join(".")));
            let Value::Map(entries) = &value else { return error };
            error.choices(key, &entries.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>())
        })?;
    }

    let find = |path: &[&str]| path.iter().try_fold(&draft.node, |node, key| node.child(key));
    let nodes = match path {
        ["levels", level, stat] if has_levels => match find(path) {
            Some(plain) if plain.number().is_some() => vec![Some(plain)],
            cell => vec![find(&[stat]), find(&["growth", stat]).filter(|_| *level != "1"), cell],
        },
        _ => vec![find(path)],
    };
    let mut sources = IndexSet::new();
    nodes.into_iter().flatten().for_each(|node| gather(node, &mut sources));
    Ok(Shown { value, sources: sources.into_iter().collect() })
}

/// Each level's stats: `all` of them, or just those that are not at their defaults.
fn rows(def: &Def, stats: &[StatInfo], all: bool) -> Value {
    let row = |level| {
        let cells = (0..).map(Stat).zip(stats).map(|(stat, info)| (info, def.stats(level)[stat]));
        let cells = cells.filter(|(info, value)| all || *value != info.default);
        Value::Map(cells.map(|(info, value)| (info.name.to_string(), value.into())).collect())
    };
    Value::Map((1..=def.levels.len() as u32).map(|level| (level.to_string(), row(level))).collect())
}

/// The history of `node`, after that of any inherited fields in it, which its own doesn't cover.
fn gather(node: &Node, sources: &mut IndexSet<Place>) {
    let own: BTreeMap<_, _> = node.history().map(|span| (span.identity(), span)).collect();
    let covered =
        |inner: &Span| own.range(..=inner.identity()).next_back().is_some_and(|(_, outer)| outer.contains(inner));
    let inherited = node.entries().flat_map(|(_, entry)| oldest_first(&entry.value)).filter(|inner| !covered(inner));
    sources.extend(inherited.chain(oldest_first(node)).map(Span::place));
}

fn oldest_first(node: &Node) -> impl Iterator<Item = &Span> {
    node.history().collect::<Vec<_>>().into_iter().rev()
}
