//! The player's saved data: one file for each pack, so that a pack that is switched off keeps its own.
//!
//! Another copy of the game may be open, so its changes are merged in as they appear, and again just before a write.

mod account;
mod earning;
mod folder;
mod lending;
mod settings;

pub(crate) use account::Account;
pub(crate) use earning::Earning;

use crate::{Message, disk, message};
use folder::{Entries, Folder, Receipts, SaveFile, Stamp};
use settings::merge_settings;
use sim::{Data, Merged, Profile};
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

/// The most bytes that one pack may save.
const MAX_BYTES: usize = 8 << 20;
/// The fewest seconds between writes. Without it, dragging a slider would wait for the disk on every frame.
pub(crate) const WRITE_INTERVAL: f32 = 0.5;
/// The seconds between checks of the files for changes.
const READ_INTERVAL: f32 = 0.1;
/// The seconds after which a write that has failed is tried again.
const RETRY_INTERVAL: f32 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct Saves {
    /// If there is none, the data is kept only in memory.
    folder: Option<Folder>,
    pub profile: Profile,
    /// A number that changes whenever the profile may have.
    revision: u64,
    sync_states: BTreeMap<String, SyncState>,
    /// The packs whose files another thread is writing. They are neither read nor written here meanwhile.
    lent: BTreeSet<String>,
    /// Whether anything has been set since the last write.
    changed: bool,
    /// Seconds until a change can be written.
    next_write: f32,
    /// Seconds until the files are checked for changes.
    next_read: f32,
    /// Seconds until a write that has failed is tried again.
    next_retry: f32,
    /// What the player should be told.
    pub warnings: Vec<Message>,
}

/// How one pack's data in memory differs from its file.
#[derive(Clone, Debug, Default)]
struct SyncState {
    /// The file as it was last read or written.
    stamp: Option<Stamp>,
    /// Whether the file needs writing.
    dirty: bool,
    /// The keys that have been set since the last write, each with the value that the file has.
    unwritten: BTreeMap<String, Data>,
    /// Those of the changes that pay for a suspended match.
    unwritten_payments: Vec<Payment>,
    /// Whether writing would replace a value in the file that could not be merged.
    has_clash: bool,
    receipts: Receipts,
    /// About how many bytes the data takes, once that has been worked out.
    size: Option<usize>,
    /// Why the last write failed, so that the player is told only once.
    failure: Option<Message>,
}

/// One earning from the label number `serial` of the suspended match `id`.
#[derive(Clone, Debug)]
struct Payment {
    id: String,
    serial: u64,
    earning: Earning,
}

impl SyncState {
    /// Takes in the `receipts` of the file. A payment that another copy has made too is then no change of this one's.
    fn take_receipts(&mut self, receipts: &Receipts) {
        for (id, &serial) in receipts {
            let paid = self.receipts.entry(id.clone()).or_default();
            *paid = serial.max(*paid);
        }
        let is_in_file = |payment: &mut Payment| receipts.get(&payment.id).is_some_and(|&paid| paid >= payment.serial);
        for Payment { earning, .. } in self.unwritten_payments.extract_if(.., is_in_file) {
            if let Some(base) = self.unwritten.get_mut(&earning.key) {
                *base = earning.added_to(base).value;
            }
        }
    }
}

impl Saves {
    /// Reads the saves in the data folder `home`, and mends any that is damaged.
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
        if !make_room(entries, &mut state.size, key, value.as_ref()) {
            return self.warn_of_limit(pack);
        }
        let was = put(entries, key, value);
        state.unwritten.entry(key.into()).or_insert(was.unwrap_or_default());
        state.dirty = true;
        self.revision += 1;
        self.changed = true;
    }

    fn warn_of_limit(&mut self, pack: &str) {
        self.warnings.push(message!("`{}` can save no more: the limit is {} MiB", pack, MAX_BYTES >> 20));
        self.warnings.dedup();
    }

    /// The profile for a match that is about to begin.
    pub fn begin_match(&mut self) -> Profile {
        self.sync();
        self.profile.clone()
    }

    /// Adds what a match has earned.
    pub fn pay(&mut self, earning: &Earning) {
        let Merged { value, has_clash } = earning.added_to(value_in(&self.profile, &earning.pack, &earning.key));
        self.set(&earning.pack, &earning.key, value);
        let (_, state) = self.entries_and_state(&earning.pack);
        state.has_clash |= has_clash;
        // Even a payment that changed nothing is news, since the match takes it to have been made.
        self.revision += 1;
    }

    /// Adds the `earnings` that the suspended match `id` lists in its label number `serial`, except to the packs that
    /// have a receipt for that label.
    pub fn pay_once(&mut self, id: &str, serial: u64, earnings: &[Earning]) {
        for earning in earnings {
            if !self.has_receipt(&earning.pack, id, serial) {
                self.pay(earning);
                let (_, state) = self.entries_and_state(&earning.pack);
                state.unwritten_payments.push(Payment { id: id.into(), serial, earning: earning.clone() });
            }
        }
        self.add_receipts(id, serial, earnings);
    }

    /// Notes that those `earnings` have been paid. This reaches the disk in the same write as the payment.
    pub fn add_receipts(&mut self, id: &str, serial: u64, earnings: &[Earning]) {
        for Earning { pack, .. } in earnings {
            if !self.has_receipt(pack, id, serial) {
                let (_, state) = self.entries_and_state(pack);
                state.receipts.insert(id.into(), serial);
                state.dirty = true;
            }
        }
    }

    fn has_receipt(&self, pack: &str, id: &str, serial: u64) -> bool {
        self.sync_states.get(pack).and_then(|state| state.receipts.get(id)).is_some_and(|&paid| paid >= serial)
    }

    /// Why each file that lacks something could not be written.
    pub fn failures(&self) -> impl Iterator<Item = Message> {
        self.sync_states.values().filter(|state| state.dirty).filter_map(|state| state.failure.clone())
    }

    /// Whether the file of `pack` has all that has been set.
    pub fn is_written(&self, pack: &str) -> bool {
        self.sync_states.get(pack).is_none_or(|state| !state.dirty)
    }

    /// Counts a frame of `dt` seconds, and reads or writes the files if that is due.
    pub fn sync_if_due(&mut self, dt: f32) {
        self.next_write -= dt;
        self.next_read -= dt;
        self.next_retry -= dt;
        if self.changed && self.next_write <= 0.0 {
            self.next_write = WRITE_INTERVAL;
            self.sync();
        } else if self.next_retry <= 0.0 {
            self.sync();
        } else if self.next_read <= 0.0 {
            self.read_changed_files();
        }
    }

    /// Merges in the files that have changed, and writes what has been set.
    pub fn sync(&mut self) {
        self.changed = false;
        self.next_retry = RETRY_INTERVAL;
        self.read_changed_files();
        self.write_due_files();
    }

    fn read_changed_files(&mut self) {
        self.next_read = READ_INTERVAL;
        let Some(folder) = &self.folder else { return };
        for pack in folder.packs() {
            if !self.lent.contains(&pack) {
                self.read_if_changed(&pack);
            }
        }
    }

    fn read_if_changed(&mut self, pack: &str) {
        let Some(folder) = self.folder.clone() else { return };
        let stamp = folder.stamp(pack);
        let state = self.sync_states.entry(pack.into()).or_default();
        if state.stamp == stamp {
            return;
        }
        state.stamp = stamp;
        if let Err(cause) = self.read_and_merge(&folder, pack) {
            self.warnings.push(message!("{} is left as it is: {}", folder.file(pack).display(), cause));
        }
    }

    fn write_due_files(&mut self) {
        let Some(folder) = self.folder.clone() else { return };
        let due = self.sync_states.iter().filter(|(_, state)| state.dirty || state.failure.is_some());
        let due = due.filter(|(pack, _)| !self.lent.contains(*pack));
        for pack in due.map(|(pack, _)| pack.clone()).collect::<Vec<_>>() {
            let failure = self.write(&folder, &pack).err();
            let (_, state) = self.entries_and_state(&pack);
            let file = if state.dirty { folder.file(&pack) } else { folder.backup(&pack) };
            let failure = failure.map(|cause| message!("{} was not saved: {}", file.display(), cause));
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

    /// Takes each value from `theirs`, and makes to it any change of this copy's that is not written yet.
    fn merge(&mut self, pack: &str, theirs: &Entries, receipts: &Receipts) {
        self.revision += 1;
        let (ours, state) = self.entries_and_state(pack);
        state.take_receipts(receipts);
        state.size = None;
        let mut merged = theirs.clone();
        for (key, base) in &mut state.unwritten {
            let their_value = theirs.get(key).unwrap_or(&Data::Nil);
            let our_value = ours.get(key).unwrap_or(&Data::Nil);
            let value = if pack == defs::BASE {
                merge_settings(base, their_value, our_value)
            } else {
                let Merged { value, has_clash } = sim::merge(key, base, their_value, our_value);
                state.has_clash |= has_clash;
                value
            };
            put(&mut merged, key, Some(value).filter(|value| *value != Data::Nil));
            *base = their_value.clone();
        }
        // Equal tables are not swapped, so that an account can tell at a glance that they have not changed.
        if *ours != merged {
            *ours = merged;
        }
    }

    /// Writes a pack's data. A file that is damaged, or that holds changes which could not be merged, is first copied aside.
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
        } else if state.has_clash && folder.file(pack).exists() {
            let aside = folder::copy_aside(folder.file(pack), "replaced")?;
            Some(message!("two changes to a save could not both be kept: the earlier is in {}", aside.display()))
        } else {
            None
        };
        let (entries, state) = self.entries_and_state(pack);
        let text = folder.write(pack, entries, &state.receipts)?;
        state.stamp = folder.stamp(pack);
        state.dirty = false;
        state.has_clash = false;
        state.unwritten.clear();
        state.unwritten_payments.clear();
        self.warnings.extend(notice);
        disk::replace(&folder.backup(pack), text.as_bytes())
    }

    /// A pack's data and the state of its file. Both are created if the pack has none yet.
    fn entries_and_state(&mut self, pack: &str) -> (&mut Entries, &mut SyncState) {
        (self.profile.entry(pack.into()).or_default(), self.sync_states.entry(pack.into()).or_default())
    }
}

/// What `pack` has under `key`, or `Nil`.
fn value_in<'a>(profile: &'a Profile, pack: &str, key: &str) -> &'a Data {
    profile.get(pack).and_then(|entries| entries.get(key)).unwrap_or(&Data::Nil)
}

/// Sets or removes `key`, and returns the value that it had.
fn put(entries: &mut Entries, key: &str, value: Option<Data>) -> Option<Data> {
    match value {
        Some(value) => entries.insert(key.into(), value),
        None => entries.remove(key),
    }
}

/// Whether `entries` may have `value` under `key`. If so, that is counted in their `size`, which is `None` if unknown.
fn make_room(entries: &Entries, size: &mut Option<usize>, key: &str, value: Option<&Data>) -> bool {
    let entry_size = |key: &str, value: Option<&Data>| value.map_or(0, |value| key.len() + size_in_bytes(value));
    let before = *size.get_or_insert_with(|| entries.iter().map(|(key, value)| entry_size(key, Some(value))).sum());
    let after = before + entry_size(key, value) - entry_size(key, entries.get(key));
    let fits = after <= MAX_BYTES.max(before);
    if fits {
        *size = Some(after);
    }
    fits
}

/// About how many bytes `value` takes.
fn size_in_bytes(value: &Data) -> usize {
    16 + match value {
        Data::Text(text) => text.len(),
        Data::Table(entries) => entries.iter().map(|(key, value)| size_in_bytes(key) + size_in_bytes(value)).sum(),
        _ => 0,
    }
}
