//! The text of a mod that changes some values.

use crate::types::Content;

/// Its `mod.ron`. It loads after every pack of `content`, and can't do without those that are `needed`.
pub fn manifest(id: &str, content: &Content, needed: impl Fn(&str) -> bool) -> String {
    let packs = |wanted: bool| {
        let ids = content.packs.iter().map(|pack| &*pack.id).filter(|pack| needed(pack) == wanted);
        ids.map(|pack| format!(r#""{pack}": "*""#)).collect::<Vec<_>>().join(", ")
    };
    let (needs, optional) = (packs(true), packs(false));
    format!("Mod(id: {id:?}, name: {id:?}, version: \"1.0.0\", needs: {{{needs}}}, optional: {{{optional}}})\n")
}

/// One line of its list: a `Patch` with `aim`, such as `id: "night:bat"`, that gives `value` to what `keys` lead to.
pub fn line(aim: &str, keys: &[impl AsRef<str>], value: &str) -> String {
    let value = keys[1..].iter().rfold(value.to_owned(), |inner, key| format!("{{{:?}: {inner}}}", key.as_ref()));
    format!("    Patch({aim}, {}: {value}),\n", keys[0].as_ref())
}
