//! Packs and their definitions: RON in, an immutable, checked and linked [`Content`] out.
//!
//! This crate knows nothing of live state. A reload builds a whole new `Content`.

mod content;
mod kinds;
mod stat;
mod value;

pub use content::{Content, Def, DefId, Family, Link, PackInfo, ScriptUse, Spec};
pub use kinds::*;
pub use stat::{Stat, StatInfo, Stats};
pub use value::{Colour, Text, Value};
