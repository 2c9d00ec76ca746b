//! Stats: (base + flat) × (1 + summed percentages) × multipliers, worked out when something changes.

use crate::{AttachmentId, Entity, EntityId, Handle, World, entity::Bases};
use defs::{Block, Def, DefId, Modifier, Stat, StatInfo, Stats, denoise};

/// The modifiers of one stat, added up.
#[derive(Clone, Copy)]
struct Sum {
    stat: Stat,
    flat: f64,
    /// Whether any `flat` is above zero.
    has_bonus: bool,
    percent: f64,
    times: f64,
}

impl Sum {
    fn new(stat: Stat) -> Self {
        Self { stat, flat: 0.0, has_bonus: false, percent: 100.0, times: 1.0 }
    }

    fn add(&mut self, modifier: &Modifier, count: u32, info: &StatInfo) {
        let count = f64::from(count);
        self.flat += modifier.flat * count;
        self.has_bonus |= modifier.flat > 0.0;
        self.percent += modifier.percent * count;
        // Two multipliers below zero must not cancel out, unless the stat has a sign for them to turn.
        let times = if info.min < 0.0 { modifier.times } else { modifier.times.max(0.0) };
        self.times = (self.times * libm::pow(times, count).clamp(-1e100, 1e100)).clamp(-1e100, 1e100);
    }

    /// What these modifiers make of `base`. More of a penalty never gives more.
    fn apply(self, base: f64, info: &StatInfo) -> f64 {
        let sum = base + self.flat;
        let mut factor = denoise(self.percent).max(0.0) / 100.0 * self.times;
        if base >= 0.0 && sum < 0.0 {
            factor = factor.max(1.0);
        }
        let value = info.clamp(denoise(sum * factor));
        match self.stat.least_after_penalties() {
            Some(least) if base > 0.0 => value.max(least.min(base)),
            Some(least) if self.has_bonus => value.max(least),
            _ => value,
        }
    }
}

impl World {
    /// One of `entity`'s stats, with modifiers.
    #[inline(always)]
    pub fn stat(&self, entity: &Entity, stat: Stat) -> f64 {
        if let Some(stats) = entity.extras().and_then(|extras| extras.stats.as_ref()) {
            return stats[stat];
        }
        match entity.bases.iter().find(|&&(own, _)| own == stat) {
            Some(&(_, base)) => base,
            None => self.content[entity.def].levels[0][stat],
        }
    }

    /// The same, in the single precision of places and distances.
    #[inline(always)]
    pub fn stat_f32(&self, entity: &Entity, stat: Stat) -> f32 {
        self.stat(entity, stat) as f32
    }

    /// One of the stats of an entity or an attachment, with modifiers.
    pub fn stat_of(&self, who: Handle, stat: Stat) -> Option<f64> {
        match who {
            Handle::Entity(id) => self.entities.get(id).map(|entity| self.stat(entity, stat)),
            Handle::Attachment(id) => self.attachments.get(id).map(|attachment| attachment.stats[stat]),
            Handle::Seat(_) => None,
        }
    }

    /// Gives `who` a base of its own for `stat`, or with `None` its definition's again.
    pub fn set_base(&mut self, who: Handle, stat: Stat, value: Option<f64>) {
        let mut value = value.map(|value| self.clamp_stat(stat, value));
        // One whose full health is worn down to nothing must not become safe from harm.
        if stat == Stat::HP && value == Some(0.0) && self.stat_of(who, stat) > Some(0.0) {
            value = stat.least_after_penalties();
        }
        let set = |bases: &mut Bases| {
            bases.retain(|&mut (own, _)| own != stat);
            bases.extend(value.map(|value| (stat, value)));
        };
        match who {
            Handle::Entity(id) => {
                let Some(full_health) = self.stat_of(who, Stat::HP) else { return };
                set(&mut self.entities.get_mut(id).expect("it has stats").bases);
                self.update_stats_from(id, full_health);
            }
            Handle::Attachment(id) => {
                let Some(attachment) = self.attachments.get_mut(id) else { return };
                set(&mut attachment.bases);
                let carrier = attachment.carrier;
                self.update_stats(carrier);
            }
            Handle::Seat(_) => {}
        }
    }

    /// Sets or clears what a script of `id` does to `stat`. It lasts as long as `id`, and ignores its level.
    pub fn modify(&mut self, id: AttachmentId, stat: Stat, modifier: Option<Modifier>) {
        let Some(attachment) = self.attachments.get_mut(id) else { return };
        if attachment.modifiers.get(&stat) == modifier.as_ref() {
            return;
        }
        match modifier {
            Some(modifier) => attachment.modifiers.insert(stat, modifier),
            None => attachment.modifiers.remove(&stat),
        };
        let carrier = attachment.carrier;
        self.update_stats(carrier);
    }

    /// `value`, within the range of `stat`. Less than none is not taken for none, where that would mean no end of it.
    pub(crate) fn clamp_stat(&self, stat: Stat, value: f64) -> f64 {
        let least = stat.least_after_penalties().filter(|_| value < 0.0);
        least.unwrap_or_else(|| self.content.stats[stat.0 as usize].clamp(value))
    }

    /// Works out again the stats of `id` and of all that it carries.
    pub(crate) fn update_stats(&mut self, id: EntityId) {
        if let Some(full_health) = self.stat_of(id.into(), Stat::HP) {
            self.update_stats_from(id, full_health);
        }
    }

    /// The same, given what its full health was until now. Health and cooldowns keep their proportion.
    pub(crate) fn update_stats_from(&mut self, id: EntityId, old_full: f64) {
        self.cache_entity_stats(id);
        let cannot_cast = self.entities.get(id).and_then(Entity::extras).is_some_and(|extras| extras.cannot_cast);
        for at in 0..self.carried(id).len() {
            let carried = self.carried(id)[at];
            let Some(stats) = self.compute_attachment_stats(carried) else { continue };
            let attachment = self.attachments.get_mut(carried).expect("it has stats");
            if attachment.cooling > 0.0 {
                attachment.cooling *= stats[Stat::COOLDOWN] / attachment.stats[Stat::COOLDOWN];
            }
            attachment.stats = stats;
            if cannot_cast {
                attachment.winding = None;
            }
        }
        let new_full = self.stat_of(id.into(), Stat::HP).expect("only the living have stats");
        if new_full != old_full {
            self.entities.get_mut(id).expect("as above").health.rescale(old_full, new_full);
        }
        self.sync_entity(id);
    }

    /// The stats that the attachment `id` should have.
    pub(crate) fn compute_attachment_stats(&self, id: AttachmentId) -> Option<Stats> {
        let attachment = self.attachments.get(id)?;
        let def = &self.content[attachment.def];
        Some(self.modified(attachment.carrier, def.stats(attachment.level), &attachment.bases, Some(def)))
    }

    /// Stores in the extras of `id`, if it has any, its stats and what its attachments block.
    pub(crate) fn cache_entity_stats(&mut self, id: EntityId) {
        let Some(entity) = self.entities.get(id).filter(|entity| entity.extras.is_some()) else { return };
        let stats = self.modified(id, self.content[entity.def].stats(1), &entity.bases, None);
        let is_blocked = |block| self.carried_specs(id).any(|(_, spec)| spec.blocks.contains(&block));
        let cannot_move = is_blocked(Block::Move);
        let cannot_cast = is_blocked(Block::Cast);
        let extras = self.extras_mut(id).expect("just read");
        extras.stats = Some(stats);
        extras.cannot_move = cannot_move;
        extras.cannot_cast = cannot_cast;
    }

    /// The modifiers that `carrier` carries for itself, or for its attachment `of`. Each comes with the definition
    /// that gives it, the stat that it changes and how many times it counts.
    pub fn modifiers(
        &self,
        carrier: EntityId,
        of: Option<&Def>,
    ) -> impl Iterator<Item = (DefId, Stat, &Modifier, u32)> {
        let all = self.carried_specs(carrier).flat_map(|(source, spec)| {
            let defined = spec.modifiers.iter().map(|(&stat, modifier)| (source.def, stat, modifier, source.level));
            let scripted = source.modifiers.iter().map(|(&stat, modifier)| (source.def, stat, modifier, 1));
            defined.chain(scripted)
        });
        all.filter(move |(_, _, modifier, _)| match of {
            Some(def) => modifier.of.as_ref().is_some_and(|tag| def.has_tag(tag)),
            None => modifier.of.is_none(),
        })
    }

    /// A definition's stats, with `bases` in place of some, and then those modifiers applied.
    pub(crate) fn modified(&self, carrier: EntityId, defined: &Stats, bases: &Bases, of: Option<&Def>) -> Stats {
        let mut sums: Vec<Sum> = Vec::new();
        for (_, stat, modifier, count) in self.modifiers(carrier, of) {
            let at = sums.iter().position(|sum| sum.stat == stat).unwrap_or_else(|| {
                sums.push(Sum::new(stat));
                sums.len() - 1
            });
            sums[at].add(modifier, count, &self.content.stats[stat.0 as usize]);
        }
        let mut stats = defined.clone();
        for &(stat, base) in bases {
            stats[stat] = base;
        }
        for sum in sums {
            stats[sum.stat] = sum.apply(stats[sum.stat], &self.content.stats[sum.stat.0 as usize]);
        }
        stats
    }
}
