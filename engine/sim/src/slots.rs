//! Storage whose ids stay safe to use after what they named has gone.

use crate::Error;
use serde::{Deserialize, Serialize};
use std::{marker::PhantomData, num::NonZeroU32};

/// Names one `T` for as long as it lives, and nothing afterwards.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Id<T> {
    slot: u32,
    generation: NonZeroU32,
    #[serde(skip)]
    of: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    /// A small number that no other living `T` has, and so can index a table.
    pub fn slot(self) -> u32 {
        self.slot
    }

    /// The id as one number below 2⁵⁶.
    pub fn bits(self) -> u64 {
        u64::from(self.slot) << 32 | u64::from(self.generation.get())
    }

    /// The inverse of [`Id::bits`].
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { slot: (bits >> 32) as u32, generation: NonZeroU32::new(bits as u32)?, of: PhantomData })
    }
}

// These are written out because deriving them would require the same traits of `T`.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.bits().cmp(&other.bits())
    }
}

impl<T> std::hash::Hash for Id<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl<T> std::fmt::Debug for Id<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "#{}.{}", self.slot, self.generation)
    }
}

/// A slot map that, unlike the usual crates, can name what is in a slot: the crowd stores only slots.
#[derive(Clone)]
pub(crate) struct SlotMap<T> {
    slots: Vec<(NonZeroU32, Option<T>)>,
    free: Vec<u32>,
}

impl<T> Default for SlotMap<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T> SlotMap<T> {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest slot ever used.
    pub fn slots(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn insert(&mut self, value: T) -> Id<T> {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push((NonZeroU32::MIN, None));
            self.slots() - 1
        });
        let (generation, place) = &mut self.slots[slot as usize];
        *place = Some(value);
        Id { slot, generation: *generation, of: PhantomData }
    }

    pub fn remove(&mut self, id: Id<T>) -> Option<T> {
        self.get(id)?;
        let (generation, place) = &mut self.slots[id.slot as usize];
        *generation = generation.checked_add(1).unwrap_or(NonZeroU32::MIN);
        self.free.push(id.slot);
        place.take()
    }

    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.slots.get(id.slot as usize).filter(|slot| slot.0 == id.generation)?.1.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id<T>) -> Option<&mut T> {
        self.slots.get_mut(id.slot as usize).filter(|slot| slot.0 == id.generation)?.1.as_mut()
    }

    #[inline]
    pub fn in_slot(&self, slot: u32) -> Option<(Id<T>, &T)> {
        let (generation, value) = self.slots.get(slot as usize)?;
        Some((Id { slot, generation: *generation, of: PhantomData }, value.as_ref()?))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (0..self.slots()).filter_map(|slot| self.in_slot(slot))
    }

    /// The ids that the empty slots will give out. The last is given first.
    pub fn free_ids(&self) -> Vec<Id<T>> {
        let id = |&slot: &u32| Id { slot, generation: self.slots[slot as usize].0, of: PhantomData };
        self.free.iter().map(id).collect()
    }

    /// The inverse of [`SlotMap::iter`] and [`SlotMap::free_ids`], which between them name each slot once.
    pub fn from_parts(living: Vec<(Id<T>, T)>, free: &[Id<T>]) -> Result<Self, Error> {
        let living = living.into_iter().map(|(id, value)| (id, Some(value)));
        let mut all: Vec<_> = living.chain(free.iter().map(|&id| (id, None))).collect();
        all.sort_by_key(|(id, _)| id.slot);
        Error::ensure((0..).zip(&all).all(|(slot, (id, _))| id.slot == slot), "an id is missing or is used twice")?;
        Ok(Self {
            slots: all.into_iter().map(|(id, value)| (id.generation, value)).collect(),
            free: free.iter().map(|id| id.slot).collect(),
        })
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| slot.1.as_mut())
    }
}
