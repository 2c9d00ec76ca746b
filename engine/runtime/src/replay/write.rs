//! Writing a replay, on a thread of its own so that no frame waits for the disk.

use super::{FORMAT, Header, Line, MOST_BYTES, OVERHEAD, SIMULATION, shelf};
use crate::history::{ContentVersion, Entry};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use sim::Setup;
use std::{
    collections::{BTreeMap, HashSet},
    fs::File,
    io::{self, Write},
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// A game that is killed loses no more of its replay than this.
const FLUSH_EVERY: Duration = Duration::from_millis(500);

/// Where a replay goes.
pub(crate) enum Target {
    /// Here, with its files inside it.
    File(PathBuf),
    /// Among the last matches in this folder, which share one store of files.
    Shelf(PathBuf),
}

pub(super) struct Writer {
    out: GzEncoder<File>,
    store: Option<PathBuf>,
    kept: HashSet<u128>,
    last: Option<Arc<ContentVersion>>,
    /// As a reader will count them.
    bytes: usize,
}

impl Writer {
    fn create(target: &Target, setup: &Setup, first: &Arc<ContentVersion>) -> io::Result<Self> {
        let (file, store) = match target {
            Target::File(path) => (File::create(path)?, None),
            Target::Shelf(folder) => (shelf::begin(folder, &setup.mode)?, Some(shelf::store(folder))),
        };
        let (release, mode) = (env!("CARGO_PKG_VERSION").into(), setup.mode.clone());
        let header = Header { format: FORMAT, simulation: SIMULATION, release, mode, seed: setup.seed };
        Self::new(file, store, &header, setup, first)
    }

    /// Without a `store`, the files go inside.
    pub fn new(
        file: File,
        store: Option<PathBuf>,
        header: &Header,
        setup: &Setup,
        first: &Arc<ContentVersion>,
    ) -> io::Result<Self> {
        let out = GzEncoder::new(file, Compression::default());
        let mut writer = Self { out, store, kept: HashSet::new(), last: None, bytes: 0 };
        writer.line(&Header { format: FORMAT, ..header.clone() })?;
        writer.line(&Line::Setup(Box::new(setup.clone())))?;
        writer.version(first)?;
        Ok(writer)
    }

    pub fn add(&mut self, entry: &Entry) -> io::Result<()> {
        if let Entry::Swap(version) = entry { self.version(version) } else { self.line(entry) }
    }

    pub fn finish(self) -> io::Result<()> {
        self.out.finish().map(drop)
    }

    fn version(&mut self, version: &Arc<ContentVersion>) -> io::Result<()> {
        let (last, now) = (self.last.replace(version.clone()), &version.bundle.files);
        let before = last.as_ref().map(|last| &last.bundle.files);
        let gone = before.into_iter().flat_map(BTreeMap::keys).filter(|path| !now.contains_key(*path));
        let mut files: BTreeMap<_, _> = gone.map(|path| (path.clone(), None)).collect();
        for (path, blob) in now {
            if before.and_then(|before| before.get(path)).is_none_or(|old| old.hash != blob.hash) {
                files.insert(path.clone(), Some(shelf::name(blob.hash)));
            }
            if self.kept.insert(blob.hash) {
                self.spend(blob.bytes.len())?;
                match &self.store {
                    Some(store) => shelf::keep(store, blob)?,
                    None => self
                        .line(&Line::File { size: blob.bytes.len() })
                        .and_then(|()| self.out.write_all(&blob.bytes))?,
                }
            }
        }
        self.spend(now.len() * OVERHEAD)?;
        self.line(&Line::Content { files, sets: version.bundle.sets.clone() })
    }

    fn line(&mut self, line: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string(line)? + "\n";
        self.spend(text.len() + OVERHEAD)?;
        self.out.write_all(text.as_bytes())
    }

    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.bytes += bytes;
        let full = || io::Error::other(format!("it has reached the limit of {} MiB", MOST_BYTES >> 20));
        (self.bytes <= MOST_BYTES).then_some(()).ok_or_else(full)
    }
}

enum Order {
    Add(Entry),
    Rewind(usize),
    Finish,
}

pub(crate) struct Recorder {
    orders: Sender<Order>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Recorder {
    pub fn start(target: Target, setup: &Setup, first: &Arc<ContentVersion>) -> Self {
        let ((orders, inbox), setup, first) = (channel(), setup.clone(), first.clone());
        Self { orders, thread: Some(thread::spawn(move || obey(Writer::create(&target, &setup, &first)?, &inbox))) }
    }

    pub fn add(&self, entry: Entry) {
        self.orders.send(Order::Add(entry)).ok();
    }

    pub fn rewind(&self, position: usize) {
        self.orders.send(Order::Rewind(position)).ok();
    }

    /// Why it has stopped, once.
    pub fn trouble(&mut self) -> Option<io::Error> {
        self.thread.take_if(|thread| thread.is_finished())?.join().ok()?.err()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.orders.send(Order::Finish).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

fn obey(mut writer: Writer, inbox: &Receiver<Order>) -> io::Result<()> {
    // When the oldest line that is not yet on disk was written.
    let mut unflushed = Some(Instant::now());
    loop {
        if unflushed.take_if(|since| since.elapsed() >= FLUSH_EVERY).is_some() {
            writer.out.flush()?;
        }
        match inbox.recv_timeout(unflushed.map_or(Duration::MAX, |since| FLUSH_EVERY.saturating_sub(since.elapsed()))) {
            Ok(Order::Add(entry)) => writer.add(&entry)?,
            Ok(Order::Rewind(position)) => writer.line(&Line::Rewind(position))?,
            Ok(Order::Finish) | Err(RecvTimeoutError::Disconnected) => return writer.finish(),
            Err(RecvTimeoutError::Timeout) => continue,
        }
        unflushed.get_or_insert_with(Instant::now);
    }
}
