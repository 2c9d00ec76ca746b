//! Seats, which a person, a bot or a recording fills with input, and the choices put to them.

use crate::{Args, Callback, Cue, Data, EntityId, Error, Handle, Handler, Hooks, World};
use defs::DefId;
use smallvec::SmallVec;
use space::Vec2;
use std::{collections::VecDeque, sync::Arc};

const MAX_SEATS: usize = 256;
const MAX_OFFERS: usize = 256;

/// All that a seat says in one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// The way to walk. A length of 1 or more is full speed.
    pub movement: Vec2,
    /// A place to find its own way to, at full speed, while `movement` is zero. Repeat it for as long as it stands.
    pub destination: Option<Vec2>,
    /// The point in the world that it aims at.
    pub aim: Option<Vec2>,
    /// The `Action`s that it holds down.
    pub held: SmallVec<[DefId; 4]>,
    /// The option that it takes from its first offer, counting from 0.
    pub answer: Option<u32>,
}

/// A choice put to a seat.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// What sort of choice, for screens, bots and other mods to tell by.
    pub kind: Arc<str>,
    /// What can be taken.
    pub options: Vec<Data>,
    /// Whether the match waits for the answer.
    pub pauses: bool,
    /// Called with the seat and the option that it took.
    pub then: Callback,
    /// Counts the match's offers, so that a screen can tell a new one from the last.
    pub number: u32,
}

/// One source of input.
#[derive(Clone)]
pub struct Seat {
    /// Whom the setup wants it to play. The rules do the spawning.
    pub character: Option<DefId>,
    /// The `Bot` that fills it, if no person does.
    pub bot: Option<DefId>,
    /// What it said in this tick.
    pub input: Input,
    /// What it has yet to answer, oldest first.
    pub offers: VecDeque<Offer>,
    pub(crate) entity: Option<EntityId>,
    pub(crate) held_before: SmallVec<[DefId; 4]>,
}

impl Seat {
    pub(crate) fn new(character: Option<DefId>, bot: Option<DefId>) -> Self {
        let (input, offers, held_before) = Default::default();
        Self { character, bot, input, offers, entity: None, held_before }
    }

    /// What it controls.
    pub fn entity(&self) -> Option<EntityId> {
        self.entity
    }

    /// Whether it holds `action` down in this tick.
    pub fn holds(&self, action: DefId) -> bool {
        self.input.held.contains(&action)
    }

    /// Whether it did in the tick before.
    pub fn held(&self, action: DefId) -> bool {
        self.held_before.contains(&action)
    }
}

impl World {
    /// Adds a seat, and returns its index.
    pub fn add_seat(&mut self, character: Option<DefId>, bot: Option<DefId>) -> Result<u32, Error> {
        Error::check(self.seats.len(), MAX_SEATS, "seats")?;
        self.seats.push(Seat::new(character, bot));
        Ok(self.seats.len() as u32 - 1)
    }

    /// Gives `seat` control of `entity`, taking it from any other seat.
    pub fn control(&mut self, seat: u32, entity: Option<EntityId>) {
        let entity = entity.filter(|&id| self.entities.get(id).is_some());
        if let Some(other) = entity.and_then(|id| self.entities.get(id)?.seat()) {
            self.seats[other as usize].entity = None;
        }
        let old = std::mem::replace(&mut self.seats[seat as usize].entity, entity);
        for (id, seat) in [(old, None), (entity, Some(seat))] {
            if let Some((id, extras)) = id.and_then(|id| Some((id, self.extras_mut(id)?))) {
                (extras.seat, extras.heading) = (seat, Vec2::ZERO);
                self.sync_entity(id);
            }
        }
    }

    /// Puts a choice to `seat`, after `before_offer` handlers have had their say. An empty one is dropped.
    pub fn offer(&mut self, hooks: &dyn Hooks, seat: u32, mut offer: Offer) -> Result<bool, Error> {
        Error::check(self.seats[seat as usize].offers.len(), MAX_OFFERS, "unanswered offers")?;
        let made = self.broadcast(hooks, Handler::BeforeOffer, &mut Args::Offer(seat, &mut offer))
            && !offer.options.is_empty();
        if made {
            self.offers_made += 1;
            self.seats[seat as usize].offers.push_back(Offer { number: self.offers_made, ..offer });
        }
        Ok(made)
    }

    /// Whether the match is waiting for an answer.
    pub fn paused(&self) -> bool {
        self.seats.iter().any(|seat| seat.offers.front().is_some_and(|offer| offer.pauses))
    }

    pub(crate) fn take_answers(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        for (seat, input) in inputs.iter().enumerate().take(self.seats.len()) {
            let Some(answer) = input.answer.map(|answer| answer as usize) else { continue };
            if let Some(mut offer) = self.seats[seat].offers.pop_front_if(|offer| answer < offer.options.len()) {
                self.cues.push(Cue::Answer { offer: Box::new(offer.clone()), option: answer as u32 });
                hooks.call(
                    self,
                    &offer.then,
                    &[Data::Handle(Handle::Seat(seat as u32)), offer.options.swap_remove(answer)],
                );
            }
        }
    }

    pub(crate) fn take_inputs(&mut self, inputs: &[Input]) {
        for index in 0..self.seats.len() {
            let mut input = inputs.get(index).cloned().unwrap_or_default();
            // A recording is outside input, so it may hold anything.
            input.movement = if input.movement.is_finite() { input.movement.clamp_length_max(1.0) } else { Vec2::ZERO };
            input.destination = input.destination.filter(|place| place.is_finite());
            input.aim = input.aim.filter(|aim| aim.is_finite());
            let (movement, aim, seat) = (input.movement, input.aim, &mut self.seats[index]);
            seat.held_before = std::mem::replace(&mut seat.input, input).held;
            if let Some((id, at)) = seat.entity.and_then(|id| Some((id, self.position(id)?))) {
                self.extras_mut(id).expect("it has a position").heading = movement;
                self.face(id, aim.map_or(movement, |aim| aim - at));
            }
        }
    }
}
