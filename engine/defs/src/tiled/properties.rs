//! Tiled's custom properties, as plain data.

use super::{Fault, element::Element};
use crate::types::{Colour, Value, tilemap::Properties};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// The properties of one thing. A colour is `#rrggbb` or `#rrggbbaa` as in RON, and an object is its id as text.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Json")]
pub struct PropertyList {
    pub values: Properties,
    /// The ids of the objects that they refer to.
    pub references: Vec<String>,
    /// The custom type of each that has one. Of a class, Tiled writes only the members that have been changed.
    pub types: BTreeMap<String, String>,
    /// Those of a class whose members are as JSON has them, with no types.
    pub untyped: BTreeSet<String>,
    /// Tiled's own type for each that was listed in JSON, such as `color`.
    kinds: BTreeMap<String, String>,
}

impl PropertyList {
    /// Adds those of `defaults` that it lacks.
    pub fn inherit(&mut self, defaults: &Properties) {
        for (name, value) in defaults {
            self.values.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    /// The same, where `defaults` may have members that have yet to be filled in.
    pub fn inherit_with_types(&mut self, defaults: &Self) {
        self.untyped.extend(defaults.untyped.iter().filter(|&name| !self.values.contains_key(name)).cloned());
        self.inherit(&defaults.values);
        for (name, custom_type) in &defaults.types {
            self.types.entry(name.clone()).or_insert_with(|| custom_type.clone());
        }
    }

    /// The `members` of a property of a class, which have their types already.
    pub fn of_members(members: &[(String, Value)]) -> Self {
        Self { values: members.iter().cloned().collect(), ..Self::default() }
    }

    /// The same for members from JSON, where only their `class` tells a colour from a string, or an object from a number.
    pub fn of_untyped_members(members: &[(String, Value)], class: &Self) -> Self {
        let mut list = Self::default();
        for (name, written) in members {
            let value = match (class.kinds.get(name).map(String::as_str), written) {
                (Some("color"), Value::Text(text)) => list.text_value("color", text),
                (Some("object"), Value::Number(id)) => list.text_value("object", &id.to_string()),
                _ => Some(written.clone()),
            };
            list.values.extend(value.map(|value| (name.clone(), value)));
        }
        list.mark_classes_untyped();
        list
    }

    fn mark_classes_untyped(&mut self) {
        let classes = self.values.iter().filter(|(_, value)| matches!(value, Value::Map(_)));
        self.untyped = classes.map(|(name, _)| name.clone()).collect();
    }

    /// The properties of `owner`.
    pub(super) fn from_xml(owner: &Element) -> Result<Self, Fault> {
        let mut list = Self::default();
        list.values = list.xml_members(owner)?;
        let properties = owner.child("properties").into_iter().flat_map(|list| &list.children);
        let type_of = |property: &Element| Some((property.string("name"), property.attribute("propertytype")?.into()));
        list.types = properties.filter_map(type_of).collect();
        Ok(list)
    }

    fn xml_members(&mut self, owner: &Element) -> Result<Properties, Fault> {
        let mut members = Properties::new();
        for property in owner.child("properties").into_iter().flat_map(|list| &list.children) {
            if let Some(value) = self.xml_value(property)? {
                members.insert(property.string("name"), value);
            }
        }
        Ok(members)
    }

    fn xml_value(&mut self, property: &Element) -> Result<Option<Value>, Fault> {
        let text = property.attribute("value").unwrap_or(&property.text);
        Ok(match property.attribute("type").unwrap_or_default() {
            "bool" => Some(Value::Bool(matches!(text, "true" | "1"))),
            "int" | "float" => match property.or_default::<f64>("value")? {
                number if number.is_finite() => Some(Value::Number(number)),
                number => return Err(property.fault(format!("`value` can't be `{number}`"))),
            },
            "class" => Some(self.xml_members(property)?.into()),
            "list" => {
                let items = property.children.iter().filter_map(|item| self.xml_value(item).transpose());
                Some(Value::List(items.collect::<Result<_, _>>()?))
            }
            kind => self.text_value(kind, text),
        })
    }

    /// A value of the type `kind` that is written as `text`. A colour or an object that is not set has none.
    fn text_value(&mut self, kind: &str, text: &str) -> Option<Value> {
        match kind {
            "color" => Some(Value::Text(parse_colour(text)?.to_string())),
            "object" if matches!(text, "" | "0") => None,
            "object" => {
                self.references.push(text.into());
                Some(Value::Text(text.into()))
            }
            _ => Some(Value::Text(text.into())),
        }
    }

    /// The value of a property or of a list's item, each of which is a `type` and a `value`.
    fn typed_json_value(&mut self, property: &Json) -> Option<Value> {
        self.json_value(property["type"].as_str().unwrap_or_default(), &property["value"])
    }

    fn json_value(&mut self, kind: &str, value: &Json) -> Option<Value> {
        match value {
            Json::Null => None,
            Json::Bool(flag) => Some(Value::Bool(*flag)),
            Json::Number(id) if kind == "object" => self.text_value(kind, &id.to_string()),
            Json::Number(number) => number.as_f64().map(Value::Number),
            Json::String(text) => self.text_value(kind, text),
            Json::Array(items) => {
                Some(Value::List(items.iter().filter_map(|item| self.typed_json_value(item)).collect()))
            }
            Json::Object(members) => Some(self.json_members(members).into()),
        }
    }

    fn json_members(&mut self, members: &serde_json::Map<String, Json>) -> Properties {
        members.iter().filter_map(|(name, value)| Some((name.clone(), self.json_value("", value)?))).collect()
    }
}

impl From<Json> for PropertyList {
    /// They are a list, except that before Tiled 1.2 they were a map by name.
    fn from(json: Json) -> Self {
        let mut list = Self::default();
        list.values = match &json {
            Json::Object(members) => list.json_members(members),
            Json::Array(properties) => {
                let entry =
                    |property: &Json| Some((property["name"].as_str()?.into(), list.typed_json_value(property)?));
                properties.iter().filter_map(entry).collect()
            }
            _ => Properties::new(),
        };
        list.types = json.as_array().into_iter().flatten().filter_map(json_type).collect();
        let kind_of = |property: &Json| Some((property["name"].as_str()?.into(), property["type"].as_str()?.into()));
        list.kinds = json.as_array().into_iter().flatten().filter_map(kind_of).collect();
        list.mark_classes_untyped();
        list
    }
}

/// The name and the custom type of `property`. A project spells that key differently from a map.
fn json_type(property: &Json) -> Option<(String, String)> {
    let custom_type = property["propertytype"].as_str().or(property["propertyType"].as_str())?;
    Some((property["name"].as_str()?.into(), custom_type.into()))
}

/// A colour as Tiled writes it: `#rrggbb` or `#aarrggbb`.
pub fn parse_colour(text: &str) -> Option<Colour> {
    let Colour(mut channels) = Colour::try_from(text.to_owned()).ok()?;
    if text.len() == "#aarrggbb".len() {
        channels.rotate_left(1);
    }
    Some(Colour(channels))
}
