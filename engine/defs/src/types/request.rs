//! How a type asks the deserializer for more than plain data, such as the definition that an id names.
//!
//! Serde has no channel for that, so the type asks to be read as a struct whose name is one of the constants here.
//! No real struct can have such a name.

use serde::{
    Deserialize, Deserializer,
    de::{self, IntoDeserializer, Visitor},
};
use std::{fmt, marker::PhantomData};

/// Asks for the number of a definition. The one field, if any, is the family that it must be of.
pub const LINK: &str = "$link";
/// Asks for the number of a stat.
pub const STAT: &str = "$stat";
/// Asks for the key of a script.
pub const SCRIPT: &str = "$script";
/// Asks for a file, which is left in [`PENDING_ASSET`](crate::types::PENDING_ASSET).
pub const ASSET: &str = "$asset";

/// The name under which serde reads a [`Caseless`].
pub const CASELESS: &str = "Caseless";

/// A string whose letter case means nothing, so a definition's data and hash have it in lower case.
#[derive(serde::Deserialize)]
pub struct Caseless(pub String);

/// Makes `request` of the deserializer, and reads its response as a `T`.
pub fn resolve<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    request: &'static str,
    details: &'static [&'static str],
) -> Result<T, D::Error> {
    from.deserialize_struct(request, details, ResponseVisitor(PhantomData))
}

struct ResponseVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ResponseVisitor<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a name written in a pack's RON")
    }

    fn visit_u32<E: de::Error>(self, number: u32) -> Result<T, E> {
        T::deserialize(number.into_deserializer())
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<T, E> {
        T::deserialize(key.into_deserializer())
    }
}

/// The names of the fields of the struct `T`, which serde tells only to a deserializer.
pub fn fields_of<T: de::DeserializeOwned>() -> &'static [&'static str] {
    let mut fields: &[&str] = &[];
    // This always fails, but only after the probe has been given the names.
    let _ = T::deserialize(FieldNameProbe(&mut fields));
    fields
}

/// A deserializer that has no data, and only records the fields that it is asked for.
struct FieldNameProbe<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNameProbe<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there is no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
