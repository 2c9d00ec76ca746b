//! What the loader knows of a kind, built in or declared.

use super::declarations::FieldType;
use crate::{
    parse::{Node, NodeData},
    types::Spec,
};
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

/// The fields of those families that release 0.1 lacked, so that a pack may have a stat of such a name. None of them
/// takes a number, which is how the two are told apart.
pub const LATER_FIELDS: [&str; 3] = ["font", "ambient", "fog_of_war"];

impl KindInfo {
    /// The pack that declared it, unless it is built in.
    pub fn declared_by(&self) -> Option<&Arc<str>> {
        self.declaration.as_ref().map(|declaration| &declaration.pack)
    }

    pub fn has_stats(&self) -> bool {
        STAT_FAMILIES.contains(&&*self.family)
    }

    /// Whether `name`, in the definition `node`, means the stat of that name and not a field of the engine's.
    pub fn means_stat(&self, node: &Node, name: &str) -> bool {
        if !self.has_stats() {
            return false;
        }
        let is_number =
            |value: &Node| matches!(value.data, NodeData::Number(_) | NodeData::Computed(_) | NodeData::Change { .. });
        let is_shared = LATER_FIELDS.contains(&name) && Spec::fields(&self.family).contains(&name);
        !is_shared || node.get(name).is_none_or(is_number)
    }

    pub fn has_levels(&self) -> bool {
        &*self.family == "Attachment"
    }
}
