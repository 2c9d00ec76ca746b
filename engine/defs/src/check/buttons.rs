//! Warns of actions that come with the same button.

use crate::{
    common::{Reporter, Span},
    merge::Drafts,
    packs::BASE,
    types::{
        Content,
        kinds::{ActionDef, Button},
    },
};
use std::collections::BTreeMap;

/// An action is compared with this many others on its button at most, so that the time stays in step with the input.
const MOST_RIVALS: usize = 256;

/// One of the buttons that an action comes with.
struct Binding<'a> {
    id: &'a str,
    action: &'a ActionDef,
    /// Where the button is written.
    span: &'a Span,
}

impl Binding<'_> {
    fn is_stock(&self) -> bool {
        **self.span.pack() == *BASE
    }

    /// The stock screens are written for the buttons that `base` shares out, such as Escape for Back and for Pause.
    fn clashes_with(&self, other: &Self) -> bool {
        let ours = &self.action.contexts;
        let theirs = &other.action.contexts;
        let at_once = ours.is_empty() || theirs.is_empty() || ours.iter().any(|context| theirs.contains(context));
        at_once && self.id != other.id && !(self.is_stock() && other.is_stock())
    }
}

/// Warns of each button that would do two actions at once, or never reach its own. `content` must be a mode's, since
/// the hall's also has packs that are never played together.
pub fn lint_buttons(content: &Content, drafts: &Drafts, reporter: &Reporter) {
    let mut by_button: BTreeMap<Button, Vec<Binding>> = BTreeMap::new();
    for (def, action) in content.all::<ActionDef>() {
        let id = &*content[def].id;
        let Some(list) = drafts.all.get(id).and_then(|draft| draft.node.get("buttons")) else { continue };
        for (index, &button) in action.buttons.iter().enumerate() {
            let span = &list.get(&(index + 1).to_string()).unwrap_or(list).span;
            by_button.entry(button).or_default().push(Binding { id, action, span });
        }
    }
    for (button, mut bindings) in by_button {
        // Of two that clash, the later is blamed.
        bindings.sort_by_key(|binding| !binding.is_stock());
        for (index, binding) in bindings.iter().enumerate() {
            warn(button, binding, &bindings[..index.min(MOST_RIVALS)], reporter);
        }
    }
}

fn warn(button: Button, binding: &Binding, earlier: &[Binding], reporter: &Reporter) {
    let Binding { id, span, .. } = binding;
    if button == Button::F1 {
        let warning = span.warning(format!("`F1` opens the tuning panel, so it never does `{id}`"));
        reporter.add(warning.help("choose another button"));
    } else if let Some(rival) = earlier.iter().find(|other| binding.clashes_with(other)) {
        let warning = span.warning(format!("`{}` does both `{id}` and `{}`", button.name(), rival.id));
        reporter.add(warning.help("choose another button, or give the two actions `contexts` that differ"));
    }
}
