//! RON text to [`Node`]s.
//!
//! The `ron` crate reads the literals. The brackets are followed here, because its own tree keeps neither names nor
//! positions, and it stops at a file's first error.

use crate::{
    diagnostic::{Diagnostic, Report},
    limits,
    node::{Entry, Fields, Node, OPERATORS, Shape},
    span::{File, Span},
};
use std::sync::Arc;

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// The one value that fills `file` from byte `start`.
pub fn value(file: &Arc<File>, start: usize, report: &Report) -> Option<Node> {
    let mut parser = Parser::new(file, start, report);
    let whole = parser.preamble().and_then(|()| parser.value()).and_then(|node| parser.end().map(|()| node));
    whole.map_err(|error| report.add(*error)).ok()
}

/// What a file of definitions holds.
#[derive(Clone, Default)]
pub struct Definitions {
    pub sound: Vec<Node>,
    /// The ids of those that could not be read. Naming one is no further error.
    pub broken: Vec<Arc<str>>,
}

/// Adds the list in `file` to `found`. After a faulty definition it carries on with the next.
pub fn definitions(file: &Arc<File>, found: &mut Definitions, report: &Report) {
    if let Err(error) = Parser::new(file, 0, report).definitions(found) {
        report.add(*error);
    }
}

struct Parser<'a> {
    file: &'a Arc<File>,
    text: &'a str,
    at: usize,
    depth: usize,
    /// The `id` of the definition being read.
    id: Option<Arc<str>>,
    report: &'a Report,
}

impl<'a> Parser<'a> {
    fn new(file: &'a Arc<File>, at: usize, report: &'a Report) -> Self {
        Self { file, text: &file.text, at, depth: 0, id: None, report }
    }

    fn definitions(&mut self, found: &mut Definitions) -> Parsed<()> {
        self.preamble()?;
        if self.rest().is_empty() {
            return Ok(());
        }
        if !self.eat('[')? {
            return Err(self.expected("`[`").help("a file is a list of definitions: `[ Enemy(…), Patch(…) ]`").into());
        }
        while !self.eat(']')? {
            let start = self.at;
            (self.depth, self.id) = (1, None);
            let read = self.value().and_then(|node| {
                found.sound.push(node);
                self.separator(']')
            });
            if let Err(error) = read {
                self.report.add(*error);
                found.broken.extend(self.id.take());
                if self.report.halted() || !self.resume(start) {
                    return Ok(());
                }
            }
        }
        self.end()
    }

    /// Moves on to the next line that opens a definition, indented as the one at `start` is.
    fn resume(&mut self, start: usize) -> bool {
        let line_start = |at: usize| self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let indent = &self.text[line_start(start)..start];
        let mut at = line_start(self.at);
        for line in self.text[at..].split_inclusive('\n') {
            let kind = line.strip_prefix(indent).and_then(|line| line.split_once('(')).map_or("", |(kind, _)| kind);
            if at > start && kind.starts_with(char::is_uppercase) && kind.chars().all(is_word) {
                self.at = at;
                return true;
            }
            at += line.len();
        }
        false
    }

    /// Skips `#![enable(…)]`. What it could switch on is always on.
    fn preamble(&mut self) -> Parsed<()> {
        while self.eat('#')? {
            self.take_while(|letter| letter != ']' && letter != '\n');
            self.expect(']')?;
        }
        Ok(())
    }

    fn end(&mut self) -> Parsed<()> {
        self.skip()?;
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("nothing more").into()) }
    }

    fn value(&mut self) -> Parsed<Node> {
        self.skip()?;
        let start = self.at;
        let shape = match self.rest().chars().next() {
            Some('[') => Shape::List(self.items(']')?.into()),
            Some('{') => Shape::Map(self.entries('}')?.into()),
            Some('(') if self.opens_struct()? => Shape::Map(self.entries(')')?.into()),
            Some('(') => Shape::List(self.items(')')?.into()),
            Some(quote @ ('"' | '\'')) => Shape::Text(self.quoted(quote)?),
            Some('r') if self.rest()[1..].trim_start_matches('#').starts_with('"') => Shape::Text(self.raw()?),
            Some('0'..='9' | '-' | '+' | '.') => Shape::Number(self.number()?),
            Some(letter) if is_word(letter) => return self.named(),
            _ => return Err(self.expected("a value").into()),
        };
        Ok(Node::new(shape, self.since(start)))
    }

    /// A word, and the bracket after it if there is one.
    fn named(&mut self) -> Parsed<Node> {
        let start = self.at;
        let name = self.word();
        let word = self.since(start);
        self.skip()?;
        if !self.rest().starts_with('(') {
            let shape = match name {
                "true" | "false" => Shape::Bool(name == "true"),
                "Delete" => Shape::Deleted,
                "NaN" | "inf" => Shape::Number(self.finite(f64::NAN, &word)),
                _ => Shape::Name(name.into()),
            };
            return Ok(Node::new(shape, word));
        }
        let open = self.at;
        let mut arguments = if self.opens_struct()? {
            let fields = self.entries(')')?;
            if name != "Some" && !OPERATORS.contains(&name) {
                return Ok(Node::new(
                    Shape::Map(Fields { name: Some(name.into()), ..fields }.into()),
                    self.since(start),
                ));
            }
            vec![Node::new(Shape::Map(fields.into()), self.since(open))]
        } else {
            self.items(')')?
        };
        let at = self.since(start);
        let shape = match (name, &arguments[..]) {
            ("Some", [_]) => return Ok(arguments.remove(0)),
            ("Times", &[Node { shape: Shape::Number(times), .. }]) => Shape::Change { times, plus: 0.0 },
            ("Plus", &[Node { shape: Shape::Number(plus), .. }]) => Shape::Change { times: 1.0, plus },
            ("Times" | "Plus", [_, _]) => {
                return Err(at.error(format!("`{name}` takes one number")).help(DECIMALS).into());
            }
            ("Times" | "Plus", _) => return Err(at.error(format!("`{name}` takes one number")).into()),
            ("Replace", [_, _, ..]) => return Err(at.error("`Replace` takes one value").into()),
            ("Delete", _) => {
                return Err(at.error("`Delete` takes no brackets").help("`Remove(…)` takes out items").into());
            }
            _ => Shape::Call((name.into(), arguments).into()),
        };
        Ok(Node::new(shape, at))
    }

    /// Whether the `(` here is empty or starts with `name:`.
    fn opens_struct(&mut self) -> Parsed<bool> {
        let open = self.at;
        self.at += 1;
        let found = self.eat(')')? || (!self.word().is_empty() && (self.eat(':')? || self.eat('=')?));
        self.at = open;
        Ok(found)
    }

    fn items(&mut self, close: char) -> Parsed<Vec<Node>> {
        let mut items = Vec::new();
        self.bracket(close, |parser| parser.value().map(|item| items.push(item)))?;
        Ok(items)
    }

    fn entries(&mut self, close: char) -> Parsed<Fields> {
        let mut fields = Fields::default();
        self.bracket(close, |parser| {
            let (name, key) = parser.key(close)?;
            let value = parser.value()?;
            if let (2, "id", Shape::Text(id)) = (parser.depth, &*name, &value.shape) {
                parser.id = Some(id.clone());
            }
            if let Some(first) = fields.entries.insert(name.clone(), Entry { key: key.clone(), value }) {
                let error = key.error(format!("`{name}` is given twice")).note(&first.key, "it is first given here");
                if parser.report.halted() {
                    return Err(error.into());
                }
                parser.report.add(error);
            }
            Ok(())
        })?;
        Ok(fields)
    }

    /// A key and its colon.
    fn key(&mut self, close: char) -> Parsed<(Arc<str>, Span)> {
        let start = self.at;
        let is_digit = |letter: char| letter.is_ascii_digit();
        let decimal_comma = self.rest().starts_with(is_digit)
            && self.text[..start].strip_suffix(',').is_some_and(|before| before.ends_with(is_digit));
        let (name, at) = if close == ')' {
            let name = self.word();
            if name.is_empty() {
                return Err(self.expected("a field's name").into());
            }
            (name.into(), self.since(start))
        } else {
            let key = self.value()?;
            match key.shape {
                Shape::Text(text) | Shape::Name(text) => (text, key.at),
                Shape::Number(number) => (number.to_string().into(), key.at),
                _ => return Err(key.at.error("a key must be a string, a number or a word").into()),
            }
        };
        match self.eat(':')? {
            true => Ok((name, at)),
            false if decimal_comma => {
                let whole = self.text[..start - 1].trim_end_matches(is_digit).len();
                Err(self
                    .file
                    .span(whole..at.end as usize)
                    .error("this number has a decimal comma")
                    .help(DECIMALS)
                    .into())
            }
            false => Err(self.expected("`:`").into()),
        }
    }

    /// Calls `item` for each item of the bracket that opens here.
    fn bracket(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let open = self.file.span(self.at..self.at + 1);
        self.at += 1;
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(open.error(format!("nesting is deeper than the limit of {}", limits::NESTING)).into());
        }
        while !self.eat(close)? {
            if self.rest().is_empty() {
                return Err(open.error(format!("this bracket is never closed with `{close}`")).into());
            }
            item(self)?;
            self.separator(close)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn separator(&mut self, close: char) -> Parsed<()> {
        if self.eat(',')? || self.rest().is_empty() || self.rest().starts_with(close) {
            return Ok(());
        }
        Err(self.expected(&format!("`,` or `{close}`")).into())
    }

    fn quoted(&mut self, quote: char) -> Parsed<Arc<str>> {
        let start = self.at;
        self.at += 1;
        let mut escaped = false;
        let inside = self.take_while(|letter| {
            let open = escaped || letter != quote;
            escaped = !escaped && letter == '\\';
            open
        });
        if self.rest().is_empty() {
            return Err(self.file.span(start..start + 1).error(format!("this `{quote}` is never closed")).into());
        }
        self.at += 1;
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

    fn raw(&mut self) -> Parsed<Arc<str>> {
        let start = self.at;
        self.at += 1;
        let close = format!("\"{}", self.take_while(|letter| letter == '#'));
        self.at += 1;
        let (inside, _) =
            self.rest().split_once(&close).ok_or_else(|| self.since(start).error("this string is never closed"))?;
        self.at += inside.len() + close.len();
        Ok(inside.into())
    }

    fn number(&mut self) -> Parsed<f64> {
        let start = self.at;
        let digits = self.take_while(|letter| is_word(letter) || "+-.".contains(letter));
        let at = self.since(start);
        let number = digits
            .parse()
            .ok()
            .or_else(|| ron::from_str::<i64>(digits).map(|whole| whole as f64).or_else(|_| ron::from_str(digits)).ok());
        Ok(self.finite(number.ok_or_else(|| at.error(format!("`{digits}` is not a number")))?, &at))
    }

    /// `number` if the engine can hold it. Otherwise an error, and a harmless value to carry on with.
    fn finite(&self, number: f64, at: &Span) -> f64 {
        if (number as f32).is_finite() {
            return number;
        }
        if !self.report.halted() {
            self.report.add(at.error(format!("`{}` is not a finite number between -3e38 and 3e38", at.text())));
        }
        1.0
    }

    fn word(&mut self) -> &'a str {
        self.at += if self.rest().starts_with("r#") { 2 } else { 0 };
        self.take_while(is_word)
    }

    /// Skips space and comments.
    fn skip(&mut self) -> Parsed<()> {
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

    fn block_comment(&mut self) -> Parsed<()> {
        let (mut at, mut depth) = (self.at + 2, 1);
        while depth > 0 {
            (at, depth) = match self.text.as_bytes().get(at..at + 2) {
                Some(b"/*") => (at + 2, depth + 1),
                Some(b"*/") => (at + 2, depth - 1),
                Some(_) => (at + 1, depth),
                None => return Err(self.file.span(self.at..self.at + 2).error("this comment is never closed").into()),
            };
        }
        self.at = at;
        Ok(())
    }

    fn eat(&mut self, mark: char) -> Parsed<bool> {
        self.skip()?;
        let found = self.rest().starts_with(mark);
        self.at += usize::from(found);
        Ok(found)
    }

    fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.expected(&format!("`{mark}`")).into()) }
    }

    fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        self.file.span(start..self.at)
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let Some(found) = self.rest().chars().next() else {
            let end = self.text.trim_end().len();
            return self.file.span(end..end).error(format!("expected {wanted}, but the text ends here"));
        };
        let at = self.file.span(self.at..self.at + found.len_utf8());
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

const DECIMALS: &str = "write decimals with a point, as in `1.5`";

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
