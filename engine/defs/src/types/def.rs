//! One finished definition.

use super::{kinds::Look, spec::Spec, stat::Stats, text::Text, value::Value};
use std::sync::Arc;

/// One script that a definition runs.
#[derive(Clone, Debug)]
pub struct ScriptUse {
    /// Its key under `behaviours`, or empty for the main `script`.
    pub name: Arc<str>,
    /// Its key in [`Content::scripts`].
    pub path: Arc<str>,
    /// A map, with ids written in full.
    pub params: Value,
}

/// One definition: what every kind has, and the [`Spec`] of its own kind.
#[derive(Clone, Debug)]
pub struct Def {
    /// `pack:name`.
    pub id: Arc<str>,
    /// The kind as it was written, such as `Enemy`.
    pub kind: Arc<str>,
    /// The pack that defined it.
    pub pack: Arc<str>,
    /// What players see it called.
    pub name: Text,
    /// Labels that pools, spawn tables and queries select by.
    pub tags: Vec<String>,
    /// The main script, if any, then the behaviours in the order of their keys.
    pub scripts: Vec<ScriptUse>,
    /// Its stats at levels 1, 2, …. There is always a first.
    pub levels: Vec<Stats>,
    /// Every field as plain data, ids written in full: what scripts read.
    pub data: Value,
    /// The fields of its kind.
    pub spec: Spec,
}

impl Def {
    /// Whether an entity can carry it as an attachment.
    pub fn can_be_carried(&self) -> bool {
        matches!(self.spec, Spec::Attachment(_) | Spec::Waves(_))
    }

    /// How it is drawn, if it is something that has a look.
    #[inline]
    pub fn look(&self) -> Option<&Look> {
        match &self.spec {
            Spec::Entity(entity) => Some(&entity.look),
            Spec::Attachment(attachment) => attachment.look.as_ref(),
            _ => None,
        }
    }

    /// Whether it is labelled `tag`.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Its stats at `level`, or at the nearest level that it has.
    pub fn stats(&self, level: u32) -> &Stats {
        &self.levels[(level as usize).clamp(1, self.levels.len()) - 1]
    }
}
