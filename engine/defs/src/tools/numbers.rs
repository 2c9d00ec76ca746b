//! Every number that is written in a pack.

use super::patch;
use crate::{
    common::{Place, Span},
    library::Library,
    parse::{Node, NodeData},
    types::{Content, Value},
};
use std::{collections::HashMap, sync::Arc};

/// How far back a value is traced through `Times` and `Plus`. A line of heirs would otherwise cost its length squared.
const OPERATORS_FOLLOWED: usize = 100;

/// What a written number does to the value beneath it.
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
    /// Tells it from every other, and stays the same when its file is edited round it.
    pub key: Arc<str>,
    /// The id that it is written for, or `all Enemy`.
    pub owner: Arc<str>,
    /// Its address within that.
    pub field: String,
    /// What it does.
    pub operator: Operator,
    /// As written.
    pub value: f64,
    /// The address of each value that it shapes in the mode. One that a patch overrides, say, has none.
    pub shapes: Vec<String>,
    pub(super) span: Span,
    keys: Vec<String>,
    /// What a `Patch` must say to reach it.
    selector: Arc<str>,
    /// Whether a later operator works on it.
    has_later_operator: bool,
}

/// The addresses that each span shapes, and whether a later operator works on it.
type Uses = HashMap<(usize, u32), (Vec<String>, bool)>;

impl Library {
    /// The content for `mode`, and the numbers of every pack that is on, in the order in which they are written.
    pub fn numbers(&self, mode: Option<&str>) -> (Content, Vec<Number>) {
        let (built, mut uses) = (self.build(mode).0, Uses::new());
        for draft in built.drafts.all.values() {
            visit_numbers(&draft.node, &mut Vec::new(), &mut |node, keys| {
                for (depth, span) in node.history().take(OPERATORS_FOLLOWED).enumerate() {
                    let (addresses, has_later_operator) = uses.entry(span.identity()).or_default();
                    addresses.push(format!("{}.{}", draft.id, field(keys)));
                    *has_later_operator |= depth > 0;
                    if !matches!(literal(span), Some((Operator::Times | Operator::Plus, ..))) {
                        break;
                    }
                }
            });
        }
        let (mut numbers, mut seen) = (Vec::new(), HashMap::<String, u32>::new());
        for definition in self.packs().flat_map(|pack| &pack.definitions.nodes) {
            let Some((owner, selector)) = target(definition) else { continue };
            visit_numbers(definition, &mut Vec::new(), &mut |node, keys| {
                let Some((operator, value, span)) = literal(&node.span) else { return };
                let name = format!("{} {selector} {} {operator:?}", span.pack(), field(keys));
                let key = format!("{name} {}", seen.entry(name.clone()).and_modify(|count| *count += 1).or_default());
                let (shapes, has_later_operator) = uses.remove(&node.span.identity()).unwrap_or_default();
                let (key, owner, selector, field, keys) =
                    (key.into(), owner.clone(), selector.clone(), field(keys), keys.into());
                numbers.push(Number {
                    key,
                    owner,
                    field,
                    operator,
                    value,
                    shapes,
                    span,
                    keys,
                    selector,
                    has_later_operator,
                });
            });
        }
        (built.content, numbers)
    }
}

impl Number {
    /// Such as `night:bat.hp`.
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
            [levels, level, stat] if levels == "levels" => &def.stats(level.parse().ok()?)[content.stat(stat)?].into(),
            keys => keys.iter().try_fold(&def.data, |value, key| value.get(key))?,
        };
        if let Value::Number(number) = value { Some(*number) } else { None }
    }

    /// The `Patch` with which a later pack makes it `value`.
    pub fn patch(&self, value: f64) -> String {
        let scales = self.operator == Operator::Times || self.has_later_operator;
        let change = match self.operator {
            Operator::Plus => format!("Plus({})", value - self.value),
            _ if scales && self.value != 0.0 => format!("Times({})", value / self.value),
            _ => value.to_string(),
        };
        patch::line(&self.selector, &self.keys, &change)
    }
}

/// What a definition or a patch is for: as people read it, and as a `Patch` says it.
fn target(definition: &Node) -> Option<(Arc<str>, Arc<str>)> {
    let text = |key| definition.get(key).and_then(Node::text);
    let id = |key| text(key).map(|name| definition.span.qualify(name));
    let patches = definition.kind() == Some("Patch");
    let mode = id("mode").filter(|_| patches).map(|mode| format!(", mode: {mode:?}")).unwrap_or_default();
    if let Some(id) = id("id") {
        return Some((id.as_str().into(), format!("id: {id:?}{mode}").into()));
    }
    let kind = definition.get("all")?.span.text();
    let tagged = text("tagged").map(|tag| format!(", tagged: {tag:?}")).unwrap_or_default();
    Some((format!("all {kind}").into(), format!("all: {kind}{tagged}{mode}").into()))
}

/// Visits each number and operator within `node`, with the keys that lead to it.
fn visit_numbers(node: &Node, keys: &mut Vec<String>, visit: &mut impl FnMut(&Node, &[String])) {
    let numbered = |items| (1..).map(|index: u32| index.to_string()).zip(items).collect();
    let children: Vec<(String, &Node)> = match &node.data {
        NodeData::Number(_) | NodeData::Computed(_) | NodeData::Change { .. } => return visit(node, keys),
        NodeData::Call(call) if call.1.len() == 1 => return visit_numbers(&call.1[0], keys, visit),
        NodeData::Call(call) => numbered(&call.1[..]),
        NodeData::List(items) => numbered(&items[..]),
        _ => node.entries().map(|(key, entry)| (key.to_string(), &entry.value)).collect(),
    };
    for (key, child) in children {
        keys.push(key);
        visit_numbers(child, keys, visit);
        keys.pop();
    }
}

fn field(keys: &[String]) -> String {
    keys.iter()
        .map(|key| if key.contains('.') { format!("\"{key}\"") } else { key.clone() })
        .collect::<Vec<_>>()
        .join(".")
}

/// The number that `span` is, or that the operator at `span` holds, and the span of just its digits.
fn literal(span: &Span) -> Option<(Operator, f64, Span)> {
    let text = span.text();
    let (operator, digits) = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
        None => (Operator::Plain, text),
        Some((name, inner)) => {
            let operator =
                [("Times", Operator::Times), ("Plus", Operator::Plus)].into_iter().find(|it| it.0 == name.trim())?;
            (operator.1, inner.trim_matches(|letter: char| letter.is_whitespace() || letter == ','))
        }
    };
    let start = span.start as usize + text.rfind(digits)?;
    Some((operator, digits.replace('_', "").parse().ok()?, span.file.span(start..start + digits.len())))
}
