//! `gloaming compare`: what a change does.

use super::{LabArgs, runs};
use crate::{
    options::{self, ContentArgs},
    output::CommandResult,
};
use lab::CompareResult;
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  # What does this number do?
  gloaming compare night:classic --set night:wolf.damage=30
  # What does this mod do?
  gloaming compare night:classic --mod mods/frost --runs 400";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many matches on each side
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = runs())]
    runs: u32,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    change: ContentArgs,
    /// Like --mod, but for both sides
    #[arg(long = "base-mod", value_name = "PATH", value_parser = options::existing())]
    base_mods: Vec<PathBuf>,
    /// Like --set, but for both sides
    #[arg(long = "base-set", value_name = "ADDRESS=VALUE", value_parser = options::set)]
    base_sets: Vec<String>,
}

pub fn run(args: Args) -> CommandResult {
    let mut content = ContentArgs { mods: args.base_mods, sets: args.base_sets };
    let base = args.lab.study(content.sources())?;
    content.mods.extend(args.change.mods);
    content.sets.extend(args.change.sets);
    let changed = args.lab.study(content.sources())?;
    args.lab.ask(|runner| CompareResult::play(runner, &base, &changed, args.runs))?;
    Ok(())
}
