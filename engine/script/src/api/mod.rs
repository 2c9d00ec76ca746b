//! Everything that a script can call. `scripts/gloaming.d.luau` gives each name's type and meaning.
//!
//! A handle to something that has gone is safe: it reads as zero, false or nil, and changing it does nothing.

mod attachment;
mod content;
mod entity;
mod handle;
mod navigation;
mod query;
mod random;
mod seat;
mod world;

pub(crate) use {
    seat::{of_kind, seat},
    world::{savable, setting},
};

use crate::{
    Vm,
    context::{Power, with_vm, with_world},
    convert::{Give, Take},
    fault::unknown,
    sandbox::{MEMORY, Prelude},
};
use defs::Content;
use mlua::{Error, FromLuaMulti, LightUserData, Lua, Result, Table, Value};
use sim::{Handle, World};

/// The work of crossing into Rust at all.
const CALL: usize = 4;

/// The arguments of one call.
pub(crate) trait Arguments: Sized {
    /// As many Lua values as there are arguments.
    type Values: FromLuaMulti;

    fn take(vm: &Vm, name: &str, values: Self::Values) -> Result<Self>;
}

macro_rules! arguments {
    (@value $type:ident) => { Value };
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Take),*> Arguments for ($($type,)*) {
            type Values = ($(arguments!(@value $type),)*);

            #[inline]
            fn take(_vm: &Vm, _name: &str, _values: Self::Values) -> Result<Self> {
                Ok(($($type::field(_vm, format_args!("`{_name}`"), _values.$index)?,)*))
            }
        }
    )*};
}

arguments!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// A table that the API is being put into.
pub(crate) struct Group<'a> {
    pub lua: &'a Lua,
    pub table: Table,
}

impl<'a> Group<'a> {
    pub fn new(lua: &'a Lua) -> Result<Self> {
        Ok(Self { lua, table: lua.create_table()? })
    }

    /// Adds a function that needs no world.
    pub fn plain<A: Arguments, R: Give>(&self, name: &str, call: impl Fn(&Vm, A) -> Result<R> + 'static) -> Result<()> {
        let own_name = name.to_owned();
        let function = self.lua.create_function(move |_, values| {
            with_vm(|vm| {
                vm.meter.charge(CALL)?;
                call(vm, A::take(vm, &own_name, values)?)?.give(vm)
            })
        })?;
        self.table.raw_set(name, function)
    }

    /// Adds a function that reads the world.
    pub fn reads<A: Arguments, R: Give>(
        &self,
        name: &str,
        call: impl Fn(&Vm, &World, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.plain(name, move |vm, args| with_world(vm, Power::Watch, |world| call(vm, world, args)))
    }

    /// Adds a function that changes it, which screens and bots may not call.
    pub fn acts<A: Arguments, R: Give>(
        &self,
        name: &str,
        call: impl Fn(&Vm, &mut World, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.plain(name, move |vm, args| {
            with_world(vm, Power::Act, |world| weigh(vm, world).and_then(|()| call(vm, world, args)))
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
    getters: Group<'a>,
    /// `handle.name = value`
    setters: Group<'a>,
    /// `handle:name()`
    methods: Group<'a>,
    /// `world.name`
    facts: Group<'a>,
    /// `world.name()`
    world: Group<'a>,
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

pub(crate) fn install(lua: &Lua, prelude: &Prelude, content: &Content) -> Result<()> {
    let group = || Group::new(lua);
    let api = Api { getters: group()?, setters: group()?, methods: group()?, facts: group()?, world: group()? };
    // Stats first, so that a pack's stat can't take the place of anything else.
    handle::stats(&api, content)?;
    for register in [
        handle::register,
        entity::register,
        attachment::register,
        seat::register,
        query::register,
        navigation::register,
        world::register,
    ] {
        register(&api)?;
    }
    api.world.publish("world")?;
    content::register(&group()?)?;
    random::register(lua)?;

    let parts = group()?;
    parts.reads("describe", |vm, world, (handle,): (Handle,)| {
        Ok(match (handle, world.def_of(handle)) {
            (Handle::Seat(seat), _) => format!("seat {}", seat + 1),
            (_, Some(def)) => vm.content[def].id.to_string(),
            (_, None) => "something gone".into(),
        })
    })?;
    let tables = [("getters", api.getters), ("setters", api.setters), ("methods", api.methods), ("facts", api.facts)];
    let [getters, _, methods, facts] = tables.each_ref().map(|entry| entry.1.table.clone());
    let (of_handles, of_world) = ([getters, methods], [facts, api.world.table]);
    parts.plain("missing", move |_, (name, access): (Value, std::sync::Arc<str>)| -> Result<()> {
        let tables = if &*access == "world" { &of_world } else { &of_handles };
        let name = name.as_string().map_or_else(|| name.type_name().into(), |name| name.to_string_lossy());
        let known: Vec<String> =
            tables.iter().flat_map(|it| it.pairs::<String, Value>().flatten()).map(|it| it.0).collect();
        if known.contains(&name) {
            return Err(Error::runtime(format!("`{name}` can't be set")));
        }
        Err(unknown("property or function", &name, known.iter().map(String::as_str)))
    })?;
    for (name, group) in tables {
        parts.table.raw_set(name, group.table)?;
    }
    #[cfg(test)]
    lua.set_named_registry_value("api", &parts.table)?;
    lua.set_type_metatable::<LightUserData>(prelude.seal.call(parts.table)?);
    Ok(())
}

/// Holds the data that scripts leave with the world to the memory limit. It is weighed only now and then.
#[inline]
fn weigh(vm: &Vm, world: &World) -> Result<()> {
    if vm.unweighed.get() > MEMORY / 4 {
        vm.unweighed.set(0);
        if world.data_bytes() > MEMORY {
            return Err(Error::runtime(format!("the data kept in the world passed the limit of {} MiB", MEMORY >> 20)));
        }
    }
    Ok(())
}

/// The world's refusal, as the script's error.
fn refused(error: sim::Error) -> Error {
    Error::runtime(error)
}
