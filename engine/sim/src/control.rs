//! How seats act on the world: controlling an entity, answering offers and giving orders.

use crate::{Args, Cue, Data, EntityId, Error, Handle, Handler, Hooks, Input, Offer, World, seat::MAX_OFFERS};
use space::Vec2;

impl World {
    /// Gives `seat` control of `entity`, taking it from any other seat.
    pub fn control(&mut self, seat: u32, entity: Option<EntityId>) {
        let entity = entity.filter(|&id| self.entities.get(id).is_some());
        if let Some(other_seat) = entity.and_then(|id| self.entities.get(id)?.seat()) {
            self.seats.set_entity(other_seat, None);
        }
        if let Some(old) = self.seats.set_entity(seat, entity) {
            self.set_seat_of(old, None);
        }
        if let Some(new) = entity {
            self.set_seat_of(new, Some(seat));
        }
    }

    fn set_seat_of(&mut self, id: EntityId, seat: Option<u32>) {
        self.change_steering(id, |extras| {
            extras.seat = seat;
            extras.heading = Vec2::ZERO;
        });
    }

    /// Puts a choice to `seat`, unless a `before_offer` handler refuses it or it has no options. Returns whether it did.
    pub fn offer(&mut self, hooks: &dyn Hooks, seat: u32, mut offer: Offer) -> Result<bool, Error> {
        Error::check_room(self.seats[seat as usize].offers().len(), MAX_OFFERS, "unanswered offers")?;
        let allowed = self.broadcast(hooks, Handler::BeforeOffer, &mut Args::Offer(seat, &mut offer));
        if !allowed || offer.options.is_empty() {
            return Ok(false);
        }
        self.seats.push_offer(seat, offer);
        Ok(true)
    }

    /// Whether the match is waiting for an answer from any seat.
    pub fn paused(&self) -> bool {
        self.seats.iter().any(|seat| seat.pausing_offer().is_some())
    }

    pub(crate) fn take_answers(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        for (seat, input) in (0..self.seats.len() as u32).zip(inputs) {
            let Some(answer) = input.answer else { continue };
            let Some(offer) = self.seats.take_offer(seat, answer) else { continue };
            let callback = offer.then.clone();
            let def = self.def_of(callback.who).or_else(|| self.content.find(offer.maker.as_ref()?));
            let arguments = [Data::Handle(Handle::Seat(seat)), offer.options[answer.option as usize].clone()];
            self.cues.push(Cue::Answer { offer: Box::new(offer), option: answer.option });
            if let Some(def) = def {
                hooks.call(self, def, &callback, &arguments);
            }
        }
    }

    pub(crate) fn take_orders(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        for (seat, input) in (0..self.seats.len() as u32).zip(inputs) {
            for order in input.valid_orders() {
                self.broadcast(hooks, Handler::AnyOrder, &mut Args::Order(seat, order));
            }
        }
    }

    /// Has each seat turn and steer its entity.
    pub(crate) fn take_controls(&mut self, inputs: &[Input]) {
        for seat in 0..self.seats.len() {
            let input = inputs.get(seat).map(Input::controls).unwrap_or_default();
            if let Some(id) = self.seats[seat].entity() {
                let at = self.position(id).expect("a seat lets go of an entity that is removed");
                self.extras_mut(id).expect("it has a position").heading = input.movement;
                self.face(id, input.aim.map_or(input.movement, |aim| aim - at));
            }
            self.seats.set_input(seat as u32, input);
        }
    }
}
