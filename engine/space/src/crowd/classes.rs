//! Bodies that are alike share one record, so a sort moves one number in place of many.

use super::separation::RSQRT_SCALE;
use crate::{DT, FARTHEST};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::Index,
};

/// The class of a row whose body has left. No search finds it, and it pushes nothing.
pub(super) const VACATED: u32 = 0;

/// A radius so negative that its sum with any real radius is negative too, so it overlaps nothing.
pub(super) const ABSENT_RADIUS: f32 = -4.0 * FARTHEST;

/// At most one body in this many counts as large.
pub(super) const LARGE_SHARE: usize = 32;

/// The properties of a circle, other than its position.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Traits {
    /// Its radius, in pixels.
    pub radius: f32,
    /// Its mass, which must be above zero. Of two bodies that overlap, the lighter is pushed farther.
    pub mass: f32,
    /// Whether it pushes and is pushed.
    pub solid: bool,
    /// Which of [`Environment::goals`](super::Environment::goals) it steers at.
    pub goal: Option<u16>,
    /// How fast it moves towards that goal, in pixels a second.
    pub speed: f32,
    /// How far inside the area its centre must stay, or `None` if it may leave the area.
    pub inset: Option<f32>,
    /// Which of [`Environment::grounds`](super::Environment::grounds) it walks on, if tiles affect it.
    pub ground: Option<u8>,
}

/// The fields of [`Traits`] in a form that can be ordered, with the radius first.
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

/// One set of traits, with copies of them packed so that the kernel needs no branches.
#[derive(Clone)]
pub(super) struct Class {
    pub traits: Traits,
    /// Its reach, its mass, and two unused values. The reach of a solid body is its radius times [`RSQRT_SCALE`].
    pub separation: [f32; 4],
    /// Its step in one tick, its goal or -1 for none, its inset and its radius.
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
    /// The classes in use. They are in order of radius, because positive floats sort as their bits do.
    by_key: BTreeMap<Key, u32>,
}

impl Default for Classes {
    fn default() -> Self {
        Self { all: vec![Class::new(Traits::inert(ABSENT_RADIUS))], free: Vec::new(), by_key: BTreeMap::new() }
    }
}

impl Classes {
    /// The class for `traits`, which gains a member.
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

    /// Takes a member from `class`, and frees its number if that was the last.
    pub fn release(&mut self, class: u32) {
        let record = &mut self.all[class as usize];
        record.members -= 1;
        if record.members == 0 {
            self.by_key.remove(&record.traits.key());
            self.free.push(class);
        }
    }

    /// The traits of every class in order of number, including classes that are no longer in use.
    pub fn all(&self) -> impl Iterator<Item = &Traits> {
        self.all.iter().map(|class| &class.traits)
    }

    /// The traits of each class that has members, narrowest first.
    pub fn in_use(&self) -> impl Iterator<Item = &Traits> {
        self.by_key.values().map(|&class| &self[class].traits)
    }

    /// Splits `count` bodies into the usual and the large. Returns the largest radius and the number of each.
    ///
    /// Cells must be as wide as the widest body in them, so a few giants get a grid of their own.
    pub fn tiers(&self, count: usize) -> [(f32, usize); 2] {
        let mut widest_first = self.by_key.values().rev().map(|&class| &self[class]).peekable();
        let max_radius = widest_first.peek().map_or(0.0, |class| class.traits.radius);
        let mut usual_radius = max_radius;
        let mut large_count = 0;
        let mut seen = 0;
        for class in widest_first {
            if seen > count / LARGE_SHARE {
                break;
            }
            // A second grid only pays for itself if it makes the first much finer.
            if class.traits.radius < usual_radius && class.traits.radius < max_radius * 0.75 {
                usual_radius = class.traits.radius;
                large_count = seen;
            }
            seen += class.members as usize;
        }
        [(usual_radius, count - large_count), (max_radius, large_count)]
    }
}

impl Index<u32> for Classes {
    type Output = Class;

    #[inline(always)]
    fn index(&self, class: u32) -> &Class {
        &self.all[class as usize]
    }
}
