//! Options that several subcommands share.

use defs::{Root, Sources};
use include_dir::{Dir, DirEntry};
use std::path::PathBuf;

/// For whatever loads content.
#[derive(clap::Args, Default)]
pub struct ContentArgs {
    /// Load this pack too: a folder or a zip
    #[arg(long = "mod", value_name = "PATH", value_parser = pack_path)]
    pub mods: Vec<PathBuf>,
    /// Change one value, as in night:bat.hp=12 or 'night:bat.hp=Times(2)'
    #[arg(long = "set", value_name = "ADDRESS=VALUE", value_parser = set)]
    pub sets: Vec<String>,
}

/// For whatever reports.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Print one JSON value to stdout, and all else to stderr
    #[arg(long)]
    pub json: bool,
}

impl ContentArgs {
    /// The bundled packs, the user's mods and those named.
    pub fn sources(&self) -> Sources {
        Sources {
            root: Root::on_disk().unwrap_or_else(built_in),
            user_mods: defs::home().map(|home| home.join("mods")),
            mods: self.mods.clone(),
            sets: self.sets.clone(),
            ..Sources::default()
        }
    }
}

pub fn pack_path(path: &str) -> Result<PathBuf, String> {
    std::fs::metadata(path).map(|_| path.into()).map_err(|error| error.to_string())
}

pub fn set(set: &str) -> Result<String, String> {
    defs::check_set(set).map(|()| set.into())
}

/// The packs inside a release binary. A development build leaves them out, or each edit to a pack would relink it.
fn built_in() -> Root {
    #[cfg(not(debug_assertions))]
    static FOLDERS: [(&str, Dir); 2] = [
        ("content", include_dir::include_dir!("$CARGO_MANIFEST_DIR/content")),
        ("scripts", include_dir::include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ];
    #[cfg(debug_assertions)]
    static FOLDERS: [(&str, Dir); 0] = [];

    let mut files = Vec::new();
    for (name, folder) in &FOLDERS {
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
