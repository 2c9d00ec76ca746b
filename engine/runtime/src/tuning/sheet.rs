//! The list of numbers that the panel can edit, and building content with edits to them.

use super::{Edits, TunedContent};
use defs::{Content, Def, Diagnostic, Library, Number};
use script::Vm;
use std::{collections::HashMap, sync::Arc};

/// The packs as they are on disk, loaded for one mode.
pub struct NumberSheet {
    pub(super) library: Arc<Library>,
    pub(super) mode: Option<String>,
    /// The content that they make with no edits.
    pub content: Arc<Content>,
    /// Every number in them.
    pub numbers: Vec<Number>,
}

impl NumberSheet {
    pub(super) fn new(library: Arc<Library>, mode: Option<String>) -> Self {
        let (content, numbers) = library.numbers(mode.as_deref());
        Self { library, mode, content: Arc::new(content), numbers }
    }

    /// See [`Tuner::search`](super::Tuner::search).
    pub(super) fn search(&self, query: &str) -> Vec<usize> {
        let query = query.to_lowercase();
        let words: Vec<&str> = query.split_whitespace().collect();
        let names: HashMap<&str, String> = self.content.defs().map(|(_, def)| (&*def.id, all_names(def))).collect();
        let matches = |number: &Number, address: &str| {
            let name = address.split('.').next().and_then(|id| names.get(id));
            words.iter().all(|&word| {
                address.contains(word) || number.pack() == word || name.is_some_and(|name| name.contains(word))
            })
        };
        let mut found = Vec::new();
        for (index, number) in self.numbers.iter().enumerate() {
            if !self.is_bound(number) && number.shapes.iter().any(|address| matches(number, address)) {
                found.push(index);
            }
        }
        found
    }

    /// Whether `number` is in a kind's `fields`. Those are bounds on other numbers, and change nothing in play.
    fn is_bound(&self, number: &Number) -> bool {
        let is_in_kind = self.content.find(&number.owner).is_some_and(|def| &*self.content[def].kind == "Kind");
        is_in_kind && number.field.starts_with("fields.")
    }

    /// Each number that `edits` changes, with its new value. An edit counts only while the number's file still has the
    /// value that it had when the edit was made.
    pub(super) fn changes(&self, edits: &Edits) -> Vec<(&Number, f64)> {
        let mut changes = Vec::new();
        for number in &self.numbers {
            if let Some(edit) = edits.get(&number.key)
                && edit.original == number.value
                && edit.value != edit.original
            {
                changes.push((number, edit.value));
            }
        }
        changes
    }

    /// Those of `edits` that still count, as [`NumberSheet::changes`] decides.
    pub(super) fn valid_edits(&self, edits: &Edits) -> Edits {
        self.changes(edits).into_iter().map(|(number, _)| (number.key.clone(), edits[&number.key])).collect()
    }

    /// The first number in `edits` whose file has since been changed to some other value.
    pub(super) fn first_overruled(&self, edits: &Edits) -> Option<&Number> {
        self.numbers.iter().find(|number| {
            edits.get(&number.key).is_some_and(|edit| number.value != edit.original && number.value != edit.value)
        })
    }

    /// The content with no edits.
    pub(super) fn unedited(&self) -> TunedContent {
        TunedContent { library: self.library.clone(), content: self.content.clone(), bundle: self.library.bundle() }
    }

    /// The content with `edits`, or the first error that they cause.
    pub(super) fn build(&self, edits: &Edits) -> Result<TunedContent, String> {
        if edits.is_empty() {
            return Ok(self.unedited());
        }
        let library = self.library.rewritten(&self.library.rewrites(&self.changes(edits)));
        let loaded = library.load(self.mode.as_deref());
        if loaded.content.packs.len() < self.content.packs.len() {
            // A pack that was left out before the edits has errors too, but those are not the cause.
            let cause = loaded.diagnostics.errors().find(|error| self.is_in_loaded_pack(error));
            return Err(cause.map_or("a pack would not load".into(), |error| error.message.clone()));
        }
        // A script can read content as it loads, so an edit can make it fail.
        if let Some(fault) = Vm::check(loaded.content.clone()).first()
            && Vm::check(self.content.clone()).is_empty()
        {
            return Err(fault.to_string());
        }
        Ok(TunedContent { bundle: library.bundle(), library: Arc::new(library), content: loaded.content })
    }

    fn is_in_loaded_pack(&self, error: &Diagnostic) -> bool {
        self.content.packs.iter().any(|pack| Some(&pack.id) == error.place.pack.as_ref())
    }
}

/// The name of `def` in each language, in lower case, one on a line.
fn all_names(def: &Def) -> String {
    let defs::Text(by_language) = &def.name;
    by_language.values().map(|name| name.to_lowercase() + "\n").collect()
}
