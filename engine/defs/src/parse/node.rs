//! RON as a tree in which every value knows where it was written. Clones share their children.

use crate::common::{Author, Diagnostic, Span, list_index};
use indexmap::IndexMap;
use rpds::ListSync;
use std::sync::Arc;

/// The names that change a value where others set one.
pub const OPERATORS: [&str; 6] = ["Times", "Plus", "Append", "Remove", "Replace", "Delete"];

#[derive(Clone, Debug)]
pub struct Node {
    pub data: NodeData,
    /// The last place that shaped it.
    pub span: Span,
    /// The places before that, newest first. A child shares its parent's, so a long line of heirs stays cheap.
    pub earlier_spans: ListSync<Span>,
}

#[derive(Clone, Debug)]
pub enum NodeData {
    Bool(bool),
    Number(f64),
    /// What an operator made of a number. Where a whole one is wanted, it is rounded.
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
    /// Any run of `Times` and `Plus` that has yet to meet a number.
    Change {
        times: f64,
        plus: f64,
    },
    /// `Delete`, which stays in its map to say who removed the value.
    Deleted,
}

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
        Self { data, span, earlier_spans: ListSync::new_sync() }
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

    /// A map's entries, less the deleted.
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<str>, &MapEntry)> {
        self.fields().into_iter().flat_map(|fields| &fields.entries).filter(|(_, entry)| !entry.value.is_deleted())
    }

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

    pub fn take(&mut self, key: &str) -> Option<Node> {
        self.child(key)?;
        self.fields_mut()?.entries.shift_remove(key).map(|entry| entry.value)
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

    /// Every place outside the engine that shaped it, newest first.
    pub fn history(&self) -> impl Iterator<Item = &Span> {
        self.last_place().into_iter().chain(&self.earlier_spans)
    }

    /// The oldest of those.
    pub fn origin(&self) -> Option<&Span> {
        self.earlier_spans.last().or(self.last_place())
    }

    fn last_place(&self) -> Option<&Span> {
        Some(&self.span).filter(|span| span.file.author != Author::Engine)
    }

    /// How many values reading it counts as, leaving aside what its children hold.
    pub fn cost(&self) -> usize {
        let of = |text: &str| 1 + text.len() / size_of::<Self>();
        match &self.data {
            NodeData::Text(text) | NodeData::Name(text) => of(text),
            NodeData::Map(fields) => fields.entries.keys().map(|key| of(key)).sum(),
            NodeData::List(items) => items.len(),
            _ => 1,
        }
    }

    /// Calls `visit` on it and on everything within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        match &self.data {
            NodeData::List(items) => items.iter().for_each(|item| item.walk(visit)),
            NodeData::Call(call) => call.1.iter().for_each(|item| item.walk(visit)),
            _ => self.entries().for_each(|(_, entry)| entry.value.walk(visit)),
        }
    }

    /// A spelling that is the same for equal values, however they were laid out.
    pub fn canonical(&self) -> String {
        let list = |items: &[Node]| items.iter().map(Node::canonical).collect::<Vec<_>>().join(",");
        match (&self.data, self.call()) {
            (_, Some(("Id", [id]))) => format!("Id({})", id.span.qualify(id.text().unwrap_or_default())),
            (NodeData::Call(call), _) => format!("{}({})", call.0, list(&call.1)),
            (NodeData::List(items), _) => format!("[{}]", list(items)),
            (NodeData::Map(_), _) => {
                let mut entries: Vec<_> =
                    self.entries().map(|(key, entry)| format!("{key:?}:{}", entry.value.canonical())).collect();
                entries.sort();
                format!("{{{}}}", entries.join(","))
            }
            (NodeData::Number(number) | NodeData::Computed(number), _) => number.to_string(),
            (NodeData::Text(text), _) => format!("{text:?}"),
            (leaf, _) => format!("{leaf:?}"),
        }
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

/// `number` to twelve figures, so that 0.1 × 3 is the 0.3 that a modder expects.
pub fn round_off(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.11e}").parse().unwrap_or(number) }
}

impl Node {
    /// An error in this value. If an operator made it, the error also shows what that started from.
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        let steps = self.history().skip(1).take(if matches!(self.data, NodeData::Computed(_)) { 3 } else { 0 });
        steps.fold(self.span.error(message), |error, step| error.note(step, "the value is also shaped here"))
    }
}

pub fn node_identity(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}
