//! Hits and healing.

use crate::{
    Args, AttachmentId, Cue, Entity, EntityId, Handle, Handler, Hooks, World,
    death::{Death, Told},
    entity::Life,
};
use defs::{DefId, Layer, Stat, denoise};
use space::Vec2;

/// A hit counts as no more than this, which is far more than any health.
pub(crate) const LARGEST_HIT: f64 = 1e18;

/// One dealing of damage.
#[derive(Clone, Debug)]
pub struct Hit {
    /// How much.
    pub amount: f64,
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
    pub fn hit(&self, victim: EntityId, amount: f64, source: Option<Handle>, direction: Vec2) -> Hit {
        let (attacker, weapon) = source.map_or((None, None), |source| self.credit(source));
        let cause = weapon.and_then(|weapon| self.def_of(weapon.into())).or_else(|| self.def_of(source?));
        Hit { amount, victim, source, attacker, weapon, direction, cause }
    }

    /// Deals `hit`, and returns the health that it took, or `None` if a handler refused it. A victim that is out of
    /// health dies later in the tick.
    pub fn hurt(&mut self, hooks: &dyn Hooks, mut hit: Hit) -> Option<f64> {
        let id = hit.victim;
        if !self.can_be_hurt(id) {
            return Some(0.0);
        }
        let allowed = self.dispatch_to_attacker(hooks, Handler::BeforeDeal, &mut hit)
            && self.dispatch_with_carried(hooks, id, Handler::BeforeDamage, &mut Args::Hit(&mut hit))
            && self.broadcast(hooks, Handler::AnyBeforeDamage, &mut Args::Hit(&mut hit));
        if !allowed {
            return None;
        }
        // Those handlers may have killed or removed it.
        if !self.can_be_hurt(id) {
            return Some(0.0);
        }
        let victim = self.entities.get(id).expect("it can be hurt");
        let damage_taken = self.stat(victim, Stat::DAMAGE_TAKEN);
        let amount = if damage_taken == 1.0 { hit.amount } else { denoise(hit.amount * damage_taken) };
        if amount <= 0.0 {
            return Some(0.0);
        }
        hit.amount = amount.min(LARGEST_HIT);
        let at = self.layer(victim.layer).position(id.slot());
        self.cues.push(Cue::Hurt { id, def: victim.def, at, amount: hit.amount });

        let health = &mut self.entities.get_mut(id).expect("as above").health;
        let taken = health.take(hit.amount);
        if !health.remains() {
            self.begin_death(Death::new(hit.clone()));
        }
        if let Some(cause) = hit.cause {
            self.defs.counts_mut(cause).tally.damage += taken;
        }
        self.dispatch_with_carried(hooks, id, Handler::Damaged, &mut Args::Hit(&mut hit));
        self.dispatch_to_attacker(hooks, Handler::Dealt, &mut hit);
        self.broadcast(hooks, Handler::AnyDamaged, &mut Args::Hit(&mut hit));
        Some(taken)
    }

    #[inline]
    fn can_be_hurt(&self, id: EntityId) -> bool {
        self.entities.get(id).is_some_and(|victim| victim.alive() && victim.health.remains())
    }

    /// Gives health, up to the full, and returns how much. It saves one whose `died` handlers are running.
    pub fn heal(&mut self, id: EntityId, amount: f64) -> f64 {
        let is_being_saved = self.avertable_death(id) == Some(Told::Victim);
        let can_be_healed = |entity: &&Entity| amount > 0.0 && (entity.alive() || is_being_saved);
        let Some(entity) = self.entities.get(id).filter(can_be_healed) else { return 0.0 };
        let full = self.stat(entity, Stat::HP);
        let def = entity.def;
        let at = self.layer(entity.layer).position(id.slot());
        let amount = self.entities.get_mut(id).expect("just read").health.give(amount.min(full), full);
        if amount > 0.0 {
            self.set_life(id, Life::Alive);
            self.cues.push(Cue::Heal { id, def, at, amount });
        }
        amount
    }

    /// Sets health without a hit. Zero kills the entity, and more than zero saves one that is dying.
    pub fn set_hp(&mut self, id: EntityId, hp: f64) {
        let Some(full) = self.stat_of(id.into(), Stat::HP).filter(|&full| full > 0.0) else { return };
        let can_be_saved = self.avertable_death(id).is_some();
        let entity = self.entities.get_mut(id).expect("it has stats");
        entity.health.set(hp.clamp(0.0, full) + 0.0);
        if can_be_saved && entity.health.remains() {
            self.set_life(id, Life::Alive);
        } else if entity.alive() && !entity.health.remains() {
            self.begin_death(Death::new(self.hit(id, 0.0, None, Vec2::ZERO)));
        }
    }

    /// Dispatches to the shot that dealt a hit, and then to the one who is credited.
    #[inline]
    pub(crate) fn dispatch_to_attacker(&mut self, hooks: &dyn Hooks, handler: Handler, hit: &mut Hit) -> bool {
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
}
