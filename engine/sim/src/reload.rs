//! Swapping the content under a running match.

use crate::{
    Args, Attach, Callback, Data, Error, Handle, Handler, Handlers, Hooks, World,
    entity::Bases,
    world::{DefInfo, choices},
};
use defs::{Content, DefId, MapDef, Spec, Stat};
use std::{collections::BTreeSet, mem::discriminant, sync::Arc};

/// Runs no script: what lost its definition has none left to run.
struct Silent<'a>(&'a dyn Hooks);

impl Hooks for Silent<'_> {
    fn handlers(&self, _: DefId) -> Handlers {
        Handlers::default()
    }

    fn dispatch(&self, _: &mut World, _: Handle, _: Handler, _: &mut Args) -> bool {
        true
    }

    fn call(&self, _: &mut World, _: &Callback, _: &[Data]) {}

    fn forget(&self, who: Handle) {
        self.0.forget(who);
    }
}

impl World {
    /// Carries on with `new` content, whose scripts `hooks` runs, and returns notices for the player.
    ///
    /// What lives takes the new values, and health and cooldowns keep their proportion. After an error the
    /// world is not fit for use, so call this on a clone.
    pub fn reload(&mut self, new: Arc<Content>, hooks: &dyn Hooks) -> Result<Vec<String>, Error> {
        let (_, map, character) = choices(&new, &self.setup)?;
        let old = self.content.clone();
        let layer = |spec: &Spec| if let Spec::Entity(entity) = spec { Some(entity.layer) } else { None };
        let alike = |a: &Spec, b: &Spec| discriminant(a) == discriminant(b) && layer(a) == layer(b);
        let renamed: Vec<Option<DefId>> =
            old.defs().map(|(_, def)| new.find(&def.id).filter(|&id| alike(&new[id].spec, &def.spec))).collect();
        let rename = |def: DefId| renamed[def.0 as usize];

        // The map and the waves that the mode no longer names go too.
        let waves =
            new.get::<defs::ModeDef>(rename(self.mode()).expect("checked by `choices`")).and_then(|it| it.waves);
        let parts = [Some(map), waves.map(|link| link.id)];
        let old_parts = [Some(self.map), self.rules().waves.map(|link| link.id)];
        let lost =
            |def: DefId| rename(def).is_none() || old_parts.contains(&Some(def)) && !parts.contains(&rename(def));
        let orphans: Vec<_> = self.everything().filter(|&(_, def)| lost(def)).collect();
        let notices: BTreeSet<_> = orphans.iter().map(|&(_, def)| format!("{} left the match", old[def].id)).collect();
        orphans.into_iter().for_each(|(who, _)| self.remove(&Silent(hooks), who));

        let before: Vec<_> =
            self.entities.iter().map(|(id, it)| (id, self.stat(it, Stat::HP), self.kind(it.def).team)).collect();
        let old_map: &MapDef = old.get(self.map).expect("it was being played");
        self.rename_all(&new, &rename);
        (self.content, self.map, self.seats[0].character) = (new, map, character);
        self.index_definitions(hooks)?;
        self.relay_map(old_map);

        (self.thinkers, self.listeners) = (Vec::new(), Vec::new());
        for (who, def) in self.everything().collect::<Vec<_>>() {
            self.register_handlers(who, def);
        }
        for (id, full, usual_team) in before {
            let entity = self.entities.get(id).expect("nothing has been removed since");
            let team = self.kind(entity.def).team;
            if entity.team == usual_team && team != usual_team {
                self.join_team(id, team);
            }
            self.update_stats_from(id, full);
            self.free_from_walls(id);
        }
        self.sweep();
        for part in
            parts.into_iter().flatten().filter(|&part| !old_parts.iter().flatten().any(|&it| rename(it) == Some(part)))
        {
            self.attach(hooks, self.root, part, Attach::default())?;
        }
        Ok(notices.into_iter().collect())
    }

    /// Rewrites every index into the old content as one into `new`.
    fn rename_all(&mut self, new: &Content, rename: &impl Fn(DefId) -> Option<DefId>) {
        let stats: Vec<Option<Stat>> = self.content.stats.iter().map(|stat| new.stat(&stat.name)).collect();
        let rename_bases = |bases: &mut Bases| {
            *bases = bases.iter().filter_map(|&(stat, value)| Some((stats[stat.0 as usize]?, value))).collect();
        };
        for entity in self.entities.values_mut() {
            entity.def = rename(entity.def).expect("orphans have been removed");
            rename_bases(&mut entity.bases);
            if let Some(extras) = &mut entity.extras {
                extras.look = extras.look.and_then(rename);
            }
        }
        for it in self.attachments.values_mut() {
            it.def = rename(it.def).expect("orphans have been removed");
            it.level = it.level.min(new[it.def].levels.len() as u32);
            rename_bases(&mut it.bases);
            let modifiers = std::mem::take(&mut it.modifiers).into_iter();
            it.modifiers = modifiers.filter_map(|(stat, modifier)| Some((stats[stat.0 as usize]?, modifier))).collect();
        }
        for seat in &mut self.seats {
            (seat.character, seat.bot) = (seat.character.and_then(rename), seat.bot.and_then(rename));
            for actions in [&mut seat.input.held, &mut seat.held_before] {
                *actions = actions.iter().copied().filter_map(rename).collect();
            }
        }
        for hit in &mut self.dying {
            hit.cause = hit.cause.and_then(rename);
        }
        let mut kinds = vec![DefInfo::default(); new.defs().len()];
        for (old, kind) in (0..).zip(self.kinds.drain(..)) {
            if let Some(def) = rename(DefId(old)) {
                kinds[def.0 as usize] = kind;
            }
        }
        self.kinds = kinds;
        self.cues.clear();
    }
}
