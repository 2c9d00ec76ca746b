//! One step of the match.

use crate::{Args, Handler, Hooks, Input, World};

impl World {
    /// Plays one tick, with an input for each seat. While an offer pauses the match, it only takes answers and orders.
    pub fn step(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        self.step_timed(inputs, hooks, &mut |_| {});
    }

    /// The same, giving `phase_done` the name of each phase as it ends, for whoever has a clock.
    pub fn step_timed(&mut self, inputs: &[Input], hooks: &dyn Hooks, phase_done: &mut dyn FnMut(&'static str)) {
        let was_over = self.outcome.is_some();
        self.step_paused(inputs, hooks);
        if was_over || self.paused() {
            return;
        }
        self.take_controls(inputs);
        self.run_attachments(hooks);
        phase_done("attachments");
        let dashes = self.dashes();
        self.move_bodies();
        phase_done("movement");
        self.fly(hooks);
        phase_done("flight");
        if !dashes.is_empty() {
            self.touch_along_dashes(hooks, &dashes);
        }
        self.announce_crossings(hooks);
        self.touch_foes(hooks);
        phase_done("touches");
        self.collect_pickups(hooks);
        phase_done("pickups");
        self.resolve_deaths(hooks);
        phase_done("deaths");
        self.tick += 1;
        self.is_mid_tick = false;
        self.run_timers(hooks);
        phase_done("timers");
        self.think(hooks);
        phase_done("thinking");
        self.resolve_deaths(hooks);
        phase_done("deaths");
        self.change_map(hooks);
        self.explore();
        self.drop_removed();
        phase_done("clearing up");
    }

    /// Takes the seats' answers and orders, and lets no time pass. A match that is over takes none.
    pub fn step_paused(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        self.cues.clear();
        if self.outcome.is_none() {
            self.take_answers(inputs, hooks);
            self.take_orders(inputs, hooks);
        }
    }

    fn think(&mut self, hooks: &dyn Hooks) {
        for at in 0..self.index.thinkers().len() {
            self.dispatch(hooks, self.index.thinkers()[at], Handler::Think, &mut Args::None);
        }
    }
}
