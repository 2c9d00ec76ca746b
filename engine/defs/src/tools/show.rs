//! The final value at an address, and the places that set or changed it.

use crate::{
    build::BuildOutput,
    common::{Diagnostic, Diagnostics, Place, Span},
    library::Library,
    merge::KindInfo,
    parse::{Node, split_address},
    read::default_at,
    types::{Def, StatInfo, Value},
};
use indexmap::IndexSet;
use serde::Serialize;
use std::collections::BTreeMap;

/// What [`Library::show`] found.
#[derive(Debug, Serialize)]
pub struct Shown {
    /// The value after every patch.
    pub value: Value,
    /// The places that set or changed it, oldest first. There are none for a value that was left to its default.
    pub sources: Vec<Place>,
}

impl Library {
    /// Explains `address` in the content for `mode`. With no answer, the diagnostics say why.
    pub fn show(&self, mode: Option<&str>, address: &str) -> (Option<Shown>, Diagnostics) {
        let (output, mut diagnostics) = self.build(mode);
        match show(&output, address) {
            Ok(shown) => (Some(shown), diagnostics),
            Err(error) => {
                diagnostics.push(*error);
                (None, diagnostics)
            }
        }
    }
}

fn show(output: &BuildOutput, address: &str) -> Result<Shown, Box<Diagnostic>> {
    let ranges = split_address(address).map_err(address_error)?;
    let parts: Vec<_> = ranges.into_iter().map(|range| &address[range]).collect();
    let id = parts[0];
    let path = &parts[1..];

    let def = output.content.defs.iter().chain(&output.left_out).find(|def| *def.id == *id);
    if let Some(def) = def
        && let Some(draft) = output.drafts.all.get(id)
        && let Some(kind) = &draft.kind
    {
        let data = data_with_stats(def, kind, &output.content.stats, path);
        let value = value_at(data, &kind.family, &parts)?;
        let mut sources = IndexSet::new();
        for node in source_nodes(&draft.node, kind, path) {
            gather_sources(node, &mut sources);
        }
        return Ok(Shown { value, sources: sources.into_iter().collect() });
    }
    Err(output.drafts.suggest_id(id, address_error(format!("there is no `{id}`"))).into())
}

fn address_error(message: String) -> Diagnostic {
    Diagnostic::error(Place::command_line(), message)
}

/// The data of `def`. That lacks unwritten stats and level rows, so they are added if `path` asks for a field.
fn data_with_stats(def: &Def, kind: &KindInfo, stats: &[StatInfo], path: &[&str]) -> Value {
    let Value::Map(mut fields) = def.data.clone() else { unreachable!("a definition's data is a map") };
    if !path.is_empty() && kind.has_stats() {
        for stat in stats.iter().filter(|stat| def.data.get(&stat.name).is_none()) {
            fields.push((stat.name.to_string(), Value::Number(stat.default)));
        }
        if kind.has_levels() {
            let asks_for_one_cell = path.len() > 2;
            fields.push(("levels".into(), level_rows(def, stats, asks_for_one_cell)));
        }
    }
    Value::Map(fields)
}

/// Each level's stats. Those that are at their defaults are left out, unless `with_defaults`.
fn level_rows(def: &Def, stats: &[StatInfo], with_defaults: bool) -> Value {
    let mut rows = Vec::new();
    for (level, row) in (1..).zip(&def.levels) {
        let mut cells = Vec::new();
        for (info, &value) in stats.iter().zip(&row.0) {
            if with_defaults || value != info.default {
                cells.push((info.name.to_string(), Value::Number(value)));
            }
        }
        rows.push((level.to_string(), Value::Map(cells)));
    }
    Value::Map(rows)
}

/// Follows an address into `data`, and uses a field's default where it has no value. The first of `parts` is the id.
fn value_at(data: Value, family: &str, parts: &[&str]) -> Result<Value, Box<Diagnostic>> {
    let mut value = data;
    for (depth, key) in parts.iter().enumerate().skip(1) {
        if let Some(inner) = value.get(key).cloned().or_else(|| default_at(family, &parts[1..=depth])) {
            value = inner;
            continue;
        }
        let mut error = address_error(format!("`{}` has no value at `{key}`", parts[..depth].join(".")));
        if let Value::Map(entries) = &value {
            let keys: Vec<_> = entries.iter().map(|(key, _)| key.as_str()).collect();
            error = error.choices(key, &keys);
        }
        return Err(error.into());
    }
    Ok(value)
}

/// The nodes within the definition `root` that the value at `path` comes from.
fn source_nodes<'a>(root: &'a Node, kind: &KindInfo, path: &[&str]) -> Vec<&'a Node> {
    let find = |path: &[&str]| path.iter().try_fold(root, |node, key| node.child(key));
    let written = find(path);
    let mut nodes = Vec::new();
    // A level's stat comes from the base stat and its growth too, unless its cell is a plain number.
    if let ["levels", level, stat] = path
        && kind.has_levels()
        && written.and_then(Node::number).is_none()
    {
        nodes.extend(find(&[stat]));
        if *level != "1" {
            nodes.extend(find(&["growth", stat]));
        }
    }
    nodes.extend(written);
    nodes
}

/// Adds the history of `node` to `sources`. Before that goes the history of any field that it inherited, since such a
/// field was written outside all of the node's own spans.
fn gather_sources(node: &Node, sources: &mut IndexSet<Place>) {
    let own_spans: BTreeMap<_, _> = node.history().map(|span| (span.identity(), span)).collect();
    for (_, entry) in node.entries() {
        for span in oldest_first(&entry.value) {
            let preceding = own_spans.range(..=span.identity()).next_back();
            if !preceding.is_some_and(|(_, own)| own.contains(span)) {
                sources.insert(span.place());
            }
        }
    }
    for span in oldest_first(node) {
        sources.insert(span.place());
    }
}

fn oldest_first(node: &Node) -> Vec<&Span> {
    let mut history: Vec<_> = node.history().collect();
    history.reverse();
    history
}
