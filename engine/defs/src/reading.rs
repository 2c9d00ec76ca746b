//! Reading one definition so that all of its errors are found, though serde stops at the first.
//!
//! The value at fault is set aside and the read is tried again. The same step drops a row that names a disabled
//! definition: first the id goes, then the struct that can't do without it.

use crate::{
    diagnostic::{Diagnostic, Report},
    fault::{Cause, Fault},
    node::Node,
    reader::{Reader, Role},
    scope::Scope,
};
use serde::de::DeserializeOwned;
use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// What reading has learnt about a node, which its plain [`Value`](crate::Value) then reflects.
#[derive(Clone)]
pub enum Mark {
    /// It is faulty or dropped.
    SetAside,
    /// It is an id, a path or a colour, and this is its standard form.
    Resolved(Arc<str>),
    /// It stands for this number: it is rounded, or an operator on a default.
    Number(f64),
    /// It is an enum's variant, so its name matters.
    Variant,
}

pub struct Reading<'a> {
    /// What ids and paths resolve against, once there is such a thing.
    pub scope: Option<&'a Scope<'a>>,
    pub report: &'a Report,
    /// Whether it is a template, or disabled, and so need not be complete.
    partial: bool,
    marks: RefCell<HashMap<usize, Mark>>,
    /// Nodes from which something was set aside.
    damaged: RefCell<HashSet<usize>>,
    /// Fields that were suggested for a misspelt one. That they are missing is no news.
    suggested: RefCell<HashSet<String>>,
}

pub fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

impl<'a> Reading<'a> {
    pub fn new(scope: Option<&'a Scope<'a>>, report: &'a Report, partial: bool) -> Self {
        Self {
            scope,
            report,
            partial,
            marks: RefCell::default(),
            damaged: RefCell::default(),
            suggested: RefCell::default(),
        }
    }

    pub fn read<T: DeserializeOwned>(&self, node: &Node, role: Role) -> Option<T> {
        self.attempt(node, role, |reader| T::deserialize(reader))
    }

    /// Calls `read` until it succeeds, or until there is nothing left to set aside.
    pub fn attempt<T>(&self, node: &Node, role: Role, read: impl Fn(Reader) -> Result<T, Fault>) -> Option<T> {
        let mut gone = None;
        while !self.report.halted() {
            let fault = match (Reader { node, role, reading: self }).within(&read) {
                Ok(value) => return Some(value),
                Err(fault) => fault,
            };
            match fault.cause {
                Cause::Gone => gone = Some(*fault.diagnostic),
                Cause::Consequence => {}
                Cause::Missing(_) | Cause::Mismatch if self.partial => {}
                _ => {
                    self.report.add(*fault.diagnostic);
                    gone = None;
                }
            }
            let [culprit, holders @ ..] = &fault.trail[..] else { break };
            if holders.is_empty() {
                break;
            }
            self.marks.borrow_mut().insert(*culprit, Mark::SetAside);
            self.damaged.borrow_mut().extend(holders);
        }
        if let Some(error) = gone.filter(|_| !self.partial && !self.report.halted()) {
            self.report.add(error);
        }
        None
    }

    pub fn mark(&self, node: &Node, mark: Mark) {
        self.marks.borrow_mut().insert(address(node), mark);
    }

    pub fn mark_of(&self, node: &Node) -> Option<Mark> {
        self.marks.borrow().get(&address(node)).cloned()
    }

    pub fn is_set_aside(&self, node: &Node) -> bool {
        matches!(self.mark_of(node), Some(Mark::SetAside))
    }

    pub fn is_damaged(&self, node: &Node) -> bool {
        self.damaged.borrow().contains(&address(node))
    }

    /// Whether nothing has been set aside.
    pub fn is_sound(&self) -> bool {
        self.damaged.borrow().is_empty()
    }

    /// Reports `error`, and keeps `node` out of later reads.
    pub fn reject(&self, node: &Node, error: Diagnostic) {
        self.mark(node, Mark::SetAside);
        self.report.add(error);
    }

    /// Rejects the fields of `node` that are in neither list.
    pub fn reject_unknown(&self, node: &Node, own: &[&str], others: &[&str]) {
        for (key, entry) in node.fields().into_iter().flat_map(|fields| &fields.entries) {
            let known = own.contains(&&**key) || others.contains(&&**key);
            if !known && !self.is_set_aside(&entry.value) && !self.report.halted() {
                let names = [own, others].concat();
                self.suggested.borrow_mut().extend(crate::nearest(key, names.iter().copied()).map(String::from));
                self.reject(&entry.value, entry.key.error(format!("unknown field `{key}`")).choices(key, &names));
            }
        }
    }

    /// Places a fault that arose in `node` itself.
    pub fn locate(&self, node: &Node, mut fault: Fault) -> Fault {
        if fault.placed {
            return fault;
        }
        let at = match &fault.cause {
            Cause::Missing(field) => {
                let held = node.child(field);
                if held.is_some_and(|held| self.is_set_aside(held)) || self.suggested.borrow().contains(field) {
                    fault.cause = Cause::Consequence;
                }
                held.map(|deleted| &deleted.at).or(node.origin())
            }
            Cause::Mismatch if self.is_damaged(node) => {
                return Fault { cause: Cause::Consequence, ..fault.at(&node.at) };
            }
            // A struct's own complaint is usually about one field, which it names in backticks.
            _ => fault.diagnostic.message.split('`').nth(1).and_then(|field| node.get(field)).map(|field| &field.at),
        };
        fault.at(at.unwrap_or(&node.at))
    }
}
