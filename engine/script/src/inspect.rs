//! Describing what scripts keep in `self.state`, for the inspector.

use crate::{
    Vm,
    convert::{handle_of, handle_value, kind_of},
};
use defs::for_display;
use mlua::{Table, Value};
use sim::{Handle, World};

// A description is limited, because a state can be huge or contain itself.
const MAX_LINES: usize = 200;
const MAX_DEPTH: usize = 4;
const MAX_TEXT_CHARS: usize = 80;

impl Vm {
    /// Each value that the scripts of `who` keep, by its path, such as `behaviour.field`. Reading runs no script.
    pub fn describe_state(&self, world: &World, who: Handle) -> Vec<(String, String)> {
        let mut lines = Vec::new();
        for (name, states) in self.states.borrow().iter() {
            if let Ok(state) = states.raw_get::<Table>(handle_value(who)) {
                describe_table(world, name, &state, MAX_DEPTH, &mut lines);
            }
        }
        lines.sort();
        lines
    }
}

fn describe_table(world: &World, path: &str, table: &Table, depth: usize, lines: &mut Vec<(String, String)>) {
    let entries: Vec<(Value, Value)> = table.pairs().flatten().take(MAX_LINES).collect();
    for (key, value) in entries {
        if lines.len() >= MAX_LINES {
            return;
        }
        let separator = if path.is_empty() { "" } else { "." };
        let path = format!("{path}{separator}{}", describe_value(world, &key));
        match value {
            Value::Table(inner) if depth > 0 && !inner.is_empty() => {
                describe_table(world, &path, &inner, depth - 1, lines)
            }
            value => lines.push((path, describe_value(world, &value))),
        }
    }
}

/// What a handle is called when it is printed.
pub(crate) fn describe_handle(world: &World, who: Handle) -> String {
    match who {
        Handle::Seat(seat) => format!("seat {}", seat + 1),
        _ => world.def_of(who).map_or("something gone".into(), |def| world.content[def].id.to_string()),
    }
}

fn describe_value(world: &World, value: &Value) -> String {
    if let Some(who) = handle_of(value) {
        return describe_handle(world, who);
    }
    match value {
        Value::Boolean(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Number(value) => for_display(*value).to_string(),
        Value::Vector(point) => format!("({:.1}, {:.1})", point.x(), point.y()),
        Value::String(text) => text.to_string_lossy().chars().take(MAX_TEXT_CHARS).collect(),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(_) => "{…}".into(),
        _ => kind_of(value).into(),
    }
}
