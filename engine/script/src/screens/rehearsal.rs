//! A match's screens with no window, for tests: the words that they show, and pressing by those words.

use super::{AppState, Command, Device, Packs, Scene, Screens};
use crate::Fault;
use defs::{Library, Sources};
use sim::{Profile, World};
use space::vec2;
use std::sync::Arc;
use view::{Argument, Handler, Settings, Stage, Trigger, Widget};

/// The screens of one match, and the little that they need round them.
pub struct Rehearsal {
    screens: Screens,
    profile: Profile,
    /// Whether the match's own saves are in the profile.
    paid: bool,
    library: Library,
}

impl Rehearsal {
    /// Opens the screens of `world`'s mode, in English.
    pub fn new(world: &World) -> Self {
        let screens = Screens::new(world.content.clone(), Some(world.mode()));
        Self { screens, profile: world.setup.profile.clone(), paid: false, library: Library::open(&Sources::default()) }
    }

    /// Draws a frame, and returns every text in it.
    pub fn words(&mut self, world: &mut World) -> Vec<Arc<str>> {
        let mut words = Vec::new();
        self.frame(world, Screens::draw).0.iter().for_each(|layer| gather(&layer.root, &mut words));
        words
    }

    /// Presses the topmost button that shows `label`. Returns nothing if there is none, or else the option of an
    /// offer that it took, if it took one.
    pub fn press(&mut self, world: &mut World, label: &str) -> Option<Option<u32>> {
        let layers = self.frame(world, Screens::draw).0;
        let within_reach = &layers[layers.iter().rposition(|layer| layer.modal).unwrap_or(0)..];
        let handler = within_reach.iter().rev().find_map(|layer| button(&layer.root, label))?;
        Some(
            self.frame(world, |screens, scene| {
                screens.pull(scene, Trigger { handler, argument: Argument::Nothing, sound: None })
            })
            .1,
        )
    }

    /// The faults since this was last called.
    pub fn take_faults(&self) -> Vec<Fault> {
        self.screens.take_faults()
    }

    /// Runs `work`, then does what it asked for that stays within the match. Returns any answer too.
    fn frame<R>(&mut self, world: &mut World, work: impl FnOnce(&mut Screens, &mut Scene) -> R) -> (R, Option<u32>) {
        let settings = &Settings::default();
        let packs = &Packs { settings: world.setup.settings.clone(), ..Packs::default() };
        // As in the game, what a match has saved reaches screens when it ends.
        for (pack, changes) in world.saves.iter().filter(|_| world.outcome.is_some() && !self.paid) {
            self.profile.entry(pack.clone()).or_default().extend(changes.clone());
        }
        self.paid = world.outcome.is_some();
        let window = vec2(1280.0, 720.0);
        let stage = Stage::new(world, window);
        let around = AppState {
            time: world.time(),
            window,
            pointer: vec2(0.0, 0.0),
            device: Device::Keys,
            stick: None,
            stage: Some(&stage),
            in_control: world.outcome.is_none(),
            settings,
            profile: &self.profile,
            notices: &[],
            library: &self.library,
            packs,
        };
        let (result, mut answer) = (work(&mut self.screens, &mut Scene { world: Some(world), around }), None);
        for command in self.screens.take_commands() {
            match command {
                Command::Open(def, args) => self.screens.open(def, args),
                Command::Close(def) => self.screens.close(def),
                Command::Answer(option) => answer = Some(option),
                Command::Save(pack, key, value) => {
                    self.profile.entry(pack.to_string()).or_default().insert(key.to_string(), value);
                }
                _ => {}
            }
        }
        (result, answer)
    }
}

fn gather(widget: &Widget, words: &mut Vec<Arc<str>>) {
    words.extend(widget.text.clone());
    widget.children.iter().for_each(|child| gather(child, words));
}

fn button(widget: &Widget, label: &str) -> Option<Handler> {
    widget.children.iter().find_map(|child| button(child, label)).or_else(|| {
        let (handler, mut words) = (widget.press.filter(|_| !widget.disabled)?, Vec::new());
        gather(widget, &mut words);
        words.iter().any(|word| **word == *label).then_some(handler)
    })
}
