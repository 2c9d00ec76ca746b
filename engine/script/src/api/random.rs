//! The `random` global, which draws from the match's random streams.

use super::ApiTable;
use crate::{
    Vm,
    context::{Access, with_world},
};
use mlua::{Error, Lua, Result, Table, Value};
use rand::RngExt;
use rand_pcg::Pcg32;
use sim::Stream;

/// Draws from `stream`. Screens and bots draw from their VM's own instead, and so leave the match as it is.
pub(super) fn draw<R>(vm: &Vm, stream: Stream, draw: impl FnOnce(&mut Pcg32) -> R) -> Result<R> {
    match vm.frame.get().access {
        Access::Watch => Ok(draw(&mut vm.rng.borrow_mut())),
        _ => with_world(vm, Access::Act, |world| Ok(draw(world.rng(stream)))),
    }
}

/// The table of functions that draw from `stream`.
fn stream_functions(lua: &Lua, stream: Stream) -> Result<ApiTable<'_>> {
    let group = ApiTable::new(lua)?;
    group.plain("number", move |vm, (low, high): (Option<f64>, Option<f64>)| {
        let range = match high {
            Some(high) => low.unwrap_or(0.0)..high,
            // A single argument is the upper bound.
            None => 0.0..low.unwrap_or(1.0),
        };
        draw(vm, stream, |rng| range.start + (range.end - range.start) * rng.random::<f64>())
    })?;
    group.plain("integer", move |vm, (low, high): (f64, f64)| {
        let range = low.ceil() as i64..=high.floor() as i64;
        if range.is_empty() {
            return Err(Error::runtime(format!("there is no whole number from {low} to {high}")));
        }
        draw(vm, stream, |rng| rng.random_range(range) as f64)
    })?;
    group.plain("chance", move |vm, (odds,): (f64,)| draw(vm, stream, |rng| rng.random::<f64>() < odds))?;
    group.plain("direction", move |vm, ()| {
        draw(vm, stream, |rng| space::heading(rng.random::<f32>() * std::f32::consts::TAU))
    })?;
    group.plain("pick", move |vm, (list,): (Table,)| match list.raw_len() as u32 {
        0 => Ok(Value::Nil),
        count => list.raw_get(draw(vm, stream, |rng| rng.random_range(1..=count))?),
    })?;
    super::navigation::register_spot(&group, stream)?;
    Ok(group)
}

pub(super) fn register(lua: &Lua) -> Result<()> {
    let random = stream_functions(lua, Stream::Combat)?;
    random.table.raw_set("spawns", stream_functions(lua, Stream::Spawns)?.table)?;
    random.table.raw_set("offers", stream_functions(lua, Stream::Offers)?.table)?;
    random.publish("random")
}
