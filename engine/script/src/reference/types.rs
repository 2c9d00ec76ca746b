//! Reading `gloaming.d.luau`, in which each member is indented once, under its `---` comment.

use super::table;
use sim::Handler;

const SOURCE: &str = include_str!("../../../../scripts/gloaming.d.luau");

/// The comments in the source at which the pages for screens and for tests begin.
const PAGE_BREAKS: [&str; 2] = ["\n-- Screens.", "\n-- Tests."];

/// A type, a global, or a member of a type.
#[derive(Default)]
pub struct Item {
    pub name: String,
    pub is_global: bool,
    /// All that follows the name on its line.
    rest: String,
    doc: String,
    pub members: Vec<Item>,
}

/// Every type and global.
pub fn all() -> Vec<Item> {
    items(SOURCE)
}

fn items(source: &str) -> Vec<Item> {
    let mut items = Vec::<Item>::new();
    let mut doc = Vec::new();
    // A member that spans several lines is first joined into one.
    let unwrapped = source
        .replace('\r', "")
        .replace("(\n\t\t", "(")
        .replace("\n\t\t", " ")
        .replace("\n\t)", ")")
        .replace("\n\t}", " }");
    for line in unwrapped.lines() {
        if let Some(words) = line.trim_start().strip_prefix("--- ") {
            doc.push(words);
            continue;
        }
        let start =
            ["export type ", "declare function ", "declare ", "\t"].into_iter().find(|start| line.starts_with(start));
        let Some(start) = start else { continue };
        let text = line[start.len()..].trim_end_matches(',');
        let (name, rest) = text.split_at(text.find([':', ' ', '(']).unwrap());
        let item = Item {
            name: name.into(),
            is_global: start.starts_with("declare"),
            rest: rest.into(),
            doc: std::mem::take(&mut doc).join(" "),
            members: Vec::new(),
        };
        if start == "\t" {
            let parent = items.last_mut().unwrap();
            parent.members.push(item);
        } else {
            items.push(item);
        }
    }
    items
}

/// The pages for rules, screens and tests.
pub fn pages() -> [String; 3] {
    let [screens, tests] = PAGE_BREAKS.map(|mark| SOURCE.find(mark).unwrap());
    let handlers = Handler::ALL.iter().zip(Handler::MEANINGS);
    let handlers = handlers.map(|((_, name), (arguments, when))| [format!("`{name}{arguments}`"), when.to_string()]);
    [
        format!(
            "# The script API\n\nDistances are pixels, times seconds and angles radians. [Scripts](../scripts.md) has the ideas \
            behind it.\n\n## Handlers\n\nWhat is told to a carrier, an attacker or a victim is then told to all that it carries.\n{}{}",
            table(["Handler", "Called when"], handlers),
            render(&SOURCE[..screens])
        ),
        format!(
            "# The API of screens\n\nOnly screens have `app`, `text` and `markup`. [Screens](../screens.md) has the ideas behind them.\n{}",
            render(&SOURCE[screens..tests])
        ),
        format!(
            "# The API of tests\n\nOnly `*.test.luau` files have `test`, beside [all that rules have](api.md).\n{}",
            render(&SOURCE[tests..])
        ),
    ]
}

fn render(source: &str) -> String {
    let (long, short): (Vec<_>, Vec<_>) = items(source).into_iter().partition(|item| !item.members.is_empty());
    let section = |item: &Item| {
        let parent = item.rest.strip_prefix(" = ").and_then(|rest| rest.strip_suffix(" & {"));
        let about =
            format!("{} {}", item.doc, parent.map(|parent| format!("It has all of `{parent}`.")).unwrap_or_default());
        let about = if about.trim().is_empty() { String::new() } else { format!("\n{}\n", about.trim()) };
        format!("\n## {}\n{about}{}", item.name, rows(&item.members))
    };
    format!("{}\n## Globals and other types\n{}", long.iter().map(section).collect::<String>(), rows(&short))
}

/// A table of `items`. Neighbours that have no doc comment share a row.
fn rows(items: &[Item]) -> String {
    let row = |group: &[Item]| [group.iter().map(spelling).collect::<Vec<_>>().join(", "), group[0].doc.clone()];
    table(["Name", "Meaning"], items.chunk_by(|a, b| a.doc.is_empty() && b.doc.is_empty()).map(row))
}

/// An item as a script would use it: `hp: number`, `:hurt(amount: number) -> number` or `spawn(id: Id) -> Entity`.
fn spelling(Item { name, rest, .. }: &Item) -> String {
    let is_function = |text: &&str| text.starts_with(['(', '<']) && !text.starts_with("((") && text.contains("->");
    let Some(function) = rest.strip_prefix(": ").filter(is_function) else { return format!("`{name}{rest}`") };
    let function = function.trim_end_matches(" -> ()");
    match function.strip_prefix("(self: ") {
        Some(method) => {
            format!("`:{name}({}`", method.trim_start_matches(char::is_alphabetic).trim_start_matches(", "))
        }
        None => format!("`{name}{function}`"),
    }
}
