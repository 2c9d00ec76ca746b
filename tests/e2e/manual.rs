//! The manual's examples, followed as a reader would.

use crate::support::Sandbox;
use std::{fs, path::Path};
use walkdir::WalkDir;

/// Writes each block whose first line is a comment that names a file, and runs each line of an `sh` block.
/// A command that would open a window is checked or simulated instead.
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
                        ["cp", from, to] => _ = fs::copy(sandbox.path(from), sandbox.path(to)).unwrap(),
                        ["gloaming", "check" | "--mod", pack] => {
                            assert_eq!(sandbox.run(&["check", pack]).exits(0).stderr, "")
                        }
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
fn the_game_of_your_own() {
    assert_eq!(follow("game.md"), 4);
}

#[test]
fn the_maps() {
    assert_eq!(follow("maps.md"), 1);
}

#[test]
fn the_links() {
    assert_eq!(follow("navigation.md"), 1);
}

#[test]
fn the_recipes() {
    assert_eq!(follow("recipes.md"), 8);
}

#[test]
fn the_game_of_several_maps() {
    assert_eq!(follow("travel.md"), 1);
}

#[test]
fn the_guest_book() {
    assert_eq!(follow("text.md"), 1);
}

/// The anchors that GitHub gives the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    headings
        .map(|it| it.replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), ""))
        .collect()
}

#[test]
fn the_dark_cellar() {
    assert_eq!(follow("light.md"), 0);
}

#[test]
fn every_link_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["README.md", "CHANGELOG.md", "docs", "content", "scripts"].map(|it| WalkDir::new(root.join(it)));
    let pages = files.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let (mut links, mut broken) = (0, Vec::new());
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if path.is_empty() { page.clone() } else { page.parent().unwrap().join(path) };
            links += 1;
            if !file.exists() || !anchor.is_empty() && !anchors(&file).iter().any(|it| it == anchor) {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(links > 100 && broken.is_empty(), "of {links}: {broken:#?}");
}
