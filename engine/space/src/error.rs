//! The error for a record that can't be restored.

use std::fmt;

/// A record describes no state that this crate could have been in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidState(pub(crate) &'static str);

impl fmt::Display for InvalidState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for InvalidState {}

/// Fails with `problem` unless `condition` holds.
pub(crate) fn ensure(condition: bool, problem: &'static str) -> Result<(), InvalidState> {
    if condition { Ok(()) } else { Err(InvalidState(problem)) }
}
