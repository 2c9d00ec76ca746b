//! A serde deserializer over [`Node`]s, which gives any derived struct places, suggestions and links.

use super::{
    context::{NodeMark, ReadContext},
    error::{Cause, LoadError},
    resolve::Resolve,
};
use crate::{
    parse::{MapEntry, Node, NodeData, node_identity},
    types::{Asset, Stat},
};
use std::sync::Arc;

/// How a node is to be read.
#[derive(Clone, Copy)]
pub enum ReadAs<'a> {
    /// An ordinary value. If it is a struct, an unknown field is an error.
    Value,
    /// A map's key, which is text even when it stands for a number.
    Key,
    /// A struct that takes its own fields from a definition and ignores the rest.
    SomeFields,
    /// A struct that takes all of a definition but these fields.
    AllFieldsExcept(&'a [&'a str]),
}

/// Reads one node. Its serde traits are in `serde_impl`.
#[derive(Clone, Copy)]
pub struct NodeDeserializer<'a> {
    pub node: &'a Node,
    pub read_as: ReadAs<'a>,
    pub context: &'a ReadContext<'a>,
}

impl<'a> NodeDeserializer<'a> {
    /// The deserializer for `node`, which is within this one's.
    pub fn child(self, node: &'a Node) -> Self {
        Self { node, read_as: ReadAs::Value, ..self }
    }

    /// Runs `read` and charges for it. An error gets a place if it has none, and this node is added to its path.
    pub fn tracked<T>(self, read: impl FnOnce(Self) -> Result<T, LoadError>) -> Result<T, LoadError> {
        let reporter = self.context.reporter;
        reporter.charge(self.node.cost(), &self.node.span);
        let result = if reporter.halted() { Err(LoadError::new(Cause::AlreadyReported, "")) } else { read(self) };
        result.map_err(|error| {
            let mut error = self.context.locate(self.node, error);
            error.path.push(node_identity(self.node));
            error
        })
    }

    /// Resolves the id here, written as a string or as `Id("…")`. It must be of the kind or the family `wanted`.
    pub fn link(self, wanted: Option<&str>) -> Result<u32, LoadError> {
        let name = match self.node.call() {
            Some(("Id", [argument])) => self.child(argument),
            _ => self,
        };
        let (index, id) = self.resolver()?.link(name.text("an id as a string")?, &name.node.span, wanted)?;
        self.mark(NodeMark::Resolved(id));
        Ok(index)
    }

    pub(super) fn stat(self) -> Result<Stat, LoadError> {
        self.resolver()?.stat(self.text("a stat as a string")?, &self.node.span)
    }

    /// Resolves the path here to the key of a script.
    pub(super) fn script(self) -> Result<Arc<str>, LoadError> {
        let key = self.resolver()?.script(self.text("a path as a string")?, &self.node.span)?;
        self.mark(NodeMark::Resolved(key.clone()));
        Ok(key)
    }

    /// Resolves the path here to an image or a sound.
    pub(super) fn asset(self) -> Result<Asset, LoadError> {
        let asset = self.resolver()?.asset(self.text("a path as a string")?, &self.node.span)?;
        self.mark(NodeMark::Resolved(asset.path.clone()));
        Ok(asset)
    }

    /// Marks this node, unless it is a key. A key's node is temporary, so another may soon have its identity.
    pub(super) fn mark(self, mark: NodeMark) {
        if !matches!(self.read_as, ReadAs::Key) {
            self.context.mark(self.node, mark);
        }
    }

    fn resolver(self) -> Result<&'a dyn Resolve, LoadError> {
        self.context.resolver.ok_or_else(|| LoadError::unexpected(self.node, "plain data"))
    }

    /// The string here. `wanted` describes it for the error if there is none.
    pub fn text(self, wanted: &str) -> Result<&'a str, LoadError> {
        self.node.text().ok_or_else(|| LoadError::unexpected(self.node, wanted))
    }

    pub fn number(self) -> Result<f64, LoadError> {
        match self.unchecked_number() {
            Some(number) if (number as f32).is_finite() => Ok(number),
            Some(_) => Err(self.node.error("the result is not a finite number between -3e38 and 3e38").into()),
            None => Err(LoadError::unexpected(self.node, "a number")),
        }
    }

    /// The number that this node is, that it spells as a key, or that it has been marked with.
    fn unchecked_number(self) -> Option<f64> {
        if let Some(number) = self.node.number() {
            return Some(number);
        }
        if let ReadAs::Key = self.read_as
            && let Some(key) = self.node.text()
            && let Ok(number) = key.parse()
        {
            return Some(number);
        }
        match self.context.mark_of(self.node) {
            Some(NodeMark::Number(number)) => Some(number),
            _ => None,
        }
    }

    /// A whole number from `least` to `most`. The result of an operator is rounded.
    pub(super) fn whole(self, least: f64, most: f64) -> Result<f64, LoadError> {
        let mut number = self.number()?;
        if matches!(self.node.data, NodeData::Computed(_) | NodeData::Change { .. }) {
            number = number.round();
        }
        if number.fract() != 0.0 || !(least..=most).contains(&number) {
            let message = format!("expected a whole number from {least} to {most}, found {number}");
            return Err(self.node.error(message).into());
        }
        self.mark(NodeMark::Number(number));
        Ok(number)
    }

    /// The items of a list or the arguments of a variant, without those that are skipped.
    pub fn items(self) -> Result<impl Iterator<Item = Self>, LoadError> {
        let items = match (&self.node.data, self.context.mark_of(self.node)) {
            (NodeData::List(items), _) => items,
            (NodeData::Call(call), Some(NodeMark::Variant | NodeMark::Tuple)) => &call.1,
            _ => return Err(LoadError::unexpected(self.node, "a list")),
        };
        let kept = items.iter().filter(move |item| !self.context.is_skipped(item));
        Ok(kept.map(move |item| self.child(item)))
    }

    /// The entries of a struct or a map, without those that are skipped or excluded.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a Arc<str>, &'a MapEntry)>, LoadError> {
        if self.node.fields().is_none() {
            return Err(LoadError::unexpected(self.node, "a struct `(…)` or a map `{…}`"));
        }
        let excluded = self.excluded_fields();
        Ok(self
            .node
            .entries()
            .filter(move |&(key, entry)| !excluded.contains(&key.as_ref()) && !self.context.is_skipped(&entry.value)))
    }

    /// The fields that another read of the same definition takes.
    pub fn excluded_fields(self) -> &'a [&'a str] {
        match self.read_as {
            ReadAs::AllFieldsExcept(excluded) => excluded,
            _ => &[],
        }
    }

    /// The name of the enum variant that this would be.
    pub(super) fn variant(self) -> Option<&'a str> {
        match &self.node.data {
            NodeData::Name(name) | NodeData::Text(name) => Some(name),
            NodeData::Deleted => Some("Delete"),
            NodeData::Call(call) => Some(&call.0),
            NodeData::Map(fields) => fields.name.as_deref(),
            _ => None,
        }
    }
}
