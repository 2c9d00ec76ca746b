//! The small values that fields hold.

use serde::Deserialize;
use std::collections::BTreeMap;

/// Plain data from RON. Structs are maps, tuples are lists and unit variants are text.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// Always finite.
    Number(f64),
    /// A string, an id or a variant's name.
    Text(String),
    /// In order.
    List(Vec<Value>),
    /// In the order written.
    Map(Vec<(String, Value)>),
}

/// Words for players, by language tag. A plain string is English.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Text(pub BTreeMap<String, String>);

impl Text {
    /// The words for `language`: its own, those of a shorter tag (`zh` for `zh-CN`), or English.
    pub fn get(&self, mut language: &str) -> &str {
        loop {
            if let Some(words) = self.0.get(language) {
                return words;
            }
            match language.rsplit_once('-') {
                Some((shorter, _)) => language = shorter,
                None => return self.0.get("en").or(self.0.values().next()).map_or("", String::as_str),
            }
        }
    }
}

/// Red, green, blue and opacity, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 4]);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        match digits.and_then(|digits| Some((digits.len(), u32::from_str_radix(digits, 16).ok()?))) {
            Some((6, rgb)) => Ok(Self((rgb << 8 | 0xff).to_be_bytes())),
            Some((8, rgba)) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(format!("{text:?} is not a colour: write \"#rrggbb\" or \"#rrggbbaa\"")),
        }
    }
}
