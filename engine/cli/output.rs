//! What commands print, and how they end.

use defs::{Diagnostic, Diagnostics, printable};
use serde::Serialize;
use std::{fmt::Display, io::Write, process::ExitCode};

/// How a command ended. Success is exit 0.
pub type Outcome = Result<(), Failure>;

pub enum Failure {
    /// Exit 1: faulty content, a script error or a failed check, which has been reported.
    Reported,
    /// Exit 2: the command line asks for something that makes no sense.
    Usage(String),
    /// Exit 130, as shells have it: Ctrl-C cut the work short.
    Interrupted,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            Self::Reported => ExitCode::FAILURE,
            Self::Interrupted => ExitCode::from(130),
            Self::Usage(why) => {
                note(format_args!("error: {}", printable(&why)));
                ExitCode::from(2)
            }
        }
    }
}

/// Prints a line to stdout. A reader that has gone away, as `head` does, is no error.
pub fn line(text: impl Display) {
    writeln!(anstream::stdout(), "{text}").ok();
}

/// Prints a line to stderr.
pub fn note(text: impl Display) {
    writeln!(anstream::stderr(), "{text}").ok();
}

/// Reports that `path` could not be written.
pub fn failure(path: &std::path::Path, cause: impl Display) -> Failure {
    note(format_args!("error: {}", printable(&format!("{}: {cause}", path.display()))));
    Failure::Reported
}

/// Prints the one value that `--json` puts on stdout.
pub fn json(value: &impl Serialize) {
    line(serde_json::to_string(value).expect("reports have only string keys"));
}

/// Prints each diagnostic to stderr with its excerpt, and fails if any is an error.
pub fn diagnostics(found: &Diagnostics) -> Outcome {
    found.iter().map(Diagnostic::render).for_each(|text| note(format_args!("{text}\n")));
    if found.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}
