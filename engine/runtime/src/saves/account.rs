//! Keeping a match and its player's saves in step while both change.

use super::{Earning, Saves, make_room, value_in};
use sim::{Data, Profile, SavedData};
use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

/// One player's saved data during a match. The rules and the screens both save into it, in the order in which they
/// run, and only its payments reach the saves. So nothing is ever merged but the work of another copy of the game.
pub(crate) struct Account {
    /// The data as it is now.
    current: Profile,
    /// About how many bytes each of its packs takes, once that has been worked out.
    sizes: BTreeMap<String, Option<usize>>,
    /// The saves as it last heard of them, with all that it has paid since. Where `current` differs from this, it owes
    /// the difference. Where the saves do, that is news from another copy.
    agreed: Profile,
    /// The revision of the saves at that time.
    revision: u64,
    /// The keys that have been saved, by pack, each with its [`Earning::replaces`].
    touched: BTreeMap<String, BTreeMap<String, bool>>,
    /// The keys that screens have saved since the match last heard, each with the value that it had then.
    untold: Profile,
    /// The [`SavedData::guesses`] that have been noticed.
    guesses: BTreeMap<String, u32>,
    /// The packs with a guess that is not paid yet.
    unpaid_guesses: BTreeSet<String>,
    /// Whether what the rules save counts.
    earns: bool,
}

impl Account {
    /// For a match whose seat has `saved`, and that agrees with `saves` as they are now.
    pub fn open(saved: &SavedData, saves: &Saves, earns: bool) -> Self {
        Self {
            current: saves.profile.clone(),
            sizes: BTreeMap::new(),
            agreed: saves.profile.clone(),
            revision: saves.revision,
            touched: BTreeMap::new(),
            untold: Profile::new(),
            guesses: saved.guesses().clone(),
            unpaid_guesses: BTreeSet::new(),
            earns,
        }
    }

    /// Counts nothing that the rules save after `saved`.
    pub fn close(&mut self, saved: &SavedData) {
        self.collect(saved);
        self.earns = false;
    }

    /// Takes in what the rules have saved.
    pub fn collect(&mut self, saved: &SavedData) {
        if !self.earns {
            return;
        }
        for (pack, entries) in saved.changes() {
            for (key, value) in entries {
                let is_overwritten = self.untold.get(pack).is_some_and(|keys| keys.contains_key(key));
                if !is_overwritten && !is_same(value, value_in(&self.current, pack, key)) {
                    insert(&mut self.current, pack, key, value.clone());
                    self.sizes.remove(pack);
                    insert(&mut self.touched, pack, key, !saved.was_read(pack, key));
                }
            }
        }
        for (pack, &count) in saved.guesses() {
            if self.guesses.insert(pack.clone(), count) != Some(count) {
                self.unpaid_guesses.insert(pack.clone());
            }
        }
    }

    /// Takes in what a screen saves. If the pack has no room for it, `saves` gets the warning.
    pub fn save(&mut self, pack: &str, key: &str, value: Data, saves: &mut Saves) {
        let old = value_in(&self.current, pack, key).clone();
        if value == old {
            return;
        }
        let entries = self.current.entry(pack.into()).or_default();
        if !make_room(entries, self.sizes.entry(pack.into()).or_default(), key, Some(&value)) {
            return saves.warn_of_limit(pack);
        }
        self.untold.entry(pack.into()).or_default().entry(key.into()).or_insert(old);
        insert(&mut self.current, pack, key, value);
        insert(&mut self.touched, pack, key, false);
    }

    /// What screens read. The settings are no part of a match, so they come from `saves`.
    pub fn shown(&mut self, saves: &Saves) -> &Profile {
        self.current.insert(defs::BASE.into(), saves.profile.get(defs::BASE).cloned().unwrap_or_default());
        &self.current
    }

    /// What has been saved and not paid.
    pub fn debts(&self) -> Vec<Earning> {
        let keys = self.touched.iter().flat_map(|(pack, keys)| keys.keys().map(move |key| (pack, key)));
        let unpaid = keys.filter(|(pack, key)| !self.agrees_with(&self.current, pack, key));
        unpaid.map(|(pack, key)| self.earning(pack, key)).collect()
    }

    /// Notes that the saves have taken one of its debts. No news may have been taken since that was listed.
    pub fn note_paid(&mut self, paid: &Earning) {
        insert(&mut self.agreed, &paid.pack, &paid.key, paid.after.clone());
        if paid.is_guess {
            self.unpaid_guesses.remove(&paid.pack);
        }
    }

    /// Pays its debts into `saves`.
    pub fn pay(&mut self, saves: &mut Saves) {
        for debt in self.debts() {
            saves.pay(&debt);
            self.note_paid(&debt);
        }
    }

    /// The values that the match must take to catch up with its screens.
    pub fn take_screens_saves(&mut self, saved: &SavedData) -> Profile {
        let mut news = Profile::new();
        for (pack, entries) in mem::take(&mut self.untold) {
            for (key, old) in entries {
                self.tell(saved, &pack, &key, &old, &mut news);
            }
        }
        news
    }

    /// Catches up with `saves`, and returns the values that the match must take to do so too.
    pub fn take_news(&mut self, saved: &SavedData, saves: &Saves) -> Profile {
        let mut news = Profile::new();
        if mem::replace(&mut self.revision, saves.revision) == saves.revision {
            return news;
        }
        let mut changed = BTreeSet::new();
        // No rules can read the settings.
        for (pack, entries) in self.agreed.iter().chain(&saves.profile).filter(|(pack, _)| *pack != defs::BASE) {
            let keys = entries.keys().filter(|key| !self.agrees_with(&saves.profile, pack, key));
            changed.extend(keys.map(|key| (pack.clone(), key.clone())));
        }

        for (pack, key) in changed {
            let theirs = value_in(&saves.profile, &pack, &key);
            let earning = self.earning(&pack, &key);
            let merged = earning.added_to(theirs);
            // The payment will meet the same clash, and keep a copy of the save.
            if merged.has_clash && earning.before != earning.after {
                continue;
            }
            insert(&mut self.agreed, &pack, &key, theirs.clone());
            insert(&mut self.current, &pack, &key, merged.value);
            self.sizes.remove(&pack);
            self.tell(saved, &pack, &key, &earning.after, &mut news);
        }
        news
    }

    /// Adds to `news` that a key no longer holds `old`. Only a match that earns no more can have a value of its own
    /// there, and it keeps the difference.
    fn tell(&self, saved: &SavedData, pack: &str, key: &str, old: &Data, news: &mut Profile) {
        let (own, current) = (saved.get(pack, key), value_in(&self.current, pack, key));
        let value = if self.earns { current.clone() } else { sim::merge(key, old, own, current).value };
        if value != *own {
            insert(news, pack, key, value);
        }
    }

    fn agrees_with(&self, profile: &Profile, pack: &str, key: &str) -> bool {
        let (agreed, other) = (value_in(&self.agreed, pack, key), value_in(profile, pack, key));
        is_same(agreed, other) || agreed == other
    }

    fn earning(&self, pack: &str, key: &str) -> Earning {
        Earning {
            pack: pack.into(),
            key: key.into(),
            before: value_in(&self.agreed, pack, key).clone(),
            after: value_in(&self.current, pack, key).clone(),
            replaces: self.touched.get(pack).is_some_and(|keys| keys.get(key) == Some(&true)),
            is_guess: self.unpaid_guesses.contains(pack),
        }
    }
}

/// Whether one is a clone of the other. That is quick to tell, however large a table is.
fn is_same(a: &Data, b: &Data) -> bool {
    match (a, b) {
        (Data::Table(a), Data::Table(b)) => Arc::ptr_eq(a, b),
        _ => a == b,
    }
}

fn insert<T>(packs: &mut BTreeMap<String, BTreeMap<String, T>>, pack: &str, key: &str, value: T) {
    packs.entry(pack.into()).or_default().insert(key.into(), value);
}
