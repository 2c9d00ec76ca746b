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
    /// The pack that declared it and the fields that it gave, if it is not built in.
    pub declaration: Option<(Arc<str>, BTreeMap<String, FieldType>)>,
}

pub const STAT_FAMILIES: [&str; 3] = ["Entity", "Attachment", "Mode"];

impl KindInfo {
    pub fn has_stats(&self) -> bool {
        STAT_FAMILIES.contains(&&*self.family)
    }

    pub fn has_levels(&self) -> bool {
        &*self.family == "Attachment"
    }
}
