//! `gloaming check`: every error and warning, in the hall's content and in each mode's.

use crate::{
    options::{ContentArgs, ReportArgs},
    output::{self, Failure, Outcome},
};
use defs::{Diagnostics, Library, Sources};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// An id or a path. With none, all that are switched on; with any, the user's other mods are left out
    #[arg(value_name = "PACK")]
    packs: Vec<String>,
    #[command(flatten)]
    content: ContentArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    let library = Library::open(&with_packs(args.content.sources(), &args.packs)?);
    let found = all(&library);
    let outcome = output::diagnostics(&found);
    if args.report.json {
        output::json(&serde_json::json!({ "diagnostics": found.iter().collect::<Vec<_>>() }));
    } else {
        let (packs, errors) = (library.packs().filter(|pack| pack.on).count(), found.errors().count());
        let warnings = found.iter().count() - errors;
        output::line(format!(
            "checked {}: {}, {}",
            count(packs, "pack"),
            count(errors, "error"),
            count(warnings, "warning")
        ));
    }
    outcome
}

/// What is wrong with the packs' definitions, and with their scripts as they load.
pub fn all(library: &Library) -> Diagnostics {
    let mut found = library.check();
    found.extend(script::Vm::check(library.load(None).content));
    found
}

/// `1 pack`, `2 packs`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `sources` with `pack`, an id or a path, switched on; and its id, unless its manifest is broken.
pub fn with_pack(sources: Sources, pack: &str) -> Result<(Sources, Option<String>), Failure> {
    let named = sources.mods.len();
    let sources = with_packs(sources, &[pack.into()])?;
    let id = match sources.mods.get(named) {
        Some(path) => {
            let alone = Library::open(&Sources { mods: vec![path.clone()], ..Sources::default() });
            alone.packs().next().map(|pack| pack.id().to_string())
        }
        None => Some(pack.into()),
    };
    Ok((sources, id))
}

/// `sources` with each of `packs`, an id or a path, switched on.
pub fn with_packs(mut sources: Sources, packs: &[String]) -> Result<Sources, Failure> {
    if packs.is_empty() {
        return Ok(sources);
    }
    sources.user_mods_off = true;
    let installed = Library::open(&sources);
    for pack in packs {
        let (path, known) = (Path::new(pack), installed.pack(pack).is_some());
        // A pack whose manifest is broken has no id yet, but its folder is likely to bear it.
        let in_mods = sources.user_mods.as_ref().map(|mods| mods.join(pack)).filter(|path| path.exists());
        if path.join("mod.ron").exists() || (path.exists() && !known) {
            sources.mods.push(path.into());
        } else if known {
            sources.switches.insert(pack.clone(), true);
        } else if let Some(path) = in_mods {
            sources.mods.push(path);
        } else {
            let near = defs::nearest(pack, installed.packs().map(|pack| &**pack.id()));
            let help = near.map(|id| format!(": did you mean `{id}`?")).unwrap_or_default();
            return Err(Failure::Usage(format!("`{pack}` is neither a path nor the id of an installed pack{help}")));
        }
    }
    Ok(sources)
}
