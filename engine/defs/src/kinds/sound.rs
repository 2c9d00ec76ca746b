//! What is heard.

use serde::Deserialize;

/// The fields of `Sound`.
#[derive(Clone, Debug, Deserialize)]
pub struct SoundDef {}
