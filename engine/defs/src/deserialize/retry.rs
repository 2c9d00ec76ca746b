//! Reading a value so that all of its errors are found, though serde stops at the first.
//!
//! The node with the error is skipped and the read is tried again. The same step drops a row that names a disabled
//! definition: first the id is skipped, and then the struct that requires the id.

use super::{
    context::ReadContext,
    deserializer::{NodeDeserializer, ReadAs},
    error::{Cause, LoadError},
};
use crate::parse::Node;
use serde::de::DeserializeOwned;

impl ReadContext<'_> {
    /// Reads `node` as a `T`, and reports every error in it.
    pub fn read<T: DeserializeOwned>(&self, node: &Node, read_as: ReadAs) -> Option<T> {
        self.attempt(node, read_as, |deserializer| T::deserialize(deserializer))
    }

    /// Calls `read` until it succeeds, or until the error is in `node` itself and so nothing can be skipped.
    pub fn attempt<T>(
        &self,
        node: &Node,
        read_as: ReadAs,
        read: impl Fn(NodeDeserializer) -> Result<T, LoadError>,
    ) -> Option<T> {
        // Naming something unavailable is an error only if the whole of `node` fails for want of it.
        let mut unavailable = None;
        while !self.reporter.halted() {
            let deserializer = NodeDeserializer { node, read_as, context: self };
            let error = match deserializer.tracked(&read) {
                Ok(value) => return Some(value),
                Err(error) => error,
            };
            match error.cause {
                Cause::Unavailable => unavailable = Some(*error.diagnostic),
                Cause::AlreadyReported => {}
                Cause::MissingField(_) | Cause::Mismatch if self.partial => {}
                _ => {
                    self.reporter.add(*error.diagnostic);
                    unavailable = None;
                }
            }
            match error.path.split_first() {
                Some((&culprit, ancestors)) if !ancestors.is_empty() => self.skip(culprit, ancestors),
                _ => break,
            }
        }
        if let Some(error) = unavailable
            && !self.partial
            && !self.reporter.halted()
        {
            self.reporter.add(error);
        }
        None
    }
}
