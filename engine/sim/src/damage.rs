//! Hits, healing and death.

use crate::{Args, AttachmentId, Cue, EntityId, Handle, Handler, Hooks, World, entity::Life};
use defs::{DefId, Layer, Stat};
use space::Vec2;

/// Deaths that cause deaths are followed this far in one phase. The rest wait for the next.
const DEATH_ROUNDS: usize = 8;

/// One dealing of damage.
#[derive(Clone, Debug)]
pub struct Hit {
    /// How much.
    pub amount: f32,
    /// To whom.
    pub victim: EntityId,
    /// The shot, body or attachment that dealt it.
    pub source: Option<Handle>,
    /// Who is credited.
    pub attacker: Option<EntityId>,
    /// With what.
    pub weapon: Option<AttachmentId>,
    /// The way it was travelling, or zero.
    pub direction: Vec2,
    /// What it is tallied under: the weapon's definition, or else the source's.
    pub cause: Option<DefId>,
}

impl World {
    /// The entity that is credited with what `source` does, and the attachment that it does it with.
    pub(crate) fn credit(&self, source: Handle) -> (Option<EntityId>, Option<AttachmentId>) {
        match source {
            Handle::Entity(id) => match self.entities.get(id) {
                Some(body) if body.layer == Layer::Body => (Some(id), body.weapon),
                Some(shot) => (shot.owner.or(Some(id)), shot.weapon),
                None => (None, None),
            },
            Handle::Attachment(id) => match self.attachments.get(id) {
                Some(attachment) => (attachment.giver.or(Some(attachment.carrier)), Some(id)),
                None => (None, None),
            },
            Handle::Seat(_) => (self.body_of(source), None),
        }
    }

    /// Describes a hit without dealing it.
    #[inline]
    pub fn hit(&self, victim: EntityId, amount: f32, source: Option<Handle>, direction: Vec2) -> Hit {
        let (attacker, weapon) = source.map_or((None, None), |source| self.credit(source));
        let cause = weapon.and_then(|weapon| self.def_of(weapon.into())).or_else(|| self.def_of(source?));
        Hit { amount, victim, source, attacker, weapon, direction, cause }
    }

    /// Deals `hit`, and returns the health that it took. A victim that is out of health dies later in the tick.
    pub fn hurt(&mut self, hooks: &dyn Hooks, mut hit: Hit) -> f32 {
        let id = hit.victim;
        let allowed = self.can_be_hurt(id)
            && self.dispatch_to_attacker(hooks, Handler::BeforeDeal, &mut hit)
            && self.dispatch_with_carried(hooks, id, Handler::BeforeDamage, &mut Args::Hit(&mut hit))
            && self.broadcast(hooks, Handler::AnyBeforeDamage, &mut Args::Hit(&mut hit));
        // Those handlers may have killed or removed it.
        if !allowed || !self.can_be_hurt(id) {
            return 0.0;
        }
        let victim = self.entities.get(id).expect("it can be hurt");
        hit.amount *= self.stat(victim, Stat::DAMAGE_TAKEN);
        if hit.amount <= 0.0 {
            return 0.0;
        }
        let taken = hit.amount.min(victim.hp);
        let at = self.layer(victim.layer).position(id.slot());
        self.cues.push(Cue::Hurt { id, def: victim.def, at, amount: hit.amount });
        if let Some(cause) = hit.cause {
            self.defs.counts_mut(cause).tally.damage += f64::from(taken);
        }
        let victim = self.entities.get_mut(id).expect("as above");
        victim.hp -= taken;
        if victim.hp <= 0.0 {
            victim.life = Life::Dying;
            self.fatal_hits.push(hit.clone());
        }
        self.dispatch_with_carried(hooks, id, Handler::Damaged, &mut Args::Hit(&mut hit));
        self.dispatch_to_attacker(hooks, Handler::Dealt, &mut hit);
        self.broadcast(hooks, Handler::AnyDamaged, &mut Args::Hit(&mut hit));
        taken
    }

    #[inline]
    fn can_be_hurt(&self, id: EntityId) -> bool {
        self.entities.get(id).is_some_and(|victim| victim.alive() && victim.hp > 0.0)
    }

    /// Gives health, up to the full, and returns how much.
    pub fn heal(&mut self, id: EntityId, amount: f32) -> f32 {
        let Some(entity) = self.entities.get(id).filter(|entity| entity.alive()) else { return 0.0 };
        let hp = entity.hp;
        let amount = amount.min(self.stat(entity, Stat::HP) - hp).max(0.0);
        if amount > 0.0 {
            let at = self.layer(entity.layer).position(id.slot());
            self.cues.push(Cue::Heal { id, def: entity.def, at, amount });
            self.set_hp(id, hp + amount);
        }
        amount
    }

    /// Sets health without a hit. Zero kills the entity, and more than zero saves one that is dying.
    pub fn set_hp(&mut self, id: EntityId, hp: f32) {
        let Some(full) = self.stat_of(id.into(), Stat::HP).filter(|&full| full > 0.0) else { return };
        let entity = self.entities.get_mut(id).expect("it has stats");
        entity.hp = hp.clamp(0.0, full);
        let has_health = entity.hp > 0.0;
        if entity.life == Life::Dying && has_health {
            entity.life = Life::Alive;
        } else if entity.life == Life::Alive && !has_health {
            entity.life = Life::Dying;
            self.fatal_hits.push(self.hit(id, 0.0, None, Vec2::ZERO));
        }
    }

    /// Dispatches to the shot that dealt a hit, and then to the one who is credited.
    #[inline]
    fn dispatch_to_attacker(&mut self, hooks: &dyn Hooks, handler: Handler, hit: &mut Hit) -> bool {
        let Hit { source, attacker, .. } = *hit;
        let args = &mut Args::Hit(hit);
        let source_allows = match source {
            Some(Handle::Entity(shot)) if Some(shot) != attacker => {
                self.dispatch_with_carried(hooks, shot, handler, args)
            }
            // A status that hurts on its giver's behalf is not among what the giver carries.
            Some(status @ Handle::Attachment(_)) if self.body_of(status) != attacker => {
                self.dispatch(hooks, status, handler, args)
            }
            _ => true,
        };
        source_allows && attacker.is_none_or(|attacker| self.dispatch_with_carried(hooks, attacker, handler, args))
    }

    /// The deaths phase: removes those that are out of health, unless a handler saves them.
    pub(crate) fn resolve_deaths(&mut self, hooks: &dyn Hooks) {
        for _ in 0..DEATH_ROUNDS {
            if self.fatal_hits.is_empty() {
                return;
            }
            for hit in std::mem::take(&mut self.fatal_hits) {
                self.resolve_death(hooks, hit);
            }
        }
    }

    fn resolve_death(&mut self, hooks: &dyn Hooks, mut hit: Hit) {
        let id = hit.victim;
        let Some(victim) = self.entities.get(id).filter(|victim| victim.life == Life::Dying) else { return };
        // These are read first, since a handler may move the seat to another body.
        let seat = victim.seat();
        let def = victim.def;
        self.dispatch_with_carried(hooks, id, Handler::Died, &mut Args::Hit(&mut hit));
        if !self.is_dying(id) {
            return;
        }
        if let Some(cause) = hit.cause {
            let tally = &mut self.defs.counts_mut(cause).tally;
            tally.kills = tally.kills.saturating_add(1);
        }
        if let Some(seat) = seat {
            let at = self.position(id).expect("it is dying");
            self.cues.push(Cue::Fall { seat, def, at, cause: hit.cause });
        }
        self.dispatch_to_attacker(hooks, Handler::Killed, &mut hit);
        self.broadcast(hooks, Handler::AnyDied, &mut Args::Hit(&mut hit));
        if self.is_dying(id) {
            self.destroy(hooks, id);
        }
    }

    fn is_dying(&self, id: EntityId) -> bool {
        self.entities.get(id).is_some_and(|entity| entity.life == Life::Dying)
    }
}
