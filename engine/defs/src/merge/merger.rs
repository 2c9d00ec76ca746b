//! Laying one tree over another, which is all that `like`, `Patch` and `--set` do.

use crate::{
    common::{Author, Reporter, is_language_tag, list_index, round_off},
    parse::{Fields, MapEntry, Node, NodeData},
};
use std::{collections::HashSet, iter, mem, sync::Arc};

/// Changing or copying a value is charged as this many reads, because its history takes memory.
pub const WRITE_COST: usize = 16;

#[derive(Clone, Copy)]
pub struct Merger<'a> {
    pub reporter: &'a Reporter,
    /// Whether `Times` and `Plus` do nothing to a value that isn't there, as in an `all:` patch. Otherwise they stay
    /// in the tree, and are applied later to a default or to a level's grown value.
    pub skip_missing: bool,
}

impl Merger<'_> {
    /// Changes what `patch` names in `node`, and nothing else.
    pub fn apply(self, node: &mut Node, patch: &Node) {
        self.reporter.charge(WRITE_COST, &patch.span);
        match (&patch.data, patch.call()) {
            (NodeData::Change { times, plus }, _) => self.change(node, *times, *plus, patch),
            (NodeData::Map(fields), _) => self.map(node, fields, patch),
            (_, Some(("Append", arguments))) => self.append(node, operands(arguments), patch),
            (_, Some(("Remove", arguments))) => self.remove(node, operands(arguments), patch),
            (_, Some(("Replace", [value]))) => {
                node.data = NodeData::Deleted;
                self.apply(node, value);
                return;
            }
            (plain, _) => node.data = plain.clone(),
        }
        record_history(node, patch);
    }

    /// Applies one entry of a patch to `fields`.
    pub fn entry(self, fields: &mut Fields, key: &Arc<str>, patch: &MapEntry) {
        // A key that is absent is treated like one that was deleted.
        let entry = fields.entries.entry(key.clone()).or_insert_with(|| MapEntry {
            key: patch.key.clone(),
            value: Node::new(NodeData::Deleted, patch.value.span.clone()),
        });
        let was_absent = entry.value.is_deleted();
        self.apply(&mut entry.value, &patch.value);
        // If every operator in a map was skipped, the map is not added as an empty one.
        if self.skip_missing && was_absent && !has_entries(&entry.value) && has_entries(&patch.value) {
            entry.value.data = NodeData::Deleted;
        }
    }

    /// Like `Arc::make_mut`, but charges for `size` values if it has to copy them.
    fn make_mut<'t, T: Clone>(self, shared: &'t mut Arc<T>, size: usize, patch: &Node) -> &'t mut T {
        if Arc::strong_count(shared) > 1 {
            self.reporter.charge(size * WRITE_COST, &patch.span);
        }
        Arc::make_mut(shared)
    }

    /// Applies `Times` or `Plus`.
    fn change(self, node: &mut Node, times: f64, plus: f64, patch: &Node) {
        match &mut node.data {
            NodeData::Number(number) | NodeData::Computed(number) => {
                let scaled = if times == 1.0 { *number } else { round_off(*number * times) };
                node.data = NodeData::Computed(round_off(scaled + plus));
            }
            NodeData::Change { times: total_times, plus: total_plus } => {
                *total_times *= times;
                *total_plus = round_off(*total_plus * times + plus);
            }
            NodeData::List(items) => {
                for item in Arc::make_mut(items) {
                    self.apply(item, patch);
                }
            }
            NodeData::Deleted if self.skip_missing => {}
            NodeData::Deleted => node.data = patch.data.clone(),
            _ => self.report_wrong_type(node, patch, "a number"),
        }
    }

    /// Applies a struct or a map, key by key.
    fn map(self, node: &mut Node, changes: &Fields, patch: &Node) {
        match &mut node.data {
            NodeData::Map(old) if !are_different_variants(old, changes) => {}
            NodeData::List(items) if keys_are_indexes(changes, items.len()) => {
                let items = self.make_mut(items, items.len(), patch);
                for (key, entry) in &changes.entries {
                    if let Some(index) = list_index(key) {
                        self.apply(&mut items[index], &entry.value);
                    }
                }
                return;
            }
            // A plain string is English, which a translation must not erase.
            NodeData::Text(_) if changes.entries.keys().all(|key| is_language_tag(key)) => {
                *node = Node::entry("en", node.span.clone(), node.clone());
            }
            other => *other = NodeData::Map(Arc::default()),
        }
        let NodeData::Map(fields) = &mut node.data else { unreachable!("it was just made a map") };
        let fields = self.make_mut(fields, fields.entries.len(), patch);
        if let Some(name) = &changes.name {
            fields.name = Some(name.clone());
        }
        for (key, entry) in &changes.entries {
            self.entry(fields, key, entry);
        }
    }

    fn append(self, node: &mut Node, more: &[Node], patch: &Node) {
        self.reporter.charge(more.len() * WRITE_COST, &patch.span);
        match (&mut node.data, more) {
            (NodeData::List(items), _) => self.make_mut(items, items.len(), patch).extend_from_slice(more),
            (NodeData::Deleted, _) => node.data = NodeData::List(more.to_vec().into()),
            (NodeData::Map(_), [Node { data: NodeData::Map(fields), .. }]) => self.map(node, fields, patch),
            (NodeData::Text(text), [Node { data: NodeData::Text(tail), .. }]) => {
                self.reporter.charge((text.len() + tail.len()) / size_of::<Node>(), &patch.span);
                *text = format!("{text}{tail}").into();
            }
            _ => self.report_wrong_type(node, patch, "a list"),
        }
    }

    fn remove(self, node: &mut Node, unwanted: &[Node], patch: &Node) {
        match &mut node.data {
            NodeData::List(items) => {
                let unwanted: HashSet<_> = unwanted.iter().flat_map(spellings).collect();
                self.reporter.charge(items.len() * WRITE_COST, &patch.span);
                Arc::make_mut(items).retain(|item| !spellings(item).any(|spelling| unwanted.contains(&spelling)));
            }
            NodeData::Map(fields) => {
                let fields = self.make_mut(fields, fields.entries.len(), patch);
                for key in unwanted {
                    let name = key.text().unwrap_or(key.span.text());
                    if let Some(entry) = fields.entries.get_mut(name) {
                        self.apply(&mut entry.value, &Node::new(NodeData::Deleted, key.span.clone()));
                    }
                }
            }
            NodeData::Deleted => {}
            _ => self.report_wrong_type(node, patch, "a list or a map"),
        }
    }

    fn report_wrong_type(self, node: &Node, patch: &Node, wanted: &str) {
        if self.reporter.halted() {
            return;
        }
        let operator = patch.span.text().split('(').next().unwrap_or_default();
        let message = format!("`{operator}` needs {wanted} to work on, but this is {}", node.describe());
        self.reporter.add(patch.span.error(message).note(&node.span, "the value comes from here"));
    }
}

/// Records that `patch` was the last to change `node`.
pub fn record_history(node: &mut Node, patch: &Node) {
    let before = mem::replace(&mut node.span, patch.span.clone());
    if before.file.author != Author::Engine && !before.contains(&patch.span) {
        node.earlier_spans.push(before);
    }
    node.earlier_spans.append(&patch.earlier_spans);
}

fn has_entries(node: &Node) -> bool {
    node.entries().next().is_some()
}

/// Whether two structs name different variants of an enum, and so have no fields in common to merge.
fn are_different_variants(old: &Fields, new: &Fields) -> bool {
    old.name.is_some() && new.name.is_some() && old.name != new.name
}

/// Whether `changes` has keys, and each of them names an item in a list of `length` items.
fn keys_are_indexes(changes: &Fields, length: usize) -> bool {
    !changes.entries.is_empty() && changes.entries.keys().all(|key| list_index(key).is_some_and(|index| index < length))
}

/// The forms by which `Remove` matches `item`. A string is also tried as an id, so that "bat" in the pack `night`
/// matches "night:bat" in another.
fn spellings(item: &Node) -> impl Iterator<Item = String> {
    let as_id = item.text().map(|name| item.span.qualify(name));
    iter::once(item.canonical()).chain(as_id)
}

/// What `Append` or `Remove` was given: `(a, b)` and `([a, b])` mean the same.
fn operands(arguments: &[Node]) -> &[Node] {
    match arguments {
        [Node { data: NodeData::List(items), span, .. }] if span.text().starts_with('[') => items,
        _ => arguments,
    }
}
