//! All that a library was made from, as bytes that can be kept and opened again anywhere.

use super::open::Library;
use crate::packs::{Root, Sources};
use std::{collections::BTreeMap, sync::Arc};
use xxhash_rust::xxh3::xxh3_128;

/// The bytes of one file.
#[derive(Clone, Debug)]
pub struct Blob {
    /// Of the bytes.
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
    /// By `packs/ID/PATH` or `scripts/PATH`.
    pub files: BTreeMap<Arc<str>, Blob>,
    /// `ADDRESS=VALUE`.
    pub sets: Vec<String>,
}

impl Library {
    /// The files that have been read so far, as they were then. That is all that any content loaded so far is made of.
    pub fn bundle(&self) -> Bundle {
        let packs = self.packs().filter(|pack| pack.on).map(|pack| (format!("packs/{}", pack.id()), &pack.files));
        let files = packs.chain([("scripts".into(), &self.script_files)]).flat_map(|(folder, files)| {
            files.already_read().map(move |(path, bytes)| (format!("{folder}/{path}").into(), bytes.clone().into()))
        });
        Bundle { files: files.collect(), sets: self.sets().map(String::from).collect() }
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
        let shared = |(path, blob): (Arc<str>, Blob)| match other.files.get_key_value(&path) {
            Some((path, theirs)) if theirs.hash == blob.hash => (path.clone(), theirs.clone()),
            _ => (path, blob),
        };
        self.files = std::mem::take(&mut self.files).into_iter().map(shared).collect();
    }
}
