//! Ids that wait for each other, handed out in an order that depends on nothing but the ids.

use indexmap::IndexSet;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

type Id<'a> = &'a Arc<str>;

/// The ids that have not been handed out yet.
#[derive(Default)]
pub struct Queue<'a> {
    /// Each id, with those that it still waits for.
    waiting: BTreeMap<Id<'a>, BTreeSet<Id<'a>>>,
    /// Each id, with those that have waited for it.
    followers: BTreeMap<Id<'a>, Vec<Id<'a>>>,
    /// The ids that wait for none.
    ready: BTreeSet<Id<'a>>,
}

pub enum Next<'a> {
    /// The first id that waits for no other. It has left the queue.
    Ready(Id<'a>),
    /// Nothing is ready. Each of these waits for the next, and the last for the first, until the caller ends that.
    Cycle(Vec<Id<'a>>),
}

impl<'a> Queue<'a> {
    /// Each key waits for those of its `predecessors` that are keys too.
    pub fn new(predecessors: &'a BTreeMap<Arc<str>, BTreeSet<Arc<str>>>) -> Self {
        let mut queue = Self::default();
        for (id, before) in predecessors {
            let before: BTreeSet<_> = before.iter().filter(|other| predecessors.contains_key(*other)).collect();
            for other in &before {
                queue.followers.entry(other).or_default().push(id);
            }
            if before.is_empty() {
                queue.ready.insert(id);
            }
            queue.waiting.insert(id, before);
        }
        queue
    }

    pub fn next(&mut self) -> Option<Next<'a>> {
        if let Some(id) = self.ready.pop_first() {
            self.remove(&[id]);
            return Some(Next::Ready(id));
        }
        let mut path = IndexSet::new();
        let mut id = *self.waiting.keys().next()?;
        while path.insert(id) {
            id = self.waiting[id].first()?;
        }
        // The ids before this one only lead into the cycle.
        Some(Next::Cycle(path.into_iter().skip_while(|other| *other != id).collect()))
    }

    /// Lets `id` go without waiting for `other`.
    pub fn stop_waiting(&mut self, id: Id<'a>, other: Id<'a>) {
        if let Some(before) = self.waiting.get_mut(id)
            && before.remove(other)
            && before.is_empty()
        {
            self.ready.insert(id);
        }
    }

    /// Takes `ids` out, so that nothing waits for them.
    pub fn remove(&mut self, ids: &[Id<'a>]) {
        for id in ids {
            self.waiting.remove(id);
        }
        for id in ids {
            for follower in self.followers.remove(id).unwrap_or_default() {
                self.stop_waiting(follower, id);
            }
        }
    }
}
