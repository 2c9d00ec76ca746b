//! Stats: (base + flat) × (1 + summed percentages) × multipliers, worked out when something changes.

use crate::{AttachmentId, Entity, EntityId, Handle, World, entity::Bases};
use defs::{Block, Def, DefId, Modifier, Stat, Stats};

/// Modifiers added up, for one stat.
#[derive(Clone, Copy)]
struct Sum {
    flat: f64,
    percent: f64,
    times: f64,
}

impl World {
    /// One of `entity`'s stats, with modifiers.
    #[inline]
    pub fn stat(&self, entity: &Entity, stat: Stat) -> f32 {
        if let Some(stats) = entity.extras().and_then(|extras| extras.stats.as_ref()) {
            return stats[stat];
        }
        let own = entity.bases.iter().find(|base| base.0 == stat);
        own.map_or_else(|| self.content[entity.def].levels[0][stat], |base| base.1)
    }

    /// One of the stats of an entity or an attachment, with modifiers.
    pub fn stat_of(&self, who: Handle, stat: Stat) -> Option<f32> {
        match who {
            Handle::Entity(id) => self.entities.get(id).map(|entity| self.stat(entity, stat)),
            Handle::Attachment(id) => self.attachments.get(id).map(|attachment| attachment.stats[stat]),
            Handle::Seat(_) => None,
        }
    }

    /// Gives `who` a base of its own for `stat`, or with `None` its definition's again.
    pub fn set_base(&mut self, who: Handle, stat: Stat, value: Option<f32>) {
        let value = value.map(|value| self.limited(stat, value));
        let set = |bases: &mut Bases| {
            bases.retain(|base| base.0 != stat);
            bases.extend(value.map(|value| (stat, value)));
        };
        match who {
            Handle::Entity(id) => {
                let Some(full) = self.stat_of(who, Stat::HP) else { return };
                set(&mut self.entities.get_mut(id).expect("it has stats").bases);
                self.update_stats_from(id, full);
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
        if attachment.modifiers.get(&stat) != modifier.as_ref() {
            attachment.modifiers.remove(&stat);
            attachment.modifiers.extend(modifier.map(|modifier| (stat, modifier)));
            let carrier = attachment.carrier;
            self.update_stats(carrier);
        }
    }

    pub(crate) fn limited(&self, stat: Stat, value: f32) -> f32 {
        let info = &self.content.stats[stat.0 as usize];
        // Not `clamp`, which would let NaN through.
        value.max(info.min).min(info.max)
    }

    /// Works out again the stats of `id` and of all that it carries.
    pub(crate) fn update_stats(&mut self, id: EntityId) {
        if let Some(full) = self.stat_of(id.into(), Stat::HP) {
            self.update_stats_from(id, full);
        }
    }

    /// The same, given its full health until now. Health and cooldowns keep their proportion.
    pub(crate) fn update_stats_from(&mut self, id: EntityId, full: f32) {
        for at in 0..self.carried(id).len() {
            let carried = self.carried(id)[at];
            let Some(attachment) = self.attachments.get(carried) else { continue };
            let def = &self.content[attachment.def];
            let stats = self.modified(id, def.stats(attachment.level), &attachment.bases, Some(def));
            let attachment = self.attachments.get_mut(carried).expect("just read");
            attachment.cooling *= stats[Stat::COOLDOWN] / attachment.stats[Stat::COOLDOWN];
            attachment.stats = stats;
        }

        let entity = self.entities.get(id).expect("only the living have stats");
        if entity.extras.is_some() {
            let stats = self.modified(id, self.content[entity.def].stats(1), &entity.bases, None);
            let blocked = |block| self.carried_specs(id).any(|(_, spec)| spec.blocks.contains(&block));
            let blocks = (blocked(Block::Move), blocked(Block::Cast));
            let extras = self.extras_mut(id).expect("as above");
            extras.stats = Some(stats);
            (extras.cannot_move, extras.cannot_cast) = blocks;
        }
        let now = self.stat_of(id.into(), Stat::HP).expect("as above");
        if now != full {
            let entity = self.entities.get_mut(id).expect("as above");
            entity.hp = if full > 0.0 { (entity.hp / full * now).min(now) } else { now };
        }
        self.sync_entity(id);
    }

    /// The modifiers that `carrier` carries for itself, or for its attachment `of`: each with what it comes from,
    /// the stat that it changes and how many times it counts.
    pub fn modifiers(
        &self,
        carrier: EntityId,
        of: Option<&Def>,
    ) -> impl Iterator<Item = (DefId, Stat, &Modifier, u32)> {
        let all = self.carried_specs(carrier).flat_map(|(it, spec)| {
            let written = spec.modifiers.iter().map(|(&stat, modifier)| (it.def, stat, modifier, it.level));
            written.chain(it.modifiers.iter().map(|(&stat, modifier)| (it.def, stat, modifier, 1)))
        });
        all.filter(move |(_, _, modifier, _)| match (&modifier.of, of) {
            (Some(tag), Some(def)) => def.has_tag(tag),
            (tag, def) => tag.is_none() && def.is_none(),
        })
    }

    /// `row` under those modifiers.
    fn modified(&self, carrier: EntityId, row: &Stats, bases: &Bases, of: Option<&Def>) -> Stats {
        let mut sums: Vec<(Stat, Sum)> = Vec::new();
        for (_, stat, modifier, count) in self.modifiers(carrier, of) {
            let at = sums.iter().position(|sum| sum.0 == stat).unwrap_or_else(|| {
                sums.push((stat, Sum { flat: 0.0, percent: 0.0, times: 1.0 }));
                sums.len() - 1
            });
            let (sum, count) = (&mut sums[at].1, f64::from(count));
            sum.flat += f64::from(modifier.flat) * count;
            sum.percent += f64::from(modifier.percent) * count;
            sum.times *= libm::pow(f64::from(modifier.times), count);
        }
        let mut stats = row.clone();
        for &(stat, base) in bases {
            stats[stat] = base;
        }
        for (stat, sum) in sums {
            let value = (f64::from(stats[stat]) + sum.flat) * (1.0 + sum.percent / 100.0) * sum.times;
            stats[stat] = self.limited(stat, value as f32);
        }
        stats
    }
}
