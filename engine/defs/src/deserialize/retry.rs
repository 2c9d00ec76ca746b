//! Reading one definition so that all of its errors are found, though serde stops at the first.
//!
//! The value at fault is set aside and the read is tried again. The same step drops a row that names a disabled
//! definition: first the id goes, then the struct that can't do without it.

use super::{
    context::{NodeMark, ReadContext},
    deserializer::{NodeDeserializer, ReadAs},
    error::{Cause, LoadError},
};
use crate::parse::Node;
use serde::de::DeserializeOwned;

impl ReadContext<'_> {
    pub fn read<T: DeserializeOwned>(&self, node: &Node, read_as: ReadAs) -> Option<T> {
        self.attempt(node, read_as, |reader| T::deserialize(reader))
    }

    /// Calls `read` until it succeeds, or until there is nothing left to set aside.
    pub fn attempt<T>(
        &self,
        node: &Node,
        read_as: ReadAs,
        read: impl Fn(NodeDeserializer) -> Result<T, LoadError>,
    ) -> Option<T> {
        let mut gone = None;
        while !self.reporter.halted() {
            let fault = match (NodeDeserializer { node, read_as, context: self }).tracked(&read) {
                Ok(value) => return Some(value),
                Err(fault) => fault,
            };
            match fault.cause {
                Cause::Unavailable => gone = Some(*fault.diagnostic),
                Cause::AlreadyReported => {}
                Cause::MissingField(_) | Cause::Mismatch if self.partial => {}
                _ => {
                    self.reporter.add(*fault.diagnostic);
                    gone = None;
                }
            }
            let [culprit, holders @ ..] = &fault.path[..] else { break };
            if holders.is_empty() {
                break;
            }
            self.marks.borrow_mut().insert(*culprit, NodeMark::Skipped);
            self.incomplete.borrow_mut().extend(holders);
        }
        if let Some(error) = gone.filter(|_| !self.partial && !self.reporter.halted()) {
            self.reporter.add(error);
        }
        None
    }
}
