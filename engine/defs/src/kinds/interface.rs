//! Screens and controls.

use serde::Deserialize;

/// The fields of `Action`.
#[derive(Clone, Debug, Deserialize)]
pub struct ActionDef {}

/// The fields of `Screen`.
#[derive(Clone, Debug, Deserialize)]
pub struct ScreenDef {}
