//! RON as a tree in which every value knows where it was written. Clones share their children.

use super::history::History;
use crate::common::{Author, Diagnostic, Span, list_index};
use indexmap::IndexMap;
use std::sync::Arc;

/// The words that change an existing value, where anything else sets one.
pub const OPERATORS: [&str; 6] = ["Times", "Plus", "Append", "Remove", "Replace", "Delete"];

/// One value, and the places that gave it.
#[derive(Clone, Debug)]
pub struct Node {
    pub data: NodeData,
    /// The last place that set or changed it.
    pub span: Span,
    /// The places before that.
    pub earlier_spans: History,
}

#[derive(Clone, Debug)]
pub enum NodeData {
    Bool(bool),
    Number(f64),
    /// The result of `Times` or `Plus`. It is rounded where a whole number is wanted.
    Computed(f64),
    /// A string or a character.
    Text(Arc<str>),
    /// A bare word.
    Name(Arc<str>),
    /// A list or a tuple.
    List(Arc<Vec<Node>>),
    /// A struct or a map.
    Map(Arc<Fields>),
    /// `Name(a, b)`.
    Call(Arc<(Arc<str>, Vec<Node>)>),
    /// One or more `Times` and `Plus` that have not been applied to a number yet.
    Change {
        times: f64,
        plus: f64,
    },
    /// `Delete`, which stays in its map to say who removed the value.
    Deleted,
}

/// The contents of a struct or a map.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// The word before a struct's bracket.
    pub name: Option<Arc<str>>,
    pub entries: IndexMap<Arc<str>, MapEntry>,
}

#[derive(Clone, Debug)]
pub struct MapEntry {
    /// Where the key was first written.
    pub key: Span,
    pub value: Node,
}

impl Node {
    pub fn new(data: NodeData, span: Span) -> Self {
        Self { data, span, earlier_spans: History::default() }
    }

    /// A map of one entry.
    pub fn entry(key: &str, span: Span, value: Node) -> Self {
        let entries = [(key.into(), MapEntry { key: span.clone(), value })].into();
        Self::new(NodeData::Map(Arc::new(Fields { name: None, entries })), span)
    }

    pub fn fields(&self) -> Option<&Fields> {
        if let NodeData::Map(fields) = &self.data { Some(fields) } else { None }
    }

    /// The word before a struct's bracket, which for a definition is its kind.
    pub fn kind(&self) -> Option<&str> {
        self.fields()?.name.as_deref()
    }

    pub fn fields_mut(&mut self) -> Option<&mut Fields> {
        if let NodeData::Map(fields) = &mut self.data { Some(Arc::make_mut(fields)) } else { None }
    }

    /// A map's entries, without those that are deleted. Anything but a map has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<str>, &MapEntry)> {
        self.entries_with_deleted().filter(|(_, entry)| !entry.value.is_deleted())
    }

    pub fn entries_with_deleted(&self) -> impl Iterator<Item = (&Arc<str>, &MapEntry)> {
        self.fields().into_iter().flat_map(|fields| &fields.entries)
    }

    /// Like [`Node::child`], but a deleted value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.child(key).filter(|node| !node.is_deleted())
    }

    /// A map's value, even a deleted one, or a list's item, counting from 1.
    pub fn child(&self, key: &str) -> Option<&Node> {
        match &self.data {
            NodeData::Map(fields) => fields.entries.get(key).map(|entry| &entry.value),
            NodeData::List(items) => items.get(list_index(key)?),
            _ => None,
        }
    }

    /// Removes `key` from a map, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        // Looking first avoids copying a shared map that lacks the key.
        let index = self.fields()?.entries.get_index_of(key)?;
        let (_, entry) = self.fields_mut()?.entries.shift_remove_index(index)?;
        Some(entry.value)
    }

    /// Like [`Node::take`], but `None` is the same as leaving the key out.
    pub fn take_given(&mut self, key: &str) -> Option<Node> {
        self.take(key).filter(|value| !value.is_none())
    }

    /// Turns `Enemy((…))` and `Enemy(Fields(…))`, as a serializer writes an enum of structs, into `Enemy(…)`.
    pub fn unwrap_newtype(mut self) -> Self {
        if let Some((name, [Node { data: NodeData::Map(fields), .. }])) = self.call() {
            let entries = fields.entries.clone();
            self.data = NodeData::Map(Arc::new(Fields { name: Some(name.into()), entries }));
        }
        self
    }

    /// The node at `path`, or as near to it as was written.
    pub fn nearest_to(&self, path: &[&str]) -> &Node {
        path.iter().fold(self, |node, key| node.child(key).unwrap_or(node))
    }

    pub fn is_deleted(&self) -> bool {
        matches!(self.data, NodeData::Deleted)
    }

    pub fn is_none(&self) -> bool {
        matches!(&self.data, NodeData::Name(name) if &**name == "None")
    }

    pub fn text(&self) -> Option<&str> {
        if let NodeData::Text(text) = &self.data { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let NodeData::Number(number) | NodeData::Computed(number) = self.data { Some(number) } else { None }
    }

    /// The name and arguments of `Name(a, b)`.
    pub fn call(&self) -> Option<(&str, &[Node])> {
        if let NodeData::Call(call) = &self.data { Some((&call.0, &call.1)) } else { None }
    }

    /// Every place that set or changed it, newest first. The engine's own starting fields don't count.
    pub fn history(&self) -> impl Iterator<Item = &Span> {
        self.last_place().into_iter().chain(self.earlier_spans.iter())
    }

    /// The oldest place in its history.
    pub fn origin(&self) -> Option<&Span> {
        self.earlier_spans.oldest().or(self.last_place())
    }

    fn last_place(&self) -> Option<&Span> {
        if self.span.file.author == Author::Engine { None } else { Some(&self.span) }
    }

    /// What reading it counts against [`limits::VALUES`](crate::limits::VALUES), apart from reading its children.
    pub fn cost(&self) -> usize {
        let text_cost = |text: &str| 1 + text.len() / size_of::<Self>();
        match &self.data {
            NodeData::Text(text) | NodeData::Name(text) => text_cost(text),
            NodeData::Map(fields) => fields.entries.keys().map(|key| text_cost(key)).sum(),
            NodeData::List(items) => items.len(),
            _ => 1,
        }
    }

    /// Calls `visit` on it and on everything within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        let items: &[Node] = match &self.data {
            NodeData::List(items) => items,
            NodeData::Call(call) => &call.1,
            _ => &[],
        };
        for item in items {
            item.walk(visit);
        }
        for (_, entry) in self.entries() {
            entry.value.walk(visit);
        }
    }

    /// A text that is the same for equal values, however they were written.
    pub fn canonical(&self) -> String {
        if let Some(("Id", [id])) = self.call() {
            return format!("Id({})", id.span.qualify(id.text().unwrap_or_default()));
        }
        match &self.data {
            NodeData::Call(call) => format!("{}({})", call.0, canonical_list(&call.1)),
            NodeData::List(items) => format!("[{}]", canonical_list(items)),
            NodeData::Map(_) => {
                let mut entries = Vec::new();
                for (key, entry) in self.entries() {
                    entries.push(format!("{key:?}:{}", entry.value.canonical()));
                }
                entries.sort();
                format!("{{{}}}", entries.join(","))
            }
            NodeData::Number(number) | NodeData::Computed(number) => number.to_string(),
            NodeData::Text(text) => format!("{text:?}"),
            leaf => format!("{leaf:?}"),
        }
    }

    /// An error in this value. If an operator computed it, the error also shows what that started from.
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        const MOST_NOTES: usize = 3;
        let mut error = self.span.error(message);
        if matches!(self.data, NodeData::Computed(_)) {
            for earlier in self.history().skip(1).take(MOST_NOTES) {
                error = error.note(earlier, "the value is also shaped here");
            }
        }
        error
    }

    /// What it is, for a message.
    pub fn describe(&self) -> String {
        match &self.data {
            NodeData::Bool(value) => format!("`{value}`"),
            NodeData::Number(number) | NodeData::Computed(number) => format!("the number {number}"),
            NodeData::Text(text) => format!("the string {text:?}"),
            NodeData::Name(name) => format!("`{name}`"),
            NodeData::List(_) => "a list".into(),
            NodeData::Map(_) => "a struct or a map".into(),
            NodeData::Call(call) => format!("`{}(…)`", call.0),
            NodeData::Change { .. } => "an operator with no number to change".into(),
            NodeData::Deleted => "`Delete`".into(),
        }
    }
}

fn canonical_list(items: &[Node]) -> String {
    let items: Vec<_> = items.iter().map(Node::canonical).collect();
    items.join(",")
}

/// A key that tells `node` from every other, for as long as it is borrowed: its address in memory.
pub fn node_identity(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}
