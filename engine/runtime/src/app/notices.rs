//! What the player should be told in passing. Screens show these as they like; `base` makes toasts of them.

use super::App;
use crate::{Message, message};
use script::Notice;

/// How many screens can read back.
const KEPT: usize = 4;

impl App {
    /// Gathers what has gone wrong in this frame.
    pub(super) fn collect_warnings(&mut self) {
        let mut faults: Vec<_> =
            self.session.iter().flat_map(|session| session.timeline.game.faults()).cloned().collect();
        faults.extend(self.players.iter().flat_map(|player| player.screens.take_faults()));
        // A resumed match has its own copy of the content, whose paths lead nowhere.
        let content = if self.latest.hash == self.content.hash { &self.latest } else { &self.content }.clone();
        for fault in faults {
            self.add_fault(fault.diagnostic(&content));
        }

        let mut warnings: Vec<_> = self.players.iter_mut().flat_map(|player| player.saves.warnings.drain(..)).collect();
        for warning in self.library.passed_over() {
            if !self.problems.passed_over.contains(warning) {
                self.problems.passed_over.insert(warning.clone());
                warnings.push(warning.message.clone().into());
            }
        }
        warnings.extend(self.atlas.take_faults().into_iter().map(Message::from));
        if self.atlas.is_overfilled() {
            let side = view::Atlas::MAX_SIDE;
            warnings.push(message!(
                "some images are not drawn: those in view pass the limit of {} × {} pixels",
                side,
                side
            ));
        }
        if let Some(session) = &mut self.session {
            if let Some(cause) = session.timeline.take_writers_error() {
                warnings.push(message!("the replay is not being recorded: {}", cause));
            }
            for notice in session.take_notices() {
                self.notify(&notice);
            }
        }
        for warning in warnings {
            let is_repeat = self.notices.last().is_some_and(|last| last.text == warning.get(&self.settings.language));
            if !is_repeat {
                self.log.push(warning.to_string());
                self.notify(&warning);
            }
        }
    }

    pub(super) fn notify(&mut self, message: &Message) {
        let text = message.get(&self.settings.language);
        // What is said again is shown afresh, and not twice.
        self.notices.retain(|notice| notice.text != text);
        self.notices.push(Notice { text, time: self.time });
        self.notices.drain(..self.notices.len().saturating_sub(KEPT));
    }
}
