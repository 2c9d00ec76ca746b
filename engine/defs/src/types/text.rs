//! Words for players, in one language or several.

use crate::common::is_language_tag;
use serde::{Deserialize, Deserializer, de};
use std::{collections::BTreeMap, fmt};

/// Words for players, by language tag. A plain string is English.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub BTreeMap<String, String>);

impl From<&str> for Text {
    fn from(english: &str) -> Self {
        Self([("en".into(), english.into())].into())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> de::Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string, or strings by language")
    }

    fn visit_str<E>(self, english: &str) -> Result<Text, E> {
        Ok(english.into())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<Text, A::Error> {
        let words = BTreeMap::<String, String>::deserialize(de::value::MapAccessDeserializer::new(entries))?;
        match words.keys().find(|tag| !is_language_tag(tag)) {
            Some(tag) => Err(de::Error::custom(format!("`{tag}` is not a language tag such as \"en\" or \"zh-CN\""))),
            None => Ok(Text(words)),
        }
    }
}

impl Text {
    /// The words for `language`. It falls back on a shorter tag (`zh` for `zh-CN`), then English, then any language.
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
