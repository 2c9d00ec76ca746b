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

/// One save is many events, and the file is empty between some of them, so nothing is read until they stop.
const QUIET: Duration = Duration::from_millis(40);

/// The packs as they were after a change.
pub(crate) struct Rebuilt {
    pub library: Library,
    /// What `loaded` is for: a mode, or the hall.
    pub mode: Option<String>,
    pub loaded: Loaded,
    pub bundle: Bundle,
    /// What has changed, and since the content of which hash.
    pub changes: (Vec<String>, u64),
    /// Its scripts that fail as they load.
    pub faults: Vec<Diagnostic>,
}

enum Signal {
    Changed,
    Mode(Option<String>),
    Playing(Arc<Content>),
    Stop,
}

pub(crate) struct Watcher {
    signals: Sender<Signal>,
    rebuilt: Receiver<Rebuilt>,
}

impl Watcher {
    /// Every change from now on is noticed.
    pub fn start(sources: Sources) -> notify::Result<Self> {
        let ((signals, inbox), (outbox, rebuilt)) = (channel(), channel());
        let (first, sender) = (watch(&sources, &signals)?, signals.clone());
        thread::spawn(move || {
            let (mut _watching, mut mode, mut dirty) = (first, None, false);
            let mut playing = Arc::<Content>::default();
            loop {
                match inbox.recv_timeout(if dirty { QUIET } else { Duration::MAX }) {
                    Ok(Signal::Changed) => dirty = true,
                    Ok(Signal::Mode(new)) => mode = new,
                    Ok(Signal::Playing(content)) => playing = content,
                    Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        dirty = false;
                        // A folder that was replaced is no longer watched. Watching afresh before reading leaves no gap.
                        if let Ok(watching) = watch(&sources, &sender) {
                            _watching = watching;
                        }
                        let library = Library::open(&sources);
                        let loaded = library.load(mode.as_deref());
                        let faults = Vm::check(loaded.content.clone());
                        let (bundle, changes) = (library.bundle(), (playing.diff(&loaded.content), playing.hash));
                        let _ = outbox.send(Rebuilt { library, mode: mode.clone(), loaded, bundle, changes, faults });
                    }
                }
            }
        });
        Ok(Self { signals, rebuilt })
    }

    /// Says which mode to build content for, or with none, the hall.
    pub fn build_for(&self, mode: Option<&str>) {
        let _ = self.signals.send(Signal::Mode(mode.map(Into::into)));
    }

    /// Says what to compare new content with.
    pub fn compare_with(&self, content: Arc<Content>) {
        let _ = self.signals.send(Signal::Playing(content));
    }

    /// Builds again, as if something had changed.
    pub fn rebuild(&self) {
        let _ = self.signals.send(Signal::Changed);
    }

    /// The newest build since the last call.
    pub fn poll(&self) -> Option<Rebuilt> {
        self.rebuilt.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

fn watch(sources: &Sources, signals: &Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    // Events spell a folder as it was watched, so all are spelt one way: with no link, `..` or wrong letter case.
    // A root that is itself a link, or is missing, has a place in its folder too.
    let given = sources.watched();
    let real: BTreeSet<PathBuf> = given.iter().flat_map(|root| root.canonicalize()).collect();
    let placed = given.iter().filter_map(|root| {
        let root = path::absolute(root).ok()?;
        Some(root.parent()?.canonicalize().ok()?.join(root.file_name()?))
    });
    let roots: BTreeSet<PathBuf> = placed.chain(real.clone()).collect();

    let (wanted, signals) = (roots.clone(), signals.clone());
    let handler = move |event: notify::Result<notify::Event>| {
        let beside = |path: &PathBuf| wanted.iter().all(|root| !path.starts_with(root));
        if !event.is_ok_and(|event| !event.need_rescan() && event.paths.iter().all(beside)) {
            let _ = signals.send(Signal::Changed);
        }
    };
    // Only some systems could follow links, so `watched` lists the packs that are links. No other may lead far.
    let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(handler, config)?;

    // A root that is made, replaced or missing just now shows only in the folder that holds it.
    let is_covered = |folder: &Path| real.iter().any(|root| folder.starts_with(root));
    for parent in roots.iter().filter_map(|root| root.parent()).filter(|parent| !is_covered(parent)) {
        let _ = watcher.watch(parent, RecursiveMode::NonRecursive);
    }
    real.iter().try_for_each(|root| watcher.watch(root, RecursiveMode::Recursive))?;
    Ok(watcher)
}
