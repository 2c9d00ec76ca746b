//! The types that a pack gives the fields of a kind of its own.

use crate::{
    Colour, Text, Value,
    fault::Fault,
    reader::{Reader, Role},
};
use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;

/// The fields of `Kind`.
#[derive(Deserialize)]
pub struct KindDef {
    /// The word that its definitions start with.
    pub kind: String,
    pub fields: BTreeMap<String, Type>,
    /// These are taken from the tree, which knows where each was written.
    #[serde(default, rename = "defaults")]
    _defaults: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
pub enum Type {
    Number,
    Whole,
    Between(f64, f64),
    Bool,
    String,
    OneOf(Vec<String>),
    Text,
    Colour,
    Id,
    IdOf(String),
    Any,
    List(Box<Type>),
    Map(Box<Type>),
    Struct(BTreeMap<String, Type>),
    Optional(Box<Type>),
}

impl Type {
    fn check(&self, reader: Reader) -> Result<(), Fault> {
        match self {
            Self::Number => reader.number().map(drop),
            Self::Whole => i32::deserialize(reader).map(drop),
            Self::Between(least, most) => match reader.number()? {
                number if (*least..=*most).contains(&number) => Ok(()),
                number => {
                    Err(reader.node.error(format!("expected a number from {least} to {most}, found {number}")).into())
                }
            },
            Self::Bool => bool::deserialize(reader).map(drop),
            Self::String => reader.text("a string").map(drop),
            Self::OneOf(choices) => {
                let choices: Vec<_> = choices.iter().map(String::as_str).collect();
                match reader.text("a string")? {
                    word if choices.contains(&word) => Ok(()),
                    word => {
                        Err(reader.node.error(format!("`{word}` is not a choice here")).choices(word, &choices).into())
                    }
                }
            }
            Self::Text => Text::deserialize(reader).map(drop),
            Self::Colour => Colour::deserialize(reader).map(drop),
            Self::Id => reader.link(None).map(drop),
            Self::IdOf(kind) => reader.link(Some(kind)).map(drop),
            Self::Any => Value::deserialize(reader).map(drop),
            Self::List(of) => reader.items()?.try_for_each(|item| item.within(|item| of.check(item))),
            Self::Map(of) => {
                reader.entries()?.try_for_each(|(_, entry)| reader.to(&entry.value).within(|value| of.check(value)))
            }
            Self::Struct(fields) => check_fields(fields, reader),
            Self::Optional(_) if reader.node.is_none() => Ok(()),
            Self::Optional(of) => of.check(reader),
        }
    }
}

pub fn check_fields(fields: &BTreeMap<String, Type>, reader: Reader) -> Result<(), Fault> {
    let names: Vec<_> = fields.keys().map(String::as_str).collect();
    reader.reading.report.spend(names.len() * names.len() / 64, &reader.node.at);
    reader.reading.reject_unknown(reader.node, &names, if let Role::Rest(others) = reader.role { others } else { &[] });
    for (of, entry) in reader.entries()?.filter_map(|(key, entry)| Some((fields.get(&**key)?, entry))) {
        reader.to(&entry.value).within(|value| of.check(value))?;
    }
    let present = |name: &str| reader.node.get(name).is_some_and(|value| !reader.reading.is_set_aside(value));
    match fields.iter().find(|(name, of)| !matches!(of, Type::Optional(_)) && !present(name)) {
        Some((name, _)) => Err(Fault::missing(name)),
        None => Ok(()),
    }
}
