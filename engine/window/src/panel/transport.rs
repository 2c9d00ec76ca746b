//! The bar under the game: pause, step, pace, the scrubber and the loop.

use super::{style::GOLD, words::say};
use egui::{Align, Button, Layout, Rect, Slider, Stroke, Ui, vec2};
use runtime::Session;
use space::TICK_RATE;

/// With no marks, a loop is of the last ten seconds.
const USUAL_LOOP: u32 = 10 * TICK_RATE as u32;

#[derive(Default)]
pub(super) struct TransportBar {
    /// The ticks at which a loop is to begin and end.
    marks: [Option<u32>; 2],
}

fn clock(tick: u32) -> String {
    let tenths = u64::from(tick) * 10 / TICK_RATE as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

impl TransportBar {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let (first, last) = session.timeline().reach();
        for mark in &mut self.marks {
            *mark = mark.filter(|tick| (first..=last).contains(tick));
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| self.scrubber(ui, session, first, last));
        ui.horizontal(|ui| {
            let name = if session.is_paused() { say!("Play") } else { say!("Pause") };
            if ui.add(Button::new(name).min_size(vec2(52.0, 0.0))).clicked() {
                session.set_paused(!session.is_paused());
            }
            if ui.button(say!("Step")).on_hover_text(say!("One tick")).clicked() {
                session.step_once();
            }
            let mut pace = session.pace();
            let slider = Slider::new(&mut pace, Session::PACES.0..=Session::PACES.1);
            ui.add(slider.logarithmic(true).suffix("×").max_decimals(1));
            session.set_pace(pace);
            if !session.is_replay() {
                ui.separator();
                self.looping(ui, session, last);
            }
            if session.is_altered() {
                let notice = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.colored_label(GOLD, say!("This match earns nothing more"))
                });
                notice.inner.on_hover_text(say!("Cheats, rewind, unsaved numbers or --set were used"));
            }
        });
    }

    fn scrubber(&self, ui: &mut Ui, session: &mut Session, first: u32, last: u32) {
        // A loop records its ticks anew on each pass, so the slider ends at the loop's end and not at the recording's.
        let last = session.looped().map_or(last, |stretch| stretch.1).max(first + 1);
        let mut tick = session.heading_for().unwrap_or(session.world().tick).min(last);
        ui.monospace(format!("{:>7}", clock(tick)));
        ui.spacing_mut().slider_width = (ui.available_width() - 60.0).max(20.0);
        let slider = Slider::new(&mut tick, first..=last).clamping(egui::SliderClamping::Edits);
        let rail = ui.add(slider.show_value(false).smart_aim(false));
        if rail.changed() {
            session.seek(tick);
        }
        ui.monospace(clock(last));
        let Rect { min, max } = rail.rect.shrink2(vec2(rail.rect.height() / 2.5, 0.0));
        let marks = session.looped().map_or(self.marks, |(from, to)| [Some(from), Some(to)]);
        for mark in marks.into_iter().flatten() {
            let x = egui::remap(mark as f32, first as f32..=last as f32, min.x..=max.x);
            ui.painter().vline(x, min.y..=max.y, Stroke::new(2.0, GOLD));
        }
    }

    fn looping(&mut self, ui: &mut Ui, session: &mut Session, last: u32) {
        let looping = session.looped().is_some();
        for (mark, name) in self.marks.iter_mut().zip([say!("Mark start"), say!("Mark end")]) {
            if ui.add_enabled(!looping, Button::new(name)).clicked() {
                *mark = Some(session.world().tick);
            }
        }
        let help = say!("Plays your input between the marks, or of the last ten seconds, again after every edit");
        if !ui.add(Button::new(say!("Loop")).selected(looping)).on_hover_text(help).clicked() {
            return;
        }
        if looping {
            session.stop();
        } else {
            let to = self.marks[1].unwrap_or(last);
            let from = self.marks[0].unwrap_or(to.saturating_sub(USUAL_LOOP));
            session.start_loop(from.min(to), from.max(to));
        }
    }
}
