//! Reading a replay, as far as it goes and within its limits.

use super::{Header, Line, MOST_BYTES, OVERHEAD, Replay, Summary, shelf};
use crate::{
    disk,
    history::{ContentVersion, Entry},
};
use defs::{Blob, Bundle};
use flate2::read::GzDecoder;
use sim::Data;
use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

/// Room for a profile at its limit.
const LONGEST_LINE: usize = 32 << 20;
/// Each pack is picked out of all the files, so together these bound the work of opening them.
const MOST_FILES: usize = 100_000;
const MOST_PACKS: usize = 1000;

struct Reader {
    input: BufReader<GzDecoder<File>>,
    store: PathBuf,
    blobs: HashMap<u128, Blob>,
    bundle: Bundle,
    bytes: usize,
    replay: Replay,
}

impl Replay {
    /// Reads the replay at `path`. One from a newer version opens too, for its summary.
    pub fn open(path: &Path) -> Result<Self, String> {
        let input = BufReader::new(GzDecoder::new(File::open(path).map_err(|cause| cause.to_string())?));
        let replay = Self { summary: Summary::default(), setup: None, first: None, tape: Vec::new(), missing: None };
        let store = shelf::store(disk::folder_of(path));
        let mut reader = Reader { input, store, blobs: HashMap::new(), bundle: Bundle::default(), bytes: 0, replay };
        let header = reader.line()?.and_then(|line| serde_json::from_slice::<Header>(&line).ok());
        reader.replay.summary.header = header.ok_or("it is not a replay")?;
        for number in 2.. {
            let Some(line) = reader.line()? else { break };
            match (serde_json::from_slice(&line), || serde_json::from_slice(&line)) {
                (Ok(entry), _) => reader.replay.tape.push(entry),
                (Err(_), other) => match other() {
                    Ok(line) => reader.take(line)?,
                    Err(_) if !reader.replay.summary.header.is_newer() => {
                        return Err(format!("line {number} is damaged"));
                    }
                    Err(_) => {}
                },
            }
        }
        reader.replay.sum_up();
        Ok(reader.replay)
    }

    fn sum_up(&mut self) {
        let summary = &mut self.summary;
        for entry in &self.tape {
            match entry {
                Entry::Step(step) => summary.seconds = f64::from(step.tick) / f64::from(space::TICK_RATE),
                Entry::Check { outcome, .. } => summary.outcome = outcome.clone(),
                Entry::Cheat(_) => summary.cheats += 1,
                Entry::Swap(_) => summary.edits += 1,
                Entry::Fault { tick, error } => summary.script_errors.push((*tick, error.clone())),
            }
        }
    }
}

impl Reader {
    /// The next whole line.
    fn line(&mut self) -> Result<Option<Vec<u8>>, String> {
        let mut line = Vec::new();
        let read = self.input.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
        self.spend(line.len() + OVERHEAD)?;
        if line.len() == LONGEST_LINE {
            return Err(format!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20));
        }
        let whole = line.ends_with(b"\n");
        self.replay.summary.cut_short |= read.is_err() || !(whole || line.is_empty());
        Ok(whole.then_some(line))
    }

    fn take(&mut self, line: Line) -> Result<(), String> {
        match line {
            Line::Setup(setup) => {
                let saved = setup.profile.values().chain([&setup.settings]).flat_map(BTreeMap::values);
                let sound = saved.chain([&setup.options]).try_for_each(Data::check_savable);
                sound.map_err(|cause| format!("its setup is damaged: {cause}"))?;
                self.replay.setup = Some(*setup);
            }
            Line::File { size } => {
                self.spend(size)?;
                let mut bytes = Vec::new();
                // Where the file breaks off, the next line is found to as well.
                self.input.by_ref().take(size as u64).read_to_end(&mut bytes).ok();
                let blob = Blob::from(Arc::from(bytes));
                self.blobs.insert(blob.hash, blob);
            }
            Line::Content { files, sets } => self.content(files, sets)?,
            Line::Rewind(position) => {
                self.replay.tape.truncate(position);
                self.replay.summary.rewinds += 1;
            }
        }
        Ok(())
    }

    fn content(&mut self, files: BTreeMap<Arc<str>, Option<String>>, sets: Vec<String>) -> Result<(), String> {
        for (path, name) in files {
            self.bundle.files.remove(&path);
            match name.map(|name| self.blob(&name)).transpose()? {
                Some(Some(blob)) => drop(self.bundle.files.insert(path, blob)),
                Some(None) => self.replay.missing = Some(path),
                None => {}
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
        match self.replay.first {
            None => self.replay.first = Some(version),
            Some(_) => self.replay.tape.push(Entry::Swap(version)),
        }
        Ok(())
    }

    fn blob(&mut self, name: &str) -> Result<Option<Blob>, String> {
        let hash = u128::from_str_radix(name, 16).map_err(|_| "a file's hash is damaged")?;
        if !self.blobs.contains_key(&hash)
            && let Some(blob) = shelf::fetch(&self.store, hash, MOST_BYTES)
        {
            self.spend(blob.bytes.len())?;
            self.blobs.insert(hash, blob);
        }
        Ok(self.blobs.get(&hash).cloned())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        (self.bytes <= MOST_BYTES).then_some(()).ok_or_else(too_big)
    }
}

fn too_big() -> String {
    format!("it unpacks to more than the limit of {} MiB", MOST_BYTES >> 20)
}
