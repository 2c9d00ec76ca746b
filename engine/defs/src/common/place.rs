//! A position in a file, as the user is shown it.

use super::terminal::printable;
use serde::Serialize;
use std::{fmt, ops::Range, sync::Arc};

/// Somewhere in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    /// The pack that holds the file, if one does.
    pub pack: Option<Arc<str>>,
    /// The path that the user would open.
    pub file: String,
    /// The line, counting from 1.
    pub line: usize,
    /// The column in characters, counting from 1.
    pub column: usize,
    /// The text of the line, and the bytes of it to underline.
    #[serde(skip)]
    pub(crate) excerpt: Option<(String, Range<usize>)>,
}

impl Place {
    /// The whole of a file or a folder.
    pub fn whole(file: impl Into<String>) -> Self {
        Self { pack: None, file: file.into(), line: 1, column: 1, excerpt: None }
    }

    /// The place of an error in an argument that the user typed.
    pub(crate) fn command_line() -> Self {
        Self::whole("the command line")
    }

    /// The line that it is on, or nothing for a whole file.
    pub fn excerpt(&self) -> &str {
        self.excerpt.as_ref().map_or("", |(line, _)| line)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}
