//! The lists that let each phase of a tick visit only what needs it.

use crate::{AttachmentId, EntityId, Handle, Handler, Handlers};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Entities in the order in which they were added, each at most once.
#[derive(Clone, Default)]
struct EntityList {
    order: Vec<EntityId>,
    /// By slot, the entity that was last added from that slot.
    added: Vec<Option<EntityId>>,
}

impl EntityList {
    fn add(&mut self, id: EntityId) {
        let slot = id.slot() as usize;
        if self.added.len() <= slot {
            self.added.resize(slot + 1, None);
        }
        if self.added[slot].replace(id) != Some(id) {
            self.order.push(id);
        }
    }
}

/// Who is on each list, in order. The order decides who acts first, so it is part of a match's state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct IndexState {
    thinkers: Vec<Handle>,
    listeners: Vec<Handle>,
    with_extras: Vec<EntityId>,
    fliers: Vec<EntityId>,
    collectors: Vec<EntityId>,
    /// Version 1 of the state has none.
    #[serde(default)]
    attachments: Vec<AttachmentId>,
}

/// The lists only grow during a tick, so a phase can walk one by position while scripts add and remove things.
/// They may therefore name what has been removed, until [`Index::drop_removed`] at the end of the tick.
#[derive(Clone, Default)]
pub(crate) struct Index {
    thinkers: Vec<Handle>,
    listeners: Vec<Handle>,
    with_extras: EntityList,
    fliers: EntityList,
    collectors: EntityList,
    attachments: Vec<AttachmentId>,
    has_removed: bool,
}

impl Index {
    /// Those with a `think` handler.
    pub fn thinkers(&self) -> &[Handle] {
        &self.thinkers
    }

    /// Those with any handler that is broadcast.
    #[inline]
    pub fn listeners(&self) -> &[Handle] {
        &self.listeners
    }

    /// The entities that have `Extras`, and so may walk or dash.
    pub fn with_extras(&self) -> &[EntityId] {
        &self.with_extras.order
    }

    /// The entities that have ever had to move or touch in the flight phase.
    pub fn fliers(&self) -> &[EntityId] {
        &self.fliers.order
    }

    /// The entities that have ever had a `magnet`.
    pub fn collectors(&self) -> &[EntityId] {
        &self.collectors.order
    }

    /// Every attachment, oldest first.
    #[inline]
    pub fn attachments(&self) -> &[AttachmentId] {
        &self.attachments
    }

    /// Puts `who`, which is new, on the lists that its `handlers` call for.
    pub fn register_handlers(&mut self, who: Handle, handlers: Handlers) {
        if handlers.has(Handler::Think) {
            self.thinkers.push(who);
        }
        if handlers.intersects(Handlers::LISTENING) {
            self.listeners.push(who);
        }
    }

    /// Makes those lists again, for new content in which `everything` may have other handlers. Whoever is on a list
    /// keeps its place.
    pub fn reregister_handlers(&mut self, everything: &[(Handle, Handlers)]) {
        let places = |list: Vec<Handle>| list.into_iter().zip(0..).collect::<BTreeMap<Handle, usize>>();
        let old = [std::mem::take(&mut self.thinkers), std::mem::take(&mut self.listeners)].map(places);
        for &(who, handlers) in everything {
            self.register_handlers(who, handlers);
        }
        for (list, old) in [&mut self.thinkers, &mut self.listeners].into_iter().zip(old) {
            list.sort_by_key(|who| old.get(who).copied().unwrap_or(usize::MAX));
        }
    }

    pub fn add_attachment(&mut self, id: AttachmentId) {
        self.attachments.push(id);
    }

    pub fn add_with_extras(&mut self, id: EntityId) {
        self.with_extras.add(id);
    }

    pub fn add_flier(&mut self, id: EntityId) {
        self.fliers.add(id);
    }

    pub fn add_collector(&mut self, id: EntityId) {
        self.collectors.add(id);
    }

    /// Notes that something has been removed from the world.
    pub fn note_removal(&mut self) {
        self.has_removed = true;
    }

    /// Keeps only those that still exist. No phase may be walking a list.
    pub fn drop_removed(&mut self, exists: impl Fn(Handle) -> bool) {
        if !std::mem::take(&mut self.has_removed) {
            return;
        }
        for list in [&mut self.thinkers, &mut self.listeners] {
            list.retain(|&who| exists(who));
        }
        for list in [&mut self.with_extras, &mut self.fliers, &mut self.collectors] {
            list.order.retain(|&id| exists(id.into()));
        }
        self.attachments.retain(|&id| exists(id.into()));
    }

    /// The lists, without whatever no longer exists.
    pub fn state(&self, exists: impl Fn(Handle) -> bool) -> IndexState {
        let handles = |list: &[Handle]| list.iter().copied().filter(|&who| exists(who)).collect();
        let entities = |list: &EntityList| list.order.iter().copied().filter(|&id| exists(id.into())).collect();
        IndexState {
            thinkers: handles(&self.thinkers),
            listeners: handles(&self.listeners),
            with_extras: entities(&self.with_extras),
            fliers: entities(&self.fliers),
            collectors: entities(&self.collectors),
            attachments: self.attachments.iter().copied().filter(|&id| exists(id.into())).collect(),
        }
    }

    /// The inverse of [`Index::state`], without whatever does not exist. Each of `attachments` is listed once.
    pub fn restore(state: &IndexState, exists: impl Fn(Handle) -> bool, attachments: &[AttachmentId]) -> Self {
        let mut unlisted: BTreeSet<AttachmentId> = attachments.iter().copied().collect();
        let is_thing = |who: &Handle| !matches!(who, Handle::Seat(_)) && exists(*who);
        let handles = |list: &[Handle]| list.iter().copied().filter(is_thing).collect();
        let entities = |ids: &[EntityId]| {
            let mut list = EntityList::default();
            for &id in ids.iter().filter(|&&id| exists(id.into())) {
                list.add(id);
            }
            list
        };
        Self {
            thinkers: handles(&state.thinkers),
            listeners: handles(&state.listeners),
            with_extras: entities(&state.with_extras),
            fliers: entities(&state.fliers),
            collectors: entities(&state.collectors),
            attachments: state
                .attachments
                .iter()
                .chain(attachments)
                .copied()
                .filter(|id| unlisted.remove(id))
                .collect(),
            has_removed: false,
        }
    }
}
