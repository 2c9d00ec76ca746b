//! `gloaming bench`: the peers' workloads through the real engine. Each prints the peers' JSON line.

mod horde;
mod paths;

use crate::output::CommandResult;

const EXAMPLES: &str = "Examples:
  # The time of a tick with 10,000 enemies
  gloaming bench horde 10000";

#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Args {
    /// Time a horde that marches, jostles and is shot at
    Horde(horde::Args),
    /// Time and check the planner on a Moving AI benchmark
    Paths(paths::Args),
}

pub fn run(args: Args) -> CommandResult {
    match args {
        Args::Horde(args) => horde::run(args),
        Args::Paths(args) => paths::run(args),
    }
}
