//! What is seen.

use serde::Deserialize;

/// How an entity or an attachment is drawn.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Look {}

/// The fields of `Sprite`.
#[derive(Clone, Debug, Deserialize)]
pub struct SpriteDef {}

/// The fields of `Effect`.
#[derive(Clone, Debug, Deserialize)]
pub struct EffectDef {}
