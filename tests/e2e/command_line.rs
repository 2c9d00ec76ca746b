//! What every command has in common: help, colour, and where its output goes.

use crate::support::Sandbox;
use std::process::Stdio;

#[test]
fn it_names_its_version_and_completes_its_commands() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["--version"]).exits(0).stdout, concat!("gloaming ", env!("CARGO_PKG_VERSION"), "\n"));
    assert!(sandbox.run(&["bench", "horde", "--help"]).exits(0).stdout.contains("\n  gloaming bench horde "));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = sandbox.run(&["completions", shell]).exits(0).stdout;
        assert!(script.contains("sweep") && script.contains("bot-level"), "{shell}");
    }
}

#[test]
fn what_goes_to_a_pipe_has_no_colour_unless_that_is_forced() {
    let sandbox = Sandbox::new();
    sandbox.pack("root/content/typo", "", r#"[Enemy(id: "wolf", sped: 3)]"#);
    for args in [&["check"][..], &["--help"], &["chekc"]] {
        let coloured = |variables: &[(&str, &str)]| {
            let mut command = sandbox.command();
            command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().copied());
            let output = command.args(args).output().unwrap();
            [output.stdout, output.stderr].concat().contains(&0x1b)
        };
        let (forced, refused) = (("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1"));
        assert_eq!(
            [coloured(&[]), coloured(&[forced]), coloured(&[forced, refused])],
            [false, true, false],
            "{args:?}"
        );
    }
}

#[test]
fn a_reader_that_has_gone_away_is_no_error() {
    let sandbox = Sandbox::new();
    let defs = r#"[Mode(id: "it", map: "map", script: "rules.luau"), Map(id: "map", size: (99, 99))]"#;
    sandbox.pack("root/content/game", "", defs);
    sandbox.write("root/content/game/rules.luau", "return { start = function() print('hello') end }");
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for line in ["--help", "completions zsh", "check", "show game:it", "test", "sim game:it --seconds 1 --json"] {
        let status = sandbox.command().args(line.split(' ')).stdout(closed()).stderr(closed()).status().unwrap();
        assert!(status.success(), "{line}: {status}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_meets_a_full_disk_fails_the_command() {
    let (sandbox, full) = (Sandbox::new(), std::fs::File::create("/dev/full").unwrap());
    sandbox.pack("root/content/game", "", "[]");
    let output = sandbox.command().args(["check", "--json"]).stdout(full).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("No space left"));
}
