//! The command line. Each subcommand is a module with its `Args` and a `run`.

mod bench;
mod check;
mod options;
mod output;
mod play;
mod show;
mod simulate;
mod test;

use clap::{Parser, Subcommand};
use output::Outcome;
use std::process::ExitCode;

/// An engine for top-down action games in which a game is just a mod.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// With none, opens the hall
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    content: options::ContentArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Go straight into a match
    Play(play::Args),
    /// List every error and warning in the packs
    Check(check::Args),
    /// Print a value, and each place that shaped it
    Show(show::Args),
    /// Run the Lua tests of packs
    Test(test::Args),
    /// Play matches with bots, and report how they went
    Sim(simulate::Args),
    /// Time the engine on a standard workload
    #[command(subcommand)]
    Bench(bench::Args),
}

fn run(cli: Cli) -> Outcome {
    let Some(command) = cli.command else { return play::hall(&cli.content) };
    match command {
        Command::Play(args) => play::run(args),
        Command::Check(args) => check::run(args),
        Command::Show(args) => show::run(args),
        Command::Test(args) => test::run(args),
        Command::Sim(args) => simulate::run(args),
        Command::Bench(args) => bench::run(args),
    }
}

fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(output::Failure::report, |()| ExitCode::SUCCESS)
}
