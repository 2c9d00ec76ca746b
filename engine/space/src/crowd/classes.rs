//! Bodies that are alike share one record, so a sort moves one number in place of many.

use super::separation::RSQRT_SCALE;
use crate::{DT, FARTHEST};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::Index,
};

/// The class of a row whose body has left. It is found by nothing and pushes nothing.
pub(super) const VACATED: u32 = 0;

/// A radius so far below zero that no other can make up for it.
pub(super) const ABSENT_RADIUS: f32 = -4.0 * FARTHEST;

/// What a circle is like.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Traits {
    /// Its size.
    pub radius: f32,
    /// Above zero. Of two bodies that overlap, the lighter gives way more.
    pub mass: f32,
    /// Whether it pushes and is pushed.
    pub solid: bool,
    /// Which of [`Surroundings::goals`](super::Surroundings::goals) it steers at.
    pub goal: Option<u16>,
    /// How fast it steers there.
    pub speed: f32,
    /// How far inside the area its centre has to stay, if it has to.
    pub inset: Option<f32>,
    /// Which of [`Surroundings::grounds`](super::Surroundings::grounds) it walks on, if tiles affect it.
    pub ground: Option<u8>,
}

type Key = (u32, u32, bool, Option<u16>, u32, Option<u32>, Option<u8>);

impl Traits {
    /// A circle that stays where it is put.
    pub fn inert(radius: f32) -> Self {
        Self { radius, mass: 1.0, solid: false, goal: None, speed: 0.0, inset: None, ground: None }
    }

    fn key(&self) -> Key {
        let Self { radius, mass, solid, goal, speed, inset, ground } = *self;
        (radius.to_bits(), mass.to_bits(), solid, goal, speed.to_bits(), inset.map(f32::to_bits), ground)
    }
}

/// Traits, and the forms of them that let the kernel do without branches.
#[derive(Clone)]
pub(super) struct Class {
    pub traits: Traits,
    /// Its reach and its mass, then nothing. The reach is its radius times [`RSQRT_SCALE`], if it is solid.
    pub separation: [f32; 4],
    /// Its step, its goal or -1, its inset and its radius.
    pub movement: [f32; 4],
    members: u32,
}

impl Class {
    fn new(traits: Traits) -> Self {
        let Traits { radius, mass, solid, goal, speed, inset, .. } = traits;
        let separation = [if solid { radius * RSQRT_SCALE } else { ABSENT_RADIUS }, mass, 0.0, 0.0];
        let movement = [speed * DT, goal.map_or(-1.0, f32::from), inset.unwrap_or(ABSENT_RADIUS), radius];
        Self { traits, separation, movement, members: 0 }
    }
}

#[derive(Clone)]
pub(super) struct Classes {
    all: Vec<Class>,
    free: Vec<u32>,
    /// In order of radius, since the bits of a positive float sort as it does.
    by_key: BTreeMap<Key, u32>,
}

impl Default for Classes {
    fn default() -> Self {
        Self { all: vec![Class::new(Traits::inert(ABSENT_RADIUS))], free: Vec::new(), by_key: BTreeMap::new() }
    }
}

impl Classes {
    pub fn acquire(&mut self, traits: Traits) -> u32 {
        let class = match self.by_key.entry(traits.key()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let class = self.free.pop().unwrap_or(self.all.len() as u32);
                match self.all.get_mut(class as usize) {
                    Some(old) => *old = Class::new(traits),
                    None => self.all.push(Class::new(traits)),
                }
                *new.insert(class)
            }
        };
        self.all[class as usize].members += 1;
        class
    }

    pub fn release(&mut self, class: u32) {
        let record = &mut self.all[class as usize];
        record.members -= 1;
        if record.members == 0 {
            self.by_key.remove(&record.traits.key());
            self.free.push(class);
        }
    }

    /// By number, with those that have fallen out of use.
    pub fn all(&self) -> impl Iterator<Item = &Traits> {
        self.all.iter().map(|class| &class.traits)
    }

    pub fn in_use(&self) -> impl Iterator<Item = &Traits> {
        self.by_key.values().map(|&class| &self[class].traits)
    }

    /// The widest radius and the head count of the usual bodies and of the large, out of `count`.
    ///
    /// Cells must be as wide as the widest body in them, so a few giants get a grid of their own.
    pub fn tiers(&self, count: usize) -> [(f32, usize); 2] {
        let mut widest_first = self.by_key.values().rev().map(|&class| &self[class]).peekable();
        let widest = widest_first.peek().map_or(0.0, |class| class.traits.radius);
        let (mut usual, mut large, mut seen) = (widest, 0, 0);
        for class in widest_first {
            if seen > count / 32 {
                break;
            }
            // A second grid is worth its upkeep only when the first gets much finer.
            if class.traits.radius < usual && class.traits.radius < widest * 0.75 {
                (usual, large) = (class.traits.radius, seen);
            }
            seen += class.members as usize;
        }
        [(usual, count - large), (widest, large)]
    }
}

impl Index<u32> for Classes {
    type Output = Class;

    #[inline(always)]
    fn index(&self, class: u32) -> &Class {
        &self.all[class as usize]
    }
}
