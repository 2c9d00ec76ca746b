//! The calls that change how a match looks: an entity's light, outline and line, and the ambient light.

use super::Api;
use crate::{
    Vm,
    convert::{Take, options, take_keyword},
};
use defs::Colour;
use mlua::{Error, Result, Value};
use sim::{EntityId, LightChanges, LinePoint, LookChanges, World};

#[derive(Clone, Copy)]
enum Field {
    Light,
    SpriteOutline,
    Points,
}

const FIELDS: [(&str, Field); 3] =
    [("light", Field::Light), ("sprite_outline", Field::SpriteOutline), ("points", Field::Points)];

options! {
    struct LightOptions { colour: Colour, radius: f32, intensity: f32, flicker: f32, arc: f32, shadows: bool }
}

impl Take for LightChanges {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let LightOptions { colour, radius, intensity, flicker, arc, shadows } = Take::take(vm, value)?;
        Ok(Self { colour: colour.map(|colour| colour.0), radius, intensity, flicker, arc, shadows })
    }
}

impl Take for LinePoint {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        if value.is_light_userdata() {
            Take::take(vm, value).map(Self::Entity)
        } else {
            Take::take(vm, value).map(Self::Place)
        }
    }
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.methods.acts("set_look", set_look)?;
    api.world.acts("set_ambient", |_, world, (colour,): (Option<Colour>,)| {
        world.ambient = colour;
        Ok(())
    })
}

fn set_look(vm: &Vm, world: &mut World, (id, field, value): (EntityId, Value, Value)) -> Result<()> {
    let before = world.entity(id).and_then(|entity| entity.look_changes());
    let mut changes = before.cloned().unwrap_or_default();
    vm.meter.charge(changes.points.len() / 16)?;
    match take_keyword(&field, "field of a look to set called", &FIELDS)? {
        Field::Light => changes.light = Take::field(vm, "light", value)?,
        Field::SpriteOutline => {
            changes.sprite_outline = Option::<Colour>::field(vm, "sprite_outline", value)?.map(|colour| colour.0);
        }
        Field::Points => {
            changes.points = Option::field(vm, "points", value)?.unwrap_or_default();
            vm.unchecked_bytes.set(vm.unchecked_bytes.get() + size_of_val(&changes.points[..]));
        }
    }
    if let Some(message) = changes.fault() {
        return Err(Error::runtime(message));
    }
    if let Some(extras) = world.extras_mut(id) {
        extras.look_changes = (changes != LookChanges::default()).then(|| Box::new(changes));
    }
    Ok(())
}
