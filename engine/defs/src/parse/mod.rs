//! Turns RON text into a tree of [`Node`]s, each of which knows where it was written.

mod address;
mod history;
mod node;
mod parser;
mod tokens;

pub use address::{check_address, check_set, split_address, split_set};

pub(crate) use address::SetOption;
pub(crate) use node::{Fields, MapEntry, Node, NodeData, OPERATORS, node_identity};
pub(crate) use parser::{ParsedDefinitions, parse_definitions, parse_value};
pub(crate) use tokens::parse_number;
