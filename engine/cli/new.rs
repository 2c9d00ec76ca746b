//! `gloaming new`: a small working mod, from its game's `template/` folder or else the script library's, or a whole game.

use crate::{
    options::ContentArgs,
    output::{self, CommandResult, Failure},
    select,
};
use defs::{Files, Library, ModeDef, Pack, limits, printable};
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::json;
use std::{
    error::Error,
    fs, io,
    path::{self, Component, Path, PathBuf},
};

/// A hidden folder, so no part of the pack, for the copies of scripts that an editor reads.
const FOR_EDITOR: &str = ".gloaming";

/// The pack that `--game` copies. Its ids are all bare, so only its manifest has to change.
static GAME: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/cli/game");

const EXAMPLES: &str = "Examples:
  # A mod for Night Survivors, in the folder frost
  gloaming new frost --for night
  # A game of your own, in the folder deep
  gloaming new deep --game";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to make. Its name becomes the pack's id
    path: PathBuf,
    /// The game to mod: an id, such as night, or a path
    #[arg(long = "for", value_name = "PACK", required_unless_present = "game")]
    for_game: Option<String>,
    /// Make a whole game in place of a mod: a twin-stick crawler of two floors
    #[arg(long, conflicts_with = "for_game")]
    game: bool,
    #[command(flatten)]
    content: ContentArgs,
}

pub fn run(args: Args) -> CommandResult {
    match &args.for_game {
        Some(game) => new_mod(&args, game),
        None => new_game(&args),
    }
}

fn new_game(args: &Args) -> CommandResult {
    let (library, path) = (Library::open(&args.content.sources()), &args.path);
    let id = free_id(path, &library)?;
    write_game(path, &id, &library).map_err(|cause| output::file_error(path, cause))?;
    let shown = as_argument(path);
    output::line(format!(
        "made the game `{id}` in {shown}\n  play it:  gloaming --mod {shown}\n  test it:  gloaming test {shown}"
    ));
    Ok(())
}

fn new_mod(args: &Args, game: &str) -> CommandResult {
    let (sources, game) = select::pack(args.content.sources(), game)?;
    let library = Library::open(&sources);
    let loaded = library.load(None);
    output::diagnostics(&loaded.diagnostics)?;
    let game = game.and_then(|id| library.pack(&id)).ok_or(Failure::Reported)?;
    let modes = loaded.content.all::<ModeDef>().filter(|&(mode, _)| loaded.content[mode].pack == *game.id());
    let no_mode =
        || Failure::Usage(format!("`{}` is not a game: it defines no Mode. `--game` starts a new game", game.id()));
    // A mode that can't end is a lobby or the like, and not the game itself.
    let (mode, _) = modes.min_by_key(|(_, mode)| mode.outcomes.is_empty()).ok_or_else(no_mode)?;
    let mode = &loaded.content[mode];

    let path = &args.path;
    let id = free_id(path, &library)?;
    write(path, &id, game, &mode.id, &library).map_err(|cause| output::file_error(path, cause))?;
    let shown = as_argument(path);
    output::line(format!(
        "made the mod `{id}` in {shown}\n  play it:  gloaming play {} --mod {shown}\n  test it:  gloaming test {shown}",
        mode.id
    ));
    Ok(())
}

/// The id of a new pack at `path`, unless that folder or that id is in use.
fn free_id(path: &Path, library: &Library) -> Result<String, Failure> {
    let id = id_for(path);
    if fs::read_dir(path).map_or(path.exists(), |mut entries| entries.next().is_some()) {
        return Err(Failure::Usage(format!("`{}` already exists, and is not an empty folder", path.display())));
    }
    if library.pack(&id).is_some() || [defs::LIBRARY, lab::SCENE].contains(&&*id) {
        return Err(Failure::Usage(format!("the id `{id}` is taken: give the folder another name")));
    }
    Ok(id)
}

/// A path as it would be typed in a command.
fn as_argument(path: &Path) -> String {
    let shown = printable(&path.display().to_string()).to_string();
    if shown.contains(' ') { format!("\"{shown}\"") } else { shown }
}

fn id_for(path: &Path) -> String {
    let name = path::absolute(path).ok().and_then(|path| Some(defs::name_from(&path.file_name()?.to_string_lossy())));
    name.filter(|name| !name.is_empty()).unwrap_or("my_mod".into())
}

/// Writes the file at `path` within `folder`, making the folders on the way.
fn put(folder: &Path, path: &str, bytes: &[u8]) -> io::Result<()> {
    // A zip can hold a name such as `C:/x`, which on Windows is not inside the folder.
    if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(io::Error::other(format!("`{path}` leads out of the new mod")));
    }
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::write(path, bytes)
}

/// Writes the mod's manifest, its files from the template, and its editor settings.
fn write(folder: &Path, id: &str, game: &Pack, mode: &str, library: &Library) -> Result<(), Box<dyn Error>> {
    let name = game.id();
    let version = &game.manifest.version;
    let needs = format!(r#"{{"{name}": "^{version}"}}"#);
    let manifest = format!("Mod(id: \"{id}\", name: \"{id}\", version: \"0.1.0\", needs: {needs})\n");
    put(folder, "mod.ron", manifest.as_bytes())?;

    let source = if template(&game.files).next().is_some() { &game.files } else { &library.script_files };
    for (from, to) in template(source) {
        let text = String::from_utf8(source.read(from, limits::TEXT_BYTES)?.to_vec())?;
        put(folder, to, text.replace("$ID", id).replace("$MODE", mode).as_bytes())?;
    }
    write_editor_files(folder, id, library.packs().filter(|pack| game.builds_on(pack.id())), library)
}

/// Writes the crawler under a new id, and its editor settings.
fn write_game(folder: &Path, id: &str, library: &Library) -> Result<(), Box<dyn Error>> {
    let mut entries: Vec<_> = GAME.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(inner) => entries.extend(inner.entries()),
            DirEntry::File(file) => put(folder, &file.path().to_string_lossy(), file.contents())?,
        }
    }
    put(folder, "mod.ron", format!("Mod(id: \"{id}\", name: \"{id}\", version: \"0.1.0\")\n").as_bytes())?;
    write_editor_files(folder, id, library.pack(defs::BASE).into_iter(), library)
}

/// Writes the settings of the Luau language server, and copies of the scripts that the mod can `require`.
fn write_editor_files<'a>(
    folder: &Path,
    id: &str,
    needs: impl Iterator<Item = &'a Pack>,
    library: &'a Library,
) -> Result<(), Box<dyn Error>> {
    let mut aliases = serde_json::Map::from_iter([(id.into(), ".".into())]);
    let packs = needs.map(|pack| (&**pack.id(), &pack.files));
    for (name, files) in packs.chain([(defs::LIBRARY, &library.script_files)]) {
        aliases.insert(name.into(), format!("./{FOR_EDITOR}/{name}").into());
        for path in files.paths().filter(|path| path.ends_with(".luau") || path.ends_with(".lua")) {
            put(folder, &format!("{FOR_EDITOR}/{name}/{path}"), &files.read(path, limits::TEXT_BYTES)?)?;
        }
    }
    let editor = json!({
        "luau-lsp.platform.type": "standard",
        "luau-lsp.sourcemap.enabled": false,
        "luau-lsp.types.definitionFiles": { "@gloaming": format!("{FOR_EDITOR}/scripts/gloaming.d.luau") },
        "luau-lsp.ignoreGlobs": [format!("**/{FOR_EDITOR}/**")],
    });
    let luaurc = json!({ "languageMode": "strict", "aliases": aliases });
    put(folder, ".luaurc", format!("{luaurc:#}\n").as_bytes())?;
    put(folder, ".vscode/settings.json", format!("{editor:#}\n").as_bytes())?;
    Ok(())
}

/// Each `template/NAME.in`, with its `NAME`. The ending keeps it from being loaded as part of the game.
fn template(files: &Files) -> impl Iterator<Item = (&str, &str)> {
    files.paths().filter_map(|path| Some((path, path.strip_prefix("template/")?.strip_suffix(".in")?)))
}
