//! Luau, built so that a script gives the same result on every machine. It knows nothing of the engine.
//!
//! The build script compiles Luau's own sources, unchanged, with `include/portable.h` read before each. That sends
//! whatever would depend on the C library, the locale, the processor or an address to the functions here. mlua then
//! links to this build in place of its own.

#![expect(unsafe_code, reason = "Luau calls these functions from C++")]

mod format;
mod keys;
mod maths;
mod parse;

pub use format::format;
pub use keys::numbering_keys;

use std::{ffi::c_int, sync::Once};

/// What the interrupt is called with just before Luau raises an error for lack of memory. It must not raise its own.
pub const OUT_OF_MEMORY: c_int = -2;

/// Sets Luau's switches, which all states share. Call it before making a state.
pub fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        // Without this, `math.noise` casts numbers that may not fit to integers.
        // SAFETY: no state exists yet that could be reading the switch.
        let found = unsafe { mlua_sys::luau_setfflag(c"FixMathNoisePrecision".as_ptr(), 1) };
        assert!(found != 0, "this version of Luau has the switch");
    });
}
