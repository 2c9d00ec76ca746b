//! The panel of errors. The engine draws it itself, since the pack that draws everything else may be the broken one.

use super::App;
use crate::message;
use defs::{Colour, Diagnostic, Diagnostics};
use std::collections::HashSet;
use view::{Anchor, HandlerId, UiLayer, Widget};

/// The handler of a click on the panel.
pub(super) const DISMISS: HandlerId = HandlerId::MAX;
/// How many errors are shown. Any more are only counted, since the first is usually the cause of the rest.
const MAX_SHOWN: usize = 3;
const WIDTH: f32 = 880.0;
pub(super) const PANEL: Colour = Colour([40, 8, 14, 240]);
pub(super) const ALARM: Colour = Colour([255, 107, 107, 255]);
pub(super) const PLAIN: Colour = Colour([255, 240, 240, 255]);
pub(super) const FAINT: Colour = Colour([205, 160, 165, 255]);

/// The errors that the player should know of.
#[derive(Debug, Default)]
pub(super) struct Problems {
    /// The errors for which the last reload was refused.
    pub refused: Vec<Diagnostic>,
    /// The faults of this scene's scripts.
    pub faults: Vec<Diagnostic>,
    /// The errors for which packs were left out of the content being played.
    pub left_out: Vec<Diagnostic>,
    /// The errors that the player has clicked away.
    pub dismissed: HashSet<Diagnostic>,
    /// The warnings of stray files and older copies of packs that the player has been given.
    pub passed_over: HashSet<Diagnostic>,
}

impl App {
    /// Starts the problems of a scene whose content was loaded with `diagnostics`.
    pub(super) fn reset_problems(&mut self, diagnostics: &Diagnostics) {
        self.packs.diagnostics = diagnostics.iter().cloned().collect();
        let known: HashSet<_> = self.problems.left_out.iter().collect();
        let fresh = diagnostics.errors().filter(|error| !known.contains(error));
        self.log.extend(fresh.map(|error| format!("error: {error}")));
        self.problems.left_out = diagnostics.errors().cloned().collect();
        self.problems.faults.clear();
    }

    pub(super) fn add_fault(&mut self, fault: Diagnostic) {
        if !self.problems.faults.contains(&fault) {
            self.log.push(format!("error: {fault}"));
            self.packs.diagnostics.push(fault.clone());
            self.problems.faults.push(fault);
        }
    }
}

impl Problems {
    pub fn dismiss(&mut self) {
        self.dismissed = self.all().cloned().collect();
    }

    fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.refused.iter().chain(&self.faults).chain(&self.left_out)
    }

    /// The panel of errors that have not been dismissed. If the match has `halted` it shows them all, to say why.
    pub fn panel(&self, halted: bool, language: &str) -> Option<UiLayer> {
        let shown: Vec<_> = self.all().filter(|problem| halted || !self.dismissed.contains(problem)).collect();
        let first = shown.first()?;
        let status = if self.refused.contains(first) {
            message!("Reload failed: the last good version plays on")
        } else if halted {
            message!("The rules have failed: the match waits until they are fixed")
        } else if self.faults.contains(first) {
            message!("Something has failed, and is off until it is fixed")
        } else {
            message!("A pack is left out until it is fixed")
        };
        Some(panel(&shown, &status.get(language), language))
    }
}

fn panel(problems: &[&Diagnostic], status: &str, language: &str) -> UiLayer {
    let line = |text: &str, colour| Widget {
        text: Some(text[..text.floor_char_boundary(600)].into()),
        colour,
        ..Widget::default()
    };
    let mut children = vec![Widget { bold: true, ..line(status, ALARM) }];
    for Diagnostic { place, message, help, .. } in problems.iter().take(MAX_SHOWN) {
        let pack = place.pack.as_ref().map_or(String::new(), |pack| format!("[{pack}] "));
        let mut lines = vec![line(&format!("{pack}{}:{}", place.file, place.line), ALARM), line(message, PLAIN)];
        for detail in [place.excerpt().trim(), help.as_deref().unwrap_or_default()] {
            if !detail.is_empty() {
                lines.push(line(detail, FAINT));
            }
        }
        children.push(Widget { children: lines, ..Widget::default() });
    }
    if problems.len() > MAX_SHOWN {
        let more = message!("and {} more, which `gloaming check` lists", problems.len() - MAX_SHOWN);
        children.push(line(&more.get(language), FAINT));
    }
    let root = Widget {
        anchor: Some(Anchor::Top),
        y: 12.0,
        width: Some(WIDTH),
        padding: 16.0,
        gap: 10.0,
        corner: 6.0,
        fill: Some(PANEL),
        outline: Some(ALARM),
        press: Some(DISMISS),
        children,
        ..Widget::default()
    };
    UiLayer { root, modal: false }
}
