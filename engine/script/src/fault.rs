//! A script's failure, traced to its file and line.

use crate::sandbox::{MEMORY, PRELUDE};
use defs::{Content, Diagnostic, printable, with_suggestion};
use mlua::{Error, Function};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const LONGEST_MESSAGE: usize = 500;

/// Why a script was switched off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The pack that runs the script, though the file may be the library's.
    pub pack: Arc<str>,
    /// A key of [`Content::scripts`].
    pub file: Arc<str>,
    /// From 1.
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
        let (file, line) = whole
            .lines()
            .find_map(|text| place(content, text.trim_start_matches(['\t', '>'])))
            .map_or((file.clone(), line), |(file, line, _)| (file, line));

        let mut message = whole.split("\nstack traceback:").next().unwrap_or_default();
        while let Some((_, _, rest)) = place(content, message).or_else(|| own_place(message)) {
            message = rest.trim_start();
        }
        let message = match message {
            "attempt to modify a readonly table" => {
                "globals, `world`, definitions and a file's own tables can't be changed: keep what changes in `self.state`"
                    .into()
            }
            // All that Lua can say of one is its address, which differs from run to run.
            _ if message.starts_with("table: 0x") => "`error` was given a table: give it a string".into(),
            _ if message.contains("not enough memory") => {
                format!("scripts passed the memory limit of {} MiB", MEMORY >> 20)
            }
            _ => printable(&message.trim_end().chars().take(LONGEST_MESSAGE).collect::<String>()),
        };
        Self { pack: pack.clone(), file, line, message }
    }
}

/// Splits `file:line: rest`, where the file is one of the content's. Luau cuts the front off a long name.
fn place<'a>(content: &Content, text: &'a str) -> Option<(Arc<str>, u32, &'a str)> {
    let (name, line, rest) = split(text)?;
    let file = match name.strip_prefix("...") {
        Some(end) => content.scripts.keys().find(|file| file.ends_with(end))?,
        None => content.scripts.get_key_value(name)?.0,
    };
    Some((file.clone(), line, rest))
}

/// The same for the engine's own Lua, which means nothing to a modder.
fn own_place(text: &str) -> Option<(Arc<str>, u32, &str)> {
    split(text).filter(|place| place.0 == PRELUDE).map(|(name, line, rest)| (name.into(), line, rest))
}

fn split(text: &str) -> Option<(&str, u32, &str)> {
    let (name, rest) = text.split_once(':')?;
    let (line, rest) = rest.split_once(':').unwrap_or((rest, ""));
    Some((name, line.parse().ok()?, rest))
}

/// An error for a name that is not among `known`, with the nearest that is.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let name: String = name.chars().take(80).collect();
    Error::runtime(with_suggestion(format!("there is no {what} `{name}`"), &name, known))
}

/// The line on which `function` begins.
pub(crate) fn first_line(function: &Function) -> u32 {
    function.info().line_defined.unwrap_or(1) as u32
}
