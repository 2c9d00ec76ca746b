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

pub(super) fn show(ui: &mut Ui, session: &Session, language: &str) {
    let (gauges, content) = (&session.gauges, &session.world().content);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let mut rates = gauges.damage_rates();
        rates.truncate(SOURCES);
        // By id, so that a source keeps its colour as it rises and falls.
        rates.sort_by(|a, b| a.0.cmp(&b.0));
        let colour = |index: usize| Color32::from(Hsva::new(index as f32 / SOURCES as f32 + 0.08, 0.75, 0.95, 1.0));
        let curves = rates.into_iter().enumerate().map(|(index, (id, points))| {
            let name = content.find(&id).map_or(&*id, |def| content[def].name.get(language));
            (name.to_owned(), colour(index), points)
        });
        plot(ui, &say!("Damage a second"), 150.0, curves.collect());
        let series = |read: fn(&Sample) -> f64| gauges.samples.iter().map(|it| [it.seconds, read(it)]).collect();
        plot(ui, &say!("Health"), 90.0, vec![(String::new(), GOOD, series(|it| it.health.into()))]);
        plot(ui, &say!("Enemies"), 90.0, vec![(String::new(), BAD, series(|it| it.enemies as f64))]);
        ui.columns_const(|[left, right]| {
            bars(left, &say!("ms a tick, by phase"), gauges.phases.iter().map(|(name, time)| (*name, *time)).collect());
            bars(
                right,
                &say!("ms a tick, by pack's scripts"),
                gauges.packs.iter().map(|(name, time)| (&**name, *time)).collect(),
            );
        });
    });
}

fn plot(ui: &mut Ui, title: &str, height: f32, curves: Vec<(String, Color32, Vec<[f64; 2]>)>) {
    ui.horizontal_wrapped(|ui| {
        ui.strong(title);
        for (name, colour, points) in &curves {
            ui.colored_label(*colour, format!("{name} {:.0}", points.last().map_or(0.0, |point| point[1])).trim());
        }
    });
    let still = Plot::new(title).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    still.height(height).include_y(0.0).include_y(1.0).grid_color(Color32::from_gray(90)).y_axis_min_width(36.0).show(
        ui,
        |plot| {
            curves.into_iter().for_each(|(name, colour, points)| plot.line(Line::new(name, points).color(colour)));
        },
    );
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
