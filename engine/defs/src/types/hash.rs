//! The hash that tells one content from another.

use super::content::Content;
use crate::common::is_test;
use xxhash_rust::xxh3::Xxh3;

impl Content {
    pub(crate) fn compute_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        let mut feed = |bytes: &[u8]| {
            hasher.update(&(bytes.len() as u64).to_le_bytes());
            hasher.update(bytes);
        };
        for def in &self.defs {
            feed(def.data.to_string().as_bytes());
            feed(&def.levels.iter().flat_map(|row| &row.0).flat_map(|stat| stat.to_le_bytes()).collect::<Vec<_>>());
        }
        for (key, source) in self.scripts.iter().filter(|(key, _)| !is_test(key)) {
            feed(key.as_bytes());
            feed(source.as_bytes());
        }
        self.assets.values().for_each(|hash| feed(&hash.to_le_bytes()));
        hasher.digest()
    }
}
