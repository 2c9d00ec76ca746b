//! No script can make the engine panic on purpose, so these tests add a function that does.

use crate::{
    Vm,
    api::ApiTable,
    context::{CallFrame, with_vm},
    meter::CALL_WORK,
};
use defs::{Library, Sources};
use mlua::{Function, Lua, Result};
use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
};

/// Adds `fail`, which panics; `act`, which notes that it was called; and `nest`, which runs a function as one handler
/// runs another.
fn add_functions(lua: &Lua, acted: Rc<Cell<bool>>) -> Result<()> {
    let globals = ApiTable::from_table(lua, lua.globals());
    globals.plain("fail", |_, ()| -> Result<()> { panic!("the engine's own fault") })?;
    globals.plain("act", move |_, ()| {
        acted.set(true);
        Ok(())
    })?;
    let nest = |_: &Lua, inner: Function| {
        with_vm(|vm| Ok(vm.run(CallFrame::default(), None, CALL_WORK, || inner.call::<()>(())).0.is_ok()))
    };
    lua.globals().set("nest", lua.create_function(nest)?)
}

#[test]
fn no_script_goes_on_after_a_panic_of_the_engine() {
    let content = Library::open(&Sources::bundled()).content(None).unwrap();
    for body in [
        "fail()",
        "pcall(fail)",
        "pcall(pcall, fail)",
        "xpcall(fail, act)",
        "xpcall(error, fail)",
        "coroutine.resume(coroutine.create(fail))",
        "pcall(coroutine.wrap(function() pcall(fail) act() end))",
        "pcall(table.sort, { 2, 1 }, function() pcall(fail) return act() end)",
        "pcall(function() return setmetatable({}, { __index = fail }).field end)",
        "pcall(string.format, '%*', setmetatable({}, { __tostring = fail }))",
        "pcall(nest, function() pcall(fail) act() end)",
    ] {
        let acted = Rc::new(Cell::new(false));
        let vm = Vm::open(content.clone(), 0, |lua| add_functions(lua, acted.clone()));
        let script = || vm.lua.load(format!("{body} act()")).exec();
        let ran = catch_unwind(AssertUnwindSafe(|| vm.run(CallFrame::default(), None, CALL_WORK, script)));
        let panic = ran.expect_err(body);
        assert_eq!(panic.downcast_ref(), Some(&"the engine's own fault"), "{body}");
        assert!(!acted.get(), "{body}");
    }
}
