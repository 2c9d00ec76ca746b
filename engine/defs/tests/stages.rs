//! Each stage of loading imports only from the stages before it, and names the stage that it imports from.

use std::{fs, path::Path};
use walkdir::WalkDir;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// The stages, in the order in which `lib.rs` declares them.
fn stages() -> Vec<String> {
    let root = fs::read_to_string(Path::new(CRATE).join("src/lib.rs")).unwrap();
    root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).map(String::from).collect()
}

/// The first name of each path in `source` that starts at the crate's root. `use crate::{a::B, c::{D, E}}` gives `a`
/// and `c`. `depth` is how many `super::` lead from this file to the root.
fn root_names(source: &str, depth: usize) -> Vec<String> {
    let lines: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join("\n").replace(&"super::".repeat(depth), "crate::");
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut open_braces = 0;
        if !path.starts_with('{') {
            names.push(first_word(path));
            continue;
        }
        for (offset, letter) in path.char_indices() {
            match letter {
                '{' => open_braces += 1,
                '}' => open_braces -= 1,
                _ => {}
            }
            if open_braces == 0 {
                break;
            }
            if open_braces == 1 && matches!(letter, '{' | ',') {
                names.push(first_word(&path[offset + 1..]));
            }
        }
    }
    // A trailing comma is followed by no name.
    names.retain(|name| !name.is_empty());
    names
}

fn first_word(code: &str) -> String {
    code.trim_start().chars().take_while(|&letter| letter.is_alphanumeric() || matches!(letter, '_' | '*')).collect()
}

#[test]
fn no_stage_imports_from_a_later_one() {
    let stages = stages();
    assert!(stages.len() > 1, "lib.rs declares no stages");
    let mut wrong = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        for entry in WalkDir::new(Path::new(CRATE).join("src").join(stage)) {
            let entry = entry.unwrap();
            if entry.path().extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let depth = if entry.file_name() == "mod.rs" { entry.depth() } else { entry.depth() + 1 };
            for name in root_names(&fs::read_to_string(entry.path()).unwrap(), depth) {
                if !stages[..=index].contains(&name) {
                    wrong.push(format!("{} uses `crate::{name}`", entry.path().display()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "a stage may only name itself and earlier stages:\n{}", wrong.join("\n"));
}

#[test]
fn imports_are_found_however_they_are_written() {
    let source =
        "use crate::{\n    a::B,\n    c::{D, E},\n};\n/// [`crate::Doc`]\nuse super::super::f;\ncrate::G::new()";
    assert_eq!(root_names(source, 2), ["a", "c", "f", "G"]);
}
