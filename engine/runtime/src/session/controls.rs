//! What the panel does to a session: pausing, stepping, seeking, looping, jumping ahead and cheating.

use super::{
    Change, Session,
    clock::{Clock, Run},
    transport::Transport,
};
use crate::{Cheat, Message, history::Loop, message};
use defs::Stat;
use sim::SavedData;

impl Session {
    /// The slowest and the fastest that a match is run.
    pub const PACES: (f32, f32) = Clock::PACES;

    /// How many times its own pace the panel runs it at.
    pub fn pace(&self) -> f32 {
        self.clock.pace
    }

    /// Changes that.
    pub fn set_pace(&mut self, times: f32) {
        self.clock.pace = times;
    }

    /// Whether the panel holds it still.
    pub fn is_paused(&self) -> bool {
        self.clock.run != Run::Running
    }

    /// Holds it still, or lets it go. A match that has been wound back then plays on from there.
    pub fn set_paused(&mut self, paused: bool) {
        self.clock.run = if paused { Run::Paused } else { Run::Running };
        if !paused && let transport @ Transport::Rewound = self.transport.settled_mut() {
            *transport = Transport::Play;
        }
    }

    /// Pauses, and plays one tick in the next frame.
    pub fn step_once(&mut self) {
        self.clock.run = Run::OneTick;
    }

    /// Goes to `tick`, or as near as the tape reaches, over the next frames. A match being played is paused there.
    pub fn seek(&mut self, tick: u32) {
        self.end_jump();
        if !self.is_replay() {
            self.forfeit();
            self.clock.run = Run::Paused;
            self.transport = Transport::Rewound;
        }
        let (first, last) = self.timeline.reach();
        self.begin_seek(tick.clamp(first, last));
    }

    /// Goes to `tick`. If that is yet to come, the mode's bot plays each person there as fast as it can, unhurt.
    pub fn jump(&mut self, tick: u32) {
        if self.is_replay() || tick <= self.world().tick {
            return self.seek(tick);
        }
        self.stop();
        self.alter();
        let undo = self.aids(false);
        for cheat in self.aids(true) {
            self.cheat(cheat);
        }
        self.transport = Transport::Jump { to: tick, undo };
    }

    /// The cheats that turn on, or off again, whatever the seats of the setup lack to get through a jump.
    fn aids(&self, on: bool) -> Vec<Cheat> {
        let world = self.world();
        let mut cheats = Vec::new();
        for seat in 0..world.setup.seats.len() as u32 {
            if let Some(id) = world.seats[seat as usize].entity()
                && world.stat_of(id.into(), Stat::DAMAGE_TAKEN) != Some(0.0)
            {
                cheats.push(Cheat::Invulnerable(id, on));
            }
            if self.timeline.game.is_person(seat) {
                cheats.push(Cheat::Autopilot { seat, on });
            }
        }
        cheats
    }

    /// The tick that a seek or a jump is on its way to.
    pub fn heading_for(&self) -> Option<u32> {
        self.transport.goal()
    }

    /// Plays the people's input from tick `from` to `to` over and over, and afresh after every edit.
    pub fn start_loop(&mut self, from: u32, to: u32) {
        let (first, last) = self.timeline.reach();
        let from = from.max(first);
        let to = to.min(last);
        if !self.is_replay() && from < to {
            self.seek(from);
            self.clock.run = Run::Running;
            *self.transport.settled_mut() = Transport::Loop(Loop::of(&self.timeline, from, to));
        }
    }

    /// The stretch that is being looped.
    pub fn looped(&self) -> Option<(u32, u32)> {
        match self.transport.settled() {
            Transport::Loop(stretch) => Some((stretch.from, stretch.to)),
            _ => None,
        }
    }

    /// Ends a loop or a jump where it is, and hands the seats back.
    pub fn stop(&mut self) {
        let is_paused = self.is_paused();
        if let transport @ Transport::Loop(_) = self.transport.settled_mut() {
            *transport = if is_paused { Transport::Rewound } else { Transport::Play };
        }
        self.end_jump();
    }

    pub(super) fn end_jump(&mut self) {
        if let Transport::Jump { undo, .. } = &mut self.transport {
            let undo = std::mem::take(undo);
            self.transport = Transport::Play;
            for cheat in undo {
                self.cheat(cheat);
            }
        }
    }

    /// Cheats, unless this is a replay. The match then earns nothing more.
    pub fn cheat(&mut self, cheat: Cheat) {
        if self.is_replay() {
            return;
        }
        self.alter();
        self.transport.end_seek();
        self.catch_up();
        if let Err(cause) = self.timeline.cheat(cheat) {
            self.notices.push(message!("That cheat failed: {}", cause));
        }
        self.note(Change::Edited);
    }

    /// Whether anything but its packs on disk and its players has had a hand in the match. It then earns no more.
    pub fn is_altered(&self) -> bool {
        self.is_altered
    }

    /// What the player of such a match is told.
    pub(crate) fn forfeit_notice() -> Message {
        message!("This match has been altered, so it earns nothing more")
    }

    /// Notes that the match is about to be changed where it stands. One that has ended keeps its result.
    pub(crate) fn alter(&mut self) {
        if self.world().outcome.is_none() && !self.is_replay() {
            self.forfeit();
        }
    }

    fn forfeit(&mut self) {
        if !self.is_altered {
            self.is_altered = true;
            self.last_earnings = Some(self.world().seats.iter().map(|seat| seat.saved.clone()).collect());
            self.notices.push(Self::forfeit_notice());
        }
    }

    /// Each seat's saved data at the moment that the match was altered, once.
    pub(crate) fn take_last_earnings(&mut self) -> Option<Vec<SavedData>> {
        self.last_earnings.take()
    }
}
