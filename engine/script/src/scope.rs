//! Which pack a script belongs to, and so what its bare ids and its saved data mean.

use crate::{Vm, context::ScriptId, fault::unknown};
use defs::DefId;
use mlua::{Error, Result};
use std::{borrow::Cow, sync::Arc};

impl Vm {
    /// The pack that a script's bare ids and saved data belong to. That is the pack of its file, or for a file of the
    /// script library, the pack of the definition that uses it.
    pub(crate) fn pack_of(&self, id: ScriptId) -> &Arc<str> {
        let owner = self.usage(id).path.split('/').next();
        let pack = self.content.packs.iter().find(|pack| Some(&*pack.id) == owner);
        pack.map_or(&self.content[id.def].pack, |pack| &pack.id)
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

    /// Puts the running script's pack before an id that names none.
    fn qualify_id<'a>(&self, id: &'a str) -> Cow<'a, str> {
        if id.contains(':') {
            return id.into();
        }
        [self.own_pack(), ":", id].concat().into()
    }

    /// The pack of the running script, file or test.
    pub(crate) fn own_pack(&self) -> &str {
        if let Some(script) = self.frame.get().script {
            return self.pack_of(script);
        }
        let loading = self.loading.borrow();
        let owner = loading.as_ref().and_then(|path| path.split('/').next());
        let pack = self.content.packs.iter().find(|pack| Some(&*pack.id) == owner);
        pack.map_or("", |pack| &pack.id)
    }

    /// The pack whose saved data the running script means. That is its own, unless it has `named` one that it needs.
    pub(crate) fn save_pack(&self, named: Option<Arc<str>>) -> Result<Arc<str>> {
        let own = self.own_pack();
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
}
