//! Tests that generate the pages of `docs/reference`, and check that the Luau types describe the real API.

mod kinds;
mod names;
mod types;

use std::{env, fs, path::Path};

const NOTE: &str = "<!-- Made from the sources by `GLOAMING_BLESS=1 cargo test reference`. -->";

#[test]
fn the_reference_pages_are_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference");
    let [api, screens, tests] = types::pages();
    for (name, page) in [("api", api), ("screens", screens), ("tests", tests), ("kinds", kinds::page())] {
        let path = folder.join(format!("{name}.md"));
        let page = format!("{NOTE}\n{page}");
        if env::var_os("GLOAMING_BLESS").is_some() {
            fs::write(&path, &page).unwrap();
        }
        let current = fs::read_to_string(&path).unwrap().replace('\r', "") == page;
        assert!(current, "docs/reference/{name}.md is stale: run `GLOAMING_BLESS=1 cargo test reference`");
    }
}

/// A Markdown table.
fn table<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|cell| cell.trim().replace('|', "\\|").replace('\n', " ")).join(" | "))
    };
    let rows: String = rows.into_iter().map(line).collect();
    format!("\n{}|{}\n{rows}", line(heads.map(String::from)), "---|".repeat(N))
}
