//! Quitting, and asking first if something could not be saved. The engine draws the question itself, as it does errors.

use super::{
    App,
    commands::leaves_scene,
    problems::{ALARM, DISMISS, FAINT, PANEL, PLAIN},
};
use crate::{Message, message};
use defs::Colour;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};
use view::{Align, Anchor, HandlerId, Highlight, UiLayer, Widget};

const TRY_AGAIN: HandlerId = DISMISS - 1;
const KEEP_PLAYING: HandlerId = DISMISS - 2;
const QUIT_ANYWAY: HandlerId = DISMISS - 3;
/// How many causes are shown. A full disk gives the same one for every file.
const MAX_SHOWN: usize = 3;
const SHADE: Colour = Colour([0, 0, 0, 190]);

impl App {
    /// Saves everything, and returns whether that worked. If not, the player is asked, and a later frame may quit.
    pub fn ask_to_quit(&mut self) -> bool {
        self.run_commands_but(leaves_scene);
        self.keep_match();
        self.unsaved = self.save_the_rest();
        self.unsaved.is_empty()
    }

    /// A flag that is set if the app is dropped with something unsaved.
    pub fn unsaved_flag(&self) -> Arc<AtomicBool> {
        self.unsaved_flag.clone()
    }

    /// Whether the player is being asked.
    pub(super) fn is_asking_to_quit(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// Writes all that waits, but for the match being played. Returns why anything is still not on disk.
    fn save_the_rest(&mut self) -> Vec<Message> {
        self.saves_mut().sync();
        self.retry_overdue();
        let of_matches = self.autosave.iter().chain(&self.overdue).flat_map(|autosave| autosave.failures());
        let mut causes: Vec<Message> = self.saves().failures().chain(of_matches.cloned()).collect();
        causes.dedup();
        causes
    }

    /// Takes a press of the widget with `handler`, if that is one of the question's. Returns whether it was.
    pub(super) fn answer_whether_to_quit(&mut self, handler: HandlerId) -> bool {
        match handler {
            TRY_AGAIN => self.quit = self.ask_to_quit(),
            KEEP_PLAYING => self.unsaved.clear(),
            QUIT_ANYWAY => self.quit = true,
            _ => return false,
        }
        true
    }

    /// The question, while it is being asked.
    pub(super) fn quit_question(&self) -> Option<UiLayer> {
        if !self.is_asking_to_quit() {
            return None;
        }
        let line = |message: &Message, colour| Widget {
            text: Some(message.get(&self.settings.language).into()),
            colour,
            ..Widget::default()
        };
        let button = |handler: HandlerId, label: Message| Widget {
            key: handler.into(),
            press: Some(handler),
            autofocus: handler == TRY_AGAIN,
            grow: 1.0,
            padding: 12.0,
            align: Align::Centre,
            outline: Some(FAINT),
            focused: Highlight { fill: Some(PLAIN), colour: Some(PANEL), ..Highlight::default() },
            ..line(&label, PLAIN)
        };
        let buttons = vec![
            button(TRY_AGAIN, message!("Try again")),
            button(KEEP_PLAYING, message!("Keep playing")),
            button(QUIT_ANYWAY, message!("Quit anyway")),
        ];

        let mut children = vec![Widget { bold: true, ..line(&message!("Your progress could not be saved"), ALARM) }];
        children.extend(self.unsaved.iter().take(MAX_SHOWN).map(|cause| line(cause, FAINT)));
        children.push(line(&message!("Free some space, or make the folder writable, and try again."), PLAIN));
        children.push(Widget { row: true, gap: 12.0, children: buttons, ..Widget::default() });
        let dialog = Widget {
            anchor: Some(Anchor::Centre),
            width: Some(760.0),
            padding: 20.0,
            gap: 14.0,
            corner: 6.0,
            align: Align::Stretch,
            fill: Some(PANEL),
            outline: Some(ALARM),
            children,
            ..Widget::default()
        };
        let shade = Widget { anchor: Some(Anchor::Fill), fill: Some(SHADE), ..Widget::default() };
        Some(UiLayer {
            root: Widget { key: DISMISS.into(), children: vec![shade, dialog], ..Widget::default() },
            modal: true,
        })
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.run_commands_but(|command| !matches!(command, script::Command::Save(..)));
        self.leave_match();
        let unsaved = self.save_the_rest();
        self.unsaved_flag.store(!unsaved.is_empty(), Ordering::Relaxed);
        let warnings = self.saves().warnings.iter().filter(|warning| !unsaved.contains(warning));
        warnings.chain(&unsaved).for_each(defs::log);
    }
}
