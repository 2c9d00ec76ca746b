//! Moving a session through time: stepping, seeking, looping and jumping ahead. Cheating, too.

use super::session::{Session, unpaid};
use crate::{Cheat, history::Loop, message};
use defs::{Bundle, Content, DefId, Stat};
use sim::{Error, Input};
use space::Vec2;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use view::Stage;

/// How long one frame works at a seek or a jump. The rest waits, so the window never freezes.
const SLICE: Duration = Duration::from_millis(30);

/// What a session does in place of keeping time.
pub(super) enum Errand {
    Step,
    /// Along the tape to this tick.
    Seek(u32),
    /// Past the tape's end to this tick, and then these undo what made that possible.
    Jump(u32, Vec<Cheat>),
}

impl Session {
    /// The slowest and the fastest that a match is run.
    pub const PACES: (f32, f32) = (0.1, 16.0);

    /// Pauses, and plays one tick in the next frame.
    pub fn step_once(&mut self) {
        self.paused = true;
        self.errand.get_or_insert(Errand::Step);
    }

    /// Goes to `tick`, or as near as the tape reaches, over the next frames. A match being played is paused there.
    pub fn seek(&mut self, tick: u32) {
        self.end_jump();
        let (first, last) = self.timeline.reach();
        if self.timeline.is_live() {
            self.forfeit();
            (self.paused, self.looping) = (true, None);
        }
        self.head_for(tick.clamp(first, last));
    }

    /// Goes to `tick`. If that is yet to come, the mode's bot plays there as fast as it can, and can't be hurt.
    pub fn jump(&mut self, tick: u32) {
        if !self.timeline.is_live() || tick <= self.world().tick {
            return self.seek(tick);
        }
        self.stop();
        let world = self.world();
        let mortal = world.seats[0].entity().filter(|&id| world.stat_of(id.into(), Stat::DAMAGE_TAKEN) != Some(0.0));
        let person = self.timeline.game.has_person();
        let helps =
            |on| mortal.map(|id| Cheat::Invulnerable(id, on)).into_iter().chain(person.then_some(Cheat::Autopilot(on)));
        self.forfeit();
        helps(true).for_each(|cheat| self.cheat(cheat));
        self.errand = Some(Errand::Jump(tick, helps(false).collect()));
    }

    /// The tick that a seek or a jump is on its way to.
    pub fn heading_for(&self) -> Option<u32> {
        if let Some(Errand::Seek(tick) | Errand::Jump(tick, _)) = self.errand { Some(tick) } else { None }
    }

    /// Plays the person's input from tick `from` to `to` over and over, and afresh after every edit.
    pub fn start_loop(&mut self, from: u32, to: u32) {
        let (first, last) = self.timeline.reach();
        let (from, to) = (from.max(first), to.min(last));
        if self.timeline.is_live() && from < to {
            self.seek(from);
            (self.paused, self.looping) = (false, Some(Loop::of(&self.timeline, from, to)));
        }
    }

    /// The stretch that is being looped.
    pub fn looped(&self) -> Option<(u32, u32)> {
        self.looping.as_ref().map(|looping| (looping.from, looping.to))
    }

    /// Ends a loop or a jump where it is, and hands the seat back.
    pub fn stop(&mut self) {
        self.looping = None;
        self.end_jump();
    }

    /// Cheats, unless this is a replay. The match then pays nothing.
    pub fn cheat(&mut self, cheat: Cheat) {
        if self.timeline.is_live() {
            self.forfeit();
            self.errand.take_if(|errand| matches!(errand, Errand::Seek(_)));
            self.catch_up();
            let refusal = self.timeline.cheat(cheat).err();
            self.notices.extend(refusal.map(|cause| message!("That cheat failed: {}", cause)));
            self.stage.reload(self.timeline.world());
        }
    }

    /// Whether cheats or rewind have been used.
    pub fn has_cheated(&self) -> bool {
        self.cheated
    }

    fn forfeit(&mut self) {
        if !std::mem::replace(&mut self.cheated, true) {
            self.notices.push(unpaid());
        }
    }

    fn head_for(&mut self, tick: u32) {
        match self.timeline.approach(tick) {
            Ok(leapt) => (self.errand, self.leapt) = (Some(Errand::Seek(tick)), self.leapt || leapt),
            Err(cause) => self.notices.push(message!("The match can't go back there: {}", cause)),
        }
        self.stage.reload(self.timeline.world());
    }

    fn end_jump(&mut self) {
        if let Some(Errand::Jump(_, undo)) = self.errand.take_if(|errand| matches!(errand, Errand::Jump(..))) {
            undo.into_iter().for_each(|cheat| self.cheat(cheat));
        }
    }

    /// Works at a seek or a jump, if there is one.
    pub(super) fn travel(&mut self, window: Vec2) {
        let Some(goal) = self.heading_for() else { return };
        let (start, jumps) = (Instant::now(), matches!(self.errand, Some(Errand::Jump(..))));
        let mut moving = true;
        while moving && self.world().tick < goal && start.elapsed() < SLICE {
            // With no bot to play the seat, it stands still and takes the first of every choice.
            moving =
                if jumps { self.play_on(&Input { answer: Some(0), ..Input::default() }) } else { self.follow_tape() };
            self.gauges.observe(&mut self.timeline.game);
        }
        if !moving || self.world().tick >= goal {
            self.end_jump();
            self.errand = None;
            // What was done after the last step is part of the present.
            while self.world().tick >= self.timeline.reach().1 && self.follow_tape() {}
        }
        let target = self.stage.target;
        self.stage = Stage::new(self.timeline.world(), window);
        self.stage.target = target;
    }

    /// Plays one tick in whatever way the session is going. Returns whether there was one.
    pub(super) fn step(&mut self, input: &Input) -> bool {
        if let Some(mut looping) = self.looping.take() {
            self.catch_up();
            let played = looping.play(&mut self.timeline);
            self.looping = Some(looping);
            if !played {
                self.restart_loop();
            }
            return played;
        }
        let browsing = self.paused && self.world().tick < self.timeline.reach().1;
        if browsing || !self.timeline.is_live() { self.follow_tape() } else { self.play_on(input) }
    }

    fn restart_loop(&mut self) {
        if let Some(looping) = &mut self.looping {
            looping.start_again();
            let from = looping.from;
            self.head_for(from);
        }
    }

    fn play_on(&mut self, input: &Input) -> bool {
        let played_in = self.world().content.clone();
        self.catch_up();
        // The input names its actions by their places in the content that was showing.
        let action = |&id: &DefId| self.world().content.find(&played_in[id].id);
        self.timeline.play(&Input { held: input.held.iter().filter_map(action).collect(), ..input.clone() })
    }

    fn follow_tape(&mut self) -> bool {
        let (content, mut stepped) = (self.world().content.clone(), false);
        while !stepped && !self.timeline.at_end() {
            stepped = self.timeline.advance().unwrap_or_else(|divergence| {
                let first = !std::mem::replace(&mut self.diverged, true);
                self.notices.extend(first.then(|| message!("This is not what was recorded: {}", divergence)));
                true
            });
        }
        if !Arc::ptr_eq(&content, &self.world().content) {
            self.stage.reload(self.timeline.world());
        }
        stepped
    }

    /// Takes `content` now, or if the match is in its past, as soon as it is played on. Returns notices.
    pub(super) fn reload(&mut self, content: Arc<Content>, bundle: Bundle) -> Result<Vec<String>, Error> {
        let mut notices = Vec::new();
        if self.looping.is_some() {
            self.restart_loop();
        } else if self.timeline.at_end() && self.world().content.hash != content.hash {
            notices = self.timeline.reload(content.clone(), bundle.clone())?;
            self.stage.reload(self.timeline.world());
        }
        self.latest = Some((content, bundle));
        Ok(notices)
    }

    fn catch_up(&mut self) {
        let Some((content, bundle)) = self.latest.as_ref().filter(|it| it.0.hash != self.world().content.hash) else {
            return;
        };
        match self.timeline.reload(content.clone(), bundle.clone()) {
            Ok(notices) => self.notices.extend(notices.into_iter().map(Into::into)),
            Err(cause) => {
                self.notices.push(message!("The last good version plays on: {}", cause));
                self.latest = None;
            }
        }
        self.stage.reload(self.timeline.world());
    }
}
