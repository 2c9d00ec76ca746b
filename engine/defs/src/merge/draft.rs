//! One definition as a tree.

use super::kind::KindInfo;
use crate::{
    common::Span,
    parse::{Node, NodeData},
};
use std::sync::Arc;

pub struct Draft {
    pub id: Arc<str>,
    /// Where its id is written.
    pub span: Span,
    /// The word before its bracket.
    pub kind_span: Span,
    /// Known once it is merged.
    pub kind: Option<Arc<KindInfo>>,
    /// Its own fields, and after merging, all of them.
    pub node: Node,
    pub state: DraftState,
    pub(super) like: Option<Node>,
    pub(super) patches: Vec<Node>,
    pub(super) sets: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DraftState {
    Unmerged,
    /// It is waiting for its parent.
    Merging,
    Merged,
    /// An error that has been reported leaves nothing to check.
    Broken,
    /// Its parent is in an optional pack that is absent.
    Orphaned,
}

impl Draft {
    /// Where `abstract` or `disabled` is set, if it is.
    pub fn flag(&self, name: &str) -> Option<&Span> {
        self.node.get(name).filter(|flag| matches!(flag.data, NodeData::Bool(true))).map(|flag| &flag.span)
    }

    /// Whether it goes into the content.
    pub fn is_live(&self) -> bool {
        self.state == DraftState::Merged && self.flag("abstract").is_none() && self.flag("disabled").is_none()
    }
}
