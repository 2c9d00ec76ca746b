//! Values, written as a mod.

use crate::{Study, Vary};
use defs::Content;

/// The files of such a mod.
pub const FILES: [&str; 2] = ["mod.ron", "tuned.ron"];

/// The id for a mod in a folder called `name`, which no pack in `content` has.
pub fn id_for(name: &str, content: &Content) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' };
    let mut id: String = name.chars().map(plain).collect();
    // `scripts` is the library's.
    while id.is_empty() || id == "scripts" || content.packs.iter().any(|pack| *pack.id == id) {
        id += "_tuned";
    }
    id
}

/// The text of each of [`FILES`]. The mod loads after every pack of `study`, so that its values are the last word.
pub fn write(id: &str, study: &Study, fields: &[Vary], values: &[f64]) -> [String; 2] {
    let touched = || fields.iter().map(|field| &field.address).chain([&study.batch.setup.mode]);
    let packs = |needed: bool| {
        let ids = study.batch.content.packs.iter().map(|pack| &*pack.id);
        let ids = ids.filter(|&pack| needed == touched().any(|name| name.split(':').next() == Some(pack)));
        ids.map(|pack| format!(r#""{pack}": "*""#)).collect::<Vec<_>>().join(", ")
    };
    let (needs, optional) = (packs(true), packs(false));
    let manifest =
        format!(r#"Mod(id: "{id}", name: "{id}", version: "1.0.0", needs: {{{needs}}}, optional: {{{optional}}})"#);
    let patches: String = fields.iter().zip(values).map(|(field, &value)| patch(&field.address, value)).collect();
    [manifest + "\n", format!("// Found by `gloaming tune`.\n[\n{patches}]\n")]
}

fn patch(address: &str, value: f64) -> String {
    let parts = defs::split_address(address).expect("checked as it was read");
    let parts: Vec<_> = parts.into_iter().map(|part| &address[part]).collect();
    let value = parts[2..].iter().rfold(value.to_string(), |inner, key| format!("{{{key:?}: {inner}}}"));
    format!("    Patch(id: {:?}, {}: {value}),\n", parts[0], parts[1])
}
