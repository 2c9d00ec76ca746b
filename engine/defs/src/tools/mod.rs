//! What the command line and the tuning tools ask of a library: explaining a value, listing and rewriting numbers, and
//! writing patches.

mod numbers;
pub mod patch;
mod rewrite;
mod show;

pub use numbers::{Number, Operator};
pub use rewrite::Rewrite;
pub use show::Shown;
