//! A stretch of the person's input, played again under other numbers.

use super::{Entry, Timeline, tape::RecordedInput};
use crate::Cheat;
use sim::Input;

pub(crate) struct Loop {
    pub from: u32,
    pub to: u32,
    /// For each tick after `from`: the cheats before it, and the input.
    ticks: Vec<(Vec<Cheat>, RecordedInput)>,
    /// The answers that the match waited for. Other numbers bring the questions at other times, so they go by turn.
    answers: Vec<u32>,
    answered: usize,
    /// How many of `ticks` have had their cheats.
    cheated: usize,
}

impl Loop {
    /// The ticks of `timeline` after `from`, up to `to`.
    pub fn of(timeline: &Timeline, from: u32, to: u32) -> Self {
        let (mut ticks, mut answers, mut cheats) = (Vec::new(), Vec::new(), Vec::new());
        let mut now = timeline.reach().0;
        for entry in &timeline.tape {
            match entry {
                Entry::Cheat(cheat) if (from..to).contains(&now) => cheats.push(cheat.clone()),
                Entry::Step(step) => {
                    if (from..to).contains(&now) {
                        let mut said = step.said.iter().find(|it| it.0 == 0).map(|it| it.1.clone()).unwrap_or_default();
                        answers.extend(said.answer.take_if(|_| step.waited));
                        ticks.extend((step.tick > now).then(|| (std::mem::take(&mut cheats), said)));
                    }
                    now = step.tick;
                }
                _ => {}
            }
        }
        Self { from, to, ticks, answers, answered: 0, cheated: 0 }
    }

    pub fn start_again(&mut self) {
        (self.answered, self.cheated) = (0, 0);
    }

    /// Plays one step. Returns false at the end of the stretch, or of the match.
    pub fn play(&mut self, timeline: &mut Timeline) -> bool {
        let at = timeline.world().tick.saturating_sub(self.from) as usize;
        let Some((cheats, said)) = self.ticks.get(at) else { return false };
        if std::mem::replace(&mut self.cheated, at + 1) <= at {
            cheats.iter().for_each(|cheat| _ = timeline.cheat(cheat.clone()));
        }
        let (world, mut answer) = (timeline.world(), said.answer);
        if let Some(offer) = world.seats[0].offers.front().filter(|offer| offer.pauses) {
            let recorded = self.answers.get(self.answered).filter(|&&answer| (answer as usize) < offer.options.len());
            (answer, self.answered) = (Some(recorded.copied().unwrap_or(0)), self.answered + 1);
        }
        timeline.play(&Input { answer, ..said.input(&world.content) })
    }
}
