//! The properties and methods that only attachments have.

use super::{Api, stats::charge_for_stats};
use crate::convert::{Bounded, options};
use defs::{Modifier, Stat};
use mlua::Result;
use sim::{Attachment, AttachmentId, World, exact_ticks, seconds, ticks};
use std::sync::Arc;

options! {
    struct ModifierOptions { flat: Bounded, percent: Bounded, times: Bounded, of: Arc<str> }
}

fn change_attachment(world: &mut World, id: AttachmentId, change: impl FnOnce(&mut Attachment)) {
    if let Some(attachment) = world.attachment_mut(id) {
        change(attachment);
    }
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.get("level", |world, id| world.attachment(id).map_or(0, Attachment::level))?;
    api.setters.acts("level", |vm, world, (id, level)| {
        world.set_level(vm, id, level);
        charge_for_stats(vm, world, id.into())
    })?;
    api.get("giver", |world, id| world.attachment(id)?.giver)?;
    api.get("cooling", |world, id| world.attachment(id).map_or(0.0, Attachment::seconds_to_ready))?;
    api.set("cooling", |world, id, Bounded(seconds)| {
        change_attachment(world, id, |attachment| attachment.cooling = exact_ticks(seconds.max(0.0)))
    })?;
    api.get("winding", |world, id| world.attachment(id)?.winding.map(seconds))?;
    api.set("winding", |world, id, seconds: Option<f64>| {
        change_attachment(world, id, |attachment| attachment.winding = seconds.map(ticks))
    })?;

    let methods = &api.methods;
    methods.acts("cast", |vm, world, (id, power): (_, Option<f64>)| Ok(world.cast(vm, id, power.unwrap_or(1.0))))?;
    methods.reads("made", |_, world, (id,)| Ok(world.made_by(id).collect::<Vec<_>>()))?;
    methods.acts("modify", |vm, world, (id, stat, options): (AttachmentId, Stat, Option<ModifierOptions>)| {
        let modifier = options.map(|ModifierOptions { flat, percent, times, of }| Modifier {
            flat: flat.map_or(0.0, |flat| flat.0),
            percent: percent.map_or(0.0, |percent| percent.0),
            times: times.map_or(1.0, |times| times.0),
            of: of.map(|tag| tag.to_string()),
        });
        world.modify(id, stat, modifier);
        charge_for_stats(vm, world, id.into())
    })
}
