//! Turns a tree into any type that derives `Deserialize`, and finds all of its errors in one run.
//!
//! This stage knows no particular struct. It comes before `packs` because a manifest is read with it too.

mod context;
mod deserializer;
mod error;
mod resolve;
mod retry;
mod serde_impl;

pub(crate) use context::{NodeMark, ReadContext};
pub(crate) use deserializer::{NodeDeserializer, ReadAs};
pub(crate) use error::{Cause, LoadError};
pub(crate) use resolve::Resolve;
