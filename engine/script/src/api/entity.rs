//! Spawning entities, and the properties and methods that only they have.

use super::{Api, handle::has_tag_or_id, refused, stats::charge_for_stats};
use crate::{
    Vm,
    convert::{Bounded, Take, options, take_entries, take_keyword},
};
use defs::{Def, DefId, Layer, Stat};
use mlua::{BorrowedStr, Error, Result, Table, Value};
use sim::{Attach, Dash, EntityId, Extras, Handle, Spawn, Visibility, World, exact_ticks, seconds};
use space::Vec2;
use std::sync::Arc;

const VISIBILITY: [(&str, Visibility); 3] =
    [("anyone", Visibility::All), ("allies", Visibility::Team), ("nobody", Visibility::Nobody)];

impl Take for Visibility {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        take_keyword(&value, "visibility", &VISIBILITY)
    }
}

options! {
    struct SpawnOptions { at: Vec2, facing: Vec2, owner: EntityId, team: Arc<str>, target: EntityId, stats: Table, set: Table }
}

options! {
    struct AttachOptions { level: u32, duration: f64, by: Handle }
}

options! {
    struct HurtOptions { by: Handle, direction: Vec2 }
}

pub(super) fn register(api: &Api) -> Result<()> {
    properties(api)?;
    api.world.acts("spawn", |vm, world, (def, options)| spawn(vm, world, None, def, options))?;
    let methods = &api.methods;
    methods.acts("spawn", |vm, world, (by, def, options)| spawn(vm, world, Some(by), def, options))?;
    methods.acts("hurt", |vm, world, args| Ok(try_hurt(vm, world, args)?.unwrap_or(0.0)))?;
    methods.acts("try_hurt", try_hurt)?;
    methods.acts("heal", |_, world, (id, amount)| Ok(world.heal(id, amount)))?;
    methods.acts("attach", |vm, world, (id, def, options): (EntityId, DefId, AttachOptions)| {
        charge_for_stats(vm, world, id.into())?;
        let attach = Attach { level: options.level, duration: options.duration, by: options.by.or(vm.frame.get().who) };
        world.attach(vm, id, def, attach).map_err(refused)
    })?;
    methods.reads("attachment", |vm, world, (id, what): (EntityId, BorrowedStr)| {
        Ok(world.carried(id).iter().copied().find(|&carried| has_tag_or_id(vm, world, carried.into(), &what)))
    })?;
    methods.reads("attachments", |vm, world, (id, what): (EntityId, Option<BorrowedStr>)| {
        let wanted = |carried: Handle| what.as_ref().is_none_or(|what| has_tag_or_id(vm, world, carried, what));
        Ok(world.carried(id).iter().copied().filter(|&carried| wanted(carried.into())).collect::<Vec<_>>())
    })?;
    methods.acts("shove", |vm, world, (id, offset): (_, Vec2)| {
        world.shove(id, offset);
        super::query::charge_distance(vm, world, offset.length())
    })?;
    methods.acts("dash", |_, world, (id, offset, seconds): (EntityId, Option<Vec2>, Option<f64>)| {
        world.set_dash(id, offset.map(|offset| Dash::new(offset, seconds.unwrap_or(0.0))));
        Ok(())
    })?;
    methods.reads("sees", |vm, world, (id, other): (EntityId, EntityId)| {
        let Some((viewer, from)) = entity_and_position(world, id) else { return Ok(false) };
        let Some((target, to)) = entity_and_position(world, other) else { return Ok(false) };
        if from.distance(to) > world.stat_f32(viewer, Stat::SIGHT) || !target.visible_to(viewer.team()) {
            return Ok(false);
        }
        super::query::charge_ray(vm, world, from, to)?;
        Ok(world.map.tiles().sees(from, to))
    })
}

/// Deals a hit, and returns the health taken unless a handler refused it.
fn try_hurt(
    vm: &Vm,
    world: &mut World,
    (victim, amount, options): (EntityId, f64, HurtOptions),
) -> Result<Option<f64>> {
    let by = options.by.or(vm.frame.get().who);
    let away_from_source = || Some(world.position(victim)? - world.position(world.body_of(by?)?)?);
    let direction = options.direction.or_else(away_from_source).unwrap_or_default().normalize_or_zero();
    vm.meter.charge(8)?;
    Ok(world.hurt(vm, world.hit(victim, amount, by, direction)))
}

/// Fails if `id` is still here and does not walk. `what` is the member that asks it to.
pub(super) fn require_body(world: &World, id: EntityId, what: &str) -> Result<()> {
    if world.entity(id).is_some_and(|entity| entity.layer() != Layer::Body) {
        return Err(Error::runtime(format!("`{what}` is for bodies: steer anything else by its `target` or `facing`")));
    }
    Ok(())
}

fn entity_and_position(world: &World, id: EntityId) -> Option<(&sim::Entity, Vec2)> {
    world.entity(id).zip(world.position(id))
}

fn extras(world: &World, id: EntityId) -> Option<&Extras> {
    world.entity(id)?.extras()
}

fn change_extras(world: &mut World, id: EntityId, change: impl FnOnce(&mut Extras)) {
    if let Some(extras) = world.extras_mut(id) {
        change(extras);
    }
}

/// The word that scripts use for `value`.
fn keyword_for<T: PartialEq>(words: &[(&'static str, T)], value: T) -> Option<&'static str> {
    words.iter().find(|(_, meaning)| *meaning == value).map(|&(word, _)| word)
}

fn properties(api: &Api) -> Result<()> {
    api.get("hp", |world, id| world.entity(id).map_or(0.0, sim::Entity::hp))?;
    api.set("hp", World::set_hp)?;
    api.set("pos", World::place)?;
    api.set("facing", World::face)?;
    api.set("owner", |world, id, owner| {
        if let Some(entity) = world.entity_mut(id) {
            entity.owner = owner;
        }
    })?;
    api.get("weapon", |world, id| world.entity(id)?.weapon)?;
    api.get("target", |world, id| world.entity(id)?.target())?;
    api.set("target", World::set_target)?;
    api.get("chase", |world, id| world.tag_to_chase(id).map(String::from))?;
    api.setters.acts("chase", |_, world, (id, tag): (_, Option<Arc<str>>)| {
        if tag.is_some() {
            require_body(world, id, "chase")?;
        }
        world.set_chase(id, tag.as_deref()).map_err(refused)
    })?;
    api.setters.acts("team", |_, world, (id, name): (_, Option<Arc<str>>)| {
        let team = name.map(|name| world.teams.find_or_add(&name)).transpose().map_err(refused)?;
        world.set_team(id, team);
        Ok(())
    })?;
    api.get("layer", |world, id| keyword_for(&super::query::LAYERS, world.entity(id)?.layer()))?;
    api.get("heading", |world, id| extras(world, id).map_or(Vec2::ZERO, |extras| extras.heading))?;
    api.setters.acts("heading", |_, world, (id, heading)| {
        if heading != Vec2::ZERO {
            require_body(world, id, "heading")?;
        }
        change_extras(world, id, |extras| extras.heading = heading);
        Ok(())
    })?;
    api.get("dashing", |world, id| extras(world, id).is_some_and(Extras::is_dashing))?;
    api.get("busy", |world, id| {
        extras(world, id).map_or(0.0, |extras| seconds((extras.busy_until - f64::from(world.tick)).max(0.0)))
    })?;
    api.set("busy", |world, id, Bounded(seconds)| {
        let until = f64::from(world.tick) + exact_ticks(seconds.max(0.0));
        change_extras(world, id, |extras| extras.busy_until = until);
    })?;
    api.get("look", |world, id| extras(world, id)?.look)?;
    api.setters.acts("look", |vm, world, (id, look): (_, Option<DefId>)| {
        if let Some(def) = look.filter(|&def| vm.content[def].look().is_none()) {
            let Def { id, kind, .. } = &vm.content[def];
            return Err(Error::runtime(format!("the {kind} `{id}` has no `look`: name a `Prop` whose look shows it")));
        }
        change_extras(world, id, |extras| extras.look = look);
        Ok(())
    })?;
    api.get("tint", |world, id| Some(extras(world, id)?.tint?.to_string()))?;
    api.set("tint", |world, id, tint| change_extras(world, id, |extras| extras.tint = tint))?;
    api.get("visibility", |world, id| {
        let visibility = world.entity(id)?.extras().map_or(Visibility::All, |extras| extras.visibility);
        keyword_for(&VISIBILITY, visibility)
    })?;
    api.set("visibility", |world, id, visibility| change_extras(world, id, |extras| extras.visibility = visibility))
}

fn spawn(vm: &Vm, world: &mut World, by: Option<Handle>, def: DefId, options: SpawnOptions) -> Result<EntityId> {
    vm.meter.charge(16)?;
    let maker = [by, options.owner.map(Handle::from)].into_iter().flatten().find_map(|who| world.body_of(who));
    if maker.is_none() && by.is_some() && options.at.is_none() {
        return Err(Error::runtime("what spawns it has gone, and so has no place: give `at`"));
    }
    let spawn = Spawn {
        at: options.at.or_else(|| world.position(maker?)).unwrap_or_default(),
        facing: options.facing.or_else(|| world.facing(maker?)),
        by,
        owner: options.owner,
        team: options.team.map(|name| world.teams.find_or_add(&name)).transpose().map_err(refused)?,
        target: options.target,
        stats: take_entries(vm, options.stats)?.into_iter().collect(),
        blackboard: take_entries(vm, options.set)?,
    };
    world.spawn(vm, def, &spawn).map_err(refused)
}
