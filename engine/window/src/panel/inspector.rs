//! The page that shows one entity.

use super::{style::GOLD, words::say};
use egui::{CollapsingHeader, Grid, Label, RichText, ScrollArea, Ui};
use runtime::{Inspection, Part, Session, StatLine};
use sim::EntityId;

/// Shows the page. If the user clicks a definition's id to tune it, returns that id.
pub(super) fn show(ui: &mut Ui, session: &Session, subject: Option<EntityId>, language: &str) -> Option<String> {
    ui.weak(say!("Click anything in the game."));
    let Inspection(parts) = Inspection::of(&session.timeline().game, subject?)?;
    let mut wanted = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, part) in parts.iter().enumerate() {
            let def = &session.world().content[part.def];
            let header = CollapsingHeader::new(format!("{}: {}", def.name.get(language), part.summary));
            header.id_salt((index, &def.id)).default_open(index == 0).show(ui, |ui| {
                if ui.link(RichText::new(&*def.id).monospace()).on_hover_text(say!("Tune its numbers")).clicked() {
                    wanted = Some(def.id.to_string());
                }
                details(ui, part);
            });
        }
    });
    wanted
}

fn details(ui: &mut Ui, part: &Part) {
    Grid::new("details").striped(true).num_columns(2).min_col_width(120.0).show(ui, |ui| {
        for StatLine { name, base, value, modifiers } in &part.stats {
            ui.label(&**name);
            let causes: String = modifiers.iter().map(|modifier| format!("\n{modifier}")).collect();
            if base == value && causes.is_empty() {
                ui.label(value.to_string());
            } else {
                let text = RichText::new(say!("{}, from {}", value, base) + &causes).color(GOLD);
                ui.add(Label::new(text).wrap());
            }
            ui.end_row();
        }
        for (name, value) in &part.state {
            ui.monospace(name);
            ui.add(Label::new(RichText::new(value).monospace()).truncate());
            ui.end_row();
        }
    });
}
