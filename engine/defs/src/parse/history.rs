//! The places that have shaped a value.

use crate::common::Span;
use rpds::ListSync;

/// Places, newest first. Clones share them, so a long chain of `like` stays cheap.
#[derive(Clone, Debug, Default)]
pub struct History(ListSync<Step>);

#[derive(Clone, Debug)]
enum Step {
    Place(Span),
    /// Another history, which is not empty.
    Run(History),
}

impl History {
    /// Adds `span` as the newest place.
    pub fn push(&mut self, span: Span) {
        self.0.push_front_mut(Step::Place(span));
    }

    /// Adds all of `newer`, in the same short time however long it is.
    pub fn append(&mut self, newer: &Self) {
        if !newer.0.is_empty() {
            self.0.push_front_mut(Step::Run(newer.clone()));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Span> {
        let mut steps = self.0.iter();
        let mut outer = Vec::new();
        std::iter::from_fn(move || {
            loop {
                match steps.next() {
                    Some(Step::Place(span)) => return Some(span),
                    Some(Step::Run(run)) => outer.push(std::mem::replace(&mut steps, run.0.iter())),
                    None => steps = outer.pop()?,
                }
            }
        })
    }

    pub fn oldest(&self) -> Option<&Span> {
        match self.0.last()? {
            Step::Place(span) => Some(span),
            Step::Run(run) => run.oldest(),
        }
    }
}
