//! The boundary with scripts: what the world tells them, and when.

use crate::{AttachmentId, Data, EntityId, Hit, Offer, Order, World};
use defs::DefId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use space::Vec2;
use std::sync::Arc;

/// Anything that a script can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Handle {
    /// Something in the world.
    Entity(EntityId),
    /// Something carried.
    Attachment(AttachmentId),
    /// An index into [`World::seats`].
    Seat(u32),
}

impl From<EntityId> for Handle {
    fn from(id: EntityId) -> Self {
        Self::Entity(id)
    }
}

impl From<AttachmentId> for Handle {
    fn from(id: AttachmentId) -> Self {
        Self::Attachment(id)
    }
}

macro_rules! handlers {
    ($(#[doc = $doc:literal] $variant:ident $name:literal $arguments:literal,)*) => {
        /// A function that the engine calls in a script, if the script has it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Handler {
            $(#[doc = $doc] $variant,)*
        }

        impl Handler {
            /// Each handler, in order, with its name in scripts.
            pub const ALL: &[(Self, &str)] = &[$((Self::$variant, $name),)*];

            /// What each is called with, and when.
            pub const MEANINGS: &[(&str, &str)] = &[$(($arguments, $doc),)*];
        }
    };
}

handlers! {
    /// It has appeared.
    Start "start" "(self)",
    /// It is about to go, for whatever reason.
    Stop "stop" "(self)",
    /// A tick has passed. A bot's comes at its `every`.
    Think "think" "(self)",
    /// An attachment's level has changed.
    Changed "changed" "(self)",
    /// An attachment has been given again, and has stacked. It comes after `changed`.
    Refreshed "refreshed" "(self)",
    /// An ability's action went down, or it has come under a seat that holds it.
    Press "press" "(self)",
    /// An ability's action came up, or the seat that held it has left.
    Release "release" "(self)",
    /// An ability is about to wind up. Returning false leaves it ready.
    BeforeCast "before_cast" "(self)",
    /// A weapon or an ability goes off, usually at power 1. Returning false leaves it ready.
    Cast "cast" "(self, power: number)",
    /// To a carrier: one of its attachments has been cast.
    AfterCast "after_cast" "(self, cast: Attachment)",
    /// It touches a body, or a pickup is reached. Returning false undoes the touch.
    Touch "touch" "(self, other: Entity)",
    /// A shot meets a wall or the edge. Returning false keeps it from being removed.
    HitWall "hit_wall" "(self, normal: vector)",
    /// To an attacker and its shot, which may change the hit, or return false to refuse it.
    BeforeDeal "before_deal" "(self, hit: Hit)",
    /// To a victim, likewise.
    BeforeDamage "before_damage" "(self, hit: Hit)",
    /// To a victim.
    Damaged "damaged" "(self, hit: Hit)",
    /// To an attacker and its shot.
    Dealt "dealt" "(self, hit: Hit)",
    /// To a victim. Giving it health again saves it.
    Died "died" "(self, hit: Hit)",
    /// To an attacker and its shot.
    Killed "killed" "(self, hit: Hit)",
    /// Any entity has appeared.
    AnyStart "any_start" "(self, other: Entity)",
    /// Any hit is about to land, and may be changed or refused.
    AnyBeforeDamage "any_before_damage" "(self, hit: Hit)",
    /// Any hit has landed.
    AnyDamaged "any_damaged" "(self, hit: Hit)",
    /// Any entity has died.
    AnyDied "any_died" "(self, hit: Hit)",
    /// Any body or shot has gone into a link of the map. Unless that takes `seconds`, it is already at the far end.
    AnyCrossed "any_crossed" "(self, other: Entity, link: string)",
    /// Any offer is about to be made. Its fields may be changed, or false returned.
    BeforeOffer "before_offer" "(self, seat: Seat, offer: { kind, options, pauses })",
    /// A seat has sent an order, from a screen or a bot. It is heard while the match is paused too.
    AnyOrder "any_order" "(self, seat: Seat, name: string, data: Data)",
    /// A script has called `world.signal`.
    Signal "signal" "(self, name: string, data: Data)",
    /// The match has moved with `world.set_map`, and the new map has started.
    MapChanged "map_changed" "(self, from: string, arrivals: { Entity })",
}

/// A set of [`Handler`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Handlers(u32);

impl Handlers {
    /// The handlers that are broadcast to every script that has them, wherever the event happens.
    pub(crate) const LISTENING: Self = Self(u32::MAX << Handler::AnyStart as u32);

    /// Whether `handler` is in it.
    #[inline]
    pub fn has(self, handler: Handler) -> bool {
        self.0 >> handler as u32 & 1 == 1
    }

    /// This set and `handler`.
    pub fn with(self, handler: Handler) -> Self {
        Self(self.0 | 1 << handler as u32)
    }

    pub(crate) fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a handler is given after `self`.
pub enum Args<'a> {
    /// Nothing.
    None,
    /// The entity or attachment that the event concerns.
    Other(Handle),
    /// Which way a wall faces.
    Normal(Vec2),
    /// How strong a cast is; usually 1.
    Power(f64),
    /// A hit. Only the `before` handlers' changes to it count.
    Hit(&'a mut Hit),
    /// A seat, and what it is about to be offered.
    Offer(u32, &'a mut Offer),
    /// A seat, and the order that it sent.
    Order(u32, &'a Order),
    /// What has gone into a link, and the link's name.
    Crossing(EntityId, &'a str),
    /// A signal's name and contents.
    Signal(&'a str, &'a Data),
    /// The map that the match has left, and those who came along.
    Arrivals(DefId, &'a [EntityId]),
}

/// A script's function by name, which unlike a closure can be kept in a snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callback {
    /// Whose script.
    pub who: Handle,
    /// Which of its scripts: a key of `behaviours`, or empty for the main one.
    pub script: Arc<str>,
    /// Which function.
    pub name: Arc<str>,
}

/// Whatever runs the scripts. Any call may change the world in any way, even remove `who`.
pub trait Hooks {
    /// What the scripts of `def` handle. The world dispatches nothing else to it.
    fn handlers(&self, def: DefId) -> Handlers;

    /// Runs `handler` in each script of `who`. Returns false as soon as one refuses.
    fn dispatch(&self, world: &mut World, who: Handle, handler: Handler, args: &mut Args) -> bool;

    /// Runs a timer's or an offer's function, in a script of `def`.
    fn call(&self, world: &mut World, def: DefId, callback: &Callback, args: &[Data]);

    /// Drops what the scripts of `who` kept.
    fn forget(&self, who: Handle);

    /// Tells of an `error` in starting `map`, which no script is there to be given.
    fn report_map_error(&self, map: DefId, error: &crate::Error);
}

impl World {
    /// Runs `handler` in the scripts of `who`, if it lives and has that handler. Returns false if one refused.
    #[inline]
    pub(crate) fn dispatch(&mut self, hooks: &dyn Hooks, who: Handle, handler: Handler, args: &mut Args) -> bool {
        let is_handled =
            self.defs.any_handles(handler) && self.def_of(who).is_some_and(|def| self.defs[def].handlers.has(handler));
        !is_handled || hooks.dispatch(self, who, handler, args)
    }

    /// Dispatches to an entity and then to all that it carries, until one refuses.
    #[inline]
    pub(crate) fn dispatch_with_carried(
        &mut self,
        hooks: &dyn Hooks,
        id: EntityId,
        handler: Handler,
        args: &mut Args,
    ) -> bool {
        if !self.defs.any_handles(handler) {
            return true;
        }
        let carried: SmallVec<[AttachmentId; 16]> = self.carried(id).into();
        self.dispatch(hooks, id.into(), handler, args)
            && carried.into_iter().all(|attachment| self.dispatch(hooks, attachment.into(), handler, args))
    }

    /// Dispatches to every listener, oldest first, until one refuses.
    #[inline]
    pub(crate) fn broadcast(&mut self, hooks: &dyn Hooks, handler: Handler, args: &mut Args) -> bool {
        if !self.defs.any_handles(handler) {
            return true;
        }
        let count = self.index.listeners().len();
        (0..count).all(|at| self.dispatch(hooks, self.index.listeners()[at], handler, args))
    }

    /// Lets every `signal` handler hear `name`, and returns how many listeners there were to ask.
    pub fn signal(&mut self, hooks: &dyn Hooks, name: &str, data: &Data) -> usize {
        self.broadcast(hooks, Handler::Signal, &mut Args::Signal(name, data));
        self.index.listeners().len()
    }
}
