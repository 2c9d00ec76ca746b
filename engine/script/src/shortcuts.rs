//! Fast paths for the commonest calls between Lua and Rust: properties, the interrupt, and lists of entities.
//!
//! Each handles the usual case through Luau's C API, and leaves anything else, errors above all, to mlua.
//! docs/performance.md has the measurements that justify them.

#![expect(unsafe_code, reason = "mlua's safe calls cost more than the work that these do")]

use crate::{
    Vm,
    context::{with_running_vm, with_vm},
    convert::handle_pointer,
};
use mlua::{Error, Function, LightUserData, Lua, Result, Table, Value, ffi};
use sim::EntityId;
use std::{ffi::c_int, sync::OnceLock};

/// Reads or sets one property, given the handle and the new value.
pub(crate) type Accessor = Box<dyn Fn(&Vm, Value, Value) -> Result<Value>>;

/// Makes an `__index` or a `__newindex`. A number in `members` is an index into [`Vm::accessors`], and any other member
/// is returned as it is. `missing` makes the error for a name that is not in `members`.
pub(crate) fn metamethod(lua: &Lua, members: Table, missing: impl Fn(&Value) -> Error + 'static) -> Result<Function> {
    let known = members.clone();
    let slow_path = lua.create_function(move |_, (handle, name, new): (Value, Value, Value)| {
        with_vm(|vm| match vm.accessor_failure.take() {
            Some(error) => Err(error),
            None => match known.raw_get::<Option<usize>>(&name)? {
                Some(accessor) => vm.accessors[accessor](vm, handle, new),
                None => Err(missing(&name)),
            },
        })
    })?;
    // SAFETY: the stack holds the two upvalues that `access` expects.
    unsafe { lua.exec_raw((members, slow_path), |state| ffi::lua_pushcclosure(state, access, 2)) }
}

/// The metamethod itself. Its arguments are the handle, the name and, for a write, the new value. Its upvalues are the
/// table of members and the slow path.
unsafe extern "C-unwind" fn access(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau gives a C function twenty free slots. Only `lua_call` can throw, and nothing is then left to drop.
    unsafe {
        let given = ffi::lua_gettop(state);
        ffi::lua_pushvalue(state, 2);
        let done = match ffi::lua_rawget(state, ffi::lua_upvalueindex(1)) {
            ffi::LUA_TNIL => false,
            ffi::LUA_TNUMBER => with_running_vm(|vm| run_accessor(vm, state, given == 3)).unwrap_or(false),
            _ => true,
        };
        if !done {
            ffi::lua_settop(state, given);
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, given, 1);
        }
    }
    1
}

/// Runs the accessor whose index is on top of the stack, and returns whether it has pushed its result.
///
/// # Safety
/// `state` must be running [`access`] in `vm`.
#[inline(always)]
unsafe fn run_accessor(vm: &Vm, state: *mut ffi::lua_State, sets: bool) -> bool {
    // A coroutine has a stack of its own, which mlua learns of only in its own callbacks, so it takes the slow path.
    // SAFETY: `run` is called only if mlua is working on this very stack, as it would be in one of its callbacks.
    vm.lua.exec_raw_lua(|raw| unsafe {
        let run = || {
            let accessor = &vm.accessors[ffi::lua_tonumber(state, -1) as usize];
            let handle = Value::LightUserData(LightUserData(ffi::lua_tolightuserdata(state, 1)));
            let new = if sets {
                ffi::lua_pushvalue(state, 3);
                raw.pop_value()
            } else {
                Value::Nil
            };
            raw.push_value(&accessor(vm, handle, new)?)
        };
        raw.state() == state && vm.holding_panics(run).map_err(|error| defer_failure(vm, error)).is_ok()
    })
}

/// Keeps `error` for the slow path to raise.
#[cold]
fn defer_failure(vm: &Vm, error: Error) {
    vm.accessor_failure.set(Some(error));
}

/// Makes a Lua list of handles in one protected call. Under a memory limit, mlua would make one for each item.
pub(crate) fn entity_list(lua: &Lua, entities: &[EntityId]) -> Result<Table> {
    // SAFETY: `exec_raw` leaves room for the two values, and catches the error if there is no memory for the table.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_createtable(state, entities.len() as c_int, 0);
            for (index, &id) in (1..).zip(entities) {
                ffi::lua_pushlightuserdata(state, handle_pointer(id.into()).0);
                ffi::lua_rawseti(state, -2, index);
            }
        })
    }
}

type Interrupt = unsafe extern "C-unwind" fn(*mut ffi::lua_State, c_int);

/// The interrupt that mlua installs, which is the same function for every VM.
static MLUA_INTERRUPT: OnceLock<Interrupt> = OnceLock::new();

/// Makes the callback that was given to [`Lua::set_interrupt`] run only for the interrupts that
/// [`Meter::try_count_interrupt`](crate::meter::Meter::try_count_interrupt) declines.
pub(crate) fn install_fast_interrupt(lua: &Lua) -> Result<()> {
    unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, reason: c_int) {
        // The reason is negative unless the garbage collector is the caller.
        if reason == luau::OUT_OF_MEMORY {
            with_running_vm(|vm| vm.meter.run_out_of_memory());
        } else if reason < 0
            && with_running_vm(|vm| vm.meter.try_count_interrupt()) == Some(false)
            && let Some(mlua_interrupt) = MLUA_INTERRUPT.get()
        {
            // SAFETY: it is called as Luau would have called it.
            unsafe { mlua_interrupt(state, reason) }
        }
    }
    // SAFETY: a state's callbacks live as long as it does, and may be changed while no script runs.
    unsafe {
        lua.exec_raw((), |state| {
            if let Some(mlua_interrupt) = (*ffi::lua_callbacks(state)).interrupt.replace(interrupt) {
                MLUA_INTERRUPT.get_or_init(|| mlua_interrupt);
            }
        })
    }
}
