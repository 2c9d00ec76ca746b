//! Adds the legend, the rows, the layers and the objects that a `Map` has in RON.

use super::{builder::Builder, cover::cover, objects::add_object, rules::Rules};
use crate::{
    common::Span,
    deserialize::LoadError,
    parse::Node,
    types::{
        Colour, MapDef,
        tilemap::{Art, Cell, Layer, Object, Outline, Properties},
    },
};
use glam::{IVec2, Vec2, ivec2};
use std::{collections::BTreeMap, sync::Arc};

/// The name of the layer that holds a map's `rows`.
const ROWS: &str = "rows";

/// The name of the layer of the walls and the slow ground that its `objects` make.
const OBJECTS: &str = "objects";

/// A character of the legend.
struct Entry<'a> {
    cell: Cell,
    /// The class of the object that it places, and where that is written.
    object: Option<(&'a str, &'a Span)>,
}

pub fn add_fields(builder: &mut Builder, map: &MapDef, node: &Node) -> Result<(), LoadError> {
    let mut legend = BTreeMap::new();
    for (&letter, tile) in &map.legend {
        let key = letter.to_string();
        let written = node.get("legend").and_then(|legend| legend.get(&key));
        let rules = Rules::from_legend(tile, written);
        let art = Art::Legend(Box::new(tile.clone()));
        let cell = builder.add_tile(key.clone(), &key, art, tile.light, &rules, &node.span)?;
        builder.map.overhang = builder.map.overhang.max((tile.height - 1.0) * builder.map.tile_size.y);
        let object_span = written.and_then(|entry| entry.get("object")).map(|field| &field.span);
        legend.insert(letter, Entry { cell, object: tile.object.as_deref().zip(object_span) });
    }

    builder.map.rows_layer = builder.map.layers.len();
    let mut bottom = Layer::named(&builder.layer_name(ROWS));
    bottom.cells = read_rows(builder, &map.rows, &bottom.name, &legend, &node.span)?;
    if let Some(space) = legend.get(&' ') {
        // A legend may say what a space is. In the layers above, a space still leaves what is below.
        fill_spaces(builder, Arc::make_mut(&mut bottom.cells).as_mut_slice(), &map.rows, space.cell);
    }
    builder.add_layer(bottom, Rules::default(), &node.span)?;

    for (number, def) in (1..).zip(&map.layers) {
        let written = node.get("layers").and_then(|layers| layers.child(&number.to_string())).unwrap_or(node);
        if builder.map.find_layer(&def.name).is_some() {
            return Err(written.error(format!("this map already has a layer called `{}`", def.name)).into());
        }
        let layer = Layer {
            depth: def.depth,
            tint: def.tint.unwrap_or(Colour::WHITE),
            cells: read_rows(builder, &def.rows, &def.name, &legend, &written.span)?,
            ..Layer::named(&def.name)
        };
        builder.add_layer(layer, Rules::default(), &written.span)?;
    }

    let mut covered = Layer::named(&builder.layer_name(OBJECTS));
    for (key, def) in &map.objects {
        let number = builder.map.objects.len();
        let written = node.get("objects").and_then(|objects| objects.get(key)).unwrap_or(node);
        let object = Object {
            name: key.as_str().into(),
            shape: if def.size.is_some() { Outline::Rectangle } else { Outline::Point },
            size: def.size.map_or(Vec2::ZERO, Vec2::from),
            angle: def.angle.to_radians(),
            properties: def.properties.clone(),
            ..point(key, &def.class, "", def.at.into())
        };
        add_object(builder, object, &written.get("class").unwrap_or(written).span)?;
        if builder.map.objects[number].spawns.is_none() {
            cover(builder, number, None, &mut covered, &Rules::default(), &written.span)?;
        }
    }
    if !covered.cells.is_empty() {
        builder.add_layer(covered, Rules::default(), &node.span)?;
    }
    Ok(())
}

/// The cells of the layer `name`, whose objects it adds. Rows that go past the map's size are cut short.
fn read_rows(
    builder: &mut Builder,
    rows: &[String],
    name: &str,
    legend: &BTreeMap<char, Entry>,
    span: &Span,
) -> Result<Arc<Vec<Cell>>, LoadError> {
    if rows.is_empty() {
        return Ok(Arc::default());
    }
    let mut cells = builder.empty_grid(span)?;
    for (at, letter) in letters(rows).filter(|&(_, letter)| letter != ' ') {
        let (Some(place), Some(entry)) = (builder.place_of(at), legend.get(&letter)) else { continue };
        cells[place] = entry.cell;
        if let Some((class, span)) = entry.object {
            let middle = (at.as_vec2() + 0.5) * builder.map.tile_size;
            add_object(builder, point(&format!("{name}:{},{}", at.x, at.y), class, name, middle), span)?;
        }
    }
    Ok(Arc::new(cells))
}

/// Puts `tile` wherever `rows` have a space.
fn fill_spaces(builder: &Builder, cells: &mut [Cell], rows: &[String], tile: Cell) {
    for place in letters(rows).filter(|&(_, letter)| letter == ' ').filter_map(|(at, _)| builder.place_of(at)) {
        cells[place] = tile;
    }
}

fn letters(rows: &[String]) -> impl Iterator<Item = (IVec2, char)> {
    (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, letter)| (ivec2(x, y), letter)))
}

fn point(id: &str, class: &str, layer: &str, at: Vec2) -> Object {
    Object {
        id: id.into(),
        name: "".into(),
        class: class.into(),
        layer: layer.into(),
        shape: Outline::Point,
        at,
        size: Vec2::ZERO,
        angle: 0.0,
        mirrored: false,
        points: Vec::new(),
        properties: Properties::new(),
        spawns: None,
    }
}
