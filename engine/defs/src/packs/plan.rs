//! The packs and options that one build is made from.

use super::{files::Files, order::Packs, pack::Pack};
use crate::{
    common::{Author, Scripts, Span},
    parse::SetOption,
};
use std::sync::Arc;

/// What goes into a content.
pub struct BuildPlan<'a> {
    /// Every pack found, on or off.
    pub all_packs: &'a Packs,
    /// The files of the script library.
    pub script_files: &'a Files,
    /// The scripts among those files.
    pub scripts: &'a Scripts,
    /// In load order.
    pub packs: Vec<&'a Pack>,
    pub mode: Option<&'a str>,
    pub sets: Vec<&'a SetOption>,
    /// With these, every image and sound is decoded.
    pub decode_cache: Option<&'a DecodeCache>,
}

/// Whether each asset so far could be decoded, by its path.
pub type DecodeCache = std::cell::RefCell<std::collections::BTreeMap<Arc<str>, Result<(), String>>>;

impl<'a> BuildPlan<'a> {
    pub fn pack(&self, id: &str) -> Option<&'a Pack> {
        self.packs.iter().copied().find(|pack| **pack.id() == *id)
    }

    pub fn builds_on(&self, pack: &str, other: &str) -> bool {
        self.all_packs.get(pack).is_some_and(|pack| pack.builds_on(other))
    }

    /// Whether `pack` is absent, and whoever named it at `at` allowed for that.
    pub fn is_optional_and_absent(&self, pack: &str, span: &Span) -> bool {
        let allowed = match span.file.author {
            Author::CommandLine => self.all_packs.get(pack).is_some_and(|pack| pack.on),
            _ => {
                self.builds_on(span.pack(), pack)
                    || self.pack(span.pack()).is_some_and(|own| own.manifest.optional.contains_key(pack))
            }
        };
        allowed && self.pack(pack).is_none()
    }
}
