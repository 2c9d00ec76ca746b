//! Which matches to play, and how machines share them out.

use crate::Error;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Consecutive seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seeds {
    pub(crate) first: u64,
    pub(crate) last: u64,
}

impl Seeds {
    /// `count` seeds from `first` on, but always at least one.
    pub fn new(first: u64, count: u32) -> Result<Self, Error> {
        match first.checked_add(u64::from(count.max(1)) - 1) {
            Some(last) => Ok(Self { first, last }),
            None => Err(Error::Question(format!("{count} seeds from {first} pass the limit of 2^64 - 1"))),
        }
    }

    /// The `count` that follow these.
    pub(crate) fn next(self, count: u32) -> Result<Self, Error> {
        Self::new(self.last, count + 1).map(|seeds| Self { first: seeds.first + 1, ..seeds })
    }

    /// Every seed, in order.
    pub fn all(self) -> Vec<u64> {
        (self.first..=self.last).collect()
    }

    /// The same seeds, in order and in as few ranges as can be.
    pub(crate) fn join(mut ranges: Vec<Self>) -> Vec<Self> {
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.first <= kept.last.saturating_add(1);
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
        ranges
    }

    /// The ranges of these seeds that are not in `played`, which is sorted.
    pub(crate) fn without(self, played: &[u64]) -> Vec<Self> {
        let mut gaps = Vec::new();
        // The seed at which the next gap could start. It is `None` after the greatest seed that there is.
        let mut from = Some(self.first);
        let within = played[played.partition_point(|&seed| seed < self.first)..].iter();
        for &seed in within.take_while(|&&seed| seed <= self.last) {
            if let Some(first) = from
                && first < seed
            {
                gaps.push(Self { first, last: seed - 1 });
            }
            from = seed.checked_add(1);
        }
        if let Some(first) = from
            && first <= self.last
        {
            gaps.push(Self { first, last: self.last });
        }
        gaps
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.first == self.last {
            write!(out, "{}", self.first)
        } else {
            write!(out, "{}-{}", self.first, self.last)
        }
    }
}

/// One share of the seeds, written `I/N`: the `I`th, and every `N`th after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) of: u32,
}

impl Shard {
    const MOST: u32 = 100_000;

    pub(crate) fn share(self, seeds: Seeds) -> Vec<u64> {
        (seeds.first..=seeds.last).skip(self.index as usize - 1).step_by(self.of as usize).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, of)) = text.split_once('/')
            && let Ok(index) = index.parse()
            && let Ok(of) = of.parse()
            && (1..=of).contains(&index)
            && of <= Self::MOST
        {
            return Ok(Self { index, of });
        }
        Err(format!("expected I/N, with I from 1 to N and N up to {}", Self::MOST))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.of)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
