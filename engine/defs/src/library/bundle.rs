//! All that a library was made from, as bytes that can be kept and opened again anywhere.

use super::open::Library;
use crate::packs::{Files, Root, Sources};
use std::{collections::BTreeMap, mem, sync::Arc};
use xxhash_rust::xxh3::xxh3_128;

/// The bytes of one file.
#[derive(Clone, Debug)]
pub struct Blob {
    /// The hash of the bytes.
    pub hash: u128,
    /// The bytes.
    pub bytes: Arc<[u8]>,
}

impl From<Arc<[u8]>> for Blob {
    fn from(bytes: Arc<[u8]>) -> Self {
        Self { hash: xxh3_128(&bytes), bytes }
    }
}

/// The packs that were on, the script library, and each `--set`. It says nothing of where they lay.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// The files, by `packs/ID/PATH` or `scripts/PATH`.
    pub files: BTreeMap<Arc<str>, Blob>,
    /// Each `ADDRESS=VALUE`, in order.
    pub sets: Vec<String>,
}

impl Library {
    /// The files that have been read so far, as they were then. They are enough to rebuild any content loaded so far.
    pub fn bundle(&self) -> Bundle {
        let mut bundle = Bundle { files: BTreeMap::new(), sets: self.sets().map(String::from).collect() };
        for pack in self.packs().filter(|pack| pack.on) {
            bundle.add_folder(&format!("packs/{}", pack.id()), &pack.files);
        }
        bundle.add_folder("scripts", &self.script_files);
        bundle
    }
}

impl Bundle {
    /// Sources that hold these packs and no others.
    pub fn sources(&self) -> Sources {
        let files = self.files.iter().map(|(path, blob)| (path.to_string(), blob.bytes.clone()));
        Sources { root: Root::BuiltIn(files.collect()), sets: self.sets.clone(), ..Sources::default() }
    }

    /// Keeps one copy in memory of each file that `other` has too.
    pub fn share(&mut self, other: &Self) {
        for (path, blob) in mem::take(&mut self.files) {
            match other.files.get_key_value(&path) {
                Some((their_path, theirs)) if theirs.hash == blob.hash => {
                    self.files.insert(their_path.clone(), theirs.clone())
                }
                _ => self.files.insert(path, blob),
            };
        }
    }

    /// Adds those of `files` that have been read, under `folder`.
    fn add_folder(&mut self, folder: &str, files: &Files) {
        for (path, bytes) in files.already_read() {
            self.files.insert(format!("{folder}/{path}").into(), Blob::from(bytes.clone()));
        }
    }
}
