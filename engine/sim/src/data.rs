//! Plain data that scripts leave with the world.

use crate::{Handle, World};
use serde::{Deserialize, Serialize};
use space::Vec2;
use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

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

impl Data {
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

    /// Why it can't outlast a match, in a save or a setup. What is read from a file must pass this too.
    pub fn check_savable(&self) -> Result<(), String> {
        self.check_savable_at(0)
    }

    fn check_savable_at(&self, depth: usize) -> Result<(), String> {
        match self {
            Self::Handle(_) => Err("entities, attachments and seats end with the match, so they can't be saved".into()),
            Self::Number(number) if !number.is_finite() => Err("NaN and infinity can't be saved".into()),
            Self::Vector(vector) if !vector.is_finite() => Err("NaN and infinity can't be saved".into()),
            Self::Table(_) if depth == Self::DEEPEST_SAVED => {
                Err(format!("saved tables nest past the limit of {}", Self::DEEPEST_SAVED))
            }
            Self::Table(entries) => entries.iter().try_for_each(|(key, value)| match key {
                Self::Nil | Self::Table(_) => Err("nil or a table can't be a key".into()),
                _ => key.check_savable_at(depth).and_then(|()| value.check_savable_at(depth + 1)),
            }),
            _ => Ok(()),
        }
    }

    /// Roughly the bytes that it takes.
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::Table(entries) => entries.iter().map(|(key, value)| key.bytes() + value.bytes()).sum(),
                _ => 0,
            }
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

impl World {
    /// Roughly the bytes of all the plain data that scripts have left with it.
    pub fn data_bytes(&self) -> usize {
        let of_entities =
            self.entities.iter().filter_map(|(_, entity)| entity.extras()).map(|extras| &extras.blackboard);
        let blackboard =
            of_entities.chain(self.attachments.iter().map(|(_, attachment)| &attachment.blackboard)).flatten();
        let saves = self.saves.values().flatten().map(|(key, value)| (key.len(), value));
        let options = self.seats.iter().flat_map(|seat| &seat.offers).flat_map(|offer| &offer.options);
        let unnamed = options.chain(self.timers.arguments()).map(|value| (0, value));
        blackboard
            .map(|(key, value)| (key.len(), value))
            .chain(saves)
            .chain(unnamed)
            .map(|(key, value)| key + value.bytes())
            .sum()
    }
}

impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
        match self {
            Self::Nil => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(value) => value.to_bits().hash(state),
            Self::Text(value) => value.hash(state),
            Self::Vector(value) => value.to_array().map(f32::to_bits).hash(state),
            Self::Handle(value) => value.hash(state),
            Self::Table(entries) => entries.hash(state),
        }
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
