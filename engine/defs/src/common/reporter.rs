//! Collecting diagnostics, and stopping a load that has too many errors or too much work.

use super::{
    diagnostic::{Diagnostic, Diagnostics},
    limits,
    span::Span,
};
use std::cell::{Cell, RefCell};

/// Collects diagnostics, and calls a halt when there are too many or the work has grown too great.
#[derive(Default)]
pub(crate) struct Reporter {
    found: RefCell<Diagnostics>,
    errors: Cell<usize>,
    warnings: Cell<usize>,
    values: Cell<usize>,
}

impl Reporter {
    pub fn add(&self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &self.errors } else { &self.warnings };
        count.set(count.get() + 1);
        if count.get() <= limits::DIAGNOSTICS {
            self.found.borrow_mut().extend([diagnostic]);
        }
    }

    /// Counts work against [`limits::VALUES`].
    pub fn charge(&self, values: usize, span: &Span) {
        let before = self.values.replace(self.values.get() + values);
        if before <= limits::VALUES && self.values.get() > limits::VALUES {
            let limit = limits::VALUES;
            self.add(
                span.error(format!("with `like`, patches and levels, content passes the limit of {limit} values")),
            );
        }
    }

    pub fn charged(&self) -> usize {
        self.values.get()
    }

    pub fn halted(&self) -> bool {
        self.errors.get() >= limits::DIAGNOSTICS || self.values.get() > limits::VALUES
    }

    pub fn finish(self) -> Diagnostics {
        self.found.into_inner()
    }
}
