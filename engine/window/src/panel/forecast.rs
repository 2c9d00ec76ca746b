//! What bots make of the unsaved edits.

use super::{
    numbers,
    style::{BAD, GOLD},
    words::say,
};
use egui::{Grid, RichText, Ui};
use lab::{Batch, Difference, Forecast, Outlook};
use runtime::{App, Sheet};
use sim::Setup;
use std::sync::Arc;

/// How many seeds are played with and without an edit.
const PAIRS: u32 = 200;

#[derive(Default)]
pub(super) struct Forecaster {
    off: bool,
    /// The forecast, with the content and the setup that it compares against.
    running: Option<(Forecast, u64, Arc<Setup>)>,
    /// The hash of the content that it was last asked about.
    asked: Option<u64>,
}

impl Forecaster {
    pub fn rest(&mut self) {
        self.asked = None;
        self.running.iter_mut().for_each(|(forecast, ..)| forecast.cancel());
    }

    pub fn show(&mut self, ui: &mut Ui, app: &mut App, sheet: &Sheet) {
        ui.add_space(4.0);
        numbers::message(ui, app.tuner());
        let (edited, content) = (app.tuner().unsaved() > 0, app.latest().clone());
        let Some(world) = app.world().filter(|world| world.rules().bot.is_some()) else { return };
        let mut on = !self.off;
        ui.checkbox(&mut on, RichText::new(say!("Forecast with bots")).strong());
        self.off = !on;
        if self.off || !edited || content.hash == sheet.content.hash {
            ui.weak(say!("Change a number, and bots play the same seeds with and without it."));
            return self.rest();
        }

        if self.running.take_if(|it| it.1 != sheet.content.hash || !Arc::ptr_eq(&it.2, &world.setup)).is_some() {
            self.asked = None;
        }
        let (forecast, ..) = self.running.get_or_insert_with(|| {
            let base = Batch::new(sheet.content.clone(), Setup::clone(&world.setup));
            (Forecast::new(base, PAIRS), sheet.content.hash, world.setup.clone())
        });
        if self.asked.replace(content.hash) != Some(content.hash) {
            forecast.ask(content);
        }
        if let Some(outlook) = forecast.poll() {
            table(ui, outlook, &world.rules().outcomes);
        }
        ui.add_space(4.0);
    }
}

fn table(ui: &mut Ui, Outlook { comparison, done, failure }: &Outlook, outcomes: &[String]) {
    if let Some(failure) = failure {
        return drop(ui.colored_label(BAD, failure));
    }
    let rates = outcomes.iter().take(1).map(|name| (name.as_str(), say!("{} rate", name), 100.0, "%"));
    Grid::new("forecast").spacing([14.0, 4.0]).show(ui, |ui| {
        for (metric, name, scale, unit) in rates.chain([("seconds", say!("match length"), 1.0, " s")]) {
            let Some(&Difference { base, changed, difference, low, high, clear, .. }) = comparison.metrics.get(metric)
            else {
                continue;
            };
            let [base, changed, difference, low, high] = [base, changed, difference, low, high].map(|it| it * scale);
            ui.label(name);
            ui.label(say!("{} to {}", format!("{base:.0}{unit}"), format!("{changed:.0}{unit}")));
            let interval = if (high - low).is_finite() {
                format!(" ({})", say!("{} to {}", format!("{low:+.0}"), format!("{high:+.0}")))
            } else {
                String::new()
            };
            let change = RichText::new(format!("{difference:+.0}{interval}"));
            ui.label(if clear { change.color(GOLD) } else { change });
            ui.weak(if clear { say!("clear") } else { say!("within noise") });
            ui.end_row();
        }
    });
    ui.weak(match done {
        true => say!("{} of {} seeds played. Brackets hold the 95% interval.", comparison.pairs, PAIRS),
        false => say!("{} of {} seeds so far. Brackets hold the 95% interval.", comparison.pairs, PAIRS),
    });
}
