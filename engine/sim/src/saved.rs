//! A seat's saved data, as the rules of a match read and change it.

use crate::{Data, Error};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The most keys that a pack can save for one seat in one match.
const MAX_KEYS: usize = 4096;

/// Saved data, by pack and then by key.
pub type Profile = BTreeMap<String, BTreeMap<String, Data>>;

/// What one seat had saved when the match began, and all that has happened to it since.
///
/// While a match is suspended, its player may spend or earn elsewhere. [`SavedData::rebase`] takes that in as the
/// match resumes. A script that then writes a value which it worked out from an older reading has only its own
/// change applied, so that neither side's is lost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedData {
    /// The setup holds this too, so it is not written again with the match.
    #[serde(skip)]
    initial: Arc<Profile>,
    /// What was changed outside the match. Here and in `changes`, `Nil` stands for a key that was removed.
    outside: Profile,
    /// What the rules have saved.
    changes: Profile,
    /// The keys that the rules have read, by pack.
    read: BTreeMap<String, BTreeSet<String>>,
    /// For each of those that has changed outside since, the value that the rules still take it to have.
    stale: Profile,
}

impl SavedData {
    pub(crate) fn new(initial: Arc<Profile>) -> Self {
        Self { initial, ..Self::default() }
    }

    /// Completes one that was read from bytes.
    pub(crate) fn restore(self, initial: Arc<Profile>) -> Result<Self, Error> {
        self.values().try_for_each(|(_, value)| value.check_savable()).map_err(Error::Invalid)?;
        Ok(Self { initial, ..self })
    }

    /// What `pack` has under `key` now.
    pub fn get(&self, pack: &str, key: &str) -> &Data {
        let layers = [&self.changes, &self.outside, &self.initial];
        layers.into_iter().find_map(|layer| layer.get(pack)?.get(key)).unwrap_or(&Data::Nil)
    }

    /// The same for the rules, which are then taken to know the value.
    pub fn read(&mut self, pack: &str, key: &str) -> &Data {
        let keys = self.read.entry(pack.into()).or_default();
        if keys.len() < MAX_KEYS {
            keys.insert(key.into());
        }
        remove(&mut self.stale, pack, key);
        self.get(pack, key)
    }

    /// Saves `value`, which must be savable.
    pub fn write(&mut self, pack: &str, key: &str, mut value: Data) -> Result<(), Error> {
        if let Some(keys) = self.changes.get(pack).filter(|keys| !keys.contains_key(key)) {
            Error::check_room(keys.len(), MAX_KEYS, "saved keys")?;
        }
        if let Some(assumed) = remove(&mut self.stale, pack, key) {
            insert(&mut self.stale, pack, key, value.clone());
            value = Self::merge(&assumed, self.get(pack, key), &value);
        }
        insert(&mut self.changes, pack, key, value);
        Ok(())
    }

    /// What the rules have saved, which is paid to the seat's person when the match ends or is left.
    pub fn changes(&self) -> &Profile {
        &self.changes
    }

    /// All of it as it is now.
    pub fn profile(&self) -> Profile {
        let mut profile = Profile::new();
        for (pack, entries) in [&*self.initial, &self.outside, &self.changes].into_iter().flatten() {
            let own = profile.entry(pack.clone()).or_default();
            own.extend(entries.clone());
            own.retain(|_, value| *value != Data::Nil);
        }
        profile
    }

    /// The entries of `current` that differ from what the match sees.
    pub fn differences(&self, current: &Profile) -> Profile {
        let mut differences = Profile::new();
        for (pack, entries) in [&*self.initial, &self.outside, &self.changes, current].into_iter().flatten() {
            for key in entries.keys() {
                let value = current.get(pack).and_then(|entries| entries.get(key)).unwrap_or(&Data::Nil);
                if value != self.get(pack, key) {
                    insert(&mut differences, pack, key, value.clone());
                }
            }
        }
        differences
    }

    /// Takes in the [`SavedData::differences`] that arose outside the match.
    pub fn rebase(&mut self, differences: &Profile) {
        for (pack, entries) in differences {
            for (key, value) in entries {
                if self.read.get(pack).is_some_and(|keys| keys.contains(key)) {
                    let assumed = remove(&mut self.stale, pack, key).unwrap_or_else(|| self.get(pack, key).clone());
                    insert(&mut self.stale, pack, key, assumed);
                }
                remove(&mut self.changes, pack, key);
                insert(&mut self.outside, pack, key, value.clone());
            }
        }
    }

    /// `theirs`, with the change from `base` to `ours` made to it too.
    ///
    /// A number moves by the same amount, but not below zero if neither side took it there. Tables merge key by key.
    /// Where both changed anything else, ours stands.
    pub fn merge(base: &Data, theirs: &Data, ours: &Data) -> Data {
        match (base, theirs, ours) {
            _ if ours == base => theirs.clone(),
            _ if theirs == base => ours.clone(),
            (Data::Nil, Data::Number(_), Data::Number(_)) => Self::merge(&Data::Number(0.0), theirs, ours),
            (Data::Number(base), Data::Number(theirs), Data::Number(ours)) => {
                let lowest = if base.min(*theirs).min(*ours) >= 0.0 { 0.0 } else { f64::MIN };
                Data::Number((theirs + (ours - base)).clamp(lowest, f64::MAX))
            }
            (Data::Nil | Data::Table(_), Data::Table(their_entries), Data::Table(our_entries)) => {
                let mut keys: Vec<&Data> = their_entries.iter().chain(our_entries.iter()).map(|(key, _)| key).collect();
                keys.sort_by(|a, b| a.order(b));
                keys.dedup();
                let entry =
                    |key: &Data| (key.clone(), Self::merge(field(base, key), field(theirs, key), field(ours, key)));
                Data::table(keys.into_iter().map(entry).filter(|(_, value)| *value != Data::Nil).collect())
            }
            _ => ours.clone(),
        }
    }

    /// Roughly the bytes that it holds beside the initial profile.
    pub(crate) fn bytes(&self) -> usize {
        let values: usize = self.values().map(|(key, value)| key.len() + value.bytes()).sum();
        values + self.read.values().flatten().map(String::len).sum::<usize>()
    }

    fn values(&self) -> impl Iterator<Item = (&String, &Data)> {
        [&self.outside, &self.changes, &self.stale].into_iter().flat_map(Profile::values).flatten()
    }
}

/// The value under `key`, or `Nil` if there is none or `table` is no table.
fn field<'a>(table: &'a Data, key: &Data) -> &'a Data {
    let Data::Table(entries) = table else { return &Data::Nil };
    entries.binary_search_by(|(own, _)| own.order(key)).map_or(&Data::Nil, |at| &entries[at].1)
}

fn insert(profile: &mut Profile, pack: &str, key: &str, value: Data) {
    profile.entry(pack.into()).or_default().insert(key.into(), value);
}

fn remove(profile: &mut Profile, pack: &str, key: &str) -> Option<Data> {
    profile.get_mut(pack)?.remove(key)
}
