//! Hits, healing and death.

use crate::{Args, AttachmentId, Cue, EntityId, Handle, Handler, Hooks, Team, World, entity::Life};
use defs::{DefId, Layer, Stat};
use space::Vec2;

/// Deaths that cause deaths are followed this far in one phase. The rest wait for the next.
const ROUNDS: usize = 8;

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

/// What one definition has done over a match.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Health taken.
    pub damage: f64,
    /// Deaths caused.
    pub kills: u32,
}

impl World {
    /// Who, and with what, is behind the deeds of `source`.
    pub(crate) fn credit(&self, source: Handle) -> (Option<EntityId>, Option<AttachmentId>) {
        match source {
            Handle::Entity(id) => self.entities.get(id).map_or((None, None), |entity| match entity.layer {
                Layer::Body => (Some(id), entity.weapon),
                Layer::Shot | Layer::Pickup => (entity.owner.or(Some(id)), entity.weapon),
            }),
            Handle::Attachment(id) => {
                self.attachments.get(id).map_or((None, None), |it| (it.giver.or(Some(it.carrier)), Some(id)))
            }
            Handle::Seat(seat) => (self.seats.get(seat as usize).and_then(|seat| seat.entity), None),
        }
    }

    /// The entity that `who` is, is carried by, or controls.
    pub fn body_of(&self, who: Handle) -> Option<EntityId> {
        match who {
            Handle::Entity(id) => self.entities.get(id).map(|_| id),
            Handle::Attachment(id) => self.attachments.get(id).map(|attachment| attachment.carrier),
            Handle::Seat(seat) => self.seats.get(seat as usize)?.entity,
        }
    }

    /// The side of [`World::body_of`].
    pub fn team_of(&self, who: Handle) -> Option<Team> {
        self.entities.get(self.body_of(who)?)?.team
    }

    /// What the hits of `def` have come to.
    pub fn tally(&self, def: DefId) -> Tally {
        self.kind(def).tally
    }

    /// Describes a hit without dealing it.
    #[inline]
    pub fn hit(&self, victim: EntityId, amount: f32, source: Option<Handle>, direction: Vec2) -> Hit {
        let (attacker, weapon) = source.map_or((None, None), |source| self.credit(source));
        let cause = weapon.and_then(|weapon| self.def_of(weapon.into())).or_else(|| self.def_of(source?));
        Hit { amount, victim, source, attacker, weapon, direction, cause }
    }

    /// Deals `hit`, and returns the health that it took. One that is out of health is buried later in the tick.
    pub fn hurt(&mut self, hooks: &dyn Hooks, mut hit: Hit) -> f32 {
        let id = hit.victim;
        let hurtable = |world: &Self| world.entities.get(id).is_some_and(|victim| victim.alive() && victim.hp > 0.0);
        let allowed = hurtable(self)
            && self.dispatch_to_attacker(hooks, Handler::BeforeDeal, &mut hit)
            && self.dispatch_with_carried(hooks, id, Handler::BeforeDamage, &mut Args::Hit(&mut hit))
            && self.broadcast(hooks, Handler::AnyBeforeDamage, &mut Args::Hit(&mut hit));
        if !allowed || !hurtable(self) {
            return 0.0;
        }
        let victim = self.entities.get(id).expect("it is hurtable");
        hit.amount *= self.stat(victim, Stat::DAMAGE_TAKEN);
        if hit.amount <= 0.0 {
            return 0.0;
        }
        let (taken, def) = (hit.amount.min(victim.hp), victim.def);
        self.cues.push(Cue::Hurt { id, def, at: self.layer(victim.layer).position(id.slot()), amount: hit.amount });
        if let Some(cause) = hit.cause {
            self.kinds[cause.0 as usize].tally.damage += f64::from(taken);
        }
        let victim = self.entities.get_mut(id).expect("as above");
        victim.hp -= taken;
        if victim.hp <= 0.0 {
            victim.life = Life::Dying;
            self.dying.push(hit.clone());
        }
        self.dispatch_with_carried(hooks, id, Handler::Damaged, &mut Args::Hit(&mut hit));
        self.dispatch_to_attacker(hooks, Handler::Dealt, &mut hit);
        self.broadcast(hooks, Handler::AnyDamaged, &mut Args::Hit(&mut hit));
        taken
    }

    /// Gives health, up to the full, and returns how much.
    pub fn heal(&mut self, id: EntityId, amount: f32) -> f32 {
        let Some(entity) = self.entities.get(id).filter(|entity| entity.alive()) else { return 0.0 };
        let (hp, def) = (entity.hp, entity.def);
        let amount = amount.min(self.stat(entity, Stat::HP) - hp).max(0.0);
        if amount > 0.0 {
            self.cues.push(Cue::Heal { id, def, at: self.layer(entity.layer).position(id.slot()), amount });
            self.set_hp(id, hp + amount);
        }
        amount
    }

    /// Sets health with no hit. None kills; some saves one that has not been buried yet.
    pub fn set_hp(&mut self, id: EntityId, hp: f32) {
        let Some(full) = self.stat_of(id.into(), Stat::HP).filter(|&full| full > 0.0) else { return };
        let entity = self.entities.get_mut(id).expect("it has stats");
        entity.hp = hp.clamp(0.0, full);
        match (entity.life, entity.hp > 0.0) {
            (Life::Dying, true) => entity.life = Life::Alive,
            (Life::Alive, false) => {
                entity.life = Life::Dying;
                self.dying.push(self.hit(id, 0.0, None, Vec2::ZERO));
            }
            _ => {}
        }
    }

    /// Tells the shot that dealt a hit, and then the one who is credited.
    #[inline]
    fn dispatch_to_attacker(&mut self, hooks: &dyn Hooks, handler: Handler, hit: &mut Hit) -> bool {
        let (source, attacker, args) = (hit.source, hit.attacker, &mut Args::Hit(hit));
        let direct = match source {
            Some(Handle::Entity(shot)) if Some(shot) != attacker => {
                self.dispatch_with_carried(hooks, shot, handler, args)
            }
            // A status that hurts on its giver's behalf is not among what the giver carries.
            Some(status @ Handle::Attachment(_)) if self.body_of(status) != attacker => {
                self.dispatch(hooks, status, handler, args)
            }
            _ => true,
        };
        direct && attacker.is_none_or(|attacker| self.dispatch_with_carried(hooks, attacker, handler, args))
    }

    pub(crate) fn resolve_deaths(&mut self, hooks: &dyn Hooks) {
        for _ in 0..ROUNDS {
            if self.dying.is_empty() {
                return;
            }
            for mut hit in std::mem::take(&mut self.dying) {
                let id = hit.victim;
                let dying = |world: &Self| world.entities.get(id).is_some_and(|victim| victim.life == Life::Dying);
                // Read first, since a handler may move the seat to another body.
                let seated = self.entities.get(id).and_then(|victim| Some((victim.seat()?, victim.def)));
                if dying(self) {
                    self.dispatch_with_carried(hooks, id, Handler::Died, &mut Args::Hit(&mut hit));
                }
                if dying(self) {
                    if let Some(cause) = hit.cause {
                        self.kinds[cause.0 as usize].tally.kills += 1;
                    }
                    if let Some((seat, def)) = seated {
                        let at = self.position(id).expect("it is dying");
                        self.cues.push(Cue::Fall { seat, def, at, cause: hit.cause });
                    }
                    self.dispatch_to_attacker(hooks, Handler::Killed, &mut hit);
                    self.broadcast(hooks, Handler::AnyDied, &mut Args::Hit(&mut hit));
                }
                if dying(self) {
                    self.destroy(hooks, id);
                }
            }
        }
    }
}
