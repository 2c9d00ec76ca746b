//! Packs and their definitions: RON in, an immutable, checked and linked [`Content`] out.
//!
//! [`Sources`] says where packs are, a [`Library`] finds, orders and parses them, and [`Library::load`] makes the
//! content for the hall or for one mode. Every value keeps the place where it was written until the last step, so
//! any error can point at its cause, and a field added to a struct in `types::kinds` needs no change elsewhere.
//!
//! This crate knows nothing of live state. A reload builds a whole new `Content`.

// The stages, in order. Each imports only from those above it, which `tests/stages.rs` checks.
// The blank lines keep rustfmt from sorting them.
mod common;

mod types;

mod parse;

mod deserialize;

mod tiled;

mod packs;

mod merge;

mod read;

mod check;

mod build;

mod library;

mod tools;

pub use common::{
    Diagnostic, Diagnostics, NOISE, Place, Severity, composed, denoise, for_display, is_direction_control, is_name,
    is_test, limits, local_name, log, name_from, nearest, pack_of, printable, qualify, widen, with_suggestion,
};
pub use library::{Blob, Bundle, Library, Loaded};
pub use packs::{BASE, Files, LIBRARY, Manifest, MemoryFiles, Origin, Pack, Root, Sources, home};
pub use parse::{check_address, check_set, split_address, split_set};
pub use tools::{Number, Operator, Rewrite, Shown, patch};
pub use types::sprite::{Bounds, Clip, ClipId, Clips, ImageCache, Role, Sequence, Sheet};
pub use types::{
    Asset, Colour, Content, DecodedSound, Def, DefId, FIELDS, Family, Link, PackInfo, ScriptUse, Spec, Stat, StatInfo,
    Stats, Template, Text, TextArguments, TextSpan, TextValue, Value, kinds::*, tilemap,
};
