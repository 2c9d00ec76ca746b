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
    /// `count` of them, which is at least one.
    pub fn new(first: u64, count: u32) -> Result<Self, Error> {
        let last = first.checked_add(u64::from(count.max(1)) - 1);
        let last =
            last.ok_or_else(|| Error::Question(format!("{count} seeds from {first} pass the limit of 2^64 - 1")))?;
        Ok(Self { first, last })
    }

    /// The `count` that follow these.
    pub(crate) fn next(self, count: u32) -> Result<Self, Error> {
        Self::new(self.last, count + 1).map(|seeds| Self { first: seeds.first + 1, ..seeds })
    }

    /// Each in turn.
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

    /// Those that are not in `played`, which is sorted.
    pub(crate) fn without(self, played: &[u64]) -> Vec<Self> {
        let (mut gaps, mut from) = (Vec::new(), Some(self.first));
        let within = played[played.partition_point(|&seed| seed < self.first)..].iter();
        for &seed in within.take_while(|&&seed| seed <= self.last) {
            gaps.extend(from.filter(|&first| first < seed).map(|first| Self { first, last: seed - 1 }));
            from = seed.checked_add(1);
        }
        gaps.extend(from.filter(|&first| first <= self.last).map(|first| Self { first, ..self }));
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
        let numbers = text.split_once('/').and_then(|(index, of)| Some((index.parse().ok()?, of.parse().ok()?)));
        let shard = numbers.map(|(index, of)| Self { index, of });
        let shard = shard.filter(|shard| (1..=shard.of).contains(&shard.index) && shard.of <= Self::MOST);
        shard.ok_or_else(|| format!("expected I/N, with I from 1 to N and N up to {}", Self::MOST))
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
