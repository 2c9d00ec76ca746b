//! The `content` global, which reads definitions.

use super::ApiTable;
use crate::convert::options;
use defs::{DefId, Stat};
use mlua::Result;
use std::sync::Arc;

options! {
    struct Selection { kind: Arc<str>, tag: Arc<str>, pack: Arc<str> }
}

pub(super) fn register(group: &ApiTable) -> Result<()> {
    group.plain("get", |vm, (def,)| vm.def_table(def))?;
    group.plain("has", |vm, (id,): (Arc<str>,)| Ok(vm.find(&id).is_some()))?;
    group.plain("list", |vm, (Selection { kind, tag, pack },)| {
        vm.meter.charge(vm.content.defs().len() / 4)?;
        let wanted = vm.content.defs().filter(|(_, def)| {
            kind.as_ref().is_none_or(|kind| *kind == def.kind)
                && pack.as_ref().is_none_or(|pack| *pack == def.pack)
                && tag.as_ref().is_none_or(|tag| def.has_tag(tag))
        });
        wanted.map(|(id, _)| vm.def_table(id)).collect::<Result<Vec<_>>>()
    })?;
    group.plain("stat", |vm, (def, stat, level): (DefId, Stat, Option<u32>)| {
        Ok(vm.content[def].stats(level.unwrap_or(1))[stat])
    })?;
    group.publish("content")
}
