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

type Unary = (&'static str, fn(f64) -> f64);
type Binary = (&'static str, fn(f64, f64) -> f64);

/// The C library's versions of these round differently from system to system.
const UNARY: [Unary; 12] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log10", libm::log10),
];
const BINARY: [Binary; 2] = [("atan2", libm::atan2), ("pow", libm::pow)];

/// Work is counted in the bytecode's own steps, so the optimisation level is part of a match's result.
pub(crate) static COMPILER: LazyLock<Compiler> = LazyLock::new(|| {
    // The compiler would otherwise call Luau's own versions of the built-ins that the sandbox replaces.
    let mut replaced = Vec::new();
    replaced.extend(UNARY.map(|(name, _)| format!("math.{name}")));
    replaced.extend(BINARY.map(|(name, _)| format!("math.{name}")));
    replaced.extend(["tostring", "setmetatable", "getmetatable"].map(String::from));
    Compiler::new()
        .set_optimization_level(1)
        .set_debug_level(2)
        .set_vector_ctor("vec")
        .set_mutable_globals(["world", "app"])
        .set_disabled_builtins(replaced)
});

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
    let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH;
    let lua = Lua::new_with(libraries | StdLib::VECTOR | StdLib::DEBUG, LuaOptions::default())?;
    let maths: Table = lua.globals().get("math")?;
    for (name, function) in UNARY {
        maths.set(name, lua.create_function(move |_, x| Ok(function(x)))?)?;
    }
    for (name, function) in BINARY {
        maths.set(name, lua.create_function(move |_, (x, y)| Ok(function(x, y)))?)?;
    }

    let host = lua.create_table()?;
    host.set("globals", lua.globals())?;
    host.set("charge", lua.create_function(|_, work: f64| with_vm(|vm| vm.meter.charge(work as usize)))?)?;
    host.set("upvalue", lua.create_function(upvalue)?)?;
    host.set("print", lua.create_function(|_, text: LuaString| print(&text))?)?;

    static BYTECODE: LazyLock<Vec<u8>> =
        LazyLock::new(|| COMPILER.compile(include_str!("prelude.luau")).expect("the prelude compiles"));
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
