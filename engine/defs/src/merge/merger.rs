//! Laying one tree over another, which is all that `like`, `Patch` and `--set` do.

use crate::{
    common::{Author, Reporter, is_language_tag, list_index},
    parse::{Fields, MapEntry, Node, NodeData, round_off},
};
use std::{collections::HashSet, mem, sync::Arc};

/// Changing or copying a value counts as reading this many, for the memory that its places take.
pub const WRITE_COST: usize = 16;

#[derive(Clone, Copy)]
pub struct Merger<'a> {
    pub reporter: &'a Reporter,
    /// Whether `Times` and `Plus` pass over a value that isn't there, as in an `all:` patch. Otherwise they wait
    /// for one: a stat's default, or a level's grown value.
    pub skip_missing: bool,
}

impl Merger<'_> {
    /// Changes what `patch` names in `node`, and nothing else.
    pub fn apply(self, node: &mut Node, patch: &Node) {
        self.reporter.charge(WRITE_COST, &patch.span);
        match (&patch.data, patch.call()) {
            (NodeData::Change { times, plus }, _) => self.change(node, *times, *plus, patch),
            (NodeData::Map(fields), _) => self.map(node, fields, patch),
            (_, Some(("Append", arguments))) => self.append(node, items(arguments), patch),
            (_, Some(("Remove", arguments))) => self.remove(node, items(arguments), patch),
            (_, Some(("Replace", [value]))) => {
                node.data = NodeData::Deleted;
                return self.apply(node, value);
            }
            (plain, _) => node.data = plain.clone(),
        }
        record_history(node, patch);
    }

    /// Applies one entry of a patch to `fields`.
    pub fn entry(self, fields: &mut Fields, key: &Arc<str>, patch: &MapEntry) {
        let absent =
            || MapEntry { key: patch.key.clone(), value: Node::new(NodeData::Deleted, patch.value.span.clone()) };
        let value = &mut fields.entries.entry(key.clone()).or_insert_with(absent).value;
        let fresh = value.is_deleted();
        self.apply(value, &patch.value);
        // A map whose every operator was passed over is no reason to add a row.
        if self.skip_missing && fresh && value.entries().next().is_none() && patch.value.entries().next().is_some() {
            value.data = NodeData::Deleted;
        }
    }

    /// A copy of `shared` that can be changed, paid for if it has to be made.
    fn make_mut<'t, T: Clone>(self, shared: &'t mut Arc<T>, size: usize, patch: &Node) -> &'t mut T {
        self.reporter.charge(if Arc::strong_count(shared) > 1 { size * WRITE_COST } else { 0 }, &patch.span);
        Arc::make_mut(shared)
    }

    fn change(self, node: &mut Node, times: f64, plus: f64, patch: &Node) {
        match &mut node.data {
            NodeData::Number(number) | NodeData::Computed(number) => {
                node.data = NodeData::Computed(round_off(*number * times + plus))
            }
            NodeData::Change { times: first, plus: then } => (*first, *then) = (*first * times, *then * times + plus),
            NodeData::List(items) => Arc::make_mut(items).iter_mut().for_each(|item| self.apply(item, patch)),
            NodeData::Deleted if self.skip_missing => {}
            NodeData::Deleted => node.data = patch.data.clone(),
            _ => self.report_wrong_type(node, patch, "a number"),
        }
    }

    fn map(self, node: &mut Node, changes: &Fields, patch: &Node) {
        let keys = || changes.entries.keys();
        match &mut node.data {
            // Another variant of an enum has other fields.
            NodeData::Map(old) if old.name.is_none() || changes.name.is_none() || old.name == changes.name => {}
            NodeData::List(items)
                if keys().len() > 0 && keys().all(|key| list_index(key).is_some_and(|at| at < items.len())) =>
            {
                let items = self.make_mut(items, items.len(), patch);
                for (at, entry) in changes.entries.iter().filter_map(|(key, entry)| Some((list_index(key)?, entry))) {
                    self.apply(&mut items[at], &entry.value);
                }
                return;
            }
            // A plain string is English, which a translation must not erase.
            NodeData::Text(_) if keys().all(|key| is_language_tag(key)) => {
                *node = Node::entry("en", node.span.clone(), node.clone())
            }
            other => *other = NodeData::Map(Arc::default()),
        }
        let NodeData::Map(fields) = &mut node.data else { unreachable!("it was just made a map") };
        let fields = self.make_mut(fields, fields.entries.len(), patch);
        fields.name = changes.name.clone().or(fields.name.take());
        changes.entries.iter().for_each(|(key, entry)| self.entry(fields, key, entry));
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
                // "bat" in one pack and "night:bat" in another are the same item.
                let spellings = |item: &Node| [Some(item.canonical()), item.text().map(|name| item.span.qualify(name))];
                let unwanted: HashSet<_> = unwanted.iter().flat_map(spellings).flatten().collect();
                self.reporter.charge(items.len() * WRITE_COST, &patch.span);
                Arc::make_mut(items)
                    .retain(|item| !spellings(item).iter().flatten().any(|name| unwanted.contains(name)));
            }
            NodeData::Map(fields) => {
                let fields = self.make_mut(fields, fields.entries.len(), patch);
                for key in unwanted {
                    if let Some(entry) = fields.entries.get_mut(key.text().unwrap_or(key.span.text())) {
                        self.apply(&mut entry.value, &Node::new(NodeData::Deleted, key.span.clone()));
                    }
                }
            }
            NodeData::Deleted => {}
            _ => self.report_wrong_type(node, patch, "a list or a map"),
        }
    }

    fn report_wrong_type(self, node: &Node, patch: &Node, wanted: &str) {
        if !self.reporter.halted() {
            let operator = patch.span.text().split('(').next().unwrap_or_default();
            let error =
                patch.span.error(format!("`{operator}` needs {wanted} to work on, but this is {}", node.describe()));
            self.reporter.add(error.note(&node.span, "the value comes from here"));
        }
    }
}

/// Records that `patch` was the last to shape `node`.
pub fn record_history(node: &mut Node, patch: &Node) {
    let before = mem::replace(&mut node.span, patch.span.clone());
    if before.file.author != Author::Engine && !before.contains(&patch.span) {
        node.earlier_spans.push_front_mut(before);
    }
}

/// What `Append` or `Remove` was given: `(a, b)` and `([a, b])` mean the same.
fn items(arguments: &[Node]) -> &[Node] {
    match arguments {
        [Node { data: NodeData::List(items), span, .. }] if span.text().starts_with('[') => items,
        _ => arguments,
    }
}
