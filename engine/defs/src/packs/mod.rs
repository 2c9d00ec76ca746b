//! Finds packs in folders, zips and memory, parses their files, and puts them in load order.

mod archive;
mod duplicates;
mod files;
mod listing;
mod manifest;
mod order;
mod pack;
mod plan;
mod queue;
mod sources;

pub use files::Files;
pub use manifest::{BASE, LIBRARY, Manifest};
pub use pack::Pack;
pub use sources::{MemoryFiles, Origin, Root, Sources, home};

pub(crate) use archive::{LEGACY_NAMES, LEGACY_NAMES_HELP};
pub(crate) use duplicates::{choose_versions, duplicate_diagnostic};
pub(crate) use manifest::check_id;
pub(crate) use order::{Packs, left_out_warning, load_order, switch_on};
pub(crate) use pack::read_scripts;
pub(crate) use plan::{BuildPlan, DecodeCache};
