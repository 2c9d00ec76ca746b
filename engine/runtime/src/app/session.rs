//! A match being played by the local seat: its clock, its input and its stage.

use super::{
    controls::{Aim, Controls},
    saves::Saves,
};
use crate::Match;
use sim::{Input, World};
use space::{DT, Vec2};
use view::{Atlas, DrawList, Sounds, Stage, Transform};

/// How far ahead of its entity a stick aims.
const STICK_AIM: f32 = 200.0;

pub(super) struct Session {
    pub game: Match,
    pub stage: Stage,
    /// The seed that whoever started it insisted on, which a restart keeps.
    pub chosen_seed: Option<u64>,
    /// How many times its own pace it runs at.
    pub speed: f32,
    /// The option that the next step takes.
    pub answer: Option<u32>,
    /// Seconds that have passed and are not yet a tick.
    owed: f32,
    paid: bool,
}

impl Session {
    pub fn new(game: Match, chosen_seed: Option<u64>, window: Vec2, sounds: &mut Sounds, language: &str) -> Self {
        let mut stage = Stage::new(&game.world, window);
        stage.observe(&game.world, sounds, language);
        Self { game, stage, chosen_seed, speed: 1.0, answer: None, owed: 0.0, paid: false }
    }

    pub fn world(&self) -> &World {
        &self.game.world
    }

    pub fn lend(&mut self) -> (&mut World, &Stage) {
        (&mut self.game.world, &self.stage)
    }

    /// Whether it waits for the mode's own script to be mended.
    pub fn halted(&self) -> bool {
        self.game.halted()
    }

    pub fn takes_input(&self) -> bool {
        self.world().outcome.is_none() && self.world().seats[0].bot.is_none() && !self.halted()
    }

    /// Plays the ticks that `dt` seconds bring due. Without `controls`, the seat does nothing but answer.
    pub fn play(&mut self, dt: f32, mut controls: Option<&mut Controls>, sounds: &mut Sounds, language: &str) {
        self.owed += dt;
        while self.owed >= DT && !self.halted() {
            self.owed -= DT;
            let input = controls.as_deref_mut().map(|controls| self.input(controls)).unwrap_or_default();
            self.game.step(&Input { answer: self.answer.take(), ..input });
            self.stage.observe(&self.game.world, sounds, language);
        }
        self.owed %= DT;
    }

    fn input(&self, controls: &mut Controls) -> Input {
        let world = self.world();
        let aim = controls.aim.and_then(|aim| match aim {
            Aim::Pointer => Some(self.stage.camera.transform.undo(controls.pointer)),
            Aim::Stick(direction) => Some(world.position(world.seats[0].entity()?)? + direction * STICK_AIM),
        });
        let mut input = Input {
            movement: controls.movement(&world.content),
            aim,
            held: controls.actions(&world.content).collect(),
            ..Input::default()
        };
        input.held.sort();
        input.held.dedup();
        controls.forget_taps();
        input
    }

    /// Moves the camera and the effects on by `dt`.
    pub fn look(&mut self, dt: f32, window: Vec2) {
        let still = self.world().paused() || self.world().outcome.is_some() || self.halted();
        self.stage.advance(&self.game.world, dt, if still { 1.0 } else { self.owed / DT }, window);
    }

    /// Returns the camera's transform.
    pub fn draw(&mut self, list: &mut DrawList, atlas: &mut Atlas) -> Transform {
        self.stage.draw(list, atlas, &self.game.world);
        self.stage.camera.transform
    }

    /// Saves what the rules changed in the profile, once. A bot earns the player nothing.
    pub fn pay(&mut self, saves: &mut Saves) {
        if !std::mem::replace(&mut self.paid, true) && !self.world().setup.bot {
            for (pack, changes) in &self.world().saves {
                changes.iter().for_each(|(key, value)| saves.set(pack, key, value.clone()));
            }
        }
    }
}
