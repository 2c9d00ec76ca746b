//! Makes walls and slow ground of the cells that an object covers.

use super::{builder::Builder, objects::describe, rules::Rules, shapes::Grid};
use crate::{
    common::Span,
    deserialize::LoadError,
    types::tilemap::{Art, Cell, Layer, Object, Outline},
};
use glam::Vec2;
use std::sync::Arc;

/// The tile of a tile object, with the middle and the size of the part of it that can be solid.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub tile: Cell,
    pub at: Vec2,
    pub size: Vec2,
}

/// If the object `number` says anything of walking or seeing, lays an unseen tile on each cell that it covers.
pub fn cover(
    builder: &mut Builder,
    number: usize,
    footprint: Option<Footprint>,
    layer: &mut Layer,
    layer_rules: &Rules,
    span: &Span,
) -> Result<(), LoadError> {
    builder.charge(layer_rules.weight(), span)?;
    let object = &builder.map.objects[number];
    // The `speed` of a patrol's line, or the `cost` of what a shop shows, is not that of the ground.
    let said = match (object.shape, footprint) {
        (Outline::Text, _) => return Ok(()),
        (_, Some(footprint)) => {
            Rules::walls_from(&object.properties).map(|own| own.or(builder.rules_of(footprint.tile)))
        }
        (Outline::Point | Outline::Polyline, _) => Rules::walls_from(&object.properties),
        _ => Rules::from_properties(&object.properties),
    };
    let rules = said.unwrap_or_else(|why| {
        let label = describe(&object.id, &object.name);
        builder.reporter.add(span.warning(format!("{label} does not change the ground, because {why}")));
        Rules::default()
    });
    if rules.or(layer_rules) == Rules::default() {
        return Ok(());
    }

    let (at, size) = footprint.map_or((object.at, object.size), |footprint| (footprint.at, footprint.size));
    let area = Object { at, size, ..object.clone() };
    let grid = Grid { size: builder.map.size, tile: builder.map.tile_size };
    builder.spend_cells(grid.work(&area), span)?;
    if layer.cells.is_empty() {
        layer.cells = builder.empty_grid(span)?.into();
    }
    let tile = builder.add_tile(format!("object:{}", area.id), &area.class, Art::Nothing, None, &rules, span)?;
    let rule_of = |rules: &Rules| rules.or(layer_rules).solid;
    let cells = Arc::make_mut(&mut layer.cells);
    for place in grid.covered_by(&area).into_iter().filter_map(|cell| builder.place_of(cell)) {
        // As between layers, a wall gives way only to what says whether it is solid.
        let is_wall = !cells[place].is_empty() && rule_of(builder.rules_of(cells[place])) == Some(true);
        if !is_wall || rule_of(&rules).is_some() {
            cells[place] = tile;
        }
    }
    Ok(())
}
