//! The mod through which `sweep` and `tune` vary fields, so that a value plays the same once it is written in a mod.

use crate::{Batch, Error, FieldRange, Study};
use defs::{Library, split_set};

/// The files of such a mod.
pub const FILES: [&str; 2] = ["mod.ron", "tuned.ron"];

/// A mod that patches some fields of a study. It loads after every other pack, so that its values override theirs.
pub struct PatchMod<'a> {
    study: &'a Study,
    addresses: Vec<String>,
    /// The packs that it is added to.
    library: Library,
    id: String,
}

impl<'a> PatchMod<'a> {
    /// The mod for a folder called `name`. It gets an id that no pack that is on has.
    pub fn new(name: &str, study: &'a Study, fields: &[FieldRange]) -> Self {
        let addresses: Vec<_> = fields.iter().map(|field| field.address.clone()).collect();
        // A `--set` comes after every mod, so it would hide this one.
        let is_varied = |set: &str| split_set(set).is_some_and(|(address, _)| addresses.iter().any(|it| it == address));
        let sets: Vec<_> = study.library.sets().filter(|set| !is_varied(set)).collect();
        let library = study.library.clone().with_sets(&sets);
        let mut id = defs::name_from(name);
        while id.is_empty() || id == defs::LIBRARY || library.pack(&id).is_some_and(|pack| pack.on) {
            id += "_tuned";
        }
        Self { study, addresses, library, id }
    }

    /// The study's matches, with the fields at `values`.
    pub fn batch(&self, values: &[f64]) -> Result<Batch, Error> {
        self.study.made_from(&self.library.clone().with_pack(&self.id, &self.files(values)))
    }

    /// The name and the text of each of [`FILES`].
    pub fn files(&self, values: &[f64]) -> Vec<(&'static str, String)> {
        let Batch { content, setup, .. } = &self.study.batch;
        let needed = |pack: &str| self.addresses.iter().chain([&setup.mode]).any(|name| defs::pack_of(name) == pack);
        let manifest = defs::patch::manifest(&self.id, content, needed);
        let patches: String =
            self.addresses.iter().zip(values).map(|(address, &value)| patch(address, value)).collect();
        FILES.into_iter().zip([manifest, format!("// Found by `gloaming tune`.\n[\n{patches}]\n")]).collect()
    }
}

fn patch(address: &str, value: f64) -> String {
    let parts = defs::split_address(address).expect("checked as it was read");
    let parts: Vec<_> = parts.into_iter().map(|part| &address[part]).collect();
    defs::patch::line(&format!("id: {:?}", parts[0]), &parts[1..], &value.to_string())
}
