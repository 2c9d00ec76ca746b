//! Stats, which packs name and which so share a namespace with the members of handles.
//!
//! `world.stat` reaches any stat, whatever it is called. A stat is a property too, unless its name is [`RESERVED`].
//! Any other member gives way to a stat of its name, so that a new member never hides the stat of an older mod.

use super::{Api, ApiTable};
use crate::{
    Vm,
    context::{Access, with_world},
    convert::{Give, Take, handle_of},
};
use defs::{Content, Stat};
use mlua::{Error, Result, Value};
use sim::{Handle, World};

/// The members of entities and attachments that are older than this rule, and that no stat may be named after.
/// Nothing is ever added here.
pub(crate) const RESERVED: &[&str] = &[
    "after",
    "age",
    "alive",
    "attach",
    "attachment",
    "attachments",
    "busy",
    "cancel",
    "cast",
    "chase",
    "cooling",
    "dash",
    "dashing",
    "def",
    "every",
    "facing",
    "get",
    "giver",
    "go_to",
    "heading",
    "heal",
    "hurt",
    "id",
    "is",
    "layer",
    "level",
    "look",
    "made",
    "max_hp",
    "modify",
    "owner",
    "params",
    "pos",
    "remaining",
    "remove",
    "seat",
    "sees",
    "send",
    "set",
    "shove",
    "spawn",
    "state",
    "target",
    "team",
    "tint",
    "travel",
    "visibility",
    "waypoints",
    "weapon",
    "winding",
];

/// Charges for working out again the stats of all that is carried with `who`.
pub(super) fn charge_for_stats(vm: &Vm, world: &World, who: Handle) -> Result<()> {
    let carried = world.body_of(who).map_or(0, |body| world.carried(body).len());
    vm.meter.charge(8 + carried * (8 + carried))
}

fn read(world: &World, who: Handle, stat: Stat) -> f64 {
    world.stat_of(who, stat).unwrap_or(0.0)
}

/// Sets the base that modifiers work on.
fn write(vm: &Vm, world: &mut World, who: Handle, stat: Stat, value: Option<f64>) -> Result<()> {
    if let Handle::Seat(_) = who {
        return Err(Error::runtime("a seat has no stats: set those of its `entity`"));
    }
    world.set_base(who, stat, value);
    charge_for_stats(vm, world, who)
}

/// Call this once every other member has been registered.
pub(super) fn register(api: &Api, content: &Content) -> Result<()> {
    api.world.reads("stat", |_, world, (who, stat)| Ok(read(world, who, stat)))?;
    api.world.acts("set_stat", |vm, world, (who, stat, value)| write(vm, world, who, stat, value))?;

    for (stat, info) in (0..).map(Stat).zip(&content.stats) {
        // `hp` is an entity's health now, so its full health has another name.
        let name = if stat == Stat::HP { "max_hp" } else { &info.name };
        if stat != Stat::HP && RESERVED.contains(&name) {
            continue;
        }
        if api.getters.table.contains_key(name)? {
            share_with_seats(&api.getters, name, move |vm, who, _| {
                with_world(vm, Access::Watch, |world| read(world, who, stat).give(vm))
            })?;
            share_with_seats(&api.setters, name, move |vm, who, value| {
                let value = Take::take(vm, value)?;
                with_world(vm, Access::Act, |world| write(vm, world, who, stat, value)?.give(vm))
            })?;
        } else {
            api.get(name, move |world, who| read(world, who, stat))?;
            api.setters.acts(name, move |vm, world, (who, value)| write(vm, world, who, stat, value))?;
        }
    }
    Ok(())
}

/// Makes `name` mean `stat` on entities and attachments. Seats have no stats, so there it means what it did.
fn share_with_seats(
    group: &ApiTable,
    name: &str,
    stat: impl Fn(&Vm, Handle, Value) -> Result<Value> + 'static,
) -> Result<()> {
    let member: Value = group.table.raw_get(name)?;
    let read_only = Error::runtime(format!("`{name}` can't be set"));
    group.plain(name, move |vm, (handle, value): (Value, Value)| match handle_of(&handle) {
        Some(who @ (Handle::Entity(_) | Handle::Attachment(_))) => stat(vm, who, value),
        _ if member.is_nil() => Err(read_only.clone()),
        // A number is a property's place among the accessors, and anything else is a method.
        _ => match member.as_usize() {
            Some(accessor) => vm.accessors[accessor](vm, handle, value),
            None => Ok(member.clone()),
        },
    })
}
