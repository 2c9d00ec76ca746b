//! The small values that fields hold.

use crate::{merge::is_language_tag, node::list_index, request::Caseless};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{collections::BTreeMap, fmt};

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

impl Value {
    /// A map's value, or a list's item, counting from 1.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(entries) => entries.iter().find(|(own, _)| own == key).map(|(_, value)| value),
            Self::List(items) => items.get(list_index(key)?),
            _ => None,
        }
    }
}

impl From<f32> for Value {
    /// By way of its shortest spelling, so that 0.1 stays 0.1.
    fn from(number: f32) -> Self {
        Self::Number(number.to_string().parse().unwrap_or(number.into()))
    }
}

impl fmt::Display for Value {
    /// As JSON.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => to.serialize_bool(*value),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => to.serialize_i64(*number as i64),
            Self::Number(number) => to.serialize_f64(*number),
            Self::Text(text) => to.serialize_str(text),
            Self::List(items) => to.collect_seq(items),
            Self::Map(entries) => to.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("plain data")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Value::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Map)
    }
}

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::try_from(Caseless::deserialize(from)?.0).map_err(de::Error::custom)
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits = format!("#{:08x}", u32::from_be_bytes(self.0));
        out.write_str(digits.strip_suffix("ff").unwrap_or(&digits))
    }
}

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
