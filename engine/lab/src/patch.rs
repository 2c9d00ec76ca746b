//! Writes tuned values as a mod.

use crate::{FieldRange, Study};
use defs::Library;

/// The files of such a mod.
pub const FILES: [&str; 2] = ["mod.ron", "tuned.ron"];

/// The id for a mod in a folder called `name`, which no pack that is on has.
pub fn id_for(name: &str, library: &Library) -> String {
    let mut id = defs::name_from(name);
    while id.is_empty() || id == defs::LIBRARY || library.pack(&id).is_some_and(|pack| pack.on) {
        id += "_tuned";
    }
    id
}

/// The text of each of [`FILES`]. The mod loads after every pack of `study`, so that its values override theirs.
pub fn write(id: &str, study: &Study, fields: &[FieldRange], values: &[f64]) -> [String; 2] {
    let touched = || fields.iter().map(|field| &field.address).chain([&study.batch.setup.mode]);
    let needed = |pack: &str| touched().any(|name| defs::pack_of(name) == pack);
    let manifest = defs::patch::manifest(id, &study.batch.content, needed);
    let patches: String = fields.iter().zip(values).map(|(field, &value)| patch(&field.address, value)).collect();
    [manifest, format!("// Found by `gloaming tune`.\n[\n{patches}]\n")]
}

fn patch(address: &str, value: f64) -> String {
    let parts = defs::split_address(address).expect("checked as it was read");
    let parts: Vec<_> = parts.into_iter().map(|part| &address[part]).collect();
    defs::patch::line(&format!("id: {:?}", parts[0]), &parts[1..], &value.to_string())
}
