//! What a match owes a save.

use serde::{Deserialize, Serialize};
use sim::{Data, Merged};

/// One change that a match or its screens have made to its player's saved data. Labels store these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Earning {
    pub pack: String,
    pub key: String,
    pub before: Data,
    pub after: Data,
    /// Whether the rules never read the key, so that `after` does not follow from `before`.
    #[serde(default)]
    pub replaces: bool,
    /// Whether the match has merged something by a guess, so that the save should be kept aside first.
    #[serde(default)]
    pub is_guess: bool,
}

impl Earning {
    /// `current`, with this change made to it.
    pub fn added_to(&self, current: &Data) -> Merged {
        if self.replaces && self.after != self.before {
            return Merged { value: self.after.clone(), has_clash: self.is_guess };
        }
        let merged = sim::merge(&self.key, &self.before, current, &self.after);
        Merged { has_clash: merged.has_clash || self.is_guess, ..merged }
    }
}
