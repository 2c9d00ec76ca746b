//! Recording a match as it is played, on a thread of its own so that no frame waits for the disk.

use super::{Header, Store, checkpoints::Checkpoints, recent, write::Writer};
use crate::{
    Snapshot,
    history::{Entry, Origin, TapeWriter},
};
use std::{
    fs::File,
    io,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// A game that is killed loses no more of its replay than this.
const FLUSH_EVERY: Duration = Duration::from_millis(500);

/// How many entries the recorder may be behind. That is a minute of play, so only a jump ahead ever waits for it.
const BACKLOG: usize = 3600;

/// Where a replay goes.
pub(crate) enum Target {
    /// Here, with its files inside it.
    File(PathBuf),
    /// Among the last matches in this folder, which share one store of files.
    Recent(PathBuf),
}

enum Job {
    Add(Entry),
    Check { snapshot: Arc<Snapshot>, is_final: bool },
    Truncate(usize),
    Finish,
}

pub(crate) struct Recorder {
    jobs: SyncSender<Job>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Recorder {
    pub fn start(target: Target, origin: &Origin) -> Self {
        let (jobs, inbox) = sync_channel(BACKLOG);
        let origin = origin.clone();
        let thread = thread::spawn(move || record(create(target, &origin)?, &inbox));
        Self { jobs, thread: Some(thread) }
    }

    /// If the thread has stopped, [`TapeWriter::take_error`] says why.
    fn send(&self, job: Job) {
        self.jobs.send(job).ok();
    }
}

impl TapeWriter for Recorder {
    fn add(&mut self, entry: Entry) {
        self.send(Job::Add(entry));
    }

    fn add_check(&mut self, snapshot: Arc<Snapshot>, is_final: bool) {
        self.send(Job::Check { snapshot, is_final });
    }

    fn truncate(&mut self, length: usize) {
        self.send(Job::Truncate(length));
    }

    fn take_error(&mut self) -> Option<io::Error> {
        self.thread.take_if(|thread| thread.is_finished())?.join().ok()?.err()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.send(Job::Finish);
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

fn create(target: Target, origin: &Origin) -> io::Result<Writer<File>> {
    let (file, store) = match target {
        Target::File(path) => (File::create(path)?, Store::Inside),
        Target::Recent(folder) => {
            (recent::begin(&folder, &origin.setup.mode)?, Store::Folder(Store::folder_for(&folder)))
        }
    };
    Writer::new(file, store, &Header::new(&origin.setup), origin)
}

fn record(mut writer: Writer<File>, inbox: &Receiver<Job>) -> io::Result<()> {
    let mut checkpoints = Checkpoints::default();
    // When the oldest line that is not yet on disk was written.
    let mut unflushed = Some(Instant::now());
    loop {
        if unflushed.take_if(|since| since.elapsed() >= FLUSH_EVERY).is_some() {
            writer.flush()?;
        }
        let until_flush = unflushed.map_or(Duration::MAX, |since| FLUSH_EVERY.saturating_sub(since.elapsed()));
        match inbox.recv_timeout(until_flush) {
            Ok(Job::Add(entry)) => writer.add(&entry)?,
            Ok(Job::Check { snapshot, is_final }) => {
                writer.add(&Entry::Check(checkpoints.check(&snapshot, is_final)))?
            }
            Ok(Job::Truncate(length)) => writer.truncate(length)?,
            Ok(Job::Finish) | Err(RecvTimeoutError::Disconnected) => return writer.finish(),
            Err(RecvTimeoutError::Timeout) => continue,
        }
        unflushed.get_or_insert_with(Instant::now);
    }
}
