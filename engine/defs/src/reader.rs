//! A serde deserializer over [`Node`]s, so that any derived struct gets places, suggestions and links for free.

use crate::{
    asset,
    fault::{Cause, LoadError},
    node::{MapEntry, Node, NodeData},
    reading::Resolve,
    reading::{NodeMark, ReadContext, node_identity},
    request::{ASSET, CASELESS, LINK, SCRIPT, STAT},
};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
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
    fn mark(self, mark: NodeMark) {
        if !matches!(self.read_as, ReadAs::Key) {
            self.context.mark(self.node, mark);
        }
    }

    fn resolver(self) -> Result<&'a dyn Resolve, LoadError> {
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

    fn whole(self, least: f64, most: f64) -> Result<f64, LoadError> {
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

    fn access<I>(self, entries: I) -> Entries<'a, I> {
        Entries { reader: self, entries, value: self.node }
    }

    /// The name of the enum variant that this would be.
    fn variant(self) -> Option<&'a str> {
        match &self.node.data {
            NodeData::Name(name) | NodeData::Text(name) => Some(name),
            NodeData::Deleted => Some("Delete"),
            NodeData::Call(call) => Some(&call.0),
            NodeData::Map(fields) => fields.name.as_deref(),
            _ => None,
        }
    }

    /// A variant as plain data: a map from its name to its contents.
    fn variant_as_map<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor
            .visit_map(de::value::MapDeserializer::new(self.variant().map(|name| (name, Contents(self))).into_iter()))
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
            visitor.$visit(self.whole(<$type>::MIN as f64, <$type>::MAX as f64)? as $type)
        }
    )*};
}

impl<'de> Deserializer<'de> for NodeDeserializer<'_> {
    type Error = LoadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        match (self.context.mark_of(self.node), &self.node.data) {
            (Some(NodeMark::Resolved(full)), _) => visitor.visit_str(&full),
            (Some(NodeMark::Number(number)), _) => visitor.visit_f64(number),
            (Some(NodeMark::Variant), _) => self.variant_as_map(visitor),
            (_, NodeData::Bool(value)) => visitor.visit_bool(*value),
            (_, NodeData::Number(_) | NodeData::Computed(_)) => visitor.visit_f64(self.number()?),
            (_, NodeData::Text(text) | NodeData::Name(text)) => visitor.visit_str(text),
            (_, NodeData::List(_)) => self.deserialize_seq(visitor),
            (_, NodeData::Map(_)) => Contents(self).deserialize_any(visitor),
            (_, NodeData::Call(call)) if &*call.0 == "Id" => {
                self.link(None).and_then(|_| self.deserialize_any(visitor))
            }
            _ => Err(LoadError::unexpected(self.node, "plain data")),
        }
    }

    whole_numbers! {
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        let NodeData::Bool(value) = self.node.data else {
            return Err(LoadError::unexpected(self.node, "`true` or `false`"));
        };
        visitor.visit_bool(value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor.visit_str(self.text("a string")?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        if self.node.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, LoadError> {
        if name == CASELESS {
            self.mark(NodeMark::Resolved(self.text("a string")?.to_lowercase().into()));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor.visit_seq(Items(self.items()?))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, LoadError> {
        match self.items()?.count() {
            found if found == length => self.deserialize_seq(visitor),
            found => Err(LoadError::new(Cause::Mismatch, format!("expected {length} values, found {found}"))),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, LoadError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor.visit_map(self.access(self.entries()?))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, LoadError> {
        let span = &self.node.span;
        match (name, self.read_as) {
            (LINK, _) => return visitor.visit_u32(self.link(fields.first().copied())?),
            (STAT, _) => {
                return visitor.visit_u32(self.resolver()?.stat(self.text("a stat as a string")?, span)?.0.into());
            }
            (SCRIPT, _) => {
                let key = self.resolver()?.script(self.text("a path as a string")?, span)?;
                self.mark(NodeMark::Resolved(key.clone()));
                return visitor.visit_str(&key);
            }
            (ASSET, _) => {
                let asset = self.resolver()?.asset(self.text("a path as a string")?, span)?;
                self.mark(NodeMark::Resolved(asset.path.clone()));
                asset::PENDING_ASSET.set(Some(asset));
                return visitor.visit_unit();
            }
            (_, ReadAs::SomeFields) => {}
            (_, ReadAs::AllFieldsExcept(others)) => self.context.reject_unknown(self.node, fields, others),
            _ => self.context.reject_unknown(self.node, fields, &[]),
        }
        visitor.visit_map(self.access(self.entries()?.filter(|(key, _)| fields.contains(&&***key))))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, LoadError> {
        self.variant().ok_or_else(|| LoadError::unexpected(self.node, &format!("one of {}", names.join(", "))))?;
        if matches!(self.node.data, NodeData::Call(_) | NodeData::Map(_)) {
            self.context.mark(self.node, NodeMark::Variant);
        }
        visitor.visit_enum(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { char bytes byte_buf unit unit_struct identifier }
}

impl<'de> de::EnumAccess<'de> for NodeDeserializer<'_> {
    type Error = LoadError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), LoadError> {
        let name = IntoDeserializer::<LoadError>::into_deserializer(self.variant().unwrap_or_default());
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for NodeDeserializer<'_> {
    type Error = LoadError;

    fn unit_variant(self) -> Result<(), LoadError> {
        match self.node.data {
            NodeData::Name(_) | NodeData::Text(_) | NodeData::Deleted => Ok(()),
            _ => Err(self.node.error(format!("`{}` takes no brackets", self.variant().unwrap_or_default())).into()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, LoadError> {
        match (self.node.call(), &self.node.data) {
            (Some((_, [inner])), _) => {
                seed.deserialize(self.child(inner)).map_err(|fault| self.context.locate(inner, fault))
            }
            (_, NodeData::Call(_) | NodeData::Map(_)) => seed.deserialize(self),
            _ => Err(self.node.error(format!("`{}` needs a value in brackets", self.node.span.text())).into()),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, LoadError> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, LoadError> {
        self.deserialize_struct("", fields, visitor)
    }
}

/// What is inside a node's brackets, as plain data. Entries that are `None` are left out.
struct Contents<'a>(NodeDeserializer<'a>);

impl<'de> Deserializer<'de> for Contents<'_> {
    type Error = LoadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        let Self(reader) = self;
        match reader.node.call() {
            Some((_, [only])) => reader.child(only).deserialize_any(visitor),
            Some(_) => reader.deserialize_seq(visitor),
            None => {
                let entries = reader.entries()?.filter(|(_, entry)| !entry.value.is_none());
                visitor.visit_map(reader.access(entries))
            }
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, LoadError> for Contents<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = NodeDeserializer<'a>>> de::SeqAccess<'de> for Items<I> {
    type Error = LoadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, LoadError> {
        self.0.next().map(|item| item.tracked(|item| seed.deserialize(item))).transpose()
    }
}

struct Entries<'a, I> {
    reader: NodeDeserializer<'a>,
    entries: I,
    /// The value of the last key.
    value: &'a Node,
}

impl<'de, 'a, I: Iterator<Item = (&'a Arc<str>, &'a MapEntry)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = LoadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, LoadError> {
        let Some((name, entry)) = self.entries.next() else { return Ok(None) };
        self.value = &entry.value;
        let node = &Node::new(NodeData::Text(name.clone()), entry.key.clone());
        let key = seed.deserialize(NodeDeserializer { node, read_as: ReadAs::Key, context: self.reader.context });
        // It is the value that is set aside, which takes its key with it.
        key.map(Some).or_else(|fault| self.reader.child(self.value).tracked(|_| Err(fault.or_at(&entry.key))))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, LoadError> {
        self.reader.child(self.value).tracked(|value| seed.deserialize(value))
    }
}
