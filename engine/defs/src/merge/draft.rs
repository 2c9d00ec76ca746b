//! One definition as a tree.

use super::kind::KindInfo;
use crate::{
    common::Span,
    parse::{Node, NodeData},
};
use std::sync::Arc;

/// A definition that has not been read into a struct yet.
pub struct Draft {
    pub id: Arc<str>,
    /// Where its id is written.
    pub span: Span,
    /// The word before its bracket.
    pub kind_span: Span,
    /// Its kind, which is looked up when merging starts.
    pub kind: Option<Arc<KindInfo>>,
    /// Its own fields, and after merging, all of them.
    pub node: Node,
    pub state: DraftState,
    /// The id of its parent.
    pub like: Option<Node>,
    /// The fields of each `Patch` that names it, in load order.
    pub(super) patches: Vec<Node>,
    /// The fields of each `--set` that names it.
    pub(super) sets: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DraftState {
    Unmerged,
    /// It is waiting for its parent.
    Merging,
    Merged,
    /// It could not be merged, because of an error that has been reported.
    Broken,
    /// Its parent is in an optional pack that is absent.
    Orphaned,
}

impl Draft {
    /// Where the field `name`, which is `abstract` or `disabled`, is set to `true`.
    pub fn flag(&self, name: &str) -> Option<&Span> {
        match self.node.get(name)? {
            Node { data: NodeData::Bool(true), span, .. } => Some(span),
            _ => None,
        }
    }

    /// Whether it goes into the content.
    pub fn is_live(&self) -> bool {
        self.state == DraftState::Merged && self.flag("abstract").is_none() && self.flag("disabled").is_none()
    }
}
