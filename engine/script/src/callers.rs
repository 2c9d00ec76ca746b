//! Which files hold the Lua functions that are running.

#![expect(unsafe_code, reason = "mlua does not tell how deep the stack is")]

use crate::Vm;
use mlua::{Lua, ffi};
use std::{
    ffi::{CStr, c_int},
    mem,
};

/// A place on the stack of one coroutine. All that is below it belongs to an outer call.
#[derive(Clone, Copy, Default)]
pub(crate) struct StackMark {
    coroutine: *mut ffi::lua_State,
    depth: c_int,
}

impl StackMark {
    /// The top of the running coroutine's stack.
    #[inline]
    pub fn top(lua: &Lua) -> Self {
        let coroutine = lua.exec_raw_lua(|raw| raw.state());
        // SAFETY: the coroutine is running, and so is alive.
        Self { coroutine, depth: unsafe { ffi::lua_stackdepth(coroutine) } }
    }
}

impl Vm {
    /// Gives `check` the file and line of each function in the running call, innermost first, until it returns something.
    pub(crate) fn find_caller<R>(&self, mut check: impl FnMut(&str, usize) -> Option<R>) -> Option<R> {
        let top = StackMark::top(&self.lua);
        let start = self.call_start.get();
        let levels = if top.coroutine == start.coroutine { top.depth - start.depth } else { top.depth };
        (0..levels).find_map(|level| {
            // SAFETY: the record is plain data, the level is on the stack, and a function keeps its source's name alive.
            let (source, line) = unsafe {
                let mut info: ffi::lua_Debug = mem::zeroed();
                ffi::lua_getinfo(top.coroutine, level, c"sl".as_ptr(), &mut info);
                (CStr::from_ptr(info.source), info.currentline)
            };
            check(source.to_str().ok()?.strip_prefix('@')?, line as usize)
        })
    }
}
