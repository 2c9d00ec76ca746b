//! The player's saved data: one file for each pack, so that a pack that is switched off keeps its own.
//!
//! Another copy of the game may be open, so its changes are merged in as they appear, and again just before a write.

mod folder;

use crate::{Message, disk, message};
use folder::{Entries, Folder, Receipts, SaveFile, Stamp};
use sim::{Data, Profile};
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

/// The most bytes that one pack may save.
const MAX_BYTES: usize = 8 << 20;
/// The fewest seconds between writes. Without it, dragging a slider would wait for the disk on every frame.
const WRITE_INTERVAL: f32 = 0.5;
/// The seconds between checks of the files for changes. A write that has failed is then tried again.
const POLL_INTERVAL: f32 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct Saves {
    /// If there is none, the data is kept only in memory.
    folder: Option<Folder>,
    pub profile: Profile,
    sync_states: BTreeMap<String, SyncState>,
    /// Whether anything has been set since the last write.
    changed: bool,
    /// Seconds until a change can be written.
    next_write: f32,
    /// Seconds until the files are checked, even if nothing has been set.
    next_poll: f32,
    /// What the player should be told.
    pub warnings: Vec<Message>,
}

/// How one pack's data in memory differs from its file.
#[derive(Debug, Default)]
struct SyncState {
    /// The file as it was last read or written.
    stamp: Option<Stamp>,
    /// Whether the file needs writing.
    dirty: bool,
    /// The keys that have been set since the last write, each with the value that it had before.
    unwritten: BTreeMap<String, Option<Data>>,
    /// The keys that another copy has changed since the match began.
    changed_elsewhere: BTreeSet<String>,
    /// Whether writing would replace a value of the other copy's that this one had not seen.
    has_conflict: bool,
    receipts: Receipts,
    /// About how many bytes the data takes, once that has been worked out.
    size: Option<usize>,
    /// Why the last write failed, so that the player is told only once.
    failure: Option<Message>,
}

impl Saves {
    pub fn open(home: Option<&Path>) -> Self {
        let folder = home.map(|home| Folder { path: home.join("saves"), suspended: home.join(disk::SUSPENDED) });
        let mut saves = Self { folder, ..Self::default() };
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

    /// Sets one key of a pack's data. `Data::Nil` removes the key.
    pub fn set(&mut self, pack: &str, key: &str, value: Data) {
        let value = Some(value).filter(|value| *value != Data::Nil);
        if self.get(pack, key) == value.as_ref() {
            return;
        }
        let (entries, state) = self.entries_and_state(pack);
        let entry_size = |key: &str, value: Option<&Data>| value.map_or(0, |value| key.len() + size_in_bytes(value));
        let before =
            *state.size.get_or_insert_with(|| entries.iter().map(|(key, value)| entry_size(key, Some(value))).sum());
        let after = before + entry_size(key, value.as_ref()) - entry_size(key, entries.get(key));
        if after > MAX_BYTES.max(before) {
            self.warnings.push(message!("`{}` can save no more: the limit is {} MiB", pack, MAX_BYTES >> 20));
            self.warnings.dedup();
            return;
        }
        let was = put(entries, key, value);
        state.unwritten.entry(key.into()).or_insert(was);
        state.size = Some(after);
        state.dirty = true;
        self.changed = true;
    }

    /// The profile for a match that is about to begin.
    pub fn begin_match(&mut self) -> Profile {
        self.sync();
        for state in self.sync_states.values_mut() {
            state.changed_elsewhere.clear();
        }
        self.profile.clone()
    }

    /// Sets what a match has saved. The match worked that out from the profile that it began with, so it conflicts with
    /// any key that another copy has changed since.
    pub fn apply_match_changes(&mut self, earned: &Profile) {
        for (pack, changes) in earned {
            for (key, value) in changes {
                self.set(pack, key, value.clone());
            }
            let (_, state) = self.entries_and_state(pack);
            state.has_conflict |= changes.keys().any(|key| state.changed_elsewhere.contains(key));
            state.dirty |= state.has_conflict;
        }
    }

    /// Whether `pack` has been paid what the suspended match `id` owed it in its label number `serial`.
    pub fn has_receipt(&self, pack: &str, id: &str, serial: u64) -> bool {
        self.sync_states.get(pack).and_then(|state| state.receipts.get(id)).is_some_and(|&paid| paid >= serial)
    }

    /// Notes that it has. This reaches the disk in the same write as the payment.
    pub fn add_receipt(&mut self, pack: &str, id: &str, serial: u64) {
        if !self.has_receipt(pack, id, serial) {
            let (_, state) = self.entries_and_state(pack);
            state.receipts.insert(id.into(), serial);
            state.dirty = true;
        }
    }

    /// Whether the file of `pack` has all that has been set.
    pub fn is_written(&self, pack: &str) -> bool {
        self.sync_states.get(pack).is_none_or(|state| !state.dirty)
    }

    /// Counts a frame of `dt` seconds, and syncs if a write or a check of the files is due.
    pub fn sync_if_due(&mut self, dt: f32) {
        self.next_write -= dt;
        self.next_poll -= dt;
        if self.changed && self.next_write <= 0.0 {
            self.next_write = WRITE_INTERVAL;
            self.sync();
        } else if self.next_poll <= 0.0 {
            self.sync();
        }
    }

    /// Merges in the files that have changed, and writes what has been set.
    pub fn sync(&mut self) {
        let Some(folder) = self.folder.clone() else { return };
        self.changed = false;
        self.next_poll = POLL_INTERVAL;
        self.read_changed_files(&folder);
        self.write_due_files(&folder);
    }

    fn read_changed_files(&mut self, folder: &Folder) {
        for pack in folder.packs() {
            let stamp = folder.stamp(&pack);
            let state = self.sync_states.entry(pack.clone()).or_default();
            if state.stamp == stamp {
                continue;
            }
            state.stamp = stamp;
            if let Err(cause) = self.read_and_merge(folder, &pack) {
                self.warnings.push(message!("{} is left as it is: {}", folder.file(&pack).display(), cause));
            }
        }
    }

    fn write_due_files(&mut self, folder: &Folder) {
        let due: Vec<_> =
            self.sync_states.iter().filter(|(_, state)| state.dirty).map(|(pack, _)| pack.clone()).collect();
        for pack in due {
            let failure = self.write(folder, &pack).err();
            let failure = failure.map(|cause| message!("{} was not saved: {}", folder.file(&pack).display(), cause));
            let (_, state) = self.entries_and_state(&pack);
            let was_failing = state.failure.is_some();
            state.failure = failure.clone();
            if !was_failing {
                self.warnings.extend(failure);
            }
        }
    }

    /// Brings the pack's data up to date with its file, or if that is damaged, with its backup.
    /// If the file is damaged, it returns what the backup turned out to hold.
    fn read_and_merge(&mut self, folder: &Folder, pack: &str) -> io::Result<Option<SaveFile>> {
        match folder::read(folder.file(pack))? {
            SaveFile::Missing => {}
            SaveFile::Valid(theirs, receipts) => self.merge(pack, &theirs, &receipts),
            SaveFile::Damaged => {
                let backup = folder::read(folder.backup(pack))?;
                if let SaveFile::Valid(theirs, receipts) = &backup {
                    self.merge(pack, theirs, receipts);
                }
                let (_, state) = self.entries_and_state(pack);
                state.dirty = true;
                return Ok(Some(backup));
            }
        }
        Ok(None)
    }

    /// Takes each value from `theirs`, except where this copy has set the key and not yet written it.
    fn merge(&mut self, pack: &str, theirs: &Entries, receipts: &Receipts) {
        let (ours, state) = self.entries_and_state(pack);
        for (id, &serial) in receipts {
            let paid = state.receipts.entry(id.clone()).or_default();
            *paid = serial.max(*paid);
        }
        let differing = ours.keys().chain(theirs.keys()).filter(|&key| ours.get(key) != theirs.get(key));
        for key in differing.cloned().collect::<BTreeSet<_>>() {
            let value = theirs.get(&key).cloned();
            match state.unwritten.get(&key) {
                Some(was) => state.has_conflict |= *was != value,
                None => {
                    put(ours, &key, value);
                    state.changed_elsewhere.insert(key);
                    state.size = None;
                }
            }
        }
    }

    /// Writes a pack's data. A file that is damaged, or that holds conflicting changes, is first copied aside.
    fn write(&mut self, folder: &Folder, pack: &str) -> io::Result<()> {
        let _lock = folder.lock()?;
        let backup_of_damaged_file = self.read_and_merge(folder, pack)?;
        let (_, state) = self.entries_and_state(pack);
        let notice = if let Some(backup) = backup_of_damaged_file {
            let aside = folder::copy_aside(folder.file(pack), "damaged")?;
            let aside = aside.display();
            Some(match backup {
                SaveFile::Valid(..) => message!("a damaged save was moved to {}, and its backup is used", aside),
                SaveFile::Missing => message!("a damaged save was moved to {}, and it has no backup", aside),
                SaveFile::Damaged => {
                    folder::copy_aside(folder.backup(pack), "damaged")?;
                    message!("a damaged save was moved to {}, and so was its backup", aside)
                }
            })
        } else if state.has_conflict && folder.file(pack).exists() {
            let aside = folder::copy_aside(folder.file(pack), "replaced")?;
            Some(message!("another copy of the game changed the same data: its save is kept as {}", aside.display()))
        } else {
            None
        };
        let (entries, state) = self.entries_and_state(pack);
        folder.write(pack, entries, &state.receipts)?;
        state.stamp = folder.stamp(pack);
        state.dirty = false;
        state.has_conflict = false;
        state.unwritten.clear();
        self.warnings.extend(notice);
        Ok(())
    }

    /// A pack's data and the state of its file. Both are created if the pack has none yet.
    fn entries_and_state(&mut self, pack: &str) -> (&mut Entries, &mut SyncState) {
        (self.profile.entry(pack.into()).or_default(), self.sync_states.entry(pack.into()).or_default())
    }
}

/// Sets or removes `key`, and returns the value that it had.
fn put(entries: &mut Entries, key: &str, value: Option<Data>) -> Option<Data> {
    match value {
        Some(value) => entries.insert(key.into(), value),
        None => entries.remove(key),
    }
}

/// About how many bytes `value` takes.
fn size_in_bytes(value: &Data) -> usize {
    16 + match value {
        Data::Text(text) => text.len(),
        Data::Table(entries) => entries.iter().map(|(key, value)| size_in_bytes(key) + size_in_bytes(value)).sum(),
        _ => 0,
    }
}
