//! Warns of texts that lack a translation.

use crate::{
    common::Reporter,
    merge::{Draft, Drafts},
    packs::BuildPlan,
    parse::Node,
};
use std::collections::{BTreeMap, BTreeSet};

/// The fields that hold words for players. Only the kind `Text` has the last.
const TEXT_FIELDS: [&str; 3] = ["name", "description", "text"];

/// A warning lists this many missing languages at most.
const MOST_LISTED: usize = 8;

/// A text that a pack wrote.
struct PackText<'a> {
    node: &'a Node,
    /// The languages that the pack itself gave it. A plain string has none.
    languages: BTreeSet<&'a str>,
}

/// Warns of each text that lacks a language which its pack uses.
///
/// Every text needs the languages of the `name` in its pack's manifest. A text that is written by language also needs
/// those of the pack's other texts.
pub fn lint_translations(drafts: &Drafts, plan: &BuildPlan, reporter: &Reporter) {
    for (pack, texts) in texts_by_pack(drafts) {
        let mut promised = BTreeSet::new();
        if let Some(pack) = plan.pack(pack) {
            promised.extend(pack.manifest.name.0.keys().map(String::as_str));
        }
        let mut used = promised.clone();
        for text in &texts {
            used.extend(&text.languages);
        }
        for text in texts.iter().take_while(|_| !reporter.halted()) {
            let needed = if text.languages.is_empty() { &promised } else { &used };
            warn_of_missing(text.node, needed, pack, reporter);
        }
    }
}

/// The fields of `draft` that hold words for players.
pub(super) fn text_nodes(draft: &Draft) -> impl Iterator<Item = &Node> {
    let fields = TEXT_FIELDS.into_iter().filter(|&field| field != "text" || draft.kind_span.text() == "Text");
    fields.filter_map(|field| draft.node.get(field))
}

/// The texts of live definitions, leaving out those that another pack wrote first.
fn texts_by_pack(drafts: &Drafts) -> BTreeMap<&str, Vec<PackText<'_>>> {
    let mut packs: BTreeMap<&str, Vec<PackText>> = BTreeMap::new();
    for draft in drafts.all.values().filter(|draft| draft.is_live()) {
        let pack = draft.span.pack();
        for node in text_nodes(draft) {
            let Some(origin) = node.origin().filter(|origin| origin.pack() == pack) else { continue };
            // Languages that another pack adds don't count, so that translating a pack puts no demands on it.
            let mut languages = BTreeSet::new();
            let was_plain_string = origin.text().starts_with('"');
            for (tag, entry) in node.entries() {
                if !was_plain_string && entry.key.pack() == pack {
                    languages.insert(tag.as_ref());
                }
            }
            packs.entry(pack).or_default().push(PackText { node, languages });
        }
    }
    packs
}

fn warn_of_missing(text: &Node, needed: &BTreeSet<&str>, pack: &str, reporter: &Reporter) {
    reporter.charge(needed.len(), &text.span);
    let missing: Vec<_> = needed.iter().copied().filter(|tag| !has_language(text, tag)).take(MOST_LISTED).collect();
    if missing.is_empty() {
        return;
    }
    let span = text.history().find(|span| span.pack().as_ref() == pack).unwrap_or(&text.span);
    let warning = span.warning(format!("this text has no translation into `{}`", missing.join("`, `")));
    reporter.add(warning.help(format!("`{pack}` has other texts in that language")));
}

/// Whether `text` is given in the language `tag`. A plain string is English.
fn has_language(text: &Node, tag: &str) -> bool {
    text.get(tag).is_some() || (tag == "en" && text.text().is_some())
}
