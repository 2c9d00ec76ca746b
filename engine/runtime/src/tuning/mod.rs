//! The logic of the tuning panel, with no window: editing numbers, undo and saving, plots, overlays and the inspector.

mod builder;
mod inspector;
mod monitor;
mod overlays;
mod saving;
mod sheet;

pub(crate) use builder::TunedContent;
pub use inspector::{Inspection, Part, StatLine, entity_at};
pub use monitor::{MatchMonitor, Sample};
pub use overlays::{Overlay, OverlayMark, OverlayShape};
pub use sheet::NumberSheet;

use builder::{BuildJob, Builder};
use defs::{Library, Number};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// How many changes can be undone.
const MAX_UNDO: usize = 200;

/// A change that the panel has made to one number.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Edit {
    /// The value in its file when the change was made.
    original: f64,
    value: f64,
}

/// Edits by [`Number::key`].
type Edits = BTreeMap<Arc<str>, Edit>;

/// The numbers that the panel has changed. An edit rewrites a copy of its file in memory, so what plays is exactly what
/// Save would write.
pub struct Tuner {
    /// The last version of the packs on disk that could be loaded.
    disk: Arc<Library>,
    /// The mode of the scene, or `None` in the hall.
    mode: Option<String>,
    user_mods: Option<PathBuf>,
    sheet: Option<Arc<NumberSheet>>,
    /// The edits that the panel has asked for.
    edits: Edits,
    /// The edits that are in the content being played.
    playing: Edits,
    undo: Vec<Edits>,
    redo: Vec<Edits>,
    /// The number being dragged. The whole drag is one step to undo.
    dragged: Option<Arc<str>>,
    builder: Builder,
    /// Whether something has changed since the last build was started.
    stale: bool,
    /// Whether Save was pressed while an edit was still being built.
    save_waits: bool,
    /// The outcome of the last edit or save, for the panel to show.
    pub message: Option<Result<String, String>>,
}

impl Tuner {
    pub(crate) fn new(disk: Arc<Library>, user_mods: Option<PathBuf>) -> Self {
        Self {
            disk,
            mode: None,
            user_mods,
            sheet: None,
            edits: Edits::new(),
            playing: Edits::new(),
            undo: Vec::new(),
            redo: Vec::new(),
            dragged: None,
            builder: Builder::default(),
            stale: false,
            save_waits: false,
            message: None,
        }
    }

    /// The numbers of the scene. They are listed on another thread, so the first call returns `None`.
    pub fn sheet(&mut self) -> Option<Arc<NumberSheet>> {
        if self.current_sheet().is_none() && !self.builder.is_busy() {
            self.stale = true;
        }
        self.sheet.clone().filter(|sheet| sheet.mode == self.mode)
    }

    /// The indices of the numbers in `sheet` that affect its mode and match `query`. Each word of the query must be
    /// part of the number's address or of its definition's name, or be the id of its pack.
    pub fn search(sheet: &NumberSheet, query: &str) -> Vec<usize> {
        sheet.search(query)
    }

    /// What `number` has been changed to, if it differs from its file.
    pub fn edited(&self, number: &Number) -> Option<f64> {
        self.edits.get(&number.key).map(|edit| edit.value)
    }

    /// How many numbers differ from their files.
    pub fn unsaved(&self) -> usize {
        self.edits.len()
    }

    /// Whether every edit has been tried, and either is being played or was refused.
    pub fn is_settled(&self) -> bool {
        !self.stale && !self.builder.is_busy()
    }

    /// Changes `number`. Until [`Tuner::end_drag`], more changes to it are the same step to undo.
    pub fn set(&mut self, number: &Number, value: f64) {
        if !value.is_finite() || self.edited(number).unwrap_or(number.value) == value {
            return;
        }
        if self.dragged.as_ref() != Some(&number.key) {
            self.dragged = Some(number.key.clone());
            self.push_undo();
        }
        self.edits.insert(number.key.clone(), Edit { original: number.value, value });
        self.edits.retain(|_, edit| edit.value != edit.original);
        self.stale = true;
    }

    /// Ends a drag.
    pub fn end_drag(&mut self) {
        self.dragged = None;
    }

    /// Gives every number the value in its file again.
    pub fn revert(&mut self) {
        self.push_undo();
        self.replace_edits(Edits::new());
    }

    /// Whether there is a change to undo, and one to redo.
    pub fn can_undo(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    /// Takes back the last change.
    pub fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop() {
            let undone = self.replace_edits(earlier);
            self.redo.push(undone);
        }
    }

    /// Makes the last undone change again.
    pub fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            let before = self.replace_edits(later);
            self.undo.push(before);
        }
    }

    fn push_undo(&mut self) {
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO - 1));
        self.undo.push(self.edits.clone());
        self.redo.clear();
    }

    /// Replaces all the edits, and returns the old ones.
    fn replace_edits(&mut self, edits: Edits) -> Edits {
        self.dragged = None;
        self.stale = true;
        std::mem::replace(&mut self.edits, edits)
    }

    /// The sheet, unless the files or the mode have changed since it was made.
    fn current_sheet(&self) -> Option<&Arc<NumberSheet>> {
        self.sheet.as_ref().filter(|sheet| self.is_current(sheet))
    }

    fn is_current(&self, sheet: &NumberSheet) -> bool {
        Arc::ptr_eq(&sheet.library, &self.disk) && sheet.mode == self.mode
    }

    /// Whether the content being played differs from the files on disk, or is about to.
    pub(crate) fn is_tuning(&self) -> bool {
        !self.edits.is_empty() || !self.playing.is_empty()
    }

    /// Whether the content that it last built has numbers that are in no file.
    pub(crate) fn plays_edits(&self) -> bool {
        !self.playing.is_empty()
    }

    pub(crate) fn set_disk_library(&mut self, disk: Arc<Library>) {
        self.disk = disk;
        self.stale |= self.is_tuning();
    }

    pub(crate) fn set_scene_mode(&mut self, mode: Option<&str>) {
        self.mode = mode.map(Into::into);
        self.stale |= self.is_tuning();
    }

    /// Returns the content of a build that has just finished, if any, and starts another build if one is needed.
    pub(crate) fn poll(&mut self) -> Option<TunedContent> {
        let tuned = self.builder.poll().and_then(|done| self.finish_build(done));
        if self.stale && !self.builder.is_busy() {
            self.builder.start(BuildJob {
                library: self.disk.clone(),
                mode: self.mode.clone(),
                sheet: self.current_sheet().cloned(),
                edits: self.edits.clone(),
                playing: self.playing.clone(),
            });
            self.stale = false;
        }
        if self.save_waits {
            self.save();
        }
        tuned
    }

    /// Takes in a finished build, unless the files or the mode changed while it ran.
    fn finish_build(&mut self, done: builder::BuildResult) -> Option<TunedContent> {
        if !self.is_current(&done.sheet) {
            self.stale = true;
            return None;
        }
        // Each edit becomes what the build made of it, unless it has been changed again since and is still to be tried.
        for (key, asked) in &done.asked {
            if self.edits.get(key) != Some(asked) {
                continue;
            }
            match done.playing.get(key) {
                Some(&accepted) => self.edits.insert(key.clone(), accepted),
                None => self.edits.remove(key),
            };
        }
        let accepted_new_edits = done.asked != self.playing && done.asked == done.playing;
        if let Some(error) = done.error {
            self.message = Some(Err(error));
        } else if accepted_new_edits {
            self.message = None;
        }
        self.sheet = Some(done.sheet);
        self.playing = done.playing;
        done.tuned
    }
}
