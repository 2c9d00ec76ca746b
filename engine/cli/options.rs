//! Options that several subcommands share.

use crate::output::Failure;
use defs::{Content, EntityDef, Family, MapDef, ModeDef, Root, Sources};
use include_dir::{Dir, DirEntry};
use sim::Setup;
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

/// For whatever runs a match.
#[derive(clap::Args)]
pub struct MatchArgs {
    /// Decides every random draw
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Whom the player's seat plays, in place of the mode's own choice
    #[arg(long, value_name = "ID")]
    pub character: Option<String>,
    /// Where to play, in place of the mode's own map
    #[arg(long, value_name = "ID")]
    pub map: Option<String>,
    /// How well bots play, such as easy, normal or hard
    #[arg(long, value_name = "LEVEL")]
    pub bot_level: Option<String>,
}

impl MatchArgs {
    /// The setup for `mode`, with `seed` unless one was given. A bare id is one of the mode's own pack.
    pub fn setup(&self, content: &Content, mode: &str, seed: u64) -> Result<Setup, Failure> {
        let pack = mode.split(':').next().unwrap_or_default();
        let in_full = |id: &String| if id.contains(':') { id.clone() } else { format!("{pack}:{id}") };
        Ok(Setup {
            mode: known::<ModeDef>(content, mode.into(), "mode")?,
            seed: self.seed.unwrap_or(seed),
            map: self.map.as_ref().map(|id| known::<MapDef>(content, in_full(id), "map")).transpose()?,
            character: self
                .character
                .as_ref()
                .map(|id| known::<EntityDef>(content, in_full(id), "character"))
                .transpose()?,
            bot_level: self.bot_level.clone(),
            ..Setup::default()
        })
    }
}

/// `id`, if it names one of `T`'s family.
fn known<T: Family>(content: &Content, id: String, what: &str) -> Result<String, Failure> {
    let ids = || content.all::<T>().map(|(def, _)| &*content[def].id);
    if ids().any(|known| known == id) {
        return Ok(id);
    }
    let help = defs::nearest(&id, ids()).map(|near| format!(": did you mean `{near}`?")).unwrap_or_default();
    Err(Failure::Usage(format!("there is no {what} `{id}`{help}")))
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
