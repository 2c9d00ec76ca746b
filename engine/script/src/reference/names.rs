//! Checks that the names in `gloaming.d.luau` are exactly those that a VM has.

use super::types;
use crate::{Vm, screens};
use defs::{Library, Sources};
use mlua::{Table, Value};
use std::collections::BTreeSet;

fn declared(names: &[&str]) -> BTreeSet<String> {
    let wanted = types::all().into_iter().filter(|item| names.contains(&&*item.name));
    wanted.flat_map(|item| item.members).map(|member| member.name).collect()
}

fn keys(tables: &[Table]) -> BTreeSet<String> {
    let pairs = tables.iter().flat_map(Table::pairs::<String, Value>);
    pairs.map(Result::unwrap).map(|(key, _)| key).collect()
}

#[test]
fn the_types_name_all_that_is_registered_and_nothing_else() {
    let content =
        Library::open(&Sources::default().with_pack([("mod.ron", MANIFEST), ("a.test.luau", "")])).content(None);
    let vm = Vm::open(content.unwrap(), 0, screens::install);
    crate::RunningCase::new(&vm, &"pack/a.test.luau".into(), 0).err().expect("it has no case, but `test` is now made");
    let [members, setters, world_properties]: [Table; 3] = vm.lua.named_registry_value("api").unwrap();
    let global = |name: &str| vm.lua.globals().get::<Table>(name).unwrap();

    let handles = keys(&[members, setters]);
    assert_eq!(declared(&["Stats", "Thing", "Entity", "Attachment", "Seat"]), handles);
    assert_eq!(declared(&["World"]), keys(&[world_properties, global("world")]));
    assert_eq!(declared(&["Content"]), keys(&[global("content")]));
    assert_eq!(declared(&["Stream"]), keys(&[global("random").get("spawns").unwrap()]));
    assert_eq!(declared(&["Test"]), keys(&[vm.test.get().unwrap().clone()]));
    let world_properties = screens::properties::PROPERTIES.map(|(name, _)| name.to_owned());
    assert_eq!(declared(&["App"]), keys(&[global("app")]).into_iter().chain(world_properties).collect());

    let mut added = &keys(&[vm.lua.globals()]) - &keys(&[mlua::Lua::new().globals()]);
    added.insert("test".into());
    assert_eq!(
        types::all().into_iter().filter(|item| item.is_global).map(|item| item.name).collect::<BTreeSet<_>>(),
        added
    );
}

const MANIFEST: &str = r#"Mod(id: "pack", name: "Pack", version: "1.0.0")"#;
