//! Converting values between Lua and Rust.

mod give;
mod handle;
mod take;

pub(crate) use give::{Give, read_only};
pub(crate) use handle::{SeatId, handle_of, handle_pointer, handle_value};
pub(crate) use take::{Bounded, Take, kind_of, options, take_entries, take_keyword};
