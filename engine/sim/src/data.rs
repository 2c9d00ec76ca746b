//! Plain data that scripts leave with the world.

use crate::Handle;
use defs::Value;
use serde::{Deserialize, Serialize};
use space::Vec2;
use std::{collections::BTreeMap, sync::Arc};

/// Plain data that scripts share by name, with `set` and `get`.
pub type Blackboard = BTreeMap<Arc<str>, Data>;

/// A value with no code and no identity, so it can be cloned, saved and hashed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Data {
    /// Nothing.
    #[default]
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// A point or a direction.
    Vector(Vec2),
    /// Something in the world, perhaps gone by now.
    Handle(Handle),
    /// Keys and their values, in the order of [`Data::order`].
    Table(Arc<[(Data, Data)]>),
}

#[derive(Clone, Copy, PartialEq)]
enum Lifetime {
    WithinMatch,
    BeyondMatch,
}

impl Data {
    /// How deeply tables may nest. The limit also stops the copying of a table that holds itself.
    pub const DEEPEST: usize = 64;

    /// How deeply tables may nest in what outlasts a match. The readers of saves and replays allow for this much.
    pub const DEEPEST_SAVED: usize = 32;

    /// A table of `entries`, whatever order they come in.
    pub fn table(mut entries: Vec<(Data, Data)>) -> Self {
        entries.sort_by(|a, b| a.0.order(&b.0));
        Self::Table(entries.into())
    }

    /// The value under the string `key`, if this is a table.
    pub fn get(&self, key: &str) -> Option<&Data> {
        let Self::Table(entries) = self else { return None };
        entries.iter().find(|entry| matches!(&entry.0, Self::Text(own) if **own == *key)).map(|entry| &entry.1)
    }

    /// The fixed order of table keys: numbers first, so that a list is rebuilt as a list.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)),
            (Self::Handle(a), Self::Handle(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    /// Fails if it can't outlast a match, in a save or a setup. Whatever is read from such a file must pass too.
    pub fn check_savable(&self) -> Result<(), String> {
        self.check_at(0, Lifetime::BeyondMatch)
    }

    /// Fails unless a script could have given it to the world.
    pub fn check_plain(&self) -> Result<(), String> {
        self.check_at(0, Lifetime::WithinMatch)
    }

    fn check_at(&self, depth: usize, lifetime: Lifetime) -> Result<(), String> {
        let saved = lifetime == Lifetime::BeyondMatch;
        match self {
            Self::Handle(_) if saved => {
                Err("entities, attachments and seats end with the match, so they can't be saved".into())
            }
            Self::Number(number) if !number.is_finite() => Err("NaN and infinity can't be saved".into()),
            Self::Vector(vector) if !vector.is_finite() => Err("NaN and infinity can't be saved".into()),
            Self::Table(_) if saved && depth == Self::DEEPEST_SAVED => {
                Err(format!("saved tables nest past the limit of {}", Self::DEEPEST_SAVED))
            }
            Self::Table(_) if depth == Self::DEEPEST => Err(format!("tables nest past the limit of {}", Self::DEEPEST)),
            Self::Table(entries) => {
                for (key, value) in entries.iter() {
                    if matches!(key, Self::Nil | Self::Table(_)) {
                        return Err("nil or a table can't be a key".into());
                    }
                    key.check_at(depth, lifetime)?;
                    value.check_at(depth + 1, lifetime)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// How deeply its tables nest.
    pub(crate) fn depth(&self) -> usize {
        let Self::Table(entries) = self else { return 0 };
        1 + entries.iter().map(|(_, value)| value.depth()).max().unwrap_or(0)
    }

    /// Roughly the bytes that it takes.
    pub fn bytes(&self) -> usize {
        let contents = match self {
            Self::Text(text) => text.len(),
            Self::Table(entries) => entries.iter().map(|(key, value)| key.bytes() + value.bytes()).sum(),
            _ => 0,
        };
        size_of::<Self>() + contents
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Number(_) => 0,
            Self::Text(_) => 1,
            Self::Bool(_) => 2,
            Self::Vector(_) => 3,
            Self::Handle(_) => 4,
            Self::Table(_) => 5,
            Self::Nil => 6,
        }
    }
}

impl From<&Value> for Data {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => {
                Self::table((1..).zip(items).map(|(at, item)| (Self::Number(at.into()), item.into())).collect())
            }
            Value::Map(entries) => {
                Self::table(entries.iter().map(|(key, value)| (key.as_str().into(), value.into())).collect())
            }
        }
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
