//! Checks an object, and finds the entity that its class names.

use super::{
    builder::{Builder, require_within},
    rules::number,
};
use crate::{
    common::{Diagnostic, Span, is_name, limits, nearest},
    deserialize::{LoadError, Resolve},
    types::{
        DefId, Value,
        tilemap::{Object, Properties},
    },
};

/// Adds `object`, which is written at `span`. What is wrong with it is reported, so that one run finds every fault.
pub fn add_object(builder: &mut Builder, mut object: Object, span: &Span) -> Result<(), LoadError> {
    require_within(builder.map.objects.len() + 1, limits::MAP_OBJECTS, "objects", span)?;
    let words = (object.class.len() + object.name.len()) / 16;
    let stats_compared = object.properties.len() * builder.resolver.registry.stats.len() / 64;
    builder.charge(8 + words + stats_compared + object.points.len() + weight(&object.properties), span)?;
    let label = describe(&object.id, &object.name);
    let reporter = builder.reporter;
    let report = |diagnostic: Diagnostic| {
        reporter.add(Diagnostic { message: format!("{label}: {}", diagnostic.message), ..diagnostic });
    };

    let places = object.points.iter().chain([&object.at, &object.size]);
    if !object.angle.is_finite() || places.flat_map(|place| place.to_array()).any(is_too_far) {
        return Err(span.error(format!("{label} {}", too_far())).into());
    }
    if object.properties.values().any(|value| nests_past(value, limits::PROPERTY_NESTING)) {
        report(span.error(format!("its properties nest past the limit of {}", limits::PROPERTY_NESTING)));
    }
    if builder.map.objects_by_id.insert(object.id.clone(), builder.map.objects.len()).is_some() {
        report(span.error("another object has the same id"));
    }
    match find_entity(builder, &object.class, span) {
        Ok(entity) => object.spawns = entity,
        Err(mut error) => {
            error.diagnostic.message = format!("{label}: {}", error.diagnostic.message);
            error.report(reporter);
        }
    }
    if object.spawns.is_some() {
        check_properties(builder, &mut object.properties, span, report);
        let extent = builder.map.size.as_vec2() * builder.map.tile_size;
        if object.at.min_element() < 0.0 || object.at.cmpgt(extent).any() {
            report(span.warning("it is spawned outside the map"));
        }
    } else if let Some(warning) = doubt_class(builder, &object, span) {
        report(warning);
    }
    builder.map.objects.push(object);
    Ok(())
}

/// What a message calls an object.
pub fn describe(id: &str, name: &str) -> String {
    match name {
        "" => format!("object {id}"),
        _ if name == id => format!("object `{name:.40}`"),
        _ => format!("object {id} (`{name:.40}`)"),
    }
}

pub fn is_too_far(pixels: f32) -> bool {
    !(0.0..=limits::MAP_DISTANCE).contains(&pixels.abs())
}

/// The end of a message about something that [`is_too_far`].
pub fn too_far() -> String {
    format!("has a place or a size past the limit of {} pixels", limits::MAP_DISTANCE)
}

fn nests_past(value: &Value, limit: usize) -> bool {
    let is_too_deep = |inner| limit == 0 || nests_past(inner, limit - 1);
    match value {
        Value::List(items) => items.iter().any(is_too_deep),
        Value::Map(entries) => entries.iter().map(|(_, value)| value).any(is_too_deep),
        _ => false,
    }
}

/// What a copy of `properties` counts as against [`limits::VALUES`].
pub fn weight(properties: &Properties) -> usize {
    fn of(name: &str, value: &Value) -> usize {
        let within = match value {
            Value::Text(text) => text.len() / 16,
            Value::List(items) => items.iter().map(|item| of("", item)).sum(),
            Value::Map(entries) => entries.iter().map(|(name, value)| of(name, value)).sum(),
            _ => 0,
        };
        4 + name.len() / 16 + within
    }
    properties.iter().map(|(name, value)| of(name, value)).sum()
}

/// The entity that `class` names. A bare word that is no entity's id is just a label, but one with a pack must be.
pub fn find_entity(builder: &Builder, class: &str, span: &Span) -> Result<Option<DefId>, LoadError> {
    let id = span.qualify(class);
    let names_a_pack = class.split_once(':').is_some_and(|(pack, name)| [pack, name].into_iter().all(is_name));
    if !names_a_pack && !builder.resolver.is_entity(&id) {
        return Ok(None);
    }
    builder.resolver.link(class, span, Some("Entity")).map(|(index, _)| Some(DefId(index)))
}

/// Warns, once for each class, of one that seems to be meant as an entity's id.
fn doubt_class(builder: &mut Builder, object: &Object, span: &Span) -> Option<Diagnostic> {
    let class = &object.class;
    if class.is_empty() || class.contains(':') || !builder.doubtful_classes.insert(class.clone()) {
        return None;
    }
    let resolver = builder.resolver;
    if resolver.is_entity(&span.qualify(class)) {
        return None;
    }
    let ids = builder.entity_ids.entry(span.pack().clone()).or_insert_with(|| resolver.entity_ids(span.pack()));
    builder.reporter.charge(ids.len(), span);
    let in_another_pack = ids.iter().copied().find(|id| id.rsplit(':').next() == Some(class));
    let meant = in_another_pack.or_else(|| nearest(class, ids.iter().copied()).filter(|id| is_slip(class, id)))?;
    Some(span.warning(format!("nothing is spawned, because no entity has the id `{class}`")).did_you_mean(meant))
}

/// Whether `written` is so near to `meant` that it can hardly be another word.
fn is_slip(written: &str, meant: &str) -> bool {
    let written = written.to_lowercase();
    let is_near =
        || written.len() > 3 && written.len().abs_diff(meant.len()) <= 1 && strsim::osa_distance(&written, meant) == 1;
    written == meant || is_near()
}

/// Checks the properties that the engine reads as it spawns an object, and makes numbers of its stats.
fn check_properties(builder: &Builder, properties: &mut Properties, span: &Span, report: impl Fn(Diagnostic)) {
    let stats = || builder.resolver.registry.stat_names();
    for (name, value) in properties {
        if stats().any(|stat| stat == name) {
            match number(name, value) {
                Ok(number) => *value = Value::Number(number),
                Err(why) => report(span.error(why)),
            }
        } else if name == "team" {
            if !matches!(value, Value::Text(_)) {
                report(span.error("`team` must be a string"));
            }
        } else if matches!(value, Value::Number(_))
            && let Some(stat) = stats().find(|stat| is_slip(name, stat))
        {
            report(span.warning(format!("`{name}` is not a stat, so only scripts read it")).did_you_mean(stat));
        }
    }
}
