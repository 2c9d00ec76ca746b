//! What the loader knows of a kind, built in or declared.

use super::declarations::FieldType;
use crate::parse::Node;
use std::{collections::BTreeMap, sync::Arc};

pub struct KindInfo {
    pub name: Arc<str>,
    /// Kinds with the same family may be `like` each other. A pack's own kind is a family by itself.
    pub family: Arc<str>,
    /// The fields that a definition without `like` starts from.
    pub initial_fields: Node,
    /// A built-in kind has none.
    pub declaration: Option<KindDeclaration>,
}

/// What a pack said of a kind of its own.
pub struct KindDeclaration {
    pub pack: Arc<str>,
    pub fields: BTreeMap<String, FieldType>,
}

/// The families whose definitions have stats.
pub const STAT_FAMILIES: [&str; 3] = ["Entity", "Attachment", "Mode"];

impl KindInfo {
    /// The pack that declared it, unless it is built in.
    pub fn declared_by(&self) -> Option<&Arc<str>> {
        self.declaration.as_ref().map(|declaration| &declaration.pack)
    }

    pub fn has_stats(&self) -> bool {
        STAT_FAMILIES.contains(&&*self.family)
    }

    pub fn has_levels(&self) -> bool {
        &*self.family == "Attachment"
    }
}
