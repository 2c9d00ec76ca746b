//! The tick of every attachment: running out, cooling, winding up and going off.

use crate::{Args, AttachmentId, Cue, Filter, Handler, Hooks, World, ticks, world::DefInfo};
use defs::{DefId, Side, Stat};
use smallvec::SmallVec;
use space::TICK_RATE;

/// Less than this much of a tick is rounding error.
pub(crate) const READY: f32 = 1e-3;

impl World {
    pub(crate) fn run_attachments(&mut self, hooks: &dyn Hooks) {
        // All run out first, so that a stun ends on the same tick for every ability.
        for slot in 0..self.attachments.slots() {
            if let Some((id, Some(remaining))) = self.attachments.in_slot(slot).map(|(id, it)| (id, it.remaining)) {
                match remaining.checked_sub(1) {
                    Some(less) => self.attachments.get_mut(id).expect("just found").remaining = Some(less),
                    None => self.remove(hooks, id.into()),
                }
            }
        }
        let mut in_use: SmallVec<[DefId; 8]> = SmallVec::new();
        for &action in self.seats.iter().flat_map(|seat| seat.input.held.iter().chain(&seat.held_before)) {
            in_use.extend((!in_use.contains(&action)).then_some(action));
        }
        for slot in 0..self.attachments.slots() {
            let Some((id, it)) = self.attachments.in_slot(slot) else { continue };
            let DefInfo { automatic, action, .. } = *self.kind(it.def);
            // Most are at rest in most ticks, which shows without a look at their carrier.
            if automatic || it.cooling != 0.0 || it.winding.is_some() || action.is_some_and(|it| in_use.contains(&it)) {
                self.run_attachment(hooks, id);
            }
        }
    }

    fn run_attachment(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> Option<()> {
        let attachment = self.attachments.get_mut(id)?;
        // What was overshot counts towards the next cast only if that comes at once.
        attachment.cooling = if attachment.cooling > READY { attachment.cooling - 1.0 } else { 0.0 };

        let (carrier, DefInfo { automatic, action, .. }) = (attachment.carrier, self.kinds[attachment.def.0 as usize]);
        let mut wanted = automatic;
        if let Some(action) = action
            && let Some(seat) = self.entities.get(carrier)?.seat()
        {
            let seat = &self.seats[seat as usize];
            let held = seat.holds(action);
            wanted |= held;
            if held != seat.held(action) {
                self.dispatch(hooks, id.into(), if held { Handler::Press } else { Handler::Release }, &mut Args::None);
            }
        }

        let attachment = self.attachments.get_mut(id)?;
        if attachment.winding.is_none() && (!wanted || attachment.cooling > READY) {
            return None;
        }
        let entity = self.entities.get(carrier)?;
        let extras = entity.extras()?;
        if extras.cannot_cast || !entity.alive() {
            attachment.winding = None;
            return None;
        }
        if let Some(left) = attachment.winding {
            attachment.winding = (left > 1).then(|| left - 1);
            return attachment.winding.is_none().then(|| self.finish_cast(hooks, id))?;
        }

        let (windup, range) = (ticks(attachment.stats[Stat::WINDUP]), attachment.stats[Stat::RANGE]);
        let needs_target = attachment.spec(&self.content).needs_target;
        let occupied =
            || self.tick < extras.busy_until || self.carried_specs(carrier).any(|(it, _)| it.winding.is_some());
        let foes = Filter { side: Side::Foes, team: entity.team, ..Filter::default() };
        if !automatic && occupied() || needs_target && self.nearest(self.position(carrier)?, range, &foes).0.is_none() {
            return None;
        }
        if !self.dispatch(hooks, id.into(), Handler::BeforeCast, &mut Args::None) {
            return None;
        }
        if windup == 0 {
            return self.finish_cast(hooks, id);
        }
        self.attachments.get_mut(id)?.winding = Some(windup);
        None
    }

    fn finish_cast(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> Option<()> {
        // Charged first, so that the handler can change what it costs.
        let attachment = self.attachments.get_mut(id)?;
        attachment.cooling += attachment.stats[Stat::COOLDOWN] * TICK_RATE;
        let (def, carrier) = (attachment.def, attachment.carrier);
        if !self.cast(hooks, id, 1.0) {
            self.attachments.get_mut(id)?.cooling = 0.0;
            return None;
        }
        self.cues.push(Cue::Cast { id: carrier, def, at: self.position(carrier)? });
        let until = self.tick.saturating_add(ticks(self.stat_of(id.into(), Stat::ENDLAG).unwrap_or(0.0)));
        let extras = self.extras_mut(carrier)?;
        extras.busy_until = extras.busy_until.max(until);
        self.dispatch_with_carried(hooks, carrier, Handler::AfterCast, &mut Args::Other(id.into()));
        None
    }

    /// Runs the `cast` handlers of `id` and nothing else: no cooldown, and no `after_cast` to set off another.
    pub fn cast(&mut self, hooks: &dyn Hooks, id: AttachmentId, power: f32) -> bool {
        self.dispatch(hooks, id.into(), Handler::Cast, &mut Args::Power(power))
    }
}
