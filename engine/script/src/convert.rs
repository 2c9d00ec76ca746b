//! Values crossing between Lua and Rust. Nothing that is not finite, and nothing unbounded, gets into the world.

use crate::{Vm, fault::unknown};
use defs::{Colour, DefId, Stat};
use mlua::{BorrowedStr, Error, LightUserData, Result, Table, Value, Vector};
use sim::{AttachmentId, Data, EntityId, Handle, Id};
use space::{FARTHEST, Vec2, vec2};
use std::sync::Arc;

/// The longest string that the world will keep.
const LONGEST: usize = 1 << 16;

/// A seat, by its index.
#[derive(Clone, Copy)]
pub(crate) struct SeatId(pub u32);

/// A handle is a light userdata: it allocates nothing, and orders a table the same way in every VM.
pub(crate) fn handle_value(handle: Handle) -> Value {
    Value::LightUserData(handle_pointer(handle))
}

const _: () = assert!(usize::BITS == 64, "a handle needs all 64 bits of a pointer");

pub(crate) fn handle_pointer(handle: Handle) -> LightUserData {
    let (kind, bits) = match handle {
        Handle::Entity(id) => (1, id.bits()),
        Handle::Attachment(id) => (2, id.bits()),
        Handle::Seat(seat) => (3, u64::from(seat) << 32),
    };
    // Luau hashes only the low half, so the slot goes there.
    LightUserData(std::ptr::without_provenance_mut((kind << 56 | bits).rotate_left(32) as usize))
}

pub(crate) fn handle_of(value: &Value) -> Option<Handle> {
    let bits = (value.as_light_userdata()?.0.addr() as u64).rotate_left(32);
    match (bits >> 56, bits << 8 >> 8) {
        (1, bits) => Id::from_bits(bits).map(Handle::Entity),
        (2, bits) => Id::from_bits(bits).map(Handle::Attachment),
        (_, bits) => Some(Handle::Seat((bits >> 32) as u32)),
    }
}

/// What a message should call `value`.
pub(crate) fn kind_of(value: &Value) -> &'static str {
    match (value, handle_of(value)) {
        (_, Some(Handle::Entity(_))) => "an entity",
        (_, Some(Handle::Attachment(_))) => "an attachment",
        (_, Some(Handle::Seat(_))) => "a seat",
        (Value::Nil, _) => "nil",
        (Value::Boolean(_), _) => "a boolean",
        (Value::Number(number), _) if !number.is_finite() => "NaN or infinity",
        (Value::Integer(_) | Value::Number(_), _) => "a number",
        (Value::Vector(it), _) if !vec2(it.x(), it.y()).is_finite() => "a vector with NaN or infinity in it",
        (Value::Vector(_), _) => "a vector",
        (Value::String(_), _) => "a string",
        (Value::Table(_), _) => "a table",
        (Value::Function(_), _) => "a function",
        (Value::Thread(_), _) => "a coroutine",
        _ => "an error",
    }
}

fn expected(what: &str, value: &Value) -> Error {
    Error::runtime(format!("expected {what}, but got {}", kind_of(value)))
}

/// What can be read from a Lua value.
pub(crate) trait Take: Sized {
    fn take(vm: &Vm, value: Value) -> Result<Self>;

    /// The same, naming the value in any error.
    #[inline]
    fn field(vm: &Vm, name: impl std::fmt::Display, value: Value) -> Result<Self> {
        Self::take(vm, value).map_err(|error| match error {
            Error::RuntimeError(message) => Error::runtime(format!("{name}: {message}")),
            other => other,
        })
    }
}

/// What can become a Lua value.
pub(crate) trait Give {
    fn give(self, vm: &Vm) -> Result<Value>;
}

macro_rules! takes {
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

takes! {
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
        vm.meter.charge(table.raw_len())?;
        table.sequence_values().map(|item| T::take(vm, item?)).collect()
    }
}

fn text(value: &Value, what: &str) -> Result<BorrowedStr> {
    let text = value.as_string().ok_or_else(|| expected(what, value))?.to_str()?;
    if text.len() > LONGEST {
        return Err(Error::runtime(format!("this string passes the limit of {LONGEST} bytes")));
    }
    Ok(text)
}

/// A string that is only looked at.
impl Take for BorrowedStr {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        text(&value, "a string").and_then(|text| vm.meter.charge(text.len() / 8).map(|()| text))
    }
}

/// One that the world may keep.
impl Take for Arc<str> {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let text = BorrowedStr::take(vm, value)?;
        vm.unweighed.set(vm.unweighed.get() + text.len());
        Ok((*text).into())
    }
}

/// An id, or a definition's table.
impl Take for DefId {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let id = value.as_table().map(|table| table.raw_get("id")).transpose()?;
        vm.resolve(&text(&id.filter(|id: &Value| !id.is_nil()).unwrap_or(value), "an id")?)
    }
}

impl Take for Stat {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let known = vm.content.stats.iter().map(|stat| &*stat.name);
        let name = text(&value, "a stat's name")?;
        vm.content.stat(&name).ok_or_else(|| unknown("stat", &name, known))
    }
}

impl Take for Colour {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        text(&value, "a colour")?.to_string().try_into().map_err(Error::runtime)
    }
}

impl Take for Data {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        plain(vm, value, 0)
    }
}

fn plain(vm: &Vm, value: Value, depth: usize) -> Result<Data> {
    vm.meter.charge(2)?;
    vm.unweighed.set(vm.unweighed.get() + size_of::<Data>());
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
                entries.push((plain(vm, key, depth)?, plain(vm, value, depth + 1)?));
                Ok(())
            })?;
            Ok(Data::table(entries))
        }
        _ => Err(expected("plain data", &value)),
    }
}

/// One of a few words, such as `"foes"`.
pub(crate) fn word<T: Copy>(value: &Value, what: &str, words: &[(&str, T)]) -> Result<T> {
    let given = text(value, "a string")?;
    let found = words.iter().find(|word| word.0 == &*given);
    found.map(|word| word.1).ok_or_else(|| unknown(what, &given, words.iter().map(|word| word.0)))
}

/// Declares a struct that is read from a table, or from nil. Every field may be left out, and no other may be given.
macro_rules! options {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Default)]
        $visibility struct $name {
            $($field: Option<$type>),*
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

macro_rules! gives {
    ($($type:ty, |$this:pat_param, $vm:pat_param| $value:expr;)*) => {$(
        impl Give for $type {
            #[inline]
            fn give(self, $vm: &Vm) -> Result<Value> {
                let $this = self;
                Ok($value)
            }
        }
    )*};
}

gives! {
    (), |(), _| Value::Nil;
    bool, |value, _| Value::Boolean(value);
    f64, |value, _| Value::Number(value);
    f32, |value, _| Value::Number(value.into());
    u32, |value, _| Value::Number(value.into());
    Vec2, |value, _| Value::Vector(Vector::new(value.x, value.y, 0.0));
    &str, |text, vm| Value::String(vm.lua.create_string(text)?);
    String, |text, vm| text.as_str().give(vm)?;
    Arc<str>, |text, vm| (*text).give(vm)?;
    &Arc<str>, |text, vm| (**text).give(vm)?;
    Value, |value, _| value;
    Table, |table, _| Value::Table(table);
    Handle, |handle, _| handle_value(handle);
    EntityId, |id, _| handle_value(id.into());
    AttachmentId, |id, _| handle_value(id.into());
    SeatId, |seat, _| handle_value(Handle::Seat(seat.0));
    DefId, |def, vm| vm.id_string(def)?;
    Data, |data, vm| (&data).give(vm)?;
}

impl<T: Give> Give for Option<T> {
    #[inline]
    fn give(self, vm: &Vm) -> Result<Value> {
        self.map_or(Ok(Value::Nil), |value| value.give(vm))
    }
}

impl<T: Give> Give for Vec<T> {
    fn give(self, vm: &Vm) -> Result<Value> {
        vm.meter.charge(self.len())?;
        let list = vm.lua.create_table_with_capacity(self.len(), 0)?;
        self.into_iter().try_for_each(|item| list.raw_push(item.give(vm)?))?;
        Ok(Value::Table(list))
    }
}

/// A record.
impl<const N: usize> Give for [(&str, Value); N] {
    fn give(self, vm: &Vm) -> Result<Value> {
        vm.lua.create_table_from(self).map(Value::Table)
    }
}

impl Give for &Data {
    fn give(self, vm: &Vm) -> Result<Value> {
        match self {
            Data::Nil => Ok(Value::Nil),
            Data::Bool(value) => value.give(vm),
            Data::Number(value) => value.give(vm),
            Data::Text(text) => text.give(vm),
            Data::Vector(vector) => vector.give(vm),
            Data::Handle(handle) => handle.give(vm),
            Data::Table(entries) => {
                vm.meter.charge(entries.len() * 4)?;
                let table = vm.lua.create_table()?;
                entries.iter().try_for_each(|(key, value)| table.raw_set(key.give(vm)?, value.give(vm)?))?;
                Ok(Value::Table(table))
            }
        }
    }
}

/// Read-only. It costs a script no work, since whether it is cached already differs between VMs.
impl Give for &defs::Value {
    fn give(self, vm: &Vm) -> Result<Value> {
        let table = match self {
            defs::Value::Bool(value) => return value.give(vm),
            defs::Value::Number(value) => return value.give(vm),
            defs::Value::Text(text) => return text.as_str().give(vm),
            defs::Value::List(items) => {
                let list = vm.lua.create_table_with_capacity(items.len(), 0)?;
                items.iter().try_for_each(|item| list.raw_push(item.give(vm)?))?;
                list
            }
            defs::Value::Map(entries) => {
                let map = vm.lua.create_table()?;
                // In the order of the keys, so that the order in which RON lists them changes nothing.
                let mut entries: Vec<_> = entries.iter().collect();
                entries.sort_by_key(|entry| &entry.0);
                entries.into_iter().try_for_each(|(key, value)| map.raw_set(key.as_str(), value.give(vm)?))?;
                map
            }
        };
        table.set_readonly(true);
        Ok(Value::Table(table))
    }
}
