//! The random streams of a match.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// Independent random streams, so that a change to combat leaves the spawns of a seed as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// What appears, and where.
    Spawns,
    /// What seats are offered.
    Offers,
    /// All else in the rules.
    Combat,
}

/// A generator for each [`Stream`], and one for navigation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Generators {
    spawns: Pcg32,
    offers: Pcg32,
    combat: Pcg32,
    /// For the detours of stuck bodies, which must not disturb the rules' streams.
    pub navigation: Pcg32,
}

impl Generators {
    pub fn new(seed: u64) -> Self {
        let mut seeds = Pcg32::seed_from_u64(seed);
        let mut next = || Pcg32::from_rng(&mut seeds);
        Self { spawns: next(), offers: next(), combat: next(), navigation: next() }
    }

    pub fn get_mut(&mut self, stream: Stream) -> &mut Pcg32 {
        match stream {
            Stream::Spawns => &mut self.spawns,
            Stream::Offers => &mut self.offers,
            Stream::Combat => &mut self.combat,
        }
    }

    /// The number that each of the rules' streams would give next.
    pub fn peek(&self) -> [u32; 3] {
        [&self.spawns, &self.offers, &self.combat].map(|generator| generator.clone().next_u32())
    }
}
