//! Which pack a bare id belongs to: that of the file in which it is written.
//!
//! A string does not know where it came from. While one pack's files are at work that does not matter. Where files of
//! several are, one may have handed the string to another, so it is looked for in their source.

use crate::{Vm, context::ScriptId, fault::unknown};
use defs::{DefId, Value};
use mlua::{Error, Result};
use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// The most letters at the start of an id that are looked for as a part of it.
const LONGEST_BEGINNING: usize = 32;

/// What is known of the files that have been loaded.
#[derive(Default)]
pub(crate) struct Files {
    /// The packs' files that each file required as it loaded, directly or through others.
    required: HashMap<Arc<str>, Vec<Arc<str>>>,
    /// The files that have one of another pack among those.
    reaching_other_packs: HashSet<Arc<str>>,
    /// All that stands between quotes in a file. It is filled in when first needed.
    strings: HashMap<Arc<str>, Strings>,
}

/// The lines on which each string stands.
type Strings = HashMap<Box<str>, Vec<usize>>;

impl Vm {
    /// The pack that runs a script. That is the pack of its file, or for a file of the script library, the pack of the
    /// definition that uses it.
    pub(crate) fn pack_of(&self, id: ScriptId) -> &Arc<str> {
        self.pack_of_file(&self.usage(id).path).unwrap_or(&self.content[id.def].pack)
    }

    /// A file of the script library has none.
    fn pack_of_file(&self, file: &str) -> Option<&Arc<str>> {
        let owner = defs::pack_of(file);
        self.content.packs.iter().map(|pack| &pack.id).find(|id| ***id == *owner)
    }

    /// Notes that the top level of `from` has required `file`.
    pub(crate) fn note_required(&self, from: &Arc<str>, file: &Arc<str>) {
        if self.pack_of_file(file).is_none() {
            return;
        }
        let files = &mut *self.files.borrow_mut();
        let indirect = files.required.get(file).cloned().unwrap_or_default();
        let required = files.required.entry(from.clone()).or_default();
        for file in [file.clone()].into_iter().chain(indirect) {
            if defs::pack_of(&file) != defs::pack_of(from) {
                files.reaching_other_packs.insert(from.clone());
            }
            if !required.contains(&file) {
                required.push(file);
            }
        }
    }

    /// The definition that the running script means by `id`.
    pub(crate) fn find(&self, id: &str) -> Option<DefId> {
        self.content.find(&self.qualify_id(id))
    }

    /// Like [`Vm::find`], but an unknown id is an error that suggests the nearest real one.
    pub(crate) fn resolve(&self, id: &str) -> Result<DefId> {
        let known = self.content.defs().map(|(_, def)| &*def.id);
        self.find(id).ok_or_else(|| unknown("definition", &self.qualify_id(id), known))
    }

    /// Puts its pack before an id that names none.
    fn qualify_id<'a>(&self, id: &'a str) -> Cow<'a, str> {
        if id.contains(':') {
            return id.into();
        }
        [self.pack_of_bare_id(id), ":", id].concat().into()
    }

    /// The pack that the running call means by the bare `id`.
    pub(crate) fn pack_of_bare_id(&self, id: &str) -> &str {
        let running = self.running_pack();
        let calling = self.calling_pack(running);
        let Some(file) = self.running_file() else { return calling };
        if calling == running && !self.files.borrow().reaching_other_packs.contains(&file) {
            return running;
        }
        let on_a_running_line = |text| self.find_caller(|file, line| self.pack_if_it_writes(file, Some(line), text));
        if let Some(pack) = on_a_running_line(id) {
            return pack;
        }
        if self.frame.get().script.is_some_and(|script| self.is_given(script, id)) {
            return running;
        }

        // Only the packs that define it are left, with the running pack's own files first.
        let defines = |pack: &&str| self.content.find(&[pack, ":", id].concat()).is_some();
        let mut files = vec![file.clone()];
        files.extend(self.files.borrow().required.get(&file).into_iter().flatten().cloned());
        files.retain(|file| defines(&defs::pack_of(file)));
        files.sort_by_key(|file| defs::pack_of(file) != running);
        let fallback = if defines(&running) { running } else { calling };
        if files.iter().all(|file| defs::pack_of(file) == fallback) {
            return fallback;
        }

        // It was put together from parts on a running line, or has come through a variable, a table or a widget.
        let beginnings = id.char_indices().skip(1).map(|(end, _)| &id[..end]).take(LONGEST_BEGINNING);
        let by_beginning = beginnings.filter_map(on_a_running_line).filter(defines).last();
        let by_file = || files.iter().find_map(|file| self.pack_if_it_writes(file, None, id));
        by_beginning.or_else(by_file).unwrap_or(fallback)
    }

    /// The pack whose saved data the running script means: its own, unless it has `named` one that it needs. A file
    /// that it requires saves on its behalf.
    pub(crate) fn save_pack(&self, named: Option<Arc<str>>) -> Result<Arc<str>> {
        let own = self.running_pack();
        let Some(other) = named else { return Ok(own.into()) };
        let is_needed = || self.content.packs.iter().any(|pack| *pack.id == *own && pack.needs.contains(&other));
        // The saved data of `base` holds the engine's settings, so no other pack may reach it.
        if *other == *own || (*other != *defs::BASE && is_needed()) {
            return Ok(other);
        }
        Err(Error::runtime(format!(
            "`{own}` can't reach the saved data of `{other}`: only that of a game that its mod.ron `needs`"
        )))
    }

    /// The file of the running script or test, or the one that is loading.
    fn running_file(&self) -> Option<Arc<str>> {
        match self.frame.get().script {
            Some(script) => Some(self.usage(script).path.clone()),
            None => self.loading.borrow().clone(),
        }
    }

    /// The pack of the running script or test, or of the file that is loading.
    fn running_pack(&self) -> &str {
        match self.frame.get().script {
            Some(script) => self.pack_of(script),
            None => self.loading.borrow().as_ref().and_then(|file| self.pack_of_file(file)).map_or("", |pack| pack),
        }
    }

    /// The pack of the innermost function that has one, or else `running`. The library so acts for whoever calls it.
    fn calling_pack<'a>(&'a self, running: &'a str) -> &'a str {
        let pack_of_caller = |file: &str, _| match defs::pack_of(file) {
            pack if pack == running => Some(running),
            _ => self.pack_of_file(file).map(|pack| &**pack),
        };
        self.find_caller(pack_of_caller).unwrap_or(running)
    }

    /// The pack of `file`, if it has `text` as a string: on `line`, if that is given.
    fn pack_if_it_writes(&self, file: &str, line: Option<usize>, text: &str) -> Option<&str> {
        let pack = self.pack_of_file(file)?;
        let (file, source) = self.content.scripts.get_key_value(file)?;
        let mut files = self.files.borrow_mut();
        let lines = files.strings.entry(file.clone()).or_insert_with(|| strings_in(source)).get(text)?;
        line.is_none_or(|line| lines.contains(&line)).then_some(pack)
    }

    /// Whether RON gives `text` to a script, in its `params` or its definition.
    fn is_given(&self, script: ScriptId, text: &str) -> bool {
        holds(&self.usage(script).params, text) || holds(&self.content[script.def].data, text)
    }
}

fn strings_in(source: &str) -> Strings {
    let mut strings = Strings::new();
    for (number, line) in (1..).zip(source.lines()) {
        let code = line.split_once("--").map_or(line, |(code, _comment)| code);
        for text in code.split(['"', '\'', '`', '{']).skip(1) {
            strings.entry(text.into()).or_default().push(number);
        }
    }
    strings
}

fn holds(value: &Value, wanted: &str) -> bool {
    match value {
        Value::Text(text) => text == wanted,
        Value::List(items) => items.iter().any(|item| holds(item, wanted)),
        Value::Map(entries) => entries.iter().any(|(key, item)| key == wanted || holds(item, wanted)),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
