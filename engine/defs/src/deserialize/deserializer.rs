//! A serde deserializer over [`Node`]s, so that any derived struct gets places, suggestions and links for free.

use super::{
    context::{NodeMark, ReadContext},
    error::{Cause, LoadError},
    resolve::Resolve,
};
use crate::parse::{MapEntry, Node, NodeData, node_identity};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum ReadAs<'a> {
    Value,
    /// A map's key, which is text even when it stands for a number.
    Key,
    /// A struct that takes its own fields from a definition and leaves the rest.
    SomeFields,
    /// A struct that takes all of a definition but these fields.
    AllFieldsExcept(&'a [&'a str]),
}

#[derive(Clone, Copy)]
pub struct NodeDeserializer<'a> {
    pub node: &'a Node,
    pub read_as: ReadAs<'a>,
    pub context: &'a ReadContext<'a>,
}

impl<'a> NodeDeserializer<'a> {
    pub fn child(self, node: &'a Node) -> Self {
        Self { node, read_as: ReadAs::Value, ..self }
    }

    /// Runs `read`, and makes this node answer for any fault in it.
    pub fn tracked<T>(self, read: impl FnOnce(Self) -> Result<T, LoadError>) -> Result<T, LoadError> {
        let reporter = self.context.reporter;
        reporter.charge(self.node.cost(), &self.node.span);
        let result = if reporter.halted() { Err(LoadError::new(Cause::AlreadyReported, "")) } else { read(self) };
        result.map_err(|fault| {
            let mut fault = self.context.locate(self.node, fault);
            fault.path.push(node_identity(self.node));
            fault
        })
    }

    /// The id here, written as a string or as `Id("…")`, checked to be of the kind or family `wanted`.
    pub fn link(self, wanted: Option<&str>) -> Result<u32, LoadError> {
        let name = if let Some(("Id", [name])) = self.node.call() { self.child(name) } else { self };
        let (index, id) = self.resolver()?.link(name.text("an id as a string")?, &name.node.span, wanted)?;
        self.mark(NodeMark::Resolved(id));
        Ok(index)
    }

    /// A key's node is only borrowed for the moment, so there is nothing to mark.
    pub(super) fn mark(self, mark: NodeMark) {
        if !matches!(self.read_as, ReadAs::Key) {
            self.context.mark(self.node, mark);
        }
    }

    pub(super) fn resolver(self) -> Result<&'a dyn Resolve, LoadError> {
        self.context.resolver.ok_or_else(|| LoadError::unexpected(self.node, "plain data"))
    }

    pub fn text(self, wanted: &str) -> Result<&'a str, LoadError> {
        self.node.text().ok_or_else(|| LoadError::unexpected(self.node, wanted))
    }

    pub fn number(self) -> Result<f64, LoadError> {
        let key = || self.node.text().filter(|_| matches!(self.read_as, ReadAs::Key))?.parse().ok();
        let settled =
            || if let Some(NodeMark::Number(number)) = self.context.mark_of(self.node) { Some(number) } else { None };
        match self.node.number().or_else(key).or_else(settled) {
            Some(number) if (number as f32).is_finite() => Ok(number),
            Some(_) => Err(self.node.error("the result is not a finite number between -3e38 and 3e38").into()),
            None => Err(LoadError::unexpected(self.node, "a number")),
        }
    }

    pub(super) fn whole(self, least: f64, most: f64) -> Result<f64, LoadError> {
        let number = self.number()?;
        let number = if matches!(self.node.data, NodeData::Computed(_) | NodeData::Change { .. }) {
            number.round()
        } else {
            number
        };
        if number.fract() == 0.0 && (least..=most).contains(&number) {
            self.mark(NodeMark::Number(number));
            return Ok(number);
        }
        Err(self.node.error(format!("expected a whole number from {least} to {most}, found {number}")).into())
    }

    /// The items of a list or the arguments of a call, less those set aside.
    pub fn items(self) -> Result<impl Iterator<Item = Self>, LoadError> {
        let items = match (&self.node.data, self.context.mark_of(self.node)) {
            (NodeData::List(items), _) => items,
            (NodeData::Call(call), Some(NodeMark::Variant)) => &call.1,
            _ => return Err(LoadError::unexpected(self.node, "a list")),
        };
        Ok(items.iter().filter(move |item| !self.context.is_skipped(item)).map(move |item| self.child(item)))
    }

    /// The entries of a struct or a map, less those set aside.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a Arc<str>, &'a MapEntry)>, LoadError> {
        self.node.fields().ok_or_else(|| LoadError::unexpected(self.node, "a struct `(…)` or a map `{…}`"))?;
        let others = if let ReadAs::AllFieldsExcept(others) = self.read_as { others } else { &[] };
        Ok(self
            .node
            .entries()
            .filter(move |(key, entry)| !others.contains(&&***key) && !self.context.is_skipped(&entry.value)))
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
