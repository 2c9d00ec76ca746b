//! Checks a map's links, and adds those that its objects stand for.

use super::{builder::require_within, objects::describe};
use crate::{
    common::{Reporter, limits},
    deserialize::LoadError,
    parse::Node,
    types::{
        LinkDef, MapDef, Value,
        tilemap::{Object, Tilemap},
    },
};

/// The class of an object that is the start of a link.
const LINK_CLASS: &str = "link";

/// Completes the `links` of `map`, whose `tilemap` has been made. What is wrong with one is reported.
pub fn read_links(map: &mut MapDef, node: &Node, reporter: &Reporter) -> Result<(), LoadError> {
    let tilemap = map.tilemap.clone();
    for object in tilemap.objects.iter().filter(|object| object.spawns.is_none()) {
        if object.class.eq_ignore_ascii_case(LINK_CLASS) {
            let name =
                if object.name.is_empty() || map.links.contains_key(&*object.name) { &object.id } else { &object.name };
            let checked = |link: LinkDef| link.fault(map.extent()).map_or(Ok(link), |(_, why)| Err(why));
            match link_of(object, &tilemap).and_then(checked) {
                // An entry of `links` with the same name stands over it.
                Ok(link) => _ = map.links.entry(name.to_string()).or_insert(link),
                Err(why) => {
                    let written = node.get("objects").and_then(|objects| objects.get(&object.id)).or(node.get("file"));
                    reporter
                        .add(written.unwrap_or(node).error(format!("{}: {why}", describe(&object.id, &object.name))));
                }
            }
        }
    }
    let links_field = node.get("links").or(node.get("file")).unwrap_or(node);
    require_within(map.links.len(), limits::LINKS, "links", &links_field.span)?;
    for (name, link) in &map.links {
        if let Some((field, why)) = link.fault(map.extent()) {
            let written = links_field.get(name).and_then(|entry| entry.get(field));
            reporter.add(written.unwrap_or(links_field).error(why));
        }
    }
    Ok(())
}

/// The link that starts at `object`. It ends at the object that its property `to` names, or else at the end of its line.
fn link_of(object: &Object, tilemap: &Tilemap) -> Result<LinkDef, String> {
    let mut to = object.points.last().copied();
    let mut link = LinkDef { from: object.at.into(), ..LinkDef::default() };
    for (name, value) in &object.properties {
        match (name.as_str(), value) {
            ("to", Value::Text(other)) => {
                let found = tilemap.object(other).or_else(|| tilemap.objects.iter().find(|it| *it.name == **other));
                to = Some(found.ok_or_else(|| format!("`to` names `{other:.40}`, which is no object of this map"))?.at);
            }
            ("both_ways", &Value::Bool(value)) => link.both_ways = value,
            ("shots", &Value::Bool(value)) => link.shots = value,
            ("cost", &Value::Number(value)) => link.cost = Some(value as f32),
            ("seconds", &Value::Number(value)) => link.seconds = value as f32,
            ("only", Value::Text(value)) => link.only = (!value.is_empty()).then(|| value.clone()),
            ("to", _) => return Err("`to` must be an object, or the name of one".into()),
            ("both_ways" | "shots", _) => return Err(format!("`{name}` must be a bool")),
            ("cost" | "seconds", _) => return Err(format!("`{name}` must be a number")),
            ("only", _) => return Err("`only` must be a string".into()),
            _ => {}
        }
    }
    let to = to.ok_or("a link needs a property `to` that names another object, unless it is a line")?;
    Ok(LinkDef { to: to.into(), ..link })
}
