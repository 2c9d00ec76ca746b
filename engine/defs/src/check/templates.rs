//! Warns of placeholders, plurals and tags that would not be shown as their author meant.

use super::translations::text_nodes;
use crate::{
    common::{Reporter, qualify},
    merge::Drafts,
    parse::Node,
    types::{Choice, PLURAL_CATEGORIES, Part, Plurals, Selector, Template},
};
use std::collections::BTreeSet;

/// A plural needs the form of every whole number below this. Rarer forms, such as that of a million, may be left out.
const USUAL_NUMBERS: u32 = 120;

/// Reading this many bytes of a text counts as reading one value.
const BYTES_PER_VALUE: usize = 16;

/// Checks each language of each text, by itself and against the English.
pub fn lint_templates(drafts: &Drafts, reporter: &Reporter) {
    for draft in drafts.all.values().filter(|draft| draft.is_live()).take_while(|_| !reporter.halted()) {
        let linter = Linter { drafts, pack: draft.span.pack(), reporter };
        for text in text_nodes(draft) {
            linter.text(text, None);
        }
        if draft.kind_span.text() == "Effect"
            && let Some(words) = draft.node.get("text").and_then(|text| text.get("words"))
        {
            linter.text(words, Some("amount"));
        }
    }
}

/// One language of a text.
struct Wording<'a> {
    tag: &'a str,
    node: &'a Node,
    template: Template<'a>,
}

impl<'a> Wording<'a> {
    /// The names whose values it shows. Other things in braces are taken to be words.
    fn shown_names(&self) -> BTreeSet<&'a str> {
        let names = self.template.all_parts().into_iter().filter_map(|part| match part {
            Part::Placeholder(name) => Some(*name),
            Part::Choice(choice) if choice.selector != Selector::Select => Some(choice.name),
            _ => None,
        });
        names.filter(|name| is_placeholder_name(name.trim())).collect()
    }

    fn has_placeholder(&self, name: &str) -> bool {
        self.template.all_parts().iter().any(|part| match part {
            Part::Placeholder(own) => *own == name,
            Part::Choice(choice) => choice.name == name && choice.source.contains('#'),
            _ => false,
        })
    }
}

fn is_placeholder_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

struct Linter<'a> {
    drafts: &'a Drafts,
    /// The pack of an icon whose id names none.
    pack: &'a str,
    reporter: &'a Reporter,
}

impl Linter<'_> {
    /// `only_name` is the one value that the text is given, where that is known.
    fn text(&self, text: &Node, only_name: Option<&str>) {
        let by_language = text.entries().map(|(tag, entry)| (&**tag, &entry.value)).chain([("en", text)]);
        let written: Vec<_> = by_language.filter_map(|(tag, node)| Some((tag, node, node.text()?))).collect();
        if !written.iter().any(|(.., words)| words.contains(['{', '['])) {
            return;
        }
        self.reporter.charge(written.iter().map(|(.., words)| words.len() / BYTES_PER_VALUE).sum(), &text.span);
        let parsed =
            written.into_iter().map(|(tag, node, words)| Wording { tag, node, template: Template::markup(words) });
        let wordings: Vec<_> = parsed.collect();
        for wording in &wordings {
            self.syntax(wording);
        }

        let sound = || wordings.iter().filter(|wording| wording.template.mistake.is_none());
        if let Some(name) = only_name {
            for wording in sound() {
                self.unknown_names(wording, &[name].into(), "has no value here");
            }
        } else if let Some(original) = wordings.iter().find(|wording| wording.tag == "en").or(wordings.first())
            && original.template.mistake.is_none()
        {
            let names = original.shown_names();
            for wording in sound() {
                self.reporter.charge(names.len(), &text.span);
                if !self.unknown_names(wording, &names, &format!("is not in the `{}` text", original.tag)) {
                    self.missing_name(wording, original, &names);
                }
            }
        }
    }

    /// Warns of the first name in `wording` that is not `known`, and returns whether there is one.
    fn unknown_names(&self, wording: &Wording, known: &BTreeSet<&str>, complaint: &str) -> bool {
        let Some(name) = wording.shown_names().into_iter().find(|name| !known.contains(name)) else { return false };
        let warning = wording.node.span.warning(format!("the placeholder `{{{name:.40}}}` {complaint}"));
        self.reporter.add(warning.suggest(name, known.iter().copied()));
        true
    }

    /// Warns if `wording` leaves out a value that `original` shows. A plural that shows no number may be left out.
    fn missing_name(&self, wording: &Wording, original: &Wording, names: &BTreeSet<&str>) {
        let own = wording.shown_names();
        if let Some(name) = names.difference(&own).take(8).find(|name| original.has_placeholder(name)) {
            self.warn(wording, format!("this translation leaves out the placeholder `{{{name:.40}}}`"));
        }
    }

    fn syntax(&self, wording: &Wording) {
        if let Some(mistake) = &wording.template.mistake {
            self.warn(wording, format!("part of this text is shown as it is written, since {mistake:.200}"));
        }
        for part in wording.template.all_parts().into_iter().take_while(|_| !self.reporter.halted()) {
            match part {
                Part::Choice(choice) if choice.selector != Selector::Select => self.plural(wording, choice),
                Part::Icon(name) => self.icon(wording, name),
                _ => {}
            }
        }
    }

    fn plural(&self, wording: &Wording, choice: &Choice) {
        self.reporter.charge(USUAL_NUMBERS as usize, &wording.node.span);
        let keywords: BTreeSet<_> = choice.forms.iter().map(|(keyword, _)| *keyword).collect();
        let categories = PLURAL_CATEGORIES.map(|(keyword, _)| keyword);
        let is_exact = |keyword: &str| keyword.strip_prefix('=').is_some_and(|number| number.parse::<f64>().is_ok());
        if let Some(wrong) = keywords.iter().find(|keyword| !categories.contains(keyword) && !is_exact(keyword)) {
            let warning = wording.node.span.warning(format!("`{wrong:.40}` is not a form of a plural"));
            return self.reporter.add(warning.choices(wrong, &categories));
        }
        let plurals = Plurals::of(wording.tag, choice.selector == Selector::Ordinal);
        let mut forms = (0..USUAL_NUMBERS).map(|number| (number, plurals.form(&number.to_string())));
        let lacks =
            |(number, form): &(u32, &str)| !keywords.contains(form) && !keywords.contains(&*format!("={number}"));
        if let Some((number, form)) = forms.find(lacks) {
            self.warn(wording, format!("this plural has no form `{form}`, which `{}` uses for {number}", wording.tag));
        }
    }

    fn icon(&self, wording: &Wording, name: &str) {
        let id = qualify(self.pack, name);
        if !self.drafts.all.get(&*id).is_some_and(|draft| draft.is_live() && draft.kind_span.text() == "Sprite") {
            let warning = wording.node.span.warning(format!("there is no sprite `{id:.80}` for this icon"));
            self.reporter.add(self.drafts.suggest_id(&id, warning));
        }
    }

    fn warn(&self, wording: &Wording, message: String) {
        self.reporter.add(wording.node.span.warning(message));
    }
}
