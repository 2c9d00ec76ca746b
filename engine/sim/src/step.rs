//! One step of the match.

use crate::{Args, Handler, Hooks, Input, World};

impl World {
    /// Plays one tick, with an input for each seat. While an offer pauses the match, it only takes answers.
    pub fn step(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        self.cues.clear();
        if self.outcome.is_some() {
            return;
        }
        self.take_answers(inputs, hooks);
        if self.paused() {
            return;
        }
        self.take_inputs(inputs);
        self.run_attachments(hooks);
        self.move_bodies();
        self.fly(hooks);
        self.touch_foes(hooks);
        self.collect_pickups(hooks);
        self.bury(hooks);
        self.tick += 1;
        self.ring_timers(hooks);
        self.think(hooks);
        self.bury(hooks);
        self.sweep();
    }

    fn think(&mut self, hooks: &dyn Hooks) {
        for at in 0..self.thinkers.len() {
            self.fire(hooks, self.thinkers[at], Handler::Think, &mut Args::None);
        }
    }

    /// Drops from the lists whatever has gone.
    pub(crate) fn sweep(&mut self) {
        if !std::mem::take(&mut self.untidy) {
            return;
        }
        let (mut thinkers, mut listeners) = (std::mem::take(&mut self.thinkers), std::mem::take(&mut self.listeners));
        for list in [&mut thinkers, &mut listeners] {
            list.retain(|&who| self.def_of(who).is_some());
        }
        (self.thinkers, self.listeners) = (thinkers, listeners);
        for list in [&mut self.geared, &mut self.flights, &mut self.collectors] {
            list.retain(|&id| self.entities.get(id).is_some());
        }
    }
}
