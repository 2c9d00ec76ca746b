//! `gloaming sweep`: the game over a range of values, or without each thing in turn.

use super::{LabArgs, runs};
use crate::{options::ContentArgs, output::CommandResult};
use lab::{Bans, FieldRange, Sweep};

const EXAMPLES: &str = "Examples:
  # At 10, 30, 50 and 70
  gloaming sweep night:classic --vary night:wolf.damage=10..70:20
  # Which picks dominate, and which are useless?
  gloaming sweep night:classic --ban";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A field and its values, as in night:bat.hp=4..16:2. Give it twice for a grid
    #[arg(long, value_name = "ADDRESS=LO..HI:STEP", required_unless_present = "ban")]
    vary: Vec<FieldRange>,
    /// Ban each of these in turn, or with none named each thing that bots are offered
    #[arg(long, value_name = "ID_OR_TAG", num_args = 0.., conflicts_with = "vary")]
    ban: Option<Vec<String>>,
    /// A metric for the table and the plots [default: the mode's first outcome, and seconds]
    #[arg(long = "metric", value_name = "NAME")]
    metrics: Vec<String>,
    /// How many matches for each value or ban
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = runs())]
    runs: u32,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    content: ContentArgs,
}

pub fn run(args: Args) -> CommandResult {
    let study = args.lab.study(args.content.sources())?;
    match &args.ban {
        Some(wanted) => {
            args.lab.ask(|runner| Bans::play(runner, &study, wanted, args.runs, &args.metrics))?;
        }
        None => {
            args.lab.ask(|runner| Sweep::play(runner, &study, args.vary, args.runs, &args.metrics))?;
        }
    }
    Ok(())
}
