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
    let needed = |pack: &str| touched().any(|name| name.split(':').next() == Some(pack));
    let manifest = defs::patch::manifest(id, &study.batch.content, needed);
    let patches: String = fields.iter().zip(values).map(|(field, &value)| patch(&field.address, value)).collect();
    [manifest, format!("// Found by `gloaming tune`.\n[\n{patches}]\n")]
}

fn patch(address: &str, value: f64) -> String {
    let parts = defs::split_address(address).expect("checked as it was read");
    let parts: Vec<_> = parts.into_iter().map(|part| &address[part]).collect();
    defs::patch::line(&format!("id: {:?}", parts[0]), &parts[1..], &value.to_string())
}
