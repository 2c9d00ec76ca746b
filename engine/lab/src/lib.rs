//! Batches of bot matches and their statistics. It knows nothing of the window.

mod run;
mod summary;
mod testing;

pub use run::{Batch, Run, ScriptError};
pub use summary::{Figure, Summary};
pub use testing::{Suite, Verdict};
