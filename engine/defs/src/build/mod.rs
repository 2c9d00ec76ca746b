//! Runs `merge`, `read` and `check` to make one content, and finds the pack to blame for each error.

mod assemble;
mod blame;
mod roster;
mod weight;

pub(crate) use assemble::{BuildOutput, build, try_out};
pub(crate) use blame::Blame;
