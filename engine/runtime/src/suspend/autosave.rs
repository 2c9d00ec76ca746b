//! Writing the match that is being played, every few seconds and off the game's thread.

use super::{Label, Slot};
use crate::Excerpt;
use std::{
    io,
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
};

/// Seconds from one write to the next, which is all that a kill can lose.
const EVERY: f32 = 3.0;

/// What goes to the writing thread, and comes back from it.
struct Destination {
    parent: PathBuf,
    /// It is made by the first write.
    slot: Option<Slot>,
    /// The label that is in the slot.
    label: Option<Label>,
    /// Whether the older match of the same mode has been cleared away.
    has_replaced: bool,
}

impl Destination {
    fn write(&mut self, mut label: Label, excerpt: Option<&Excerpt>) -> io::Result<()> {
        label.serial = self.label.as_ref().map_or(0, |last| last.serial).saturating_add(1);
        let slot = match &mut self.slot {
            Some(slot) => slot,
            empty => empty.insert(Slot::create(&self.parent, &label.mode)?),
        };
        slot.write(&label, excerpt)?;
        let label = self.label.insert(label);
        if !self.has_replaced {
            self.has_replaced = true;
            // A mode keeps one match. The older goes only now that the newer is safe.
            let is_replaced = |old: Label| old.mode == label.mode && old.unpaid.is_empty();
            for other in Slot::all_in(&self.parent).filter(|other| other.folder() != slot.folder()) {
                if other.label().is_ok_and(|old| old.is_some_and(is_replaced)) {
                    // If it can't be deleted, the hall offers both.
                    other.delete().ok();
                }
            }
        }
        Ok(())
    }
}

/// Keeps one match on disk. One write is under way at a time, so a slow disk only makes them rarer.
pub(crate) struct Autosave {
    /// The release in which the match began.
    pub began_in: String,
    /// The thread has this while it writes.
    destination: Option<Destination>,
    thread: Option<JoinHandle<(Destination, io::Result<()>)>>,
    until_next: f32,
    /// The timeline's revision as it was last written.
    revision: u64,
    is_failing: bool,
    error: Option<io::Error>,
}

impl Autosave {
    /// For a new match, which gets a slot in `parent`.
    pub fn new(parent: PathBuf) -> Self {
        Self::with(
            Destination { parent, slot: None, label: None, has_replaced: false },
            env!("CARGO_PKG_VERSION").into(),
        )
    }

    /// For a match that was resumed from `slot`.
    pub fn resumed(parent: PathBuf, slot: Slot, label: Label) -> Self {
        let began_in = label.began_in.clone();
        Self::with(Destination { parent, slot: Some(slot), label: Some(label), has_replaced: true }, began_in)
    }

    fn with(destination: Destination, began_in: String) -> Self {
        let destination = Some(destination);
        Self { began_in, destination, thread: None, until_next: EVERY, revision: 0, is_failing: false, error: None }
    }

    /// Lets `dt` seconds pass, and returns whether a timeline at `revision` should be written now.
    pub fn is_due(&mut self, dt: f32, revision: u64) -> bool {
        self.until_next -= dt;
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait();
        }
        self.until_next <= 0.0 && self.thread.is_none() && (revision != self.revision || self.is_failing)
    }

    /// Starts writing, once any earlier write has ended. A match that is over has no `excerpt`.
    pub fn write(&mut self, label: Label, excerpt: Option<Excerpt>, revision: u64) {
        self.wait();
        let Some(mut destination) = self.destination.take() else { return };
        self.until_next = EVERY;
        self.revision = revision;
        self.thread = Some(thread::spawn(move || {
            let result = destination.write(label, excerpt.as_ref());
            (destination, result)
        }));
    }

    /// Waits until what is being written is on disk.
    pub fn wait(&mut self) {
        if let Some(Ok((destination, result))) = self.thread.take().map(JoinHandle::join) {
            self.destination = Some(destination);
            self.note(result);
        }
    }

    /// The id and the label of the match as it is on disk, once any write has ended.
    pub fn kept(&mut self) -> Option<(Arc<str>, &Label)> {
        self.wait();
        let destination = self.destination.as_ref()?;
        Some((destination.slot.as_ref()?.id(), destination.label.as_ref()?))
    }

    /// Whether the last write failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing
    }

    /// Notes on disk that all which was last written as unpaid has been paid.
    pub fn mark_paid(&mut self) {
        self.wait();
        if let Some(slot) = self.destination.as_ref().and_then(|destination| destination.slot.as_ref())
            && let Err(error) = slot.clear_unpaid()
        {
            self.note(Err(error));
        }
    }

    /// Deletes the match, which has ended and been paid.
    pub fn delete(&mut self) {
        self.wait();
        if let Some(slot) = self.destination.take().and_then(|destination| destination.slot) {
            self.note(slot.delete());
        }
    }

    /// Why writing has begun to fail, once.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.error.take()
    }

    fn note(&mut self, result: io::Result<()>) {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if !was_failing && let Err(error) = result {
            self.error = Some(error);
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.wait();
    }
}
