//! One step of the match.

use crate::{Args, Handler, Hooks, Input, World};

impl World {
    /// Plays one tick, with an input for each seat. While an offer pauses the match, it only takes answers.
    pub fn step(&mut self, inputs: &[Input], hooks: &dyn Hooks) {
        self.step_in_laps(inputs, hooks, &mut |_| {});
    }

    /// The same, telling `lap` the name of each phase as it ends, for whoever has a clock.
    pub fn step_in_laps(&mut self, inputs: &[Input], hooks: &dyn Hooks, lap: &mut dyn FnMut(&'static str)) {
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
        lap("attachments");
        self.move_bodies();
        lap("movement");
        self.fly(hooks);
        lap("flight");
        self.touch_foes(hooks);
        lap("touches");
        self.collect_pickups(hooks);
        lap("pickups");
        self.resolve_deaths(hooks);
        lap("deaths");
        self.tick += 1;
        self.run_timers(hooks);
        lap("timers");
        self.think(hooks);
        lap("thinking");
        self.resolve_deaths(hooks);
        self.sweep();
        lap("deaths");
    }

    fn think(&mut self, hooks: &dyn Hooks) {
        for at in 0..self.thinkers.len() {
            self.dispatch(hooks, self.thinkers[at], Handler::Think, &mut Args::None);
        }
    }

    /// Drops from the lists whatever has gone.
    pub(crate) fn sweep(&mut self) {
        if !std::mem::take(&mut self.has_removed) {
            return;
        }
        let (mut thinkers, mut listeners) = (std::mem::take(&mut self.thinkers), std::mem::take(&mut self.listeners));
        for list in [&mut thinkers, &mut listeners] {
            list.retain(|&who| self.def_of(who).is_some());
        }
        (self.thinkers, self.listeners) = (thinkers, listeners);
        for list in [&mut self.with_extras, &mut self.flights, &mut self.collectors] {
            list.retain(|&id| self.entities.get(id).is_some());
        }
    }
}
