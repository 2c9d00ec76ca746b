//! The value of a field that nobody wrote, which is the default in its Rust struct.

use crate::{
    deserialize::{NodeMark, ReadContext},
    parse::{Node, NodeData, round_off},
    types::{FIELDS, Value},
};
use serde_json::Value as Json;

/// The default of what `keys` lead to in a definition of `family`, if it has one.
pub fn default_at(family: &str, keys: &[&str]) -> Option<Value> {
    to_value(&keys.iter().fold(&FIELDS["properties"][family], |field, key| child_schema(field, key))["default"])
}

/// Gives a value to each `Times` and `Plus` still waiting in `node`, a definition of `family`.
pub fn apply_operators_to_defaults(node: &Node, family: &str, context: &ReadContext) {
    descend(node, &FIELDS["properties"][family], context);
}

fn descend(node: &Node, field: &Json, context: &ReadContext) {
    match &node.data {
        _ if field.is_null() => {}
        NodeData::Change { times, plus } => {
            if let Some(Value::Number(default)) = to_value(&field["default"]) {
                context.mark(node, NodeMark::Number(round_off(default * times + plus)));
            }
        }
        NodeData::List(items) => items.iter().for_each(|item| descend(item, &dereference(field)["items"], context)),
        _ => node.entries().for_each(|(key, entry)| descend(&entry.value, child_schema(field, key), context)),
    }
}

/// The schema of the field, the entry or the item `key` within `field`.
fn child_schema<'a>(field: &'a Json, key: &str) -> &'a Json {
    let data = dereference(field);
    data["properties"].get(key).or(data.get("items")).unwrap_or(&data["additionalProperties"])
}

/// The schema that `field` refers to, whether or not it is optional.
fn dereference(field: &Json) -> &Json {
    let field = field["anyOf"].get(0).unwrap_or(field);
    field["$ref"].as_str().and_then(|path| FIELDS.pointer(&path[1..])).unwrap_or(field)
}

fn to_value(default: &Json) -> Option<Value> {
    match default {
        Json::Bool(flag) => Some(Value::Bool(*flag)),
        // The struct holds 0.1 as an `f32`, which JSON has widened.
        Json::Number(wide) => Some(Value::from(wide.as_f64()? as f32)),
        Json::String(text) => Some(Value::Text(text.clone())),
        Json::Array(items) => items.iter().map(to_value).collect::<Option<_>>().map(Value::List),
        Json::Null | Json::Object(_) => None,
    }
}
