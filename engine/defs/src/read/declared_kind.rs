//! Reading a definition of a kind that a pack declared. It has no struct, so each field is checked against its type.

use crate::{
    deserialize::{LoadError, NodeDeserializer},
    merge::FieldType,
    types::{Colour, Text, Value},
};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

/// Checks that the struct at `from` has exactly `fields`, apart from those that are optional.
pub fn check_fields(fields: &BTreeMap<String, FieldType>, from: NodeDeserializer) -> Result<(), LoadError> {
    let NodeDeserializer { node, context, .. } = from;
    let names: Vec<_> = fields.keys().map(String::as_str).collect();
    // Each key is looked for among all the names, which takes quadratic time.
    context.reporter.charge(names.len() * names.len() / 64, &node.span);
    context.reject_unknown(node, &names, from.excluded_fields());
    for (key, entry) in from.entries()? {
        if let Some(field_type) = fields.get(&**key) {
            from.child(&entry.value).tracked(|value| check_value(field_type, value))?;
        }
    }
    for (name, field_type) in fields {
        let present = node.get(name).is_some_and(|value| !context.is_skipped(value));
        if !present && !matches!(field_type, FieldType::Optional(_)) {
            return Err(LoadError::missing(name));
        }
    }
    Ok(())
}

fn check_value(field_type: &FieldType, from: NodeDeserializer) -> Result<(), LoadError> {
    match field_type {
        FieldType::Number => check_as::<f64>(from),
        FieldType::Whole => check_as::<i32>(from),
        FieldType::Between(least, most) => check_between(*least, *most, from),
        FieldType::Bool => check_as::<bool>(from),
        FieldType::String => check_as::<String>(from),
        FieldType::OneOf(choices) => check_one_of(choices, from),
        FieldType::Text => check_as::<Text>(from),
        FieldType::Colour => check_as::<Colour>(from),
        FieldType::Id => from.link(None).map(drop),
        FieldType::IdOf(kind) => from.link(Some(kind)).map(drop),
        FieldType::Any => check_as::<Value>(from),
        FieldType::List(item_type) => {
            for item in from.items()? {
                item.tracked(|item| check_value(item_type, item))?;
            }
            Ok(())
        }
        FieldType::Map(value_type) => {
            for (_, entry) in from.entries()? {
                from.child(&entry.value).tracked(|value| check_value(value_type, value))?;
            }
            Ok(())
        }
        FieldType::Struct(fields) => check_fields(fields, from),
        FieldType::Optional(_) if from.node.is_none() => Ok(()),
        FieldType::Optional(inner_type) => check_value(inner_type, from),
    }
}

/// Checks that the node can be read as a `T`.
pub fn check_as<T: DeserializeOwned>(from: NodeDeserializer) -> Result<(), LoadError> {
    T::deserialize(from)?;
    Ok(())
}

fn check_between(least: f64, most: f64, from: NodeDeserializer) -> Result<(), LoadError> {
    let number = from.number()?;
    if (least..=most).contains(&number) {
        return Ok(());
    }
    Err(from.node.error(format!("expected a number from {least} to {most}, found {number}")).into())
}

fn check_one_of(choices: &[String], from: NodeDeserializer) -> Result<(), LoadError> {
    let word = from.text("a string")?;
    let choices: Vec<_> = choices.iter().map(String::as_str).collect();
    if choices.contains(&word) {
        return Ok(());
    }
    Err(from.node.error(format!("`{word}` is not a choice here")).choices(word, &choices).into())
}
