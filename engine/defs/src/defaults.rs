//! The value of a field that nobody wrote, which is the default in its Rust struct.

use crate::{
    FIELDS, Value,
    node::{Node, Shape, tidy},
    reading::{Mark, Reading},
};
use serde_json::Value as Json;

/// The default of what `keys` lead to in a definition of `family`, if it has one.
pub fn at(family: &str, keys: &[&str]) -> Option<Value> {
    plain(&keys.iter().fold(&FIELDS["properties"][family], |field, key| inner(field, key))["default"])
}

/// Gives a value to each `Times` and `Plus` still waiting in `node`, a definition of `family`.
pub fn settle(node: &Node, family: &str, reading: &Reading) {
    descend(node, &FIELDS["properties"][family], reading);
}

fn descend(node: &Node, field: &Json, reading: &Reading) {
    match &node.shape {
        _ if field.is_null() => {}
        Shape::Change { times, plus } => {
            if let Some(Value::Number(default)) = plain(&field["default"]) {
                reading.mark(node, Mark::Number(tidy(default * times + plus)));
            }
        }
        Shape::List(items) => items.iter().for_each(|item| descend(item, &shape_of(field)["items"], reading)),
        _ => node.entries().for_each(|(key, entry)| descend(&entry.value, inner(field, key), reading)),
    }
}

/// The schema of the field, the entry or the item `key` within `field`.
fn inner<'a>(field: &'a Json, key: &str) -> &'a Json {
    let shape = shape_of(field);
    shape["properties"].get(key).or(shape.get("items")).unwrap_or(&shape["additionalProperties"])
}

/// The schema that `field` refers to, whether or not it is optional.
fn shape_of(field: &Json) -> &Json {
    let field = field["anyOf"].get(0).unwrap_or(field);
    field["$ref"].as_str().and_then(|path| FIELDS.pointer(&path[1..])).unwrap_or(field)
}

fn plain(default: &Json) -> Option<Value> {
    match default {
        Json::Bool(flag) => Some(Value::Bool(*flag)),
        // The struct holds 0.1 as an `f32`, which JSON has widened.
        Json::Number(wide) => Some(Value::from(wide.as_f64()? as f32)),
        Json::String(text) => Some(Value::Text(text.clone())),
        Json::Array(items) => items.iter().map(plain).collect::<Option<_>>().map(Value::List),
        Json::Null | Json::Object(_) => None,
    }
}
