//! What the tuning panel shows and does, with no window: numbers, undo and saving, gauges, overlays and the inspector.

mod builder;
mod gauges;
mod inspector;
mod overlays;
mod saving;

pub(crate) use builder::Tuned;
pub use gauges::{Gauges, Sample};
pub use inspector::{Inspection, Part, StatLine, entity_at};
pub use overlays::{Figure, Mark, Overlay};

use builder::{Builder, Job};
use defs::{Content, Def, Library, Number};
use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::Arc,
};

/// How many changes can be undone.
const UNDO: usize = 200;

/// A number as the panel has it, and as its file had it then.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Edit {
    was: f64,
    value: f64,
}

/// By [`Number::key`].
type Edits = BTreeMap<Arc<str>, Edit>;

/// The packs as they are on disk, seen from one mode.
pub struct Sheet {
    library: Arc<Library>,
    mode: Option<String>,
    /// What they make with no edit.
    pub content: Arc<Content>,
    /// Every number in them.
    pub numbers: Vec<Number>,
}

/// Numbers changed in memory. An edit changes the text of its file there, so what is felt is what Save writes.
pub struct Tuner {
    /// The packs on disk as they last were sound, and the mode of the scene.
    disk: Arc<Library>,
    mode: Option<String>,
    user_mods: Option<PathBuf>,
    sheet: Option<Arc<Sheet>>,
    /// Those asked for, and those that play.
    edits: Edits,
    playing: Edits,
    undo: Vec<Edits>,
    redo: Vec<Edits>,
    /// The number being dragged. The whole drag is one step to undo.
    dragged: Option<Arc<str>>,
    builder: Builder,
    /// Whether the builder has yet to hear of the latest.
    stale: bool,
    /// What the last edit or save had to say.
    pub message: Option<Result<String, String>>,
}

impl Tuner {
    pub(crate) fn new(disk: Arc<Library>, user_mods: Option<PathBuf>) -> Self {
        let (edits, playing, undo, redo, builder) = Default::default();
        let (mode, sheet, dragged, message) = Default::default();
        Self { disk, mode, user_mods, sheet, edits, playing, undo, redo, dragged, builder, stale: false, message }
    }

    /// The numbers of the scene. They are listed off the game's thread, so at first there are none.
    pub fn sheet(&mut self) -> Option<Arc<Sheet>> {
        self.stale |= !self.sheet.as_ref().is_some_and(|sheet| self.is_current(sheet)) && !self.builder.is_busy();
        self.sheet.clone().filter(|sheet| sheet.mode == self.mode)
    }

    /// Those of `sheet` that matter in its mode and have every word of `query` in an address or a pack's id.
    pub fn search(sheet: &Sheet, query: &str) -> Vec<usize> {
        let query = query.to_lowercase();
        let words: Vec<&str> = query.split_whitespace().collect();
        let names = |def: &Def| def.name.0.values().map(|name| name.to_lowercase() + "\n").collect::<String>();
        let names: HashMap<&str, String> = sheet.content.defs().map(|(_, def)| (&*def.id, names(def))).collect();
        let fits = |number: &Number| {
            let has = |address: &str| {
                let named =
                    |word| address.split('.').next().and_then(|id| names.get(id)).is_some_and(|it| it.contains(word));
                words.iter().all(|&word| address.contains(word) || number.pack() == word || named(word))
            };
            // The numbers in a kind's `fields` are bounds on other numbers, and change nothing in play.
            let kind = sheet.content.find(&number.owner).is_some_and(|def| &*sheet.content[def].kind == "Kind");
            !(kind && number.field.starts_with("fields.")) && number.shapes.iter().any(|address| has(address))
        };
        (0..sheet.numbers.len()).filter(|&at| fits(&sheet.numbers[at])).collect()
    }

    /// What `number` has been changed to, if it differs from its file.
    pub fn edited(&self, number: &Number) -> Option<f64> {
        self.edits.get(&number.key).map(|edit| edit.value)
    }

    /// How many numbers differ from their files.
    pub fn unsaved(&self) -> usize {
        self.edits.len()
    }

    /// Whether every edit has been tried, and plays or was refused.
    pub fn is_settled(&self) -> bool {
        !self.stale && !self.builder.is_busy()
    }

    /// Changes `number`. Until [`Tuner::let_go`], more changes to it are the same step to undo.
    pub fn set(&mut self, number: &Number, value: f64) {
        if !value.is_finite() || self.edited(number).unwrap_or(number.value) == value {
            return;
        }
        if self.dragged.replace(number.key.clone()).as_ref() != Some(&number.key) {
            self.remember();
        }
        self.edits.insert(number.key.clone(), Edit { was: number.value, value });
        self.edits.retain(|_, edit| edit.value != edit.was);
        self.stale = true;
    }

    /// Ends a drag.
    pub fn let_go(&mut self) {
        self.dragged = None;
    }

    /// Gives every number the value in its file again.
    pub fn revert(&mut self) {
        self.remember();
        self.restore(Edits::new());
    }

    /// Whether there is a change to undo, and one to redo.
    pub fn can_undo(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    /// Takes back the last change.
    pub fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop() {
            let undone = self.restore(earlier);
            self.redo.push(undone);
        }
    }

    /// Makes it again.
    pub fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            let before = self.restore(later);
            self.undo.push(before);
        }
    }

    fn remember(&mut self) {
        self.undo.drain(..self.undo.len().saturating_sub(UNDO - 1));
        self.undo.push(self.edits.clone());
        self.redo.clear();
    }

    fn restore(&mut self, edits: Edits) -> Edits {
        (self.dragged, self.stale) = (None, true);
        std::mem::replace(&mut self.edits, edits)
    }

    fn is_current(&self, sheet: &Sheet) -> bool {
        Arc::ptr_eq(&sheet.library, &self.disk) && sheet.mode == self.mode
    }

    /// Whether what plays is, or is about to be, other than what is on disk.
    pub(crate) fn is_tuning(&self) -> bool {
        !self.edits.is_empty() || !self.playing.is_empty()
    }

    pub(crate) fn follow_disk(&mut self, disk: Arc<Library>) {
        self.disk = disk;
        self.stale |= self.is_tuning();
    }

    pub(crate) fn follow_scene(&mut self, mode: Option<&str>) {
        self.mode = mode.map(Into::into);
        self.stale |= self.is_tuning();
    }

    /// Keeps the builder at work, and returns the content that it has just finished.
    pub(crate) fn poll(&mut self) -> Option<Tuned> {
        let tuned = self.builder.poll().and_then(|done| self.take(done));
        if self.stale && !self.builder.is_busy() {
            let sheet = self.sheet.clone().filter(|sheet| self.is_current(sheet));
            let (library, mode, edits) = (self.disk.clone(), self.mode.clone(), self.edits.clone());
            self.builder.start(Job { library, mode, sheet, edits, playing: self.playing.clone() });
            self.stale = false;
        }
        tuned
    }

    fn take(&mut self, done: builder::Done) -> Option<Tuned> {
        if !self.is_current(&done.sheet) {
            self.stale = true;
            return None;
        }
        // What has been dragged further since is still to be tried.
        for (key, asked) in &done.asked {
            if self.edits.get(key) == Some(asked) {
                self.edits.remove(key);
                self.edits.extend(done.playing.get(key).map(|&edit| (key.clone(), edit)));
            }
        }
        if done.trouble.is_some() || (done.asked != self.playing && done.asked == done.playing) {
            self.message = done.trouble.map(Err);
        }
        (self.sheet, self.playing) = (Some(done.sheet), done.playing);
        done.tuned
    }
}
