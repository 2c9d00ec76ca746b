//! Keeping a match and its player's saves in step while both change.

use super::{Earning, Saves, value_in};
use sim::{Data, Profile, SavedData};
use std::collections::BTreeSet;

/// What a match owes one player's saves, and what it has yet to hear of them.
pub(crate) struct Account {
    /// The saves as the match last heard of them, with all that it has paid since. Where the match differs from this,
    /// it owes the difference. Where the saves do, that is news for the match.
    agreed: Profile,
    /// The revision of the saves at that time.
    revision: u64,
    /// Once the match earns no more, what it still owes from before.
    last_debts: Option<Vec<Earning>>,
}

impl Account {
    /// For a match that has begun from `saves` as they are now.
    pub fn open(saves: &Saves, earns: bool) -> Self {
        Self { agreed: saves.profile.clone(), revision: saves.revision, last_debts: (!earns).then(Vec::new) }
    }

    /// Counts nothing that the match saves after `saved`.
    pub fn close(&mut self, saved: &SavedData) {
        self.last_debts = Some(self.debts(saved));
    }

    /// What a match whose seat has `saved` has earned and not paid.
    pub fn debts(&self, saved: &SavedData) -> Vec<Earning> {
        if let Some(debts) = &self.last_debts {
            return debts.clone();
        }
        let keys = saved.changed_keys().into_iter();
        let unpaid = keys.filter(|(pack, key)| saved.get(pack, key) != value_in(&self.agreed, pack, key));
        unpaid.map(|(pack, key)| self.earning(saved, pack, key)).collect()
    }

    /// Notes that the saves have taken one of its debts.
    pub fn note_paid(&mut self, paid: &Earning) {
        let Earning { pack, key, .. } = paid;
        self.agree(pack, key, paid.added_to(value_in(&self.agreed, pack, key)).value);
        if let Some(debts) = &mut self.last_debts {
            debts.retain(|debt| (&debt.pack, &debt.key) != (pack, key));
        }
    }

    /// Pays its debts into `saves`.
    pub fn pay(&mut self, saved: &SavedData, saves: &mut Saves) {
        for debt in self.debts(saved) {
            saves.pay(&debt);
            self.note_paid(&debt);
        }
    }

    /// Whether [`Account::take_news`] may find any.
    pub fn may_have_news(&self, saves: &Saves) -> bool {
        self.revision != saves.revision
    }

    /// The values that the match must take to catch up with `saves`. They include what it has not paid yet.
    pub fn take_news(&mut self, saved: &SavedData, saves: &Saves) -> Profile {
        self.revision = saves.revision;
        let mut changed = BTreeSet::new();
        // No rules can read the settings.
        for (pack, entries) in self.agreed.iter().chain(&saves.profile).filter(|(pack, _)| *pack != defs::BASE) {
            let differs = |key: &&String| value_in(&self.agreed, pack, key) != value_in(&saves.profile, pack, key);
            changed.extend(entries.keys().filter(differs).map(|key| (pack.clone(), key.clone())));
        }

        let mut news = Profile::new();
        for (pack, key) in changed {
            let current = value_in(&saves.profile, &pack, &key);
            let merged = self.earning(saved, &pack, &key).added_to(current);
            // The payment will meet the same clash, and keep a copy of the save.
            if merged.has_clash {
                continue;
            }
            self.agree(&pack, &key, current.clone());
            if merged.value != *saved.get(&pack, &key) {
                news.entry(pack).or_default().insert(key, merged.value);
            }
        }
        news
    }

    fn earning(&self, saved: &SavedData, pack: &str, key: &str) -> Earning {
        Earning {
            pack: pack.into(),
            key: key.into(),
            before: value_in(&self.agreed, pack, key).clone(),
            after: saved.get(pack, key).clone(),
            replaces: !saved.was_read(pack, key),
        }
    }

    fn agree(&mut self, pack: &str, key: &str, value: Data) {
        self.agreed.entry(pack.into()).or_default().insert(key.into(), value);
    }
}
