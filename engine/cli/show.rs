//! `gloaming show`: the final value at an address, and each place that shaped it.

use crate::{
    options::{ContentArgs, ReportArgs},
    output::{self, CommandResult},
    select,
};
use defs::{Library, printable};

const EXAMPLES: &str = "Examples:
  # Which packs changed it?
  gloaming show night:bat.hp --mod mods/frost
  # Every field, as one mode has it
  gloaming show night:bat --mode night:long";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A definition or a field, as in night:bat.hp or night:magic_knife.levels.5.damage
    #[arg(value_parser = |address: &str| defs::check_address(address).map(|()| address.to_owned()))]
    address: String,
    /// Show it as this mode has it
    #[arg(long)]
    mode: Option<String>,
    #[command(flatten)]
    content: ContentArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> CommandResult {
    let mut sources = select::mode(args.content.sources(), &args.address);
    if let Some(mode) = &args.mode {
        sources = select::mode(sources, mode);
    }
    let (shown, found) = Library::open(&sources).show(args.mode.as_deref(), &args.address);
    let outcome = output::diagnostics(&found);
    match shown {
        Some(shown) if args.report.json => output::json(&shown),
        None if args.report.json => {
            output::json(&serde_json::json!({ "diagnostics": found.iter().collect::<Vec<_>>() }))
        }
        Some(shown) => {
            let value = serde_json::to_string_pretty(&shown.value).expect("values have only string keys");
            for line in format!("{} = {value}", args.address).lines() {
                output::line(printable(line));
            }
            for source in &shown.sources {
                let pack = source.pack.as_deref().unwrap_or("command line");
                output::line(format!("  {pack}  {source}  {}", printable(source.excerpt().trim())));
            }
            if shown.sources.is_empty() {
                output::line("  by default");
            }
        }
        None => {}
    }
    outcome
}
