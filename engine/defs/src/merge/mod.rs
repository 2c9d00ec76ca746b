//! Gathers the definitions of a set of packs, and applies `like`, patches and `--set` to their trees.
//!
//! The kinds and stats that packs declare are registered here, since they decide how other definitions merge.

mod bulk;
mod conflict;
mod declarations;
mod draft;
mod drafts;
mod inherit;
mod kind;
mod merger;
mod registry;

pub(crate) use declarations::{FieldType, KindDef, StatDef};
pub(crate) use draft::{Draft, DraftState};
pub(crate) use drafts::Drafts;
pub(crate) use kind::KindInfo;
pub(crate) use registry::{COMMON_FIELDS, LEVEL_FIELDS, Registry};
