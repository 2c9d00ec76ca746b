//! The way into the crate: a [`Library`] holds the parsed packs, and builds the content for each mode.

mod bundle;
mod check;
mod load;
mod open;

pub use bundle::{Blob, Bundle};
pub use load::Loaded;
pub use open::Library;
