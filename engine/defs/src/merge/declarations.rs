//! The fields of `Kind` and `Stat`, with which a pack declares kinds and stats of its own.

use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;

/// The fields of `Kind`.
#[derive(Deserialize)]
pub struct KindDef {
    /// The word that its definitions start with.
    pub kind: String,
    pub fields: BTreeMap<String, FieldType>,
    /// Only the type is checked here. The values are taken from the tree, which knows where each was written.
    #[serde(default, rename = "defaults")]
    _defaults: BTreeMap<String, IgnoredAny>,
}

/// The type that a pack gives a field of its own kind.
#[derive(Deserialize)]
pub enum FieldType {
    Number,
    Whole,
    Between(f64, f64),
    Bool,
    String,
    OneOf(Vec<String>),
    Text,
    Colour,
    Id,
    IdOf(String),
    Any,
    List(Box<FieldType>),
    Map(Box<FieldType>),
    Struct(BTreeMap<String, FieldType>),
    Optional(Box<FieldType>),
}

/// The fields of `Stat`.
#[derive(Deserialize)]
#[serde(default)]
pub struct StatDef {
    pub default: f64,
    pub min: f64,
    pub max: f64,
}

impl Default for StatDef {
    fn default() -> Self {
        Self { default: 0.0, min: -1e12, max: 1e12 }
    }
}
