//! A match at the local seat: its clock, its input and its stage.

use super::{
    controls::{Aim, Controls},
    saves::Saves,
    transport::Errand,
};
use crate::{Gauges, Message, Timeline, history::Loop, message};
use defs::{Bundle, Content};
use sim::{Input, World};
use space::{DT, Vec2};
use std::sync::Arc;
use view::{Atlas, DrawList, Settings, Sounds, Stage, Transform};

/// How far ahead of its entity a stick aims.
const STICK_AIM: f32 = 200.0;

pub(super) fn unpaid() -> Message {
    message!("Cheats or rewind were used, so this match pays no coins or unlocks")
}

/// The match that is being played or watched.
pub struct Session {
    pub(super) timeline: Timeline,
    pub(super) stage: Stage,
    /// The figures that the panel plots.
    pub gauges: Gauges,
    /// The seed that whoever started it insisted on, which a restart keeps.
    pub(super) chosen_seed: Option<u64>,
    /// How many times its own pace its screens run it at.
    pub(super) speed: f32,
    /// The same for the panel. The two multiply.
    pub pace: f32,
    /// Whether the panel holds it still. A match that has been wound back plays on from there once this is cleared.
    pub paused: bool,
    /// The option that the next step takes.
    pub(super) answer: Option<u32>,
    /// Seconds that have passed and are not yet a tick.
    owed: f32,
    pub(super) errand: Option<Errand>,
    pub(super) looping: Option<Loop>,
    /// The newest content. The past is shown as it was, so this waits until the match is played on.
    pub(super) latest: Option<(Arc<Content>, Bundle)>,
    /// Whether the match has been put back since the screens last saw it.
    pub(super) leapt: bool,
    /// Whether it has been said that it went differently from its tape.
    pub(super) diverged: bool,
    pub(super) cheated: bool,
    paid: bool,
    /// What the player should be told.
    pub(super) notices: Vec<Message>,
}

impl Session {
    pub(super) fn new(
        timeline: Timeline,
        chosen_seed: Option<u64>,
        window: Vec2,
        sounds: &mut Sounds,
        settings: &Settings,
    ) -> Self {
        let mut stage = Stage::new(timeline.world(), window);
        stage.observe(timeline.world(), sounds, settings);
        Self {
            timeline,
            stage,
            gauges: Gauges::default(),
            chosen_seed,
            speed: 1.0,
            pace: 1.0,
            paused: false,
            answer: None,
            owed: 0.0,
            errand: None,
            looping: None,
            latest: None,
            leapt: false,
            diverged: false,
            cheated: false,
            paid: false,
            notices: Vec::new(),
        }
    }

    /// The world as it is shown.
    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    /// The match and its past.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What shows it.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub(super) fn lend(&mut self) -> (&mut World, &Stage) {
        (&mut self.timeline.game.world, &self.stage)
    }

    /// Whether it waits for the mode's own script to be mended.
    pub(super) fn halted(&self) -> bool {
        self.timeline.game.halted()
    }

    pub(super) fn takes_input(&self) -> bool {
        let free = self.timeline.is_live() && !self.paused && self.errand.is_none() && self.looping.is_none();
        free && self.world().outcome.is_none() && self.world().seats[0].bot.is_none() && !self.halted()
    }

    /// Plays the ticks that `dt` seconds bring due, and returns the seconds that passed for the match.
    /// Without `controls`, the seat does nothing but answer.
    pub(super) fn play(
        &mut self,
        dt: f32,
        mut controls: Option<&mut Controls>,
        sounds: &mut Sounds,
        settings: &Settings,
    ) -> f32 {
        let nudged = self.errand.take_if(|errand| matches!(errand, Errand::Step)).is_some();
        let pace = if self.paused { 0.0 } else { (self.speed * self.pace).min(Self::PACES.1) };
        let dt = if nudged { DT } else { dt * pace };
        self.owed += dt;
        while self.owed >= DT && self.errand.is_none() {
            self.owed -= DT;
            let input = controls.as_deref_mut().map(|controls| self.input(controls)).unwrap_or_default();
            let input = Input { answer: self.answer.take(), ..input };
            if self.step(&input) {
                self.gauges.observe(&mut self.timeline.game);
            } else {
                self.timeline.game.world.cues.clear();
            }
            self.stage.observe(self.timeline.world(), sounds, settings);
        }
        self.owed %= DT;
        dt
    }

    fn input(&self, controls: &mut Controls) -> Input {
        let world = self.world();
        let aim = controls.aim.and_then(|aim| match aim {
            Aim::Pointer => Some(self.stage.camera.transform.undo(controls.pointer)),
            Aim::Stick(direction) => Some(world.position(world.seats[0].entity()?)? + direction * STICK_AIM),
        });
        let (movement, held) = controls.take(&world.content);
        Input { movement, aim, held: held.into(), ..Input::default() }
    }

    /// Moves the camera and the effects on by `dt`.
    pub(super) fn look(&mut self, dt: f32, window: Vec2) {
        let still = self.paused || self.world().paused() || self.world().outcome.is_some() || self.halted();
        self.stage.advance(self.timeline.world(), dt, if still { 1.0 } else { self.owed / DT }, window);
    }

    /// Returns the camera's transform.
    pub(super) fn draw(&mut self, list: &mut DrawList, atlas: &mut Atlas) -> Transform {
        self.stage.draw(list, atlas, self.timeline.world());
        self.stage.camera.transform
    }

    /// Saves what the rules changed in the profile, once. A bot, a replay or a cheat earns the player nothing.
    pub(super) fn pay(&mut self, saves: &mut Saves) {
        if std::mem::replace(&mut self.paid, true) || self.world().setup.bot || !self.timeline.is_live() {
            return;
        }
        if self.cheated {
            return self.notices.push(unpaid());
        }
        saves.earn(&self.world().saves);
    }
}
