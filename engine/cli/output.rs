//! What commands print, and how they end.

use defs::{Diagnostics, printable};
pub use lab::count;
use serde::Serialize;
use std::{
    fmt::Display,
    io::{ErrorKind, Write},
    path::Path,
    process::{self, ExitCode},
};

/// How a command ended. Success is exit 0.
pub type CommandResult = Result<(), Failure>;

pub enum Failure {
    /// Exit 1: faulty content, a script error or a failed check, which has been reported.
    Reported,
    /// Exit 1: the packs have this many errors. Each has been shown, but the last line has not summed them up yet.
    Faulty(usize),
    /// Exit 2: the command line asks for something that makes no sense.
    Usage(String),
    /// Exit 130, as shells have it: Ctrl-C cut the work short.
    Interrupted,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            Self::Reported => ExitCode::FAILURE,
            Self::Faulty(errors) => {
                error(format_args!("the packs have {}", count(errors, "error")));
                ExitCode::FAILURE
            }
            Self::Interrupted => ExitCode::from(130),
            Self::Usage(why) => {
                error(why);
                ExitCode::from(2)
            }
        }
    }
}

/// Prints a line to stdout. A reader that has gone away, as `head` does, is no error.
pub fn line(text: impl Display) {
    if let Err(cause) = writeln!(anstream::stdout(), "{text}")
        && cause.kind() != ErrorKind::BrokenPipe
    {
        error(format_args!("the output can't be written: {cause}"));
        process::exit(1);
    }
}

/// Prints a line for a person to read. It goes to stdout, or to stderr if stdout is kept for `--json`.
pub fn remark(json: bool, text: &str) {
    if json { note(printable(text)) } else { line(printable(text)) }
}

/// Prints a line to stderr.
pub fn note(text: impl Display) {
    writeln!(anstream::stderr(), "{text}").ok();
}

/// Reports why the command has failed.
pub fn error(why: impl Display) -> Failure {
    note(format_args!("error: {}", printable(&why.to_string())));
    Failure::Reported
}

/// Reports what is wrong with the file at `path`.
pub fn file_error(path: &Path, cause: impl Display) -> Failure {
    error(format_args!("{}: {cause}", path.display()))
}

/// Reports something that does not fail the command.
pub fn warning(what: impl Display) {
    note(format_args!("warning: {}", printable(&what.to_string())));
}

/// Prints the one value that `--json` puts on stdout.
pub fn json(value: &impl Serialize) {
    line(serde_json::to_string(value).expect("reports have only string keys"));
}

/// Prints each diagnostic to stderr with its excerpt, and fails if any is an error.
pub fn diagnostics(found: &Diagnostics) -> CommandResult {
    for diagnostic in found.iter() {
        note(format_args!("{}\n", diagnostic.render()));
    }
    if found.has_errors() { Err(Failure::Faulty(found.errors().count())) } else { Ok(()) }
}
