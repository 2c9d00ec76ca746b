//! The map's tiles and its objects.

use super::{Api, refused};
use crate::{
    Vm,
    convert::{Give, options},
};
use defs::{
    Value,
    tilemap::{Object, Outline},
};
use mlua::{Result, Table};
use sim::{Data, EntityId, TileLayers, World};
use space::Vec2;
use std::sync::Arc;

options! {
    struct ObjectFilter { id: Arc<str>, name: Arc<str>, class: Arc<str>, layer: Arc<str>, entity: EntityId }
}

pub(super) fn register(api: &Api) -> Result<()> {
    let group = &api.world;
    group.reads("tile", |vm, world, (at, layer): (Vec2, Option<Arc<str>>)| {
        vm.meter.charge(world.map.tilemap().layers.len() / 4)?;
        let name = world.map.tile_name(world.map.tiles().cell_at(at), layer.as_deref()).map_err(refused)?;
        name.give(vm)
    })?;
    group.acts("set_tile", |vm, world, (at, tile, layer): (Vec2, Arc<str>, Option<Arc<str>>)| {
        let work = world.lay_tile(world.map.tiles().cell_at(at), &tile, layer.as_deref()).map_err(refused)?;
        vm.meter.charge(work + world.map.work_of_a_tile())
    })?;
    group.reads("laid_tiles", |vm, world, ()| {
        let by_layer = vm.lua.create_table()?;
        for (number, layer) in world.map.tilemap().layers.iter().enumerate() {
            by_layer.raw_set(&*layer.name, laid_tiles(vm, world.map.layers(), number)?)?;
        }
        Ok(by_layer)
    })?;
    group.reads("objects", |vm, world, (filter,): (ObjectFilter,)| {
        let map = world.map.tilemap();
        let candidates = match &filter.id {
            Some(id) => map.object(id).map_or(&[][..], std::slice::from_ref),
            None => &map.objects,
        };
        vm.meter.charge(candidates.len() / 2)?;
        let wanted = candidates.iter().filter(|object| filter.admits(world, object));
        wanted.map(|object| describe(vm, world, object)).collect::<Result<Vec<_>>>()
    })
}

/// What has been laid in the layer numbered `layer`, by the middle of each tile.
fn laid_tiles(vm: &Vm, layers: &TileLayers, layer: usize) -> Result<Table> {
    let map = layers.tilemap();
    let searched = if layers.is_as_drawn(layer) { 0 } else { map.size.element_product() as usize };
    vm.meter.charge(4 + searched / 8)?;
    let tiles = vm.lua.create_table()?;
    for (at, key) in layers.laid(layer) {
        vm.meter.charge(4)?;
        let middle = (at.as_vec2() + 0.5) * map.tile_size;
        tiles.raw_set(middle.give(vm)?, key.give(vm)?)?;
    }
    Ok(tiles)
}

impl ObjectFilter {
    fn admits(&self, world: &World, object: &Object) -> bool {
        let words = [(&self.name, &object.name), (&self.class, &object.class), (&self.layer, &object.layer)];
        words.into_iter().all(|(wanted, own)| wanted.as_ref().is_none_or(|wanted| wanted == own))
            && self.entity.is_none_or(|entity| world.entity_of_object(&object.id) == Some(entity))
    }
}

fn describe(vm: &Vm, world: &World, object: &Object) -> Result<mlua::Value> {
    let shape = match object.shape {
        Outline::Point => "point",
        Outline::Rectangle => "rectangle",
        Outline::Ellipse => "ellipse",
        Outline::Capsule => "capsule",
        Outline::Polygon => "polygon",
        Outline::Polyline => "polyline",
        Outline::Tile => "tile",
        Outline::Text => "text",
    };
    let properties = Data::from(&Value::from(object.properties.clone()));
    vm.meter.charge(32 + properties.bytes() / 64)?;
    [
        ("id", (&object.id).give(vm)?),
        ("name", (&object.name).give(vm)?),
        ("class", (&object.class).give(vm)?),
        ("layer", (&object.layer).give(vm)?),
        ("shape", shape.give(vm)?),
        ("pos", object.at.give(vm)?),
        ("size", object.size.give(vm)?),
        ("angle", object.angle.give(vm)?),
        ("points", object.points.clone().give(vm)?),
        ("properties", properties.give(vm)?),
        ("entity", world.entity_of_object(&object.id).give(vm)?),
    ]
    .give(vm)
}
