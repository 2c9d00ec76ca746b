//! Laying one tree over another, which is all that `like`, `Patch` and `--set` do.

use crate::{
    diagnostic::Report,
    node::{Entry, Fields, Node, Shape, index, tidy},
    span::Author,
};
use std::{collections::HashSet, mem, sync::Arc};

/// Changing or copying a value counts as reading this many, for the memory that its places take.
pub const WRITE: usize = 16;

#[derive(Clone, Copy)]
pub struct Merge<'a> {
    pub report: &'a Report,
    /// Whether `Times` and `Plus` pass over a value that isn't there, as in an `all:` patch. Otherwise they wait
    /// for one: a stat's default, or a level's grown value.
    pub sparse: bool,
}

impl Merge<'_> {
    /// Changes what `patch` names in `node`, and nothing else.
    pub fn apply(self, node: &mut Node, patch: &Node) {
        self.report.spend(WRITE, &patch.at);
        match (&patch.shape, patch.call()) {
            (Shape::Change { times, plus }, _) => self.change(node, *times, *plus, patch),
            (Shape::Map(fields), _) => self.map(node, fields, patch),
            (_, Some(("Append", arguments))) => self.append(node, items(arguments), patch),
            (_, Some(("Remove", arguments))) => self.remove(node, items(arguments), patch),
            (_, Some(("Replace", [value]))) => {
                node.shape = Shape::Deleted;
                return self.apply(node, value);
            }
            (plain, _) => node.shape = plain.clone(),
        }
        sign(node, patch);
    }

    /// Applies one entry of a patch to `fields`.
    pub fn entry(self, fields: &mut Fields, key: &Arc<str>, patch: &Entry) {
        let absent = || Entry { key: patch.key.clone(), value: Node::new(Shape::Deleted, patch.value.at.clone()) };
        let value = &mut fields.entries.entry(key.clone()).or_insert_with(absent).value;
        let fresh = value.is_deleted();
        self.apply(value, &patch.value);
        // A map whose every operator was passed over is no reason to add a row.
        if self.sparse && fresh && value.entries().next().is_none() && patch.value.entries().next().is_some() {
            value.shape = Shape::Deleted;
        }
    }

    /// A copy of `shared` that can be changed, paid for if it has to be made.
    fn own<'t, T: Clone>(self, shared: &'t mut Arc<T>, size: usize, patch: &Node) -> &'t mut T {
        self.report.spend(if Arc::strong_count(shared) > 1 { size * WRITE } else { 0 }, &patch.at);
        Arc::make_mut(shared)
    }

    fn change(self, node: &mut Node, times: f64, plus: f64, patch: &Node) {
        match &mut node.shape {
            Shape::Number(number) | Shape::Computed(number) => {
                node.shape = Shape::Computed(tidy(*number * times + plus))
            }
            Shape::Change { times: first, plus: then } => (*first, *then) = (*first * times, *then * times + plus),
            Shape::List(items) => Arc::make_mut(items).iter_mut().for_each(|item| self.apply(item, patch)),
            Shape::Deleted if self.sparse => {}
            Shape::Deleted => node.shape = patch.shape.clone(),
            _ => self.misfit(node, patch, "a number"),
        }
    }

    fn map(self, node: &mut Node, changes: &Fields, patch: &Node) {
        let keys = || changes.entries.keys();
        match &mut node.shape {
            // Another variant of an enum has other fields.
            Shape::Map(old) if old.name.is_none() || changes.name.is_none() || old.name == changes.name => {}
            Shape::List(items)
                if keys().len() > 0 && keys().all(|key| index(key).is_some_and(|at| at < items.len())) =>
            {
                let items = self.own(items, items.len(), patch);
                for (at, entry) in changes.entries.iter().filter_map(|(key, entry)| Some((index(key)?, entry))) {
                    self.apply(&mut items[at], &entry.value);
                }
                return;
            }
            // A plain string is English, which a translation must not erase.
            Shape::Text(_) if keys().all(|key| is_language(key)) => {
                *node = Node::entry("en", node.at.clone(), node.clone())
            }
            other => *other = Shape::Map(Arc::default()),
        }
        let Shape::Map(fields) = &mut node.shape else { unreachable!("it was just made a map") };
        let fields = self.own(fields, fields.entries.len(), patch);
        fields.name = changes.name.clone().or(fields.name.take());
        changes.entries.iter().for_each(|(key, entry)| self.entry(fields, key, entry));
    }

    fn append(self, node: &mut Node, more: &[Node], patch: &Node) {
        self.report.spend(more.len() * WRITE, &patch.at);
        match (&mut node.shape, more) {
            (Shape::List(items), _) => self.own(items, items.len(), patch).extend_from_slice(more),
            (Shape::Deleted, _) => node.shape = Shape::List(more.to_vec().into()),
            (Shape::Map(_), [Node { shape: Shape::Map(fields), .. }]) => self.map(node, fields, patch),
            (Shape::Text(text), [Node { shape: Shape::Text(tail), .. }]) => {
                self.report.spend((text.len() + tail.len()) / size_of::<Node>(), &patch.at);
                *text = format!("{text}{tail}").into();
            }
            _ => self.misfit(node, patch, "a list"),
        }
    }

    fn remove(self, node: &mut Node, unwanted: &[Node], patch: &Node) {
        match &mut node.shape {
            Shape::List(items) => {
                // "bat" in one pack and "night:bat" in another are the same item.
                let spellings = |item: &Node| [Some(item.canonical()), item.text().map(|name| item.at.qualify(name))];
                let unwanted: HashSet<_> = unwanted.iter().flat_map(spellings).flatten().collect();
                self.report.spend(items.len() * WRITE, &patch.at);
                Arc::make_mut(items)
                    .retain(|item| !spellings(item).iter().flatten().any(|name| unwanted.contains(name)));
            }
            Shape::Map(fields) => {
                let fields = self.own(fields, fields.entries.len(), patch);
                for key in unwanted {
                    if let Some(entry) = fields.entries.get_mut(key.text().unwrap_or(key.at.text())) {
                        self.apply(&mut entry.value, &Node::new(Shape::Deleted, key.at.clone()));
                    }
                }
            }
            Shape::Deleted => {}
            _ => self.misfit(node, patch, "a list or a map"),
        }
    }

    fn misfit(self, node: &Node, patch: &Node, wanted: &str) {
        if !self.report.halted() {
            let operator = patch.at.text().split('(').next().unwrap_or_default();
            let error =
                patch.at.error(format!("`{operator}` needs {wanted} to work on, but this is {}", node.describe()));
            self.report.add(error.note(&node.at, "the value comes from here"));
        }
    }
}

/// Records that `patch` was the last to shape `node`.
pub fn sign(node: &mut Node, patch: &Node) {
    let before = mem::replace(&mut node.at, patch.at.clone());
    if before.file.author != Author::Engine && !before.holds(&patch.at) {
        node.past.push_front_mut(before);
    }
}

/// What `Append` or `Remove` was given: `(a, b)` and `([a, b])` mean the same.
fn items(arguments: &[Node]) -> &[Node] {
    match arguments {
        [Node { shape: Shape::List(items), at, .. }] if at.text().starts_with('[') => items,
        _ => arguments,
    }
}

/// Whether `tag` is shaped like `en` or `zh-CN`.
pub fn is_language(tag: &str) -> bool {
    let language = tag.split('-').next().unwrap_or_default();
    (2..=3).contains(&language.len()) && language.bytes().all(|letter| letter.is_ascii_lowercase())
}
