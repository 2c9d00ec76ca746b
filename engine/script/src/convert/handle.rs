//! How Lua holds a handle to an entity, an attachment or a seat.

use mlua::{LightUserData, Value};
use sim::{Handle, Id};

/// A seat, by its index.
#[derive(Clone, Copy)]
pub(crate) struct SeatId(pub u32);

/// In Lua a handle is a light userdata, which allocates nothing and, as a key, orders a table the same in every VM.
pub(crate) fn handle_value(handle: Handle) -> Value {
    Value::LightUserData(handle_pointer(handle))
}

const _: () = assert!(usize::BITS == 64, "a handle needs all 64 bits of a pointer");

/// Packs a handle into a pointer: eight bits for its kind, and the rest for its id.
pub(crate) fn handle_pointer(handle: Handle) -> LightUserData {
    let (kind, bits) = match handle {
        Handle::Entity(id) => (1, id.bits()),
        Handle::Attachment(id) => (2, id.bits()),
        Handle::Seat(seat) => (3, u64::from(seat) << 32),
    };
    // Luau hashes only the low half of a pointer, so the id's slot is rotated into that half.
    LightUserData(std::ptr::without_provenance_mut((kind << 56 | bits).rotate_left(32) as usize))
}

/// The handle that `value` is, if it is one. This undoes [`handle_pointer`].
pub(crate) fn handle_of(value: &Value) -> Option<Handle> {
    let LightUserData(pointer) = value.as_light_userdata()?;
    let packed = (pointer.addr() as u64).rotate_left(32);
    let kind = packed >> 56;
    let bits = packed & ((1 << 56) - 1);
    match kind {
        1 => Id::from_bits(bits).map(Handle::Entity),
        2 => Id::from_bits(bits).map(Handle::Attachment),
        _ => Some(Handle::Seat((bits >> 32) as u32)),
    }
}
