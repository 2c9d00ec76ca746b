//! Addresses such as `night:bat.hp`, and the `--set` that gives one a value.

use super::{node::Node, parser::parse_value};
use crate::common::{Author, Reporter, SourceFile, Span, limits, pack_of};
use std::ops::Range;

/// The bytes of the id and of each key after it. A key with a dot in it goes in double quotes.
pub fn split_address(address: &str) -> Result<Vec<Range<usize>>, String> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut quoted = false;
    // An extra dot at the end closes the last part.
    for (offset, letter) in address.char_indices().chain([(address.len(), '.')]) {
        if letter == '"' {
            quoted = !quoted;
        } else if letter == '.' && !quoted {
            let part = &address[start..offset];
            let has_quotes = part.starts_with('"') && part.ends_with('"');
            parts.push(if has_quotes { start + 1..offset - 1 } else { start..offset });
            start = offset + 1;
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

/// What stands before and after the `=` of `ADDRESS=VALUE`. An `=` in a quoted key, such as `"="`, is skipped.
pub fn split_set(set: &str) -> Option<(&str, &str)> {
    let mut quoted = false;
    for (offset, letter) in set.char_indices() {
        if letter == '"' {
            quoted = !quoted;
        } else if letter == '=' && !quoted {
            return Some((set[..offset].trim_end(), &set[offset + 1..]));
        }
    }
    None
}

/// The parts of the address, and the byte at which the value starts.
fn set_parts(set: &str) -> Result<(Vec<Range<usize>>, usize), String> {
    let (address, value) = split_set(set).ok_or("write it as `pack:name.field=VALUE`")?;
    let parts = split_address(address)?;
    if parts.len() < 2 {
        return Err(format!("name a field of `{address}`, as in `{address}.hp=12`"));
    }
    Ok((parts, set.len() - value.len()))
}

/// A `--set`, as the patch that it stands for.
#[derive(Clone)]
pub struct SetOption {
    pub id: Span,
    pub fields: Node,
}

impl SetOption {
    pub fn parse(set: &str, reporter: &Reporter) -> Option<Self> {
        // Unqualified names in the value resolve in the pack that is being changed.
        let file = SourceFile::new(Author::CommandLine, pack_of(set), "", "--set".into(), set);
        let (parts, value_start) = match set_parts(&file.text) {
            Ok(split) => split,
            Err(why) => {
                reporter.add(file.line(1).error(why));
                return None;
            }
        };
        let (id, keys) = parts.split_first()?;
        // `a.b=1` becomes `(a: (b: 1))`, which is built from the inside out.
        let mut fields = parse_value(&file, value_start, reporter)?;
        for key in keys.iter().rev() {
            let key = file.span(key.clone());
            fields = Node::entry(key.text(), key.clone(), fields);
        }
        Some(Self { id: file.span(id.clone()), fields })
    }

    /// The `ADDRESS=VALUE` as it was given.
    pub fn text(&self) -> &str {
        &self.id.file.text
    }
}
