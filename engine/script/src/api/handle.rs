//! The properties and methods that entities and attachments have in common.

use super::{Api, refused};
use crate::{
    Vm,
    context::{Access, ScriptId},
    convert::{Give, SeatId, read_only},
};
use mlua::{BorrowedStr, Error, Result};
use sim::{Callback, Data, Handle, World};
use std::{collections::BTreeMap, sync::Arc};

/// The most keys that `set` may put in one blackboard.
const MAX_BLACKBOARD_KEYS: usize = 1024;

type SetTimer = fn(&mut World, Callback, f64, Data) -> std::result::Result<(), sim::Error>;

pub(super) fn register(api: &Api) -> Result<()> {
    api.get("id", |world, who| world.def_of(who))?;
    api.getters.reads("def", |vm, world, (who,)| world.def_of(who).map(|def| vm.def_table(def)).transpose())?;
    api.getters.reads("params", |vm, world, (who,)| match script_on(vm, world, who) {
        Some(id) => vm.params(id),
        None => vm.lua.create_table()?.give(vm).map(read_only),
    })?;
    api.getters.reads("state", |vm, world, (who,)| {
        let frame = vm.frame.get();
        if frame.access != Access::Act && frame.who != Some(who) {
            return Err(Error::runtime("screens and bots can't read another's `state`: share it with `set` and `get`"));
        }
        // A bot's state is in the bots' VM.
        let is_anothers_seat = matches!(who, Handle::Seat(_)) && frame.who != Some(who);
        match script_on(vm, world, who).filter(|_| world.def_of(who).is_some() && !is_anothers_seat) {
            Some(id) => vm.state(who, &vm.usage(id).name)?.give(vm),
            // What has gone ignores changes. What has no script has nowhere to keep them.
            None if world.def_of(who).is_none() && !matches!(who, Handle::Seat(_)) => vm.lua.create_table()?.give(vm),
            None => vm.lua.create_table()?.give(vm).map(read_only),
        }
    })?;
    api.get("alive", |world, who| match who {
        Handle::Entity(id) => world.entity(id).is_some_and(|entity| entity.alive()),
        _ => world.body_of(who).is_some(),
    })?;
    api.get("age", |world, who| match who {
        Handle::Entity(id) => world.entity(id).map_or(0.0, |entity| world.since(entity.born)),
        Handle::Attachment(id) => world.attachment(id).map_or(0.0, |attachment| world.since(attachment.born)),
        Handle::Seat(_) => 0.0,
    })?;
    api.get("remaining", World::remaining)?;
    api.setters.acts("remaining", |_, world, (who, seconds)| {
        require_removable(world, who)?;
        world.set_remaining(who, seconds);
        Ok(())
    })?;
    api.get("owner", |world, who| match who {
        Handle::Entity(id) => world.entity(id)?.owner,
        _ => world.body_of(who),
    })?;
    api.get("pos", |world, who| world.body_of(who).and_then(|id| world.position(id)).unwrap_or_default())?;
    api.get("facing", |world, who| world.body_of(who).and_then(|id| world.facing(id)).unwrap_or_default())?;
    api.get("team", |world, who| world.team_of(who).map(|team| world.teams.name(team).clone()))?;
    api.get("seat", |world, who| world.entity(world.body_of(who)?)?.seat().map(SeatId))?;

    let methods = &api.methods;
    methods.reads("is", |vm, world, (who, tag): (Handle, BorrowedStr)| Ok(has_tag_or_id(vm, world, who, &tag)))?;
    methods.acts("remove", |vm, world, (who,)| {
        require_removable(world, who)?;
        world.remove(vm, who);
        vm.meter.charge(16)
    })?;
    methods.reads("get", |vm, world, (who, key): (Handle, BorrowedStr)| {
        blackboard(world, who).and_then(|blackboard| blackboard.get(&*key)).give(vm)
    })?;
    methods.acts("set", |_, world, (who, key, value): (Handle, Arc<str>, Data)| {
        let Some(blackboard) = blackboard_mut(world, who) else { return Ok(()) };
        if value == Data::Nil {
            blackboard.remove(&key);
        } else if blackboard.len() < MAX_BLACKBOARD_KEYS || blackboard.contains_key(&key) {
            blackboard.insert(key, value);
        } else {
            return Err(Error::runtime(format!(
                "the limit of {MAX_BLACKBOARD_KEYS} keys on one thing has been reached"
            )));
        }
        Ok(())
    })?;
    methods.acts("send", |vm, world, (who, name, data): (Handle, BorrowedStr, Data)| {
        Ok(send_to_all_scripts(vm, world, who, &name, data))
    })?;
    for (name, set_timer) in [("after", World::call_after as SetTimer), ("every", World::call_every)] {
        methods.acts(name, move |vm, world, (who, seconds, name, data)| {
            require_self(vm, who)?;
            vm.meter.charge(16)?;
            set_timer(world, vm.callback(name)?, seconds, data).map_err(refused)
        })?;
    }
    methods.acts("cancel", |vm, world, (who, name)| {
        require_self(vm, who)?;
        vm.meter.charge(world.cancel_timers(&vm.callback(name)?))
    })
}

/// Calls the function `name` in each script of `who` that has one, and returns the first answer that is not nil.
fn send_to_all_scripts(vm: &Vm, world: &mut World, who: Handle, name: &str, data: Data) -> Data {
    // A seat's scripts are its bot's, which do not run in this VM.
    if matches!(who, Handle::Seat(_)) {
        return Data::Nil;
    }
    let Some(def) = world.def_of(who) else { return Data::Nil };
    let args = [data];
    let mut first_answer = Data::Nil;
    for id in vm.scripts_of(def) {
        // An earlier script may have removed `who`.
        if world.def_of(who).is_none() {
            break;
        }
        let answer = vm.call_by_name(world, who, id, name, &args).unwrap_or(Data::Nil);
        if first_answer == Data::Nil {
            first_answer = answer;
        }
    }
    first_answer
}

/// Whether `who` has the tag `what`, or is made from the definition with that id.
pub(crate) fn has_tag_or_id(vm: &Vm, world: &World, who: Handle, what: &str) -> bool {
    let Some(def) = world.def_of(who) else { return false };
    let id = &*vm.content[def].id;
    let tagged = match who {
        Handle::Entity(entity) => world.has_tag(entity, what),
        _ => vm.content[def].has_tag(what),
    };
    tagged
        || id == what
        || id.split_once(':').is_some_and(|(pack, name)| name == what && pack == vm.pack_of_bare_id(what))
}

/// The script that `who.state` and `who.params` mean. On `self` it is the running script. On anything else it is the
/// script with the same file as the running one, or failing that the first.
fn script_on(vm: &Vm, world: &World, who: Handle) -> Option<ScriptId> {
    let frame = vm.frame.get();
    if frame.who == Some(who) {
        return frame.script;
    }
    let def = world.def_of(who)?;
    let same_file = |id: &ScriptId| frame.script.is_some_and(|running| vm.usage(running).path == vm.usage(*id).path);
    vm.scripts_of(def).find(same_file).or(vm.scripts_of(def).next())
}

fn require_removable(world: &World, who: Handle) -> Result<()> {
    match who {
        Handle::Seat(_) => Err(Error::runtime("a seat is never removed: do this to its `entity`")),
        _ if who == world.root.into() => Err(Error::runtime("the match is never removed: end it with `world.finish`")),
        _ => Ok(()),
    }
}

fn require_self(vm: &Vm, who: Handle) -> Result<()> {
    if vm.frame.get().who != Some(who) {
        return Err(Error::runtime("a script can set and cancel timers only on `self`"));
    }
    Ok(())
}

fn blackboard(world: &World, who: Handle) -> Option<&BTreeMap<Arc<str>, Data>> {
    match who {
        Handle::Attachment(id) => Some(&world.attachment(id)?.blackboard),
        _ => Some(&world.entity(world.body_of(who)?)?.extras()?.blackboard),
    }
}

fn blackboard_mut(world: &mut World, who: Handle) -> Option<&mut BTreeMap<Arc<str>, Data>> {
    match who {
        Handle::Attachment(id) => Some(&mut world.attachment_mut(id)?.blackboard),
        _ => Some(&mut world.extras_mut(world.body_of(who)?)?.blackboard),
    }
}
