//! Searching the world, and acting on all that a search finds in one call.

use super::Api;
use crate::{
    Vm,
    convert::{Give, Take, options, take_keyword},
    shortcuts::entity_list,
};
use defs::{DefId, Layer, Side};
use mlua::{Error, Result, Value};
use sim::{EntityId, Filter, Handle, Shape, World};
use space::{FARTHEST, Vec2};
use std::sync::Arc;

pub(super) const LAYERS: [(&str, Layer); 3] = [("body", Layer::Body), ("shot", Layer::Shot), ("pickup", Layer::Pickup)];

impl Take for Layer {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        take_keyword(&value, "layer", &LAYERS)
    }
}

impl Take for Side {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        take_keyword(&value, "side", &[("foes", Side::Foes), ("allies", Side::Allies), ("anyone", Side::Anyone)])
    }
}

options! {
    struct Query {
        of: Handle, at: Vec2, radius: f32, to: Vec2, facing: Vec2, arc: f32,
        layer: Layer, side: Side, tag: Arc<str>, id: DefId, except: Vec<EntityId>, seen: bool,
    }
}

impl Query {
    /// The point that the search starts from, the shape that it covers, and the filter that entities must pass. There
    /// are none if it is to search round something that has gone.
    fn plan(&self, vm: &Vm, world: &World) -> Result<Option<(Vec2, Shape, Filter<'_>)>> {
        if self.to.is_some() && self.arc.is_some() {
            return Err(Error::runtime("a query has either `to`, for a line, or `arc`, for a sector"));
        }
        let searcher = self.of.or(vm.frame.get().who);
        let body = searcher.and_then(|who| world.body_of(who));
        let at = self.at.or_else(|| world.position(body?));
        let is_everywhere = self.radius.is_none() && self.to.is_none() && self.arc.is_none();
        if at.is_none() && searcher.is_some() && !is_everywhere {
            return Ok(None);
        }
        let at = at.unwrap_or_default();
        let radius = self.radius.map(|radius| radius.clamp(0.0, 4.0 * FARTHEST));
        let shape = match (self.to, radius, self.arc) {
            (Some(to), radius, _) => Shape::Line { from: at, to, radius: radius.unwrap_or(0.0) },
            (None, radius, Some(arc)) => {
                let radius = radius.unwrap_or(4.0 * FARTHEST);
                let facing = self.facing.or_else(|| world.facing(body?)).unwrap_or_default().normalize_or(Vec2::X);
                Shape::Sector { at, radius, facing, arc }
            }
            (None, radius, None) => Shape::Circle { at, radius: radius.unwrap_or(4.0 * FARTHEST) },
        };
        let filter = Filter {
            layer: self.layer.unwrap_or(Layer::Body),
            side: self.side.unwrap_or(Side::Anyone),
            team: searcher.and_then(|who| world.team_of(who)),
            tag: self.tag.as_deref(),
            def: self.id,
            except: self.except.as_deref().unwrap_or_default(),
            seen_from: (self.seen == Some(true)).then_some(at),
        };
        Ok(Some((at, shape, filter)))
    }

    /// Charges for testing `rows` entities against the filter.
    fn charge(&self, vm: &Vm, rows: usize) -> Result<()> {
        let exceptions = self.except.as_ref().map_or(0, Vec::len);
        let sight_test = if self.seen == Some(true) { 8 } else { 0 };
        let per_row = 1 + exceptions / 8 + sight_test;
        vm.meter.charge(8 + rows * per_row / 2)
    }
}

/// Charges for walking the tiles between two points.
pub(super) fn charge_ray(vm: &Vm, world: &World, from: Vec2, to: Vec2) -> Result<()> {
    charge_distance(vm, world, from.distance(to))
}

/// Charges for walking the tiles along a way of this length.
pub(super) fn charge_distance(vm: &Vm, world: &World, distance: f32) -> Result<()> {
    vm.meter.charge((distance.min(world.map.size().length()) / world.map.tiles().side()) as usize)
}

pub(super) fn register(api: &Api) -> Result<()> {
    let group = &api.world;
    group.reads("find", |vm, world, (query,): (Query,)| {
        let Some((_, shape, filter)) = query.plan(vm, world)? else { return entity_list(&vm.lua, &[]) };
        let (found, rows) = world.find(shape, &filter);
        query.charge(vm, rows + found.len() * 2)?;
        entity_list(&vm.lua, &found)
    })?;
    group.reads("nearest", |vm, world, (query,): (Query,)| {
        let (found, rows) = match query.plan(vm, world)? {
            None => (None, 0),
            Some((_, Shape::Circle { at, radius }, filter)) => world.nearest(at, radius, &filter),
            Some((_, shape, filter)) => {
                let (found, rows) = world.find(shape, &filter);
                (found.first().copied(), rows)
            }
        };
        query.charge(vm, rows)?;
        Ok(found)
    })?;
    group.reads("count", |_, world, (def,)| Ok(world.count(def)))?;
    group.reads("pressure", |vm, world, (query,): (Query,)| {
        let Some((at, shape, filter)) = query.plan(vm, world)? else { return Ok(Vec2::ZERO) };
        let Some(reach) = query.radius.filter(|&radius| radius > 0.0) else {
            return Err(Error::runtime("`pressure` needs a `radius`"));
        };
        let mut sum = Vec2::ZERO;
        let rows = world.each_in(shape, &filter, |_, found, _| {
            let nearness = (1.0 - (at.distance(found.at) - found.radius) / reach).clamp(0.0, 1.0);
            sum += (at - found.at).normalize_or_zero() * nearness * nearness;
        });
        query.charge(vm, rows)?;
        Ok(sum)
    })?;
    group.acts("repel", |vm, world, (query, distance): (Query, f32)| {
        let Some((at, shape, filter)) = query.plan(vm, world)? else { return Ok(0) };
        let (found, rows) = world.find(shape, &filter);
        for &id in &found {
            charge_distance(vm, world, distance.abs())?;
            let apart = world.position(id).unwrap_or(at) - at;
            world.shove(id, apart.normalize_or_zero() * distance.clamp(-apart.length(), FARTHEST));
        }
        query.charge(vm, rows + found.len() * 4)?;
        Ok(found.len() as u32)
    })?;
    group.reads("ray", |vm, world, (from, to, radius): (Vec2, Vec2, Option<f32>)| {
        let radius = radius.unwrap_or(0.0).clamp(0.0, 1e4);
        charge_ray(vm, world, from, to)?;
        vm.meter.charge(((radius / world.map.tiles().side()) as usize).pow(2))?;
        let Some(wall) = world.map.tiles().sweep(from, to, radius) else { return Ok(None) };
        Ok(Some([("at", from.lerp(to, wall.fraction).give(vm)?), ("normal", wall.normal.give(vm)?)]))
    })?;
    group.reads("sees", |vm, world, (from, to)| {
        charge_ray(vm, world, from, to)?;
        Ok(world.map.tiles().sees(from, to))
    })
}
