//! The commonest crossings between Lua and Rust, without mlua's general machinery: properties, the interrupt, and
//! lists of entities.
//!
//! Each does the usual case itself, and leaves anything else, errors above all, to mlua. They are here because they
//! were measured: see docs/performance.md.

#![expect(unsafe_code, reason = "mlua's safe calls cost more than the work that these do")]

use crate::{Vm, context::with_vm, convert::handle_pointer};
use mlua::{Error, Function, LightUserData, Lua, Result, Table, Value, ffi};
use sim::EntityId;
use std::{
    ffi::c_int,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::OnceLock,
};

/// Reads or sets one property, given the handle and the new value.
pub(crate) type Accessor = Box<dyn Fn(&Vm, Value, Value) -> Result<Value>>;

/// An accessor's error or panic, on its way to mlua.
pub(crate) type Failure = std::thread::Result<Error>;

/// An `__index` or a `__newindex`. A number in `members` is a place in [`Vm::accessors`], and any other member is a
/// value to give as it is. `missing` is the error for a name that is neither.
pub(crate) fn metamethod(lua: &Lua, members: Table, missing: impl Fn(&Value) -> Error + 'static) -> Result<Function> {
    let known = members.clone();
    let otherwise = lua.create_function(move |_, (handle, name, new): (Value, Value, Value)| {
        with_vm(|vm| match (vm.failure.take(), known.raw_get::<Option<usize>>(&name)?) {
            (Some(failure), _) => Err(failure.unwrap_or_else(|panic| resume_unwind(panic))),
            (None, Some(accessor)) => vm.accessors[accessor](vm, handle, new),
            (None, None) => Err(missing(&name)),
        })
    })?;
    // SAFETY: the stack holds the two upvalues that `access` expects.
    unsafe { lua.exec_raw((members, otherwise), |state| ffi::lua_pushcclosure(state, access, 2)) }
}

unsafe extern "C-unwind" fn access(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau gives a C function twenty free slots. Only `lua_call` can throw, and nothing is then left to drop.
    unsafe {
        let given = ffi::lua_gettop(state);
        ffi::lua_pushvalue(state, 2);
        let done = match ffi::lua_rawget(state, ffi::lua_upvalueindex(1)) {
            ffi::LUA_TNIL => false,
            ffi::LUA_TNUMBER => with_vm(|vm| run_accessor(vm, state, given == 3)),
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

/// Runs the accessor whose number is on top of the stack, and returns whether its result is now there.
///
/// # Safety
/// `state` must be running [`access`] in `vm`.
#[inline(always)]
unsafe fn run_accessor(vm: &Vm, state: *mut ffi::lua_State, sets: bool) -> bool {
    // In a coroutine, mlua has to be told of the change of stack, which only its own callbacks do.
    // SAFETY: otherwise it works on this very stack, as it would in one of those.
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
            match accessor(vm, handle, new).and_then(|value| raw.push_value(&value)) {
                Ok(()) => true,
                Err(error) => fail(vm, Ok(error)),
            }
        };
        raw.state() == state && catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| fail(vm, Err(panic)))
    })
}

#[cold]
fn fail(vm: &Vm, failure: Failure) -> bool {
    vm.failure.set(Some(failure));
    false
}

/// A list of handles. Under a memory limit, mlua would make a protected call for each.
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

/// What mlua installs, which is the same function for every VM.
static MLUAS: OnceLock<Interrupt> = OnceLock::new();

/// Has the callback that was given to [`Lua::set_interrupt`] run only when [`Meter::step`](crate::meter::Meter::step)
/// asks for it.
pub(crate) fn thin_out_interrupts(lua: &Lua) -> Result<()> {
    unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collecting: c_int) {
        if collecting < 0
            && !with_vm(|vm| vm.meter.step())
            && let Some(mluas) = MLUAS.get()
        {
            // SAFETY: it is called as Luau would have called it.
            unsafe { mluas(state, collecting) }
        }
    }
    // SAFETY: a state's callbacks live as long as it does, and may be changed while no script runs.
    unsafe {
        lua.exec_raw((), |state| {
            if let Some(mluas) = (*ffi::lua_callbacks(state)).interrupt.replace(interrupt) {
                MLUAS.get_or_init(|| mluas);
            }
        })
    }
}
