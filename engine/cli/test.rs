//! `gloaming test`: the Lua tests of packs.

use crate::{
    options::{ContentArgs, ReportArgs},
    output::{self, CommandResult, Failure, count},
    select,
};
use defs::{Diagnostics, Library, Sources};
use lab::{Suite, Verdict};
use serde_json::json;

const EXAMPLES: &str = "Examples:
  # All the tests of a mod
  gloaming test mods/frost
  # Some of those of a game
  gloaming test arena --only stun";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id or a path. With none, all that are switched on. Each is tested without the user's other mods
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
    let mut verdicts = Vec::new();
    let mut found = Diagnostics::default();
    for (sources, pack) in subjects(&args, &mut found)? {
        let library = Library::open(&sources);
        let loaded = library.load(None);
        found.extend(loaded.diagnostics.errors().cloned());
        let Some(pack) = pack else { continue };
        Suite::new(&library, &pack).run(
            &loaded.content,
            |name| name.contains(&args.only),
            |verdict| {
                announce(&pack, &verdict, args.report.json);
                verdicts.push((pack.clone(), verdict));
            },
        );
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
    } else {
        output::line(format!("{}: {passed} passed, {failed} failed", count(verdicts.len(), "test")));
    }
    if failed > 0 { Err(Failure::Reported) } else { loading }
}

/// For each pack to test, the sources in which it is on, and its id unless its manifest is broken.
fn subjects(args: &Args, found: &mut Diagnostics) -> Result<Vec<(Sources, Option<String>)>, Failure> {
    let mut named = args.packs.clone();
    if named.is_empty() {
        let library = Library::open(&args.content.sources());
        found.extend(library.load(None).diagnostics.errors().cloned());
        named.extend(library.packs().filter(|pack| pack.on).map(|pack| pack.id().to_string()));
    }
    named.iter().map(|pack| select::pack(args.content.sources(), pack)).collect()
}

fn announce(pack: &str, verdict: &Verdict, json: bool) {
    let word = if verdict.errors.is_empty() { "ok" } else { "FAILED" };
    output::remark(json, &format!("{word:<7}{pack}: {}", verdict.name));
    for error in &verdict.errors {
        output::note(format_args!("{}\n", error.render()));
    }
}
