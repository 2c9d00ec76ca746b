//! What goes wrong as a name is looked up or a tree is read into a struct.

use crate::{
    common::{Diagnostic, Place, Reporter, Span, nearest},
    parse::{Node, NodeData, OPERATORS},
};
use serde::de::{self, Expected, Unexpected};
use std::fmt;

/// An error on its way out of nested values. Serde makes one without a place, and the innermost node that it passes
/// through gives it one.
#[derive(Debug)]
pub struct LoadError {
    pub cause: Cause,
    pub diagnostic: Box<Diagnostic>,
    /// Whether the diagnostic has its place yet.
    pub placed: bool,
    /// The identities of the nodes that it has passed through, innermost first.
    pub path: Vec<usize>,
}

/// Why a value could not be loaded, which decides whether the user is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The value itself is wrong.
    Invalid,
    /// A struct lacks this field.
    MissingField(String),
    /// The parts of a value don't go together. This is not reported if one of those parts was skipped.
    Mismatch,
    /// It names a definition that is disabled or whose pack is absent, so whatever holds it is dropped.
    Unavailable,
    /// It follows from an error that has already been reported.
    AlreadyReported,
}

impl LoadError {
    /// An error that has no place yet.
    pub fn new(cause: Cause, message: impl AsRef<str>) -> Self {
        let diagnostic = Diagnostic::error(Place::whole(""), message);
        Self { placed: false, ..Self::placed(cause, diagnostic) }
    }

    pub fn placed(cause: Cause, diagnostic: Diagnostic) -> Self {
        Self { cause, diagnostic: Box::new(diagnostic), placed: true, path: Vec::new() }
    }

    pub fn missing(field: &str) -> Self {
        Self::new(Cause::MissingField(field.into()), format!("the field `{field}` is missing"))
    }

    /// Places it at `span`, unless it has a place.
    pub fn or_at(mut self, span: &Span) -> Self {
        if !self.placed {
            self.diagnostic.place = span.place();
            self.placed = true;
        }
        self
    }

    /// Reports it, unless it only names something unavailable or follows from another error.
    pub fn report(self, reporter: &Reporter) {
        if !matches!(self.cause, Cause::Unavailable | Cause::AlreadyReported) {
            reporter.add(*self.diagnostic);
        }
    }

    /// The error for a `node` of the wrong type. `wanted` describes the right one, as in "a list".
    pub fn unexpected(node: &Node, wanted: &str) -> Self {
        const KEYWORDS: [&str; 3] = ["Delete", "true", "false"];
        if let NodeData::Change { .. } = node.data {
            let error = node.error(format!("`{}` has no number to change", node.span.text()));
            let help = "nothing has set this field yet, so give it a plain number";
            return Self::placed(Cause::Mismatch, error.help(help));
        }
        let error = node.error(format!("expected {wanted}, found {}", node.describe()));
        let with_help = match &node.data {
            _ if node.is_none() => error.help("this field is not optional: leave it out, or reset it with `Delete`"),
            NodeData::Name(name) => match nearest(name, KEYWORDS) {
                Some(keyword) => error.did_you_mean(keyword),
                None if wanted.contains("string") => error.help(format!("put it in quotes: \"{name}\"")),
                None => error,
            },
            NodeData::Call(call) if OPERATORS.contains(&&*call.0) => error.help("operators don't work inside a list"),
            NodeData::Call(call) => error.suggest(&call.0, OPERATORS.into_iter().chain(["Id"])),
            _ => error,
        };
        with_help.into()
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
        let mut error = Self::new(Cause::Invalid, format!("`{name}` is not a choice here"));
        *error.diagnostic = error.diagnostic.choices(name, names);
        error
    }

    fn missing_field(field: &'static str) -> Self {
        Self::missing(field)
    }
}
