//! Writing the match that is being played and paying what it has earned, every few seconds and off the game's thread.

use super::{Label, Slot};
use crate::{
    Excerpt, Message, message,
    saves::{Earning, Saves, WRITE_INTERVAL},
};
use std::{
    io, mem,
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
};

/// Seconds from one write to the next, which is all that a kill can lose.
const EVERY: f32 = 3.0;

/// A match to write. One that can't be continued has no excerpt.
struct Job {
    label: Label,
    excerpt: Option<Excerpt>,
}

/// What goes to the writing thread, and comes back from it.
struct Destination {
    /// The data folder.
    home: PathBuf,
    /// It is made by the first write.
    slot: Option<Slot>,
    /// The label that is in the slot.
    label: Option<Label>,
    /// Whether the older match of the same mode has been cleared away.
    has_replaced: bool,
}

/// How a write went.
#[derive(Default)]
struct Report {
    /// The job, if its match could not be written.
    failed: Option<Job>,
    /// The earnings that are now in their saves on disk.
    paid: Vec<Earning>,
    /// The saves that were lent for it, with those earnings in them.
    saves: Saves,
    /// Why the match or any of its earnings is not on disk.
    failures: Vec<Message>,
    /// All that the player should be told.
    warnings: Vec<Message>,
}

impl Destination {
    fn write_and_pay(&mut self, job: Job, saves: Saves) -> Report {
        match self.write(&job) {
            Ok(()) => self.pay(saves),
            Err(cause) => {
                let failures = vec![not_kept(&cause)];
                Report { failed: Some(job), warnings: failures.clone(), failures, ..Report::default() }
            }
        }
    }

    fn write(&mut self, job: &Job) -> io::Result<()> {
        let parent = super::folder(&self.home);
        let mut label = job.label.clone();
        label.serial = self.label.as_ref().map_or(0, |last| last.serial).saturating_add(1);
        let slot = match &mut self.slot {
            Some(slot) => slot,
            empty => empty.insert(Slot::create(&parent, &label.mode)?),
        };
        slot.write(&label, job.excerpt.as_ref())?;
        let label = self.label.insert(label);
        if !self.has_replaced {
            self.has_replaced = true;
            // A mode keeps one match. The older goes only now that the newer is safe.
            let is_replaced = |old: Label| old.mode == label.mode && old.unpaid.is_empty();
            for other in Slot::all_in(&parent).filter(|other| other.folder() != slot.folder()) {
                if other.label().is_ok_and(|old| old.is_some_and(is_replaced)) {
                    // If it can't be deleted, the hall offers both.
                    other.delete().ok();
                }
            }
        }
        Ok(())
    }

    /// Pays what the label in the slot lists into `saves`, and writes them.
    fn pay(&self, mut saves: Saves) -> Report {
        let Some((id, label)) = self.kept().filter(|(_, label)| !label.unpaid.is_empty()) else {
            return Report::default();
        };
        saves.pay_to_disk(&id, label.serial, &label.unpaid);
        let paid = label.unpaid.iter().filter(|earning| saves.is_written(&earning.pack)).cloned().collect();
        let warnings = mem::take(&mut saves.warnings);
        Report { failed: None, paid, failures: saves.failures().collect(), warnings, saves }
    }

    fn kept(&self) -> Option<(Arc<str>, &Label)> {
        Some((self.slot.as_ref()?.id(), self.label.as_ref()?))
    }
}

/// Keeps one match on disk. One write is under way at a time, so a slow disk only makes them rarer.
pub(crate) struct Autosave {
    /// The release in which the match began.
    pub began_in: String,
    /// Whether the match itself is kept. If not, only what it earns is.
    pub suspends: bool,
    /// What the player should be told.
    pub warnings: Vec<Message>,
    /// The thread has this while it writes.
    destination: Option<Destination>,
    thread: Option<JoinHandle<(Destination, Report)>>,
    /// Seconds until the match is written again.
    until_next: f32,
    /// Seconds until a new earning is reason enough to write it.
    until_payment: f32,
    /// The timeline's revision as it was last written.
    revision: u64,
    /// How the last write went.
    report: Report,
}

impl Autosave {
    /// For a new match, which gets a slot under the data folder `home`.
    pub fn new(home: PathBuf, suspends: bool) -> Self {
        let destination = Destination { home, slot: None, label: None, has_replaced: !suspends };
        Self::with(destination, env!("CARGO_PKG_VERSION").into(), suspends)
    }

    /// For a match that was resumed from `slot`.
    pub fn resumed(home: PathBuf, slot: Slot, label: Label) -> Self {
        let began_in = label.began_in.clone();
        Self::with(Destination { home, slot: Some(slot), label: Some(label), has_replaced: true }, began_in, true)
    }

    fn with(destination: Destination, began_in: String, suspends: bool) -> Self {
        Self {
            began_in,
            suspends,
            warnings: Vec::new(),
            destination: Some(destination),
            thread: None,
            until_next: EVERY,
            until_payment: 0.0,
            revision: 0,
            report: Report::default(),
        }
    }

    /// Lets `dt` seconds pass, and returns whether a timeline at `revision` should be written now. The first earning
    /// for a while is written at once, so that another copy of the game can build on it.
    pub fn is_due(&mut self, dt: f32, revision: u64, has_debts: impl FnOnce() -> bool) -> bool {
        self.until_next -= dt;
        self.until_payment -= dt;
        let has_news = revision != self.revision || !self.report.failures.is_empty();
        let is_time = self.suspends && self.until_next <= 0.0;
        self.thread.is_none() && ((has_news && is_time) || (self.until_payment <= 0.0 && has_debts()))
    }

    /// Has the next payment come as soon as a screen's save would be written outside a match.
    pub fn hurry(&mut self) {
        self.until_payment = self.until_payment.min(WRITE_INTERVAL);
    }

    /// Starts writing. No earlier write may be under way, since `label` must not list what that one pays.
    pub fn write(&mut self, label: Label, excerpt: Option<Excerpt>, revision: u64, saves: &mut Saves) {
        self.revision = revision;
        let lent = saves.lend(&label.unpaid);
        self.start(Job { label, excerpt }, lent);
    }

    fn start(&mut self, job: Job, saves: Saves) {
        let Some(mut destination) = self.destination.take() else { return };
        self.until_next = EVERY;
        if !job.label.unpaid.is_empty() {
            self.until_payment = EVERY;
        }
        self.thread = Some(thread::spawn(move || {
            let report = destination.write_and_pay(job, saves);
            (destination, report)
        }));
    }

    /// Whether a write has been started, and [`Autosave::finish_write`] has not been called since.
    pub fn is_writing(&self) -> bool {
        self.thread.is_some()
    }

    /// Whether a write has ended, so that [`Autosave::finish_write`] would not wait.
    pub fn has_finished(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    /// Waits for any write that is under way, and returns the earnings that it has paid and the saves that it was lent.
    pub fn finish_write(&mut self) -> (Vec<Earning>, Saves) {
        let Some(Ok((destination, report))) = self.thread.take().map(JoinHandle::join) else {
            return Default::default();
        };
        self.destination = Some(destination);
        // A cause may name a temporary file, which is a new one each time.
        let is_new = |warning: &&Message| self.report.warnings.iter().all(|old| old.english != warning.english);
        self.warnings.extend(report.warnings.iter().filter(is_new).cloned());
        self.report = report;
        (mem::take(&mut self.report.paid), mem::take(&mut self.report.saves))
    }

    /// The id and the label of the match as it is on disk. There are none while a write is under way.
    pub fn kept(&self) -> Option<(Arc<str>, &Label)> {
        self.destination.as_ref()?.kept()
    }

    /// Whether the match can be continued from what is on disk.
    pub fn can_be_continued(&self) -> bool {
        self.kept().is_some_and(|(_, label)| !label.is_over)
    }

    /// Whether the last write of the match failed.
    pub fn is_behind(&self) -> bool {
        self.report.failed.is_some()
    }

    /// Why the last write left something off the disk.
    pub fn failures(&self) -> &[Message] {
        &self.report.failures
    }

    /// Notes that the debts of the write that failed have been paid some other way. Only a match that can be continued
    /// is then still worth writing.
    pub fn forget_debts(&mut self) {
        match &mut self.report.failed {
            Some(job) if job.excerpt.is_some() => job.label.unpaid.clear(),
            _ => {
                self.report.failed = None;
                self.report.failures.clear();
            }
        }
    }

    /// Starts the write that failed again, for a match that has been left. Its debts build on `saves`, so it waits
    /// until those are on disk.
    pub fn retry(&mut self, saves: &Saves) {
        // The mode may have a newer match by now.
        if let Some(destination) = &mut self.destination {
            destination.has_replaced = true;
        }
        if let Some(job) = self.report.failed.take_if(|job| job.label.is_payment_written(saves)) {
            self.start(job, saves.unread());
        }
    }

    /// Does that every few seconds, given that `dt` have passed.
    pub fn retry_if_due(&mut self, dt: f32, saves: &Saves) {
        self.until_next -= dt;
        if self.until_next <= 0.0 {
            self.retry(saves);
        }
    }

    /// Notes on disk that all which was last written as unpaid has been paid. A match that can't be continued is deleted.
    pub fn finish_payment(&mut self) {
        let can_be_continued = self.can_be_continued();
        let Some(destination) = &mut self.destination else { return };
        let result = if can_be_continued {
            destination.slot.as_ref().map(Slot::clear_unpaid)
        } else {
            destination.slot.take().map(Slot::delete)
        };
        if let Some(Err(cause)) = result {
            self.warnings.push(not_kept(&cause));
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish_write();
    }
}

fn not_kept(cause: &io::Error) -> Message {
    message!("this match could not be kept: {}", cause)
}
