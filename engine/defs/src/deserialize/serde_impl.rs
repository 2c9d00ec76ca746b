//! Serde's traits for [`NodeDeserializer`].

use super::{
    context::NodeMark,
    deserializer::{NodeDeserializer, ReadAs},
    error::{Cause, LoadError},
};
use crate::{
    parse::{MapEntry, Node, NodeData, OPERATORS},
    types::{PENDING_ASSET, request},
};
use serde::{
    Deserializer,
    de::{self, DeserializeSeed, IntoDeserializer, Visitor},
};
use std::sync::Arc;

impl<'a> NodeDeserializer<'a> {
    /// Hands `entries` to serde one by one.
    fn access<I>(self, entries: I) -> Entries<'a, I> {
        Entries { parent: self, entries, value: self.node }
    }

    /// Reads a variant as plain data: a map from its name to its contents.
    fn variant_as_map<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        let entry = self.variant().map(|name| (name, Contents(self)));
        visitor.visit_map(de::value::MapDeserializer::new(entry.into_iter()))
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
            (Some(NodeMark::Tuple), _) | (_, NodeData::List(_)) => self.deserialize_seq(visitor),
            (_, NodeData::Map(_)) => Contents(self).deserialize_any(visitor),
            (_, NodeData::Call(call)) if &*call.0 == "Id" => {
                // Resolving the id marks the node, so the second read finds the full id.
                self.link(None)?;
                self.deserialize_any(visitor)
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
        if name == request::CASELESS {
            self.mark(NodeMark::Resolved(self.text("a string")?.to_lowercase().into()));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoadError> {
        visitor.visit_seq(Items(self.items()?))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, LoadError> {
        if let Some((name, [_, _, ..])) = self.node.call()
            && !OPERATORS.contains(&name)
            && self.context.mark_of(self.node).is_none()
        {
            self.context.mark(self.node, NodeMark::Tuple);
        }
        let found = self.items()?.count();
        if found != length {
            return Err(LoadError::new(Cause::Mismatch, format!("expected {length} values, found {found}")));
        }
        self.deserialize_seq(visitor)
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
        match name {
            request::LINK => visitor.visit_u32(self.link(fields.first().copied())?),
            request::STAT => visitor.visit_u32(self.stat()?.0.into()),
            request::SCRIPT => visitor.visit_str(&self.script()?),
            request::ASSET => {
                PENDING_ASSET.set(Some(self.asset()?));
                visitor.visit_unit()
            }
            _ => {
                if !matches!(self.read_as, ReadAs::SomeFields) {
                    self.context.reject_unknown(self.node, fields, self.excluded_fields());
                }
                let entries = self.entries()?.filter(|&(key, _)| fields.contains(&key.as_ref()));
                visitor.visit_map(self.access(entries))
            }
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, LoadError> {
        if self.variant().is_none() {
            return Err(LoadError::unexpected(self.node, &format!("one of {}", names.join(", "))));
        }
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
                seed.deserialize(self.child(inner)).map_err(|error| self.context.locate(inner, error))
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
        let Self(outer) = self;
        match outer.node.call() {
            Some((_, [only])) => outer.child(only).deserialize_any(visitor),
            Some(_) => outer.deserialize_seq(visitor),
            None => {
                let entries = outer.entries()?.filter(|(_, entry)| !entry.value.is_none());
                visitor.visit_map(outer.access(entries))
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

/// The items of a list, as serde takes them.
struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = NodeDeserializer<'a>>> de::SeqAccess<'de> for Items<I> {
    type Error = LoadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, LoadError> {
        let Some(item) = self.0.next() else { return Ok(None) };
        item.tracked(|item| seed.deserialize(item)).map(Some)
    }
}

/// The entries of a struct or a map, as serde takes them.
struct Entries<'a, I> {
    parent: NodeDeserializer<'a>,
    entries: I,
    /// The value of the last key.
    value: &'a Node,
}

impl<'de, 'a, I: Iterator<Item = (&'a Arc<str>, &'a MapEntry)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = LoadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, LoadError> {
        let Some((name, entry)) = self.entries.next() else { return Ok(None) };
        self.value = &entry.value;
        let key = Node::new(NodeData::Text(name.clone()), entry.key.clone());
        match seed.deserialize(NodeDeserializer { node: &key, read_as: ReadAs::Key, context: self.parent.context }) {
            Ok(key) => Ok(Some(key)),
            // A key can't be skipped by itself, so the error goes through its value, which skips the whole entry.
            Err(error) => self.parent.child(self.value).tracked(|_| Err(error.or_at(&entry.key))),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, LoadError> {
        self.parent.child(self.value).tracked(|value| seed.deserialize(value))
    }
}
