//! The tuning panel, in egui. This is only its interface: the state and the logic are in `runtime`.

mod cheats;
mod forecast;
mod input;
mod inspector;
mod numbers;
mod overlays;
mod painter;
mod plots;
mod shortcuts;
mod style;
mod transport;
mod words;

pub(crate) use painter::{MeshRenderer, Meshes};

use crate::link::WindowState;
use egui::{Context, RawInput, Rect, Ui, pos2};
use runtime::{App, ButtonLabels, Session, entity_at};
use space::{Vec2, vec2};
use std::time::Instant;
use winit::{
    event::{ElementState, MouseButton, WindowEvent},
    keyboard::KeyCode,
};
use words::say;

const WIDTH: f32 = 420.0;
const BAR_HEIGHT: f32 = 88.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Numbers,
    Inspect,
    Cheats,
    Plots,
}

pub(crate) struct Panel {
    context: Context,
    input: input::EguiInput,
    began: Instant,
    /// Whether the side panel is open.
    open: bool,
    /// Whether the bottom bar is shown. It always is under a replay.
    bar: bool,
    /// The part of the window that is left to the game.
    game_area: Vec2,
    /// A click on the game that was meant for the panel, and is yet to be handled.
    click: Option<Vec2>,
    pages: Pages,
}

#[derive(Default)]
struct Pages {
    tab: Tab,
    /// What the inspector shows and cheats act on, in place of the player's own entity.
    chosen: Option<sim::EntityId>,
    numbers: numbers::Numbers,
    cheats: cheats::Cheats,
    transport: transport::TransportBar,
    overlays: overlays::Overlays,
}

impl Panel {
    pub fn new() -> Self {
        Self {
            context: style::context(),
            input: input::EguiInput::default(),
            began: Instant::now(),
            open: false,
            bar: false,
            game_area: Vec2::ZERO,
            click: None,
            pages: Pages::default(),
        }
    }

    pub fn set_key_labels(&mut self, labels: ButtonLabels) {
        self.input.key_labels = labels;
    }

    /// Takes in `event`, and returns whether to keep it from the game. Releases always reach it, so no button sticks.
    pub fn takes(&mut self, event: &WindowEvent, scale: f64) -> bool {
        use {
            ElementState::Pressed,
            WindowEvent::{KeyboardInput, MouseInput, MouseWheel},
        };
        if let KeyboardInput { event, is_synthetic, .. } = event
            && event.physical_key == KeyCode::F1
        {
            if event.state == Pressed && !event.repeat && !is_synthetic {
                self.open = !self.open;
            }
            return true;
        }
        let shown = self.open || self.bar;
        let typing = self.open && self.context.text_edit_focused();
        self.input.take(event, scale, typing);
        if !shown {
            self.input.events.clear();
            return false;
        }
        let pointer = vec2(self.input.pointer.x, self.input.pointer.y);
        let over = pointer.cmpge(self.game_area).any();
        match event {
            MouseInput { state: Pressed, button: MouseButton::Left, .. }
                if !over && self.open && self.pages.wants_clicks() =>
            {
                self.click = Some(pointer);
                true
            }
            MouseInput { state: Pressed, .. } | MouseWheel { .. } => over,
            KeyboardInput { event, .. } if event.state == Pressed => {
                typing || (self.open && self.input.modifiers.command)
            }
            _ => false,
        }
    }

    /// The part of `window` that is left to the game, from the top left.
    pub fn make_room(&mut self, app: &mut App, window: Vec2) -> Vec2 {
        self.bar = app.session().is_some_and(|session| self.open || session.is_replay());
        self.game_area = window - vec2(if self.open { WIDTH } else { 0.0 }, if self.bar { BAR_HEIGHT } else { 0.0 });
        self.game_area
    }

    pub fn draw(&mut self, app: &mut App, window: WindowState) -> Option<Meshes> {
        if !self.open {
            self.pages.numbers.stop_background_work();
            if !self.bar && self.pages.overlays.is_empty() {
                return None;
            }
        }
        if let Some(click) = self.click.take() {
            let point = app.shown_match().map(|(_, match_view)| match_view.camera.transform.undo(click));
            if let Some(point) = point
                && let Some(session) = app.session()
            {
                self.pages.click(session, point);
            }
        }
        words::LANGUAGE.set(app.language().into());
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(window.size.x, window.size.y))),
            time: Some(self.began.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.input.events),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(window.scale);
        let output = self.context.run_ui(input, |ui| {
            if self.open {
                egui::Panel::right("side").resizable(false).exact_size(WIDTH).show(ui, |ui| self.pages.side(ui, app));
            }
            let Some(session) = app.session() else { return };
            if self.bar {
                egui::Panel::bottom("bar").resizable(false).exact_size(BAR_HEIGHT).show(ui, |ui| {
                    self.pages.transport.show(ui, session);
                    self.pages.overlays.switches(ui);
                });
            }
            if let Some((session, match_view)) = app.shown_match() {
                self.pages.overlays.draw(ui, session, match_view, self.pages.chosen.filter(|_| self.open));
            }
        });
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        Some(Meshes { meshes, changes: output.textures_delta })
    }
}

impl Pages {
    fn wants_clicks(&self) -> bool {
        self.tab == Tab::Inspect || (self.tab == Tab::Cheats && self.cheats.is_armed())
    }

    fn click(&mut self, session: &mut Session, point: Vec2) {
        match self.tab {
            Tab::Cheats => self.cheats.spawn_at(session, point),
            _ => self.chosen = entity_at(session.world(), point),
        }
    }

    fn side(&mut self, ui: &mut Ui, app: &mut App) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let tabs = [
                (Tab::Numbers, say!("Numbers")),
                (Tab::Inspect, say!("Inspect")),
                (Tab::Cheats, say!("Cheats")),
                (Tab::Plots, say!("Plots")),
            ];
            for (tab, name) in tabs {
                ui.selectable_value(&mut self.tab, tab, egui::RichText::new(name).size(15.0));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.weak(say!("F1 closes")));
        });
        ui.separator();
        let language = app.language().to_owned();
        let watching = app.session().is_some_and(|session| session.is_replay());
        match (self.tab, app.session()) {
            (Tab::Numbers | Tab::Cheats, _) if watching => {
                ui.weak(say!("A replay can't be changed."));
            }
            (Tab::Numbers, _) => self.numbers.show(ui, app, &language),
            (_, None) => {
                ui.weak(say!("Start a match to use this page."));
            }
            (Tab::Inspect, Some(session)) => {
                if let Some(id) = inspector::show(ui, session, subject(session, self.chosen), &language) {
                    self.tab = Tab::Numbers;
                    self.numbers.query = id;
                }
            }
            (Tab::Cheats, Some(session)) => self.cheats.show(ui, session, subject(session, self.chosen), &language),
            (Tab::Plots, Some(session)) => plots::show(ui, session, &language),
        }
    }
}

/// The entity that the panel acts on: the one that was `chosen` while it lives, or else the player's own.
fn subject(session: &Session, chosen: Option<sim::EntityId>) -> Option<sim::EntityId> {
    let world = session.world();
    let own = world.seats[session.seat() as usize].entity();
    chosen.filter(|&id| world.entity(id).is_some()).or(own)
}

fn search_box(ui: &mut Ui, query: &mut String, hint: &str) {
    ui.add(egui::TextEdit::singleline(query).hint_text(hint).desired_width(f32::INFINITY).margin(4.0));
}
