//! Seats, which a person, a bot or a recording fills with input, and the choices put to them.

use crate::{Answer, Callback, Data, EntityId, Error, Input, SavedData, reload::Remap};
use defs::DefId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::{ops::Deref, sync::Arc};

pub(crate) const MAX_SEATS: usize = 256;
pub(crate) const MAX_OFFERS: usize = 256;

/// A choice put to a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// What sort of choice it is, for screens, bots and other mods to tell it by.
    pub kind: Arc<str>,
    /// What can be taken.
    pub options: Vec<Data>,
    /// Whether the match waits for the answer.
    pub pauses: bool,
    /// Called with the seat and the option that it took.
    pub then: Callback,
    /// The id of the definition whose script that is, which still takes the answer once its maker has gone.
    #[serde(default)]
    pub maker: Option<Arc<str>>,
    /// Its place among all the match's offers, from 1. An answer names it by this.
    pub number: u32,
}

/// One source of input.
#[derive(Clone, Default)]
pub struct Seat {
    /// Whom the setup wants it to play. The rules do the spawning.
    pub character: Option<DefId>,
    /// The `Bot` that fills it, if no person does.
    pub bot: Option<DefId>,
    /// Its movement, aim and actions in this tick.
    pub input: Input,
    /// Its person's saved data.
    pub saved: SavedData,
    pub(crate) offers: Vec<Offer>,
    pub(crate) entity: Option<EntityId>,
    pub(crate) held_before: SmallVec<[DefId; 4]>,
}

impl Seat {
    /// What it controls.
    pub fn entity(&self) -> Option<EntityId> {
        self.entity
    }

    /// Whether it holds `action` down in this tick.
    pub fn holds(&self, action: DefId) -> bool {
        self.input.held.contains(&action)
    }

    /// Whether it held `action` down in the tick before.
    pub fn held(&self, action: DefId) -> bool {
        self.held_before.contains(&action)
    }

    /// All that it has yet to answer, oldest first.
    pub fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// Its oldest offer that pauses the match.
    pub fn pausing_offer(&self) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.pauses)
    }

    /// The offer to show first: the oldest that pauses the match, or else the oldest.
    pub fn pending(&self) -> Option<&Offer> {
        self.pausing_offer().or(self.offers.first())
    }

    /// The offer with this `number`, or with none, the pending one.
    pub fn offer(&self, number: Option<u32>) -> Option<&Offer> {
        match number {
            Some(number) => self.offers.iter().find(|offer| offer.number == number),
            None => self.pending(),
        }
    }

    /// The offer that `answer` would settle, unless that has gone or has no such option.
    pub fn answered_by(&self, answer: Answer) -> Option<&Offer> {
        self.offer(answer.offer).filter(|offer| (answer.option as usize) < offer.options.len())
    }
}

/// The seats of a match, in the same order on every machine: those of the setup, then those that the rules added.
///
/// A seat is never taken away, and no two offers of a match have the same number.
#[derive(Clone, Default)]
pub struct Seats {
    all: Vec<Seat>,
    offers_made: u32,
}

impl Deref for Seats {
    type Target = [Seat];

    #[inline]
    fn deref(&self) -> &[Seat] {
        &self.all
    }
}

impl Seats {
    pub(crate) fn from_parts(all: Vec<Seat>, offers_made: u32) -> Self {
        Self { all, offers_made }
    }

    pub(crate) fn offers_made(&self) -> u32 {
        self.offers_made
    }

    /// Adds a seat with no saved data, and returns its index.
    pub fn add(&mut self, character: Option<DefId>, bot: Option<DefId>) -> Result<u32, Error> {
        Error::check_room(self.all.len(), MAX_SEATS, "seats")?;
        self.all.push(Seat { character, bot, ..Seat::default() });
        Ok(self.all.len() as u32 - 1)
    }

    /// One seat, to change.
    pub fn get_mut(&mut self, seat: u32) -> Option<&mut Seat> {
        self.all.get_mut(seat as usize)
    }

    /// Takes back the offers of `kind` from `seat`.
    pub fn withdraw(&mut self, seat: u32, kind: &str) {
        self.all[seat as usize].offers.retain(|offer| *offer.kind != *kind);
    }

    /// Gives `offer` its number, and puts it to `seat`.
    pub(crate) fn push_offer(&mut self, seat: u32, offer: Offer) {
        self.offers_made += 1;
        self.all[seat as usize].offers.push(Offer { number: self.offers_made, ..offer });
    }

    /// Removes the offer that `answer` settles.
    pub(crate) fn take_offer(&mut self, seat: u32, answer: Answer) -> Option<Offer> {
        let seat = &mut self.all[seat as usize];
        let number = seat.answered_by(answer)?.number;
        let at = seat.offers.iter().position(|offer| offer.number == number)?;
        Some(seat.offers.remove(at))
    }

    /// Begins a tick in which `seat` gives `input`.
    pub(crate) fn set_input(&mut self, seat: u32, input: Input) {
        let seat = &mut self.all[seat as usize];
        seat.held_before = std::mem::replace(&mut seat.input, input).held;
    }

    /// Returns what `seat` controlled until now. Only `World::control` and the removal of an entity call this, since
    /// the entity names its seat too.
    pub(crate) fn set_entity(&mut self, seat: u32, entity: Option<EntityId>) -> Option<EntityId> {
        std::mem::replace(&mut self.all[seat as usize].entity, entity)
    }

    /// Follows a reload, in which the setup's seats have these `characters`.
    pub(crate) fn remap(&mut self, remap: &Remap, characters: &[Option<DefId>]) {
        for (index, seat) in self.all.iter_mut().enumerate() {
            seat.character = match characters.get(index) {
                Some(&character) => character,
                None => seat.character.and_then(|def| remap.def(def)),
            };
            seat.bot = seat.bot.and_then(|def| remap.def(def));
            for actions in [&mut seat.input.held, &mut seat.held_before] {
                *actions = actions.iter().filter_map(|&action| remap.def(action)).collect();
            }
        }
    }
}
