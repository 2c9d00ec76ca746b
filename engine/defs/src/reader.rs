//! A serde deserializer over [`Node`]s, so that any derived struct gets places, suggestions and links for free.

use crate::{
    asset,
    fault::{Cause, Fault},
    node::{Entry, Node, Shape},
    reading::{Mark, Reading, address},
    request::{ASSET, CASELESS, LINK, SCRIPT, STAT},
    scope::Scope,
};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Value,
    /// A map's key, which is text even when it stands for a number.
    Key,
    /// A struct that takes its own fields from a definition and leaves the rest.
    Part,
    /// A struct that takes all of a definition but these fields.
    Rest(&'a [&'a str]),
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub node: &'a Node,
    pub role: Role<'a>,
    pub reading: &'a Reading<'a>,
}

impl<'a> Reader<'a> {
    pub fn to(self, node: &'a Node) -> Self {
        Self { node, role: Role::Value, ..self }
    }

    /// Runs `read`, and makes this node answer for any fault in it.
    pub fn within<T>(self, read: impl FnOnce(Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let report = self.reading.report;
        report.spend(self.node.weight(), &self.node.at);
        let result = if report.halted() { Err(Fault::new(Cause::Consequence, "")) } else { read(self) };
        result.map_err(|fault| {
            let mut fault = self.reading.locate(self.node, fault);
            fault.trail.push(address(self.node));
            fault
        })
    }

    /// The id here, written as a string or as `Id("…")`, checked to be of the kind or family `wanted`.
    pub fn link(self, wanted: Option<&str>) -> Result<u32, Fault> {
        let name = if let Some(("Id", [name])) = self.node.call() { self.to(name) } else { self };
        let (index, id) = self.scope()?.link(name.text("an id as a string")?, &name.node.at, wanted)?;
        self.mark(Mark::Resolved(id));
        Ok(index)
    }

    /// A key's node is only borrowed for the moment, so there is nothing to mark.
    fn mark(self, mark: Mark) {
        if !matches!(self.role, Role::Key) {
            self.reading.mark(self.node, mark);
        }
    }

    fn scope(self) -> Result<&'a Scope<'a>, Fault> {
        self.reading.scope.ok_or_else(|| Fault::unexpected(self.node, "plain data"))
    }

    pub fn text(self, wanted: &str) -> Result<&'a str, Fault> {
        self.node.text().ok_or_else(|| Fault::unexpected(self.node, wanted))
    }

    pub fn number(self) -> Result<f64, Fault> {
        let key = || self.node.text().filter(|_| matches!(self.role, Role::Key))?.parse().ok();
        let settled =
            || if let Some(Mark::Number(number)) = self.reading.mark_of(self.node) { Some(number) } else { None };
        match self.node.number().or_else(key).or_else(settled) {
            Some(number) if (number as f32).is_finite() => Ok(number),
            Some(_) => Err(self.node.error("the result is not a finite number between -3e38 and 3e38").into()),
            None => Err(Fault::unexpected(self.node, "a number")),
        }
    }

    fn whole(self, least: f64, most: f64) -> Result<f64, Fault> {
        let number = self.number()?;
        let number =
            if matches!(self.node.shape, Shape::Computed(_) | Shape::Change { .. }) { number.round() } else { number };
        if number.fract() == 0.0 && (least..=most).contains(&number) {
            self.mark(Mark::Number(number));
            return Ok(number);
        }
        Err(self.node.error(format!("expected a whole number from {least} to {most}, found {number}")).into())
    }

    /// The items of a list or the arguments of a call, less those set aside.
    pub fn items(self) -> Result<impl Iterator<Item = Self>, Fault> {
        let items = match (&self.node.shape, self.reading.mark_of(self.node)) {
            (Shape::List(items), _) => items,
            (Shape::Call(call), Some(Mark::Variant)) => &call.1,
            _ => return Err(Fault::unexpected(self.node, "a list")),
        };
        Ok(items.iter().filter(move |item| !self.reading.is_set_aside(item)).map(move |item| self.to(item)))
    }

    /// The entries of a struct or a map, less those set aside.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a Arc<str>, &'a Entry)>, Fault> {
        self.node.fields().ok_or_else(|| Fault::unexpected(self.node, "a struct `(…)` or a map `{…}`"))?;
        let others = if let Role::Rest(others) = self.role { others } else { &[] };
        Ok(self
            .node
            .entries()
            .filter(move |(key, entry)| !others.contains(&&***key) && !self.reading.is_set_aside(&entry.value)))
    }

    fn access<I>(self, entries: I) -> Entries<'a, I> {
        Entries { reader: self, entries, value: self.node }
    }

    /// The name of the enum variant that this would be.
    fn variant(self) -> Option<&'a str> {
        match &self.node.shape {
            Shape::Name(name) | Shape::Text(name) => Some(name),
            Shape::Deleted => Some("Delete"),
            Shape::Call(call) => Some(&call.0),
            Shape::Map(fields) => fields.name.as_deref(),
            _ => None,
        }
    }

    /// A variant as plain data: a map from its name to its contents.
    fn variant_as_map<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor
            .visit_map(de::value::MapDeserializer::new(self.variant().map(|name| (name, Contents(self))).into_iter()))
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.whole(<$type>::MIN as f64, <$type>::MAX as f64)? as $type)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match (self.reading.mark_of(self.node), &self.node.shape) {
            (Some(Mark::Resolved(full)), _) => visitor.visit_str(&full),
            (Some(Mark::Number(number)), _) => visitor.visit_f64(number),
            (Some(Mark::Variant), _) => self.variant_as_map(visitor),
            (_, Shape::Bool(value)) => visitor.visit_bool(*value),
            (_, Shape::Number(_) | Shape::Computed(_)) => visitor.visit_f64(self.number()?),
            (_, Shape::Text(text) | Shape::Name(text)) => visitor.visit_str(text),
            (_, Shape::List(_)) => self.deserialize_seq(visitor),
            (_, Shape::Map(_)) => Contents(self).deserialize_any(visitor),
            (_, Shape::Call(call)) if &*call.0 == "Id" => self.link(None).and_then(|_| self.deserialize_any(visitor)),
            _ => Err(Fault::unexpected(self.node, "plain data")),
        }
    }

    whole_numbers! {
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Shape::Bool(value) = self.node.shape else { return Err(Fault::unexpected(self.node, "`true` or `false`")) };
        visitor.visit_bool(value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.text("a string")?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.node.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Fault> {
        if name == CASELESS {
            self.mark(Mark::Resolved(self.text("a string")?.to_lowercase().into()));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(Items(self.items()?))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.items()?.count() {
            found if found == length => self.deserialize_seq(visitor),
            found => Err(Fault::new(Cause::Mismatch, format!("expected {length} values, found {found}"))),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(self.access(self.entries()?))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &str, fields: &[&str], visitor: V) -> Result<V::Value, Fault> {
        let at = &self.node.at;
        match (name, self.role) {
            (LINK, _) => return visitor.visit_u32(self.link(fields.first().copied())?),
            (STAT, _) => {
                return visitor.visit_u32(self.scope()?.schema.stat(self.text("a stat as a string")?, at)?.0.into());
            }
            (SCRIPT, _) => {
                let key = self.scope()?.script(self.text("a path as a string")?, at)?;
                self.mark(Mark::Resolved(key.clone()));
                return visitor.visit_str(&key);
            }
            (ASSET, _) => {
                let asset = self.scope()?.asset(self.text("a path as a string")?, at)?;
                self.mark(Mark::Resolved(asset.path.clone()));
                asset::HANDED.set(Some(asset));
                return visitor.visit_unit();
            }
            (_, Role::Part) => {}
            (_, Role::Rest(others)) => self.reading.reject_unknown(self.node, fields, others),
            _ => self.reading.reject_unknown(self.node, fields, &[]),
        }
        visitor.visit_map(self.access(self.entries()?.filter(|(key, _)| fields.contains(&&***key))))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.variant().ok_or_else(|| Fault::unexpected(self.node, &format!("one of {}", names.join(", "))))?;
        if matches!(self.node.shape, Shape::Call(_) | Shape::Map(_)) {
            self.reading.mark(self.node, Mark::Variant);
        }
        visitor.visit_enum(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { char bytes byte_buf unit unit_struct identifier }
}

impl<'de> de::EnumAccess<'de> for Reader<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name = IntoDeserializer::<Fault>::into_deserializer(self.variant().unwrap_or_default());
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        match self.node.shape {
            Shape::Name(_) | Shape::Text(_) | Shape::Deleted => Ok(()),
            _ => Err(self.node.error(format!("`{}` takes no brackets", self.variant().unwrap_or_default())).into()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        match (self.node.call(), &self.node.shape) {
            (Some((_, [inner])), _) => {
                seed.deserialize(self.to(inner)).map_err(|fault| self.reading.locate(inner, fault))
            }
            (_, Shape::Call(_) | Shape::Map(_)) => seed.deserialize(self),
            _ => Err(self.node.error(format!("`{}` needs a value in brackets", self.node.at.text())).into()),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", fields, visitor)
    }
}

/// What is inside a node's brackets, as plain data. Entries that are `None` are left out.
struct Contents<'a>(Reader<'a>);

impl<'de> Deserializer<'de> for Contents<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Self(reader) = self;
        match reader.node.call() {
            Some((_, [only])) => reader.to(only).deserialize_any(visitor),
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

impl<'de> IntoDeserializer<'de, Fault> for Contents<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = Reader<'a>>> de::SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|item| item.within(|item| seed.deserialize(item))).transpose()
    }
}

struct Entries<'a, I> {
    reader: Reader<'a>,
    entries: I,
    /// The value of the last key.
    value: &'a Node,
}

impl<'de, 'a, I: Iterator<Item = (&'a Arc<str>, &'a Entry)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some((name, entry)) = self.entries.next() else { return Ok(None) };
        self.value = &entry.value;
        let node = &Node::new(Shape::Text(name.clone()), entry.key.clone());
        let key = seed.deserialize(Reader { node, role: Role::Key, reading: self.reader.reading });
        // It is the value that is set aside, which takes its key with it.
        key.map(Some).or_else(|fault| self.reader.to(self.value).within(|_| Err(fault.at(&entry.key))))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.reader.to(self.value).within(|value| seed.deserialize(value))
    }
}
