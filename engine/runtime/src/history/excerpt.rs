//! The least of a timeline from which its match can be carried on exactly.

use super::{Check, ContentVersion, Entry, Origin, Timeline};
use crate::Snapshot;
use std::sync::Arc;

/// A match at any tick: its last keyframe, the tape since, and the state that those lead to.
///
/// The first two carry the match on exactly. The last is for a release whose simulation would take them elsewhere.
pub struct Excerpt {
    origin: Origin,
    /// It takes the place of the origin's own state.
    keyframe: Option<Arc<Snapshot>>,
    tape: Vec<Entry>,
    present: Snapshot,
}

impl Timeline {
    /// The match where it stands. This only copies, so it is quick, and it changes nothing.
    pub fn excerpt(&self) -> Excerpt {
        let mut excerpt =
            Excerpt { origin: self.origin.clone(), keyframe: None, tape: Vec::new(), present: self.game.snapshot() };
        let mut start = 0;
        if let Some(keyframe) = self.keyframes.before(self.world().tick) {
            excerpt.origin.version = keyframe.version.clone();
            excerpt.keyframe = Some(keyframe.snapshot.clone());
            start = keyframe.position.min(self.position);
        }
        excerpt.tape.extend(self.tape.range(start - self.forgotten..self.position - self.forgotten).cloned());
        excerpt
    }
}

impl Excerpt {
    /// The content that it starts with.
    pub(crate) fn version(&self) -> &Arc<ContentVersion> {
        &self.origin.version
    }

    /// It as a short tape that ends in a checkpoint. This does the encoding, and so belongs off the game's thread.
    pub(crate) fn encode(&self) -> Result<(Origin, Vec<Entry>), String> {
        let mut origin = self.origin.clone();
        if let Some(keyframe) = &self.keyframe {
            origin.checkpoint = Some(keyframe.state().to_bytes()?.into());
        }
        let state = self.present.state();
        let check = Check {
            hash: Some(state.hash()),
            checkpoint: Some(state.to_bytes()?.into()),
            ..Check::of(self.present.world())
        };
        Ok((origin, self.tape.iter().cloned().chain([Entry::Check(check)]).collect()))
    }
}
