//! The tick of every attachment: expiring, cooling, winding up and casting.

use crate::{
    Args, AttachmentId, Cue, Filter, Handler, Hooks, World, exact_ticks,
    time::{SLACK, whole_ticks},
};
use defs::{DefId, Side, Stat};
use smallvec::SmallVec;

/// The few attachments that later steps of the phase come back to.
#[derive(Default)]
struct Watched {
    /// Those that will run out.
    timed: SmallVec<[AttachmentId; 32]>,
    /// Those whose action was held in the last tick.
    held: SmallVec<[AttachmentId; 8]>,
}

impl World {
    /// The attachments phase.
    pub(crate) fn run_attachments(&mut self, hooks: &dyn Hooks) {
        let count = self.index.attachments().len();
        // All expire before any casts, so that a stun ends on the same tick for every ability.
        let Watched { timed, held } = self.expire_attachments(hooks);
        // Every `release` comes before any `press`, so that a seat lets go of one body before it takes the next.
        for id in held {
            self.follow_action(hooks, id);
        }
        self.cast_attachments(hooks);

        // What has been given in this phase is at work for all of this tick, so it counts that too.
        for id in timed.iter().chain(&self.index.attachments()[count..]) {
            if let Some(left) = self.attachments.get_mut(*id).and_then(|attachment| attachment.remaining.as_mut()) {
                *left -= 1.0;
            }
        }
        self.is_mid_tick = true;
    }

    fn expire_attachments(&mut self, hooks: &dyn Hooks) -> Watched {
        let mut watched = Watched::default();
        for at in 0..self.index.attachments().len() {
            let id = self.index.attachments()[at];
            let Some(attachment) = self.attachments.get(id) else { continue };
            if attachment.held {
                watched.held.push(id);
            }
            if attachment.has_run_out() {
                self.remove(hooks, id.into());
            } else if attachment.remaining.is_some() {
                watched.timed.push(id);
            }
        }
        watched
    }

    fn cast_attachments(&mut self, hooks: &dyn Hooks) {
        let actions_in_use = self.actions_in_use();
        for at in 0..self.index.attachments().len() {
            let id = self.index.attachments()[at];
            let Some(attachment) = self.attachments.get(id) else { continue };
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

    /// The actions that any seat holds.
    fn actions_in_use(&self) -> SmallVec<[DefId; 8]> {
        let mut actions = SmallVec::new();
        for &action in self.seats.iter().flat_map(|seat| &seat.input.held) {
            if !actions.contains(&action) {
                actions.push(action);
            }
        }
        actions
    }

    fn run_attachment(&mut self, hooks: &dyn Hooks, id: AttachmentId) {
        let Some(attachment) = self.attachments.get_mut(id) else { return };
        if attachment.cooling > SLACK {
            attachment.cooling -= 1.0;
        } else if attachment.winding.is_none() {
            // The part of a tick by which a cooldown overshoots counts towards the next cast only if that comes at once.
            attachment.cooling = 0.0;
        }
        let automatic = self.defs[attachment.def].automatic;
        let wants_to_cast = self.follow_action(hooks, id) || automatic;

        if !self.can_cast(id) {
            return;
        }
        let attachment = self.attachments.get_mut(id).expect("it can cast");
        let mut may_cast_again = match attachment.winding {
            None => true,
            Some(0 | 1) => {
                attachment.winding = None;
                self.finish_cast(hooks, id)
            }
            Some(left) => {
                attachment.winding = Some(left - 1);
                false
            }
        };
        // Each cast adds its cooldown, so one that is shorter than a tick comes several times.
        while wants_to_cast && may_cast_again {
            may_cast_again = self.begin_cast(hooks, id) && self.finish_cast(hooks, id);
        }
    }

    /// Whether `id` has anything to cast, and its carrier is able to. If it is not able, a windup is cancelled.
    fn can_cast(&mut self, id: AttachmentId) -> bool {
        let Some(attachment) = self.attachments.get(id) else { return false };
        if attachment.winding.is_none() && attachment.cooling > SLACK {
            return false;
        }
        let is_able = self.carrier_is_able(id);
        if !is_able {
            self.attachments.get_mut(id).expect("just read").winding = None;
        }
        is_able
    }

    fn carrier_is_able(&self, id: AttachmentId) -> bool {
        let carrier = self.attachments.get(id).and_then(|attachment| self.entities.get(attachment.carrier));
        carrier.is_some_and(|carrier| carrier.alive() && carrier.extras().is_some_and(|extras| !extras.cannot_cast))
    }

    /// Dispatches `press` or `release` if the action of `id` has changed for its carrier. Returns whether it is held.
    fn follow_action(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> bool {
        let held = self.is_action_held(id);
        if let Some(attachment) = self.attachments.get_mut(id)
            && std::mem::replace(&mut attachment.held, held) != held
        {
            let handler = if held { Handler::Press } else { Handler::Release };
            self.dispatch(hooks, id.into(), handler, &mut Args::None);
        }
        held
    }

    /// Whether the seat that the carrier of `id` obeys holds its action.
    pub(crate) fn is_action_held(&self, id: AttachmentId) -> bool {
        let Some(attachment) = self.attachments.get(id) else { return false };
        let Some(action) = self.defs[attachment.def].action else { return false };
        let seat = self.entities.get(attachment.carrier).and_then(|carrier| carrier.seat());
        seat.is_some_and(|seat| self.seats[seat as usize].holds(action))
    }

    /// Starts the windup of `id`, if it is ready and nothing stands in its way. Returns whether that is over at once.
    fn begin_cast(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> bool {
        if !self.can_cast(id) || self.waits_for_carrier(id) || self.lacks_target(id) {
            return false;
        }
        if !self.dispatch(hooks, id.into(), Handler::BeforeCast, &mut Args::None) || !self.carrier_is_able(id) {
            return false;
        }
        let attachment = self.attachments.get_mut(id).expect("it has a carrier");
        let wait = exact_ticks(attachment.stats[Stat::WINDUP]) + attachment.cooling.min(0.0);
        let ticks = whole_ticks(wait);
        if attachment.cooling <= SLACK {
            attachment.cooling = wait - f64::from(ticks);
        }
        if ticks > 0 {
            attachment.winding = Some(ticks);
        }
        ticks == 0
    }

    /// Whether `id` is winding up already, or is an ability whose carrier is winding up another or is in an endlag.
    fn waits_for_carrier(&mut self, id: AttachmentId) -> bool {
        let attachment = self.attachments.get(id).expect("it can cast");
        if self.defs[attachment.def].automatic {
            return attachment.winding.is_some();
        }
        if self.carried_specs(attachment.carrier).any(|(other, _)| other.winding.is_some()) {
            return true;
        }
        let extras = self.entities.get(attachment.carrier).and_then(|carrier| carrier.extras());
        let endlag = extras.map_or(0.0, |extras| extras.busy_until) - f64::from(self.tick);
        if endlag < 1.0 - SLACK {
            // The last part of a tick is waited out as a cooldown, so that the next cast is timed from its very end.
            let cooling = &mut self.attachments.get_mut(id).expect("as above").cooling;
            *cooling = cooling.max(endlag);
        }
        endlag > SLACK
    }

    fn lacks_target(&self, id: AttachmentId) -> bool {
        let attachment = self.attachments.get(id).expect("it can cast");
        if !attachment.spec(&self.content).needs_target {
            return false;
        }
        let carrier = self.entities.get(attachment.carrier).expect("it can cast");
        let at = self.layer(carrier.layer).position(attachment.carrier.slot());
        let foes = Filter { side: Side::Foes, team: carrier.team, ..Filter::default() };
        let (nearest, _) = self.nearest(at, attachment.stats[Stat::RANGE] as f32, &foes);
        nearest.is_none()
    }

    /// Casts `id`. Returns whether it went off with its cooldown left alone, and so may come again in this tick.
    fn finish_cast(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> bool {
        let Some(attachment) = self.attachments.get_mut(id) else { return false };
        let due = f64::from(self.tick) + attachment.cooling.min(0.0);
        // The cooldown starts before the handler runs, so that the handler can change it.
        attachment.cooling += exact_ticks(attachment.stats[Stat::COOLDOWN]);
        let cooling = attachment.cooling;
        let def = attachment.def;
        let carrier = attachment.carrier;
        let endlag = attachment.stats[Stat::ENDLAG];
        if !self.cast(hooks, id, 1.0) {
            if let Some(attachment) = self.attachments.get_mut(id) {
                attachment.cooling = 0.0;
            }
            return false;
        }
        let Some(at) = self.position(carrier) else { return false };
        self.cues.push(Cue::Cast { id: carrier, def, at });
        // The handler may have changed it, or have removed the attachment.
        let endlag = self.stat_of(id.into(), Stat::ENDLAG).unwrap_or(endlag);
        if endlag > 0.0 {
            let extras = self.extras_mut(carrier).expect("it has a position");
            extras.busy_until = extras.busy_until.max(due + exact_ticks(endlag));
        }
        self.dispatch_with_carried(hooks, carrier, Handler::AfterCast, &mut Args::Other(id.into()));
        self.attachments.get(id).is_some_and(|attachment| attachment.cooling == cooling)
    }

    /// Runs the `cast` handlers of `id` and nothing else: no cooldown, and no `after_cast` to set off another.
    pub fn cast(&mut self, hooks: &dyn Hooks, id: AttachmentId, power: f64) -> bool {
        self.attachments.get(id).is_some() && self.dispatch(hooks, id.into(), Handler::Cast, &mut Args::Power(power))
    }
}
