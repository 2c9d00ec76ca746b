//! Watching the packs on disk, and building new content from them off the game's thread.

use defs::{Bundle, Content, Diagnostic, Library, Loaded, Sources};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use script::Vm;
use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread,
    time::Duration,
};

/// How long events must have stopped before the files are read. Saving a file causes many events, and it is empty
/// between some of them.
const DEBOUNCE: Duration = Duration::from_millis(40);

/// The packs as they were after a change.
pub(crate) struct Rebuilt {
    pub library: Library,
    /// The mode that `loaded` is for, or `None` for the hall.
    pub mode: Option<String>,
    pub loaded: Loaded,
    pub bundle: Bundle,
    /// What has changed, in words.
    pub changes: Vec<String>,
    /// The hash of the content that `changes` compares it with.
    pub compared_with: u64,
    /// The errors of its scripts that fail as they load.
    pub faults: Vec<Diagnostic>,
}

/// What the watching thread can be told.
enum Request {
    /// A file has changed.
    Changed,
    /// Build for this mode from now on.
    Mode(Option<String>),
    /// Compare new content with this from now on.
    Playing(Arc<Content>),
    Stop,
}

pub(crate) struct Watcher {
    requests: Sender<Request>,
    rebuilt: Receiver<Rebuilt>,
}

impl Watcher {
    /// Starts watching. Every change that is made after this returns will be noticed.
    pub fn start(sources: Sources) -> notify::Result<Self> {
        let (requests, inbox) = channel();
        let (outbox, rebuilt) = channel();
        let file_watcher = watch(&sources, &requests)?;
        let worker = Worker { sources, file_watcher, requests: requests.clone(), mode: None, playing: Arc::default() };
        thread::spawn(move || worker.run(&inbox, &outbox));
        Ok(Self { requests, rebuilt })
    }

    /// Says which mode to build content for, or with `None`, the hall.
    pub fn build_for(&self, mode: Option<&str>) {
        let _ = self.requests.send(Request::Mode(mode.map(Into::into)));
    }

    /// Says what to compare new content with.
    pub fn compare_with(&self, content: Arc<Content>) {
        let _ = self.requests.send(Request::Playing(content));
    }

    /// Builds again, as if something had changed.
    pub fn rebuild(&self) {
        let _ = self.requests.send(Request::Changed);
    }

    /// The newest build since the last call.
    pub fn poll(&self) -> Option<Rebuilt> {
        self.rebuilt.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.requests.send(Request::Stop);
    }
}

/// The thread that builds content after each change.
struct Worker {
    sources: Sources,
    /// It sends [`Request::Changed`] for as long as it is kept.
    file_watcher: RecommendedWatcher,
    requests: Sender<Request>,
    mode: Option<String>,
    playing: Arc<Content>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Request>, outbox: &Sender<Rebuilt>) {
        let mut dirty = false;
        loop {
            match inbox.recv_timeout(if dirty { DEBOUNCE } else { Duration::MAX }) {
                Ok(Request::Changed) => dirty = true,
                Ok(Request::Mode(mode)) => self.mode = mode,
                Ok(Request::Playing(content)) => self.playing = content,
                Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    dirty = false;
                    let _ = outbox.send(self.rebuild());
                }
            }
        }
    }

    fn rebuild(&mut self) -> Rebuilt {
        // A folder that was replaced is no longer watched. Watching afresh before reading means that no change is
        // missed.
        if let Ok(file_watcher) = watch(&self.sources, &self.requests) {
            self.file_watcher = file_watcher;
        }
        let library = Library::open(&self.sources);
        let loaded = library.load(self.mode.as_deref());
        Rebuilt {
            faults: Vm::check(loaded.content.clone()),
            bundle: library.bundle(),
            changes: self.playing.diff(&loaded.content),
            compared_with: self.playing.hash,
            mode: self.mode.clone(),
            library,
            loaded,
        }
    }
}

/// Sends [`Request::Changed`] for each change to the packs of `sources`, until the result is dropped.
fn watch(sources: &Sources, requests: &Sender<Request>) -> notify::Result<RecommendedWatcher> {
    // Events spell a folder as it was watched, so every path is made canonical, with no link, `..` or wrong letter
    // case.
    // A root may itself be a link or be missing, so its entry in its parent folder counts as a root too.
    let given = sources.watched();
    let real: BTreeSet<PathBuf> = given.iter().flat_map(|root| root.canonicalize()).collect();
    let mut roots = real.clone();
    roots.extend(given.iter().filter_map(|root| with_canonical_parent(root)));

    let handler = {
        let roots = roots.clone();
        let requests = requests.clone();
        move |event| {
            if may_affect(&roots, event) {
                let _ = requests.send(Request::Changed);
            }
        }
    };
    // Only some systems can follow links, and a link might lead to a huge tree. `watched` lists the packs that are
    // links.
    let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(handler, config)?;

    // When a root is created, replaced or removed, only a watch on its parent folder notices.
    let is_covered = |folder: &Path| real.iter().any(|root| folder.starts_with(root));
    for parent in roots.iter().filter_map(|root| root.parent()).filter(|parent| !is_covered(parent)) {
        let _ = watcher.watch(parent, RecursiveMode::NonRecursive);
    }
    for root in &real {
        watcher.watch(root, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

/// `root` with its parent folder made canonical, and its own name as it is.
fn with_canonical_parent(root: &Path) -> Option<PathBuf> {
    let root = path::absolute(root).ok()?;
    Some(root.parent()?.canonicalize().ok()?.join(root.file_name()?))
}

/// Whether `event` may mean that something under `roots` has changed. An error may.
fn may_affect(roots: &BTreeSet<PathBuf>, event: notify::Result<notify::Event>) -> bool {
    let Ok(event) = event else { return true };
    event.need_rescan() || event.paths.iter().any(|path| roots.iter().any(|root| path.starts_with(root)))
}
