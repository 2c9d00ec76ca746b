//! All that happens to a match from outside, in order. With its origin, that is the whole match.

use crate::{Cheat, Match, MatchState, Snapshot};
use defs::{Bundle, Content, Library, Loaded};
use serde::{Deserialize, Serialize};
use sim::{Profile, RecordedInput, Setup};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A [`MatchState`] as bytes.
pub(crate) type Checkpoint = Arc<[u8]>;

/// One thing on the tape. Replays store these.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    Step(Step),
    Cheat(Cheat),
    /// The saved data of a seat changed outside the match.
    Rebase {
        seat: u32,
        differences: Profile,
        #[serde(default)]
        changed: sim::Changed,
    },
    Check(Check),
    /// A script was switched off. If the clock or the memory cap did that, another machine may go differently.
    Fault {
        tick: u32,
        error: String,
    },
    /// The content changed. A file spells this out in lines of its own.
    #[serde(skip)]
    Reload(Arc<ContentVersion>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The tick after it.
    pub tick: u32,
    /// The world's checksum after it. This and the next field are stored under the names that every release reads.
    #[serde(rename = "pulse")]
    pub checksum: u32,
    /// By seat: each person's input, and that of each bot whose input changed.
    #[serde(rename = "said", default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<(u32, RecordedInput)>,
    /// Whether it only took answers and orders, because a screen or the panel held the match still.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// The seats whose answers the match was waiting for.
    #[serde(skip)]
    pub awaited: Vec<u32>,
}

/// How the match stood, in full.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Check {
    pub tick: u32,
    /// Only a tape that was read from a file has the hash, and perhaps the state itself.
    pub hash: Option<u64>,
    pub outcome: Option<Arc<str>>,
    #[serde(skip)]
    pub checkpoint: Option<Checkpoint>,
}

impl Check {
    /// One that only marks its place on a tape.
    pub fn of(world: &sim::World) -> Self {
        Self { tick: world.tick, hash: None, outcome: world.outcome.clone(), checkpoint: None }
    }
}

/// Whatever keeps a copy of a tape as it is made.
pub(crate) trait TapeWriter {
    /// Adds any entry but a [`Check`].
    fn add(&mut self, entry: Entry);

    /// Adds a [`Check`] of `snapshot`. The last that a match will have `is_final`.
    fn add_check(&mut self, snapshot: Arc<Snapshot>, is_final: bool);

    /// Drops all but the first `length` entries.
    fn truncate(&mut self, length: usize);

    /// Why it has stopped, once.
    fn take_error(&mut self) -> Option<std::io::Error>;
}

/// What a tape starts from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub setup: Arc<Setup>,
    pub version: Arc<ContentVersion>,
    /// The state that it starts in, unless that is the start of the match.
    pub checkpoint: Option<Checkpoint>,
}

impl Origin {
    /// The match as the tape begins.
    pub fn start(&self) -> Result<Match, String> {
        let content = self.version.content(&self.setup.mode)?;
        match &self.checkpoint {
            Some(bytes) => Match::restore(content, self.setup.clone(), MatchState::from_bytes(bytes)?),
            None => Match::new(content, Setup::clone(&self.setup)).map_err(|cause| cause.to_string()),
        }
    }
}

/// One version of the content. It holds the files, and not the far heavier content that they make.
pub(crate) struct ContentVersion {
    pub bundle: Bundle,
    built: Mutex<Weak<Content>>,
}

impl ContentVersion {
    pub fn new(bundle: Bundle, content: Weak<Content>) -> Arc<Self> {
        Arc::new(Self { bundle, built: Mutex::new(content) })
    }

    /// Builds it again, unless something still has it.
    pub fn content(&self, mode: &str) -> Result<Arc<Content>, String> {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(content) = built.upgrade() {
            return Ok(content);
        }
        let Loaded { content, diagnostics } = Library::open(&self.bundle.sources()).load(Some(mode));
        if content.find(mode).is_none()
            && let Some(error) = diagnostics.errors().next()
        {
            return Err(format!("its files do not make the content that was played: {error}"));
        }
        *built = Arc::downgrade(&content);
        Ok(content)
    }
}
