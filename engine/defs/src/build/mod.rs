//! Runs `merge`, `read` and `check` to make one content, and finds the pack to blame for each error.

mod assemble;
mod blame;

pub(crate) use assemble::{BuildOutput, build};
pub(crate) use blame::remove_culprits;
