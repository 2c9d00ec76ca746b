//! The save files: `PACK.ron`, and its backup `PACK.ron.bak`.

use crate::disk;
use ron::{Options, ser::PrettyConfig};
use serde::{Deserialize, Serialize};
use sim::Data;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Raised when an older program could no longer read a save. Every format up to this one must stay readable.
const FORMAT: u32 = 1;
/// How many levels of recursion the ron crate counts for each table of a [`Data`], with room to spare.
const RECURSION_PER_TABLE: usize = 8;

/// One pack's saved data.
pub(super) type Entries = BTreeMap<String, Data>;
/// For each suspended match that has paid into a save, by its id, the serial number of the last label that was paid.
pub(super) type Receipts = BTreeMap<String, u64>;
/// A file's time of modification and its length, which change whenever it is written.
pub(super) type Stamp = (SystemTime, u64);

#[derive(Serialize, Deserialize)]
struct Save<D> {
    format: u32,
    data: D,
    #[serde(default, skip_serializing_if = "Receipts::is_empty")]
    paid: Receipts,
}

/// The part of a save that every format has.
#[derive(Deserialize)]
#[serde(rename = "Save")]
struct Header {
    format: u32,
}

/// What a file turned out to hold.
pub(super) enum SaveFile {
    Missing,
    Valid(Entries, Receipts),
    Damaged,
}

/// The folder that holds the save files.
#[derive(Clone, Debug)]
pub(super) struct Folder {
    pub path: PathBuf,
    /// The folder of the matches that its receipts name.
    pub suspended: PathBuf,
}

impl Folder {
    pub fn file(&self, pack: &str) -> PathBuf {
        self.path.join(format!("{pack}.ron"))
    }

    pub fn backup(&self, pack: &str) -> PathBuf {
        self.path.join(format!("{pack}.ron.bak"))
    }

    /// The packs that have a save.
    pub fn packs(&self) -> impl Iterator<Item = String> + use<> {
        let visible = names_in(&self.path).filter(|name| !name.starts_with('.'));
        visible.filter_map(|name| name.strip_suffix(".ron").map(String::from))
    }

    pub fn stamp(&self, pack: &str) -> Option<Stamp> {
        let metadata = fs::metadata(self.file(pack)).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// Keeps other copies of the game from writing until the result is dropped.
    pub fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.path)?;
        let lock = File::options().create(true).truncate(false).write(true).open(self.path.join(".lock"))?;
        // Some network drives have no locks, but each write is atomic even without one.
        if lock.lock().is_ok() {
            // No other copy is writing now, so any temporary file was left by one that was killed.
            disk::remove_drafts(&self.path);
        }
        Ok(lock)
    }

    /// Writes a pack's data, with the receipts of those matches that are still there. Returns the text of the file.
    pub fn write(&self, pack: &str, data: &Entries, receipts: &Receipts) -> io::Result<String> {
        let paid = names_in(&self.suspended).filter_map(|id| Some((id.clone(), *receipts.get(&id)?))).collect();
        let save = Save { format: FORMAT, data, paid };
        let text = options().to_string_pretty(&save, PrettyConfig::new().depth_limit(2));
        let text = text.map_err(io::Error::other)? + "\n";
        disk::replace(&self.file(pack), text.as_bytes())?;
        Ok(text)
    }
}

/// A folder that can't be read counts as empty.
fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| file.file_name().into_string().ok())
}

/// Reads a save file. An error does not mean that the file is damaged, so it must then be left alone.
pub(super) fn read(path: PathBuf) -> io::Result<SaveFile> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(SaveFile::Missing),
        bytes => bytes?,
    };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    if let Ok(Save { format, data, paid }) = options().from_bytes::<Save<Entries>>(bytes)
        && format <= FORMAT
        && data.values().all(|value| value.check_savable().is_ok())
    {
        return Ok(SaveFile::Valid(data, paid));
    }
    if options().from_bytes(bytes).is_ok_and(|header: Header| header.format > FORMAT) {
        return Err(io::Error::other("it was written by a newer version of the game"));
    }
    Ok(SaveFile::Damaged)
}

/// Copies the file at `path` to `PATH.WHY-1`, or to the first higher number that is free or holds the same bytes.
/// Returns the path of the copy.
pub(super) fn copy_aside(path: PathBuf, why: &str) -> io::Result<PathBuf> {
    let bytes = fs::read(&path)?;
    let mut names = (1..).map(|number| path.with_added_extension(format!("{why}-{number}")));
    let is_free = |name: &PathBuf| !name.exists() || fs::read(name).is_ok_and(|held| held == bytes);
    let aside = names.find(is_free).expect("there is no end of numbers");
    disk::replace(&aside, &bytes)?;
    Ok(aside)
}

fn options() -> Options {
    Options::default().with_recursion_limit(RECURSION_PER_TABLE * Data::DEEPEST_SAVED)
}
