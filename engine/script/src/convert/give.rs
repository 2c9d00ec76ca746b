//! Making Lua values from Rust ones.

use super::{SeatId, handle_value};
use crate::Vm;
use defs::{DefId, widen};
use mlua::{Result, Table, Value, Vector};
use sim::{AttachmentId, Data, EntityId, Handle};
use space::Vec2;
use std::sync::Arc;

/// A type that can become a Lua value. Unlike mlua's `IntoLua`, it charges for the size of lists and plain data.
pub(crate) trait Give {
    fn give(self, vm: &Vm) -> Result<Value>;
}

/// Freezes a table that is only a report, so that a write to it is an error and is not lost.
pub(crate) fn read_only(value: Value) -> Value {
    if let Value::Table(table) = &value {
        table.set_readonly(true);
    }
    value
}

/// Implements [`Give`] from a type, and an expression of its value and the VM.
macro_rules! impl_give {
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

impl_give! {
    (), |(), _| Value::Nil;
    bool, |value, _| Value::Boolean(value);
    f64, |value, _| Value::Number(value);
    f32, |value, _| Value::Number(widen(value));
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
        for item in self {
            list.raw_push(item.give(vm)?)?;
        }
        Ok(Value::Table(list))
    }
}

/// A table with these fields, which are set in this order.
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
                for (key, value) in entries.iter() {
                    table.raw_set(key.give(vm)?, value.give(vm)?)?;
                }
                Ok(Value::Table(table))
            }
        }
    }
}

/// Content becomes read-only tables. This charges no work, because one VM may have cached what another has not.
impl Give for &defs::Value {
    fn give(self, vm: &Vm) -> Result<Value> {
        let table = match self {
            defs::Value::Bool(value) => return value.give(vm),
            defs::Value::Number(value) => return value.give(vm),
            defs::Value::Text(text) => return text.as_str().give(vm),
            defs::Value::List(items) => {
                let list = vm.lua.create_table_with_capacity(items.len(), 0)?;
                for item in items.iter() {
                    list.raw_push(item.give(vm)?)?;
                }
                list
            }
            defs::Value::Map(entries) => {
                let map = vm.lua.create_table()?;
                // The entries are set in the order of their keys, so that the order in which RON lists them changes
                // nothing.
                let mut entries: Vec<_> = entries.iter().collect();
                entries.sort_by_key(|&(key, _)| key);
                for (key, value) in entries {
                    map.raw_set(key.as_str(), value.give(vm)?)?;
                }
                map
            }
        };
        table.set_readonly(true);
        // A first use as a key gives it its number. Left to scripts, that would happen at a time that a snapshot misses.
        table.raw_get::<Value>(&table)?;
        Ok(Value::Table(table))
    }
}
