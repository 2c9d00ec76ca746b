//! The packs and options that one build is made from.

use super::{files::Files, order::Packs, pack::Pack};
use crate::{
    common::{Author, Scripts, Span},
    parse::SetOption,
};
use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

/// What goes into a content.
pub struct BuildPlan<'a> {
    /// Every pack found, on or off.
    pub all_packs: &'a Packs,
    /// The files of the script library.
    pub script_files: &'a Files,
    /// The scripts among those files.
    pub scripts: &'a Scripts,
    /// The packs that take part, in load order.
    pub packs: Vec<&'a Pack>,
    /// The full id of the mode, or none for the hall.
    pub mode: Option<&'a str>,
    pub sets: Vec<&'a SetOption>,
    /// If this is given, every image and sound is decoded to check it.
    pub decode_cache: Option<&'a DecodeCache>,
}

/// Whether each asset so far could be decoded, by its path.
pub type DecodeCache = RefCell<BTreeMap<Arc<str>, Result<(), String>>>;

impl<'a> BuildPlan<'a> {
    /// The pack called `id`, if it takes part.
    pub fn pack(&self, id: &str) -> Option<&'a Pack> {
        self.packs.iter().copied().find(|pack| **pack.id() == *id)
    }

    pub fn builds_on(&self, pack: &str, other: &str) -> bool {
        self.all_packs.get(pack).is_some_and(|pack| pack.builds_on(other))
    }

    /// Whether `pack` takes no part in this build, and whoever named it at `span` allowed for that.
    pub fn is_optional_and_absent(&self, pack: &str, span: &Span) -> bool {
        if self.pack(pack).is_some() {
            return false;
        }
        // A `--set` applies to every mode, including those whose content lacks the pack.
        if span.file.author == Author::CommandLine {
            return self.all_packs.get(pack).is_some_and(|pack| pack.on);
        }
        let author = span.pack();
        self.builds_on(author, pack) || self.pack(author).is_some_and(|own| own.manifest.optional.contains_key(pack))
    }
}
