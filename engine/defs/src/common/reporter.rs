//! Collecting diagnostics, and stopping a load that has too many errors or too much work.

use super::{
    diagnostic::{Diagnostic, Diagnostics},
    limits,
    span::Span,
};
use std::cell::{Cell, RefCell};

/// Collects diagnostics and counts work. Long loops ask [`Reporter::halted`] whether to go on.
#[derive(Default)]
pub(crate) struct Reporter {
    found: RefCell<Diagnostics>,
    errors: Cell<usize>,
    warnings: Cell<usize>,
    values: Cell<usize>,
}

impl Reporter {
    /// Keeps `diagnostic`, unless the limit for its severity has been reached.
    pub fn add(&self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &self.errors } else { &self.warnings };
        count.set(count.get() + 1);
        if count.get() <= limits::DIAGNOSTICS {
            self.found.borrow_mut().push(diagnostic);
        }
    }

    /// Counts work against [`limits::VALUES`]. The charge that passes the limit is reported at `span`.
    pub fn charge(&self, values: usize, span: &Span) {
        let limit = limits::VALUES;
        let before = self.values.get();
        let after = before + values;
        self.values.set(after);
        if before <= limit && after > limit {
            self.add(
                span.error(format!("with `like`, patches and levels, content passes the limit of {limit} values")),
            );
        }
    }

    /// The work counted so far.
    pub fn charged(&self) -> usize {
        self.values.get()
    }

    /// How many errors there have been.
    pub fn errors(&self) -> usize {
        self.errors.get()
    }

    /// Whether there have been too many errors, or too much work, to go on.
    pub fn halted(&self) -> bool {
        self.errors.get() >= limits::DIAGNOSTICS || self.values.get() > limits::VALUES
    }

    pub fn finish(self) -> Diagnostics {
        self.found.into_inner()
    }
}
