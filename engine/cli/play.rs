//! `gloaming` and `gloaming play`: the game in a window.

use crate::{
    options::{self, ContentArgs, MatchArgs},
    output::{self, CommandResult},
    select,
};
use defs::{Library, Sources};
use runtime::{App, Launch};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  # Try a mod. Save a file of it, and the match changes
  gloaming play night:classic --mod mods/frost
  # Watch the match that `sim` plays on seed 7
  gloaming play arena:hunt --bot --fresh --seed 7";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The mode, such as night:classic
    mode: String,
    /// Let a bot take the player's seat
    #[arg(long)]
    bot: bool,
    /// Play as the lab does: with no saved data, and none of your own mods unless named
    #[arg(long)]
    fresh: bool,
    /// Record the match here, with all the content that it uses
    #[arg(long, value_name = "FILE", value_parser = options::new_file())]
    record: Option<PathBuf>,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    content: ContentArgs,
}

pub fn hall(content: &ContentArgs) -> CommandResult {
    open(Launch { sources: content.sources(), home: defs::home(), ..Launch::default() })
}

pub fn run(args: Args) -> CommandResult {
    let sources = Sources { user_mods_off: args.fresh, ..select::mode(args.content.sources(), &args.mode) };
    let loaded = Library::open(&sources).load(None);
    // A mode that is missing because its pack is broken is the pack's fault, not the command line's.
    let setup = args
        .game
        .setup(&loaded.content, &args.mode, 0)
        .map_err(|usage| output::diagnostics(&loaded.diagnostics).err().unwrap_or(usage))?;
    let start = Some(if args.bot { setup.with_bots() } else { setup });
    let home = defs::home().filter(|_| !args.fresh);
    open(Launch { sources, home, start, seed: args.game.seed, language: None, record: args.record })
}

fn open(launch: Launch) -> CommandResult {
    show(|| App::new(launch).map_err(|errors| output::diagnostics(&errors)))
}

/// Shows the app that `start` makes. If it makes none, the command ends with the outcome that it gives instead.
pub fn show(start: impl FnOnce() -> Result<App, CommandResult> + Send) -> CommandResult {
    let run = || match window::run(start) {
        Ok(shown) => shown.map_err(output::error),
        Err(outcome) => outcome,
    };
    match defs::home() {
        Some(home) => runtime::crash::guard(&home, run),
        None => run(),
    }
}
