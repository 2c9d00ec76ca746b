//! What is remembered while one definition is read.

use super::{
    error::{Cause, LoadError},
    resolve::Resolve,
};
use crate::{
    common::{Diagnostic, Reporter, nearest},
    parse::{Node, node_identity},
};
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

pub struct ReadContext<'a> {
    /// What ids and paths resolve against, once there is such a thing.
    pub resolver: Option<&'a dyn Resolve>,
    pub reporter: &'a Reporter,
    /// Whether it is a template, or disabled, and so need not be complete.
    pub(super) partial: bool,
    pub(super) marks: RefCell<HashMap<usize, NodeMark>>,
    /// Nodes from which something was set aside.
    pub(super) incomplete: RefCell<HashSet<usize>>,
    /// Fields that were suggested for a misspelt one. That they are missing is no news.
    suggested: RefCell<HashSet<String>>,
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
                self.suggested.borrow_mut().extend(nearest(key, names.iter().copied()).map(String::from));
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
