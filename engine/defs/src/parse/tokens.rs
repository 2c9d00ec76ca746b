//! The smallest parts of RON: literals, words, marks and comments.

use crate::common::{Diagnostic, Reporter, SourceFile, Span};
use std::sync::Arc;

impl<'a> Parser<'a> {
    pub(super) fn quoted(&mut self, quote: char) -> ParseResult<Arc<str>> {
        let start = self.position;
        self.position += 1;
        let mut escaped = false;
        let inside = self.take_while(|letter| {
            let open = escaped || letter != quote;
            escaped = !escaped && letter == '\\';
            open
        });
        if self.rest().is_empty() {
            return Err(self.file.span(start..start + 1).error(format!("this `{quote}` is never closed")).into());
        }
        self.position += 1;
        if quote == '"' && !inside.contains('\\') {
            return Ok(inside.into());
        }
        let at = self.since(start);
        let (text, help) = match quote {
            '"' => (ron::from_str::<String>(at.text()), "write paths with `/`, and a backslash as `\\\\`"),
            _ => (ron::from_str::<char>(at.text()).map(String::from), "strings take double quotes"),
        };
        text.map(Arc::from)
            .map_err(|error| at.error(format!("{} can't be read: {}", at.text(), error.code)).help(help).into())
    }

    pub(super) fn raw(&mut self) -> ParseResult<Arc<str>> {
        let start = self.position;
        self.position += 1;
        let close = format!("\"{}", self.take_while(|letter| letter == '#'));
        self.position += 1;
        let (inside, _) =
            self.rest().split_once(&close).ok_or_else(|| self.since(start).error("this string is never closed"))?;
        self.position += inside.len() + close.len();
        Ok(inside.into())
    }

    pub(super) fn number(&mut self) -> ParseResult<f64> {
        let start = self.position;
        let digits = self.take_while(|letter| is_word(letter) || "+-.".contains(letter));
        let at = self.since(start);
        let number = digits
            .parse()
            .ok()
            .or_else(|| ron::from_str::<i64>(digits).map(|whole| whole as f64).or_else(|_| ron::from_str(digits)).ok());
        Ok(self.finite(number.ok_or_else(|| at.error(format!("`{digits}` is not a number")))?, &at))
    }

    /// `number` if the engine can hold it. Otherwise an error, and a harmless value to carry on with.
    pub(super) fn finite(&self, number: f64, at: &Span) -> f64 {
        if (number as f32).is_finite() {
            return number;
        }
        if !self.reporter.halted() {
            self.reporter.add(at.error(format!("`{}` is not a finite number between -3e38 and 3e38", at.text())));
        }
        1.0
    }

    pub(super) fn word(&mut self) -> &'a str {
        self.position += if self.rest().starts_with("r#") { 2 } else { 0 };
        self.take_while(is_word)
    }

    /// Skips space and comments.
    pub(super) fn skip(&mut self) -> ParseResult<()> {
        loop {
            self.take_while(char::is_whitespace);
            if self.rest().starts_with("//") {
                self.take_while(|letter| letter != '\n');
            } else if self.rest().starts_with("/*") {
                self.block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn block_comment(&mut self) -> ParseResult<()> {
        let (mut at, mut depth) = (self.position + 2, 1);
        while depth > 0 {
            (at, depth) = match self.text.as_bytes().get(at..at + 2) {
                Some(b"/*") => (at + 2, depth + 1),
                Some(b"*/") => (at + 2, depth - 1),
                Some(_) => (at + 1, depth),
                None => {
                    return Err(self
                        .file
                        .span(self.position..self.position + 2)
                        .error("this comment is never closed")
                        .into());
                }
            };
        }
        self.position = at;
        Ok(())
    }

    pub(super) fn eat(&mut self, mark: char) -> ParseResult<bool> {
        self.skip()?;
        let found = self.rest().starts_with(mark);
        self.position += usize::from(found);
        Ok(found)
    }

    pub(super) fn expect(&mut self, mark: char) -> ParseResult<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.expected(&format!("`{mark}`")).into()) }
    }

    pub(super) fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub(super) fn since(&self, start: usize) -> Span {
        self.file.span(start..self.position)
    }

    pub(super) fn expected(&self, wanted: &str) -> Diagnostic {
        let Some(found) = self.rest().chars().next() else {
            let end = self.text.trim_end().len();
            return self.file.span(end..end).error(format!("expected {wanted}, but the text ends here"));
        };
        let at = self.file.span(self.position..self.position + found.len_utf8());
        let error = at.error(format!("expected {wanted}, found `{}`", found.escape_debug()));
        match found {
            '“' | '”' | '„' | '‘' | '’' => {
                at.error(format!("`{found}` is a curly quote")).help("use a straight `\"`")
            }
            '，' | '：' | '（' | '）' | '【' | '】' => error.help("this is a full-width mark: use the ASCII one"),
            '−' | '–' => error.help("write a minus sign as `-`"),
            '=' => error.help("a field is written `name: value`"),
            '#' => error.help("comments start with `//`, and colours go in quotes"),
            '"' | '\'' => at.error(format!("expected {wanted}, found `{found}`")),
            _ => error,
        }
    }
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub type ParseResult<T> = Result<T, Box<Diagnostic>>;

pub struct Parser<'a> {
    pub file: &'a Arc<SourceFile>,
    pub text: &'a str,
    pub position: usize,
    pub depth: usize,
    /// The `id` of the definition being read.
    pub id: Option<Arc<str>>,
    pub reporter: &'a Reporter,
}
