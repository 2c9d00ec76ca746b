//! The tick of every attachment: expiring, cooling, winding up and casting.

use crate::{Args, AttachmentId, Cue, Filter, Handler, Hooks, World, ticks};
use defs::{DefId, Side, Stat};
use smallvec::SmallVec;
use space::TICK_RATE;

/// A cooldown with less than this much of a tick left has ended: the rest is rounding error.
pub(crate) const READY: f32 = 1e-3;

impl World {
    /// The attachments phase.
    pub(crate) fn run_attachments(&mut self, hooks: &dyn Hooks) {
        // All expire before any casts, so that a stun ends on the same tick for every ability.
        self.expire_attachments(hooks);
        let actions_in_use = self.actions_in_use();
        for slot in 0..self.attachments.slots() {
            let Some((id, attachment)) = self.attachments.in_slot(slot) else { continue };
            let info = &self.defs[attachment.def];
            // Most are idle in most ticks, which shows without a look at their carrier.
            let is_idle = !info.automatic
                && attachment.cooling == 0.0
                && attachment.winding.is_none()
                && info.action.is_none_or(|action| !actions_in_use.contains(&action));
            if !is_idle {
                self.run_attachment(hooks, id);
            }
        }
    }

    fn expire_attachments(&mut self, hooks: &dyn Hooks) {
        for slot in 0..self.attachments.slots() {
            let Some((id, attachment)) = self.attachments.in_slot(slot) else { continue };
            match attachment.remaining {
                None => {}
                Some(0) => self.remove(hooks, id.into()),
                Some(left) => self.attachments.get_mut(id).expect("just found").remaining = Some(left - 1),
            }
        }
    }

    /// The actions that any seat holds in this tick, or held in the last.
    fn actions_in_use(&self) -> SmallVec<[DefId; 8]> {
        let mut actions = SmallVec::new();
        for &action in self.seats.iter().flat_map(|seat| seat.input.held.iter().chain(&seat.held_before)) {
            if !actions.contains(&action) {
                actions.push(action);
            }
        }
        actions
    }

    fn run_attachment(&mut self, hooks: &dyn Hooks, id: AttachmentId) {
        let Some(attachment) = self.attachments.get_mut(id) else { return };
        // The part of a tick by which a cooldown overshoots counts towards the next cast only if that comes at once.
        attachment.cooling = if attachment.cooling > READY { attachment.cooling - 1.0 } else { 0.0 };
        let automatic = self.defs[attachment.def].automatic;
        let held = self.follow_action(hooks, id);

        let Some(attachment) = self.attachments.get_mut(id) else { return };
        let wants_to_start = (automatic || held) && attachment.cooling <= READY;
        if attachment.winding.is_none() && !wants_to_start {
            return;
        }
        let Some(carrier) = self.entities.get(attachment.carrier) else { return };
        if !carrier.alive() || carrier.extras().is_none_or(|extras| extras.cannot_cast) {
            attachment.winding = None;
            return;
        }
        match attachment.winding {
            None => self.begin_cast(hooks, id),
            Some(0 | 1) => {
                attachment.winding = None;
                self.finish_cast(hooks, id);
            }
            Some(left) => attachment.winding = Some(left - 1),
        }
    }

    /// Dispatches `press` or `release` if the action of `id` has just changed. Returns whether it is held down.
    fn follow_action(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> bool {
        let Some(attachment) = self.attachments.get(id) else { return false };
        let Some(action) = self.defs[attachment.def].action else { return false };
        let Some(seat) = self.entities.get(attachment.carrier).and_then(|carrier| carrier.seat()) else { return false };
        let seat = &self.seats[seat as usize];
        let held = seat.holds(action);
        if held != seat.held(action) {
            let handler = if held { Handler::Press } else { Handler::Release };
            self.dispatch(hooks, id.into(), handler, &mut Args::None);
        }
        held
    }

    /// Starts the windup of `id`, which is ready, unless something stands in its way.
    fn begin_cast(&mut self, hooks: &dyn Hooks, id: AttachmentId) {
        let Some(attachment) = self.attachments.get(id) else { return };
        let Some(carrier) = self.entities.get(attachment.carrier) else { return };
        if !self.defs[attachment.def].automatic {
            let in_endlag = carrier.extras().is_some_and(|extras| self.tick < extras.busy_until);
            if in_endlag || self.carried_specs(attachment.carrier).any(|(other, _)| other.winding.is_some()) {
                return;
            }
        }
        if attachment.spec(&self.content).needs_target {
            let at = self.layer(carrier.layer).position(attachment.carrier.slot());
            let foes = Filter { side: Side::Foes, team: carrier.team, ..Filter::default() };
            let (nearest, _) = self.nearest(at, attachment.stats[Stat::RANGE], &foes);
            if nearest.is_none() {
                return;
            }
        }
        let windup = ticks(attachment.stats[Stat::WINDUP]);
        if !self.dispatch(hooks, id.into(), Handler::BeforeCast, &mut Args::None) {
            return;
        }
        if windup == 0 {
            self.finish_cast(hooks, id);
        } else if let Some(attachment) = self.attachments.get_mut(id) {
            attachment.winding = Some(windup);
        }
    }

    fn finish_cast(&mut self, hooks: &dyn Hooks, id: AttachmentId) {
        let Some(attachment) = self.attachments.get_mut(id) else { return };
        // The cooldown starts before the handler runs, so that the handler can change it.
        attachment.cooling += attachment.stats[Stat::COOLDOWN] * TICK_RATE;
        let def = attachment.def;
        let carrier = attachment.carrier;
        if !self.cast(hooks, id, 1.0) {
            if let Some(attachment) = self.attachments.get_mut(id) {
                attachment.cooling = 0.0;
            }
            return;
        }
        let Some(at) = self.position(carrier) else { return };
        self.cues.push(Cue::Cast { id: carrier, def, at });
        let endlag = ticks(self.stat_of(id.into(), Stat::ENDLAG).unwrap_or(0.0));
        let until = self.tick.saturating_add(endlag);
        let extras = self.extras_mut(carrier).expect("it has a position");
        extras.busy_until = extras.busy_until.max(until);
        self.dispatch_with_carried(hooks, carrier, Handler::AfterCast, &mut Args::Other(id.into()));
    }

    /// Runs the `cast` handlers of `id` and nothing else: no cooldown, and no `after_cast` to set off another.
    pub fn cast(&mut self, hooks: &dyn Hooks, id: AttachmentId, power: f32) -> bool {
        self.dispatch(hooks, id.into(), Handler::Cast, &mut Args::Power(power))
    }
}
