//! The hash that tells one content from another.

use super::content::Content;
use crate::common::is_test;
use xxhash_rust::xxh3::Xxh3;

impl Content {
    pub(crate) fn compute_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        // Each part goes in after its length, so that moving bytes from one part to the next changes the hash.
        let mut feed = |bytes: &[u8]| {
            hasher.update(&(bytes.len() as u64).to_le_bytes());
            hasher.update(bytes);
        };
        for def in &self.defs {
            feed(def.data.to_string().as_bytes());
            let stats = def.levels.iter().flat_map(|row| &row.0);
            let bytes: Vec<u8> = stats.flat_map(|stat| stat.to_le_bytes()).collect();
            feed(&bytes);
        }
        for (key, source) in self.scripts.iter().filter(|(key, _)| !is_test(key)) {
            feed(key.as_bytes());
            feed(source.as_bytes());
        }
        for hash in self.assets.values() {
            feed(&hash.to_le_bytes());
        }
        hasher.digest()
    }
}
