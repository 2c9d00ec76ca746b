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

/// What a read has learnt about a node. A later read of it as a plain [`Value`](crate::Value) uses this.
#[derive(Clone)]
pub enum NodeMark {
    /// It has an error or names something unavailable, so later reads leave it out.
    Skipped,
    /// It is an id, a path or a colour, and this is its standard form.
    Resolved(Arc<str>),
    /// It stands for this number, because it was rounded or is an operator that was applied to a default.
    Number(f64),
    /// It is an enum's variant, so its name matters.
    Variant,
    /// It is a tuple with a name, such as `Vec2(1, 2)`, and the name means nothing.
    Tuple,
}

/// The state that all the reads of one definition share. Nodes are known by their [`node_identity`].
pub struct ReadContext<'a> {
    /// What ids and paths resolve against. There is none for a manifest, or while kinds and stats are declared.
    pub resolver: Option<&'a dyn Resolve>,
    pub reporter: &'a Reporter,
    /// Whether the definition is abstract or disabled, and so need not be complete.
    pub(super) partial: bool,
    marks: RefCell<HashMap<usize, NodeMark>>,
    /// The nodes that have a skipped node somewhere within them.
    incomplete: RefCell<HashSet<usize>>,
    /// The fields that were suggested for a misspelt one. They are not also reported as missing.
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

    /// Skips the node `culprit` from now on, and records that `ancestors` are incomplete without it.
    pub(super) fn skip(&self, culprit: usize, ancestors: &[usize]) {
        self.marks.borrow_mut().insert(culprit, NodeMark::Skipped);
        self.incomplete.borrow_mut().extend(ancestors);
    }

    /// Whether no read has had to skip a value to succeed.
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
        for (key, entry) in node.entries_with_deleted() {
            let key: &str = key;
            let known = own.contains(&key) || others.contains(&key);
            if known || self.is_skipped(&entry.value) || self.reporter.halted() {
                continue;
            }
            let names = [own, others].concat();
            if let Some(suggestion) = nearest(key, names.iter().copied()) {
                self.suggested.borrow_mut().insert(suggestion.into());
            }
            let error = entry.key.error(format!("unknown field `{key}`")).choices(key, &names);
            self.reject(&entry.value, error);
        }
    }

    /// Gives a place to an error that arose in `node` itself, and notes if it only follows from an earlier one.
    pub fn locate(&self, node: &Node, mut error: LoadError) -> LoadError {
        if error.placed {
            return error;
        }
        let span = match &error.cause {
            Cause::MissingField(field) => {
                // The field may still be in the tree, but deleted or skipped.
                let written = node.child(field);
                let skipped = written.is_some_and(|value| self.is_skipped(value));
                if skipped || self.suggested.borrow().contains(field) {
                    error.cause = Cause::AlreadyReported;
                }
                written.map(|value| &value.span).or(node.origin())
            }
            Cause::Mismatch if self.is_incomplete(node) => {
                error.cause = Cause::AlreadyReported;
                None
            }
            _ => {
                // A struct's own message is usually about one field, which it names in backticks.
                let named_field = error.diagnostic.message.split('`').nth(1);
                named_field.and_then(|field| node.get(field)).map(|value| &value.span)
            }
        };
        error.or_at(span.unwrap_or(&node.span))
    }
}
