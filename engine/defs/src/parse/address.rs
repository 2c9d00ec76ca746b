//! Addresses such as `night:bat.hp`, and the `--set` that gives one a value.

use super::{node::Node, parser::parse_value};
use crate::common::{Author, Reporter, SourceFile, Span, limits, pack_of};
use std::ops::Range;

/// The bytes of the id and of each key after it. A key with a dot in it goes in double quotes.
pub fn split_address(address: &str) -> Result<Vec<Range<usize>>, String> {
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
    split_address(address).map(drop)
}

/// Checks that `set` is shaped like `pack:name.field=VALUE`.
pub fn check_set(set: &str) -> Result<(), String> {
    set_parts(set).map(drop)
}

/// What stands before and after the `=` of `ADDRESS=VALUE`. One in a quoted key, such as a map's `"="`, is not it.
pub fn split_set(set: &str) -> Option<(&str, &str)> {
    let mut quoted = false;
    let (at, _) = set.char_indices().find(|&(_, letter)| {
        quoted ^= letter == '"';
        letter == '=' && !quoted
    })?;
    Some((set[..at].trim_end(), &set[at + 1..]))
}

/// The parts of the address, and the byte at which the value starts.
fn set_parts(set: &str) -> Result<(Vec<Range<usize>>, usize), String> {
    let (address, value) = split_set(set).ok_or("write it as `pack:name.field=VALUE`")?;
    match split_address(address)? {
        parts if parts.len() > 1 => Ok((parts, set.len() - value.len())),
        _ => Err(format!("name a field of `{address}`, as in `{address}.hp=12`")),
    }
}

/// A `--set`, as the patch that it stands for.
#[derive(Clone)]
pub struct SetOption {
    pub id: Span,
    pub fields: Node,
}

impl SetOption {
    pub fn parse(set: &str, reporter: &Reporter) -> Option<Self> {
        // Bare names in the value resolve in the pack that is being changed.
        let file = SourceFile::new(Author::CommandLine, pack_of(set), "", "--set".into(), set);
        let (parts, value) = set_parts(&file.text).map_err(|why| reporter.add(file.line(1).error(why))).ok()?;
        let mut spans = parts.into_iter().map(|part| file.span(part));
        let id = spans.next()?;
        let fields =
            spans.rfold(parse_value(&file, value, reporter)?, |inner, key| Node::entry(key.text(), key.clone(), inner));
        Some(Self { id, fields })
    }

    /// As it was given.
    pub fn text(&self) -> &str {
        &self.id.file.text
    }
}
