//! What a seat gives the world in one step. A person, a bot and a recording all give the same thing.

use crate::{Data, Error};
use defs::{Content, DefId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use space::Vec2;
use std::sync::Arc;

/// All that a seat gives in one step.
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
    /// Its answer to one of its offers. It is taken even while the match is paused.
    pub answer: Option<Answer>,
    /// What it asks of the rules, of which the first [`Order::MAX_PER_STEP`] count. They too are taken while paused.
    pub orders: Vec<Order>,
}

/// The choice of one option of an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The offer's number. With none, it means the seat's [pending](crate::Seat::pending) offer.
    pub offer: Option<u32>,
    /// The option, counting from 0.
    pub option: u32,
}

/// A named request to the rules, which may ignore it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// What is asked for.
    pub name: Arc<str>,
    /// The details.
    pub data: Data,
}

impl Answer {
    /// Takes `option` of whichever offer is pending.
    pub fn pending(option: u32) -> Self {
        Self { offer: None, option }
    }
}

impl Order {
    /// The most orders that one seat can give in one step.
    pub const MAX_PER_STEP: usize = 16;

    /// The most bytes that one order's name and data may take.
    pub const MAX_BYTES: usize = 64 << 10;

    /// Fails if the world would drop it.
    pub fn check(&self) -> Result<(), String> {
        self.data.check_plain()?;
        if self.data.depth() > Data::DEEPEST_SAVED {
            return Err(format!("an order's tables nest past the limit of {}", Data::DEEPEST_SAVED));
        }
        if self.name.len() + self.data.bytes() > Self::MAX_BYTES {
            return Err(format!("this order passes the limit of {} KiB", Self::MAX_BYTES >> 10));
        }
        Ok(())
    }
}

impl Input {
    /// Whether it holds anything that a paused match would take.
    pub fn has_answer_or_orders(&self) -> bool {
        self.answer.is_some() || !self.orders.is_empty()
    }

    /// Adds an order, unless it has as many as one step takes.
    pub fn add_order(&mut self, order: Order) -> Result<(), Error> {
        Error::check_room(self.orders.len(), Order::MAX_PER_STEP, "orders in one tick")?;
        self.orders.push(order);
        Ok(())
    }

    /// Makes its actions, which are those of the content `from`, the same ones of `to`.
    pub fn remap_actions(&mut self, from: &Content, to: &Content) {
        self.held = self.held.iter().filter_map(|&action| to.find(&from[action].id)).collect();
    }

    /// Whether it equals `other` to the bit. Zero has two signs, and they can lead a match different ways.
    pub fn is_identical(&self, other: &Self) -> bool {
        let bits = |point: Option<Vec2>| point.map(|point| point.to_array().map(f32::to_bits));
        let points = |input: &Self| [Some(input.movement), input.destination, input.aim].map(bits);
        self == other && points(self) == points(other)
    }

    /// The part that moves a body and holds actions, made safe. A recording is outside input, so it may hold anything.
    pub(crate) fn controls(&self) -> Self {
        Self {
            movement: finite(Some(self.movement)).unwrap_or_default().clamp_length_max(1.0),
            destination: finite(self.destination),
            aim: finite(self.aim),
            held: self.held.clone(),
            answer: None,
            orders: Vec::new(),
        }
    }

    /// The orders that the world takes.
    pub(crate) fn valid_orders(&self) -> impl Iterator<Item = &Order> {
        self.orders.iter().take(Order::MAX_PER_STEP).filter(|order| order.check().is_ok())
    }
}

fn finite(point: Option<Vec2>) -> Option<Vec2> {
    point.filter(|point| point.is_finite())
}

/// An [`Input`] with its actions by id, so that it means the same in any content. It is stored data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedInput {
    movement: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    destination: Option<Vec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aim: Option<Vec2>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    held: Vec<Arc<str>>,
    /// The option that was taken, and the number of its offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    orders: Vec<Order>,
}

impl RecordedInput {
    /// Leaves out whatever the world would ignore.
    pub fn new(input: &Input, content: &Content) -> Self {
        Self {
            movement: finite(Some(input.movement)).unwrap_or_default(),
            destination: finite(input.destination),
            aim: finite(input.aim),
            held: input.held.iter().map(|&action| content[action].id.clone()).collect(),
            answer: input.answer.map(|answer| answer.option),
            offer: input.answer.and_then(|answer| answer.offer),
            orders: input.valid_orders().cloned().collect(),
        }
    }

    /// The input, without any action that `content` lacks.
    pub fn to_input(&self, content: &Content) -> Input {
        Input {
            movement: self.movement,
            destination: self.destination,
            aim: self.aim,
            held: self.held.iter().filter_map(|id| content.find(id)).collect(),
            answer: self.answer.map(|option| Answer { offer: self.offer, option }),
            orders: self.orders.clone(),
        }
    }
}
