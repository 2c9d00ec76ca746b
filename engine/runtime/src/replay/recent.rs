//! The folder of the last matches.

use super::{Replay, Store, store::file_name};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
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

/// The replays that the game named, with when each began, oldest first. Any other file is the player's own.
fn matches(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let files = files_in(folder).into_iter().flatten();
    let mut all: Vec<_> = files.filter_map(|path| Some((start_time(&path)?, path))).collect();
    all.sort();
    all
}

/// The time in a name such as `last-1798888917232-night-classic.replay`.
fn start_time(path: &Path) -> Option<SystemTime> {
    let middle = path.file_name()?.to_str()?.strip_prefix("last-")?.strip_suffix(".replay")?;
    let millis = middle.split('-').next()?.parse().ok()?;
    UNIX_EPOCH.checked_add(Duration::from_millis(millis))
}

/// Makes the file of a new match, and clears away the oldest with the stored files that only they used.
pub(super) fn begin(folder: &Path, mode: &str) -> io::Result<File> {
    fs::create_dir_all(Store::folder_for(folder))?;
    let all = matches(folder);
    let surplus = (all.len() + 1).saturating_sub(KEPT);
    if surplus > 0 {
        for (_, path) in &all[..surplus] {
            fs::remove_file(path).ok();
        }
        delete_unused_files(folder, all[surplus].0)?;
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    // Another copy of the game may begin a match in the same millisecond.
    let create = |millis| File::create_new(folder.join(format!("last-{millis}-{}.replay", mode.replace(':', "-"))));
    let is_taken = |file: &io::Result<File>| file.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::AlreadyExists);
    (now..).map(create).find(|file| !is_taken(file)).expect("there is no end of numbers")
}

/// Deletes the stored files that no replay in `folder` uses. Each match marks its own as it records, so only those
/// older than the `oldest` match are in doubt, and there are such only after the content has changed.
fn delete_unused_files(folder: &Path, oldest: SystemTime) -> io::Result<()> {
    let stored = Store::folder_for(folder);
    let is_old = |file: &PathBuf| file.metadata().and_then(|it| it.modified()).is_ok_and(|used| used + SLACK < oldest);
    let mut doubtful: BTreeSet<_> = files_in(&stored)?.filter(is_old).collect();
    if doubtful.is_empty() {
        return Ok(());
    }
    let store = Store::Folder(stored.clone());
    // The player may have renamed a replay to keep it, so every file is looked into.
    for replay in files_in(folder)?.filter_map(|path| Replay::open(&path).ok()) {
        if replay.summary.header.is_newer() {
            return Ok(());
        }
        for blob in replay.versions().flat_map(|version| version.bundle.files.values()) {
            if doubtful.remove(&stored.join(file_name(blob.hash))) {
                store.keep(blob)?;
            }
        }
    }
    for file in doubtful {
        fs::remove_file(file).ok();
    }
    Ok(())
}

fn files_in(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().map(|file| file.path()).filter(|path| path.is_file()))
}
