//! Where this binary finds the bundled `content/` and `scripts/`.

use defs::Root;
use include_dir::{Dir, DirEntry};
use std::{
    env,
    path::{Path, PathBuf},
};

#[cfg(built_in_packs)]
static BUILT_IN: &[(&str, Dir)] = &[
    ("content", include_dir::include_dir!("$CARGO_MANIFEST_DIR/content")),
    ("scripts", include_dir::include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];
#[cfg(not(built_in_packs))]
static BUILT_IN: &[(&str, Dir)] = &[];

/// `$GLOAMING_ROOT`, an unpacked release, the checkout, or else the copies built in.
pub fn root() -> Root {
    let named = env::var_os("GLOAMING_ROOT").filter(|value| !value.is_empty()).map(PathBuf::from);
    named.or_else(on_disk).map_or_else(built_in, Root::Disk)
}

fn on_disk() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    // macOS reports the link that started the program. Only a link is resolved, since Windows would add `\\?\`.
    let program = if program.is_symlink() { program.canonicalize().ok()? } else { program };
    let folder = program.parent()?;
    let has_packs = |root: &Path| root.join("content").is_dir() && root.join("scripts").is_dir();
    if has_packs(folder) {
        return Some(folder.to_owned());
    }
    // A program that has been installed or copied prefers its built-in packs, since the checkout may change or go.
    let may_use_checkout = BUILT_IN.is_empty() || is_cargos(folder);
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    (may_use_checkout && has_packs(checkout)).then(|| checkout.to_owned())
}

/// Whether `folder` is cargo's `target/PROFILE`, of which `OUT_DIR` is `build/PACKAGE/out`.
fn is_cargos(folder: &Path) -> bool {
    let profile = Path::new(env!("OUT_DIR")).ancestors().nth(3).and_then(|profile| profile.canonicalize().ok());
    profile.is_some() && profile == folder.canonicalize().ok()
}

fn built_in() -> Root {
    let mut files = Vec::new();
    for (name, folder) in BUILT_IN {
        let mut entries: Vec<_> = folder.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            match entry {
                DirEntry::Dir(inner) => entries.extend(inner.entries()),
                DirEntry::File(file) => {
                    files.push((format!("{name}/{}", file.path().display()), file.contents().into()))
                }
            }
        }
    }
    Root::BuiltIn(files)
}
