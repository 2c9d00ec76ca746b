//! The forecast: bots play the same seeds with and without the unsaved edits, and a table shows what changed.

use super::{
    numbers,
    style::{BAD, GOLD},
    words::say,
};
use egui::{Grid, RichText, Ui};
use lab::{Batch, Difference, Forecast, ForecastProgress};
use runtime::{App, NumberSheet};
use sim::Setup;
use std::sync::Arc;

/// How many seeds are played with and without an edit.
const PAIRS: u32 = 200;

#[derive(Default)]
pub(super) struct Forecaster {
    off: bool,
    running: Option<Running>,
    /// The hash of the content that it was last asked about.
    asked: Option<u64>,
}

/// A forecast, and the base that it compares edits with.
struct Running {
    forecast: Forecast,
    /// The hash of the content as it is on disk.
    base_hash: u64,
    setup: Arc<Setup>,
}

impl Forecaster {
    /// Stops the matches that are being played in the background.
    pub fn stop_background_work(&mut self) {
        self.asked = None;
        if let Some(running) = &mut self.running {
            running.forecast.cancel();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, app: &mut App, sheet: &NumberSheet) {
        ui.add_space(4.0);
        numbers::message(ui, app.tuner());
        let edited = app.tuner().unsaved() > 0;
        let content = app.latest().clone();
        let Some(world) = app.world().filter(|world| world.rules().bot.is_some()) else { return };
        let mut on = !self.off;
        ui.checkbox(&mut on, RichText::new(say!("Forecast with bots")).strong());
        self.off = !on;
        if self.off || !edited || content.hash == sheet.content.hash {
            ui.weak(say!("Change a number, and bots play the same seeds with and without it."));
            self.stop_background_work();
            return;
        }

        if let Some(running) = &self.running
            && (running.base_hash != sheet.content.hash || !Arc::ptr_eq(&running.setup, &world.setup))
        {
            self.running = None;
            self.asked = None;
        }
        let Running { forecast, .. } = self.running.get_or_insert_with(|| {
            let base = Batch::new(sheet.content.clone(), Setup::clone(&world.setup));
            Running { forecast: Forecast::new(base, PAIRS), base_hash: sheet.content.hash, setup: world.setup.clone() }
        });
        if self.asked != Some(content.hash) {
            self.asked = Some(content.hash);
            forecast.ask(content);
        }
        if let Some(outlook) = forecast.poll() {
            table(ui, outlook, &world.rules().outcomes);
        }
        ui.add_space(4.0);
    }
}

fn table(ui: &mut Ui, ForecastProgress { comparison, done, failure }: &ForecastProgress, outcomes: &[String]) {
    if let Some(failure) = failure {
        ui.colored_label(BAD, failure);
        return;
    }
    Grid::new("forecast").spacing([14.0, 4.0]).show(ui, |ui| {
        if let Some(name) = outcomes.first()
            && let Some(rate) = comparison.metrics.get(name)
        {
            row(ui, say!("{} rate", name), rate, 100.0, "%");
        }
        if let Some(length) = comparison.metrics.get("seconds") {
            row(ui, say!("match length"), length, 1.0, " s");
        }
    });
    if *done {
        ui.weak(say!("{} of {} seeds played. Brackets hold the 95% interval.", comparison.pairs, PAIRS));
    } else {
        ui.weak(say!("{} of {} seeds so far. Brackets hold the 95% interval.", comparison.pairs, PAIRS));
    }
}

/// One metric's row. Its numbers are multiplied by `scale`, and followed by `unit`.
fn row(ui: &mut Ui, name: String, metric: &Difference, scale: f64, unit: &str) {
    let &Difference { base, changed, difference, low, high, clear, .. } = metric;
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
