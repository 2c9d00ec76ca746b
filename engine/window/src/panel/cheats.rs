//! The page of cheats.

use super::{search_box, words::say};
use defs::{Def, Spec, Stat};
use egui::{Button, DragValue, Label, RichText, ScrollArea, Ui};
use runtime::{Cheat, Session};
use sim::EntityId;
use space::Vec2;

pub(super) struct Cheats {
    query: String,
    /// The id of what a click in the game spawns.
    armed: Option<String>,
    /// How many one click spawns.
    count: u32,
    minute: f32,
}

impl Default for Cheats {
    fn default() -> Self {
        Self { query: String::new(), armed: None, count: 1, minute: 5.0 }
    }
}

impl Cheats {
    pub fn is_armed(&self) -> bool {
        self.armed.is_some()
    }

    pub fn spawn_at(&self, session: &mut Session, at: Vec2) {
        if let Some(id) = &self.armed {
            session.cheat(Cheat::Spawn { id: id.clone(), at, count: self.count });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, subject: Option<EntityId>, language: &str) {
        ui.weak(say!("After a cheat or a rewind, a match earns nothing more."));
        self.switches(ui, session, subject, language);
        self.jump(ui, session);
        ui.horizontal(|ui| {
            ui.label(say!("Each click in the game spawns"));
            ui.add(DragValue::new(&mut self.count).range(1..=Cheat::MOST));
            ui.monospace(self.armed.clone().unwrap_or_else(|| say!("(choose below)")));
        });
        ui.separator();
        search_box(ui, &mut self.query, &say!("Search what to spawn or grant"));
        self.list(ui, session, subject, language);
    }

    /// The checkboxes for invulnerability and the autopilot.
    fn switches(&self, ui: &mut Ui, session: &mut Session, subject: Option<EntityId>, language: &str) {
        let content = session.world().content.clone();
        if let Some(who) = subject
            && let Some(entity) = session.world().entity(who)
        {
            let mut on = session.world().stat(entity, Stat::DAMAGE_TAKEN) == 0.0;
            if ui.checkbox(&mut on, say!("{} is invulnerable", content[entity.def].name.get(language))).changed() {
                session.cheat(Cheat::Invulnerable(who, on));
            }
        }
        let world = session.world();
        let seat = session.seat();
        let mut driven = world.seats[seat as usize].bot.is_some();
        if !world.setup.seats[seat as usize].bot
            && world.rules().bot.is_some()
            && ui.checkbox(&mut driven, say!("A bot plays for you")).changed()
        {
            session.cheat(Cheat::Autopilot { seat, on: driven });
        }
    }

    /// The row that skips ahead to a minute of the match.
    fn jump(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let button =
                ui.button(say!("Jump to minute")).on_hover_text(say!("A bot plays you there, and can't be hurt"));
            if button.clicked() {
                session.jump(sim::ticks(f64::from(self.minute) * 60.0));
            }
            ui.add(DragValue::new(&mut self.minute).range(0.0..=600.0).speed(0.1).max_decimals(1));
            if session.heading_for().is_some() && ui.button(say!("Stop here")).clicked() {
                session.stop();
            }
        });
    }

    /// The entities and attachments that match the search.
    fn list(&mut self, ui: &mut Ui, session: &mut Session, subject: Option<EntityId>, language: &str) {
        let content = session.world().content.clone();
        let query = self.query.to_lowercase();
        let fits = |def: &&Def| {
            let words = format!("{} {} {}", def.id, def.kind, def.name.get(language)).to_lowercase();
            (matches!(def.spec, Spec::Entity(_)) || def.can_be_carried())
                && query.split_whitespace().all(|word| words.contains(word))
        };
        let mut defs: Vec<_> = content.defs().map(|(_, def)| def).filter(fits).collect();
        defs.sort_by_key(|def| &def.kind);
        let row_height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, row_height, defs.len(), |ui, shown| {
            for def in &defs[shown] {
                ui.horizontal(|ui| self.row(ui, session, subject, def, language));
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, session: &mut Session, subject: Option<EntityId>, def: &Def, language: &str) {
        let button = |name| Button::new(name).min_size(egui::vec2(52.0, 0.0));
        if let Spec::Entity(_) = def.spec {
            let armed = self.armed.as_deref() == Some(&def.id);
            if ui.add(button(say!("Spawn")).selected(armed)).clicked() {
                self.armed = (!armed).then(|| def.id.to_string());
            }
        } else if ui.add_enabled(subject.is_some(), button(say!("Grant"))).clicked()
            && let Some(who) = subject
        {
            session.cheat(Cheat::Grant(who, def.id.to_string()));
        }
        ui.label(def.name.get(language));
        ui.add(Label::new(RichText::new(format!("{} · {}", def.kind, def.id)).weak()).truncate());
    }
}
