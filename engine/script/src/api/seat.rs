//! Seats: reading their input, making them offers, and being the bot that fills one.

use super::{Api, refused};
use crate::{
    Vm,
    convert::{Give, SeatId, options},
};
use defs::{ActionDef, BotDef, DefId, Family};
use mlua::{Error, Result};
use sim::{Data, EntityId, Handle, Input, Offer, Seat, World};
use space::Vec2;
use std::sync::Arc;

options! {
    struct OfferOptions { kind: Arc<str>, options: Vec<Data>, pauses: bool }
}

options! {
    struct SeatOptions { bot: DefId, character: DefId }
}

/// Seats are never taken away, but a screen may hold on to one from an earlier match.
pub(crate) fn seat(world: &World, id: SeatId) -> Result<&Seat> {
    world.seats.get(id.0 as usize).ok_or_else(|| Error::runtime("that seat is not in this match"))
}

pub(crate) fn of_kind<T: Family>(vm: &Vm, def: DefId) -> Result<DefId> {
    let wrong = || Error::runtime(format!("`{}` is not of the kind {}", vm.content[def].id, T::NAME));
    vm.content.get::<T>(def).map(|_| def).ok_or_else(wrong)
}

/// Changes the input that the thinking bot will give.
pub(super) fn decide(vm: &Vm, id: SeatId, change: impl FnOnce(&mut Input)) -> Result<()> {
    if vm.frame.get().who != Some(Handle::Seat(id.0)) {
        return Err(Error::runtime("only a seat's own bot can set its input"));
    }
    change(&mut vm.decision.borrow_mut());
    Ok(())
}

pub(super) fn register(api: &Api) -> Result<()> {
    let (getters, setters, methods) = (&api.getters, &api.setters, &api.methods);
    api.facts.reads("seats", |_, world, ()| Ok((0..world.seats.len() as u32).map(SeatId).collect::<Vec<_>>()))?;
    api.world.acts("add_seat", |vm, world, (options,): (SeatOptions,)| {
        let bot =
            options.bot.or(world.rules().bot.map(|link| link.id)).map(|bot| of_kind::<BotDef>(vm, bot)).transpose()?;
        world.add_seat(options.character, bot).map(SeatId).map_err(refused)
    })?;

    getters.reads("entity", |_, world, (id,)| Ok(seat(world, id)?.entity()))?;
    setters.acts("entity", |_, world, (id, entity): (SeatId, Option<EntityId>)| {
        seat(world, id)?;
        world.control(id.0, entity);
        Ok(())
    })?;
    getters.reads("character", |_, world, (id,)| Ok(seat(world, id)?.character))?;
    getters.reads("bot", |_, world, (id,)| Ok(seat(world, id)?.bot))?;
    getters.reads("movement", |_, world, (id,)| Ok(seat(world, id)?.input.movement))?;
    getters.reads("aim", |_, world, (id,)| Ok(seat(world, id)?.input.aim))?;
    methods.reads("holds", |vm, world, (id, action)| Ok(seat(world, id)?.holds(of_kind::<ActionDef>(vm, action)?)))?;
    methods.reads("pressed", |vm, world, (id, action)| {
        let (seat, action) = (seat(world, id)?, of_kind::<ActionDef>(vm, action)?);
        Ok(seat.holds(action) && !seat.held(action))
    })?;

    getters.reads("pending", |vm, world, (id,)| {
        let Some(offer) = seat(world, id)?.offers.front() else { return Ok(None) };
        let options = offer.options.iter().collect::<Vec<_>>().give(vm)?;
        Ok(Some([("kind", (&offer.kind).give(vm)?), ("options", options), ("number", offer.number.give(vm)?)]))
    })?;
    methods.acts("offer", |vm, world, (id, name, options): (SeatId, Arc<str>, OfferOptions)| {
        seat(world, id)?;
        let (kind, pauses) = (options.kind.unwrap_or_else(|| name.clone()), options.pauses.unwrap_or(false));
        let offer =
            Offer { kind, options: options.options.unwrap_or_default(), pauses, then: vm.callback(name)?, number: 0 };
        world.offer(vm, id.0, offer).map_err(refused)
    })?;
    methods.acts("withdraw", |_, world, (id, kind): (SeatId, Arc<str>)| {
        seat(world, id)?;
        world.seats[id.0 as usize].offers.retain(|offer| offer.kind != kind);
        Ok(())
    })?;

    setters.plain("movement", |vm, (id, movement): (_, Vec2)| decide(vm, id, |input| input.movement = movement))?;
    setters.plain("aim", |vm, (id, aim)| decide(vm, id, |input| input.aim = aim))?;
    methods.plain("hold", |vm, (id, action, down): (_, DefId, bool)| {
        let action = of_kind::<ActionDef>(vm, action)?;
        decide(vm, id, |input| {
            input.held.retain(|held| *held != action);
            input.held.extend(down.then_some(action));
        })
    })?;
    methods.plain("answer", |vm, (id, option): (_, u32)| decide(vm, id, |input| input.answer = option.checked_sub(1)))
}
