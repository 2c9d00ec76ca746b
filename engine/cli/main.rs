//! The command line. Each subcommand is a module with its `Args` and a `run`.

mod balance;
mod bench;
mod check;
mod new;
mod options;
mod output;
mod pack;
mod play;
mod replay;
mod show;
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
    /// Watch a recorded match, or check it
    Replay(replay::Args),
    /// Make a small working mod, with a test and editor settings
    New(new::Args),
    /// List every error and warning in the packs
    Check(check::Args),
    /// Print a value, and each place that shaped it
    Show(show::Args),
    /// Run the Lua tests of packs
    Test(test::Args),
    /// Check a pack, and zip it for sharing
    Pack(pack::Args),
    /// Play matches with bots, and report how they went
    Sim(balance::simulate::Args),
    /// Play the same seeds with and without --mod and --set, and report what they change
    Compare(balance::compare::Args),
    /// Play over a range of values, or without each thing in turn
    Sweep(balance::sweep::Args),
    /// Search for the values that meet a target, and write them as a mod
    Tune(balance::tune::Args),
    /// Merge and show saved results of sim
    Report(balance::report::Args),
    /// Time the engine on a standard workload
    #[command(subcommand)]
    Bench(bench::Args),
}

fn run(cli: Cli) -> Outcome {
    let Some(command) = cli.command else { return play::hall(&cli.content) };
    match command {
        Command::Play(args) => play::run(args),
        Command::Replay(args) => replay::run(args),
        Command::New(args) => new::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Check(args) => check::run(args),
        Command::Show(args) => show::run(args),
        Command::Test(args) => test::run(args),
        Command::Sim(args) => balance::simulate::run(args),
        Command::Compare(args) => balance::compare::run(args),
        Command::Sweep(args) => balance::sweep::run(args),
        Command::Tune(args) => balance::tune::run(args),
        Command::Report(args) => balance::report::run(args),
        Command::Bench(args) => bench::run(args),
    }
}

fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(output::Failure::report, |()| ExitCode::SUCCESS)
}
