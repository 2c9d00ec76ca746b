//! What the player should be told in passing. Screens show these as they like; `base` makes toasts of them.

use super::App;
use crate::{Message, message};
use script::Notice;

/// How many screens can read back.
const KEPT: usize = 4;

impl App {
    /// Gathers what has gone wrong in this frame.
    pub(super) fn collect_troubles(&mut self) {
        let faults = self.session.as_ref().map_or(&[][..], |session| session.timeline.game.faults());
        let faults: Vec<_> =
            faults.iter().chain(&self.screens.take_faults()).map(|fault| fault.diagnostic(&self.content)).collect();
        faults.into_iter().for_each(|fault| self.add_fault(fault));

        let mut troubles = std::mem::take(&mut self.saves.troubles);
        if let Some(session) = &mut self.session {
            let unrecorded = session.timeline.recorder.as_mut().and_then(|recorder| recorder.trouble());
            troubles.extend(unrecorded.map(|cause| message!("the replay is not being recorded: {}", cause)));
            std::mem::take(&mut session.notices).iter().for_each(|notice| self.notify(notice));
        }
        for trouble in troubles {
            if self.notices.last().is_none_or(|last| last.text != trouble.get(&self.settings.language)) {
                self.log.push(trouble.to_string());
                self.notify(&trouble);
            }
        }
    }

    pub(super) fn notify(&mut self, message: &Message) {
        self.notices.push(Notice { text: message.get(&self.settings.language), time: self.time });
        self.notices.drain(..self.notices.len().saturating_sub(KEPT));
    }
}
