//! `gloaming check`: every error and warning, in the hall's content and in each mode's.

use crate::{
    options::{ContentArgs, ReportArgs},
    output::{self, CommandResult, Failure, count},
    select,
};
use defs::Library;

const EXAMPLES: &str = "Examples:
  # Every pack that is on
  gloaming check
  # One mod, for an editor or for CI
  gloaming check mods/frost --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id or a path. With none, all that are switched on; with any, the user's other mods are left out
    #[arg(value_name = "PACK")]
    packs: Vec<String>,
    #[command(flatten)]
    content: ContentArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> CommandResult {
    let library = Library::open(&select::packs(args.content.sources(), &args.packs)?.0);
    let found = library.check(script::Vm::check);
    let outcome = output::diagnostics(&found);
    if args.report.json {
        output::json(&serde_json::json!({ "diagnostics": found.iter().collect::<Vec<_>>() }));
        return outcome;
    }
    let packs = count(library.packs().filter(|pack| pack.on).count(), "pack");
    let errors = found.errors().count();
    let warnings = found.iter().count() - errors;
    output::line(format!("checked {packs}: {}, {}", count(errors, "error"), count(warnings, "warning")));
    outcome.map_err(|_| Failure::Reported)
}
