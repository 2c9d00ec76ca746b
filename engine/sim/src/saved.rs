//! A seat's saved data, as the rules of a match read and change it.

use crate::{Data, Error, merge};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The most keys that a pack can save for one seat in one match.
const MAX_KEYS: usize = 4096;

/// Saved data, by pack and then by key.
pub type Profile = BTreeMap<String, BTreeMap<String, Data>>;

/// How saved data came to change outside a match. Replays store this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Changed {
    /// While the match was suspended. Once any of the rules has read the new value, all are taken to know it.
    #[default]
    WhileSuspended,
    /// By another copy of the game, while the match was played. Each script must read the new value for itself.
    ByAnotherCopy,
    /// By a screen of the match. That is one save among those of the rules, so nothing is merged with it.
    ByAScreen,
}

/// What one seat had saved when the match began, and all that has happened to it since.
///
/// Its player may spend or earn elsewhere, and [`SavedData::rebase`] takes that in. A script that then writes a value
/// which it worked out from an older reading has only its own change applied, so that neither side's is lost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedData {
    /// The setup holds this too, so it is not written again with the match.
    #[serde(skip)]
    initial: Arc<Profile>,
    /// What was changed outside the match. Here and in `changes`, `Nil` stands for a key that was removed.
    outside: Profile,
    /// What the rules have saved.
    changes: Profile,
    /// What any of the rules have read.
    #[serde(flatten)]
    shared: Readings,
    /// What each of their scripts has read, by its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    by_script: BTreeMap<String, Readings>,
    /// How many of those merges were guesses, by pack.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    guesses: BTreeMap<String, u32>,
}

/// What a reader knows of the saved data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Readings {
    /// The keys that it has read, by pack.
    read: BTreeMap<String, BTreeSet<String>>,
    /// For each of those that has changed outside since, the value that it still takes it to have.
    stale: Profile,
}

impl Readings {
    fn has(&self, pack: &str, key: &str) -> bool {
        self.read.get(pack).is_some_and(|keys| keys.contains(key))
    }

    fn note(&mut self, pack: &str, key: &str) {
        let keys = self.read.entry(pack.into()).or_default();
        if keys.len() < MAX_KEYS {
            keys.insert(key.into());
        }
        remove(&mut self.stale, pack, key);
    }

    fn is_stale(&self, pack: &str, key: &str) -> bool {
        self.stale.get(pack).is_some_and(|entries| entries.contains_key(key))
    }

    /// Notes that a key which held `old` has changed behind its back.
    fn outdate(&mut self, pack: &str, key: &str, old: &Data) {
        if self.has(pack, key) && !self.is_stale(pack, key) {
            insert(&mut self.stale, pack, key, old.clone());
        }
    }

    /// Forgets that it has read `key`, unless it has missed a change since.
    fn forget(&mut self, pack: &str, key: &str) {
        if !self.is_stale(pack, key)
            && let Some(keys) = self.read.get_mut(pack)
        {
            keys.remove(key);
        }
    }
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

    /// The same for the rules' `script`, which is then taken to know the value.
    pub fn read(&mut self, script: &str, pack: &str, key: &str) -> &Data {
        self.shared.note(pack, key);
        self.by_script.entry(script.into()).or_default().note(pack, key);
        self.get(pack, key)
    }

    /// Whether the rules have read `key`. If not, what they save there does not follow from what it held.
    pub fn was_read(&self, pack: &str, key: &str) -> bool {
        self.shared.has(pack, key)
    }

    /// Saves `value`, which must be savable, for `script`.
    pub fn write(&mut self, script: &str, pack: &str, key: &str, mut value: Data) -> Result<(), Error> {
        if let Some(keys) = self.changes.get(pack).filter(|keys| !keys.contains_key(key)) {
            Error::check_room(keys.len(), MAX_KEYS, "saved keys")?;
        }
        // A script that has not read the key itself was handed its value by the last that did.
        let own = self.by_script.get_mut(script).filter(|own| own.has(pack, key));
        let stale = &mut own.unwrap_or(&mut self.shared).stale;
        if let Some(assumed) = remove(stale, pack, key) {
            insert(stale, pack, key, value.clone());
            let merged = merge(key, &assumed, self.get(pack, key), &value);
            if merged.has_clash && merged.value != value {
                let count = self.guesses.entry(pack.into()).or_default();
                *count = count.wrapping_add(1);
            }
            value = merged.value;
        }
        insert(&mut self.changes, pack, key, value);
        Ok(())
    }

    /// What the rules have saved, and nothing outside the match has changed since.
    pub fn changes(&self) -> &Profile {
        &self.changes
    }

    /// For each pack, how often what the rules saved could only be merged by a guess.
    pub fn guesses(&self) -> &BTreeMap<String, u32> {
        &self.guesses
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
    pub fn rebase(&mut self, differences: &Profile, changed: Changed) {
        for (pack, entries) in differences {
            for (key, value) in entries {
                let old = self.get(pack, key).clone();
                if changed != Changed::ByAScreen {
                    self.shared.outdate(pack, key, &old);
                }
                for reader in self.by_script.values_mut() {
                    match changed {
                        Changed::WhileSuspended => reader.forget(pack, key),
                        Changed::ByAnotherCopy => reader.outdate(pack, key, &old),
                        Changed::ByAScreen => {}
                    }
                }
                remove(&mut self.changes, pack, key);
                insert(&mut self.outside, pack, key, value.clone());
            }
        }
    }

    /// Roughly the bytes that it holds beside the initial profile.
    pub(crate) fn bytes(&self) -> usize {
        let values: usize = self.values().map(|(key, value)| key.len() + value.bytes()).sum();
        let keys_read = self.readers().flat_map(|reader| reader.read.values().flatten());
        values + keys_read.map(String::len).sum::<usize>()
    }

    fn readers(&self) -> impl Iterator<Item = &Readings> {
        self.by_script.values().chain([&self.shared])
    }

    fn values(&self) -> impl Iterator<Item = (&String, &Data)> {
        let stale = self.readers().map(|reader| &reader.stale);
        [&self.outside, &self.changes].into_iter().chain(stale).flat_map(Profile::values).flatten()
    }
}

fn insert(profile: &mut Profile, pack: &str, key: &str, value: Data) {
    profile.entry(pack.into()).or_default().insert(key.into(), value);
}

fn remove(profile: &mut Profile, pack: &str, key: &str) -> Option<Data> {
    profile.get_mut(pack)?.remove(key)
}
