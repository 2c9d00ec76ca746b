//! The lines of a replay file, and its limits.

use serde::{Deserialize, Serialize};
use sim::Setup;
use std::{collections::BTreeMap, sync::Arc};

/// Raised when an older program could no longer read the lines. Every format up to this one must stay readable.
pub(super) const FORMAT: u32 = 2;

/// Raised when the same content, setup and input would make another match, or give it another hash. The old way is
/// not kept: a replay with a lower number follows its checkpoints.
pub(crate) const SIMULATION: u32 = 2;

/// What a replay may come to, unpacked: its lines, its files, and the list of files at each edit.
pub(super) const MOST_BYTES: usize = 512 << 20;

/// What one line, or one file in a list, counts as beside its own bytes.
pub(super) const OVERHEAD: usize = 96;

/// There is room in a line for a profile at its limit.
pub(super) const LONGEST_LINE: usize = 32 << 20;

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

impl Header {
    /// That of a match which this release plays.
    pub(super) fn new(setup: &Setup) -> Self {
        let release = env!("CARGO_PKG_VERSION").into();
        Self { format: FORMAT, simulation: SIMULATION, release, mode: setup.mode.clone(), seed: setup.seed }
    }

    /// Whether a later release wrote it, with lines or rules that this one does not know.
    pub(super) fn is_newer(&self) -> bool {
        self.format > FORMAT || self.simulation > SIMULATION
    }

    /// Whether this release plays its input exactly as it was played.
    pub fn has_this_simulation(&self) -> bool {
        self.simulation == SIMULATION
    }
}

/// Any other line but an entry of the tape.
#[derive(Serialize, Deserialize)]
pub(super) enum Line {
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
    /// A piece of a checkpoint, in Base64. The pieces before the first `Content` make the state that the tape starts
    /// in, and later ones belong to the next `Check`.
    State(String),
    /// Only this many entries of the tape stand.
    Rewind(usize),
}
