//! Why the world refuses something.

/// Why the world refused something.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// There are as many of something as there can be.
    #[error("the limit of {0} {1} has been reached")]
    Limit(usize, &'static str),
    /// An id names nothing, or something of the wrong kind.
    #[error("`{0}` is not {1}")]
    Not(String, &'static str),
    /// A setup or a written state does not describe a world that could exist.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// Fails unless there is room for one more beside the `count` that there are.
    pub(crate) fn check_room(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count < limit { Ok(()) } else { Err(Self::Limit(limit, what)) }
    }

    /// Fails with `problem` unless `condition` holds.
    pub(crate) fn ensure(condition: bool, problem: &str) -> Result<(), Self> {
        if condition { Ok(()) } else { Err(Self::Invalid(problem.into())) }
    }

    /// The same error, said to be in `place`.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("{place}: {self}"))
    }
}

impl From<space::InvalidState> for Error {
    fn from(cause: space::InvalidState) -> Self {
        Self::Invalid(cause.to_string())
    }
}
