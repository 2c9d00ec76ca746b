//! Moving the match to another map.

use super::{Api, refused};
use crate::{
    Vm,
    convert::{Take, options},
    fault::unknown,
};
use defs::{DefId, MapDef};
use mlua::{Error, Result, Value};
use sim::{EntityId, MapChange};
use space::Vec2;
use std::sync::Arc;

options! {
    struct MapOptions { at: Entrance, keep: Vec<EntityId>, seed: f64 }
}

/// Where the arrivals stand.
enum Entrance {
    Point(Vec2),
    /// The name of one of the map's objects.
    Object(Arc<str>),
}

impl Take for Entrance {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        match value {
            Value::Vector(_) => Vec2::take(vm, value).map(Self::Point),
            Value::String(_) => Arc::take(vm, value).map(Self::Object),
            _ => Err(Error::runtime("expected a vector, or the name of an object on the map")),
        }
    }
}

impl Entrance {
    fn locate(self, vm: &Vm, map: DefId) -> Result<Vec2> {
        let name = match self {
            Self::Point(at) => return Ok(at),
            Self::Object(name) => name,
        };
        let id = &vm.content[map].id;
        let def: &MapDef = vm.content.get(map).ok_or_else(|| refused(sim::Error::Not(id.to_string(), "a map")))?;
        let objects = &def.tilemap.objects;
        vm.meter.charge(objects.len())?;
        let found = objects.iter().find(|object| object.name == name).map(|object| object.at);
        let names = objects.iter().map(|object| &*object.name);
        found.ok_or_else(|| unknown(&format!("object on `{id}` called"), &name, names))
    }
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.world.acts("set_map", |vm, world, (map, options): (DefId, MapOptions)| {
        let change = MapChange {
            at: options.at.map(|entrance| entrance.locate(vm, map)).transpose()?,
            keep: options.keep.unwrap_or_default(),
            seed: options.seed.map(f64::to_bits),
        };
        let work = world.set_map(map, change).map_err(refused)?;
        vm.meter.charge(work)
    })
}
