//! Move goals, and pathfinding queries.
//!
//! What a query really costs depends on what the planner has cached, but a budget must run out on the same tick
//! everywhere. So each query is charged for the area that a search for its answer could have covered.

use super::{
    Api, ApiTable,
    random::draw,
    seat::{decide, read_input},
};
use crate::{
    Vm,
    context::{Access, with_world},
    convert::Take,
};
use defs::Stat;
use mlua::{Error, Result, Value};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use sim::{Destination, EntityId, MoveGoal, Progress, Stream, World};
use space::{Vec2, nav::Route};

/// How far `flee` looks by default, in tiles.
const FLEE_RANGE: f32 = 24.0;

impl Take for Destination {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        match value {
            Value::Vector(_) => Vec2::take(vm, value).map(Self::Point),
            _ => EntityId::take(vm, value)
                .map(Self::Entity)
                .map_err(|_| Error::runtime("expected a vector or an entity")),
        }
    }
}

/// The position of `place`. It is `None` for an entity that has gone.
fn locate(world: &World, place: Destination) -> Option<Vec2> {
    match place {
        Destination::Point(at) => Some(at),
        Destination::Entity(id) => world.position(id),
    }
}

/// The entity that a query starts from, if it starts from one. The query then uses that entity's terrain.
fn start_entity(from: Destination) -> Option<EntityId> {
    if let Destination::Entity(id) = from { Some(id) } else { None }
}

/// Where a query starts, and the radius of the body that must fit. That is by default the starting entity's own.
fn start_and_radius(world: &World, from: Destination, radius: Option<f32>) -> Option<(Vec2, f32)> {
    let own = start_entity(from).and_then(|id| Some(world.stat_f32(world.entity(id)?, Stat::RADIUS)));
    Some((locate(world, from)?, radius.or(own).unwrap_or(0.0).max(0.0)))
}

/// Charges for a search that went `reach` pixels in every direction, and for updating the planner to match the map.
fn charge_search(vm: &Vm, world: &World, reach: f32) -> Result<()> {
    let cells = world.map.tiles().size().element_product() as f32;
    let across = 2.0 * reach / world.map.tiles().side();
    vm.meter.charge((64.0 + cells / 64.0 + (across * across).min(cells)) as usize + world.map.links().count())
}

/// The arguments `from`, `to` and `radius`.
type RouteArgs = (Destination, Destination, Option<f32>);

fn route(vm: &Vm, world: &World, (from, to, radius): RouteArgs) -> Result<Option<Route>> {
    let Some((at, radius)) = start_and_radius(world, from, radius) else { return Ok(None) };
    let Some(to) = locate(world, to) else { return Ok(None) };
    let (terrain, planner) = world.ground(start_entity(from));
    let route = planner.route(terrain, at, to, radius);
    // A short route to a dear place can take a wide search.
    let reach = |route: &Route| (route.length / 4.0).max((route.work as f32).sqrt() * terrain.tiles.side() / 2.0);
    charge_search(vm, world, route.as_ref().map_or(0.0, reach))?;
    Ok(route)
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.methods.acts("go_to", |vm, world, (id, to, within): (EntityId, Option<Destination>, Option<f32>)| {
        if to.is_some() {
            super::entity::require_body(world, id, "go_to")?;
        }
        world.set_move_goal(id, to.map(|to| MoveGoal { to, within: within.unwrap_or(0.0).max(0.0) }));
        vm.meter.charge(16)
    })?;
    api.get("travel", |world, id| {
        world.progress(id).map(|progress| match progress {
            Progress::Walking => "walking",
            Progress::Arrived => "arrived",
            Progress::Recovering => "recovering",
        })
    })?;
    api.get("waypoints", |world, id| world.waypoints(id).collect::<Vec<_>>())?;
    api.getters.reads("destination", |vm, world, (id,)| read_input(vm, world, id, |input| input.destination))?;
    api.setters.plain("destination", |vm, (id, place)| decide(vm, id, |input| input.destination = place))?;

    let group = &api.world;
    group.reads("route", |vm, world, args| {
        Ok(route(vm, world, args)?.map(|found| found.waypoints.iter().map(|waypoint| waypoint.at).collect::<Vec<_>>()))
    })?;
    group.reads("route_cost", |vm, world, args| Ok(route(vm, world, args)?.map(|found| found.cost)))?;
    group.reads("route_length", |vm, world, args| Ok(route(vm, world, args)?.map(|found| found.length)))?;
    group.reads("reachable", |vm, world, (from, to, radius): RouteArgs| {
        charge_search(vm, world, 0.0)?;
        let (terrain, planner) = world.ground(start_entity(from));
        let Some((at, radius)) = start_and_radius(world, from, radius) else { return Ok(false) };
        let Some(to) = locate(world, to) else { return Ok(false) };
        Ok(planner.reachable(terrain, at, to, radius))
    })?;
    group.reads("free_spot", |vm, world, (near, radius)| {
        let Some((at, radius)) = start_and_radius(world, near, radius) else { return Ok(None) };
        let tiles = world.ground(start_entity(near)).0.tiles;
        let spot = tiles.nearest_free(at, radius);
        charge_search(vm, world, spot.map_or(f32::MAX, |spot| spot.distance(at) + radius))?;
        Ok(spot)
    })?;
    group.reads("flee", |vm, world, (from, threats, range, radius): (_, Vec<Destination>, Option<f32>, _)| {
        let Some((at, radius)) = start_and_radius(world, from, radius) else { return Ok(None) };
        let range = range.unwrap_or(FLEE_RANGE * world.map.tiles().side()).max(0.0);
        let threats: Vec<Vec2> = threats.into_iter().filter_map(|threat| locate(world, threat)).collect();
        for _ in &threats {
            charge_search(vm, world, range)?;
        }
        let (terrain, planner) = world.ground(start_entity(from));
        Ok(planner.flee(terrain, at, radius, &threats, range))
    })
}

/// Adds `spot` to one of the random streams.
pub(super) fn register_spot(group: &ApiTable, stream: Stream) -> Result<()> {
    group.plain("spot", move |vm, (from, range, radius): (Destination, Option<f32>, Option<f32>)| {
        // This draws once whatever the map, so that a change to the walls leaves the rest of the stream as it was.
        let rng = &mut Pcg32::seed_from_u64(draw(vm, stream, |rng| rng.next_u64())?);
        with_world(vm, Access::Watch, |world| {
            let Some((at, radius)) = start_and_radius(world, from, radius) else { return Ok(None) };
            let range = range.unwrap_or(f32::MAX);
            charge_search(vm, world, range.min(world.map.size().max_element()) / 4.0)?;
            let (terrain, planner) = world.ground(start_entity(from));
            Ok(planner.random_spot(terrain, at, radius, range, rng))
        })
    })
}
