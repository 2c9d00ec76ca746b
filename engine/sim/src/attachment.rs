//! What is carried, and how it comes and goes.

use crate::{
    Args, Data, EntityId, Error, Handle, Handler, Hooks, Id, MAX_ENTITIES, World,
    entity::{Bases, Life},
    ticks,
};
use defs::{AttachmentDef, Content, DefId, Grant, Modifier, Spec, Stacking, Stat, Stats};
use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

/// One entity's stats are worked out from all that it carries, at every change.
const MAX_CARRIED: usize = 256;

/// Names an [`Attachment`].
pub type AttachmentId = Id<Attachment>;

/// A weapon, an ability, a passive or a status. The match carries its map and its waves as attachments too.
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
    /// Ticks until it goes by itself.
    pub remaining: Option<u32>,
    /// Ticks until it is ready. The fraction is kept, so that casts come at their true rate.
    pub cooling: f32,
    /// Ticks until the cast that it is winding up.
    pub winding: Option<u32>,
    /// Plain data that scripts share.
    pub blackboard: BTreeMap<Arc<str>, Data>,
    pub(crate) level: u32,
    pub(crate) bases: Bases,
    pub(crate) stats: Stats,
    /// Those that its scripts have set, beside its definition's.
    pub(crate) modifiers: BTreeMap<Stat, Modifier>,
    made: Vec<EntityId>,
    leaving: bool,
}

impl Attachment {
    /// From 1.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Seconds until it can be cast again.
    pub fn seconds_to_ready(&self) -> f32 {
        if self.cooling > crate::casting::READY { self.cooling * space::DT } else { 0.0 }
    }

    /// Its stats at its level, with modifiers.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The fields of its kind.
    #[inline]
    pub fn spec<'a>(&self, content: &'a Content) -> &'a AttachmentDef {
        static PLAIN: LazyLock<AttachmentDef> = LazyLock::new(AttachmentDef::default);
        content.get(self.def).unwrap_or_else(|| &*PLAIN)
    }
}

/// How one attachment differs from its definition as it is given.
#[derive(Clone, Default)]
pub struct Attach {
    /// Its level, if not 1.
    pub level: Option<u32>,
    /// Its seconds, if not its own `duration`.
    pub duration: Option<f32>,
    /// What gave it.
    pub by: Option<Handle>,
}

impl Attach {
    pub(crate) fn granted(grant: &Grant, by: Option<Handle>) -> Self {
        Self { level: grant.level, duration: grant.duration, by }
    }
}

impl World {
    /// The attachment that `id` names, if it is still here.
    #[inline]
    pub fn attachment(&self, id: AttachmentId) -> Option<&Attachment> {
        self.attachments.get(id)
    }

    /// The same, to change.
    pub fn attachment_mut(&mut self, id: AttachmentId) -> Option<&mut Attachment> {
        self.attachments.get_mut(id)
    }

    /// Every attachment, in order of slot.
    pub fn attachments(&self) -> impl Iterator<Item = (AttachmentId, &Attachment)> {
        self.attachments.iter()
    }

    /// What `id` carries, oldest first.
    #[inline]
    pub fn carried(&self, id: EntityId) -> &[AttachmentId] {
        self.entities.get(id).and_then(|entity| entity.extras()).map_or(&[], |extras| &extras.attachments)
    }

    pub(crate) fn carried_specs(&self, id: EntityId) -> impl Iterator<Item = (&Attachment, &AttachmentDef)> + Clone {
        let attachments = self.carried(id).iter().filter_map(|&id| self.attachments.get(id));
        attachments.map(|attachment| (attachment, attachment.spec(&self.content)))
    }

    /// Gives `carrier` a `def`, or stacks it on the one that it has. Nothing is given to one that is gone or resists.
    pub fn attach(
        &mut self,
        hooks: &dyn Hooks,
        carrier: EntityId,
        def: DefId,
        attach: Attach,
    ) -> Result<Option<AttachmentId>, Error> {
        let definition = &self.content[def];
        let stacking = match &definition.spec {
            Spec::Attachment(spec) => spec.stacking,
            Spec::Map(_) | Spec::Waves(_) if carrier == self.root => Stacking::Separate,
            _ => return Err(Error::Not(definition.id.to_string(), "something that can be carried")),
        };
        let resisted =
            self.carried_specs(carrier).any(|(_, spec)| spec.resists.iter().any(|tag| definition.has_tag(tag)));
        if resisted || self.entities.get(carrier).is_none_or(|entity| entity.life == Life::Leaving) {
            return Ok(None);
        }
        let level = attach.level.unwrap_or(1).clamp(1, definition.levels.len() as u32);
        let stats = definition.stats(level);
        let duration = attach.duration.unwrap_or(stats[Stat::DURATION]);
        let remaining = (duration > 0.0).then(|| ticks(duration).max(1));
        let giver = attach.by.and_then(|by| self.credit(by).0).filter(|&giver| giver != self.root);

        let same = |id: &&AttachmentId| self.attachments.get(**id).is_some_and(|old| old.def == def && !old.leaving);
        if let Some(&id) = self.carried(carrier).iter().find(same).filter(|_| stacking != Stacking::Separate) {
            let old = self.attachments.get_mut(id).expect("just found");
            let join = if stacking == Stacking::Time { u32::saturating_add } else { u32::max };
            old.remaining = old.remaining.zip(remaining).map(|(old, new)| join(old, new));
            old.giver = giver.or(old.giver);
            let level = if stacking == Stacking::Level { old.level + level } else { old.level.max(level) };
            self.set_level(hooks, id, level);
            return Ok(Some(id));
        }

        Error::check(self.attachments.len(), MAX_ENTITIES, "live attachments")?;
        Error::check(self.carried(carrier).len(), MAX_CARRIED, "attachments on one entity")?;
        let id = self.attachments.insert(Attachment {
            def,
            carrier,
            giver,
            born: self.tick,
            remaining,
            cooling: 0.0,
            winding: None,
            blackboard: BTreeMap::new(),
            level,
            bases: Bases::new(),
            stats: stats.clone(),
            modifiers: BTreeMap::new(),
            made: Vec::new(),
            leaving: false,
        });
        self.extras_mut(carrier).expect("checked above").attachments.push(id);
        self.register_handlers(id.into(), def);
        self.update_stats(carrier);
        self.dispatch(hooks, id.into(), Handler::Start, &mut Args::None);
        Ok(Some(id))
    }

    /// Sets the level of `id`, within those that its definition has.
    pub fn set_level(&mut self, hooks: &dyn Hooks, id: AttachmentId, level: u32) {
        let Some(attachment) = self.attachments.get_mut(id) else { return };
        let level = level.clamp(1, self.content[attachment.def].levels.len() as u32);
        if std::mem::replace(&mut attachment.level, level) != level {
            let carrier = attachment.carrier;
            self.update_stats(carrier);
            self.dispatch(hooks, id.into(), Handler::Changed, &mut Args::None);
        }
    }

    /// The living entities that `id` made, oldest first.
    pub fn made_by(&self, id: AttachmentId) -> impl Iterator<Item = EntityId> {
        let made = self.attachments.get(id).map_or(&[][..], |attachment| &attachment.made);
        made.iter().copied().filter(|&entity| self.entities.get(entity).is_some())
    }

    pub(crate) fn adopt(&mut self, maker: AttachmentId, entity: EntityId) {
        let Some(maker) = self.attachments.get_mut(maker) else { return };
        // Dropping the departed only at powers of two keeps this cheap on average.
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
        self.dispatch(hooks, id.into(), Handler::Stop, &mut Args::None);
        let attachment = self.attachments.remove(id).expect("only this call removes what is leaving");
        if let Some(extras) = self.extras_mut(attachment.carrier) {
            extras.attachments.retain(|&other| other != id);
            self.update_stats(attachment.carrier);
        }
        self.has_removed = true;
        self.forget(hooks, id.into());
        attachment.made
    }
}
