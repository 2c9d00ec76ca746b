//! Everything that a script can call. `scripts/gloaming.d.luau` gives each name's type and meaning.
//!
//! A handle to something that has gone is safe: it reads as zero, false or nil, and changing it does nothing.

mod attachment;
mod clips;
mod content;
mod entity;
mod handle;
mod links;
mod look;
mod map;
mod navigation;
mod query;
mod random;
mod seat;
mod stats;
mod travel;
mod world;

pub(crate) use {
    handle::has_tag_or_id,
    seat::{OfferOptions, of_kind, order, seat},
    stats::RESERVED,
    world::{savable, setting},
};

use crate::{
    Vm,
    context::{Access, with_vm, with_world},
    convert::{Give, Take},
    fault::unknown,
    sandbox::{MEMORY_LIMIT, Prelude},
    shortcuts::{Accessor, metamethod},
};
use defs::Content;
use mlua::{Error, FromLuaMulti, LightUserData, Lua, Result, Table, Value};
use sim::World;
use std::cell::RefCell;

/// The work that each API call costs, on top of what the call itself charges.
const API_CALL_WORK: usize = 4;

/// The arguments of one call.
pub(crate) trait Arguments: Sized {
    /// A tuple of one Lua value for each argument.
    type Values: FromLuaMulti;

    /// Fills that tuple from `given`, with nil for any value that is missing.
    fn values(given: impl Iterator<Item = Value>) -> Self::Values;

    /// Converts the values from first to last. An error starts with `name`, which is that of the call.
    fn take(vm: &Vm, name: &str, values: Self::Values) -> Result<Self>;
}

macro_rules! arguments {
    (@value $type:ident) => { Value };
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Take),*> Arguments for ($($type,)*) {
            type Values = ($(arguments!(@value $type),)*);

            #[inline]
            #[allow(clippy::unused_unit, reason = "a call may have no arguments")]
            fn values(mut _given: impl Iterator<Item = Value>) -> Self::Values {
                ($(_given.next().unwrap_or(<arguments!(@value $type)>::Nil),)*)
            }

            #[inline]
            fn take(_vm: &Vm, _name: &str, _values: Self::Values) -> Result<Self> {
                Ok(($($type::field(_vm, format_args!("`{_name}`"), _values.$index)?,)*))
            }
        }
    )*};
}

arguments!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// A Lua table that API functions or properties are added to.
pub(crate) struct ApiTable<'a> {
    pub lua: &'a Lua,
    pub table: Table,
    /// This is set if the table holds properties. Their accessors are pushed here, and the table has their indices.
    accessors: Option<&'a RefCell<Vec<Accessor>>>,
}

impl<'a> ApiTable<'a> {
    pub fn new(lua: &'a Lua) -> Result<Self> {
        Ok(Self::from_table(lua, lua.create_table()?))
    }

    /// Adds to a table that already exists.
    pub fn from_table(lua: &'a Lua, table: Table) -> Self {
        Self { lua, table, accessors: None }
    }

    /// Adds a function that needs no world.
    pub fn plain<A: Arguments, R: Give>(&self, name: &str, call: impl Fn(&Vm, A) -> Result<R> + 'static) -> Result<()> {
        let own_name = name.to_owned();
        let call = move |vm: &Vm, values| {
            vm.meter.charge(API_CALL_WORK)?;
            call(vm, A::take(vm, &own_name, values)?)?.give(vm)
        };
        let Some(accessors) = self.accessors else {
            let function = self.lua.create_function(move |_, values| with_vm(|vm| call(vm, values)))?;
            return self.table.raw_set(name, function);
        };
        let mut accessors = accessors.borrow_mut();
        accessors.push(Box::new(move |vm, handle, new| call(vm, A::values([handle, new].into_iter()))));
        self.table.raw_set(name, accessors.len() - 1)
    }

    /// Adds a function that reads the world.
    pub fn reads<A: Arguments, R: Give>(
        &self,
        name: &str,
        call: impl Fn(&Vm, &World, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.plain(name, move |vm, args| with_world(vm, Access::Watch, |world| call(vm, world, args)))
    }

    /// Adds a function that changes the world, which screens and bots may not call.
    pub fn acts<A: Arguments, R: Give>(
        &self,
        name: &str,
        call: impl Fn(&Vm, &mut World, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.plain(name, move |vm, args| {
            with_world(vm, Access::Act, |world| {
                check_data_limit(vm, world)?;
                call(vm, world, args)
            })
        })
    }

    /// Makes the table a global.
    pub fn publish(&self, name: &str) -> Result<()> {
        self.lua.globals().raw_set(name, &self.table)
    }
}

/// The tables behind handles and `world`.
pub(crate) struct Api<'a> {
    /// `handle.name`
    getters: ApiTable<'a>,
    /// `handle.name = value`
    setters: ApiTable<'a>,
    /// `handle:name()`
    methods: ApiTable<'a>,
    /// `world.name`
    world_properties: ApiTable<'a>,
    /// `world.name()`
    world: ApiTable<'a>,
}

impl Api<'_> {
    /// Adds a property that can be read.
    fn get<H: Take, R: Give>(&self, name: &str, read: impl Fn(&World, H) -> R + 'static) -> Result<()> {
        self.getters.reads(name, move |_, world, (handle,)| Ok(read(world, handle)))
    }

    /// Adds a property that can be set.
    fn set<H: Take, T: Take>(&self, name: &str, write: impl Fn(&mut World, H, T) + 'static) -> Result<()> {
        self.setters.acts(name, move |_, world, (handle, value)| {
            write(world, handle, value);
            Ok(())
        })
    }
}

/// Adds the API to `lua`, and makes its globals read-only. Returns the accessors of all properties.
pub(crate) fn install(lua: &Lua, prelude: &Prelude, content: &Content) -> Result<Vec<Accessor>> {
    let accessors = RefCell::default();
    let properties = || ApiTable::new(lua).map(|group| ApiTable { accessors: Some(&accessors), ..group });
    let getters = properties()?;
    let setters = properties()?;
    let world_properties = properties()?;
    // Getters and methods are both found through `__index`, so they share a table.
    let methods = ApiTable::from_table(lua, getters.table.clone());
    let api = Api { getters, setters, methods, world_properties, world: ApiTable::new(lua)? };
    handle::register(&api)?;
    entity::register(&api)?;
    look::register(&api)?;
    clips::register(&api)?;
    attachment::register(&api)?;
    seat::register(&api)?;
    query::register(&api)?;
    navigation::register(&api)?;
    links::register(&api)?;
    world::register(&api)?;
    travel::register(&api)?;
    map::register(&api)?;
    stats::register(&api, content)?;
    api.world.publish("world")?;
    content::register(&ApiTable::new(lua)?)?;
    random::register(lua)?;

    let members = api.getters.table;
    let setters = api.setters.table;
    let world_properties = api.world_properties.table;
    #[cfg(test)]
    lua.set_named_registry_value("api", [&members, &setters, &world_properties])?;

    let handle_metatable = ApiTable::new(lua)?;
    handle_metatable
        .table
        .raw_set("__index", metamethod(lua, members.clone(), missing_member_error([members.clone()]))?)?;
    handle_metatable.table.raw_set("__newindex", metamethod(lua, setters, missing_member_error([members]))?)?;
    handle_metatable.reads("__tostring", |_, world, (handle,)| Ok(crate::inspect::describe_handle(world, handle)))?;
    lua.set_type_metatable::<LightUserData>(Some(handle_metatable.table));

    let world_index =
        metamethod(lua, world_properties.clone(), missing_member_error([world_properties, api.world.table]))?;
    prelude.seal.call::<()>(world_index)?;
    Ok(accessors.take())
}

/// Returns a function that makes the error for a name which is unknown or read-only. `readable` has the known names.
fn missing_member_error<const N: usize>(readable: [Table; N]) -> impl Fn(&Value) -> Error {
    move |key| {
        let name = match key {
            Value::String(name) => name.to_string_lossy(),
            other => other.type_name().into(),
        };
        let mut known = Vec::new();
        for table in &readable {
            known.extend(table.pairs::<String, Value>().flatten().map(|(name, _)| name));
        }
        if known.contains(&name) {
            return Error::runtime(format!("`{name}` can't be set"));
        }
        unknown("property or function", &name, known.iter().map(String::as_str))
    }
}

/// Fails if the data that scripts have stored in the world passes the memory limit. Measuring that is slow, so it is
/// done only each time that scripts have handed over a quarter of the limit.
#[inline]
fn check_data_limit(vm: &Vm, world: &World) -> Result<()> {
    if vm.unchecked_bytes.get() > MEMORY_LIMIT / 4 {
        vm.unchecked_bytes.set(0);
        if world.data_bytes() > MEMORY_LIMIT {
            return Err(Error::runtime(format!(
                "the data kept in the world passed the limit of {} MiB",
                MEMORY_LIMIT >> 20
            )));
        }
    }
    Ok(())
}

/// Turns an error from the world into one that is raised in the script.
fn refused(error: sim::Error) -> Error {
    Error::runtime(error)
}
