//! Reading and changing the map's links.

use super::{Api, refused};
use crate::convert::{Give, options};
use defs::LinkDef;
use mlua::{Error, Result};
use space::Vec2;
use std::sync::Arc;

options! {
    struct LinkOptions { from: Vec2, to: Vec2, both_ways: bool, cost: f32, only: Arc<str>, shots: bool, seconds: f32 }
}

impl LinkOptions {
    fn into_link(self) -> Result<LinkDef> {
        let (Some(from), Some(to)) = (self.from, self.to) else {
            return Err(Error::runtime("a link needs both `from` and `to`"));
        };
        Ok(LinkDef {
            from: from.into(),
            to: to.into(),
            both_ways: self.both_ways.unwrap_or(false),
            cost: self.cost,
            only: self.only.as_deref().map(String::from),
            shots: self.shots.unwrap_or(false),
            seconds: self.seconds.unwrap_or(0.0),
        })
    }
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.world.acts("set_link", |vm, world, (name, link): (Arc<str>, Option<LinkOptions>)| {
        let link = link.map(LinkOptions::into_link).transpose()?;
        let work = world.set_link(&name, link).map_err(refused)?;
        vm.meter.charge(16 + work)
    })?;
    api.world.reads("links", |vm, world, (): ()| {
        let all = vm.lua.create_table()?;
        for (name, link) in world.map.links() {
            vm.meter.charge(16)?;
            let fields = [
                ("from", Vec2::from(link.from).give(vm)?),
                ("to", Vec2::from(link.to).give(vm)?),
                ("both_ways", link.both_ways.give(vm)?),
                ("cost", link.cost.give(vm)?),
                ("only", link.only.as_deref().give(vm)?),
                ("shots", link.shots.give(vm)?),
                ("seconds", link.seconds.give(vm)?),
            ];
            all.raw_set(&**name, fields.give(vm)?)?;
        }
        Ok(all)
    })
}
