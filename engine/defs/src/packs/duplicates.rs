//! Which pack stands, where several have one id.

use super::{order::Packs, pack::Pack, sources::Origin};
use crate::common::Diagnostic;
use std::{cmp::Ordering, fs, path::PathBuf};

/// One of `found` for each id, and the others. Of two that rank alike, the first stands.
pub fn choose_versions(found: Vec<Pack>) -> (Packs, Vec<Pack>) {
    let mut chosen = Packs::new();
    let mut others = Vec::new();
    for pack in found {
        if chosen.get(pack.id()).is_some_and(|first| rank(&pack, first).is_le()) {
            others.push(pack);
        } else {
            others.extend(chosen.insert(pack.id().clone(), pack));
        }
    }
    (chosen, others)
}

/// A pack that the user named comes first, then a bundled game, which a download must not displace, then a mod, and then
/// an example. Versions decide only between packs of one origin.
fn rank(pack: &Pack, other: &Pack) -> Ordering {
    let standing = |pack: &Pack| [Origin::Named, Origin::Bundled, Origin::User].map(|origin| pack.origin == origin);
    standing(pack).cmp(&standing(other)).then_with(|| pack.manifest.version.cmp_precedence(&other.manifest.version))
}

/// What to say of `other`, which has lost its id to `chosen`.
pub fn duplicate_diagnostic(chosen: &Pack, other: &Pack) -> Option<Diagnostic> {
    let stands_in = chosen.origin == Origin::Named && other.origin != Origin::Named;
    if stands_in || real_location(chosen) == real_location(other) {
        return None;
    }
    let id = chosen.id();
    let newer = &chosen.manifest.version;
    let older = &other.manifest.version;
    let message = format!("two packs have the id `{id}`");
    let diagnostic = if chosen.origin == other.origin && newer.cmp_precedence(older).is_gt() {
        let message = format!("{message}: the newer, {newer}, is used in place of {older}");
        other.id_span().warning(message).help("remove the older one")
    } else if (chosen.origin, other.origin) == (Origin::User, Origin::Example) {
        let error = chosen.id_span().error(message).help("change the id of this one");
        return Some(error.note(other.id_span(), "this example has it too"));
    } else {
        other.id_span().error(message).help("remove one of them, or change its id")
    };
    Some(diagnostic.note(chosen.id_span(), "this is the one that loads"))
}

/// Where `pack` is, with any links followed.
fn real_location(pack: &Pack) -> PathBuf {
    let location = PathBuf::from(pack.location());
    // A folder within a zip is not on disk, so only the path as far as the zip can be followed.
    let followed = |outer| Some(fs::canonicalize(outer).ok()?.join(location.strip_prefix(outer).ok()?));
    location.ancestors().find_map(followed).unwrap_or_else(|| location.clone())
}
