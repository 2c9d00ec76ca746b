//! Lending saves to the thread that pays a match into them.
//!
//! That thread works on the very data that the match knows, with whatever is not on disk yet, and hands back the result.
//! So the game's thread has nothing to read or to merge afterwards.

use super::{Earning, Saves};
use std::collections::BTreeSet;

impl Saves {
    /// A copy of the packs that `earnings` go to. They must not be set until [`Saves::take_back`] is called.
    pub fn lend(&mut self, earnings: &[Earning]) -> Self {
        let mut copy = self.unread();
        self.lent = packs_of(earnings);
        for pack in &self.lent {
            copy.profile.extend(self.profile.get(pack).map(|entries| (pack.clone(), entries.clone())));
            copy.sync_states.extend(self.sync_states.get(pack).map(|state| (pack.clone(), state.clone())));
        }
        copy
    }

    /// Saves in the same folder, of which nothing has been read.
    pub fn unread(&self) -> Self {
        Self { folder: self.folder.clone(), ..Self::default() }
    }

    /// Does [`Saves::pay_once`] and writes the result. It reads no other pack's file.
    pub fn pay_to_disk(&mut self, id: &str, serial: u64, earnings: &[Earning]) {
        for pack in packs_of(earnings) {
            self.read_if_changed(&pack);
        }
        // The game's own thread says which files can't be read.
        self.warnings.clear();
        self.pay_once(id, serial, earnings);
        self.write_due_files();
    }

    /// Ends the loan, and takes from `copy` the packs that it has written.
    pub fn take_back(&mut self, mut copy: Self) {
        self.lent.clear();
        for (pack, state) in copy.sync_states.into_iter().filter(|(_, state)| !state.dirty) {
            self.profile.insert(pack.clone(), copy.profile.remove(&pack).unwrap_or_default());
            self.sync_states.insert(pack, state);
            self.revision += 1;
        }
    }
}

fn packs_of(earnings: &[Earning]) -> BTreeSet<String> {
    earnings.iter().map(|earning| earning.pack.clone()).collect()
}
