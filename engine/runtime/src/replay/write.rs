//! Writing the lines of a replay.

use super::{
    Store,
    format::{FORMAT, Header, LONGEST_LINE, Line, MOST_BYTES, OVERHEAD},
    store::file_name,
};
use crate::history::{ContentVersion, Entry, Origin};
use base64::{Engine, prelude::BASE64_STANDARD};
use defs::Blob;
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use sim::Setup;
use std::{
    collections::{BTreeMap, HashSet},
    io::{self, Write},
    sync::Arc,
};

pub(super) struct Writer<W: Write> {
    out: GzEncoder<W>,
    store: Store,
    /// The hashes of the files that a reader will have by now.
    written: HashSet<u128>,
    last_version: Option<Arc<ContentVersion>>,
    /// As a reader will count them.
    bytes: usize,
}

impl<W: Write> Writer<W> {
    /// Writes all that comes before the tape.
    pub fn new(out: W, store: Store, header: &Header, origin: &Origin) -> io::Result<Self> {
        let out = GzEncoder::new(out, Compression::default());
        let mut writer = Self { out, store, written: HashSet::new(), last_version: None, bytes: 0 };
        writer.line(&Header { format: FORMAT, ..header.clone() })?;
        writer.line(&Line::Setup(Box::new(Setup::clone(&origin.setup))))?;
        writer.checkpoint(origin.checkpoint.as_deref().unwrap_or_default())?;
        writer.content(&origin.version)?;
        Ok(writer)
    }

    /// Writes a whole replay.
    pub fn write_all(out: W, store: Store, header: &Header, origin: &Origin, tape: &[Entry]) -> io::Result<()> {
        let mut writer = Self::new(out, store, header, origin)?;
        tape.iter().try_for_each(|entry| writer.add(entry))?;
        writer.finish()
    }

    pub fn add(&mut self, entry: &Entry) -> io::Result<()> {
        match entry {
            Entry::Reload(version) => return self.content(version),
            Entry::Check(check) => self.checkpoint(check.checkpoint.as_deref().unwrap_or_default())?,
            _ => {}
        }
        self.line(entry)
    }

    pub fn truncate(&mut self, length: usize) -> io::Result<()> {
        self.line(&Line::Rewind(length))
    }

    /// Makes all so far readable, should the file end here.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(self) -> io::Result<()> {
        self.out.finish().map(drop)
    }

    fn checkpoint(&mut self, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(LONGEST_LINE / 2).try_for_each(|piece| self.line(&Line::State(BASE64_STANDARD.encode(piece))))
    }

    /// Writes how `version` differs from the last.
    fn content(&mut self, version: &Arc<ContentVersion>) -> io::Result<()> {
        let last = self.last_version.replace(version.clone());
        let none = BTreeMap::new();
        let before = last.as_ref().map_or(&none, |last| &last.bundle.files);
        let now = &version.bundle.files;
        let gone = before.keys().filter(|path| !now.contains_key(*path));
        let mut files: BTreeMap<_, _> = gone.map(|path| (path.clone(), None)).collect();
        for (path, blob) in now {
            if before.get(path).is_none_or(|old| old.hash != blob.hash) {
                files.insert(path.clone(), Some(file_name(blob.hash)));
            }
            if self.written.insert(blob.hash) {
                self.file(blob)?;
            }
        }
        self.spend(now.len() * OVERHEAD)?;
        self.line(&Line::Content { files, sets: version.bundle.sets.clone() })
    }

    fn file(&mut self, blob: &Blob) -> io::Result<()> {
        self.spend(blob.bytes.len())?;
        if !self.store.keep(blob)? {
            self.line(&Line::File { size: blob.bytes.len() })?;
            self.out.write_all(&blob.bytes)?;
        }
        Ok(())
    }

    fn line(&mut self, line: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string(line)? + "\n";
        if text.len() >= LONGEST_LINE {
            return Err(io::Error::other(format!("a line would pass the limit of {} MiB", LONGEST_LINE >> 20)));
        }
        self.spend(text.len() + OVERHEAD)?;
        self.out.write_all(text.as_bytes())
    }

    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            return Err(io::Error::other(format!("it has reached the limit of {} MiB", MOST_BYTES >> 20)));
        }
        Ok(())
    }
}
