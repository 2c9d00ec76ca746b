//! A script's failure, traced to its file and line.

use crate::sandbox::{MEMORY_LIMIT, PRELUDE};
use defs::{Content, Diagnostic, printable, with_suggestion};
use mlua::{Error, Function};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_MESSAGE_CHARS: usize = 500;

/// Why a script was switched off, or a map could not be started whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The pack that runs the script, though the file may be the library's.
    pub pack: Arc<str>,
    /// A key of [`Content::scripts`], or the id of the map.
    pub file: Arc<str>,
    /// Lines count from 1.
    pub line: u32,
    /// The cause, on one line.
    pub message: String,
}

impl Fault {
    /// The fault as an error at its place in the real file.
    pub fn diagnostic(&self, content: &Content) -> Diagnostic {
        content.script_error(&self.file, self.line as usize, &self.message)
    }

    /// Blames the innermost line of content that `error` mentions, or else `line` of `file`.
    pub(crate) fn new(content: &Content, error: &Error, pack: &Arc<str>, file: &Arc<str>, line: u32) -> Self {
        let whole = error.to_string();
        let whole = whole.trim_start_matches("runtime error: ").trim_start_matches("syntax error: ");
        let mentioned = whole.lines().find_map(|text| script_location(content, text.trim_start_matches(['\t', '>'])));
        let message = whole.split("\nstack traceback:").next().unwrap_or_default();
        let message = without_locations(content, message);
        let message = match message {
            "attempt to modify a readonly table" => {
                "globals, `world`, definitions and a file's own tables can't be changed: keep what changes in `self.state`"
                    .into()
            }
            "table" if whole.starts_with("table") => "`error` was given a table: give it a string".into(),
            _ if message.contains("not enough memory") => {
                format!("scripts passed the memory limit of {} MiB", MEMORY_LIMIT >> 20)
            }
            _ => printable(&message.trim_end().chars().take(MAX_MESSAGE_CHARS).collect::<String>()),
        };
        match mentioned {
            Some(Location { file, line, .. }) => Self { pack: pack.clone(), file, line, message },
            None => Self { pack: pack.clone(), file: file.clone(), line, message },
        }
    }
}

/// The `file:line:` at the start of an error's text, and the text that follows it.
struct Location<'a> {
    file: Arc<str>,
    line: u32,
    rest: &'a str,
}

/// The location that `text` starts with, whatever its file.
fn parse_location(text: &str) -> Option<Location<'_>> {
    let (file, rest) = text.split_once(':')?;
    let (line, rest) = rest.split_once(':').unwrap_or((rest, ""));
    let line = line.parse().ok()?;
    Some(Location { file: file.into(), line, rest })
}

/// The location that `text` starts with, if it is in one of the content's scripts.
fn script_location<'a>(content: &Content, text: &'a str) -> Option<Location<'a>> {
    let location = parse_location(text)?;
    // Luau replaces the start of a long name with dots.
    let file = match location.file.strip_prefix("...") {
        Some(end) => content.scripts.keys().find(|file| file.ends_with(end))?,
        None => content.scripts.get_key_value(&*location.file).map(|(file, _)| file)?,
    };
    Some(Location { file: file.clone(), ..location })
}

/// The location that `text` starts with, if it is in the engine's own Lua, which means nothing to a modder.
fn prelude_location(text: &str) -> Option<Location<'_>> {
    parse_location(text).filter(|location| *location.file == *PRELUDE)
}

/// Strips the locations from the start of `message`. An error that is raised again gains one each time.
fn without_locations<'a>(content: &Content, mut message: &'a str) -> &'a str {
    while let Some(location) = script_location(content, message).or_else(|| prelude_location(message)) {
        message = location.rest.trim_start();
    }
    message
}

/// An error for a name that is not among `known`, which suggests the nearest name that is.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let name: String = name.chars().take(80).collect();
    Error::runtime(with_suggestion(format!("there is no {what} `{name}`"), &name, known))
}

/// The line on which `function` begins.
pub(crate) fn first_line(function: &Function) -> u32 {
    function.info().line_defined.unwrap_or(1) as u32
}
