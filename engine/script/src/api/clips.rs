//! Playing a clip of an entity's sprite.

use super::Api;
use crate::{
    Vm,
    convert::{Take, take_keyword},
};
use mlua::{BorrowedStr, Error, Result, Value};
use sim::{Ending, EntityId, Playing, World};

const ENDINGS: [(&str, Ending); 3] = [("once", Ending::Once), ("hold", Ending::Hold), ("loop", Ending::Loop)];

impl Take for Ending {
    fn take(_: &Vm, value: Value) -> Result<Self> {
        take_keyword(&value, "way to play a clip", &ENDINGS)
    }
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.methods.acts("play", |vm, world, (id, name, ending): (EntityId, Option<BorrowedStr>, Option<Ending>)| {
        let Some(name) = name else {
            if world.entity(id).and_then(|entity| entity.extras()).is_some() {
                set_playing(world, id, None);
            }
            return Ok(0.0);
        };
        vm.meter.charge(4 + name.len())?;
        play(vm, world, id, &name, ending)
    })
}

/// Has `id` play the clip `name`, unless it is doing so already. Returns the seconds that the clip takes.
fn play(vm: &Vm, world: &mut World, id: EntityId, name: &str, ending: Option<Ending>) -> Result<f64> {
    let Some(entity) = world.entity(id) else { return Ok(0.0) };
    let def = &vm.content[entity.extras().and_then(|extras| extras.look).unwrap_or(entity.def)];
    let Some(sprite) = def.look().and_then(|look| look.sprite) else {
        return Err(Error::runtime(format!("`{}` has no `sprite` in its look, so it has no clip to play", def.id)));
    };
    let clips = &vm.content[sprite].sheet.clips;
    let clip = &clips[clips.require(&vm.content[sprite.id].id, name).map_err(Error::runtime)?];
    let ending = ending.unwrap_or(if clip.front().is_endless() { Ending::Loop } else { Ending::Once });
    // Durations are whole milliseconds or short decimals, which a single would blur.
    let length = (f64::from(clip.front().length()) * 1e5).round() / 1e5;

    let is_under_way = |playing: &&Playing| {
        let played = sim::seconds(world.tick.saturating_sub(playing.since));
        playing.clip == clip.name && (playing.ending != Ending::Once || played < length)
    };
    let current = entity.extras().and_then(|extras| extras.playing.as_ref()).filter(is_under_way);
    let since = current.filter(|playing| playing.ending == ending).map_or(world.tick, |playing| playing.since);
    set_playing(world, id, Some(Playing { clip: clip.name.clone(), since, ending }));
    Ok(length)
}

fn set_playing(world: &mut World, id: EntityId, playing: Option<Playing>) {
    if let Some(extras) = world.extras_mut(id) {
        extras.playing = playing;
    }
}
