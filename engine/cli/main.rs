//! The command line. Each subcommand is a module with its `Args` and a `run`.

mod balance;
mod bench;
mod bundled;
mod check;
mod completions;
mod new;
mod options;
mod output;
mod pack;
mod play;
mod replay;
mod select;
mod show;
mod test;

use clap::{CommandFactory, Parser, Subcommand};
use output::CommandResult;
use std::process::ExitCode;

const EXAMPLES: &str = "Examples:
  # Open the hall, with a card for every game
  gloaming
  # Make a mod, and play it. Save a file of it, and the match changes
  gloaming new frost --for night
  gloaming play night:classic --mod frost
  # Ask bots what it did to the balance
  gloaming compare night:classic --mod frost

Environment:
  GLOAMING_HOME  The folder of saves, replays and your mods, in place of the system's
  GLOAMING_ROOT  The folder that holds content/ and scripts/
  NO_COLOR       No colour, even on a terminal

Exit status:
  0    Success
  1    Faulty content, a script error or a failed check
  2    Wrong usage
  130  Ctrl-C cut a batch of matches short. Those that had finished are reported";

/// An engine for top-down action games in which a game is just a mod.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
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
    /// Make a small working mod or game, with a test and editor settings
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
    /// Print a script that lets a shell complete these commands
    Completions(completions::Args),
}

fn run(cli: Cli) -> CommandResult {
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
        Command::Completions(args) => completions::run(args, Cli::command()),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files that examples name are not here, so this takes paths as they come.
    fn lenient(command: clap::Command) -> clap::Command {
        let path = clap::builder::ValueParser::path_buf();
        let any_path = |arg: clap::Arg| {
            let takes_path = arg.get_value_parser().type_id() == path.type_id();
            if takes_path { arg.value_parser(path.clone()) } else { arg }
        };
        command.mut_args(any_path).mut_subcommands(lenient)
    }

    fn assert_examples_parse(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  gloaming")).collect();
        assert!(examples.iter().any(|line| line.contains(command.get_name())), "{command} has no example");
        for line in examples {
            let words = line.split_whitespace().take_while(|word| !word.starts_with('>'));
            lenient(Cli::command()).try_get_matches_from(words).unwrap_or_else(|error| panic!("{line}: {error}"));
        }
        for subcommand in command.get_subcommands() {
            assert_examples_parse(subcommand);
        }
    }

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        assert_examples_parse(&Cli::command());
    }
}
