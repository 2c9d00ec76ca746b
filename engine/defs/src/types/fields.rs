//! The fields of the built-in kinds as data: their types, defaults and meanings, all taken from the structs.

use super::{
    asset::Asset,
    colour::Colour,
    link::Link,
    spec::{Family, Spec},
    stat::Stat,
    text::Text,
    value::Value,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value as Json, json};
use std::{borrow::Cow, sync::LazyLock};

/// A JSON Schema whose `properties` are the families. A type that JSON lacks, such as a colour, has only a `title`.
pub static FIELDS: LazyLock<Json> = LazyLock::new(|| {
    let mut generator = SchemaGenerator::default();
    let mut families = Map::new();
    for (name, schema) in Spec::schemas(&mut generator) {
        families.insert(name.into(), schema.to_value());
    }
    json!({ "properties": families, "$defs": generator.take_definitions(false) })
});

/// Gives each type a schema that is nothing but a title.
macro_rules! titled {
    ($([$($generics:tt)*] $type:ty, $title:expr;)*) => {$(
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                $title.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "title": Self::schema_name() })
            }
        }
    )*};
}

titled! {
    [] Asset, "path";
    [] Colour, "colour";
    [] Stat, "stat";
    [] Text, "text";
    [] Value, "any";
    [T: Family] Link<T>, format!("{} id", T::NAME);
}
