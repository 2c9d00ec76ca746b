//! Stats: the numbers that levels and modifiers change. Each is a top-level field in RON.

use super::request;
use crate::common::Place;
use serde::Deserialize;
use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

/// A stat's index in [`Content::stats`](crate::Content::stats). RON names it by a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stat(pub u16);

impl<'de> Deserialize<'de> for Stat {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        request::resolve(from, request::STAT, &[]).map(Self)
    }
}

/// What is known of a stat.
#[derive(Clone, Debug)]
pub struct StatInfo {
    /// Its field name.
    pub name: Arc<str>,
    /// Its value where a definition gives none.
    pub default: f64,
    /// The least that content may give it. Modifiers stop here too.
    pub min: f64,
    /// The most that content may give it. Modifiers stop here too.
    pub max: f64,
    /// Where a pack declares it, unless it is built in.
    pub place: Option<Place>,
}

impl Stat {
    /// For a stat of which none means no end of it, the least that a penalty can leave.
    pub fn least_after_penalties(self) -> Option<f64> {
        match self {
            Self::HP | Self::DURATION => Some(1e-3),
            Self::PIERCE => Some(1.0),
            _ => None,
        }
    }
}

impl StatInfo {
    /// `value`, within the stat's range.
    pub fn clamp(&self, value: f64) -> f64 {
        // `f64::clamp` would let NaN through, and adding zero turns -0 into 0.
        value.max(self.min).min(self.max) + 0.0
    }
}

/// Declares the built-in stats. Each is written `index CONSTANT "name" = default, min..max;`.
macro_rules! built_in {
    ($(
        #[doc = $doc:literal]
        $index:literal $constant:ident $name:literal = $default:literal, $min:literal..$max:literal;
    )*) => {
        impl Stat {
            $(#[doc = $doc] pub const $constant: Self = Self($index);)*
        }

        impl StatInfo {
            /// What each built-in stat means.
            pub const MEANINGS: &[&str] = &[$($doc,)*];

            /// The stats that the engine itself reads.
            pub fn built_in() -> Vec<Self> {
                vec![$(Self { name: $name.into(), default: $default, min: $min, max: $max, place: None },)*]
            }
        }
    };
}

built_in! {
    /// Full health. An entity with none can't be hurt.
    0 HP "hp" = 0.0, 0.0..1e12;
    /// Pixels a second.
    1 SPEED "speed" = 0.0, 0.0..1e6;
    /// Dealt by a touch or a cast.
    2 DAMAGE "damage" = 0.0, 0.0..1e12;
    /// The size of its circle.
    3 RADIUS "radius" = 8.0, 0.0..1e4;
    /// Of two bodies that overlap, the lighter gives way more.
    4 MASS "mass" = 1.0, 1e-3..1e9;
    /// How far a cast reaches, or how wide an orbit is.
    5 RANGE "range" = 0.0, 0.0..1e6;
    /// Seconds from one cast to the next.
    6 COOLDOWN "cooldown" = 1.0, 1e-3..1e6;
    /// How many of something a cast makes.
    7 COUNT "count" = 1.0, 0.0..1e6;
    /// Seconds until it goes by itself. With none, it lasts.
    8 DURATION "duration" = 0.0, 0.0..1e6;
    /// Seconds from the press to the cast.
    9 WINDUP "windup" = 0.0, 0.0..1e6;
    /// Seconds after a cast in which its carrier can start no ability.
    10 ENDLAG "endlag" = 0.0, 0.0..1e6;
    /// How many it can touch before it is spent. With none, there is no end.
    11 PIERCE "pierce" = 0.0, 0.0..1e6;
    /// Seconds before it can touch the same victim again. With none, it does on every tick.
    12 REHIT "rehit" = 0.0, 0.0..1e6;
    /// Pixels that a touch shoves the victim.
    13 KNOCKBACK "knockback" = 0.0, -1e4..1e4;
    /// Pixels that a touch shoves the toucher.
    14 RECOIL "recoil" = 0.0, -1e4..1e4;
    /// Speed gained each second while it flies.
    15 ACCELERATION "acceleration" = 0.0, -1e6..1e6;
    /// From how far it draws pickups. With none, it collects nothing.
    16 MAGNET "magnet" = 0.0, 0.0..1e6;
    /// How far it sees.
    17 SIGHT "sight" = 1e6, 0.0..1e6;
    /// Multiplies the damage that it takes.
    18 DAMAGE_TAKEN "damage_taken" = 1.0, 0.0..1e6;
}

/// A value for every stat of one content.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stats(pub Box<[f64]>);

impl Index<Stat> for Stats {
    type Output = f64;

    #[inline]
    fn index(&self, stat: Stat) -> &f64 {
        &self.0[stat.0 as usize]
    }
}

impl IndexMut<Stat> for Stats {
    #[inline]
    fn index_mut(&mut self, stat: Stat) -> &mut f64 {
        &mut self.0[stat.0 as usize]
    }
}
