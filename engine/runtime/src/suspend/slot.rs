//! The folder of one suspended match.

use super::Label;
use crate::{Excerpt, Replay, disk, replay::Store};
use std::{
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

/// There is room in a label for a profile at its limit, before and after.
const LONGEST_LABEL: u64 = 64 << 20;

const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// One match's folder, which no other copy of the game can claim while this lives.
pub(crate) struct Slot {
    folder: PathBuf,
    lock: File,
    /// The files of its archive, once that has been written or read.
    store: Option<Store>,
}

impl Slot {
    /// Makes a new one in `parent`.
    pub(super) fn create(parent: &Path, mode: &str) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let prefix = format!("{}-", mode.replace(':', "-"));
        let folder = tempfile::Builder::new().prefix(&prefix).tempdir_in(parent)?.keep();
        let lock = File::create(folder.join("lock"))?;
        // Another copy may be looking into it, for a moment. Some network drives have no locks.
        lock.lock().ok();
        Ok(Self { folder, lock, store: None })
    }

    /// Takes the one at `folder`, unless another copy of the game has it.
    pub fn claim(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).truncate(false).write(true).open(folder.join("lock"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(io::Error::other("another copy of the game is playing it"));
        }
        Ok(Self { folder, lock, store: None })
    }

    /// Each in `parent` that can be claimed, in turn.
    pub(super) fn all_in(parent: &Path) -> impl Iterator<Item = Self> {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        entries.filter_map(|entry| Self::claim(entry.path()).ok())
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name of its folder.
    pub(super) fn id(&self) -> Arc<str> {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// When its match was last written.
    pub(super) fn written(&self) -> Option<SystemTime> {
        fs::metadata(self.match_file()).and_then(|about| about.modified()).ok()
    }

    /// Its label, unless no match has been written in it.
    pub fn label(&self) -> Result<Option<Label>, String> {
        match self.open_match() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(|(label, _)| Some(label)).map_err(|cause| cause.to_string()),
        }
    }

    /// Its label and its excerpt.
    pub fn read(&mut self) -> Result<(Label, Replay), String> {
        let (label, rest) = self.open_match().map_err(|cause| cause.to_string())?;
        let archive = File::open(self.folder.join("packs")).and_then(Store::read_archive);
        let store = archive.map_err(|cause| format!("its copy of the packs can't be read: {cause}"))?;
        self.store = Some(store.clone());
        Ok((label, Replay::read(rest, store)?))
    }

    /// Replaces its match. One that is over has no `excerpt`.
    pub(super) fn write(&mut self, label: &Label, excerpt: Option<&Excerpt>) -> io::Result<()> {
        let mut bytes = label_line(label)?;
        if let Some(excerpt) = excerpt {
            excerpt.write(&mut bytes, self.store_for(excerpt)?)?;
        }
        disk::replace(&self.match_file(), &bytes)
    }

    /// Notes that all which its `label` lists has been paid. A match that is over is then deleted.
    pub(super) fn finish_payment(self, label: &Label) -> io::Result<()> {
        if label.is_over { self.delete() } else { self.clear_unpaid() }
    }

    /// Deletes a folder in which no match was ever written, unless another copy of the game may have just made it.
    pub(super) fn delete_if_abandoned(self) {
        let made = self.lock.metadata().and_then(|about| about.modified());
        if made.is_ok_and(|made| made.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
            self.delete().ok();
        }
    }

    pub(super) fn clear_unpaid(&self) -> io::Result<()> {
        let (mut label, mut rest) = match self.open_match() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            opened => opened?,
        };
        if label.unpaid.is_empty() {
            return Ok(());
        }
        label.unpaid.clear();
        let mut bytes = label_line(&label)?;
        rest.read_to_end(&mut bytes)?;
        disk::replace(&self.match_file(), &bytes)
    }

    pub fn delete(self) -> io::Result<()> {
        // The match goes first and under the lock, so that no one finds half of it.
        match fs::remove_file(self.match_file()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let folder = self.folder.clone();
        drop(self);
        fs::remove_dir_all(folder)
    }

    fn match_file(&self) -> PathBuf {
        self.folder.join("match")
    }

    /// Its label, and the file from there on.
    fn open_match(&self) -> io::Result<(Label, BufReader<File>)> {
        let mut file = BufReader::new(File::open(self.match_file())?);
        let mut line = Vec::new();
        file.by_ref().take(LONGEST_LABEL).read_until(b'\n', &mut line)?;
        Ok((Label::parse(&line).map_err(io::Error::other)?, file))
    }

    /// Its archive, which is written with the content of the first excerpt.
    fn store_for(&mut self, excerpt: &Excerpt) -> io::Result<Store> {
        if let Some(store) = &self.store {
            return Ok(store.clone());
        }
        let mut bytes = Vec::new();
        let store = Store::write_archive(&excerpt.version().bundle, &mut bytes)?;
        disk::replace(&self.folder.join("packs"), &bytes)?;
        Ok(self.store.insert(store).clone())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // Closing is not enough while a process that is being started shares the file.
        self.lock.unlock().ok();
    }
}

fn label_line(label: &Label) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(label)?;
    line.push(b'\n');
    Ok(line)
}
