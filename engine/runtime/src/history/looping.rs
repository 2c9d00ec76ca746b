//! A stretch of the people's input, played again under other numbers.

use super::{Entry, Timeline};
use crate::{Cheat, SeatInputs};
use defs::Content;
use sim::{Answer, Order};
use std::{collections::BTreeMap, sync::Arc};

pub(crate) struct Loop {
    pub from: u32,
    pub to: u32,
    /// What the inputs' actions are in.
    content: Arc<Content>,
    /// One for each tick after `from`.
    ticks: Vec<Tick>,
    /// By seat, the options that were taken while the match waited. Other numbers bring the offers at other times, so
    /// these go by turn.
    answers: BTreeMap<u32, Vec<u32>>,
    /// How many of those each seat has used in this lap.
    answered: BTreeMap<u32, usize>,
    /// How many of `ticks` have been begun in this lap. A tick takes several steps if offers pause it.
    begun: usize,
}

#[derive(Default)]
struct Tick {
    cheats: Vec<Cheat>,
    /// These include the orders that were given while the match was paused before it.
    orders: BTreeMap<u32, Vec<Order>>,
    inputs: SeatInputs,
}

impl Loop {
    /// The ticks of `timeline` after `from`, up to `to`.
    pub fn of(timeline: &Timeline, from: u32, to: u32) -> Self {
        let content = timeline.world().content.clone();
        let people: Vec<u32> = timeline.world().setup.people().collect();
        let mut ticks = Vec::new();
        let mut answers = BTreeMap::<u32, Vec<u32>>::new();
        let mut next = Tick::default();
        let mut now = timeline.reach().0;
        for entry in &timeline.tape {
            let is_inside = (from..to).contains(&now);
            match entry {
                Entry::Cheat(cheat) if is_inside => next.cheats.push(cheat.clone()),
                Entry::Step(step) if is_inside => {
                    for (seat, recorded) in step.inputs.iter().filter(|(seat, _)| people.contains(seat)) {
                        let mut input = recorded.to_input(&content);
                        if let Some(answer) = input.answer.take_if(|_| step.awaited.contains(seat)) {
                            answers.entry(*seat).or_default().push(answer.option);
                        }
                        next.orders.entry(*seat).or_default().append(&mut input.orders);
                        next.inputs.insert(*seat, input);
                    }
                    if step.tick > now {
                        ticks.push(std::mem::take(&mut next));
                    }
                    now = step.tick;
                }
                Entry::Step(step) => now = step.tick,
                _ => {}
            }
        }
        Self { from, to, content, ticks, answers, answered: BTreeMap::new(), begun: 0 }
    }

    pub fn start_again(&mut self) {
        self.answered.clear();
        self.begun = 0;
    }

    /// Plays one step. Returns false at the end of the stretch, or of the match.
    pub fn play(&mut self, timeline: &mut Timeline) -> bool {
        let at = timeline.world().tick.saturating_sub(self.from) as usize;
        let Some(tick) = self.ticks.get(at) else { return false };
        let mut given = tick.inputs.clone();
        if self.begun <= at {
            self.begun = at + 1;
            for cheat in &tick.cheats {
                // One that fails under the new numbers is simply not had.
                timeline.cheat(cheat.clone()).ok();
            }
            for (seat, orders) in &tick.orders {
                given.entry(*seat).or_default().orders = orders.clone();
            }
        }

        let world = timeline.world();
        for seat in world.setup.people() {
            let input = given.entry(seat).or_default();
            input.remap_actions(&self.content, &world.content);
            if let Some(offer) = world.seats[seat as usize].pausing_offer() {
                let turn = self.answered.entry(seat).or_default();
                let recorded = self.answers.get(&seat).and_then(|answers| answers.get(*turn)).copied();
                *turn += 1;
                input.answer =
                    Some(Answer::pending(recorded.filter(|&it| (it as usize) < offer.options.len()).unwrap_or(0)));
            }
        }
        given.retain(|&seat, _| timeline.game.is_person(seat));
        timeline.play(&given)
    }
}
