//! What the ids and paths in a definition resolve against.

use super::pack_file::{PackFile, find_file};
use crate::{
    common::{Author, SourceFile, Span, is_script, limits, local_name, pack_of},
    deserialize::{Cause, LoadError, Resolve},
    merge::{DraftState, Drafts, Registry},
    packs::BuildPlan,
    types::{Asset, KINDS, Stat},
};
use std::{cell::RefCell, collections::BTreeMap, sync::Arc};
use xxhash_rust::xxh3::xxh3_64;

/// Resolves names against the drafts and the packs of one build.
pub struct Resolver<'a> {
    plan: &'a BuildPlan<'a>,
    pub registry: &'a Registry,
    drafts: &'a Drafts,
    /// For each draft, how many live ones come before it. For a live draft, that is its `DefId`.
    def_ids: Vec<u32>,
    /// The assets that have been named so far, by key.
    assets: RefCell<BTreeMap<Arc<str>, Asset>>,
    /// Likewise the text files of Tiled's.
    documents: RefCell<BTreeMap<Arc<str>, Arc<SourceFile>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(plan: &'a BuildPlan<'a>, registry: &'a Registry, drafts: &'a Drafts) -> Self {
        let mut def_ids = Vec::with_capacity(drafts.all.len());
        let mut live = 0;
        for draft in drafts.all.values() {
            def_ids.push(live);
            if draft.is_live() {
                live += 1;
            }
        }
        Self { plan, registry, drafts, def_ids, assets: RefCell::default(), documents: RefCell::default() }
    }

    /// The hash of each asset that was named, by key.
    pub fn into_asset_hashes(self) -> BTreeMap<Arc<str>, u64> {
        let assets = self.assets.into_inner().into_iter().map(|(key, asset)| (key, asset.hash));
        let documents = self.documents.into_inner().into_iter().map(|(key, file)| (key, xxh3_64(file.text.as_bytes())));
        assets.chain(documents).collect()
    }

    /// The text file of Tiled's at `path`. The paths and the ids in it resolve as those in a RON file there would.
    pub(super) fn document(&self, path: &str, span: &Span) -> Result<Arc<SourceFile>, LoadError> {
        let file = find_file(path, span, self.plan)?;
        if let Some(document) = self.documents.borrow().get(&file.key()) {
            return Ok(document.clone());
        }
        let bytes = file.files.read(&file.path, limits::TILED_BYTES).map_err(|why| span.error(why))?;
        let text = str::from_utf8(&bytes)
            .map_err(|_| span.error(format!("`{}` is not text in UTF-8, as Tiled's files are", file.key())))?;
        let shown = file.files.place(file.pack, &file.path).file;
        let document = SourceFile::new(Author::Pack, file.pack, &file.path, shown, text);
        self.documents.borrow_mut().insert(file.key(), document.clone());
        Ok(document)
    }

    /// The path of every file in `pack`.
    pub(super) fn paths_in(&self, pack: &str) -> impl Iterator<Item = &'a str> {
        self.plan.pack(pack).into_iter().flat_map(|pack| pack.files.paths())
    }

    /// Whether an entity has the full id `id`, even one that is abstract or disabled.
    pub(super) fn is_entity(&self, id: &str) -> bool {
        self.drafts.all.get(id).and_then(|draft| draft.kind.as_ref()).is_some_and(|kind| &*kind.family == "Entity")
    }

    /// The id of each entity that can be spawned, as it would be written in `pack`.
    pub(super) fn entity_ids(&self, pack: &str) -> Vec<&'a str> {
        let live = self.drafts.all.values().filter(|draft| draft.is_live()).map(|draft| &*draft.id);
        let ids = live.filter(|id| self.is_entity(id));
        ids.map(|id| if pack_of(id) == pack { local_name(id) } else { id }).collect()
    }

    /// Whether the `path` written at `span` names a file.
    pub(super) fn has_file(&self, path: &str, span: &Span) -> bool {
        find_file(path, span, self.plan).is_ok()
    }

    /// Reads the asset in `file`. If the plan asks for it, this also checks that all of it can be decoded.
    fn load_asset(&self, file: &PackFile, key: &Arc<str>) -> Result<Asset, String> {
        let bytes = file.files.read(&file.path, limits::PACK_BYTES)?;
        let asset = Asset::new(key.clone(), bytes)?;
        if let Some(cache) = self.plan.decode_cache {
            let mut cache = cache.borrow_mut();
            let decoded = cache.entry(key.clone()).or_insert_with(|| asset.decodes());
            decoded.clone()?;
        }
        Ok(asset)
    }
}

impl Resolve for Resolver<'_> {
    fn link(&self, name: &str, span: &Span, wanted: Option<&str>) -> Result<(u32, Arc<str>), LoadError> {
        let index = self.drafts.find(name, span, self.plan)?;
        let draft = &self.drafts.all[index];
        let id = &draft.id;
        let error = |what: &str| span.error(format!("`{id}` {what}"));
        let kind = match (draft.state, &draft.kind) {
            (DraftState::Merged, Some(kind)) => kind,
            (DraftState::Orphaned, _) => {
                return Err(LoadError::placed(
                    Cause::Unavailable,
                    error("is like something in a pack that is not loaded"),
                ));
            }
            _ => return Err(LoadError::placed(Cause::AlreadyReported, error("has errors"))),
        };
        if let Some(wanted) = wanted
            && *wanted != *kind.name
            && !is_of_family(&kind.family, wanted)
        {
            let accepted = accepted_kinds(wanted);
            return Err(error(&format!("is of the kind {}, but this field takes: {accepted}", kind.name)).into());
        }
        if let Some(flag) = draft.flag("disabled") {
            let error = error("is disabled, but can't be done without").note(flag, "it is disabled here");
            return Err(LoadError::placed(Cause::Unavailable, error));
        }
        if let Some(flag) = draft.flag("abstract") {
            return Err(error("is abstract, so only `like` can name it").note(flag, "it is made abstract here").into());
        }
        Ok((self.def_ids[index], id.clone()))
    }

    fn stat(&self, name: &str, span: &Span) -> Result<Stat, LoadError> {
        self.registry.stat(name, span)
    }

    fn script(&self, path: &str, span: &Span) -> Result<Arc<str>, LoadError> {
        let file = find_file(path, span, self.plan)?;
        if !is_script(&file.path) {
            return Err(span.error(format!("`{path}` is not a script, whose name ends in .lua or .luau")).into());
        }
        Ok(file.key())
    }

    fn asset(&self, path: &str, span: &Span) -> Result<Asset, LoadError> {
        let file = find_file(path, span, self.plan)?;
        let key = file.key();
        if let Some(asset) = self.assets.borrow().get(&key) {
            return Ok(asset.clone());
        }
        let asset = self.load_asset(&file, &key).map_err(|why| span.error(why))?;
        self.assets.borrow_mut().insert(key, asset.clone());
        Ok(asset)
    }
}

/// For a message, the kinds that a field takes when it asks for the kind or the family `wanted`.
fn accepted_kinds(wanted: &str) -> String {
    let in_family: Vec<_> =
        KINDS.iter().filter(|(_, family, _)| is_of_family(family, wanted)).map(|(name, ..)| *name).collect();
    if in_family.is_empty() { wanted.into() } else { in_family.join(" or ") }
}

/// Whether a kind of `family` will do where one of `wanted` is asked for. Waves have fields of their own, but are
/// carried like any attachment.
fn is_of_family(family: &str, wanted: &str) -> bool {
    family == wanted || (family, wanted) == ("Waves", "Attachment")
}
