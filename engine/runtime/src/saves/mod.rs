//! The player's saved data: one file for each pack, so that a pack that is switched off keeps its own.
//!
//! Another copy of the game may be open. So what it writes is taken in as it appears, and again just before a write.

mod folder;

use crate::{Message, message};
use folder::{Entries, Folder, Found, Stamp};
use sim::{Data, Profile};
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

/// The most that one pack may save.
const MAX_BYTES: usize = 8 << 20;
/// The least seconds from one write to the next, or a dragged slider would wait for the disk on every frame.
const REST: f32 = 0.5;
/// Seconds from one look at the disk to the next. A write that has failed is then tried again.
const LOOK_EVERY: f32 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct Saves {
    /// With none, nothing outlasts the program.
    folder: Option<Folder>,
    pub profile: Profile,
    ledgers: BTreeMap<String, Ledger>,
    /// Whether anything has been set since the last write.
    changed: bool,
    /// Seconds until a change can be written, and until the disk is looked at anyway.
    next_write: f32,
    next_look: f32,
    /// What the player should be told.
    pub troubles: Vec<Message>,
}

/// How one pack's data stands with its file.
#[derive(Debug, Default)]
struct Ledger {
    /// The file as it was last read or written.
    stamp: Option<Stamp>,
    /// Whether the file needs writing.
    due: bool,
    /// The keys that have been set since then, each with the value that it had.
    unwritten: BTreeMap<String, Option<Data>>,
    /// The keys that another copy has changed since the match began.
    overtaken: BTreeSet<String>,
    /// Whether writing would replace a value of the other copy's that this one had not seen.
    clashes: bool,
    /// What the data weighs, once that has been worked out.
    weight: Option<usize>,
    /// Why the last write failed, which is said only once.
    failure: Option<Message>,
}

impl Saves {
    pub fn open(home: Option<&Path>) -> Self {
        let mut saves = Self { folder: home.map(|home| Folder(home.join("saves"))), ..Self::default() };
        saves.sync();
        saves
    }

    /// Saves that start as `profile`, and that no file holds.
    pub fn in_memory(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }

    pub fn get(&self, pack: &str, key: &str) -> Option<&Data> {
        self.profile.get(pack)?.get(key)
    }

    /// `Data::Nil` removes the key.
    pub fn set(&mut self, pack: &str, key: &str, value: Data) {
        let value = Some(value).filter(|value| *value != Data::Nil);
        if self.get(pack, key) == value.as_ref() {
            return;
        }
        let (entries, ledger) = self.parts(pack);
        let weigh = |key: &str, value: Option<&Data>| value.map_or(0, |value| key.len() + weight(value));
        let before = *ledger.weight.get_or_insert_with(|| entries.iter().map(|it| weigh(it.0, Some(it.1))).sum());
        let after = before + weigh(key, value.as_ref()) - weigh(key, entries.get(key));
        if after > MAX_BYTES.max(before) {
            self.troubles.push(message!("`{}` can save no more: the limit is {} MiB", pack, MAX_BYTES >> 20));
            return self.troubles.dedup();
        }
        let was = put(entries, key, value);
        ledger.unwritten.entry(key.into()).or_insert(was);
        (ledger.weight, ledger.due) = (Some(after), true);
        self.changed = true;
    }

    /// The profile for a match that is about to begin.
    pub fn begin_match(&mut self) -> Profile {
        self.sync();
        self.ledgers.values_mut().for_each(|ledger| ledger.overtaken.clear());
        self.profile.clone()
    }

    /// Sets what a match has saved, which it worked out from the profile that it began with.
    pub fn earn(&mut self, earned: &Profile) {
        for (pack, changes) in earned {
            changes.iter().for_each(|(key, value)| self.set(pack, key, value.clone()));
            let (_, ledger) = self.parts(pack);
            ledger.clashes |= changes.keys().any(|key| ledger.overtaken.contains(key));
            ledger.due |= ledger.clashes;
        }
    }

    /// Ends a frame of `dt` seconds.
    pub fn sync_if_due(&mut self, dt: f32) {
        (self.next_write, self.next_look) = (self.next_write - dt, self.next_look - dt);
        if self.changed && self.next_write <= 0.0 {
            self.next_write = REST;
            self.sync();
        } else if self.next_look <= 0.0 {
            self.sync();
        }
    }

    /// Takes in the files that have changed, and writes what has been set.
    pub fn sync(&mut self) {
        let Some(folder) = self.folder.clone() else { return };
        (self.changed, self.next_look) = (false, LOOK_EVERY);
        for pack in folder.packs() {
            let stamp = folder.stamp(&pack);
            if std::mem::replace(&mut self.ledgers.entry(pack.clone()).or_default().stamp, stamp) != stamp
                && let Err(cause) = self.take_in(&folder, &pack)
            {
                self.troubles.push(message!("{} is left as it is: {}", folder.file(&pack).display(), cause));
            }
        }
        let due: Vec<_> = self.ledgers.iter().filter(|(_, ledger)| ledger.due).map(|(pack, _)| pack.clone()).collect();
        for pack in due {
            let failure = self.write(&folder, &pack).err();
            let failure = failure.map(|cause| message!("{} was not saved: {}", folder.file(&pack).display(), cause));
            if std::mem::replace(&mut self.parts(&pack).1.failure, failure.clone()).is_none() {
                self.troubles.extend(failure);
            }
        }
    }

    /// Brings the pack's data up to date with its file, or if that is damaged, with its backup.
    /// Returns what was found of the backup, if it came to that.
    fn take_in(&mut self, folder: &Folder, pack: &str) -> io::Result<Option<Found>> {
        match folder::read(folder.file(pack))? {
            Found::Nothing => {}
            Found::Sound(theirs) => self.merge(pack, &theirs),
            Found::Damaged => {
                let backup = folder::read(folder.backup(pack))?;
                if let Found::Sound(theirs) = &backup {
                    self.merge(pack, theirs);
                }
                self.parts(pack).1.due = true;
                return Ok(Some(backup));
            }
        }
        Ok(None)
    }

    fn merge(&mut self, pack: &str, theirs: &Entries) {
        let (ours, ledger) = self.parts(pack);
        let differing = ours.keys().chain(theirs.keys()).filter(|&key| ours.get(key) != theirs.get(key));
        for key in differing.cloned().collect::<BTreeSet<_>>() {
            let value = theirs.get(&key).cloned();
            match ledger.unwritten.get(&key) {
                Some(was) => ledger.clashes |= *was != value,
                None => {
                    put(ours, &key, value);
                    ledger.overtaken.insert(key);
                    ledger.weight = None;
                }
            }
        }
    }

    fn write(&mut self, folder: &Folder, pack: &str) -> io::Result<()> {
        let _lock = folder.lock()?;
        let notice = if let Some(backup) = self.take_in(folder, pack)? {
            let aside = folder::set_aside(folder.file(pack), "damaged")?;
            let aside = aside.display();
            Some(match backup {
                Found::Sound(_) => message!("a damaged save was moved to {}, and its backup is used", aside),
                Found::Nothing => message!("a damaged save was moved to {}, and it has no backup", aside),
                Found::Damaged => {
                    folder::set_aside(folder.backup(pack), "damaged")?;
                    message!("a damaged save was moved to {}, and so was its backup", aside)
                }
            })
        } else if self.parts(pack).1.clashes && folder.file(pack).exists() {
            let aside = folder::set_aside(folder.file(pack), "replaced")?;
            Some(message!("another copy of the game changed the same data: its save is kept as {}", aside.display()))
        } else {
            None
        };
        let (entries, ledger) = self.parts(pack);
        folder.write(pack, entries)?;
        (ledger.stamp, ledger.due, ledger.clashes) = (folder.stamp(pack), false, false);
        ledger.unwritten.clear();
        self.troubles.extend(notice);
        Ok(())
    }

    fn parts(&mut self, pack: &str) -> (&mut Entries, &mut Ledger) {
        (self.profile.entry(pack.into()).or_default(), self.ledgers.entry(pack.into()).or_default())
    }
}

/// Returns the value that `key` had.
fn put(entries: &mut Entries, key: &str, value: Option<Data>) -> Option<Data> {
    match value {
        Some(value) => entries.insert(key.into(), value),
        None => entries.remove(key),
    }
}

/// About how many bytes `value` takes.
fn weight(value: &Data) -> usize {
    16 + match value {
        Data::Text(text) => text.len(),
        Data::Table(entries) => entries.iter().map(|(key, value)| weight(key) + weight(value)).sum(),
        _ => 0,
    }
}
