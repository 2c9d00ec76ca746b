//! `gloaming test`: the Lua tests of packs.

use crate::{
    options::{ContentArgs, ReportArgs},
    output::{self, CommandResult, Failure, count},
    select,
};
use defs::{Diagnostic, Diagnostics, Library, Origin, Pack, is_test};
use lab::{Suite, Verdict};
use serde_json::json;
use std::collections::BTreeSet;

const EXAMPLES: &str = "Examples:
  # All the tests of a mod
  gloaming test mods/frost
  # Some of those of a game
  gloaming test arena --only stun";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id or a path. With none, all that are switched on. Each is tested without the mods that it doesn't build on
    #[arg(value_name = "PACK")]
    packs: Vec<String>,
    /// Run only the cases with this in their names
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    #[command(flatten)]
    content: ContentArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> CommandResult {
    let (sources, named) = select::packs(args.content.sources(), &args.packs)?;
    let library = Library::open(&sources);
    // Packs that fail together may each be sound, so only what is wrong outside them is taken from this.
    let together = library.load(None).diagnostics;
    let is_outside = |error: &&Diagnostic| error.place.pack.as_ref().is_none_or(|id| library.pack(id).is_none());
    let mut found = Diagnostics::default();
    found.extend(library.unusable().chain(together.errors().filter(is_outside)).cloned());

    let given: Vec<_> = args.content.mods.iter().flat_map(|path| select::ids_at(path)).collect();
    let bundled = library.packs().filter(|pack| pack.origin == Origin::Bundled).map(|pack| &**pack.id());
    let always_on: BTreeSet<_> = bundled.chain(given.iter().map(String::as_str)).collect();
    let mut subjects = subjects(&library, &named, args.packs.is_empty());
    // One that has no tests is loaded only to find its errors.
    subjects.retain(|pack| together.has_errors() || pack.files.paths().any(is_test));
    let added = |pack: &Pack| -> BTreeSet<String> {
        let is_built_on = |other: &&String| pack.builds_on(other) || pack.manifest.optional.contains_key(&***other);
        let ids = named.iter().filter(is_built_on).cloned().chain([pack.id().to_string()]);
        ids.filter(|id| !always_on.contains(&**id)).collect()
    };
    let mut verdicts = Vec::new();
    for alike in subjects.chunk_by(|one, next| added(one) == added(next)) {
        let added = added(alike[0]);
        let own = library.with_only(always_on.iter().copied().chain(added.iter().map(String::as_str)));
        let loaded = own.load(None);
        found.extend(loaded.diagnostics.errors().cloned());
        let mut suite = Suite::new(&own);
        for id in alike.iter().map(|pack| &**pack.id()) {
            let tell = |verdict| {
                announce(id, &verdict, args.report.json);
                verdicts.push((id, verdict));
            };
            suite.run(id, &loaded.content, |name| name.contains(&args.only), tell);
        }
    }
    let loading = output::diagnostics(&found);
    let failed = verdicts.iter().filter(|(_, verdict)| !verdict.errors.is_empty()).count();
    let passed = verdicts.len() - failed;
    if args.report.json {
        let tests = verdicts.iter().map(|(pack, Verdict { name, place, errors })| {
            json!({
                "pack": pack,
                "name": name,
                "file": place.file,
                "line": place.line,
                "passed": errors.is_empty(),
                "errors": errors,
            })
        });
        let tests: Vec<_> = tests.collect();
        let diagnostics: Vec<_> = found.iter().collect();
        output::json(&json!({ "tests": tests, "passed": passed, "failed": failed, "diagnostics": diagnostics }));
    }
    output::remark(args.report.json, &summary(passed, failed, found.errors().count()));
    if failed > 0 || loading.is_err() { Err(Failure::Reported) } else { Ok(()) }
}

/// The packs that are `named` or, with `all`, those that are on.
fn subjects<'a>(library: &'a Library, named: &[String], all: bool) -> Vec<&'a Pack> {
    let mut packs: Vec<_> = library.packs().filter(|pack| pack.on).collect();
    if !all {
        let position = |pack: &Pack| named.iter().position(|id| **id == **pack.id());
        packs.retain(|pack| position(pack).is_some());
        packs.sort_by_cached_key(|pack| position(pack));
    }
    packs
}

/// The last line, which says that the command has failed whenever it has.
fn summary(passed: usize, failed: usize, errors: usize) -> String {
    let tests = format!("{}: {passed} passed, {failed} failed", count(passed + failed, "test"));
    match (errors, failed) {
        (0, _) => tests,
        (_, 0) => format!("FAILED: the packs have {}, and {} ran", count(errors, "error"), count(passed, "test")),
        _ => format!("the packs have {}, and of {tests}", count(errors, "error")),
    }
}

fn announce(pack: &str, verdict: &Verdict, json: bool) {
    let word = if verdict.errors.is_empty() { "ok" } else { "FAILED" };
    output::remark(json, &format!("{word:<7}{pack}: {}", verdict.name));
    for error in &verdict.errors {
        output::note(format_args!("{}\n", error.render()));
    }
}
