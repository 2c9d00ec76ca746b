//! The folder of the last matches, and the store in which they share their files.

use defs::Blob;
use std::{
    fs::{self, File},
    io::{self, Write},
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
        // Each match marks the files that it uses, so what is older than every match is used by none.
        let unused = |file: &fs::DirEntry| {
            file.metadata().and_then(|it| it.modified()).is_ok_and(|used| used + SLACK < all[surplus].0)
        };
        fs::read_dir(store(folder))?.flatten().filter(unused).for_each(|file| _ = fs::remove_file(file.path()));
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    File::create_new(folder.join(format!("last-{now}-{}.replay", mode.replace(':', "-"))))
}

/// Puts `blob` in the store, or marks it as still in use.
pub(super) fn keep(store: &Path, blob: &Blob) -> io::Result<()> {
    let path = store.join(name(blob.hash));
    match File::options().write(true).open(&path) {
        Ok(file) if file.metadata()?.len() == blob.bytes.len() as u64 => file.set_modified(SystemTime::now()),
        _ => {
            let mut file = tempfile::NamedTempFile::new_in(store)?;
            file.write_all(&blob.bytes)?;
            file.persist(path).map(drop).map_err(io::Error::from)
        }
    }
}

pub(super) fn fetch(store: &Path, hash: u128, limit: usize) -> Option<Blob> {
    let path = store.join(name(hash));
    fs::metadata(&path).ok().filter(|about| about.is_file() && about.len() <= limit as u64)?;
    Some(Blob::from(Arc::from(fs::read(path).ok()?))).filter(|blob| blob.hash == hash)
}
