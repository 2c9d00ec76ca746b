//! The words of a floating text, in the player's language and with the amount in them.

use crate::{Settings, text::Styling};
use defs::{Content, DefId, FloatingText, Template, TextArguments, TextValue};
use std::{convert::Infallible, sync::Arc};

/// A longer amount is cut short, and so are the words round it.
pub(super) const MAX_LETTERS: usize = 100;
/// The same for a text as it is written, with its tags and all the forms of its plurals.
const MAX_TEMPLATE_BYTES: usize = 2000;

/// What the words of an effect depend on, beside its own fields.
#[derive(Clone, Copy)]
pub(crate) struct WordsContext<'a> {
    pub settings: &'a Settings,
    pub content: &'a Content,
    /// The effect, whose pack is that of an icon that names none.
    pub effect: DefId,
    /// The mode's font.
    pub font: Option<DefId>,
}

impl WordsContext<'_> {
    pub(super) fn fill(self, text: &FloatingText, amount: &str) -> (Arc<str>, Styling) {
        let (language, words) = text.words.translation(&self.settings.language);
        let words = &words[..words.floor_char_boundary(MAX_TEMPLATE_BYTES)];
        let template = if text.markup { Template::markup(words) } else { Template::plain(words) };
        let Ok(spans) = template.fill(language, &Arguments { context: self, amount });
        let (words, styling) = Styling::join(spans);
        let shown: String = words.chars().take(MAX_LETTERS * 2).collect();
        (shown.into(), styling)
    }
}

struct Arguments<'a> {
    context: WordsContext<'a>,
    amount: &'a str,
}

impl TextArguments for Arguments<'_> {
    type Error = Infallible;

    fn value(&self, name: &str) -> Result<Option<TextValue>, Infallible> {
        Ok((name == "amount").then(|| self.amount.into()))
    }

    fn icon(&self, name: &str) -> Option<DefId> {
        self.context.content.sprite_beside(self.context.effect, name)
    }
}
