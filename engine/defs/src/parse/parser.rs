//! RON text to [`Node`]s.
//!
//! The `ron` crate reads the literals. The brackets are followed here, because its own tree keeps neither names nor
//! positions, and it stops at a file's first error.

use super::{
    node::{Fields, MapEntry, Node, NodeData, OPERATORS},
    tokens::{ParseResult, Parser, is_word, opens_raw_string},
};
use crate::common::{Reporter, SourceFile, Span, limits};
use std::sync::Arc;

const DECIMALS_HELP: &str = "write decimals with a point, as in `1.5`";

/// Parses the one value that fills `file` from byte `start`.
pub fn parse_value(file: &Arc<SourceFile>, start: usize, reporter: &Reporter) -> Option<Node> {
    match Parser::new(file, start, reporter).only_value() {
        Ok(node) => Some(node),
        Err(error) => {
            reporter.add(*error);
            None
        }
    }
}

/// What a file of definitions holds.
#[derive(Clone, Default)]
pub struct ParsedDefinitions {
    pub nodes: Vec<Node>,
    /// The ids of the definitions that could not be parsed. A reference to one is not reported as a second error.
    pub unparsed_ids: Vec<Arc<str>>,
}

/// Adds the list in `file` to `found`. After a definition with a syntax error, it carries on with the next.
pub fn parse_definitions(file: &Arc<SourceFile>, found: &mut ParsedDefinitions, reporter: &Reporter) {
    if let Err(error) = Parser::new(file, 0, reporter).definitions(found) {
        reporter.add(*error);
    }
}

impl<'a> Parser<'a> {
    fn new(file: &'a Arc<SourceFile>, position: usize, reporter: &'a Reporter) -> Self {
        Self { file, text: &file.text, position, depth: 0, id: None, reporter }
    }

    /// Reads a value that nothing may follow.
    fn only_value(&mut self) -> ParseResult<Node> {
        self.preamble()?;
        let node = self.value()?;
        self.end()?;
        Ok(node)
    }

    fn definitions(&mut self, found: &mut ParsedDefinitions) -> ParseResult<()> {
        self.preamble()?;
        if self.rest().is_empty() {
            return Ok(());
        }
        // An array of a fixed length is serialized as a tuple.
        let is_tuple = self.rest().starts_with('(') && !self.opens_struct()?;
        let (open, close) = if is_tuple { ('(', ')') } else { ('[', ']') };
        if !self.eat(open)? {
            let mut error = self.expected("`[`");
            error.help.get_or_insert("a file is a list of definitions: `[ Enemy(…), Patch(…) ]`".into());
            return Err(error.into());
        }
        while !self.eat(close)? {
            let start = self.position;
            self.depth = 1;
            self.id = None;
            if let Err(error) = self.definition(close, found) {
                self.reporter.add(*error);
                found.unparsed_ids.extend(self.id.take());
                if self.reporter.halted() || !self.resume(start) {
                    return Ok(());
                }
            }
        }
        self.end()
    }

    /// Reads one item of the file's list, and the comma after it.
    fn definition(&mut self, close: char, found: &mut ParsedDefinitions) -> ParseResult<()> {
        found.nodes.push(self.value()?.unwrap_newtype());
        self.separator(close)
    }

    /// Recovers from an error in the definition at byte `start`, by moving to the next line that opens a definition
    /// with the same indent. Returns whether there is one.
    fn resume(&mut self, start: usize) -> bool {
        let line_start = |offset: usize| self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let indent = &self.text[line_start(start)..start];
        let mut offset = line_start(self.position);
        for line in self.text[offset..].split_inclusive('\n') {
            if offset > start && line.strip_prefix(indent).is_some_and(opens_definition) {
                self.position = offset;
                return true;
            }
            offset += line.len();
        }
        false
    }

    /// Skips attributes such as `#![enable(…)]` and `#![type = "…"]`. The extensions of RON are always on.
    fn preamble(&mut self) -> ParseResult<()> {
        loop {
            self.skip()?;
            let start = self.position;
            if !(self.eat('#')? && self.eat('!')?) {
                self.position = start;
                return Ok(());
            }
            self.expect('[')?;
            self.value()?;
            if self.eat('=')? {
                self.value()?;
            }
            self.expect(']')?;
        }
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
            Some('r') if opens_raw_string(self.rest()) => NodeData::Text(self.raw()?),
            Some('b') if self.rest().starts_with("b'") => NodeData::Number(self.bytes()?[0].into()),
            Some('b') if self.rest().starts_with("b\"") || opens_raw_string(&self.rest()[1..]) => self.byte_list()?,
            Some('0'..='9' | '-' | '+' | '.') => self.number_or_range()?,
            Some(letter) if is_word(letter) => return self.named(),
            _ => return Err(self.expected("a value").into()),
        };
        Ok(Node::new(data, self.since(start)))
    }

    /// Reads a string of bytes as a list of numbers.
    fn byte_list(&mut self) -> ParseResult<NodeData> {
        let start = self.position;
        let bytes = self.bytes()?;
        let items = bytes.into_iter().map(|byte| Node::new(NodeData::Number(byte.into()), self.since(start)));
        Ok(NodeData::List(Arc::new(items.collect())))
    }

    /// Reads a number, or a range such as `1..5`, which is short for `(start: 1, end: 5)`.
    fn number_or_range(&mut self) -> ParseResult<NodeData> {
        let mut bounds = Fields::default();
        if !self.rest().starts_with("..") {
            let start = self.bound()?;
            if !self.rest().starts_with("..") {
                return Ok(start.value.data);
            }
            bounds.entries.insert("start".into(), start);
        }
        self.position += "..".len();
        let is_inclusive = self.eat('=')?;
        if is_inclusive || self.rest().starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
            bounds.entries.insert("end".into(), self.bound()?);
        }
        if bounds.entries.is_empty() {
            return Err(self.expected("a number after `..`").into());
        }
        Ok(NodeData::Map(bounds.into()))
    }

    fn bound(&mut self) -> ParseResult<MapEntry> {
        let start = self.position;
        let number = NodeData::Number(self.number()?);
        Ok(MapEntry { key: self.since(start), value: Node::new(number, self.since(start)) })
    }

    /// Reads a word, and the bracket after it if there is one.
    fn named(&mut self) -> ParseResult<Node> {
        let name = self.word();
        let start = self.position - name.len();
        let name_span = self.since(start);
        self.skip()?;
        if !self.rest().starts_with('(') {
            let data = match name {
                "true" => NodeData::Bool(true),
                "false" => NodeData::Bool(false),
                "Delete" => NodeData::Deleted,
                "NaN" | "NaNf32" | "NaNf64" | "inf" | "inff32" | "inff64" => {
                    NodeData::Number(self.finite(f64::NAN, &name_span))
                }
                _ => NodeData::Name(name.into()),
            };
            return Ok(Node::new(data, name_span));
        }
        if !self.opens_struct()? {
            let arguments = self.items(')')?;
            return call_node(name, arguments, self.since(start));
        }
        let bracket_start = self.position;
        let mut fields = self.entries(')')?;
        if name == "Some" || OPERATORS.contains(&name) {
            // `Replace(a: 1)` is short for `Replace((a: 1))`.
            let argument = Node::new(NodeData::Map(fields.into()), self.since(bracket_start));
            return call_node(name, vec![argument], self.since(start));
        }
        fields.name = Some(name.into());
        Ok(Node::new(NodeData::Map(fields.into()), self.since(start)))
    }

    /// Whether the `(` here is empty or starts with `name:`.
    fn opens_struct(&mut self) -> ParseResult<bool> {
        let open = self.position;
        self.position += 1;
        // `name =` counts too, so that the error can say to write a colon.
        let found = self.eat(')')? || (!self.word().is_empty() && (self.eat(':')? || self.eat('=')?));
        self.position = open;
        Ok(found)
    }

    fn items(&mut self, close: char) -> ParseResult<Vec<Node>> {
        let mut items = Vec::new();
        self.bracket(close, |parser| {
            items.push(parser.value()?);
            Ok(())
        })?;
        Ok(items)
    }

    fn entries(&mut self, close: char) -> ParseResult<Fields> {
        let mut fields = Fields::default();
        self.bracket(close, |parser| parser.entry(close, &mut fields))?;
        Ok(fields)
    }

    /// Reads a key and its value into `fields`.
    fn entry(&mut self, close: char, fields: &mut Fields) -> ParseResult<()> {
        /// A definition's own fields are inside two brackets: the file's list and the definition's.
        const DEFINITION_DEPTH: usize = 2;
        let (name, key) = self.key(close)?;
        let value = self.value()?;
        if self.depth == DEFINITION_DEPTH
            && &*name == "id"
            && let NodeData::Text(id) = &value.data
        {
            self.id = Some(id.clone());
        }
        if let Some(first) = fields.entries.insert(name.clone(), MapEntry { key: key.clone(), value }) {
            let error = key.error(format!("`{name}` is given twice")).note(&first.key, "it is first given here");
            if self.reporter.halted() {
                return Err(error.into());
            }
            self.reporter.add(error);
        }
        Ok(())
    }

    /// Reads a key and its colon.
    fn key(&mut self, close: char) -> ParseResult<(Arc<str>, Span)> {
        let start = self.position;
        let (name, span) = if close == ')' { self.field_name()? } else { self.map_key()? };
        if self.eat(':')? {
            return Ok((name, span));
        }
        // In `hp: 1,5` the `5` is taken for the next key.
        let is_digit = |letter: char| letter.is_ascii_digit();
        if let Some(before) = self.text[..start].strip_suffix(',')
            && before.ends_with(is_digit)
            && self.text[start..].starts_with(is_digit)
        {
            let number_start = before.trim_end_matches(is_digit).len();
            let number = self.file.span(number_start..span.end as usize);
            return Err(number.error("this number has a decimal comma").help(DECIMALS_HELP).into());
        }
        Err(self.expected("`:`").into())
    }

    fn field_name(&mut self) -> ParseResult<(Arc<str>, Span)> {
        let start = self.position;
        let name = self.word();
        if name.is_empty() {
            return Err(self.expected("a field's name").into());
        }
        Ok((name.into(), self.since(start)))
    }

    fn map_key(&mut self) -> ParseResult<(Arc<str>, Span)> {
        let key = self.value()?;
        match key.data {
            NodeData::Text(text) | NodeData::Name(text) => Ok((text, key.span)),
            NodeData::Number(number) => Ok((number.to_string().into(), key.span)),
            NodeData::Bool(flag) => Ok((flag.to_string().into(), key.span)),
            _ => Err(key.span.error("a key must be a string, a number or a word").into()),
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

/// The node for `name(arguments)`. `Some` is unwrapped, and an operator's arguments are checked.
fn call_node(name: &str, mut arguments: Vec<Node>, span: Span) -> ParseResult<Node> {
    let data = match (name, &arguments[..]) {
        ("Some", [_]) => return Ok(arguments.remove(0)),
        ("Times", &[Node { data: NodeData::Number(times), .. }]) => NodeData::Change { times, plus: 0.0 },
        ("Plus", &[Node { data: NodeData::Number(plus), .. }]) => NodeData::Change { times: 1.0, plus },
        ("Times" | "Plus", _) => {
            let mut error = span.error(format!("`{name}` takes one number"));
            if arguments.len() == 2 {
                error = error.help(DECIMALS_HELP);
            }
            return Err(error.into());
        }
        ("Replace", [_, _, ..]) => return Err(span.error("`Replace` takes one value").into()),
        ("Delete", _) => {
            return Err(span.error("`Delete` takes no brackets").help("`Remove(…)` takes out items").into());
        }
        _ => NodeData::Call((name.into(), arguments).into()),
    };
    Ok(Node::new(data, span))
}

/// Whether `line` starts with a capitalised word and a bracket, as in `Enemy(`.
fn opens_definition(line: &str) -> bool {
    let Some((kind, _)) = line.split_once('(') else { return false };
    kind.starts_with(char::is_uppercase) && kind.chars().all(is_word)
}
