//! Swapping the content under a running match.

use crate::{Args, Attach, Callback, Data, Error, Handle, Handler, Handlers, Hooks, World, setup::ResolvedSetup};
use defs::{Content, DefId, ModeDef, Spec, Stat};
use space::IVec2;
use std::{collections::BTreeSet, mem::discriminant, sync::Arc};

/// Where each definition and each stat of the old content is in the new, unless it has gone.
pub(crate) struct Remap {
    defs: Vec<Option<DefId>>,
    stats: Vec<Option<Stat>>,
}

impl Remap {
    fn new(old: &Content, new: &Content) -> Self {
        let successor = |def: &defs::Def| new.find(&def.id).filter(|&id| can_replace(&def.spec, &new[id].spec));
        Self {
            defs: old.defs().map(|(_, def)| successor(def)).collect(),
            stats: old.stats.iter().map(|stat| new.stat(&stat.name)).collect(),
        }
    }

    pub fn def(&self, old: DefId) -> Option<DefId> {
        self.defs[old.0 as usize]
    }

    /// Values by the new content's stats, without those of stats that have gone.
    pub fn by_stat<T, C: FromIterator<(Stat, T)>>(&self, values: impl IntoIterator<Item = (Stat, T)>) -> C {
        values.into_iter().filter_map(|(stat, value)| Some((self.stats[stat.0 as usize]?, value))).collect()
    }
}

/// Whether what was made from `old` can carry on as `new`.
fn can_replace(old: &Spec, new: &Spec) -> bool {
    match (old, new) {
        (Spec::Entity(old), Spec::Entity(new)) => old.layer == new.layer,
        _ => discriminant(old) == discriminant(new),
    }
}

/// Hooks that run no script, as for removing what has lost its definition and so has none left to run.
pub(crate) struct Silent<'a>(pub &'a dyn Hooks);

impl Hooks for Silent<'_> {
    fn handlers(&self, _: DefId) -> Handlers {
        Handlers::default()
    }

    fn dispatch(&self, _: &mut World, _: Handle, _: Handler, _: &mut Args) -> bool {
        true
    }

    fn call(&self, _: &mut World, _: DefId, _: &Callback, _: &[Data]) {}

    fn forget(&self, who: Handle) {
        self.0.forget(who);
    }

    fn report_map_error(&self, map: DefId, error: &Error) {
        self.0.report_map_error(map, error);
    }
}

/// What the match itself carries because its mode and its setup say so.
fn attachments_of_match(map: DefId, rules: &ModeDef) -> Vec<DefId> {
    [map].into_iter().chain(rules.attachments()).collect()
}

impl World {
    /// Carries on with `new` content, whose scripts `hooks` runs, and returns notices for the player.
    ///
    /// What lives takes the new values, and health and cooldowns keep their proportion. After an error the
    /// world is not fit for use, so call this on a clone.
    pub fn reload(&mut self, new: Arc<Content>, hooks: &dyn Hooks) -> Result<Vec<String>, Error> {
        let mut resolved = self.setup.resolve(&new)?;
        if self.travel.arrived.is_some() {
            let id = &self.content[self.map.id()].id;
            resolved.map = crate::setup::find::<defs::MapDef>(&new, id, "a map any more, but the match is on it")?;
        }
        let remap = Remap::new(&self.content, &new);
        let had = attachments_of_match(self.map.id(), self.rules());
        let needs = attachments_of_match(resolved.map, new.get(resolved.mode).expect("the setup has checked it"));

        let notices = self.remove_orphans(hooks, |def| match remap.def(def) {
            Some(successor) => had.contains(&def) && !needs.contains(&successor),
            None => true,
        });
        let old_map = self.map.tilemap().clone();
        self.take_content(new, &remap, &resolved, hooks)?;
        self.respawn_objects(hooks, &old_map)?;
        for def in needs {
            if had.iter().all(|&old| remap.def(old) != Some(def)) {
                self.attach(hooks, self.root, def, Attach::default())?;
            }
        }
        Ok(notices)
    }

    /// Removes all whose definition `is_lost`, and returns a notice for each of those definitions.
    fn remove_orphans(&mut self, hooks: &dyn Hooks, is_lost: impl Fn(DefId) -> bool) -> Vec<String> {
        let orphans: Vec<_> = self.everything().filter(|&(_, def)| is_lost(def)).collect();
        let mut notices = BTreeSet::new();
        for (who, def) in orphans {
            notices.insert(format!("{} left the match", self.content[def].id));
            self.remove(&Silent(hooks), who);
        }
        notices.into_iter().collect()
    }

    fn take_content(
        &mut self,
        new: Arc<Content>,
        remap: &Remap,
        resolved: &ResolvedSetup,
        hooks: &dyn Hooks,
    ) -> Result<(), Error> {
        let entities = self.entities.iter();
        let before: Vec<_> =
            entities.map(|(id, entity)| (id, self.stat(entity, Stat::HP), self.defs[entity.def].team)).collect();

        // Each part that names definitions or stats by their place in the content follows the change itself.
        for entity in self.entities.values_mut() {
            entity.remap(remap);
        }
        for attachment in self.attachments.values_mut() {
            attachment.remap(remap, &new);
        }
        for death in &mut self.deaths.list {
            death.hit.cause = death.hit.cause.and_then(|def| remap.def(def));
        }
        self.seats.remap(remap, &resolved.characters);
        self.defs.remap(remap, new.defs().len());
        let old_origin = self.map.layers().origin();
        let map = self.map.reloaded(&new, resolved.map);
        let old_map = std::mem::replace(&mut self.map, map);
        if !self.map.inherit_terrains(old_map) {
            self.outdate_routes();
        }
        let growth = self.map.layers().origin() - old_origin;
        if growth != IVec2::ZERO {
            self.shift_entities(growth.as_vec2() * self.map.tilemap().tile_size);
        }
        self.cues.clear();
        self.content = new;

        self.index_definitions(hooks)?;
        self.renumber_deaths();
        let handlers: Vec<_> = self.everything().map(|(who, def)| (who, self.defs[def].handlers)).collect();
        self.index.reregister_handlers(&handlers);
        for (id, old_full_health, old_team) in before {
            let entity = self.entities.get(id).expect("nothing has been removed since");
            // One that a script has moved to another team stays there.
            if entity.team == old_team {
                self.join_team(id, self.defs[entity.def].team);
            }
            self.update_stats_from(id, old_full_health);
            self.free_from_walls(id);
        }
        self.drop_removed();
        Ok(())
    }
}
