//! Every number that is written in a pack.

use super::patch;
use crate::{
    common::{Place, Span},
    library::Library,
    merge::Drafts,
    parse::{Node, NodeData, parse_number},
    types::{Content, Value},
};
use std::{collections::HashMap, sync::Arc};

/// How far back a value is traced through `Times` and `Plus`. Without a limit, a long chain of `like` would take
/// quadratic time.
const OPERATORS_FOLLOWED: usize = 100;

/// What a written number does to the value that was there before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Replaces it.
    Plain,
    /// `Times(n)`.
    Times,
    /// `Plus(n)`.
    Plus,
}

/// One number in a RON file.
#[derive(Clone, Debug)]
pub struct Number {
    /// A unique key, which stays the same when other parts of its file are edited.
    pub key: Arc<str>,
    /// The id that it is written for, or `all Enemy`.
    pub owner: Arc<str>,
    /// Its address within that.
    pub field: String,
    /// What it does.
    pub operator: Operator,
    /// The number as it is written.
    pub value: f64,
    /// The address of each value that it affects in the mode. There are none if a patch overrides it, for example.
    pub shapes: Vec<String>,
    /// The span of just its digits.
    pub(super) span: Span,
    /// The keys that lead to it from its definition or patch.
    keys: Vec<String>,
    /// What a `Patch` must say to reach it.
    selector: Arc<str>,
    /// Whether a later operator works on it.
    has_later_operator: bool,
}

/// What one written value comes to be used for in a content.
#[derive(Default)]
struct Usage {
    /// The addresses of the values that it affects.
    addresses: Vec<String>,
    has_later_operator: bool,
}

/// What a definition or a patch is for.
struct Target {
    /// As people read it, such as `all Enemy`.
    owner: Arc<str>,
    /// As a `Patch` says it, such as `all: Enemy`.
    selector: Arc<str>,
}

impl Library {
    /// The content for `mode`, and the numbers of every pack that is on, in the order in which they are written.
    pub fn numbers(&self, mode: Option<&str>) -> (Content, Vec<Number>) {
        let (output, _) = self.build(mode);
        let mut usages = usages(&output.drafts);
        let mut numbers = Vec::new();
        // A pack may write the same field twice, in two patches, so each key ends with a count of those before it.
        let mut counts: HashMap<String, u32> = HashMap::new();
        for definition in self.packs().flat_map(|pack| &pack.definitions.nodes) {
            let Some(Target { owner, selector }) = target(definition) else { continue };
            visit_numbers(definition, &mut Vec::new(), &mut |node, keys| {
                let Some((operator, value, span)) = literal(&node.span) else { return };
                let field = field(keys);
                let name = format!("{} {selector} {field} {operator:?}", span.pack());
                let count = counts.entry(name.clone()).or_default();
                let key = format!("{name} {count}");
                *count += 1;
                let usage = usages.remove(&node.span.identity()).unwrap_or_default();
                numbers.push(Number {
                    key: key.into(),
                    owner: owner.clone(),
                    field,
                    operator,
                    value,
                    shapes: usage.addresses,
                    span,
                    keys: keys.to_vec(),
                    selector: selector.clone(),
                    has_later_operator: usage.has_later_operator,
                });
            });
        }
        (output.content, numbers)
    }
}

impl Number {
    /// Its address, such as `night:bat.hp`.
    pub fn address(&self) -> String {
        format!("{}.{}", self.owner, self.field)
    }

    /// The pack that wrote it.
    pub fn pack(&self) -> &str {
        self.span.pack()
    }

    /// Where it is written.
    pub fn place(&self) -> Place {
        self.span.place()
    }

    /// What its address comes to in `content`, after every patch.
    pub fn result(&self, content: &Content) -> Option<f64> {
        let def = &content[content.find(&self.owner)?];
        let value = match &self.keys[..] {
            [levels, level, stat] if levels == "levels" => {
                let row = def.stats(level.parse().ok()?);
                &Value::Number(row[content.stat(stat)?])
            }
            keys => keys.iter().try_fold(&def.data, |value, key| value.get(key))?,
        };
        if let Value::Number(number) = value { Some(*number) } else { None }
    }

    /// The `Patch` with which a later pack makes it `value`.
    pub fn patch(&self, value: f64) -> String {
        // Setting a plain number would undo any operator that comes after this one, so it is scaled instead.
        let scales = self.operator == Operator::Times || self.has_later_operator;
        let change = match self.operator {
            Operator::Plus => format!("Plus({})", value - self.value),
            _ if scales && self.value != 0.0 => format!("Times({})", value / self.value),
            _ => value.to_string(),
        };
        patch::line(&self.selector, &self.keys, &change)
    }
}

/// The usage of each written value that affects a number in `drafts`, by the identity of its span.
fn usages(drafts: &Drafts) -> HashMap<(usize, u32), Usage> {
    let mut usages: HashMap<_, Usage> = HashMap::new();
    for draft in drafts.all.values() {
        visit_numbers(&draft.node, &mut Vec::new(), &mut |node, keys| {
            for (depth, span) in node.history().take(OPERATORS_FOLLOWED).enumerate() {
                let usage = usages.entry(span.identity()).or_default();
                usage.addresses.push(format!("{}.{}", draft.id, field(keys)));
                if depth > 0 {
                    usage.has_later_operator = true;
                }
                // Anything but an operator overwrites the history before it.
                if !matches!(literal(span), Some((Operator::Times | Operator::Plus, ..))) {
                    break;
                }
            }
        });
    }
    usages
}

fn target(definition: &Node) -> Option<Target> {
    let text = |key| definition.get(key).and_then(Node::text);
    let mode = match text("mode") {
        Some(mode) if definition.kind() == Some("Patch") => format!(", mode: {:?}", definition.span.qualify(mode)),
        _ => String::new(),
    };
    if let Some(name) = text("id") {
        let id = definition.span.qualify(name);
        return Some(Target { selector: format!("id: {id:?}{mode}").into(), owner: id.into() });
    }
    let kind = definition.get("all")?.span.text();
    let tagged = match text("tagged") {
        Some(tag) => format!(", tagged: {tag:?}"),
        None => String::new(),
    };
    Some(Target { owner: format!("all {kind}").into(), selector: format!("all: {kind}{tagged}{mode}").into() })
}

/// Visits each number and operator within `node`, with the keys that lead to it.
fn visit_numbers(node: &Node, keys: &mut Vec<String>, visit: &mut impl FnMut(&Node, &[String])) {
    let children: Vec<(String, &Node)> = match &node.data {
        NodeData::Number(_) | NodeData::Computed(_) | NodeData::Change { .. } => return visit(node, keys),
        NodeData::Call(call) if call.1.len() == 1 => return visit_numbers(&call.1[0], keys, visit),
        NodeData::Call(call) => numbered(&call.1),
        NodeData::List(items) => numbered(items),
        _ => node.entries().map(|(key, entry)| (key.to_string(), &entry.value)).collect(),
    };
    for (key, child) in children {
        keys.push(key);
        visit_numbers(child, keys, visit);
        keys.pop();
    }
}

/// Pairs each item with its key in an address, which counts from 1.
fn numbered(items: &[Node]) -> Vec<(String, &Node)> {
    items.iter().enumerate().map(|(index, item)| ((index + 1).to_string(), item)).collect()
}

/// Joins `keys` into an address. A key with a dot in it goes in quotes.
fn field(keys: &[String]) -> String {
    let mut parts = Vec::new();
    for key in keys {
        parts.push(if key.contains('.') { format!("\"{key}\"") } else { key.clone() });
    }
    parts.join(".")
}

/// The number that `span` is, or that the operator at `span` holds, and the span of just its digits.
fn literal(span: &Span) -> Option<(Operator, f64, Span)> {
    let text = span.text();
    let (operator, digits) = split_operator(text)?;
    let value = parse_number(digits)?;
    let start = span.start as usize + text.rfind(digits)?;
    Some((operator, value, span.file.span(start..start + digits.len())))
}

/// Splits `Times(2)` or `Plus(2)` into its operator and its argument. Text without brackets is a plain value.
fn split_operator(text: &str) -> Option<(Operator, &str)> {
    let Some((name, argument)) = text.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return Some((Operator::Plain, text));
    };
    let operator = match name.trim() {
        "Times" => Operator::Times,
        "Plus" => Operator::Plus,
        _ => return None,
    };
    Some((operator, argument.trim_matches(|letter: char| letter.is_whitespace() || letter == ',')))
}
