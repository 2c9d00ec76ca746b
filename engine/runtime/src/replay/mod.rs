//! Replay files: gzipped lines of JSON, written as the match goes. They are outside input, and are trusted in nothing.
//!
//! A replay holds its own content, its input, and checkpoints of the whole match. Nothing in it may depend on how this
//! release happens to lay content out, and `tests/fixtures` has some from each release to prove it.

mod checkpoints;
mod format;
mod format_1;
mod read;
mod recent;
mod recorder;
mod store;
mod write;

pub use format::Header;
pub(crate) use format::SIMULATION;
pub use recent::{folder, newest};
pub(crate) use recorder::{Recorder, Target};
pub(crate) use store::Store;

use crate::{
    Divergence, Excerpt, MatchState, Timeline, disk,
    history::{Bots, Check, ContentVersion, Entry, Origin},
};
use checkpoints::Checkpoints;
use serde::Serialize;
use std::{
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::Arc,
};
use write::Writer;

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
    /// How many states of the whole match it holds, by which a release with another simulation can follow it.
    pub checkpoints: usize,
    /// The scripts that failed, each with its tick.
    pub script_errors: Vec<(u32, String)>,
    /// Whether the file breaks off, as it does when the game is killed. All before that still plays.
    pub cut_short: bool,
}

/// A recorded match.
pub struct Replay {
    /// What it says of itself.
    pub summary: Summary,
    origin: Option<Origin>,
    tape: Vec<Entry>,
    /// A file that it needs, and that is neither in it nor in the store.
    missing: Option<Arc<str>>,
}

impl Replay {
    /// What it starts from, or why it can't be played.
    fn origin(&self) -> Result<&Origin, String> {
        let header = &self.summary.header;
        if header.is_newer() {
            return Err(format!("it is from a newer version: Gloaming {} plays it", header.release));
        }
        if let Some(path) = &self.missing {
            return Err(format!(
                "it lacks `{path}`: where it was recorded, `gloaming replay --export` bundles its files"
            ));
        }
        self.origin.as_ref().ok_or_else(|| "it breaks off before the match begins".into())
    }

    /// Stands at its start, or says why it can't be played.
    pub fn timeline(&self) -> Result<Timeline, String> {
        Timeline::with_tape(self.origin()?, &self.tape, Bots::Recorded)
    }

    /// Plays it all, and returns the hash of the match at its end. The outer error is why it can't be played.
    pub fn verify(&self) -> Result<Result<u64, Divergence>, String> {
        let mut timeline = self.timeline()?;
        while !timeline.at_end() {
            if let Err(divergence) = timeline.advance() {
                return Ok(Err(explain(divergence, &mut timeline, self.summary.checkpoints > 0)));
            }
        }
        for check in self.checks() {
            let Some(checkpoint) = &check.checkpoint else { continue };
            let damaged = |cause: &str| format!("the checkpoint of tick {} can't be used: {cause}", check.tick);
            let state = MatchState::from_bytes(checkpoint).map_err(|cause| damaged(&cause))?;
            if Some(state.hash()) != check.hash {
                return Err(damaged("it is the state of another match"));
            }
        }
        Ok(Ok(timeline.game.hash()))
    }

    /// How to make a replay that this release can't follow fit to be watched, if that is how it stands.
    pub fn upgrade_advice(&self) -> Option<&'static str> {
        let is_stranded = self.summary.checkpoints == 0 && !self.summary.header.has_this_simulation();
        is_stranded
            .then_some("Gloaming 0.1.1 plays it exactly, and its `replay FILE --export COPY` upgrades it for good")
    }

    /// Plays it, and keeps checkpoints on the way. After an error it is as it was.
    pub fn add_checkpoints(&mut self) -> Result<(), String> {
        // It may be the replay of a crash.
        let played = panic::catch_unwind(AssertUnwindSafe(|| self.tape_with_checkpoints()));
        self.tape = played.map_err(|_| "playing it crashes the game")??;
        self.summary.checkpoints = self.checks().filter(|check| check.checkpoint.is_some()).count();
        Ok(())
    }

    fn tape_with_checkpoints(&self) -> Result<Vec<Entry>, String> {
        let mut timeline = self.timeline()?;
        let mut checkpoints = Checkpoints::default();
        let mut tape = Vec::with_capacity(self.tape.len());
        for entry in &self.tape {
            timeline.advance().map_err(|divergence| divergence.to_string())?;
            if !matches!(entry, Entry::Check(_)) {
                tape.push(entry.clone());
            }
            if matches!(entry, Entry::Step(_)) && timeline.game.is_at_keyframe() {
                tape.push(Entry::Check(checkpoints.check(&timeline.game.snapshot(), false)));
            }
        }
        tape.push(Entry::Check(checkpoints.check(&timeline.game.snapshot(), true)));
        Ok(tape)
    }

    /// Writes it to `path` with all its files inside, so that it plays anywhere.
    pub fn export(&self, path: &Path) -> io::Result<()> {
        let origin = self.origin().map_err(io::Error::other)?;
        let draft = disk::draft(path)?;
        Writer::write_all(draft.as_file(), Store::Inside, &self.summary.header, origin, &self.tape)?;
        disk::put(draft, path)
    }

    /// Stands at its end, ready to be played on, or says why it can't be. It must end in a checkpoint, as an
    /// [`Excerpt`] does.
    pub fn resume(&self) -> Result<Timeline, String> {
        let origin = self.origin()?;
        let Some((Entry::Check(Check { hash, checkpoint: Some(checkpoint), .. }), tape)) = self.tape.split_last()
        else {
            return Err("it breaks off before its end".into());
        };
        if self.summary.header.has_this_simulation()
            && let Ok(mut timeline) = Timeline::with_tape(origin, tape, Bots::Think)
            && tape.iter().all(|_| timeline.advance().is_ok())
            && Some(timeline.game.hash()) == *hash
        {
            return Ok(timeline);
        }
        // The input no longer leads to where the match was left, so it starts from there.
        let version = self.versions().last().expect("it has an origin").clone();
        let origin = Origin { setup: origin.setup.clone(), version, checkpoint: Some(checkpoint.clone()) };
        Timeline::with_tape(&origin, &[], Bots::Think)
    }

    fn checks(&self) -> impl Iterator<Item = &Check> {
        self.tape.iter().filter_map(|entry| match entry {
            Entry::Check(check) => Some(check),
            _ => None,
        })
    }

    /// Every version of its content, in order.
    fn versions(&self) -> impl Iterator<Item = &Arc<ContentVersion>> {
        let later = self.tape.iter().filter_map(|entry| match entry {
            Entry::Reload(version) => Some(version),
            _ => None,
        });
        self.origin.iter().map(|origin| &origin.version).chain(later)
    }
}

/// Plays on to the next checkpoint, which can name what differs.
fn explain(mut first: Divergence, timeline: &mut Timeline, has_checkpoints: bool) -> Divergence {
    while has_checkpoints && first.at_checkpoint.is_none() && !timeline.at_end() {
        first.at_checkpoint = timeline.advance().err().and_then(|later| later.at_checkpoint);
    }
    first
}

impl Excerpt {
    /// Writes it to `path` as a short replay with all its files inside, which [`Replay::resume`] carries on.
    pub fn export(&self, path: &Path) -> io::Result<()> {
        let draft = disk::draft(path)?;
        self.write(draft.as_file(), Store::Inside)?;
        disk::put(draft, path)
    }

    pub(crate) fn write(&self, out: impl Write, store: Store) -> io::Result<()> {
        let (origin, tape) = self.encode().map_err(io::Error::other)?;
        Writer::write_all(out, store, &Header::new(&origin.setup), &origin, &tape)
    }
}
