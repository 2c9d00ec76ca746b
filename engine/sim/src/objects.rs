//! Spawning the objects that are placed on a map, and following their changes as it is reloaded.

use crate::{Data, EntityId, Error, Hooks, Spawn, World};
use defs::{
    Value,
    tilemap::{Object, Tilemap},
};
use space::Vec2;
use std::collections::BTreeSet;

impl World {
    /// Spawns each object of the map whose class is an entity's id. One that fails does not keep out the others.
    pub(crate) fn spawn_objects(&mut self, hooks: &dyn Hooks) -> Result<(), Error> {
        self.respawn_objects(hooks, &Tilemap::default())
    }

    /// The same for a map that has taken the place of `old`. An object that has changed or gone loses its entity, and one
    /// that has not is left alone, alive or dead. A seat never loses its entity.
    pub(crate) fn respawn_objects(&mut self, hooks: &dyn Hooks, old: &Tilemap) -> Result<(), Error> {
        let map = self.map.tilemap().clone();
        let seated: BTreeSet<_> = self.seats.iter().filter_map(|seat| seat.entity()).collect();
        let is_played = |object: &&Object| self.map.spawned(&object.id).is_some_and(|id| seated.contains(&id));
        let played: BTreeSet<_> = old.objects.iter().filter(is_played).map(|object| &*object.id).collect();
        let is_unchanged = |id: &str| {
            let Some((was, is)) = old.object(id).zip(map.object(id)) else { return false };
            spawns_alike(was, is, map.origin - old.origin) || (played.contains(id) && was.class == is.class)
        };
        for object in old.objects.iter().filter(|object| !is_unchanged(&object.id)) {
            if let Some(id) = self.map.set_spawned(&object.id, None).filter(|id| !seated.contains(id)) {
                self.remove(hooks, id.into());
            }
        }
        // All are there before any starts, so that a lever can look for its door.
        let mut made = Vec::new();
        let mut first_error = None;
        let mut note = |object: &Object, error: Error| {
            first_error.get_or_insert_with(|| error.within(format_args!("object `{:.40}`", object.id)));
        };
        for object in map.objects.iter().filter(|object| !is_unchanged(&object.id)) {
            let Some(def) = object.spawns else { continue };
            match self.spawn_of(object).and_then(|spawn| self.insert(def, &spawn)) {
                Ok(id) => {
                    self.map.set_spawned(&object.id, Some(id));
                    made.push((id, def, object));
                }
                Err(error) => note(object, error),
            }
        }
        for (id, def, object) in made {
            // An earlier one may have removed it.
            if self.entities.get(id).is_some()
                && let Err(error) = self.introduce(hooks, id, def, object.at)
            {
                note(object, error);
            }
        }
        first_error.map_or(Ok(()), Err)
    }

    /// The entity that the map's object `id` spawned, if it is still here.
    pub fn entity_of_object(&self, id: &str) -> Option<EntityId> {
        self.map.spawned(id).filter(|&entity| self.entities.get(entity).is_some())
    }

    /// A property is a stat or the team if it has that name. Any other is data for scripts.
    fn spawn_of(&mut self, object: &Object) -> Result<Spawn, Error> {
        let facing = Vec2::from_angle(object.angle) * if object.mirrored { -1.0 } else { 1.0 };
        let mut spawn = Spawn { at: object.at, facing: Some(facing), ..Spawn::default() };
        for (name, value) in &object.properties {
            match (self.content.stat(name), value) {
                (Some(stat), Value::Number(number)) => spawn.stats.push((stat, *number)),
                // A string that a class has as a member is empty until it is set.
                (_, Value::Text(team)) if name == "team" && team.is_empty() => {}
                (_, Value::Text(team)) if name == "team" => spawn.team = Some(self.teams.find_or_add(team)?),
                _ => _ = spawn.blackboard.insert(name.as_str().into(), Data::from(value)),
            }
        }
        Ok(spawn)
    }

    /// Moves every entity by `offset`, as when a map grows to the left or upwards.
    pub(crate) fn shift_entities(&mut self, offset: Vec2) {
        for (id, entity) in self.entities.iter().filter(|&(id, _)| id != self.root) {
            let crowd = &mut self.layers[entity.layer as usize];
            crowd.place(id.slot(), crowd.position(id.slot()) + offset);
        }
    }
}

/// Whether two versions of an object spawn the same thing, on maps whose origins are `shift` apart.
fn spawns_alike(was: &Object, is: &Object, shift: Vec2) -> bool {
    /// Moving the origin rounds places by less than this many pixels.
    const ROUNDING: f32 = 0.05;
    (&was.class, was.spawns.is_some(), &was.properties) == (&is.class, is.spawns.is_some(), &is.properties)
        && (was.angle, was.mirrored) == (is.angle, is.mirrored)
        && (was.at + shift).abs_diff_eq(is.at, ROUNDING)
}
