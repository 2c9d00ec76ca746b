//! The numbers that stand in for addresses when tables and coroutines are used as keys.

use std::cell::Cell;

thread_local! {
    static NEXT_NUMBER: Cell<u32> = const { Cell::new(0) };
}

/// Runs `call`. Each table or coroutine that it is the first to use as a key takes its number from `counter`.
///
/// Those numbers decide the order in which such keys are walked. Two keys may have the same one.
#[inline]
pub fn numbering_keys<R>(counter: &Cell<u32>, call: impl FnOnce() -> R) -> R {
    let outer = NEXT_NUMBER.replace(counter.get());
    let result = call();
    counter.set(NEXT_NUMBER.replace(outer));
    result
}

#[unsafe(no_mangle)]
extern "C" fn gloaming_next_key_number() -> u32 {
    NEXT_NUMBER.replace(NEXT_NUMBER.get().wrapping_add(1))
}
