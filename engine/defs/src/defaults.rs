//! `Times` and `Plus` on a field that nobody wrote, which must work on the default in its Rust struct.

use crate::{
    FIELDS, Value,
    node::{Node, Shape, tidy},
    reading::{Mark, Reading},
};
use serde_json::Value as Json;

/// Gives a value to each operator still waiting in `node`, a definition of `family`.
pub fn settle(node: &Node, family: &str, reading: &Reading) {
    descend(node, &FIELDS["properties"][family], reading);
}

fn descend(node: &Node, field: &Json, reading: &Reading) {
    let shape = shape_of(field);
    match &node.shape {
        _ if field.is_null() => {}
        Shape::Change { times, plus } => {
            if let Some(Value::Number(default)) = field["default"].as_f64().map(|wide| Value::from(wide as f32)) {
                reading.mark(node, Mark::Number(tidy(default * times + plus)));
            }
        }
        Shape::List(items) => items.iter().for_each(|item| descend(item, &shape["items"], reading)),
        _ => {
            for (key, entry) in node.entries() {
                descend(
                    &entry.value,
                    shape["properties"].get(&**key).unwrap_or(&shape["additionalProperties"]),
                    reading,
                );
            }
        }
    }
}

/// The schema that `field` refers to, whether or not it is optional.
fn shape_of(field: &Json) -> &Json {
    let field = field["anyOf"].get(0).unwrap_or(field);
    field["$ref"].as_str().and_then(|path| FIELDS.pointer(&path[1..])).unwrap_or(field)
}
