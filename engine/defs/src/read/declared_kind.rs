//! The types that a pack gives the fields of a kind of its own.

use crate::{
    deserialize::{LoadError, NodeDeserializer, ReadAs},
    merge::FieldType,
    types::{Colour, Text, Value},
};
use serde::Deserialize;
use std::collections::BTreeMap;

impl FieldType {
    fn check(&self, reader: NodeDeserializer) -> Result<(), LoadError> {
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
            Self::List(of) => reader.items()?.try_for_each(|item| item.tracked(|item| of.check(item))),
            Self::Map(of) => {
                reader.entries()?.try_for_each(|(_, entry)| reader.child(&entry.value).tracked(|value| of.check(value)))
            }
            Self::Struct(fields) => check_fields(fields, reader),
            Self::Optional(_) if reader.node.is_none() => Ok(()),
            Self::Optional(of) => of.check(reader),
        }
    }
}

pub fn check_fields(fields: &BTreeMap<String, FieldType>, reader: NodeDeserializer) -> Result<(), LoadError> {
    let names: Vec<_> = fields.keys().map(String::as_str).collect();
    reader.context.reporter.charge(names.len() * names.len() / 64, &reader.node.span);
    reader.context.reject_unknown(
        reader.node,
        &names,
        if let ReadAs::AllFieldsExcept(others) = reader.read_as { others } else { &[] },
    );
    for (of, entry) in reader.entries()?.filter_map(|(key, entry)| Some((fields.get(&**key)?, entry))) {
        reader.child(&entry.value).tracked(|value| of.check(value))?;
    }
    let present = |name: &str| reader.node.get(name).is_some_and(|value| !reader.context.is_skipped(value));
    match fields.iter().find(|(name, of)| !matches!(of, FieldType::Optional(_)) && !present(name)) {
        Some((name, _)) => Err(LoadError::missing(name)),
        None => Ok(()),
    }
}
