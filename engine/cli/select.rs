//! What `PACK` means on a command line: the id of an installed pack, or a path.

use crate::output::Failure;
use defs::{Library, Sources};
use std::path::Path;

/// `sources` with the pack of `mode`, or of any other id, switched on.
pub fn mode(mut sources: Sources, mode: &str) -> Sources {
    sources.switches.insert(defs::pack_of(mode).into(), true);
    sources
}

/// `sources` with one pack switched on; and its id, unless its manifest is broken.
pub fn pack(sources: Sources, name: &str) -> Result<(Sources, Option<String>), Failure> {
    let (sources, mut ids) = packs(sources, &[name.into()])?;
    if ids.len() > 1 {
        return Err(Failure::Usage(format!("`{name}` holds several packs ({}): name one of them", ids.join(", "))));
    }
    Ok((sources, ids.pop()))
}

/// `sources` with each pack that is `named` switched on, and the user's other mods off; and the ids of those packs.
pub fn packs(mut sources: Sources, named: &[String]) -> Result<(Sources, Vec<String>), Failure> {
    let mut ids = Vec::new();
    if named.is_empty() {
        return Ok((sources, ids));
    }
    sources.user_mods_off = true;
    let installed = Library::open(&sources);
    for pack in named {
        let path = Path::new(pack);
        let known = installed.pack(pack).is_some();
        // A pack whose manifest is broken has no id yet, but its folder is likely to bear it.
        let in_mods = sources.user_mods.as_ref().map(|mods| mods.join(pack)).filter(|path| path.exists());
        if path.join("mod.ron").exists() || (path.exists() && !known) {
            ids.extend(ids_at(path));
            sources.mods.push(path.into());
        } else if known {
            ids.push(pack.clone());
            sources.switches.insert(pack.clone(), true);
        } else if let Some(path) = in_mods {
            ids.extend(ids_at(&path));
            sources.mods.push(path);
        } else {
            let complaint = format!("`{pack}` is neither a path nor the id of an installed pack");
            let ids = installed.packs().map(|pack| &**pack.id());
            return Err(Failure::Usage(defs::with_suggestion(complaint, pack, ids)));
        }
    }
    Ok((sources, ids))
}

/// The ids of the packs at `path` whose manifests are sound.
pub fn ids_at(path: &Path) -> Vec<String> {
    let alone = Library::open(&Sources { mods: vec![path.into()], ..Sources::default() });
    alone.packs().map(|pack| pack.id().to_string()).collect()
}
