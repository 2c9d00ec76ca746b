//! RON text to [`Node`]s.
//!
//! The `ron` crate reads the literals. The brackets are followed here, because its own tree keeps neither names nor
//! positions, and it stops at a file's first error.

use super::{
    node::{Fields, MapEntry, Node, NodeData, OPERATORS},
    tokens::{ParseResult, Parser, is_word},
};
use crate::common::{Reporter, SourceFile, Span, limits};
use std::sync::Arc;

/// The one value that fills `file` from byte `start`.
pub fn parse_value(file: &Arc<SourceFile>, start: usize, reporter: &Reporter) -> Option<Node> {
    let mut parser = Parser::new(file, start, reporter);
    let whole = parser.preamble().and_then(|()| parser.value()).and_then(|node| parser.end().map(|()| node));
    whole.map_err(|error| reporter.add(*error)).ok()
}

/// What a file of definitions holds.
#[derive(Clone, Default)]
pub struct ParsedDefinitions {
    pub nodes: Vec<Node>,
    /// The ids of those that could not be read. Naming one is no further error.
    pub unparsed_ids: Vec<Arc<str>>,
}

/// Adds the list in `file` to `found`. After a faulty definition it carries on with the next.
pub fn parse_definitions(file: &Arc<SourceFile>, found: &mut ParsedDefinitions, reporter: &Reporter) {
    if let Err(error) = Parser::new(file, 0, reporter).definitions(found) {
        reporter.add(*error);
    }
}

impl<'a> Parser<'a> {
    fn new(file: &'a Arc<SourceFile>, at: usize, reporter: &'a Reporter) -> Self {
        Self { file, text: &file.text, position: at, depth: 0, id: None, reporter }
    }

    fn definitions(&mut self, found: &mut ParsedDefinitions) -> ParseResult<()> {
        self.preamble()?;
        if self.rest().is_empty() {
            return Ok(());
        }
        if !self.eat('[')? {
            return Err(self.expected("`[`").help("a file is a list of definitions: `[ Enemy(…), Patch(…) ]`").into());
        }
        while !self.eat(']')? {
            let start = self.position;
            (self.depth, self.id) = (1, None);
            let read = self.value().and_then(|node| {
                found.nodes.push(node);
                self.separator(']')
            });
            if let Err(error) = read {
                self.reporter.add(*error);
                found.unparsed_ids.extend(self.id.take());
                if self.reporter.halted() || !self.resume(start) {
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
        let mut at = line_start(self.position);
        for line in self.text[at..].split_inclusive('\n') {
            let kind = line.strip_prefix(indent).and_then(|line| line.split_once('(')).map_or("", |(kind, _)| kind);
            if at > start && kind.starts_with(char::is_uppercase) && kind.chars().all(is_word) {
                self.position = at;
                return true;
            }
            at += line.len();
        }
        false
    }

    /// Skips `#![enable(…)]`. What it could switch on is always on.
    fn preamble(&mut self) -> ParseResult<()> {
        while self.eat('#')? {
            self.take_while(|letter| letter != ']' && letter != '\n');
            self.expect(']')?;
        }
        Ok(())
    }

    fn end(&mut self) -> ParseResult<()> {
        self.skip()?;
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("nothing more").into()) }
    }

    fn value(&mut self) -> ParseResult<Node> {
        self.skip()?;
        let start = self.position;
        let data = match self.rest().chars().next() {
            Some('[') => NodeData::List(self.items(']')?.into()),
            Some('{') => NodeData::Map(self.entries('}')?.into()),
            Some('(') if self.opens_struct()? => NodeData::Map(self.entries(')')?.into()),
            Some('(') => NodeData::List(self.items(')')?.into()),
            Some(quote @ ('"' | '\'')) => NodeData::Text(self.quoted(quote)?),
            Some('r') if self.rest()[1..].trim_start_matches('#').starts_with('"') => NodeData::Text(self.raw()?),
            Some('0'..='9' | '-' | '+' | '.') => NodeData::Number(self.number()?),
            Some(letter) if is_word(letter) => return self.named(),
            _ => return Err(self.expected("a value").into()),
        };
        Ok(Node::new(data, self.since(start)))
    }

    /// A word, and the bracket after it if there is one.
    fn named(&mut self) -> ParseResult<Node> {
        let start = self.position;
        let name = self.word();
        let word = self.since(start);
        self.skip()?;
        if !self.rest().starts_with('(') {
            let data = match name {
                "true" | "false" => NodeData::Bool(name == "true"),
                "Delete" => NodeData::Deleted,
                "NaN" | "inf" => NodeData::Number(self.finite(f64::NAN, &word)),
                _ => NodeData::Name(name.into()),
            };
            return Ok(Node::new(data, word));
        }
        let open = self.position;
        let mut arguments = if self.opens_struct()? {
            let fields = self.entries(')')?;
            if name != "Some" && !OPERATORS.contains(&name) {
                return Ok(Node::new(
                    NodeData::Map(Fields { name: Some(name.into()), ..fields }.into()),
                    self.since(start),
                ));
            }
            vec![Node::new(NodeData::Map(fields.into()), self.since(open))]
        } else {
            self.items(')')?
        };
        let at = self.since(start);
        let data = match (name, &arguments[..]) {
            ("Some", [_]) => return Ok(arguments.remove(0)),
            ("Times", &[Node { data: NodeData::Number(times), .. }]) => NodeData::Change { times, plus: 0.0 },
            ("Plus", &[Node { data: NodeData::Number(plus), .. }]) => NodeData::Change { times: 1.0, plus },
            ("Times" | "Plus", [_, _]) => {
                return Err(at.error(format!("`{name}` takes one number")).help(DECIMALS).into());
            }
            ("Times" | "Plus", _) => return Err(at.error(format!("`{name}` takes one number")).into()),
            ("Replace", [_, _, ..]) => return Err(at.error("`Replace` takes one value").into()),
            ("Delete", _) => {
                return Err(at.error("`Delete` takes no brackets").help("`Remove(…)` takes out items").into());
            }
            _ => NodeData::Call((name.into(), arguments).into()),
        };
        Ok(Node::new(data, at))
    }

    /// Whether the `(` here is empty or starts with `name:`.
    fn opens_struct(&mut self) -> ParseResult<bool> {
        let open = self.position;
        self.position += 1;
        let found = self.eat(')')? || (!self.word().is_empty() && (self.eat(':')? || self.eat('=')?));
        self.position = open;
        Ok(found)
    }

    fn items(&mut self, close: char) -> ParseResult<Vec<Node>> {
        let mut items = Vec::new();
        self.bracket(close, |parser| parser.value().map(|item| items.push(item)))?;
        Ok(items)
    }

    fn entries(&mut self, close: char) -> ParseResult<Fields> {
        let mut fields = Fields::default();
        self.bracket(close, |parser| {
            let (name, key) = parser.key(close)?;
            let value = parser.value()?;
            if let (2, "id", NodeData::Text(id)) = (parser.depth, &*name, &value.data) {
                parser.id = Some(id.clone());
            }
            if let Some(first) = fields.entries.insert(name.clone(), MapEntry { key: key.clone(), value }) {
                let error = key.error(format!("`{name}` is given twice")).note(&first.key, "it is first given here");
                if parser.reporter.halted() {
                    return Err(error.into());
                }
                parser.reporter.add(error);
            }
            Ok(())
        })?;
        Ok(fields)
    }

    /// A key and its colon.
    fn key(&mut self, close: char) -> ParseResult<(Arc<str>, Span)> {
        let start = self.position;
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
            match key.data {
                NodeData::Text(text) | NodeData::Name(text) => (text, key.span),
                NodeData::Number(number) => (number.to_string().into(), key.span),
                _ => return Err(key.span.error("a key must be a string, a number or a word").into()),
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
    fn bracket(&mut self, close: char, mut item: impl FnMut(&mut Self) -> ParseResult<()>) -> ParseResult<()> {
        let open = self.file.span(self.position..self.position + 1);
        self.position += 1;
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

    fn separator(&mut self, close: char) -> ParseResult<()> {
        if self.eat(',')? || self.rest().is_empty() || self.rest().starts_with(close) {
            return Ok(());
        }
        Err(self.expected(&format!("`,` or `{close}`")).into())
    }
}

const DECIMALS: &str = "write decimals with a point, as in `1.5`";
