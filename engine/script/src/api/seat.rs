//! Seats: reading their input, making them offers, their saved data, and being the bot that fills one.

use super::{Api, refused, savable};
use crate::{
    Vm,
    context::{Access, with_world},
    convert::{Give, SeatId, options, read_only},
};
use defs::{ActionDef, BotDef, DefId, EntityDef, Family};
use mlua::{Error, Result, Value};
use sim::{Answer, Data, EntityId, Handle, Input, Offer, Order, Seat, World};
use space::Vec2;
use std::sync::Arc;

/// The seat whose data `world.saved` and `world.save` mean.
const FIRST: SeatId = SeatId(0);

options! {
    pub(crate) struct OfferOptions { kind: Arc<str>, options: Vec<Data>, pauses: bool }
}

options! {
    struct SeatOptions { bot: DefId, character: DefId }
}

/// Seats are never taken away, but a screen may hold on to one from an earlier match.
pub(crate) fn seat(world: &World, id: SeatId) -> Result<&Seat> {
    world.seats.get(id.0 as usize).ok_or_else(no_such_seat)
}

fn seat_mut(world: &mut World, id: SeatId) -> Result<&mut Seat> {
    world.seats.get_mut(id.0).ok_or_else(no_such_seat)
}

fn no_such_seat() -> Error {
    Error::runtime("that seat is not in this match")
}

pub(crate) fn of_kind<T: Family>(vm: &Vm, def: DefId) -> Result<DefId> {
    match vm.content.get::<T>(def) {
        Some(_) => Ok(def),
        None => Err(Error::runtime(format!("`{}` is not of the kind {}", vm.content[def].id, T::NAME))),
    }
}

/// An order that the world will take.
pub(crate) fn order(name: Arc<str>, data: Data) -> Result<Order> {
    let order = Order { name, data };
    order.check().map_err(Error::runtime)?;
    Ok(order)
}

/// Changes the input that the thinking bot will give.
pub(super) fn decide<R>(vm: &Vm, id: SeatId, change: impl FnOnce(&mut Input) -> R) -> Result<R> {
    if vm.frame.get().who != Some(Handle::Seat(id.0)) {
        return Err(Error::runtime("only a seat's own bot can set its input"));
    }
    Ok(change(&mut vm.decision.borrow_mut()))
}

/// Reads the input of a seat. Its own bot sees what it has decided, and anyone else what the seat last gave.
pub(super) fn read_input<R>(vm: &Vm, world: &World, id: SeatId, read: impl FnOnce(&Input) -> R) -> Result<R> {
    if vm.frame.get().who == Some(Handle::Seat(id.0)) {
        return Ok(read(&vm.decision.borrow()));
    }
    Ok(read(&seat(world, id)?.input))
}

pub(super) fn register(api: &Api) -> Result<()> {
    api.world_properties
        .reads("seats", |_, world, ()| Ok((0..world.seats.len() as u32).map(SeatId).collect::<Vec<_>>()))?;
    api.world.acts("add_seat", |vm, world, (options,): (SeatOptions,)| {
        let bot = options.bot.or(world.rules().bot.map(|link| link.id));
        let bot = bot.map(|bot| of_kind::<BotDef>(vm, bot)).transpose()?;
        let character = options.character.map(|character| of_kind::<EntityDef>(vm, character)).transpose()?;
        world.seats.add(character, bot).map(SeatId).map_err(refused)
    })?;
    properties(api)?;
    offers(api)?;
    saved_data(api)?;
    bot_input(api)
}

fn properties(api: &Api) -> Result<()> {
    let Api { getters, setters, methods, .. } = api;
    getters.reads("entity", |_, world, (id,)| Ok(seat(world, id)?.entity()))?;
    setters.acts("entity", |_, world, (id, entity): (SeatId, Option<EntityId>)| {
        seat(world, id)?;
        world.control(id.0, entity);
        Ok(())
    })?;
    getters.reads("name", |_, world, (id,): (SeatId,)| {
        Ok(world.setup.seats.get(id.0 as usize).and_then(|seat| seat.name.clone()))
    })?;
    getters.reads("character", |_, world, (id,)| Ok(seat(world, id)?.character))?;
    getters.reads("bot", |_, world, (id,)| Ok(seat(world, id)?.bot))?;
    getters.reads("movement", |vm, world, (id,)| read_input(vm, world, id, |input| input.movement))?;
    getters.reads("aim", |vm, world, (id,)| read_input(vm, world, id, |input| input.aim))?;
    methods.reads("holds", |vm, world, (id, action)| {
        let action = of_kind::<ActionDef>(vm, action)?;
        read_input(vm, world, id, |input| input.held.contains(&action))
    })?;
    methods.reads("pressed", |vm, world, (id, action)| {
        let seat = seat(world, id)?;
        let action = of_kind::<ActionDef>(vm, action)?;
        Ok(seat.holds(action) && !seat.held(action))
    })
}

fn offers(api: &Api) -> Result<()> {
    api.getters.reads("pending", |vm, world, (id,)| seat(world, id)?.pending().map(|it| record(vm, it)).transpose())?;
    api.getters.reads("offers", |vm, world, (id,)| {
        seat(world, id)?.offers().iter().map(|offer| record(vm, offer)).collect::<Result<Vec<_>>>()
    })?;
    api.methods.acts("offer", |vm, world, (id, name, given): (SeatId, Arc<str>, OfferOptions)| {
        seat(world, id)?;
        let offer = Offer {
            kind: given.kind.unwrap_or_else(|| name.clone()),
            options: given.options.unwrap_or_default(),
            pauses: given.pauses.unwrap_or(false),
            then: vm.callback(name)?,
            maker: vm.frame.get().script.map(|script| vm.content[script.def].id.clone()),
            number: 0,
        };
        world.offer(vm, id.0, offer).map_err(refused)
    })?;
    api.methods.acts("withdraw", |_, world, (id, kind): (SeatId, Arc<str>)| {
        seat(world, id)?;
        world.seats.withdraw(id.0, &kind);
        Ok(())
    })
}

/// An offer as scripts read it.
fn record(vm: &Vm, offer: &Offer) -> Result<Value> {
    let options = offer.options.iter().collect::<Vec<_>>().give(vm)?;
    let fields = [
        ("kind", (&offer.kind).give(vm)?),
        ("options", options),
        ("number", offer.number.give(vm)?),
        ("pauses", offer.pauses.give(vm)?),
    ];
    fields.give(vm).map(read_only)
}

fn saved_data(api: &Api) -> Result<()> {
    api.methods.plain("saved", |vm, (id, key, pack)| read_saved(vm, id, key, pack))?;
    api.methods.acts("save", |vm, world, (id, key, value, pack)| save(vm, world, id, key, value, pack))?;
    api.world.plain("saved", |vm, (key, pack)| read_saved(vm, FIRST, key, pack))?;
    api.world.acts("save", |vm, world, (key, value, pack)| save(vm, world, FIRST, key, value, pack))
}

fn read_saved(vm: &Vm, id: SeatId, key: Arc<str>, pack: Option<Arc<str>>) -> Result<Value> {
    with_world(vm, Access::Watch, |world| {
        let pack = vm.save_pack(pack)?;
        let saved = &mut seat_mut(world, id)?.saved;
        // Only the rules' reading is noted: screens, bots and tests must leave the match as it is.
        let frame = vm.frame.get();
        match frame.script.filter(|_| frame.access == Access::Act) {
            Some(script) => saved.read(&vm.usage(script).path, &pack, &key).give(vm),
            None => saved.get(&pack, &key).give(vm),
        }
    })
}

fn save(vm: &Vm, world: &mut World, id: SeatId, key: Arc<str>, value: Data, pack: Option<Arc<str>>) -> Result<()> {
    let value = savable(value)?;
    let script = vm.frame.get().script.map_or("", |script| &vm.usage(script).path);
    seat_mut(world, id)?.saved.write(script, &vm.save_pack(pack)?, &key, value).map_err(refused)
}

fn bot_input(api: &Api) -> Result<()> {
    let Api { setters, methods, .. } = api;
    setters.plain("movement", |vm, (id, movement): (_, Vec2)| decide(vm, id, |input| input.movement = movement))?;
    setters.plain("aim", |vm, (id, aim)| decide(vm, id, |input| input.aim = aim))?;
    methods.plain("hold", |vm, (id, action, down): (_, DefId, bool)| {
        let action = of_kind::<ActionDef>(vm, action)?;
        decide(vm, id, |input| {
            input.held.retain(|held| *held != action);
            if down {
                input.held.push(action);
            }
        })
    })?;
    methods.reads("answer", |vm, world, (id, option, offer): (_, u32, Option<u32>)| {
        if let Some(count) = seat(world, id)?.offer(offer).map(|offer| offer.options.len() as u32)
            && !(1..=count).contains(&option)
        {
            return Err(Error::runtime(format!("the offer has options from 1 to {count}, and no option {option}")));
        }
        let answer = option.checked_sub(1).map(|option| Answer { offer, option });
        decide(vm, id, |input| input.answer = answer)
    })?;
    methods.plain("order", |vm, (id, name, data)| {
        let order = order(name, data)?;
        decide(vm, id, |input| input.add_order(order))?.map_err(refused)
    })
}
