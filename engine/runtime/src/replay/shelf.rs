//! The folder of the last matches, and the store in which they share their files.

use super::Replay;
use defs::Blob;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

/// How many matches are kept.
const KEPT: usize = 20;
/// Some file systems keep times only to the second or two.
const SLACK: Duration = Duration::from_secs(60);

/// Where the last matches are kept, given the data folder.
pub fn folder(home: &Path) -> PathBuf {
    home.join("replays")
}

/// The last match in `folder`.
pub fn newest(folder: &Path) -> Option<PathBuf> {
    matches(folder).pop().map(|(_, path)| path)
}

pub(super) fn store(folder: &Path) -> PathBuf {
    folder.join("files")
}

pub(super) fn name(hash: u128) -> String {
    format!("{hash:032x}")
}

/// Those that the game named, with when each began, oldest first. Any other file is the player's own.
fn matches(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let began = |file: fs::DirEntry| {
        let millis =
            file.file_name().to_str()?.strip_prefix("last-")?.strip_suffix(".replay")?.split('-').next()?.parse();
        Some((UNIX_EPOCH.checked_add(Duration::from_millis(millis.ok()?))?, file.path()))
    };
    let mut all: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(began).collect();
    all.sort();
    all
}

/// Makes the file of a new match, and clears away the oldest with the files that only they used.
pub(super) fn begin(folder: &Path, mode: &str) -> io::Result<File> {
    fs::create_dir_all(store(folder))?;
    let all = matches(folder);
    if let Some(surplus) = (all.len() + 1).checked_sub(KEPT).filter(|&surplus| surplus > 0) {
        all[..surplus].iter().for_each(|(_, path)| _ = fs::remove_file(path));
        sweep(folder, all[surplus].0)?;
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    File::create_new(folder.join(format!("last-{now}-{}.replay", mode.replace(':', "-"))))
}

/// Deletes the stored files that no replay in `folder` uses. Each match marks its own as it records, so only those
/// older than the `oldest` match are in doubt, and there are such only after the content has changed.
fn sweep(folder: &Path, oldest: SystemTime) -> io::Result<()> {
    let is_old = |file: &PathBuf| file.metadata().and_then(|it| it.modified()).is_ok_and(|used| used + SLACK < oldest);
    let mut doubtful: BTreeSet<_> = files_in(&store(folder))?.filter(is_old).collect();
    if doubtful.is_empty() {
        return Ok(());
    }
    // The player may have renamed one to keep it.
    for replay in files_in(folder)?.filter_map(|path| Replay::open(&path).ok()) {
        if replay.summary.header.is_newer() {
            return Ok(());
        }
        for blob in replay.versions().flat_map(|version| version.bundle.files.values()) {
            if doubtful.remove(&store(folder).join(name(blob.hash))) {
                keep(&store(folder), blob)?;
            }
        }
    }
    doubtful.into_iter().for_each(|file| _ = fs::remove_file(file));
    Ok(())
}

fn files_in(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().map(|file| file.path()).filter(|path| path.is_file()))
}

/// Puts `blob` in the store, or marks it as still in use.
pub(super) fn keep(store: &Path, blob: &Blob) -> io::Result<()> {
    let path = store.join(name(blob.hash));
    if fetch(store, blob.hash, blob.bytes.len()).is_some() {
        return File::options().write(true).open(path)?.set_modified(SystemTime::now());
    }
    // There are hundreds, so none waits for the disk. One that was cut short has another hash, and is written again.
    fs::write(path, &blob.bytes)
}

pub(super) fn fetch(store: &Path, hash: u128, limit: usize) -> Option<Blob> {
    let path = store.join(name(hash));
    fs::metadata(&path).ok().filter(|about| about.is_file() && about.len() <= limit as u64)?;
    Some(Blob::from(Arc::from(fs::read(path).ok()?))).filter(|blob| blob.hash == hash)
}
