//! Reading Rust values from Lua. No number that is not finite, and no value of unbounded size, gets into the world.

use super::{SeatId, handle_of};
use crate::{Vm, fault::unknown};
use defs::{Colour, DefId, Stat};
use mlua::{BorrowedStr, Error, Result, Table, Value};
use sim::{AttachmentId, Data, EntityId, Handle};
use space::{FARTHEST, Vec2, vec2};
use std::{collections::BTreeMap, sync::Arc};

/// The longest string that the world will keep.
const MAX_STRING_BYTES: usize = 1 << 16;

/// What a message should call `value`.
pub(crate) fn kind_of(value: &Value) -> &'static str {
    if let Some(handle) = handle_of(value) {
        return match handle {
            Handle::Entity(_) => "an entity",
            Handle::Attachment(_) => "an attachment",
            Handle::Seat(_) => "a seat",
        };
    }
    match value {
        Value::Nil => "nil",
        Value::Boolean(_) => "a boolean",
        Value::Number(number) if !number.is_finite() => "NaN or infinity",
        Value::Integer(_) | Value::Number(_) => "a number",
        Value::Vector(vector) if !vec2(vector.x(), vector.y()).is_finite() => "a vector with NaN or infinity in it",
        Value::Vector(_) => "a vector",
        Value::String(_) => "a string",
        Value::Table(_) => "a table",
        Value::Function(_) => "a function",
        Value::Thread(_) => "a coroutine",
        _ => "an error",
    }
}

fn expected(what: &str, value: &Value) -> Error {
    Error::runtime(format!("expected {what}, but got {}", kind_of(value)))
}

/// A type that can be read from a Lua value. Unlike mlua's `FromLua`, it checks the value and charges for its size.
pub(crate) trait Take: Sized {
    fn take(vm: &Vm, value: Value) -> Result<Self>;

    /// Like [`Take::take`], but an error starts with `name`.
    #[inline]
    fn field(vm: &Vm, name: impl std::fmt::Display, value: Value) -> Result<Self> {
        Self::take(vm, value).map_err(|error| match error {
            Error::RuntimeError(message) => Error::runtime(format!("{name}: {message}")),
            other => other,
        })
    }
}

/// Implements [`Take`] from a type, what an error says was expected, and an expression that gives `None` on a mismatch.
macro_rules! impl_take {
    ($($type:ty, $what:literal, |$value:ident| $read:expr;)*) => {$(
        impl Take for $type {
            #[inline]
            fn take(_: &Vm, $value: Value) -> Result<Self> {
                $read.ok_or_else(|| expected($what, &$value))
            }
        }
    )*};
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|integer| integer as f64))
}

fn point(value: &Value) -> Option<Vec2> {
    let Value::Vector(vector) = value else { return None };
    Some(vec2(vector.x(), vector.y()))
}

impl_take! {
    bool, "true or false", |value| value.as_boolean();
    f64, "a number", |value| number(&value).filter(|it| it.is_finite());
    f32, "a number", |value| number(&value).filter(|it| it.is_finite()).map(|it| it.clamp(-1e12, 1e12) as f32);
    u32, "a whole number, not below 0", |value| value.as_u32();
    Vec2, "a vector", |value| point(&value).filter(|it| it.is_finite()).map(|it| it.clamp_length_max(4.0 * FARTHEST));
    Table, "a table", |value| value.as_table().cloned();
    Handle, "an entity, an attachment or a seat", |value| handle_of(&value);
    EntityId, "an entity", |value| if let Some(Handle::Entity(id)) = handle_of(&value) { Some(id) } else { None };
    AttachmentId, "an attachment", |value| if let Some(Handle::Attachment(id)) = handle_of(&value) { Some(id) } else { None };
    SeatId, "a seat", |value| if let Some(Handle::Seat(seat)) = handle_of(&value) { Some(SeatId(seat)) } else { None };
}

/// A number that the world keeps and works with, cut off far beyond any use so that nothing made of it can overflow.
#[derive(Clone, Copy)]
pub(crate) struct Bounded(pub f64);

impl Take for Bounded {
    #[inline]
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        f64::take(vm, value).map(|number| Self(number.clamp(-1e12, 1e12)))
    }
}

impl Take for Value {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        Ok(value)
    }
}

impl<T: Take> Take for Option<T> {
    #[inline]
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        if value.is_nil() { Ok(None) } else { T::take(vm, value).map(Some) }
    }
}

impl<T: Take> Take for Vec<T> {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let table = Table::take(vm, value)?;
        // An item that has been set to nil is left out, and those after it are kept.
        let mut items = Vec::with_capacity(table.raw_len());
        table.for_each(|key: Value, item: Value| {
            let place = key.as_usize().filter(|&place| place > 0);
            let place =
                place.ok_or_else(|| Error::runtime(format!("expected a list, but a key is {}", kind_of(&key))))?;
            items.push((place, item));
            Ok(())
        })?;
        vm.meter.charge(items.len())?;
        items.sort_by_key(|&(place, _)| place);
        items.into_iter().map(|(_, item)| T::take(vm, item)).collect()
    }
}

fn text(value: &Value, what: &str) -> Result<BorrowedStr> {
    let text = value.as_string().ok_or_else(|| expected(what, value))?.to_str()?;
    if text.len() > MAX_STRING_BYTES {
        return Err(Error::runtime(format!("this string passes the limit of {MAX_STRING_BYTES} bytes")));
    }
    Ok(text)
}

/// A string that is read during the call and not kept.
impl Take for BorrowedStr {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let text = text(&value, "a string")?;
        vm.meter.charge(text.len() / 8)?;
        Ok(text)
    }
}

/// A string that the world may keep, so it counts towards the limit on the world's data.
impl Take for Arc<str> {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let text = BorrowedStr::take(vm, value)?;
        vm.unchecked_bytes.set(vm.unchecked_bytes.get() + text.len());
        Ok((*text).into())
    }
}

/// A script may give either an id, or a definition's table, which has one.
impl Take for DefId {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        if let Value::Table(table) = &value {
            let id: Value = table.raw_get("id")?;
            if !id.is_nil() {
                return vm.resolve(&text(&id, "an id")?);
            }
        }
        vm.resolve(&text(&value, "an id")?)
    }
}

impl Take for Stat {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let known = vm.content.stats.iter().map(|stat| &*stat.name);
        let name = text(&value, "a stat's name")?;
        vm.content.stat(&name).ok_or_else(|| match &*name {
            "max_hp" => Error::runtime("a stat goes by its name in RON here, which for full health is `hp`"),
            _ => unknown("stat", &name, known),
        })
    }
}

impl Take for Colour {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        text(&value, "a colour")?.to_string().try_into().map_err(Error::runtime)
    }
}

impl Take for Data {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        take_data(vm, value, 0)
    }
}

fn take_data(vm: &Vm, value: Value, depth: usize) -> Result<Data> {
    vm.meter.charge(2)?;
    vm.unchecked_bytes.set(vm.unchecked_bytes.get() + size_of::<Data>());
    match value {
        Value::Nil => Ok(Data::Nil),
        Value::Boolean(value) => Ok(Data::Bool(value)),
        Value::Integer(_) | Value::Number(_) => f64::take(vm, value).map(Data::Number),
        Value::Vector(_) => Vec2::take(vm, value).map(Data::Vector),
        Value::String(_) => Arc::take(vm, value).map(Data::Text),
        Value::LightUserData(_) => Handle::take(vm, value).map(Data::Handle),
        Value::Table(_) if depth == Data::DEEPEST => {
            Err(Error::runtime(format!("tables nest past the limit of {}", Data::DEEPEST)))
        }
        Value::Table(table) => {
            let mut entries = Vec::new();
            table.for_each(|key: Value, value: Value| {
                if key.is_table() {
                    return Err(Error::runtime("a table can't be a key in plain data"));
                }
                entries.push((take_data(vm, key, depth)?, take_data(vm, value, depth + 1)?));
                Ok(())
            })?;
            Ok(Data::table(entries))
        }
        _ => Err(expected("plain data", &value)),
    }
}

/// Reads a string that must be one of a few `words`, such as `"foes"`, and returns the value that it stands for.
pub(crate) fn take_keyword<T: Copy>(value: &Value, what: &str, words: &[(&str, T)]) -> Result<T> {
    let given = text(value, "a string")?;
    match words.iter().find(|&&(word, _)| word == &*given) {
        Some(&(_, meaning)) => Ok(meaning),
        None => Err(unknown(what, &given, words.iter().map(|&(word, _)| word))),
    }
}

/// Reads the entries of a table, if there is one, into the order of their keys.
pub(crate) fn take_entries<K: Take + Ord, V: Take>(vm: &Vm, table: Option<Table>) -> Result<BTreeMap<K, V>> {
    let mut entries = BTreeMap::new();
    let Some(table) = table else { return Ok(entries) };
    for pair in table.pairs::<Value, Value>() {
        let (key, value) = pair?;
        entries.insert(K::take(vm, key)?, V::take(vm, value)?);
    }
    Ok(entries)
}

/// Declares a struct that is read from a table, or from nil. Every field may be left out, and no other may be given.
macro_rules! options {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Default)]
        $visibility struct $name {
            $($visibility $field: Option<$type>),*
        }

        impl $crate::convert::Take for $name {
            fn take(vm: &$crate::Vm, value: mlua::Value) -> mlua::Result<Self> {
                let mut options = Self::default();
                let Some(table) = <Option<mlua::Table> as $crate::convert::Take>::take(vm, value)? else { return Ok(options) };
                table.for_each(|key: mlua::LuaString, value: mlua::Value| {
                    match &*key.to_str()? {
                        $(stringify!($field) => options.$field = Some(<$type as $crate::convert::Take>::field(vm, stringify!($field), value)?),)*
                        other => return Err($crate::fault::unknown("option", other, [$(stringify!($field)),*])),
                    }
                    Ok(())
                })?;
                Ok(options)
            }
        }
    };
}
pub(crate) use options;
