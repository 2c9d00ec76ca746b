//! Finding the first place in which two states of a match differ.

use super::{MatchState, encode};
use rmpv::Value;
use script::{ScriptState, StateField};
use serde::Serialize;
use sim::Handle;
use std::fmt;

/// A value is shown with at most this many characters.
const LONGEST_VALUE: usize = 80;

/// What stands for a value that one of the two states lacks.
const ABSENT: &str = "absent";

/// The first place in which two states differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// What it belongs to, such as `entity #12.3 (night:bat)` or `the match`.
    pub owner: String,
    /// The field, such as `position` or `extras.blackboard.level`.
    pub field: String,
    /// Its value in each state, in words.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { owner, field, values: [own, other] } = self;
        write!(out, "`{field}` of {owner} is {own}, and not {other}")
    }
}

impl MatchState {
    /// Where this first differs from `other` in what is hashed: the tick, then the entities in order of slot, then
    /// the rest of the world, then the scripts' state.
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        let states = [self, other];
        if let Some(difference) = compare(states.map(|state| tree(&state.hashed.world)).each_ref().map(Some)) {
            return Some(difference.in_world(states));
        }
        let scripts = states.map(|state| &state.hashed.scripts);
        if let Some(difference) = self.compare_script_fields(scripts) {
            return Some(difference);
        }
        let Located { path, values } = compare(scripts.map(tree).each_ref().map(Some))?;
        Some(Difference { owner: "the scripts".into(), field: dotted(&path), values })
    }

    fn compare_script_fields(&self, scripts: [&ScriptState; 2]) -> Option<Difference> {
        let [own, other] = scripts.map(ScriptState::fields);
        let at = (0..own.len().max(other.len())).find(|&at| own.get(at) != other.get(at))?;
        // If the two name different fields here, one of them lacks the other's field.
        let find = |fields: &[StateField], wanted: &StateField| {
            let found = fields.iter().find(|field| field.owner == wanted.owner && field.path == wanted.path);
            found.map_or(ABSENT.into(), |field| shorten(&field.value))
        };
        let candidates = || [own.get(at), other.get(at)].into_iter().flatten();
        let field = candidates().find(|field| find(&own, field) != find(&other, field)).or(candidates().next())?;
        let values = [find(&own, field), find(&other, field)];
        Some(Difference { owner: self.describe(field.owner), field: field.path.clone(), values })
    }

    fn describe(&self, who: Handle) -> String {
        let def = self.hashed.world.def_of(who).map_or(String::new(), |def| format!(" ({def})"));
        match who {
            Handle::Entity(id) => format!("entity {id:?}{def}"),
            Handle::Attachment(id) => format!("attachment {id:?}{def}"),
            Handle::Seat(seat) => format!("seat {}", seat + 1),
        }
    }
}

/// One step into a tree of values.
enum Key {
    Name(String),
    Index(usize),
}

/// A difference between two trees.
struct Located {
    path: Vec<Key>,
    values: [String; 2],
}

impl Located {
    fn under(mut self, key: Key) -> Self {
        self.path.insert(0, key);
        self
    }

    /// Names the entity, attachment or seat that the path leads into, if it does.
    fn in_world(self, states: [&MatchState; 2]) -> Difference {
        let Self { path, values } = self;
        if let [Key::Name(list), Key::Index(at), rest @ ..] = &path[..]
            && let Some(owner) =
                states.iter().find_map(|state| Some(state.describe(state.hashed.world.owner(list, *at)?)))
        {
            let field = if rest.is_empty() { "id".into() } else { dotted(rest) };
            return Difference { owner, field, values };
        }
        Difference { owner: "the match".into(), field: dotted(&path), values }
    }
}

/// The very records that are hashed, as a tree that can be walked without knowing them.
fn tree(record: &impl Serialize) -> Value {
    rmpv::decode::read_value(&mut &encode(record)[..]).expect("it has just been written")
}

fn compare(pair: [Option<&Value>; 2]) -> Option<Located> {
    match pair {
        [Some(Value::Map(own)), Some(Value::Map(other))] if !is_one_value(pair) => {
            let at = (0..own.len().max(other.len())).find(|&at| !entries_match(own.get(at), other.get(at)))?;
            let keys = [own.get(at), other.get(at)].into_iter().flatten().map(|(key, _)| key);
            keys.into_iter().find_map(|key| {
                let difference = compare([lookup(own, key), lookup(other, key)])?;
                Some(difference.under(Key::Name(key.as_str().map_or_else(|| key.to_string(), String::from))))
            })
        }
        [Some(Value::Array(own)), Some(Value::Array(other))] if !is_one_value(pair) => (0..own.len().max(other.len()))
            .find_map(|at| Some(compare([own.get(at), other.get(at)])?.under(Key::Index(at)))),
        [Some(own), Some(other)] if is_identical(own, other) => None,
        _ => {
            let values = pair.map(|value| value.map_or(ABSENT.into(), |value| shorten(&value.to_string())));
            Some(Located { path: Vec::new(), values })
        }
    }
}

/// Whether these are vectors or ids, which read better whole than part by part.
fn is_one_value(pair: [Option<&Value>; 2]) -> bool {
    pair.into_iter().flatten().all(|value| match value {
        Value::Array(parts) => matches!(parts[..], [Value::F32(_), Value::F32(_)]),
        Value::Map(fields) => fields.first().is_some_and(|(key, _)| key.as_str() == Some("slot")),
        _ => false,
    })
}

fn entries_match(own: Option<&(Value, Value)>, other: Option<&(Value, Value)>) -> bool {
    own.zip(other).is_some_and(|(own, other)| own.0 == other.0 && is_identical(&own.1, &other.1))
}

fn lookup<'a>(map: &'a [(Value, Value)], key: &Value) -> Option<&'a Value> {
    map.iter().find(|(own, _)| own == key).map(|(_, value)| value)
}

/// Equality to the bit, as the hash sees it.
fn is_identical(own: &Value, other: &Value) -> bool {
    let bytes = |value| {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, value).expect("writing to memory does not fail");
        bytes
    };
    bytes(own) == bytes(other)
}

fn dotted(path: &[Key]) -> String {
    let words = path.iter().map(|key| match key {
        Key::Name(name) => name.clone(),
        Key::Index(at) => at.to_string(),
    });
    words.collect::<Vec<_>>().join(".")
}

fn shorten(text: &str) -> String {
    text.chars().take(LONGEST_VALUE).collect()
}
