//! The manual's examples, followed as a reader would.

use crate::support::Sandbox;
use std::{fs, path::Path};

/// Writes each block whose first line is a comment that names a file, and runs each `gloaming` line of an `sh` block.
/// Returns how many Lua tests passed in the last `gloaming test`.
fn follow(page: &str) -> u64 {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page)).unwrap();
    let (sandbox, mut passed) = (Sandbox::new(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        let mut lines = block.lines();
        match lines.next().unwrap() {
            "ron" | "lua" => {
                let name = lines.next().and_then(|line| line.strip_prefix("// ").or(line.strip_prefix("-- ")));
                sandbox
                    .write(name.expect("an example begins with its file's name"), lines.collect::<Vec<_>>().join("\n"));
            }
            "sh" => {
                for line in lines {
                    match line.split('#').next().unwrap().split_whitespace().collect::<Vec<_>>()[..] {
                        ["gloaming", "play", ref rest @ ..] => {
                            _ = sandbox.run(&[&["sim", "--seconds", "60"], rest].concat()).exits(0)
                        }
                        ["gloaming", "check", pack] => assert_eq!(sandbox.run(&["check", pack]).exits(0).stderr, ""),
                        ["gloaming", "test", pack] => {
                            passed = sandbox.run(&["test", pack, "--json"]).exits(0).json()["passed"].as_u64().unwrap()
                        }
                        ["gloaming", ref rest @ ..] => _ = sandbox.run(rest).exits(0),
                        _ => panic!("`{line}` is not a command that this test can follow"),
                    }
                }
            }
            _ => {}
        }
    }
    passed
}

#[test]
fn the_tutorial() {
    assert_eq!(follow("modding.md"), 2);
}

#[test]
fn the_recipes() {
    assert_eq!(follow("recipes.md"), 8);
}
