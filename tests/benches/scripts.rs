//! What scripts cost.

use crate::trial::{Times, Trial, side_for};
use mlua::{Function, LightUserData, Lua, LuaString, Table};
use runtime::{KEYFRAME, Match};
use std::{cell::RefCell, rc::Rc};

const THINKERS: usize = 10_000;

/// The same script with no engine: no budget, no checks, and health in a bare array.
fn bare() -> mlua::Result<Times> {
    let (lua, health) = (Lua::new(), Rc::new(RefCell::new(vec![10.0f32; THINKERS])));
    let (properties, read) = (lua.create_table()?, health.clone());
    let get = move |_: &Lua, (id, name): (LightUserData, LuaString)| {
        Ok(if name == "hp" { read.borrow()[id.0.addr()] } else { 10.0 })
    };
    let set = move |_: &Lua, (id, name, value): (LightUserData, LuaString, f32)| {
        if name == "hp" {
            health.borrow_mut()[id.0.addr()] = value;
        }
        Ok(())
    };
    properties.set("__index", lua.create_function(get)?)?;
    properties.set("__newindex", lua.create_function(set)?)?;
    lua.set_type_metatable::<LightUserData>(Some(properties));
    let think: Function = lua.load(include_str!("pack/thinker.luau")).eval::<Table>()?.get("think")?;
    Ok(Times::of(120, || {
        (0..THINKERS).for_each(|id| think.call(LightUserData(std::ptr::without_provenance_mut(id))).unwrap());
    }))
}

pub fn handlers() {
    let mut trial = Trial::new("empty", side_for(THINKERS, 10.0), &[]);
    trial.scatter("trial:thinker", THINKERS);
    let (ours, bare) = (trial.ticks(120).mean(), bare().unwrap().mean());
    println!(
        "| {THINKERS} enemies that each run a handler | {ours:.2} ms a tick: {:.2}× a bare mlua loop |",
        ours / bare
    );
}

pub fn snapshots() {
    let [few, many] = [10_000, 100_000].map(|count| {
        let mut trial = Trial::new("empty", side_for(count, 10.0), &[]);
        trial.scatter("trial:small", count);
        trial.ticks(KEYFRAME as usize);
        let snapshot = trial.game.snapshot();
        let content = trial.game.world.content.clone();
        [
            Times::of(9, || drop(trial.game.snapshot())),
            Times::of(9, || drop(Match::from(snapshot.clone()))),
            Times::of(9, || drop(trial.game.reload(content.clone()).unwrap())),
        ]
        .map(|times| times.at(0.5))
    });
    for (at, name) in ["a snapshot of", "going back to a snapshot of", "swapping the content under"].iter().enumerate()
    {
        println!("| {name} 10000 and 100000 bodies | {:.1} and {:.1} ms |", few[at], many[at]);
    }
}
