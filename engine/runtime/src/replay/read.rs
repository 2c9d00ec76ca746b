//! Reading a replay, as far as it goes and within its limits.

use super::{
    Replay, Store, Summary,
    format::{Header, LONGEST_LINE, Line, MOST_BYTES, OVERHEAD},
    format_1::{self, Migrated},
};
use crate::{
    disk,
    history::{Checkpoint, ContentVersion, Entry, Origin},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use defs::{Blob, Bundle};
use flate2::read::GzDecoder;
use sim::Setup;
use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
    sync::{Arc, Weak},
};

/// Each pack is picked out of all the files, so together these bound the work of opening them.
const MOST_FILES: usize = 100_000;
const MOST_PACKS: usize = 1000;

struct ReplayReader<R> {
    input: BufReader<GzDecoder<R>>,
    store: Store,
    blobs: HashMap<u128, Blob>,
    setup: Option<Arc<Setup>>,
    /// The content as the lines so far have it.
    bundle: Bundle,
    /// The pieces of a checkpoint that have been read, and have yet to be used.
    checkpoint: Vec<u8>,
    /// What has been read, towards the limit.
    bytes: usize,
    replay: Replay,
}

impl Replay {
    /// Reads the replay at `path`. One from a newer version opens too, for its summary.
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|cause| cause.to_string())?;
        Self::read(file, Store::Folder(Store::folder_for(disk::folder_of(path))))
    }

    pub(crate) fn read(input: impl Read, store: Store) -> Result<Self, String> {
        let mut reader = ReplayReader {
            input: BufReader::new(GzDecoder::new(input)),
            store,
            blobs: HashMap::new(),
            setup: None,
            bundle: Bundle::default(),
            checkpoint: Vec::new(),
            bytes: 0,
            replay: Self { summary: Summary::default(), origin: None, tape: Vec::new(), missing: None },
        };
        let header = reader.next_line()?.and_then(|line| serde_json::from_slice::<Header>(&line).ok());
        reader.replay.summary.header = header.ok_or("it is not a replay")?;
        for number in 2.. {
            let Some(line) = reader.next_line()? else { break };
            let is_known = reader.take(&line)?;
            if !is_known && !reader.replay.summary.header.is_newer() {
                return Err(format!("line {number} is damaged"));
            }
        }
        reader.replay.sum_up();
        Ok(reader.replay)
    }

    fn sum_up(&mut self) {
        let summary = &mut self.summary;
        let seconds = |tick| f64::from(tick) / f64::from(space::TICK_RATE);
        for entry in &self.tape {
            match entry {
                Entry::Step(step) => summary.seconds = seconds(step.tick),
                Entry::Check(check) => {
                    summary.seconds = seconds(check.tick);
                    summary.outcome = check.outcome.clone();
                    summary.checkpoints += usize::from(check.checkpoint.is_some());
                }
                Entry::Cheat(_) => summary.cheats += 1,
                Entry::Reload(_) => summary.edits += 1,
                Entry::Fault { tick, error } => summary.script_errors.push((*tick, error.clone())),
                Entry::Rebase { .. } => {}
            }
        }
    }
}

impl<R: Read> ReplayReader<R> {
    /// The next whole line.
    fn next_line(&mut self) -> Result<Option<Vec<u8>>, String> {
        let mut line = Vec::new();
        let read = self.input.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
        self.spend(line.len() + OVERHEAD)?;
        if line.len() == LONGEST_LINE {
            return Err(format!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20));
        }
        let is_whole = line.ends_with(b"\n");
        self.replay.summary.cut_short |= read.is_err() || !(is_whole || line.is_empty());
        Ok(is_whole.then_some(line))
    }

    /// Takes in one line. Returns whether it was one that this release knows.
    fn take(&mut self, line: &[u8]) -> Result<bool, String> {
        if self.replay.summary.header.format == 1
            && let Some(migrated) = format_1::migrate(line)
        {
            match migrated {
                Migrated::Setup(setup) => self.take_line(Line::Setup(setup))?,
                Migrated::Entry(entry) => self.take_entry(entry)?,
            }
        } else if let Ok(entry) = serde_json::from_slice(line) {
            self.take_entry(entry)?;
        } else if let Ok(line) = serde_json::from_slice(line) {
            self.take_line(line)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_entry(&mut self, mut entry: Entry) -> Result<(), String> {
        match &mut entry {
            Entry::Check(check) => check.checkpoint = self.take_checkpoint(),
            Entry::Rebase { differences, .. } => {
                let sound = differences.values().flat_map(BTreeMap::values).try_for_each(sim::Data::check_savable);
                sound.map_err(|cause| format!("its saved data is damaged: {cause}"))?;
            }
            _ => {}
        }
        self.replay.tape.push(entry);
        Ok(())
    }

    fn take_line(&mut self, line: Line) -> Result<(), String> {
        match line {
            Line::Setup(setup) => {
                setup.check_savable().map_err(|cause| format!("its setup is damaged: {cause}"))?;
                self.setup = Some(setup.into());
            }
            Line::File { size } => {
                self.spend(size)?;
                let mut bytes = Vec::new();
                // If the replay breaks off in here, reading the next line finds that out.
                self.input.by_ref().take(size as u64).read_to_end(&mut bytes).ok();
                let blob = Blob::from(Arc::from(bytes));
                self.blobs.insert(blob.hash, blob);
            }
            Line::Content { files, sets } => self.take_content(files, sets)?,
            Line::State(piece) => {
                BASE64_STANDARD.decode_vec(piece, &mut self.checkpoint).map_err(|_| "a checkpoint is damaged")?;
            }
            Line::Rewind(length) => {
                self.replay.tape.truncate(length);
                self.replay.summary.rewinds += 1;
            }
        }
        Ok(())
    }

    fn take_checkpoint(&mut self) -> Option<Checkpoint> {
        let bytes = std::mem::take(&mut self.checkpoint);
        (!bytes.is_empty()).then(|| bytes.into())
    }

    fn take_content(&mut self, files: BTreeMap<Arc<str>, Option<String>>, sets: Vec<String>) -> Result<(), String> {
        for (path, name) in files {
            self.bundle.files.remove(&path);
            let Some(name) = name else { continue };
            match self.blob(&name)? {
                Some(blob) => _ = self.bundle.files.insert(path, blob),
                None => self.replay.missing = Some(path),
            }
        }
        self.bundle.sets = sets;
        let files = &self.bundle.files;
        if files.len() > MOST_FILES || files.keys().filter(|path| path.ends_with("/mod.ron")).count() > MOST_PACKS {
            return Err(format!("it has more than the limit of {MOST_FILES} files or {MOST_PACKS} packs"));
        }
        // One file can go by many paths, and is then parsed once for each.
        if files.values().map(|blob| blob.bytes.len()).sum::<usize>() > MOST_BYTES {
            return Err(too_big());
        }
        self.spend(files.len() * OVERHEAD)?;

        let version = ContentVersion::new(self.bundle.clone(), Weak::new());
        if self.replay.origin.is_some() {
            self.replay.tape.push(Entry::Reload(version));
        } else if let Some(setup) = self.setup.clone() {
            self.replay.origin = Some(Origin { setup, version, checkpoint: self.take_checkpoint() });
        }
        Ok(())
    }

    fn blob(&mut self, name: &str) -> Result<Option<Blob>, String> {
        let hash = u128::from_str_radix(name, 16).map_err(|_| "a file's hash is damaged")?;
        if !self.blobs.contains_key(&hash)
            && let Some(blob) = self.store.fetch(hash, MOST_BYTES)
        {
            self.spend(blob.bytes.len())?;
            self.blobs.insert(hash, blob);
        }
        Ok(self.blobs.get(&hash).cloned())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MOST_BYTES { Err(too_big()) } else { Ok(()) }
    }
}

fn too_big() -> String {
    format!("it unpacks to more than the limit of {} MiB", MOST_BYTES >> 20)
}
