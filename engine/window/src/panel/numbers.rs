//! The page of numbers: search, drag, undo and save.

use super::{
    forecast::Forecaster,
    search_box,
    shortcuts::{REDO, SAVE, UNDO, is_pressed},
    style::{BAD, GOLD, GOOD},
    words::say,
};
use defs::{Content, Number, Operator};
use egui::{Align, Button, KeyboardShortcut, Label, Layout, RichText, ScrollArea, Slider, SliderClamping, Ui, vec2};
use runtime::{App, NumberSheet, Tuner};
use std::sync::Arc;

const ROW: f32 = 20.0;
const LABEL_WIDTH: f32 = 165.0;
const LABEL_LETTERS: usize = 25;
/// A number's tooltip lists this many of the values that it shapes.
const LISTED: usize = 8;

#[derive(Default)]
pub(super) struct Numbers {
    pub query: String,
    only_changed: bool,
    last_search: Option<Search>,
    forecaster: Forecaster,
}

/// A search and its result, which is kept until the query or the numbers change.
struct Search {
    sheet: Arc<NumberSheet>,
    query: String,
    /// Indices into the sheet's numbers.
    found: Vec<usize>,
}

enum Row<'a> {
    Owner(&'a str),
    Number(&'a Number),
}

impl Numbers {
    /// Stops all work in the background.
    pub fn stop_background_work(&mut self) {
        self.forecaster.stop_background_work();
    }

    pub fn show(&mut self, ui: &mut Ui, app: &mut App, language: &str) {
        let Some(sheet) = app.tuner().sheet() else {
            ui.weak(say!("Reading the packs…"));
            return;
        };
        egui::Panel::bottom("forecast")
            .resizable(false)
            .frame(egui::Frame::NONE)
            .show(ui, |ui| self.forecaster.show(ui, app, &sheet));
        let content = app.latest().clone();
        let tuner = app.tuner();
        search_box(ui, &mut self.query, &say!("Search every number: bat speed"));
        self.buttons(ui, tuner);
        ui.separator();

        let rows = self.rows(&sheet, tuner);
        if rows.is_empty() {
            ui.weak(if self.only_changed {
                say!("Nothing differs from the disk.")
            } else {
                say!("No number is written for that.")
            });
        }
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                let size = vec2(ui.available_width(), ROW);
                let layout = Layout::left_to_right(Align::Center);
                ui.allocate_ui_with_layout(size, layout, |ui| {
                    ui.set_height(ROW);
                    match row {
                        Row::Owner(id) => owner(ui, &content, id, language),
                        Row::Number(number) => {
                            ui.push_id(&number.key, |ui| slider(ui, tuner, &content, number));
                        }
                    }
                });
            }
        });
        if !ui.input(|input| input.pointer.any_down()) {
            tuner.end_drag();
        }
    }

    /// The numbers to list, with a heading before those of each definition.
    fn rows<'a>(&mut self, sheet: &'a Arc<NumberSheet>, tuner: &Tuner) -> Vec<Row<'a>> {
        if let Some(last) = &self.last_search
            && (!Arc::ptr_eq(&last.sheet, sheet) || last.query != self.query)
        {
            self.last_search = None;
        }
        let search = self.last_search.get_or_insert_with(|| Search {
            sheet: sheet.clone(),
            query: self.query.clone(),
            found: Tuner::search(sheet, &self.query),
        });
        let numbers: Vec<_> = if self.only_changed {
            sheet.numbers.iter().filter(|number| tuner.edited(number).is_some()).collect()
        } else {
            search.found.iter().map(|&at| &sheet.numbers[at]).collect()
        };
        let mut rows = Vec::new();
        for group in numbers.chunk_by(|a, b| a.owner == b.owner) {
            rows.push(Row::Owner(&group[0].owner));
            rows.extend(group.iter().copied().map(Row::Number));
        }
        rows
    }

    fn buttons(&mut self, ui: &mut Ui, tuner: &mut Tuner) {
        let unsaved = tuner.unsaved();
        let (can_undo, can_redo) = tuner.can_undo();
        let typing = ui.ctx().text_edit_focused();
        ui.horizontal(|ui| {
            let mut pressed = |name: String, enabled: bool, shortcuts: &[KeyboardShortcut]| {
                let names: Vec<_> = shortcuts.iter().map(|shortcut| ui.ctx().format_shortcut(shortcut)).collect();
                let button = ui.add_enabled(enabled, Button::new(name)).on_hover_text(names.join(", "));
                // While the user types, undo and redo belong to the text box.
                let ours = enabled && (shortcuts == SAVE || !typing);
                button.clicked() || (ours && shortcuts.iter().any(|shortcut| is_pressed(ui, shortcut)))
            };
            if pressed(say!("Save"), unsaved > 0, SAVE) {
                tuner.save();
            }
            if pressed(say!("Undo"), can_undo, UNDO) {
                tuner.undo();
            }
            if pressed(say!("Redo"), can_redo, REDO) {
                tuner.redo();
            }
            if ui.add_enabled(unsaved > 0, Button::new(say!("Revert all"))).clicked() {
                tuner.revert();
            }
            let changed = RichText::new(say!("Only changed ({})", unsaved));
            ui.checkbox(&mut self.only_changed, if unsaved > 0 { changed.color(GOLD) } else { changed });
        });
    }
}

/// Shows the result of the last edit or save. It goes below the list, so that the list does not move during a drag.
pub(super) fn message(ui: &mut Ui, tuner: &Tuner) {
    match &tuner.message {
        Some(Ok(news)) => {
            ui.colored_label(GOOD, news);
        }
        Some(Err(trouble)) => {
            ui.colored_label(BAD, trouble);
        }
        None => {}
    }
}

fn owner(ui: &mut Ui, content: &Content, id: &str, language: &str) {
    ui.label(RichText::new(id).monospace().strong());
    if let Some(def) = content.find(id).map(|def| &content[def]) {
        ui.add(Label::new(RichText::new(format!("{} · {}", def.name.get(language), def.kind)).weak()).truncate());
    }
}

/// The name of a number's field, with the pack that sets it if that is not its owner's.
fn label(number: &Number) -> String {
    let patched = !number.owner.strip_prefix(number.pack()).is_some_and(|rest| rest.starts_with(':'));
    let name = if patched { format!("{} ({})", number.field, number.pack()) } else { number.field.clone() };
    if name.chars().count() <= LABEL_LETTERS {
        return name;
    }
    // The end of a long address says the most, so the start is what is cut.
    let cut = name.char_indices().nth_back(LABEL_LETTERS - 2).map_or(0, |(at, _)| at);
    format!("…{}", &name[cut..])
}

fn slider(ui: &mut Ui, tuner: &mut Tuner, content: &Content, number: &Number) {
    let edited = tuner.edited(number);
    let name = RichText::new(label(number));
    ui.add_space(8.0);
    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW), Layout::left_to_right(Align::Center), |ui| {
        ui.set_width(LABEL_WIDTH);
        let name = Label::new(if edited.is_some() { name.color(GOLD) } else { name });
        ui.add(name.truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| explain(ui, content, number));
    });

    // The slider's range is no limit: any value can be typed, or reached by dragging the number itself.
    let reach = if number.value == 0.0 { 10.0 } else { number.value.abs() * 3.0 };
    let mut value = edited.unwrap_or(number.value);
    let prefix = match number.operator {
        Operator::Plain => "",
        Operator::Times => "×",
        Operator::Plus => "+",
    };
    ui.spacing_mut().slider_width = 105.0;
    let least = if number.value < 0.0 { -reach } else { 0.0 };
    let rail = Slider::new(&mut value, least..=reach)
        .clamping(SliderClamping::Never)
        .prefix(prefix)
        .custom_formatter(|value, _| value.to_string())
        .update_while_editing(false);
    if ui.add(rail).changed() {
        tuner.set(number, value);
    }
    if edited.is_some() {
        let was = RichText::new(say!("was {}", number.value)).size(11.5).color(GOLD);
        if ui.add(Button::new(was).frame(false).truncate()).on_hover_text(say!("Put it back")).clicked() {
            tuner.set(number, number.value);
        }
    }
}

fn explain(ui: &mut Ui, content: &Content, number: &Number) {
    let place = number.place();
    let result = number.result(content).map(|result| format!(" = {result}")).unwrap_or_default();
    ui.monospace(number.address() + &result);
    ui.label(say!("Set by the pack {}, in {}:{}", number.pack(), place.file, place.line));
    if number.shapes.len() > 1 {
        let more = if number.shapes.len() > LISTED { ", …" } else { "" };
        let listed: Vec<_> = number.shapes.iter().take(LISTED).map(String::as_str).collect();
        ui.weak(say!("It shapes {} values: {}", number.shapes.len(), listed.join(", ") + more));
    }
}
