//! What deserializing needs to know of the rest of the content.

use super::error::LoadError;
use crate::{
    common::Span,
    types::{Asset, Stat},
};
use std::sync::Arc;

/// Looks up the ids, stats and paths that a definition names. In each method, `span` is where the name is written.
pub trait Resolve {
    /// The number and the full id of the definition `name`, which must be of the kind or the family `wanted`.
    fn link(&self, name: &str, span: &Span, wanted: Option<&str>) -> Result<(u32, Arc<str>), LoadError>;

    /// The stat called `name`.
    fn stat(&self, name: &str, span: &Span) -> Result<Stat, LoadError>;

    /// The key in [`Content::scripts`](crate::Content::scripts) of the script at `path`.
    fn script(&self, path: &str, span: &Span) -> Result<Arc<str>, LoadError>;

    /// The image or the sound at `path`.
    fn asset(&self, path: &str, span: &Span) -> Result<Asset, LoadError>;
}
