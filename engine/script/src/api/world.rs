//! The match as a whole: its clock, its map, its metrics, its end, and the effects that it shows.

use super::{Api, refused};
use crate::{
    Vm,
    convert::{Give, options},
};
use defs::{Colour, DefId, SettingDef, Spec, denoise};
use mlua::{Error, Result};
use sim::{Cue, Data, Show};
use space::Vec2;
use std::{collections::BTreeMap, sync::Arc};

/// The most metrics in a match.
const MAX_METRICS: usize = 4096;

options! {
    struct ShowOptions { at: Vec2, to: Vec2, radius: f32, colour: Colour, text: Data, team: Arc<str> }
}

/// Returns `value`, or an error if a save file can't hold it.
pub(crate) fn savable(value: Data) -> Result<Data> {
    value.check_savable().map_err(Error::runtime)?;
    Ok(value)
}

/// The value of the `Setting` `def`, given all that the player has `chosen`.
pub(crate) fn setting(vm: &Vm, def: DefId, chosen: &BTreeMap<String, Data>) -> Result<Data> {
    let spec = vm.content.get(super::of_kind::<SettingDef>(vm, def)?).expect("just checked");
    Ok(sim::setting(spec, chosen.get(&*vm.content[def].id)))
}

pub(super) fn register(api: &Api) -> Result<()> {
    let Api { world_properties, world: group, .. } = api;
    world_properties.reads("time", |_, world, ()| Ok(world.time()))?;
    world_properties.reads("tick", |_, world, ()| Ok(world.tick))?;
    world_properties.reads("size", |_, world, ()| Ok(world.map.size()))?;
    world_properties.reads("tile_size", |_, world, ()| Ok(world.map.tiles().side()))?;
    world_properties.reads("match", |_, world, ()| Ok(world.root))?;
    world_properties.reads("map", |_, world, ()| Ok(world.map.id()))?;
    world_properties.reads("outcome", |_, world, ()| Ok(world.outcome.clone()))?;
    world_properties.reads("options", |vm, world, ()| match &world.setup.options {
        Data::Nil => vm.lua.create_table()?.give(vm),
        options => options.give(vm),
    })?;
    world_properties.reads("seed", |_, world, ()| Ok(world.setup.seed as f64))?;
    world_properties.reads("bot_level", |_, world, ()| Ok(world.setup.bot_level.clone()))?;

    group.acts("finish", |_, world, (outcome,): (Arc<str>,)| world.finish(&outcome).map_err(refused))?;
    group.acts("signal", |vm, world, (name, data): (Arc<str>, Data)| {
        let listeners = world.signal(vm, &name, &data);
        vm.meter.charge(listeners)
    })?;
    group.acts("show", |vm, world, (def, options): (DefId, ShowOptions)| {
        if !matches!(vm.content[def].spec, Spec::Effect(_) | Spec::Sound(_)) {
            return Err(Error::runtime(format!("`{}` is not an effect or a sound", vm.content[def].id)));
        }
        let ShowOptions { at, to, radius, colour, text, team } = options;
        if matches!(text, Some(Data::Vector(_) | Data::Handle(_))) {
            return Err(Error::runtime("`text` must be a number, words, or words by language"));
        }
        let team = team.map(|name| world.teams.find_or_add(&name)).transpose().map_err(refused)?;
        let show = Show { def, at, to, radius, colour, text: text.unwrap_or_default(), team };
        world.cues.push(Cue::Show(Box::new(show)));
        vm.meter.charge(32)
    })?;

    group.reads("metric", |_, world, (name,): (Arc<str>,)| Ok(world.metrics.get(&name).copied().unwrap_or(0.0)))?;
    for (name, adds) in [("set_metric", false), ("add_metric", true)] {
        group.acts(name, move |_, world, (name, value): (Arc<str>, f64)| {
            if world.metrics.len() >= MAX_METRICS && !world.metrics.contains_key(&name) {
                return Err(refused(sim::Error::Limit(MAX_METRICS, "metrics")));
            }
            let metric = world.metrics.entry(name).or_default();
            *metric = if adds { denoise((*metric + value).clamp(f64::MIN, f64::MAX)) } else { value };
            Ok(())
        })?;
    }
    group.reads("tally", |vm, world, (def,)| {
        let tally = world.tally(def);
        Ok([("damage", tally.damage.give(vm)?), ("kills", tally.kills.give(vm)?)])
    })?;

    group.reads("setting", |vm, world, (def,)| setting(vm, def, &world.setup.settings))
}
