//! Puts values into a [`Template`]. It has been taken apart by then, so no value can be read as a tag or a placeholder.

use super::{
    language::Plurals,
    template::{Choice, Part, Selector, Template},
};
use crate::{
    common::is_direction_control,
    types::{colour::Colour, link::DefId},
};
use unicode_bidi::{
    BidiClass, bidi_class,
    format_chars::{FSI, LRI, PDI, RLI},
};

/// `#` may be repeated any number of times, so a value that is no number is cut to this.
const MAX_COUNT_BYTES: usize = 64;

/// A stretch of a text that is ready to be shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextSpan {
    /// A sprite that stands in the line, before the words.
    pub icon: Option<DefId>,
    /// The words, which are plain.
    pub words: String,
    /// Replaces the text's own colour, and tints the icon.
    pub colour: Option<Colour>,
}

/// The value of a placeholder.
#[derive(Clone, Debug)]
pub enum TextValue {
    /// A number, as it is written.
    Number(String),
    /// Words, perhaps with colours and icons.
    Spans(Vec<TextSpan>),
}

impl From<&str> for TextValue {
    fn from(words: &str) -> Self {
        Self::Spans(vec![TextSpan { words: words.into(), ..TextSpan::default() }])
    }
}

/// What the names in a text stand for. A name that stands for nothing is shown as it is written.
pub trait TextArguments {
    /// Why a value could not be given.
    type Error;

    /// The value of `{name}`.
    fn value(&self, name: &str) -> Result<Option<TextValue>, Self::Error>;

    /// The sprite of `[icon=name]`.
    fn icon(&self, name: &str) -> Option<DefId>;
}

impl Template<'_> {
    /// The text with `arguments` in it. It is written in `language`, whose rules pick the plurals.
    pub fn fill<A: TextArguments>(&self, language: &str, arguments: &A) -> Result<Vec<TextSpan>, A::Error> {
        let is_bidirectional = self.all_parts().iter().any(|part| matches!(part, Part::Words(words) if turns(words)));
        let mut filler = Filler { language, arguments, is_bidirectional, spans: Vec::new(), colours: Vec::new() };
        filler.parts(&self.parts, "")?;
        Ok(filler.spans)
    }
}

/// Whether any of `words` runs from right to left, or changes the direction of what follows.
fn turns(words: &str) -> bool {
    use BidiClass::{AL, AN, R};
    let turns = |letter| matches!(bidi_class(letter), R | AL | AN) || is_direction_control(letter);
    !words.is_ascii() && words.chars().any(turns)
}

/// Keeps the words of a value within the isolate that is put round them.
#[derive(Default)]
struct Isolate {
    /// The isolates that the value itself has begun and not ended.
    open: usize,
}

impl Isolate {
    /// `words`, changed so that they can't end it. A newline ends every isolate, so the next line is given another.
    fn confine(&mut self, words: &str) -> String {
        let mut confined = String::new();
        for letter in words.chars() {
            match letter {
                PDI if self.open == 0 => continue,
                PDI => self.open -= 1,
                FSI | LRI | RLI => self.open += 1,
                '\r' => continue,
                '\n' => confined += &self.end(),
                _ => {}
            }
            confined.push(letter);
            if letter == '\n' {
                confined.push(FSI);
            }
        }
        confined
    }

    /// The characters that end it, and all that is open within it.
    fn end(&mut self) -> String {
        PDI.to_string().repeat(std::mem::take(&mut self.open) + 1)
    }
}

struct Filler<'a, A> {
    language: &'a str,
    arguments: &'a A,
    is_bidirectional: bool,
    spans: Vec<TextSpan>,
    /// The colours that have begun and not ended, the innermost last.
    colours: Vec<Colour>,
}

impl<A: TextArguments> Filler<'_, A> {
    /// `count` is what `#` stands for.
    fn parts(&mut self, parts: &[Part], count: &str) -> Result<(), A::Error> {
        for part in parts {
            match part {
                Part::Words(words) => self.words(words),
                Part::Count if turns(count) => self.value(count.into()),
                Part::Count => self.words(count),
                Part::Placeholder(name) => match self.arguments.value(name)? {
                    Some(value) => self.value(value),
                    None => self.words(&format!("{{{name}}}")),
                },
                Part::Choice(choice) => self.choice(choice, count)?,
                Part::Colour(colour) => self.colours.push(*colour),
                Part::EndColour => _ = self.colours.pop(),
                Part::Icon(name) => match self.arguments.icon(name) {
                    Some(icon) => self.add(TextSpan { icon: Some(icon), ..TextSpan::default() }),
                    None => self.words(&format!("[icon={name}]")),
                },
            }
        }
        Ok(())
    }

    fn choice(&mut self, choice: &Choice, outer_count: &str) -> Result<(), A::Error> {
        let written = match self.arguments.value(choice.name)? {
            Some(TextValue::Number(written)) => written,
            Some(TextValue::Spans(spans)) => spans.into_iter().map(|span| span.words).collect(),
            None => {
                self.words(choice.source);
                return Ok(());
            }
        };
        let form = |wanted: &str| choice.forms.iter().find(|(keyword, _)| *keyword == wanted);
        let (chosen, count) = if choice.selector == Selector::Select {
            (form(&written), outer_count)
        } else {
            let plurals = Plurals::of(self.language, choice.selector == Selector::Ordinal);
            let by_rule = || form(plurals.form(&written));
            (form(&format!("={written}")).or_else(by_rule), &written[..written.floor_char_boundary(MAX_COUNT_BYTES)])
        };
        chosen.or_else(|| form("other")).map_or(Ok(()), |(_, parts)| self.parts(parts, count))
    }

    /// Where directions mix, a value is isolated, so that a name can't reorder the sentence round it.
    fn value(&mut self, value: TextValue) {
        let spans = match value {
            TextValue::Number(written) => return self.words(&written),
            TextValue::Spans(spans) => spans,
        };
        if !self.is_bidirectional && !spans.iter().any(|span| turns(&span.words)) {
            return spans.into_iter().for_each(|span| self.add(span));
        }
        let mut isolate = Isolate::default();
        self.words(&FSI.to_string());
        for span in spans {
            self.add(TextSpan { words: isolate.confine(&span.words), ..span });
        }
        self.words(&isolate.end());
    }

    fn words(&mut self, words: &str) {
        self.add(TextSpan { words: words.into(), ..TextSpan::default() });
    }

    fn add(&mut self, mut span: TextSpan) {
        span.colour = span.colour.or(self.colours.last().copied());
        match self.spans.last_mut() {
            Some(last) if last.colour == span.colour && span.icon.is_none() => last.words += &span.words,
            _ => self.spans.push(span),
        }
    }
}
