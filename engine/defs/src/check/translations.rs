//! Warns of texts that lack a translation.

use crate::{common::Reporter, merge::Drafts, packs::BuildPlan, parse::Node};
use std::collections::{BTreeMap, BTreeSet};

/// The fields that hold words for players in a definition of any kind.
const TEXT_FIELDS: [&str; 3] = ["name", "description", "text"];

/// Warns of each text that lacks a language of its pack's `name`, or if it is translated, of its pack's other texts.
pub fn lint_translations(drafts: &Drafts, plan: &BuildPlan, reporter: &Reporter) {
    let mut packs: BTreeMap<&str, Vec<(&Node, BTreeSet<&str>)>> = BTreeMap::new();
    for draft in drafts.all.values().filter(|draft| draft.is_live()) {
        let pack = draft.span.pack();
        let own = |node: &&Node| node.origin().is_some_and(|first| first.pack() == pack);
        let has_words = |field: &&str| *field != "text" || draft.kind_span.text() == "Text";
        for text in TEXT_FIELDS.into_iter().filter(has_words).filter_map(|field| draft.node.get(field)).filter(own) {
            // What another pack adds is that pack's affair.
            let was_plain = text.origin().is_some_and(|first| first.text().starts_with('"'));
            let written =
                text.entries().filter(|(_, entry)| !was_plain && entry.key.pack() == pack).map(|(tag, _)| &**tag);
            packs.entry(pack).or_default().push((text, written.collect()));
        }
    }
    for (pack, texts) in &packs {
        let name = plan.pack(pack).map(|pack| &pack.manifest.name.0);
        let promised: BTreeSet<&str> = name.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect();
        let used = texts.iter().flat_map(|(_, written)| written).chain(&promised).copied().collect();
        for (text, written) in texts.iter().take_while(|_| !reporter.halted()) {
            let languages = if written.is_empty() { &promised } else { &used };
            reporter.charge(languages.len(), &text.span);
            let has = |tag: &str| text.get(tag).is_some() || tag == "en" && text.text().is_some();
            let missing: Vec<_> = languages.iter().filter(|tag| !has(tag)).take(8).copied().collect();
            if !missing.is_empty() {
                let span = text.history().find(|span| **span.pack() == **pack).unwrap_or(&text.span);
                let warning = span.warning(format!("this text has no translation into `{}`", missing.join("`, `")));
                reporter.add(warning.help(format!("`{pack}` has other texts in that language")));
            }
        }
    }
}
