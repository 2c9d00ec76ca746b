//! Packs and their definitions: RON in, an immutable, checked and linked [`Content`] out.
//!
//! [`Sources`] says where packs are, a [`Library`] finds, orders and parses them, and [`Library::load`] makes the
//! content for the hall or for one mode. Every value keeps the place where it was written until the last step, so
//! any error can point at its cause, and a field added to a struct in `kinds` needs no change here.
//!
//! This crate knows nothing of live state. A reload builds a whole new `Content`.

// What comes out.
mod asset;
mod bundle;
mod content;
mod diagnostic;
mod diff;
mod fields;
mod kinds;
pub mod limits;
mod names;
mod numbers;
pub mod patch;
mod show;
mod stat;
mod value;

// From the disk to trees.
mod address;
mod blame;
mod files;
mod library;
mod node;
mod order;
mod pack;
mod parse;
mod sources;
mod span;

// Inheriting and patching.
mod conflict;
mod draft;
mod merge;
mod schema;

// From trees to structs.
mod build;
mod checks;
mod defaults;
mod fault;
mod levels;
mod lints;
mod own_kind;
mod reader;
mod reading;
mod recording;
mod request;
mod scope;

pub use address::{check_address, check_set, split_address, split_set};
pub use asset::Asset;
pub use bundle::{Blob, Bundle};
pub use content::{Content, Def, DefId, Family, Link, PackInfo, ScriptUse, Spec};
pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity, log, printable};
pub use fields::FIELDS;
pub use files::Files;
pub use kinds::*;
pub use library::{Library, Loaded};
pub use names::{name_from, nearest, pack_of, qualify, with_suggestion};
pub use numbers::{Number, Operator, Rewrite};
pub use pack::{BASE, LIBRARY, Manifest, Pack, is_test};
pub use recording::Recording;
pub use show::Shown;
pub use sources::{MemoryFiles, Origin, Root, Sources, home};
pub use stat::{Stat, StatInfo, Stats};
pub use value::{Colour, Text, Value};
