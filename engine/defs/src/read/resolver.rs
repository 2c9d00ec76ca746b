//! What the ids and paths in a definition resolve against.

use crate::{
    common::{Span, extension, is_script, limits, nearest},
    deserialize::{Cause, LoadError, Resolve},
    merge::{DraftState, Drafts, Registry},
    packs::{BuildPlan, Files, LIBRARY},
    types::{Asset, KINDS, Stat},
};
use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

pub struct Resolver<'a> {
    pub plan: &'a BuildPlan<'a>,
    pub registry: &'a Registry,
    pub drafts: &'a Drafts,
    /// For each draft, how many live ones come before it: its `DefId`, if it is live itself.
    pub numbers: Vec<u32>,
    /// Those named so far.
    pub assets: RefCell<BTreeMap<Arc<str>, Asset>>,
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
        if let Some(wanted) = wanted.filter(|wanted| **wanted != *kind.name && **wanted != *kind.family) {
            let kinds: Vec<_> =
                KINDS.iter().filter(|(_, family, _)| *family == wanted).map(|(name, ..)| *name).collect();
            let wanted = if kinds.is_empty() { wanted.into() } else { kinds.join(" or ") };
            return Err(error(&format!("is of the kind {}, but this field takes: {wanted}", kind.name)).into());
        }
        if let Some(flag) = draft.flag("disabled") {
            return Err(LoadError::placed(
                Cause::Unavailable,
                error("is disabled, but can't be done without").note(flag, "it is disabled here"),
            ));
        }
        if let Some(flag) = draft.flag("abstract") {
            return Err(error("is abstract, so only `like` can name it").note(flag, "it is made abstract here").into());
        }
        Ok((self.numbers[index], id.clone()))
    }

    fn stat(&self, name: &str, span: &Span) -> Result<Stat, LoadError> {
        self.registry.stat(name, span)
    }

    fn script(&self, path: &str, span: &Span) -> Result<Arc<str>, LoadError> {
        let (pack, inner, _) = self.file(path, span)?;
        if !is_script(&inner) {
            return Err(span.error(format!("`{path}` is not a script, whose name ends in .lua or .luau")).into());
        }
        Ok(format!("{pack}/{inner}").into())
    }

    fn asset(&self, path: &str, span: &Span) -> Result<Asset, LoadError> {
        let (pack, inner, files) = self.file(path, span)?;
        if !Asset::EXTENSIONS.contains(&&*extension(&inner)) {
            return Err(span.error(format!("`{path}` is not a PNG, an OGG or a WAV")).into());
        }
        let key: Arc<str> = format!("{pack}/{inner}").into();
        let mut assets = self.assets.borrow_mut();
        if !assets.contains_key(&key) {
            let asset = files.read(&inner, limits::PACK_BYTES).and_then(|bytes| Asset::new(key.clone(), bytes));
            let asset = asset.map_err(|why| span.error(why))?;
            if let Some(decode_cache) = self.plan.decode_cache {
                let verdict = decode_cache.borrow_mut().entry(key.clone()).or_insert_with(|| asset.decodes()).clone();
                verdict.map_err(|why| span.error(why))?;
            }
            assets.insert(key.clone(), asset);
        }
        Ok(assets[&key].clone())
    }
}

impl Resolver<'_> {
    /// The pack that `path` leads to, and the path within it. Only the pack's own listing is consulted, so the
    /// verdict is the same on every system.
    fn file<'p>(&self, path: &'p str, span: &'p Span) -> Result<(&'p str, String, &Files), LoadError> {
        let (pack, folder, rest) = match path.strip_prefix('@') {
            Some(rooted) => rooted.split_once(['/', '\\']).map_or((rooted, "", ""), |(pack, rest)| (pack, "", rest)),
            None => (&**span.pack(), span.file.path.rsplit_once('/').map_or("", |(folder, _)| folder), path),
        };
        let files = match self.plan.pack(pack) {
            Some(pack) => &pack.files,
            None if pack == LIBRARY => self.plan.script_files,
            None => {
                let cause =
                    if self.plan.is_optional_and_absent(pack, span) { Cause::Unavailable } else { Cause::Invalid };
                let packs = self.plan.packs.iter().map(|pack| &**pack.id()).chain([LIBRARY]);
                return Err(LoadError::placed(
                    cause,
                    span.error(format!("the pack `{pack}` is not loaded")).suggest(pack, packs),
                ));
            }
        };
        let inner = join(folder, rest).ok_or_else(|| span.error(format!("`{path}` leads out of the pack")))?;
        if files.contains(&inner) && !path.contains('\\') {
            return Ok((pack, inner, files));
        }
        let error = match path.contains('\\') {
            true => span.error(format!("`{path}` has a backslash, but paths take `/` on every system")),
            false => span.error(format!("there is no file `{inner}` in `{pack}`")),
        };
        let name = |path: &str| path.rsplit('/').next().map(str::to_lowercase);
        let real = nearest(&inner, files.paths()).or_else(|| files.paths().find(|path| name(path) == name(&inner)));
        let Some(real) = real else { return Err(error.into()) };
        let from_here = if folder.is_empty() {
            Some(real)
        } else {
            real.strip_prefix(folder).and_then(|real| real.strip_prefix('/'))
        };
        let written =
            from_here.filter(|_| !path.starts_with('@')).map_or_else(|| format!("@{pack}/{real}"), String::from);
        Err(error.did_you_mean(&written).into())
    }
}

/// `path` as seen from `folder`, unless it leaves the root.
fn join(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
