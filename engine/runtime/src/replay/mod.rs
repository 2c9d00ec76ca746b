//! Replay files: gzipped lines of JSON, written as the match goes. They are outside input, and are trusted in nothing.
//!
//! A replay holds its own content, so all that it needs of a later release is the same simulation. Nothing in it may
//! depend on how this release happens to lay content out, and `tests/fixtures` has one from each release to prove it.

mod read;
mod shelf;
mod write;

pub use shelf::{folder, newest};
pub(crate) use write::{Recorder, Target};

use crate::{
    Divergence, Timeline, disk,
    history::{ContentVersion, Entry},
};
use serde::{Deserialize, Serialize};
use sim::Setup;
use std::{collections::BTreeMap, io, path::Path, sync::Arc};

/// Raised when an older program could no longer read the lines. Every format up to this one must stay readable.
const FORMAT: u32 = 1;
/// Raised when the same content, setup and input would make another match. The old way then stays, for replays that
/// have a lower number.
const SIMULATION: u32 = 1;

/// What a replay may come to, unpacked: its lines, its files, and the list of files at each edit.
const MOST_BYTES: usize = 512 << 20;
/// What one line, or one file in a list, counts as beside its own bytes.
const OVERHEAD: usize = 96;

/// The first line. Every version reads it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    /// The version of the file's format.
    pub format: u32,
    /// The version of the simulation.
    pub simulation: u32,
    /// The release that wrote it.
    pub release: String,
    /// The mode that was played.
    pub mode: String,
    /// Its seed.
    pub seed: u64,
}

/// Any other line but an [`Entry`].
#[derive(Serialize, Deserialize)]
enum Line {
    Setup(Box<Setup>),
    /// That many bytes follow the line. A replay that lacks them leaves them to the store beside it.
    File {
        size: usize,
    },
    /// The content from here on: the hash of each file that differs from the last, or none for one that has gone.
    Content {
        files: BTreeMap<Arc<str>, Option<String>>,
        sets: Vec<String>,
    },
    /// Only this many entries of the tape stand.
    Rewind(usize),
}

/// What a replay says of itself, without being played.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// What was played, and by which version.
    #[serde(flatten)]
    pub header: Header,
    /// How long it lasted.
    pub seconds: f64,
    /// How it ended, if it did.
    pub outcome: Option<Arc<str>>,
    /// How often its content changed.
    pub edits: usize,
    /// How many cheats were used.
    pub cheats: usize,
    /// How often it was wound back and taken another way.
    pub rewinds: usize,
    /// The scripts that failed, each with its tick.
    pub script_errors: Vec<(u32, String)>,
    /// Whether the file breaks off, as it does when the game is killed. All before that still plays.
    pub cut_short: bool,
}

/// A recorded match.
pub struct Replay {
    /// What it says of itself.
    pub summary: Summary,
    setup: Option<Setup>,
    first: Option<Arc<ContentVersion>>,
    tape: Vec<Entry>,
    /// A file that it needs, and that is neither in it nor in the store.
    missing: Option<Arc<str>>,
}

impl Header {
    /// Whether a later release wrote it, with lines or rules that this one does not know.
    fn is_newer(&self) -> bool {
        self.format > FORMAT || self.simulation > SIMULATION
    }
}

impl Replay {
    /// What it starts from, or why it can't be played.
    fn beginning(&self) -> Result<(&Setup, &Arc<ContentVersion>), String> {
        let header @ Header { release, .. } = &self.summary.header;
        if header.is_newer() {
            return Err(format!("it is from a newer version: Gloaming {release} plays it"));
        }
        if let Some(path) = &self.missing {
            return Err(format!(
                "it lacks `{path}`: where it was recorded, `gloaming replay --export` bundles its files"
            ));
        }
        self.setup.as_ref().zip(self.first.as_ref()).ok_or_else(|| "it breaks off before the match begins".into())
    }

    /// Stands at its start, or says why it can't be played.
    pub fn timeline(&self) -> Result<Timeline, String> {
        let (setup, first) = self.beginning()?;
        Timeline::recorded(setup, first, &self.tape)
    }

    /// Plays it all, and returns the hash of the last world. The outer error is why it can't be played.
    pub fn verify(&self) -> Result<Result<u64, Divergence>, String> {
        let mut timeline = self.timeline()?;
        while !timeline.at_end() {
            if let Err(divergence) = timeline.advance() {
                return Ok(Err(divergence));
            }
        }
        Ok(Ok(timeline.world().hash()))
    }

    /// Writes it to `path` with all its files inside, so that it plays anywhere.
    pub fn export(&self, path: &Path) -> io::Result<()> {
        let (setup, first) = self.beginning().map_err(io::Error::other)?;
        let draft = disk::draft(path)?;
        let mut writer = write::Writer::new(draft.as_file().try_clone()?, None, &self.summary.header, setup, first)?;
        self.tape.iter().try_for_each(|entry| writer.add(entry))?;
        writer.finish()?;
        disk::put(draft, path)
    }

    /// Every version of its content.
    fn versions(&self) -> impl Iterator<Item = &Arc<ContentVersion>> {
        let later =
            self.tape.iter().filter_map(|entry| if let Entry::Swap(version) = entry { Some(version) } else { None });
        self.first.iter().chain(later)
    }
}
