//! The save files: `PACK.ron`, and its twin `PACK.ron.bak`.

use crate::disk;
use ron::{Options, ser::PrettyConfig};
use serde::{Deserialize, Serialize};
use sim::Data;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind},
    path::PathBuf,
    time::SystemTime,
};

/// Raised when an older program could no longer read a save. Every format up to this one must stay readable.
const FORMAT: u32 = 1;
/// What the ron crate counts for each table of a [`Data`], with room to spare.
const RECURSION_PER_TABLE: usize = 8;

/// One pack's saved data.
pub(super) type Entries = BTreeMap<String, Data>;
/// What changes whenever a file is written.
pub(super) type Stamp = (SystemTime, u64);

#[derive(Serialize, Deserialize)]
struct Save<D> {
    format: u32,
    data: D,
}

/// The part of a save that every format has.
#[derive(Deserialize)]
#[serde(rename = "Save")]
struct Header {
    format: u32,
}

/// What a file turned out to hold.
pub(super) enum Found {
    Nothing,
    Sound(Entries),
    Damaged,
}

#[derive(Clone, Debug)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub fn file(&self, pack: &str) -> PathBuf {
        self.0.join(format!("{pack}.ron"))
    }

    pub fn backup(&self, pack: &str) -> PathBuf {
        self.0.join(format!("{pack}.ron.bak"))
    }

    /// The packs that have a save.
    pub fn packs(&self) -> impl Iterator<Item = String> + use<> {
        self.names().filter_map(|name| Some(name.strip_suffix(".ron")?.into()).filter(|_| !name.starts_with('.')))
    }

    pub fn stamp(&self, pack: &str) -> Option<Stamp> {
        fs::metadata(self.file(pack)).and_then(|about| Ok((about.modified()?, about.len()))).ok()
    }

    /// Keeps other copies of the game from writing until the result is dropped.
    pub fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let lock = File::options().create(true).truncate(false).write(true).open(self.0.join(".lock"))?;
        // Some network drives have no locks, and each write is whole without one.
        if lock.lock().is_ok() {
            // So no one is writing these: a game was killed.
            self.names()
                .filter(|name| name.starts_with(disk::DRAFT))
                .for_each(|it| _ = fs::remove_file(self.0.join(it)));
        }
        Ok(lock)
    }

    pub fn write(&self, pack: &str, data: &Entries) -> io::Result<()> {
        let text = options().to_string_pretty(&Save { format: FORMAT, data }, PrettyConfig::new().depth_limit(2));
        let text = text.map_err(io::Error::other)? + "\n";
        [self.file(pack), self.backup(pack)].iter().try_for_each(|path| disk::replace(path, text.as_bytes()))
    }

    fn names(&self) -> impl Iterator<Item = String> + use<> {
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(|file| file.file_name().into_string().ok())
    }
}

/// An error means that the file may well be sound, and must be left alone.
pub(super) fn read(path: PathBuf) -> io::Result<Found> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
        bytes => bytes?,
    };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    match options().from_bytes::<Save<Entries>>(bytes) {
        Ok(Save { format: ..=FORMAT, data }) if data.values().all(|value| value.check_savable().is_ok()) => {
            Ok(Found::Sound(data))
        }
        _ if options().from_bytes(bytes).is_ok_and(|header: Header| header.format > FORMAT) => {
            Err(io::Error::other("it was written by a newer version of the game"))
        }
        _ => Ok(Found::Damaged),
    }
}

/// Copies the file at `path` to `PATH.WHY-1`, or to the first such name that holds nothing else, and returns that.
pub(super) fn set_aside(path: PathBuf, why: &str) -> io::Result<PathBuf> {
    let bytes = fs::read(&path)?;
    let mut names = (1..).map(|number| path.with_added_extension(format!("{why}-{number}")));
    let is_free = |name: &PathBuf| !name.exists() || fs::read(name).is_ok_and(|held| held == bytes);
    let aside = names.find(is_free).expect("there is no end of numbers");
    disk::replace(&aside, &bytes).map(|()| aside)
}

fn options() -> Options {
    Options::default().with_recursion_limit(RECURSION_PER_TABLE * Data::DEEPEST_SAVED)
}
