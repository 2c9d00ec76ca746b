//! What is carried, and how it comes and goes.

use crate::{
    Args, Blackboard, Entity, EntityId, Error, Handle, Handler, Hooks, Id, MAX_ENTITIES, World,
    entity::{Bases, Life},
    exact_ticks,
    reload::Remap,
    seconds,
    time::SLACK,
};
use defs::{AttachmentDef, Content, DefId, Grant, Modifier, Stacking, Stat, Stats};
use std::{collections::BTreeMap, ops::Add, sync::LazyLock};

/// An entity's stats are worked out again from all that it carries at every change, so that is kept short.
pub(crate) const MAX_CARRIED: usize = 256;

/// The fewest ticks that an attachment can have left and still see another.
const SHORTEST: f64 = 0.5;

/// Names an [`Attachment`].
pub type AttachmentId = Id<Attachment>;

/// A weapon, an ability, a passive, a status, or anything else that an entity carries. The match carries its map.
#[derive(Clone)]
pub struct Attachment {
    /// What it is made from.
    pub def: DefId,
    /// Who has it.
    pub carrier: EntityId,
    /// Who gave it, and so is credited with its hits.
    pub giver: Option<EntityId>,
    /// The tick on which it was given.
    pub born: u32,
    /// Ticks until it expires, which is on the nearest whole one.
    pub(crate) remaining: Option<f64>,
    /// Ticks until it is ready. Below zero, it is the part of a tick by which a cast is late, which the next makes up.
    pub cooling: f64,
    /// Ticks until the cast that it is winding up.
    pub winding: Option<u32>,
    /// Plain data that scripts share.
    pub blackboard: Blackboard,
    pub(crate) level: u32,
    pub(crate) bases: Bases,
    pub(crate) stats: Stats,
    /// The modifiers that its scripts have set, beside its definition's.
    pub(crate) modifiers: BTreeMap<Stat, Modifier>,
    /// The entities that it made, some of which may have gone.
    pub(crate) made: Vec<EntityId>,
    /// Whether its time began after the attachments phase. It then stays for the rest of that tick too, which
    /// gives its timers no beat.
    pub(crate) began_mid_tick: bool,
    /// Whether it was last told `press`, and not `release`.
    pub(crate) held: bool,
    /// Whether its `stop` handlers are running.
    pub(crate) leaving: bool,
}

impl Attachment {
    pub(crate) fn new(content: &Content, def: DefId, level: u32, carrier: EntityId, born: u32) -> Self {
        Self {
            def,
            carrier,
            giver: None,
            born,
            remaining: None,
            cooling: 0.0,
            winding: None,
            blackboard: Blackboard::new(),
            level,
            bases: Bases::new(),
            stats: content[def].stats(level).clone(),
            modifiers: BTreeMap::new(),
            made: Vec::new(),
            began_mid_tick: false,
            held: false,
            leaving: false,
        }
    }

    /// From 1.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Seconds until it can be cast again.
    pub fn seconds_to_ready(&self) -> f64 {
        if self.cooling > SLACK { seconds(self.cooling) } else { 0.0 }
    }

    /// Whether its time is up, so that it goes at the start of the next tick.
    pub(crate) fn has_run_out(&self) -> bool {
        self.remaining.is_some_and(|left| left < SHORTEST - SLACK)
    }

    /// Its stats at its level, with modifiers.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The fields of its kind.
    #[inline]
    pub fn spec<'a>(&self, content: &'a Content) -> &'a AttachmentDef {
        spec_of(content, self.def)
    }

    /// Follows a reload to `content`, in which its definition is still there.
    pub(crate) fn remap(&mut self, remap: &Remap, content: &Content) {
        self.def = remap.def(self.def).expect("those that lost their definition have been removed");
        self.level = self.level.min(content[self.def].levels.len() as u32);
        self.bases = remap.by_stat(self.bases.drain(..));
        self.modifiers = remap.by_stat(std::mem::take(&mut self.modifiers));
    }
}

/// The fields of the attachment `def`. A kind that is carried only for its scripts has the defaults.
#[inline]
fn spec_of(content: &Content, def: DefId) -> &AttachmentDef {
    static PLAIN: LazyLock<AttachmentDef> = LazyLock::new(AttachmentDef::default);
    content.get(def).unwrap_or_else(|| &*PLAIN)
}

/// How one attachment differs from its definition as it is given.
#[derive(Clone, Default)]
pub struct Attach {
    /// Its level, if not 1.
    pub level: Option<u32>,
    /// Its seconds, if not its own `duration`.
    pub duration: Option<f64>,
    /// What gave it.
    pub by: Option<Handle>,
}

impl Attach {
    pub(crate) fn granted(grant: &Grant, by: Option<Handle>) -> Self {
        Self { level: grant.level, duration: grant.duration, by }
    }
}

impl World {
    /// What `id` carries, oldest first.
    #[inline]
    pub fn carried(&self, id: EntityId) -> &[AttachmentId] {
        self.entities.get(id).and_then(|entity| entity.extras()).map_or(&[], |extras| &extras.attachments)
    }

    pub(crate) fn carried_specs(&self, id: EntityId) -> impl Iterator<Item = (&Attachment, &AttachmentDef)> + Clone {
        let attachments = self.carried(id).iter().filter_map(|&id| self.attachments.get(id));
        attachments.map(|attachment| (attachment, attachment.spec(&self.content)))
    }

    /// Fails unless `def` is something that `carrier` can carry.
    pub(crate) fn check_carriable(&self, carrier: EntityId, def: DefId) -> Result<(), Error> {
        let is_map_of_match = carrier == self.root && self.content.get::<defs::MapDef>(def).is_some();
        if self.content[def].can_be_carried() || is_map_of_match {
            return Ok(());
        }
        Err(Error::Not(self.content[def].id.to_string(), "something that can be carried"))
    }

    /// Gives `carrier` a `def`, or stacks it on the one that it has. Nothing is given to one that is gone or resists.
    pub fn attach(
        &mut self,
        hooks: &dyn Hooks,
        carrier: EntityId,
        def: DefId,
        attach: Attach,
    ) -> Result<Option<AttachmentId>, Error> {
        self.check_carriable(carrier, def)?;
        let definition = &self.content[def];
        let resisted = self
            .carried_specs(carrier)
            .any(|(other, spec)| !other.leaving && spec.resists.iter().any(|tag| definition.has_tag(tag)));
        if resisted || self.entities.get(carrier).is_none_or(|entity| entity.life == Life::Leaving) {
            return Ok(None);
        }
        let level = attach.level.unwrap_or(1).clamp(1, definition.levels.len() as u32);
        let duration = attach.duration.unwrap_or_else(|| self.duration_on(carrier, def, level));
        let remaining = (duration != 0.0).then(|| exact_ticks(self.clamp_stat(Stat::DURATION, duration)).max(SHORTEST));
        let giver = attach.by.and_then(|by| self.credit(by).0).filter(|&giver| giver != self.root);

        let stacking = spec_of(&self.content, def).stacking;
        let is_same = |id: &AttachmentId| self.attachments.get(*id).is_some_and(|old| old.def == def && !old.leaving);
        if stacking != Stacking::Separate
            && let Some(id) = self.carried(carrier).iter().copied().find(is_same)
        {
            let old = self.attachments.get_mut(id).expect("just found");
            let combine = if stacking == Stacking::Time { f64::add } else { f64::max };
            if stacking != Stacking::Time && remaining > old.remaining {
                old.began_mid_tick = self.is_mid_tick;
            }
            old.remaining = old.remaining.zip(remaining).map(|(old, new)| combine(old, new));
            old.giver = giver.or(old.giver);
            let level = if stacking == Stacking::Level { old.level + level } else { old.level.max(level) };
            self.set_level(hooks, id, level);
            self.dispatch(hooks, id.into(), Handler::Refreshed, &mut Args::None);
            return Ok(Some(id));
        }

        Error::check_room(self.attachments.len(), MAX_ENTITIES, "live attachments")?;
        Error::check_room(self.carried(carrier).len(), MAX_CARRIED, "attachments on one entity")?;
        let began_mid_tick = self.is_mid_tick && remaining.is_some();
        let plain = Attachment::new(&self.content, def, level, carrier, self.tick);
        let id = self.attachments.insert(Attachment { giver, remaining, began_mid_tick, ..plain });
        self.defs.counts_mut(def).living += 1;
        self.index.add_attachment(id);
        self.extras_mut(carrier).expect("checked above").attachments.push(id);
        self.index.register_handlers(id.into(), self.defs[def].handlers);
        self.update_stats(carrier);
        self.dispatch(hooks, id.into(), Handler::Start, &mut Args::None);
        Ok(Some(id))
    }

    /// How long `def` lasts on `carrier`, with its modifiers. None of those gives an end to what has none.
    fn duration_on(&self, carrier: EntityId, def: DefId, level: u32) -> f64 {
        let definition = &self.content[def];
        let stats = definition.stats(level);
        let is_modified = self.modifiers(carrier, Some(definition)).any(|(_, stat, ..)| stat == Stat::DURATION);
        if is_modified && stats[Stat::DURATION] > 0.0 {
            return self.modified(carrier, stats, &Bases::new(), Some(definition))[Stat::DURATION];
        }
        stats[Stat::DURATION]
    }

    /// Sets the level of `id`, within those that its definition has.
    pub fn set_level(&mut self, hooks: &dyn Hooks, id: AttachmentId, level: u32) {
        let Some(attachment) = self.attachments.get_mut(id) else { return };
        let level = level.clamp(1, self.content[attachment.def].levels.len() as u32);
        if attachment.level != level {
            attachment.level = level;
            let carrier = attachment.carrier;
            self.update_stats(carrier);
            self.dispatch(hooks, id.into(), Handler::Changed, &mut Args::None);
        }
    }

    /// The living entities that `id` made, oldest first.
    pub fn made_by(&self, id: AttachmentId) -> impl Iterator<Item = EntityId> {
        let made = self.attachments.get(id).map_or(&[][..], |attachment| &attachment.made);
        made.iter().copied().filter(|&entity| self.entities.get(entity).is_some_and(Entity::alive))
    }

    pub(crate) fn record_made(&mut self, maker: AttachmentId, entity: EntityId) {
        let Some(maker) = self.attachments.get_mut(maker) else { return };
        // Those that have gone are dropped only at powers of two, which keeps this cheap on average.
        if maker.made.len().is_power_of_two() {
            maker.made.retain(|&id| self.entities.get(id).is_some());
        }
        maker.made.push(entity);
    }

    /// Removes `id`, and returns what it made, which must go too.
    pub(crate) fn detach(&mut self, hooks: &dyn Hooks, id: AttachmentId) -> Vec<EntityId> {
        match self.attachments.get_mut(id) {
            Some(attachment) if !attachment.leaving => attachment.leaving = true,
            _ => return Vec::new(),
        }
        self.say_farewell(hooks, id.into());
        let attachment = self.attachments.remove(id).expect("only this call removes what is leaving");
        if let Some(extras) = self.extras_mut(attachment.carrier) {
            extras.attachments.retain(|&other| other != id);
            self.update_stats(attachment.carrier);
        }
        self.defs.counts_mut(attachment.def).living -= 1;
        self.index.note_removal();
        self.forget_scripts(hooks, id.into());
        attachment.made
    }
}
