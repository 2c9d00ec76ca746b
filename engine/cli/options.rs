//! Options that several subcommands share.

use crate::{bundled, output::Failure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use defs::{Content, EntityDef, Family, MapDef, ModeDef, Sources};
use sim::Setup;
use space::Simd;
use std::path::{Path, PathBuf};

/// The options of every command that loads content.
#[derive(clap::Args)]
pub struct ContentArgs {
    /// Load this pack too: a folder or a zip. Repeatable
    #[arg(long = "mod", value_name = "PATH", value_parser = existing())]
    pub mods: Vec<PathBuf>,
    /// Change one value, as in night:bat.hp=12 or 'night:bat.hp=Times(2)'. Repeatable
    #[arg(long = "set", value_name = "ADDRESS=VALUE", value_parser = set)]
    pub sets: Vec<String>,
}

/// The options of every command that prints a report.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Print one JSON value to stdout, and all else to stderr
    #[arg(long)]
    pub json: bool,
}

/// The options of every command that is timed or plays in batches.
#[derive(clap::Args)]
pub struct SimdArgs {
    /// The widest instructions to use. The results are the same with any
    #[arg(long, value_name = "SET", default_value = "best")]
    simd: Instructions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Instructions {
    Best,
    Avx2,
    Baseline,
}

impl SimdArgs {
    pub fn chosen(&self) -> Simd {
        match self.simd {
            Instructions::Best => Simd::best(),
            Instructions::Avx2 => Simd::up_to_avx2(),
            Instructions::Baseline => Simd::baseline(),
        }
    }
}

/// The options of every command that runs a match.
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
        let in_full = |id: &String| defs::qualify(defs::pack_of(mode), id).into_owned();
        let mode_id = known::<ModeDef>(content, mode.into(), "mode")?;
        let map = self.map.as_ref().map(|id| known::<MapDef>(content, in_full(id), "map")).transpose()?;
        let character = self.character.as_ref().map(|id| known::<EntityDef>(content, in_full(id), "character"));
        Ok(Setup {
            mode: mode_id,
            seed: self.seed.unwrap_or(seed),
            map,
            seats: vec![sim::SeatSetup { character: character.transpose()?, ..Default::default() }],
            bot_level: self.bot_level.clone(),
            ..Setup::default()
        })
    }
}

/// Returns `id` if it names a definition of type `T`, or else a usage error that suggests a similar id.
fn known<T: Family>(content: &Content, id: String, what: &str) -> Result<String, Failure> {
    let ids = || content.all::<T>().map(|(def, _)| &*content[def].id);
    if ids().any(|known| known == id) {
        return Ok(id);
    }
    Err(Failure::Usage(defs::with_suggestion(format!("there is no {what} `{id}`"), &id, ids())))
}

impl ContentArgs {
    /// The bundled packs, the user's mods and those named.
    pub fn sources(&self) -> Sources {
        Sources {
            root: bundled::root(),
            user_mods: defs::home().map(|home| home.join("mods")),
            mods: self.mods.clone(),
            sets: self.sets.clone(),
            ..Sources::default()
        }
    }
}

/// A path to read. It need not be Unicode.
pub fn existing() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| path.metadata().map(|_| path))
}

/// A file to write, checked now and not after an hour of matches.
pub fn new_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let full = Path::new(".").join(&path);
        let has_folder = !full.is_dir() && full.parent().is_some_and(Path::is_dir);
        if has_folder { Ok(path) } else { Err("expected a file in a folder that exists") }
    })
}

/// An `ADDRESS=VALUE`, checked for its form.
pub fn set(set: &str) -> Result<String, String> {
    defs::check_set(set).map(|()| set.into())
}
