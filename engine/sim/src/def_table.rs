//! What the world works out once for each definition, and what it counts of each.

use crate::{Handler, Handlers, Team, reload::Remap};
use defs::DefId;
use serde::{Deserialize, Serialize};
use std::ops::Index;

/// What one definition has done over a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Health taken.
    pub damage: f64,
    /// Deaths caused.
    pub kills: u32,
}

/// The facts about a definition that a tick asks for often.
#[derive(Clone, Copy, Default)]
pub(crate) struct DefInfo {
    pub handlers: Handlers,
    pub team: Option<Team>,
    /// Whether an attachment casts by itself.
    pub automatic: bool,
    /// The action that casts an attachment.
    pub action: Option<DefId>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct DefCounts {
    pub living: u32,
    pub tally: Tally,
}

/// Both of those for each definition of the content, by [`DefId`].
#[derive(Clone, Default)]
pub(crate) struct DefTable {
    infos: Vec<DefInfo>,
    counts: Vec<DefCounts>,
    /// Every handler that any definition has.
    handled: Handlers,
}

impl Index<DefId> for DefTable {
    type Output = DefInfo;

    #[inline]
    fn index(&self, def: DefId) -> &DefInfo {
        &self.infos[def.0 as usize]
    }
}

impl DefTable {
    /// Takes the facts of new content, and keeps the counts.
    pub fn set_infos(&mut self, infos: Vec<DefInfo>) {
        self.handled = infos.iter().fold(Handlers::default(), |all, info| all.union(info.handlers));
        self.counts.resize(infos.len(), DefCounts::default());
        self.infos = infos;
    }

    /// Whether any definition has `handler`.
    #[inline]
    pub fn any_handles(&self, handler: Handler) -> bool {
        self.handled.has(handler)
    }

    pub fn counts(&self, def: DefId) -> DefCounts {
        self.counts[def.0 as usize]
    }

    #[inline]
    pub fn counts_mut(&mut self, def: DefId) -> &mut DefCounts {
        &mut self.counts[def.0 as usize]
    }

    /// Moves the counts to their definitions' places in new content, which has `defs` of them.
    pub fn remap(&mut self, remap: &Remap, defs: usize) {
        let old_counts = std::mem::replace(&mut self.counts, vec![DefCounts::default(); defs]);
        for (old, counts) in (0..).map(DefId).zip(old_counts) {
            if let Some(new) = remap.def(old) {
                *self.counts_mut(new) = counts;
            }
        }
    }
}
