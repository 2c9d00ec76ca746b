//! One person at this machine.

use super::{
    Device, Event,
    controls::{Aim, Controls},
};
use crate::saves::{Account, Saves};
use script::Screens;
use sim::{Answer, Input, Order, World};
use space::Vec2;
use std::collections::VecDeque;
use view::{DrawList, MatchView, Ui};

/// How far ahead of its entity a stick aims.
const STICK_AIM: f32 = 200.0;

/// The most orders that wait for the match to take them. They wait for long only while it is wound back.
const MOST_WAITING_ORDERS: usize = 1024;

/// A person's seat, devices, camera, screens, focus and saves. In a match of bots or a replay, they only watch.
pub(super) struct LocalPlayer {
    /// The gamepad that is theirs alone. The first player has every device that no other has.
    pub pad: Option<u32>,
    pub events: VecDeque<(Device, Event)>,
    pub controls: Controls,
    pub screens: Screens,
    pub ui: Ui,
    /// What they have copied from a field, until the window takes it for the clipboard.
    pub copied: Option<String>,
    /// Their seat and their camera, while there is a match.
    pub match_view: Option<MatchView>,
    /// What they see.
    pub list: DrawList,
    pub saves: Saves,
    /// What the match owes them, unless they only watch it.
    pub account: Option<Account>,
    /// What their screens have sent, and the match has yet to take.
    answers: VecDeque<Answer>,
    orders: VecDeque<Order>,
}

impl LocalPlayer {
    pub fn new(screens: Screens, saves: Saves) -> Self {
        Self {
            pad: None,
            events: VecDeque::new(),
            controls: Controls::default(),
            screens,
            ui: Ui::default(),
            copied: None,
            match_view: None,
            list: DrawList::default(),
            saves,
            account: None,
            answers: VecDeque::new(),
            orders: VecDeque::new(),
        }
    }

    /// Leaves one scene for another.
    pub fn enter(&mut self, screens: Screens, match_view: Option<MatchView>) {
        self.screens = screens;
        self.match_view = match_view;
        self.account = None;
        self.ui = Ui::default();
        self.controls.leave_scene();
        self.forget_answers_and_orders();
    }

    pub fn seat(&self) -> Option<u32> {
        self.match_view.as_ref().map(MatchView::seat)
    }

    /// Puts their camera on a match that has moved on unseen.
    pub fn reset_view(&mut self, world: &World, window: Vec2) {
        if let Some(match_view) = &mut self.match_view {
            match_view.restart(world, window);
        }
    }

    /// Of two answers to one offer, the later stands.
    pub fn answer(&mut self, answer: Answer) {
        self.answers.retain(|earlier| earlier.offer != answer.offer);
        self.answers.push_back(answer);
    }

    pub fn order(&mut self, order: Order) {
        if self.orders.len() < MOST_WAITING_ORDERS {
            self.orders.push_back(order);
        }
    }

    pub fn has_answers_or_orders(&self) -> bool {
        !self.answers.is_empty() || !self.orders.is_empty()
    }

    pub fn forget_answers_and_orders(&mut self) {
        self.answers.clear();
        self.orders.clear();
    }

    /// As many of their answers and orders as one step takes. The rest wait for the next.
    pub fn take_answer_and_orders(&mut self) -> Input {
        let orders = self.orders.drain(..self.orders.len().min(Order::MAX_PER_STEP)).collect();
        Input { answer: self.answers.pop_front(), orders, ..Input::default() }
    }

    /// All that they give in the next tick. Under a modal screen, that is only answers and orders.
    pub fn take_input(&mut self, world: &World) -> Input {
        let mut input = self.take_answer_and_orders();
        if let Some(match_view) = self.match_view.as_ref().filter(|_| !self.ui.is_modal()) {
            input.aim = match self.controls.aim {
                None => None,
                Some(Aim::Pointer) => Some(match_view.camera.transform.undo(self.controls.pointer)),
                Some(Aim::Stick(direction)) => {
                    let body = world.seats[match_view.seat() as usize].entity();
                    body.and_then(|id| world.position(id)).map(|at| at + direction * STICK_AIM)
                }
            };
            let (movement, held) = self.controls.take(&world.content);
            input.movement = movement;
            input.held = held.into();
        }
        input
    }
}
