//! Addresses such as `night:bat.hp`, and the `--set` that gives one a value.

use crate::{
    diagnostic::Report,
    limits,
    node::Node,
    parse,
    span::{Author, File, Span},
};
use std::ops::Range;

/// The bytes of the id and of each key after it. A key with a dot in it goes in double quotes.
pub fn split(address: &str) -> Result<Vec<Range<usize>>, String> {
    let (mut parts, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, letter) in address.char_indices().chain([(address.len(), '.')]) {
        quoted ^= letter == '"';
        if letter == '.' && !quoted {
            let trim = usize::from(address[start..at].starts_with('"') && address[start..at].ends_with('"'));
            parts.push(start + trim..at - trim);
            start = at + 1;
        }
    }
    if quoted || parts.iter().any(Range::is_empty) || !address[parts[0].clone()].contains(':') {
        return Err(format!("`{address}` is not an address: write `pack:name.field`"));
    }
    if parts.len() > limits::NESTING {
        return Err(format!("this address is deeper than the nesting limit of {}", limits::NESTING));
    }
    Ok(parts)
}

/// Checks that `address` is shaped like `pack:name`, with any number of `.key` after it.
pub fn check_address(address: &str) -> Result<(), String> {
    split(address).map(drop)
}

/// Checks that `set` is shaped like `pack:name.field=VALUE`.
pub fn check_set(set: &str) -> Result<(), String> {
    split_set(set).map(drop)
}

/// The parts of the address, and the byte at which the value starts.
fn split_set(set: &str) -> Result<(Vec<Range<usize>>, usize), String> {
    let (address, _) = set.split_once('=').ok_or("write it as `pack:name.field=VALUE`")?;
    match split(address.trim_end())? {
        parts if parts.len() > 1 => Ok((parts, address.len() + 1)),
        _ => Err(format!("name a field of `{address}`, as in `{address}.hp=12`")),
    }
}

/// A `--set`, as the patch that it stands for.
#[derive(Clone)]
pub struct Set {
    pub id: Span,
    pub fields: Node,
}

impl Set {
    pub fn parse(set: &str, report: &Report) -> Option<Self> {
        // Bare names in the value resolve in the pack that is being changed.
        let pack = set.split(':').next().unwrap_or_default();
        let file = File::new(Author::CommandLine, pack, "", "--set".into(), set);
        let (parts, value) = split_set(&file.text).map_err(|why| report.add(file.line(1).error(why))).ok()?;
        let mut spans = parts.into_iter().map(|part| file.span(part));
        let id = spans.next()?;
        let fields =
            spans.rfold(parse::value(&file, value, report)?, |inner, key| Node::entry(key.text(), key.clone(), inner));
        Some(Self { id, fields })
    }
}
