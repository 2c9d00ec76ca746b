//! `gloaming sim`: bot matches with no window.

use super::{LabArgs, runs};
use crate::{
    options::ContentArgs,
    output::{self, CommandResult},
};
use lab::{MetricTarget, Results, Shard};

/// The most matches that `--error` plays, unless `--runs` gives another limit.
const MOST: u32 = 100_000;

const EXAMPLES: &str = "Examples:
  # 200 matches, and a page of plots
  gloaming sim arena:hunt --runs 200 --html hunt.html
  # Until the win rate is known to within 2%
  gloaming sim night:classic --error win=2%
  # One machine's share, for `report`
  gloaming sim night:classic --runs 1000 --shard 1/4 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many matches, on consecutive seeds [default: 1, or with --error at most 100000]
    #[arg(long, value_name = "N", value_parser = runs())]
    runs: Option<u32>,
    /// Stop once a metric's 95% interval reaches no more than this either way, as in win=2%
    #[arg(long, value_name = "METRIC=E", value_parser = error)]
    error: Option<MetricTarget>,
    /// Play only the Ith of N shares of the seeds. `report` merges the shares' JSON
    #[arg(long, value_name = "I/N", conflicts_with = "error")]
    shard: Option<Shard>,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    content: ContentArgs,
}

fn error(text: &str) -> Result<MetricTarget, String> {
    let goal: MetricTarget = text.parse()?;
    if goal.value > 0.0 { Ok(goal) } else { Err("the error must be above zero".into()) }
}

pub fn run(args: Args) -> CommandResult {
    let study = args.lab.study(args.content.sources())?;
    let results = args.lab.ask(|runner| match &args.error {
        Some(error) => Results::play_to(runner, &study, error, args.runs.unwrap_or(MOST)),
        None => Results::play(runner, &study, args.runs.unwrap_or(1), args.shard),
    })?;
    if let Some(MetricTarget { metric, value }) = &args.error
        && results.summary.metrics[metric].estimate.error() > *value
    {
        let runs = results.runs.len();
        output::warning(format_args!("after {runs} runs, the error in `{metric}` is still above {value}"));
    }
    Ok(())
}
