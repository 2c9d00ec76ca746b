//! The value of a field that nobody wrote, which is the default in its Rust struct.

use crate::{
    common::round_off,
    deserialize::{NodeMark, ReadContext},
    parse::{Node, NodeData},
    types::{FIELDS, Value},
};
use serde_json::Value as Json;

/// The default of what `keys` lead to in a definition of `family`, if it has one.
pub fn default_at(family: &str, keys: &[&str]) -> Option<Value> {
    let mut field = &FIELDS["properties"][family];
    for key in keys {
        field = child_schema(field, key);
    }
    to_value(&field["default"])
}

/// Applies each `Times` and `Plus` that is left in `node`, a definition of `family`, to its field's default.
pub fn apply_operators_to_defaults(node: &Node, family: &str, context: &ReadContext) {
    descend(node, &FIELDS["properties"][family], context);
}

fn descend(node: &Node, field: &Json, context: &ReadContext) {
    if field.is_null() {
        return;
    }
    match &node.data {
        NodeData::Change { times, plus } => {
            if let Some(Value::Number(default)) = to_value(&field["default"]) {
                context.mark(node, NodeMark::Number(round_off(default * times + plus)));
            }
        }
        NodeData::List(items) => {
            for item in items.iter() {
                descend(item, &dereference(field)["items"], context);
            }
        }
        _ => {
            for (key, entry) in node.entries() {
                descend(&entry.value, child_schema(field, key), context);
            }
        }
    }
}

/// The schema of the field, the entry or the item `key` within `field`.
fn child_schema<'a>(field: &'a Json, key: &str) -> &'a Json {
    let schema = dereference(field);
    schema["properties"].get(key).or(schema.get("items")).unwrap_or(&schema["additionalProperties"])
}

/// The schema that `field` refers to, whether or not it is optional.
fn dereference(field: &Json) -> &Json {
    let field = field["anyOf"].get(0).unwrap_or(field);
    let Some(reference) = field["$ref"].as_str() else { return field };
    // A reference is a JSON pointer with a `#` in front.
    FIELDS.pointer(&reference[1..]).unwrap_or(field)
}

fn to_value(default: &Json) -> Option<Value> {
    match default {
        Json::Bool(flag) => Some(Value::Bool(*flag)),
        // The struct holds an `f32`, which JSON has widened. Narrowing it again turns 0.10000000149 back into 0.1.
        Json::Number(wide) => Some(Value::from(wide.as_f64()? as f32)),
        Json::String(text) => Some(Value::Text(text.clone())),
        Json::Array(items) => items.iter().map(to_value).collect::<Option<_>>().map(Value::List),
        Json::Null | Json::Object(_) => None,
    }
}
