//! The smallest parts of RON: literals, words, marks and comments.

use crate::common::{Diagnostic, Reporter, SourceFile, Span};
use std::sync::Arc;

impl<'a> Parser<'a> {
    /// Reads a string or a character.
    pub(super) fn quoted(&mut self, quote: char) -> ParseResult<Arc<str>> {
        let start = self.position;
        let inside = self.skip_quoted(quote)?;
        if quote == '"' && !inside.contains('\\') {
            return Ok(inside.into());
        }
        unescape(&self.since(start), quote)
    }

    /// Steps over a pair of quotes, and returns what is between them as it is written.
    fn skip_quoted(&mut self, quote: char) -> ParseResult<&'a str> {
        let start = self.position;
        self.position += 1;
        let mut escaped = false;
        let inside = self.take_while(|letter| {
            let still_open = escaped || letter != quote;
            escaped = !escaped && letter == '\\';
            still_open
        });
        if self.rest().is_empty() {
            return Err(self.file.span(start..start + 1).error(format!("this `{quote}` is never closed")).into());
        }
        self.position += 1;
        Ok(inside)
    }

    /// Reads a raw string, such as `r#"…"#`.
    pub(super) fn raw(&mut self) -> ParseResult<Arc<str>> {
        let start = self.position;
        self.position += "r".len();
        let hashes = self.take_while(|letter| letter == '#');
        self.position += "\"".len();
        let close = format!("\"{hashes}");
        let Some((inside, _)) = self.rest().split_once(&close) else {
            return Err(self.since(start).error("this string is never closed").into());
        };
        self.position += inside.len() + close.len();
        Ok(inside.into())
    }

    /// Reads a byte, such as `b'a'`, or a string of them, such as `b"ab"` or `br"ab"`.
    pub(super) fn bytes(&mut self) -> ParseResult<Vec<u8>> {
        let start = self.position;
        self.position += "b".len();
        let is_single = self.rest().starts_with('\'');
        if self.rest().starts_with('r') {
            return Ok(self.raw()?.as_bytes().into());
        }
        self.skip_quoted(if is_single { '\'' } else { '"' })?;
        let span = self.since(start);
        match ron::from_str(span.text()) {
            Ok(ron::Value::Bytes(bytes)) => Ok(bytes),
            Ok(ron::Value::Number(ron::Number::U8(byte))) => Ok(vec![byte]),
            _ => Err(span.error(format!("{} can't be read as bytes", span.text())).into()),
        }
    }

    /// Reads a number. Dots that follow it are left for a range.
    pub(super) fn number(&mut self) -> ParseResult<f64> {
        let start = self.position;
        let token = self.take_while(|letter| is_word(letter) || "+-.".contains(letter));
        let digits = token.split_once("..").map_or(token, |(digits, _)| digits);
        self.position = start + digits.len();
        let span = self.since(start);
        match parse_number(digits) {
            Some(number) => Ok(self.finite(number, &span)),
            None => Err(span.error(format!("`{digits}` is not a number")).into()),
        }
    }

    /// Returns `number` if the engine can hold it. Otherwise it reports an error, and returns 1 to carry on with.
    pub(super) fn finite(&self, number: f64, span: &Span) -> f64 {
        if (number as f32).is_finite() {
            return number;
        }
        if !self.reporter.halted() {
            self.reporter.add(span.error(format!("`{}` is not a finite number between -3e38 and 3e38", span.text())));
        }
        1.0
    }

    /// Reads a word, which may be empty. The `r#` of a raw identifier is skipped.
    pub(super) fn word(&mut self) -> &'a str {
        if self.rest().starts_with("r#") {
            self.position += 2;
            return self.take_while(|letter| is_word(letter) || "+-.".contains(letter));
        }
        self.take_while(is_word)
    }

    /// Skips space and comments.
    pub(super) fn skip(&mut self) -> ParseResult<()> {
        loop {
            // RON counts the marks of text direction as space.
            self.take_while(|letter| letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}'));
            if self.rest().starts_with("//") {
                self.take_while(|letter| letter != '\n');
            } else if self.rest().starts_with("/*") {
                self.block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    /// Skips a `/* … */`, which may have others nested in it.
    fn block_comment(&mut self) -> ParseResult<()> {
        let start = self.position;
        let mut next = start + 2;
        let mut depth = 1;
        while depth > 0 {
            match self.text.as_bytes().get(next..next + 2) {
                Some(b"/*") => {
                    depth += 1;
                    next += 2;
                }
                Some(b"*/") => {
                    depth -= 1;
                    next += 2;
                }
                Some(_) => next += 1,
                None => return Err(self.file.span(start..start + 2).error("this comment is never closed").into()),
            }
        }
        self.position = next;
        Ok(())
    }

    /// Skips space, then steps over `mark` if it is next. Returns whether it was.
    pub(super) fn eat(&mut self, mark: char) -> ParseResult<bool> {
        self.skip()?;
        let found = self.rest().starts_with(mark);
        if found {
            self.position += 1;
        }
        Ok(found)
    }

    pub(super) fn expect(&mut self, mark: char) -> ParseResult<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.expected(&format!("`{mark}`")).into()) }
    }

    pub(super) fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !wanted(letter)).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// The span from byte `start` up to here.
    pub(super) fn since(&self, start: usize) -> Span {
        self.file.span(start..self.position)
    }

    /// An error saying that `wanted` should be next, with help for the marks that are often typed by mistake.
    pub(super) fn expected(&self, wanted: &str) -> Diagnostic {
        let Some(found) = self.rest().chars().next() else {
            let end = self.text.trim_end().len();
            return self.file.span(end..end).error(format!("expected {wanted}, but the text ends here"));
        };
        let span = self.file.span(self.position..self.position + found.len_utf8());
        let error = span.error(format!("expected {wanted}, found `{}`", found.escape_debug()));
        match found {
            '“' | '”' | '„' | '‘' | '’' => {
                span.error(format!("`{found}` is a curly quote")).help("use a straight `\"`")
            }
            '，' | '：' | '（' | '）' | '【' | '】' => error.help("this is a full-width mark: use the ASCII one"),
            '−' | '–' => error.help("write a minus sign as `-`"),
            '=' => error.help("a field is written `name: value`"),
            '#' => error.help("comments start with `//`, and colours go in quotes"),
            '"' | '\'' => span.error(format!("expected {wanted}, found `{found}`")),
            _ => error,
        }
    }
}

/// Whether `text` starts with a raw string, such as `r#"…"#`.
pub fn opens_raw_string(text: &str) -> bool {
    text.strip_prefix('r').is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'))
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || unicode_ident::is_xid_continue(letter)
}

/// The error is boxed to keep the result small, since every step of the parser returns one.
pub type ParseResult<T> = Result<T, Box<Diagnostic>>;

/// A position in a file. This module reads its tokens, and `parser` follows its brackets.
pub struct Parser<'a> {
    pub file: &'a Arc<SourceFile>,
    pub text: &'a str,
    /// The next byte to read.
    pub position: usize,
    /// How many brackets are open.
    pub depth: usize,
    /// The `id` of the definition being read.
    pub id: Option<Arc<str>>,
    pub reporter: &'a Reporter,
}

/// The text of the string or the character at `span`, which includes its quotes.
fn unescape(span: &Span, quote: char) -> ParseResult<Arc<str>> {
    let literal = span.text();
    let is_string = quote == '"';
    let text = if is_string { ron::from_str(literal) } else { ron::from_str::<char>(literal).map(String::from) };
    match text {
        Ok(text) => Ok(text.into()),
        Err(error) => {
            let help = if is_string {
                "write paths with `/`, and a backslash as `\\\\`"
            } else {
                "strings take double quotes"
            };
            Err(span.error(format!("{literal} can't be read: {}", error.code)).help(help).into())
        }
    }
}

/// Most numbers take the standard library's quick path. The `ron` crate reads the rest, such as `0xff`, `1_000` and
/// `5u32`.
pub fn parse_number(digits: &str) -> Option<f64> {
    if let Ok(number) = digits.parse() {
        return Some(number);
    }
    // Without its suffix, `0.1f32` is not widened to 0.10000000149. In a hexadecimal number the same letters are digits.
    let float = digits.strip_suffix("f32").or(digits.strip_suffix("f64")).filter(|_| !digits.contains("0x"));
    if let Ok(number) = ron::from_str(float.unwrap_or(digits)) {
        return Some(number);
    }
    match ron::from_str(digits).ok()? {
        ron::Value::Number(number) => Some(number.into_f64()),
        _ => None,
    }
}
