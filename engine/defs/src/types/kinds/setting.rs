//! What a pack lets the player choose.

use crate::types::{text::Text, value::Value};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The fields of `Setting`, which the player changes on the Mods screen and scripts read with `world.setting`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SettingDef {
    /// Its value until changed, which also gives its type: a switch, a number, or a key of `options`.
    pub default: Value,
    /// The least that a number can be.
    pub min: f64,
    /// The most.
    pub max: f64,
    /// What a number moves by.
    pub step: f64,
    /// The choices of a string, each with the words that the player sees.
    pub options: BTreeMap<String, Text>,
}

impl Default for SettingDef {
    fn default() -> Self {
        Self { default: Value::Bool(false), min: 0.0, max: 1.0, step: 0.1, options: BTreeMap::new() }
    }
}

impl SettingDef {
    /// Whether `value` is of its type and within its range.
    pub fn allows(&self, value: &Value) -> bool {
        match (&self.default, value) {
            (Value::Bool(_), Value::Bool(_)) => true,
            (Value::Number(_), Value::Number(number)) => (self.min..=self.max).contains(number),
            (Value::Text(_), Value::Text(key)) => self.options.contains_key(key),
            _ => false,
        }
    }
}
