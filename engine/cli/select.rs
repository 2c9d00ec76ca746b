//! What `PACK` means on a command line: the id of an installed pack, or a path.

use crate::output::Failure;
use defs::{Library, Sources};
use std::path::Path;

/// `sources` with the pack of `mode` switched on.
pub fn mode(mut sources: Sources, mode: &str) -> Sources {
    sources.switches.insert(defs::pack_of(mode).into(), true);
    sources
}

/// `sources` with one pack switched on; and its id, unless its manifest is broken.
pub fn pack(sources: Sources, name: &str) -> Result<(Sources, Option<String>), Failure> {
    let named = sources.mods.len();
    let sources = packs(sources, &[name.into()])?;
    let id = match sources.mods.get(named) {
        Some(path) => {
            let alone = Library::open(&Sources { mods: vec![path.clone()], ..Sources::default() });
            alone.packs().next().map(|pack| pack.id().to_string())
        }
        None => Some(name.into()),
    };
    Ok((sources, id))
}

/// `sources` with each pack that is `named` switched on, and the user's other mods off.
pub fn packs(mut sources: Sources, named: &[String]) -> Result<Sources, Failure> {
    if named.is_empty() {
        return Ok(sources);
    }
    sources.user_mods_off = true;
    let installed = Library::open(&sources);
    for pack in named {
        let path = Path::new(pack);
        let known = installed.pack(pack).is_some();
        // A pack whose manifest is broken has no id yet, but its folder is likely to bear it.
        let in_mods = sources.user_mods.as_ref().map(|mods| mods.join(pack)).filter(|path| path.exists());
        if path.join("mod.ron").exists() || (path.exists() && !known) {
            sources.mods.push(path.into());
        } else if known {
            sources.switches.insert(pack.clone(), true);
        } else if let Some(path) = in_mods {
            sources.mods.push(path);
        } else {
            let complaint = format!("`{pack}` is neither a path nor the id of an installed pack");
            let ids = installed.packs().map(|pack| &**pack.id());
            return Err(Failure::Usage(defs::with_suggestion(complaint, pack, ids)));
        }
    }
    Ok(sources)
}
