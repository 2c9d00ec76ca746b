//! XML as a tree, of limited size and depth.

use super::{Fault, too_many_elements};
use crate::common::limits;
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};
use std::{fmt::Display, str::FromStr};

#[derive(Default)]
pub struct Element {
    pub name: String,
    /// The byte at which it starts.
    pub start: usize,
    pub text: String,
    pub children: Vec<Element>,
    /// The `gid` of each `<tile>` in a `<data>` or a `<chunk>`. There may be millions, so they are not children.
    pub gids: Vec<u32>,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// The outermost element of `text`.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        let mut count = 0;
        loop {
            let start = reader.buffer_position() as usize;
            let damaged = |why: &dyn Display| Fault(start, format!("{:.200}", why.to_string()));
            let event = reader.read_event().map_err(|why| damaged(&why))?;
            let end = reader.buffer_position() as usize;
            match (event, open.last_mut()) {
                (Event::Start(tag), _) => {
                    if open.len() == limits::NESTING {
                        return Err(damaged(&format!("it nests past the limit of {}", limits::NESTING)));
                    }
                    open.push(Self::open(&tag, start).map_err(|why| damaged(&why))?);
                }
                (Event::End(_), Some(_)) => {
                    let element = open.pop().expect("one is open");
                    let Some(parent) = open.last_mut() else { return Ok(element) };
                    if element.name == "tile" && matches!(&*parent.name, "data" | "chunk") {
                        parent.gids.push(element.or_default("gid")?);
                    } else {
                        parent.children.push(element);
                        count += 1;
                    }
                }
                (Event::Text(_) | Event::GeneralRef(_), Some(element)) => {
                    element.text += &unescape(&text[start..end]).map_err(|why| damaged(&why))?;
                }
                (Event::CData(data), Some(element)) => element.text += &String::from_utf8_lossy(&data),
                (Event::Eof, _) => return Err(damaged(&"it ends too soon")),
                _ => {}
            }
            if count > limits::TILED_ELEMENTS {
                return Err(too_many_elements(start));
            }
        }
    }

    fn open(tag: &BytesStart, start: usize) -> Result<Self, quick_xml::Error> {
        /// Tiled writes about twenty at most.
        const MOST_ATTRIBUTES: usize = 64;
        let mut attributes = Vec::new();
        for attribute in tag.attributes().take(MOST_ATTRIBUTES) {
            let attribute = attribute?;
            let name = String::from_utf8_lossy(attribute.key.as_ref()).into();
            attributes.push((name, attribute.normalized_value(XmlVersion::Implicit1_0)?.into()));
        }
        Ok(Self { name: String::from_utf8_lossy(tag.name().as_ref()).into(), start, attributes, ..Self::default() })
    }

    pub fn fault(&self, why: String) -> Fault {
        Fault(self.start, why)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// An attribute's text, which is empty if it has none.
    pub fn string(&self, name: &str) -> String {
        self.attribute(name).unwrap_or_default().into()
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>, Fault> {
        let parse = |text: &str| text.parse().map_err(|_| self.fault(format!("`{name}` can't be `{text:.20}`")));
        self.attribute(name).map(parse).transpose()
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T, Fault> {
        self.optional(name)?.ok_or_else(|| self.fault(format!("a <{}> needs `{name}`", self.name)))
    }

    pub fn or_default<T: FromStr + Default>(&self, name: &str) -> Result<T, Fault> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.attribute(name).map(|text| !matches!(text, "0" | "false"))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// What `read` makes of each child called `name`.
    pub fn each<T>(&self, name: &str, read: impl Fn(&Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.children.iter().filter(|child| child.name == name).map(read).collect()
    }
}
