//! `gloaming completions`: a script that teaches a shell the commands and their options.

use crate::output::{self, CommandResult};
use clap_complete::Shell;

const EXAMPLES: &str = "Examples:
  # Bash
  gloaming completions bash > ~/.local/share/bash-completion/completions/gloaming
  # Zsh, into a folder that is in $fpath
  gloaming completions zsh > ~/.zfunc/_gloaming
  # Fish
  gloaming completions fish > ~/.config/fish/completions/gloaming.fish
  # PowerShell
  gloaming completions powershell >> $PROFILE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> CommandResult {
    // It is not written straight to stdout, where a closed pipe would make the generator panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_BIN_NAME"), &mut script);
    output::line(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}
