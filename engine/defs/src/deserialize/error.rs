//! What goes wrong as a tree is read into a struct.

use crate::{
    common::{Diagnostic, Place, Reporter, Span, nearest},
    parse::{Node, NodeData, OPERATORS},
};
use serde::de::{self, Expected, Unexpected};
use std::fmt;

/// An error on its way out of nested values. Serde makes it knowing nothing of places, and the first
/// [`NodeDeserializer`](crate::deserialize::NodeDeserializer) that it passes gives it one.
#[derive(Debug)]
pub struct LoadError {
    pub cause: Cause,
    pub diagnostic: Box<Diagnostic>,
    pub placed: bool,
    /// The addresses of the nodes that it has passed, innermost first.
    pub path: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The value itself is wrong.
    Invalid,
    /// A struct lacks this field.
    MissingField(String),
    /// The parts of a value don't go together, which is no news if one was faulty.
    Mismatch,
    /// It names a definition that is disabled or whose pack is absent, so whatever holds it is dropped.
    Unavailable,
    /// It follows from an error already reported.
    AlreadyReported,
}

impl LoadError {
    pub fn new(cause: Cause, message: impl AsRef<str>) -> Self {
        Self { placed: false, ..Self::placed(cause, Diagnostic::error(Place::whole(""), message)) }
    }

    pub fn placed(cause: Cause, diagnostic: Diagnostic) -> Self {
        Self { cause, diagnostic: Box::new(diagnostic), placed: true, path: Vec::new() }
    }

    pub fn missing(field: &str) -> Self {
        Self::new(Cause::MissingField(field.into()), format!("the field `{field}` is missing"))
    }

    /// Gives it the place `at`, unless it has one.
    pub fn or_at(mut self, span: &Span) -> Self {
        if !self.placed {
            (self.diagnostic.place, self.placed) = (span.place(), true);
        }
        self
    }

    /// Reports it, unless it is excused or already known.
    pub fn report(self, reporter: &Reporter) {
        if !matches!(self.cause, Cause::Unavailable | Cause::AlreadyReported) {
            reporter.add(*self.diagnostic);
        }
    }

    /// `node` is not the `wanted` sort of thing.
    pub fn unexpected(node: &Node, wanted: &str) -> Self {
        let error = node.error(format!("expected {wanted}, found {}", node.describe()));
        match &node.data {
            NodeData::Change { .. } => {
                let error = node.error(format!("`{}` has no number to change", node.span.text()));
                Self::placed(Cause::Mismatch, error.help("nothing has set this field yet, so give it a plain number"))
            }
            NodeData::Name(name) if nearest(name, ["Delete", "true", "false"]).is_some() => {
                error.suggest(name, ["Delete", "true", "false"]).into()
            }
            NodeData::Name(name) if wanted.contains("string") => {
                error.help(format!("put it in quotes: \"{name}\"")).into()
            }
            NodeData::Call(call) if OPERATORS.contains(&&*call.0) => {
                error.help("operators don't work inside a list").into()
            }
            NodeData::Call(call) => error.suggest(&call.0, OPERATORS.into_iter().chain(["Id"])).into(),
            _ => error.into(),
        }
    }
}

impl From<Diagnostic> for LoadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::placed(Cause::Invalid, diagnostic)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.diagnostic.message)
    }
}

impl std::error::Error for LoadError {}

impl de::Error for LoadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(Cause::Mismatch, message.to_string())
    }

    fn invalid_type(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::new(Cause::Invalid, format!("expected {wanted}, found {found}"))
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn unknown_variant(name: &str, names: &'static [&'static str]) -> Self {
        let mut fault = Self::new(Cause::Invalid, format!("`{name}` is not a choice here"));
        *fault.diagnostic = fault.diagnostic.choices(name, names);
        fault
    }

    fn missing_field(field: &'static str) -> Self {
        Self::missing(field)
    }
}
