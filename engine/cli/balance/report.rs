//! `gloaming report`: saved results of `sim`, merged and shown.

use super::{OutputFormats, report_errors};
use crate::{
    options,
    output::{self, CommandResult, Failure},
};
use lab::Results;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "Examples:
  # What two machines found, with a row for each match
  gloaming report shard-1.json shard-2.json --csv runs.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What `sim --json` printed: the shards of a job, or jobs on different seeds
    #[arg(value_name = "FILE", required = true, value_parser = options::existing())]
    files: Vec<PathBuf>,
    #[command(flatten)]
    formats: OutputFormats,
}

fn read(path: &Path) -> Result<(String, Results), Failure> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|cause| output::error(format!("can't read {name}: {cause}")))?;
    let results = serde_json::from_slice(&bytes);
    let results =
        results.map_err(|cause| output::error(format!("{name} is not the output of `sim --json`: {cause}")))?;
    Ok((name, results))
}

pub fn run(args: Args) -> CommandResult {
    let parts = args.files.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    let results = Results::merge(parts).map_err(output::error)?;
    for what in &results.missing {
        output::warning(format_args!("missing {what}"));
    }
    let outcome = args.formats.write(&results);
    let script_errors = results.runs.iter().flat_map(|run| run.script_errors.clone()).collect();
    outcome.and(report_errors(&script_errors))
}
