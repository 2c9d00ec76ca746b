//! A Luau state with no way out: no files, no clock, and nothing that differs between machines.

use crate::context::with_vm;
use mlua::{Error, Function, Lua, LuaOptions, LuaString, Result, StdLib, Table, Value, VmState, chunk::Compiler, ffi};
use std::{io::Write, sync::LazyLock};

/// The most bytes that the scripts of one VM may hold.
pub(crate) const MEMORY_LIMIT: usize = 128 << 20;

/// The chunk name of `prelude.luau`.
pub(crate) const PRELUDE: &str = "engine";

/// The work of a `print`, on top of a charge for its length. It keeps a runaway loop from flooding the terminal.
const PRINT_WORK: usize = 2_000;

/// The built-ins that the compiler must call like any other function.
const NO_FAST_CALL: [&str; 10] = [
    // A fast call would pass by the prelude's versions of these.
    "getmetatable",
    "setmetatable",
    // It is not made if a collection is due or the stack is short, so the count of work would depend on memory.
    "string.char",
    "string.sub",
    "table.unpack",
    "tostring",
    "unpack",
    // It casts a number that may not fit to an integer, which processors do differently.
    "bit32.lrotate",
    "bit32.rrotate",
    "math.ldexp",
];

/// The built-ins whose results the compiler works out with such casts, where a file asks for more optimisation.
const NO_FOLDING: [&str; 11] = [
    "bit32.arshift",
    "bit32.band",
    "bit32.bnot",
    "bit32.bor",
    "bit32.btest",
    "bit32.bxor",
    "bit32.extract",
    "bit32.lshift",
    "bit32.replace",
    "bit32.rshift",
    "string.byte",
];

/// Makes bytecode. Work is counted in its steps, so the compiler's settings are part of a match's result.
pub(crate) fn compile(source: &str) -> Result<Vec<u8>> {
    let may_fold = ["--!optimize", "--!native", "@native", "@["].iter().any(|word| source.contains(word));
    let no_folding = if may_fold { &NO_FOLDING[..] } else { &[] };
    Compiler::new()
        .set_optimization_level(1)
        .set_debug_level(2)
        .set_vector_ctor("vec")
        .set_mutable_globals(["world", "app"])
        .set_disabled_builtins(NO_FAST_CALL.iter().chain(no_folding).copied())
        .compile(source)
}

/// The functions that `prelude.luau` returns.
pub(crate) struct Prelude {
    /// Gives `world` its metatable, then makes all the globals read-only.
    pub seal: Function,
    /// Makes all that a module's value can reach read-only.
    pub freeze: Function,
    /// Finds a file's `local` that a handler has changed, and restores it. Returns its name and a function that uses
    /// it.
    pub changed_local: Function,
    /// Calls a handler with a hit, and returns its answer, the amount, and whether the rest is as it was. Lua builds the
    /// table faster than Rust can.
    pub pass_hit: Function,
}

/// Makes a Lua state that has only the allowed libraries, and runs the prelude in it.
pub(crate) fn open() -> Result<(Lua, Prelude)> {
    luau::prepare();
    let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH;
    let lua = Lua::new_with(libraries | StdLib::VECTOR | StdLib::DEBUG, LuaOptions::default())?;
    lua.globals().get::<Table>("string")?.set("format", portable_format(&lua)?)?;

    let host = lua.create_table()?;
    host.set("globals", lua.globals())?;
    host.set("charge", lua.create_function(|_, work: f64| with_vm(|vm| vm.meter.charge(work as usize)))?)?;
    host.set("upvalue", lua.create_function(upvalue)?)?;
    host.set("lock", lua.create_function(|_, table: Table| Ok(lock(&table)))?)?;
    host.set("print", lua.create_function(|_, text: LuaString| print(&text))?)?;

    static BYTECODE: LazyLock<Vec<u8>> =
        LazyLock::new(|| compile(include_str!("prelude.luau")).expect("the prelude compiles"));
    let parts: Table = lua.load(&BYTECODE[..]).set_name(format!("={PRELUDE}")).call(host)?;
    let prelude = Prelude {
        seal: parts.get("seal")?,
        freeze: parts.get("freeze")?,
        changed_local: parts.get("changed_local")?,
        pass_hit: parts.get("pass_hit")?,
    };
    Ok((lua, prelude))
}

/// Switches on the meter and the memory limit, for all Lua that runs from now on.
pub(crate) fn enable_limits(lua: &Lua) -> Result<()> {
    lua.globals().set_safeenv(true);
    lua.set_interrupt(|lua| match with_vm(|vm| vm.meter.interrupt()) {
        Ok(()) => Ok(VmState::Continue),
        Err(error) => Err(with_location(lua, error)),
    });
    crate::shortcuts::install_fast_interrupt(lua)?;
    lua.set_memory_limit(MEMORY_LIMIT)?;
    Ok(())
}

/// Puts the running file and line before an interrupt's error, whose traceback leaves that line out.
#[cold]
fn with_location(lua: &Lua, error: Error) -> Error {
    let Error::RuntimeError(message) = &error else { return error };
    let location = |frame: &mlua::debug::Debug| Some((frame.source().short_src?.into_owned(), frame.current_line()?));
    let mut locations = (0..).map_while(|level| lua.inspect_stack(level, location)).flatten();
    match locations.find(|(file, _)| file != PRELUDE) {
        Some((file, line)) => Error::runtime(format!("{file}:{line}: {message}")),
        None => error,
    }
}

#[expect(unsafe_code, reason = "mlua's safe functions would make every interpolated string slower")]
fn portable_format(lua: &Lua) -> Result<Function> {
    // SAFETY: `exec_raw` leaves room for the function, whose name lives for ever.
    unsafe { lua.exec_raw((), |state| ffi::lua_pushcfunctiond(state, luau::format, c"format".as_ptr())) }
}

/// Makes `table` read-only and returns its metatable. Lua can do neither if the metatable has a `__metatable`.
fn lock(table: &Table) -> Option<Table> {
    table.set_readonly(true);
    table.metatable()
}

fn print(text: &LuaString) -> Result<()> {
    with_vm(|vm| vm.meter.charge(PRINT_WORK + text.as_bytes().len() * 10))?;
    // Tabs and line breaks are kept, and all other control characters are made printable.
    let mut output = String::new();
    for line in text.to_string_lossy().split('\n') {
        let columns: Vec<_> = line.split('\t').map(defs::printable).collect();
        output += &columns.join("\t");
        output.push('\n');
    }
    // A closed stderr is no fault of the script's.
    std::io::stderr().write_all(output.as_bytes()).ok();
    Ok(())
}

/// Returns the name and value of a function's `index`th upvalue. If `set` is true, the upvalue is then set to `new`.
#[expect(unsafe_code, reason = "mlua has no safe access to upvalues")]
fn upvalue(lua: &Lua, (function, index, set, new): (Function, i32, bool, Value)) -> Result<(Option<LuaString>, Value)> {
    // SAFETY: the stack holds the function and `new`, `exec_raw` leaves room for the two values pushed, and
    // both calls return null, touching nothing, for an index that the function lacks.
    unsafe {
        lua.exec_raw((function, new), |state| {
            let name = ffi::lua_getupvalue(state, 1, index);
            if name.is_null() {
                ffi::lua_settop(state, 0);
                return;
            }
            if set {
                ffi::lua_pushvalue(state, 2);
                ffi::lua_setupvalue(state, 1, index);
            }
            ffi::lua_pushstring(state, name);
            ffi::lua_replace(state, 2);
            ffi::lua_remove(state, 1);
        })
    }
}
