//! The page of RON fields, which is made from the schemas of the structs that read them.

use super::table;
use defs::{FIELDS, KINDS, StatInfo};
use serde_json::Value as Json;

pub fn page() -> String {
    let kinds = KINDS.iter().map(|(kind, family, start)| {
        [
            format!("`{kind}`"),
            spelling(&FIELDS["properties"][family]),
            if *start == "()" { String::new() } else { format!("`{start}`") },
        ]
    });
    let stats = StatInfo::built_in().into_iter().zip(StatInfo::MEANINGS).map(|(stat, meaning)| {
        [
            format!("`{}`", stat.name),
            stat.default.to_string(),
            format!("{} to {:e}", stat.min, stat.max),
            meaning.to_string(),
        ]
    });
    let types: String =
        FIELDS["$defs"].as_object().unwrap().iter().map(|(name, schema)| section(name, schema)).collect();
    format!(
        "# The fields of each kind\n\nEvery kind also has the [common fields](../content.md#fields-of-every-kind). That page \
        covers `Text`, `Stat`, `Kind` and levels.\n{}\n## Stats\n\nEach is a field of entities, attachments and modes.\n{}{types}",
        table(["Kind", "Fields", "Starts from"], kinds),
        table(["Stat", "Default", "Range", "Meaning"], stats),
    )
}

fn words(text: &Json) -> String {
    text.as_str().unwrap_or_default().into()
}

/// The section for one struct or enum.
fn section(name: &str, schema: &Json) -> String {
    let variants = schema["oneOf"].as_array().map_or(&[][..], Vec::as_slice);
    let body = match schema["properties"].as_object() {
        Some(fields) => {
            let required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
            let row = |(name, field): (&String, &Json)| {
                let default = if required(name) { "required".into() } else { default(field) };
                [format!("`{name}`"), spelling(field), default, words(&field["description"])]
            };
            table(["Field", "Type", "Default", "Meaning"], fields.iter().map(row))
        }
        // Variants that need no description are listed on one line.
        None if variants.iter().all(|variant| variant["const"] == variant["description"]) => {
            let names: Vec<_> = variants.iter().map(|variant| format!("`{}`", words(&variant["const"]))).collect();
            format!("\n{}\n", names.join(" "))
        }
        None => table(
            ["Value", "Meaning"],
            variants.iter().map(|variant| [format!("`{}`", words(&variant["const"])), words(&variant["description"])]),
        ),
    };
    format!("\n## {}\n\n{}\n{body}", heading(name), words(&schema["description"]))
}

fn heading(name: &str) -> &str {
    name.trim_end_matches("Def")
}

fn default(field: &Json) -> String {
    let number = |number: &Json| number.as_f64().map(|wide| (wide as f32).to_string());
    match &field["default"] {
        Json::Bool(value) => format!("`{value}`"),
        Json::String(name) if field["$ref"].is_string() => format!("`{name}`"),
        Json::String(text) if !text.is_empty() => format!("`{text:?}`"),
        Json::Array(items) if !items.is_empty() => {
            format!("`({})`", items.iter().filter_map(number).collect::<Vec<_>>().join(", "))
        }
        other => number(other).map(|number| format!("`{number}`")).unwrap_or_default(),
    }
}

/// A field's type, as the page writes it.
fn spelling(field: &Json) -> String {
    let field = field["anyOf"].get(0).unwrap_or(field);
    if let Some(name) = field["$ref"].as_str().and_then(|path| path.rsplit('/').next()).map(heading) {
        return format!("[{name}](#{})", name.to_lowercase());
    }
    if let Some(title) = field["title"].as_str() {
        return title.into();
    }
    // The type of an optional field is a list, whose second item is "null".
    let json_type = field["type"].get(0).unwrap_or(&field["type"]);
    match json_type.as_str().unwrap_or_default() {
        "array" => match field["prefixItems"].as_array() {
            Some(items) => format!("({})", items.iter().map(spelling).collect::<Vec<_>>().join(", ")),
            None => format!("list of {}", spelling(&field["items"])),
        },
        "object" => format!("map of {}", spelling(&field["additionalProperties"])),
        "integer" => "whole number".into(),
        other => other.into(),
    }
}
