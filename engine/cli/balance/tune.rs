//! `gloaming tune`: the values that meet a target, as a mod.

use super::{LabArgs, runs};
use crate::{
    options::ContentArgs,
    output::{self, CommandResult, Failure},
};
use lab::{FieldRange, MetricTarget, TuneRequest, TuneStatus};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  # Write the mod `fair`, in which one outcome ends half the matches
  gloaming tune arena:hunt --vary arena:swipe.damage=5..80 --target killer=50% -o fair";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A field that may change, as in arena:swipe.damage=5..40, or with :STEP after that. Repeatable
    #[arg(long, value_name = "ADDRESS=LO..HI", required = true)]
    vary: Vec<FieldRange>,
    /// What a metric should come to, as in win=50%
    #[arg(long, value_name = "METRIC=VALUE")]
    target: MetricTarget,
    /// How far off is near enough [default: 0.05 for a rate, or else a twentieth of the target]
    #[arg(long, value_name = "AMOUNT", value_parser = tolerance)]
    tolerance: Option<f64>,
    /// How many matches confirm the answer. The search takes about twice as many
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = runs())]
    runs: u32,
    /// The folder to write the mod to
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    content: ContentArgs,
}

fn tolerance(text: &str) -> Result<f64, String> {
    let amount = MetricTarget::amount(text)?;
    if amount >= 0.0 { Ok(amount) } else { Err("it can't be below zero".into()) }
}

pub fn run(args: Args) -> CommandResult {
    let Args { vary: fields, target, tolerance, runs, output: folder, lab, content } = args;
    let study = lab.study(content.sources())?;
    let tuned = lab.ask(|runner| TuneRequest { fields, target, tolerance, runs, folder }.play(runner, &study))?;
    match tuned.ending {
        TuneStatus::Reached => Ok(()),
        TuneStatus::OutOfReach => Err(output::error("the target can't be reached within these ranges")),
        TuneStatus::Unconfirmed => Err(output::error("no values were confirmed to meet the target")),
        TuneStatus::Stopped => Err(Failure::Interrupted),
    }
}
