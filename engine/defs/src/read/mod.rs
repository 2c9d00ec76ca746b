//! Reads each merged tree into a typed definition, resolving its ids and paths and working out its levels.

mod clips;
mod declared_kind;
mod defaults;
mod definition;
mod levels;
mod map;
mod pack_file;
mod resolver;
mod sheet;

pub(crate) use defaults::default_at;
pub(crate) use definition::read_def;
pub(crate) use resolver::Resolver;
