//! Words for players, in one language or several.

mod fill;
mod language;
mod template;

pub use fill::{TextArguments, TextSpan, TextValue};
pub use template::Template;

pub(crate) use language::{PLURAL_CATEGORIES, Plurals};
pub(crate) use template::{Choice, Part, Selector};

use crate::common::is_language_tag;
use language::nearest_language;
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
    /// The words for `language`, or for the nearest to it. It falls back on English, and then on any language.
    pub fn get(&self, language: &str) -> &str {
        self.translation(language).1
    }

    /// The same, after the tag of the language that they are in.
    pub fn translation(&self, language: &str) -> (&str, &str) {
        let nearest_to = |wanted: &str| {
            let tags = self.0.keys().map(String::as_str);
            self.0.get_key_value(wanted).or_else(|| self.0.get_key_value(nearest_language(wanted, tags)?))
        };
        let chosen = if self.0.len() > 1 { nearest_to(language).or_else(|| nearest_to("en")) } else { None };
        chosen.or(self.0.first_key_value()).map_or(("", ""), |(tag, words)| (tag, words))
    }
}
