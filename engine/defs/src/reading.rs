//! Reading one definition so that all of its errors are found, though serde stops at the first.
//!
//! The value at fault is set aside and the read is tried again. The same step drops a row that names a disabled
//! definition: first the id goes, then the struct that can't do without it.

use crate::{
    Asset, Stat,
    diagnostic::{Diagnostic, Reporter},
    fault::{Cause, LoadError},
    node::Node,
    reader::{NodeDeserializer, ReadAs},
    span::Span,
};
use serde::de::DeserializeOwned;
use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// What reading has learnt about a node, which its plain [`Value`](crate::Value) then reflects.
#[derive(Clone)]
pub enum NodeMark {
    /// It is faulty or dropped.
    Skipped,
    /// It is an id, a path or a colour, and this is its standard form.
    Resolved(Arc<str>),
    /// It stands for this number: it is rounded, or an operator on a default.
    Number(f64),
    /// It is an enum's variant, so its name matters.
    Variant,
}

/// Looks up the ids, stats and paths that a definition names. In each method, `span` is where the name is written.
pub trait Resolve {
    /// The number and the full id of the definition `name`, which must be of the kind or the family `wanted`.
    fn link(&self, name: &str, span: &Span, wanted: Option<&str>) -> Result<(u32, Arc<str>), LoadError>;

    /// The stat called `name`.
    fn stat(&self, name: &str, span: &Span) -> Result<Stat, LoadError>;

    /// The key in [`Content::scripts`](crate::Content::scripts) of the script at `path`.
    fn script(&self, path: &str, span: &Span) -> Result<Arc<str>, LoadError>;

    /// The image or the sound at `path`.
    fn asset(&self, path: &str, span: &Span) -> Result<Asset, LoadError>;
}

pub struct ReadContext<'a> {
    /// What ids and paths resolve against, once there is such a thing.
    pub resolver: Option<&'a dyn Resolve>,
    pub reporter: &'a Reporter,
    /// Whether it is a template, or disabled, and so need not be complete.
    partial: bool,
    marks: RefCell<HashMap<usize, NodeMark>>,
    /// Nodes from which something was set aside.
    incomplete: RefCell<HashSet<usize>>,
    /// Fields that were suggested for a misspelt one. That they are missing is no news.
    suggested: RefCell<HashSet<String>>,
}

pub fn node_identity(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

impl<'a> ReadContext<'a> {
    pub fn new(resolver: Option<&'a dyn Resolve>, reporter: &'a Reporter, partial: bool) -> Self {
        Self {
            resolver,
            reporter,
            partial,
            marks: RefCell::default(),
            incomplete: RefCell::default(),
            suggested: RefCell::default(),
        }
    }

    pub fn read<T: DeserializeOwned>(&self, node: &Node, read_as: ReadAs) -> Option<T> {
        self.attempt(node, read_as, |reader| T::deserialize(reader))
    }

    /// Calls `read` until it succeeds, or until there is nothing left to set aside.
    pub fn attempt<T>(
        &self,
        node: &Node,
        read_as: ReadAs,
        read: impl Fn(NodeDeserializer) -> Result<T, LoadError>,
    ) -> Option<T> {
        let mut gone = None;
        while !self.reporter.halted() {
            let fault = match (NodeDeserializer { node, read_as, context: self }).tracked(&read) {
                Ok(value) => return Some(value),
                Err(fault) => fault,
            };
            match fault.cause {
                Cause::Unavailable => gone = Some(*fault.diagnostic),
                Cause::AlreadyReported => {}
                Cause::MissingField(_) | Cause::Mismatch if self.partial => {}
                _ => {
                    self.reporter.add(*fault.diagnostic);
                    gone = None;
                }
            }
            let [culprit, holders @ ..] = &fault.path[..] else { break };
            if holders.is_empty() {
                break;
            }
            self.marks.borrow_mut().insert(*culprit, NodeMark::Skipped);
            self.incomplete.borrow_mut().extend(holders);
        }
        if let Some(error) = gone.filter(|_| !self.partial && !self.reporter.halted()) {
            self.reporter.add(error);
        }
        None
    }

    pub fn mark(&self, node: &Node, mark: NodeMark) {
        self.marks.borrow_mut().insert(node_identity(node), mark);
    }

    pub fn mark_of(&self, node: &Node) -> Option<NodeMark> {
        self.marks.borrow().get(&node_identity(node)).cloned()
    }

    pub fn is_skipped(&self, node: &Node) -> bool {
        matches!(self.mark_of(node), Some(NodeMark::Skipped))
    }

    pub fn is_incomplete(&self, node: &Node) -> bool {
        self.incomplete.borrow().contains(&node_identity(node))
    }

    /// Whether nothing has been set aside.
    pub fn is_intact(&self) -> bool {
        self.incomplete.borrow().is_empty()
    }

    /// Reports `error`, and keeps `node` out of later reads.
    pub fn reject(&self, node: &Node, error: Diagnostic) {
        self.mark(node, NodeMark::Skipped);
        self.reporter.add(error);
    }

    /// Rejects the fields of `node` that are in neither list.
    pub fn reject_unknown(&self, node: &Node, own: &[&str], others: &[&str]) {
        for (key, entry) in node.fields().into_iter().flat_map(|fields| &fields.entries) {
            let known = own.contains(&&**key) || others.contains(&&**key);
            if !known && !self.is_skipped(&entry.value) && !self.reporter.halted() {
                let names = [own, others].concat();
                self.suggested.borrow_mut().extend(crate::nearest(key, names.iter().copied()).map(String::from));
                self.reject(&entry.value, entry.key.error(format!("unknown field `{key}`")).choices(key, &names));
            }
        }
    }

    /// Places a fault that arose in `node` itself.
    pub fn locate(&self, node: &Node, mut fault: LoadError) -> LoadError {
        if fault.placed {
            return fault;
        }
        let span = match &fault.cause {
            Cause::MissingField(field) => {
                let held = node.child(field);
                if held.is_some_and(|held| self.is_skipped(held)) || self.suggested.borrow().contains(field) {
                    fault.cause = Cause::AlreadyReported;
                }
                held.map(|deleted| &deleted.span).or(node.origin())
            }
            Cause::Mismatch if self.is_incomplete(node) => {
                return LoadError { cause: Cause::AlreadyReported, ..fault.or_at(&node.span) };
            }
            // A struct's own complaint is usually about one field, which it names in backticks.
            _ => fault.diagnostic.message.split('`').nth(1).and_then(|field| node.get(field)).map(|field| &field.span),
        };
        fault.or_at(span.unwrap_or(&node.span))
    }
}
