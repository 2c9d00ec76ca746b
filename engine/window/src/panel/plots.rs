//! The page of plots: the last minute of the match, and where the time of a tick goes.

use super::{
    style::{ACCENT, BAD, GOOD},
    words::say,
};
use egui::{Color32, Grid, ProgressBar, ScrollArea, Ui, ecolor::Hsva};
use egui_plot::{Line, Plot};
use runtime::{Sample, Session};

/// More curves than this can't be told apart.
const SOURCES: usize = 6;

struct Curve {
    name: String,
    colour: Color32,
    points: Vec<[f64; 2]>,
}

pub(super) fn show(ui: &mut Ui, session: &Session, language: &str) {
    let monitor = &session.monitor;
    let content = &session.world().content;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let mut rates = monitor.damage_rates();
        rates.truncate(SOURCES);
        // They are sorted by id, so that a source keeps its colour as it rises and falls.
        rates.sort_by(|a, b| a.0.cmp(&b.0));
        let colour = |index: usize| Color32::from(Hsva::new(index as f32 / SOURCES as f32 + 0.08, 0.75, 0.95, 1.0));
        let curves = rates.into_iter().enumerate().map(|(index, (id, points))| {
            let name = content.find(&id).map_or(&*id, |def| content[def].name.get(language));
            Curve { name: name.to_owned(), colour: colour(index), points }
        });
        plot(ui, &say!("Damage a second"), 150.0, curves.collect());
        let curve = |colour, read: fn(&Sample) -> f64| {
            let points = monitor.samples.iter().map(|sample| [sample.seconds, read(sample)]).collect();
            Curve { name: String::new(), colour, points }
        };
        plot(ui, &say!("Health"), 90.0, vec![curve(GOOD, |sample| sample.health.into())]);
        plot(ui, &say!("Enemies"), 90.0, vec![curve(BAD, |sample| sample.enemies as f64)]);
        ui.columns_const(|[left, right]| {
            let phases = monitor.phases.iter().map(|(name, time)| (*name, *time)).collect();
            bars(left, &say!("ms a tick, by phase"), phases);
            let packs = monitor.packs.iter().map(|(name, time)| (&**name, *time)).collect();
            bars(right, &say!("ms a tick, by pack's scripts"), packs);
        });
    });
}

fn plot(ui: &mut Ui, title: &str, height: f32, curves: Vec<Curve>) {
    ui.horizontal_wrapped(|ui| {
        ui.strong(title);
        for Curve { name, colour, points } in &curves {
            let latest = points.last().map_or(0.0, |point| point[1]);
            ui.colored_label(*colour, format!("{name} {latest:.0}").trim());
        }
    });
    let still = Plot::new(title).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let sized = still.height(height).include_y(0.0).include_y(1.0).y_axis_min_width(36.0);
    sized.grid_color(Color32::from_gray(90)).show(ui, |plot| {
        for Curve { name, colour, points } in curves {
            plot.line(Line::new(name, points).color(colour));
        }
    });
}

fn bars(ui: &mut Ui, title: &str, times: Vec<(&str, f64)>) {
    let total: f64 = times.iter().map(|it| it.1).sum();
    ui.strong(title);
    Grid::new(title).spacing([6.0, 0.0]).min_row_height(16.0).show(ui, |ui| {
        for (name, time) in times {
            ui.label(name);
            ui.monospace(format!("{time:.3}"));
            let share = (time / total.max(f64::EPSILON)) as f32;
            ui.add(ProgressBar::new(share).desired_width(60.0).desired_height(6.0).fill(ACCENT));
            ui.end_row();
        }
    });
}
