//! The text of a mod that changes some values.

use crate::types::Content;

/// The mod's `mod.ron`. It loads after every pack of `content`, and requires those that are `needed`.
pub fn manifest(id: &str, content: &Content, needed: impl Fn(&str) -> bool) -> String {
    let mut needs = Vec::new();
    let mut optional = Vec::new();
    for pack in &content.packs {
        let entry = format!(r#""{}": "*""#, pack.id);
        if needed(&pack.id) {
            needs.push(entry);
        } else {
            optional.push(entry);
        }
    }
    let needs = needs.join(", ");
    let optional = optional.join(", ");
    format!("Mod(id: {id:?}, name: {id:?}, version: \"1.0.0\", needs: {{{needs}}}, optional: {{{optional}}})\n")
}

/// One line of the mod's list: a `Patch` that gives `value` to what `keys` lead to. `selector` says which
/// definitions it changes, as in `id: "night:bat"`.
pub fn line(selector: &str, keys: &[impl AsRef<str>], value: &str) -> String {
    let mut nested = value.to_owned();
    for key in keys[1..].iter().rev() {
        nested = format!("{{{:?}: {nested}}}", key.as_ref());
    }
    format!("    Patch({selector}, {}: {nested}),\n", keys[0].as_ref())
}
