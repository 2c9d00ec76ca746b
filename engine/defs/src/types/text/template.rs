//! Reads the placeholders, the choices and the tags in a text.
//!
//! Braces and brackets that make none of these stand for themselves, so nothing needs escaping.

use crate::types::colour::Colour;

/// How deeply choices may nest.
const MAX_DEPTH: usize = 8;

/// The start of each tag that has a value.
const COLOUR_TAGS: [&str; 2] = ["[colour=", "[color="];
const ICON_TAG: &str = "[icon=";
const END_COLOUR_TAGS: [&str; 2] = ["[/colour]", "[/color]"];

/// A text, taken apart.
#[derive(Debug)]
pub struct Template<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    /// The first thing that looks like a choice or a tag, but is not one.
    pub(crate) mistake: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Part<'a> {
    Words(&'a str),
    /// `{name}`.
    Placeholder(&'a str),
    /// `#`, which stands for the number of the innermost plural.
    Count,
    Choice(Choice<'a>),
    Colour(Colour),
    EndColour,
    Icon(&'a str),
}

/// `{name, plural, one {…} other {…}}`, or the same with another [`Selector`].
#[derive(Debug)]
pub(crate) struct Choice<'a> {
    /// All of it, as it is written.
    pub source: &'a str,
    pub name: &'a str,
    pub selector: Selector,
    /// Each form with its keyword. One of them is `other`.
    pub forms: Vec<(&'a str, Vec<Part<'a>>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    Plural,
    Ordinal,
    Select,
}

impl<'a> Template<'a> {
    /// Reads `words`, in which tags are only more words.
    pub fn plain(words: &'a str) -> Self {
        Self::parse(words, false)
    }

    /// Reads `words` with their tags.
    pub fn markup(words: &'a str) -> Self {
        Self::parse(words, true)
    }

    fn parse(words: &'a str, reads_tags: bool) -> Self {
        let mut parser = Parser { rest: words, reads_tags, reads_choices: true, mistake: None };
        let parts = parser.parts(0, false).unwrap_or_else(|mistake| {
            // There is no telling where a broken choice ends, so all are shown as they are written.
            parser = Parser { rest: words, reads_tags, reads_choices: false, mistake: Some(mistake) };
            parser.parts(0, false).unwrap_or_default()
        });
        Self { parts, mistake: parser.mistake }
    }

    /// Every part, those in the forms of choices too.
    pub(crate) fn all_parts(&self) -> Vec<&Part<'a>> {
        let mut found = Vec::new();
        let mut waiting: Vec<_> = self.parts.iter().rev().collect();
        while let Some(part) = waiting.pop() {
            if let Part::Choice(choice) = part {
                waiting.extend(choice.forms.iter().flat_map(|(_, parts)| parts).rev());
            }
            found.push(part);
        }
        found
    }
}

struct Parser<'a> {
    rest: &'a str,
    reads_tags: bool,
    reads_choices: bool,
    mistake: Option<String>,
}

impl<'a> Parser<'a> {
    /// Reads to the end of the text, or inside `depth` choices to the end of the form.
    fn parts(&mut self, depth: usize, is_in_plural: bool) -> Result<Vec<Part<'a>>, String> {
        let mut parts = Vec::new();
        loop {
            let words = self.take(self.rest.find(['{', '}', '[', '#']).unwrap_or(self.rest.len()));
            if !words.is_empty() {
                parts.push(Part::Words(words));
            }
            let part = match self.rest.chars().next() {
                None => return Ok(parts),
                Some('}') if depth > 0 => return Ok(parts),
                Some('{') => self.choice(depth, is_in_plural)?.or_else(|| self.placeholder()),
                Some('[') if self.reads_tags => self.tag(),
                Some('#') if is_in_plural => self.skip("#").then_some(Part::Count),
                Some(_) => None,
            };
            parts.push(part.unwrap_or_else(|| Part::Words(self.take(1))));
        }
    }

    fn placeholder(&mut self) -> Option<Part<'a>> {
        let name = before(&self.rest[1..], &['{', '}'], '}')?;
        self.take(name.len() + 2);
        Some(Part::Placeholder(name))
    }

    fn choice(&mut self, depth: usize, is_in_plural: bool) -> Result<Option<Part<'a>>, String> {
        let start = self.rest;
        let Some((name, selector, rest)) = choice_head(&start[1..]).filter(|_| self.reads_choices) else {
            if is_misspelt_choice(&start[1..]) {
                self.mistake.get_or_insert_with(|| "a choice is written `{count, plural, one {…} other {…}}`".into());
            }
            return Ok(None);
        };
        if depth == MAX_DEPTH {
            return Err(format!("its choices pass the limit of {MAX_DEPTH}, one inside another"));
        }
        self.rest = rest.trim_start();
        let mut forms = Vec::new();
        while !self.skip("}") {
            let unclosed = || format!("the choice by `{name:.40}` needs forms such as `other {{…}}`, and then a `}}`");
            let keyword = before(self.rest, &['{', '}'], '{').ok_or_else(unclosed)?;
            self.take(keyword.len() + 1);
            forms.push((keyword.trim(), self.parts(depth + 1, is_in_plural || selector != Selector::Select)?));
            if !self.skip("}") {
                return Err(unclosed());
            }
            self.rest = self.rest.trim_start();
        }
        if forms.iter().all(|(keyword, _)| *keyword != "other") {
            return Err(format!("the choice by `{name:.40}` has no form for `other`"));
        }
        let source = &start[..start.len() - self.rest.len()];
        Ok(Some(Part::Choice(Choice { source, name, selector, forms })))
    }

    fn tag(&mut self) -> Option<Part<'a>> {
        if END_COLOUR_TAGS.iter().any(|tag| self.skip(tag)) {
            return Some(Part::EndColour);
        }
        let opening = COLOUR_TAGS.into_iter().chain([ICON_TAG]).find(|opening| self.rest.starts_with(opening))?;
        let part = match before(&self.rest[opening.len()..], &['[', ']', '{', '}'], ']') {
            None => Err(format!("`{opening}` needs a value that is no placeholder, and then a `]`")),
            Some(value) if opening == ICON_TAG => Ok((value, Part::Icon(value))),
            Some(value) => Colour::try_from(value.to_owned()).map(|colour| (value, Part::Colour(colour))),
        };
        match part {
            Ok((value, part)) => {
                self.take(opening.len() + value.len() + 1);
                Some(part)
            }
            Err(mistake) => {
                self.mistake.get_or_insert(mistake);
                None
            }
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    /// Passes over `expected` if it comes next, and returns whether it did.
    fn skip(&mut self, expected: &str) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }
}

/// Reads `name, plural,` from the start of `text`. Returns the name, the selector and what follows.
fn choice_head(text: &str) -> Option<(&str, Selector, &str)> {
    let name = before(text, &['{', '}', ','], ',')?;
    let text = &text[name.len() + 1..];
    let keyword = before(text, &['{', '}', ','], ',')?;
    let selector = match keyword.trim() {
        "plural" => Selector::Plural,
        "selectordinal" => Selector::Ordinal,
        "select" => Selector::Select,
        _ => return None,
    };
    Some((name.trim(), selector, &text[keyword.len() + 1..]))
}

/// Whether `text`, which follows a `{`, goes on as a choice does: with a comma, and then the `{` of a form.
fn is_misspelt_choice(text: &str) -> bool {
    before(text, &['{', '}'], '{')
        .is_some_and(|head| head.contains(',') && head.trim_end().ends_with(char::is_alphanumeric))
}

/// What comes before the first of `stops` in `text`, if that is `wanted`.
fn before<'a>(text: &'a str, stops: &[char], wanted: char) -> Option<&'a str> {
    let (before, rest) = text.split_at(text.find(stops)?);
    rest.starts_with(wanted).then_some(before)
}
