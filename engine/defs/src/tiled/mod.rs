//! Parses the files that the Tiled editor saves. Its XML and its JSON both become the structs of [`document`].

mod cells;
pub(crate) mod document;
mod element;
mod properties;
mod xml;

pub(crate) use properties::{PropertyList, parse_colour};

use crate::{
    common::{SourceFile, limits},
    deserialize::LoadError,
};
use element::Element;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// What a whole file can hold.
pub(crate) trait Document: DeserializeOwned {
    /// The name of its XML element, which is also what Tiled calls it.
    const NAME: &str;

    /// Reads it from that element.
    fn from_xml(element: &Element) -> Result<Self, Fault>;
}

/// Something wrong with an XML file, and the byte at which it is.
pub(crate) struct Fault(usize, String);

/// Parses `file`, which is XML or JSON whatever its name says.
pub(crate) fn parse<T: Document>(file: &Arc<SourceFile>) -> Result<T, LoadError> {
    let complaint = format!("`{}` can't be read as a Tiled {}", file.path, T::NAME);
    let parsed = match file.text.trim_start().chars().next() {
        Some('<') => parse_xml(&file.text),
        Some('{') => parse_json(file),
        Some(_) => Err(Fault(0, "it is neither XML nor JSON".into())),
        None => Err(Fault(0, "it is empty".into())),
    };
    parsed.map_err(|Fault(at, why)| {
        let at = file.text.floor_char_boundary(at);
        file.span(at..at).error(format!("{complaint}: {why}")).into()
    })
}

fn parse_xml<T: Document>(text: &str) -> Result<T, Fault> {
    let root = Element::parse(text)?;
    if root.name != T::NAME {
        return Err(root.fault(format!("it holds a <{}>", root.name)));
    }
    T::from_xml(&root)
}

fn parse_json<T: Document>(file: &Arc<SourceFile>) -> Result<T, Fault> {
    if file.text.matches(['{', '[']).count() > limits::TILED_ELEMENTS {
        return Err(too_many_elements(0));
    }
    serde_json::from_str(&file.text).map_err(|error| {
        let line_start: usize =
            file.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let message = error.to_string();
        let why = message.rsplit_once(" at line ").map_or(&*message, |(why, _)| why);
        Fault(line_start + error.column().saturating_sub(1), format!("{why:.200}"))
    })
}

fn too_many_elements(at: usize) -> Fault {
    Fault(at, format!("it has more than the limit of {} elements", limits::TILED_ELEMENTS))
}
