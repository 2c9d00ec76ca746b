//! Starting a map, and moving a match from one map to another.
//!
//! A move is only noted when it is asked for, and is made as the tick ends. So no phase sees the map change under it.

use crate::{
    Args, Attach, Cue, Destination, EntityId, Error, Handler, Hooks, Map, Stream, World, reload::Silent, setup::find,
};
use defs::{DefId, Layer, MapDef, Motion, Stat};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use space::Vec2;
use std::{collections::BTreeSet, sync::Arc};

/// The work of removing one entity or bringing it along, in tiles laid.
const ENTITY_WORK: usize = 8;

/// Reading this many cells of a map's layers is as much work as laying one tile.
const CELLS_TO_A_TILE: usize = 16;

/// How a match moves to a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapChange {
    /// Where the arrivals stand, if not in the middle.
    pub at: Option<Vec2>,
    /// What comes along besides the seats' entities.
    pub keep: Vec<EntityId>,
    /// Decides what [`Stream::Spawns`] gives while the map starts.
    pub seed: Option<u64>,
}

/// How a match stands with its moves. It names content by id, so it is saved as it is and outlives a reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Travel {
    /// The tick of the last move. There is none while the match is on the map that it began on.
    pub arrived: Option<u32>,
    /// The move to make as this tick ends, and the id of its map.
    pub pending: Option<(Arc<str>, MapChange)>,
}

impl World {
    /// Moves the match to `map` as this tick ends, in place of any move that was asked for earlier. Returns how much
    /// work that will be.
    pub fn set_map(&mut self, map: DefId, change: MapChange) -> Result<usize, Error> {
        let id = &self.content[map].id;
        let def: &MapDef = self.content.get(map).ok_or_else(|| Error::Not(id.to_string(), "a map"))?;
        let tiles = (Vec2::from(def.extent()) / def.tile_size).ceil().element_product() as usize;
        let cells: usize = def.tilemap.layers.iter().map(|layer| layer.cells.len()).sum();
        self.travel.pending = Some((id.clone(), change));
        Ok(tiles + cells / CELLS_TO_A_TILE + (self.entities.len() + def.tilemap.objects.len()) * ENTITY_WORK)
    }

    /// Whether the match has moved to a map, and no tick has been played there yet.
    pub fn has_just_arrived(&self) -> bool {
        self.travel.arrived == Some(self.tick)
    }

    /// Starts the map whose tiles have just been laid, as a match begins or moves. Its scripts start even if some of
    /// its objects can't be spawned.
    pub(crate) fn start_map(&mut self, hooks: &dyn Hooks) -> Result<(), Error> {
        let def = self.map.id();
        self.cues.push(Cue::MapStart { def });
        let spawned = self.spawn_objects(hooks);
        let attached = self.attach(hooks, self.root, def, Attach::default());
        spawned.and(attached.map(drop))
    }

    /// Makes the move that has been asked for, unless the match is over or a reload has taken its map away.
    pub(crate) fn change_map(&mut self, hooks: &dyn Hooks) {
        let Some((id, change)) = self.travel.pending.take().filter(|_| self.outcome.is_none()) else { return };
        let Ok(to) = find::<MapDef>(&self.content, &id, "a map") else { return };
        let from = self.map.id();

        self.leave_map(hooks, &change.keep);
        // What the `stop` handlers have spawned goes without a word, or there might be no end of it.
        self.leave_map(&Silent(hooks), &change.keep);
        let arrivals: Vec<_> = self.entities.iter().map(|(id, _)| id).filter(|&id| id != self.root).collect();
        self.lay_map(to);
        self.place_all(&arrivals, change.at.unwrap_or(self.map.size() / 2.0));

        let own_stream = change.seed.map(Pcg32::seed_from_u64);
        let usual_stream = own_stream.map(|own| std::mem::replace(self.rng(Stream::Spawns), own));
        // This fails only at one of the world's limits. The map is then played with as much as there was room for.
        if let Err(error) = self.start_map(hooks) {
            hooks.report_map_error(to, &error);
        }
        if let Some(usual) = usual_stream {
            *self.rng(Stream::Spawns) = usual;
        }

        if let Some(at) = change.at {
            // A generator's walls may have pushed them far aside as they were laid.
            self.place_all(&arrivals, at);
        }
        self.broadcast(hooks, Handler::MapChanged, &mut Args::Arrivals(from, &arrivals));
    }

    /// Stops the map's scripts, and then removes every entity that does not come along.
    fn leave_map(&mut self, hooks: &dyn Hooks, keep: &[EntityId]) {
        for id in self.carried(self.root).to_vec() {
            if self.def_of(id.into()).is_some_and(|def| self.content.get::<MapDef>(def).is_some()) {
                // What it made is removed below, unless that comes along.
                self.detach(hooks, id);
            }
        }
        let travellers = self.travellers(keep);
        let stays = |id: &EntityId| *id != self.root && !travellers.contains(id);
        let left_behind: Vec<_> = self.entities.iter().map(|(id, _)| id).filter(stays).collect();
        // A traveller outlives a maker that stays.
        for attachment in self.attachments.values_mut() {
            if left_behind.binary_search_by_key(&attachment.carrier.slot(), |id| id.slot()).is_ok() {
                attachment.made.retain(|id| !travellers.contains(id));
            }
        }
        for id in left_behind {
            self.remove(hooks, id.into());
        }
    }

    /// The seats' entities, those in `keep`, and the companions that the attachments of any of them have made.
    fn travellers(&self, keep: &[EntityId]) -> BTreeSet<EntityId> {
        let mut travellers = BTreeSet::new();
        let mut found: Vec<_> = self.seats.iter().filter_map(|seat| seat.entity()).collect();
        found.extend(keep);
        while let Some(id) = found.pop() {
            if travellers.insert(id) {
                let made = self.carried(id).iter().flat_map(|&attachment| self.made_by(attachment));
                found.extend(made.filter(|&made| self.is_companion(made)));
            }
        }
        travellers
    }

    /// Whether `id` goes about with its maker, as a summoned wolf or a circling blade does, and a bullet or a trap does
    /// not.
    fn is_companion(&self, id: EntityId) -> bool {
        self.entities.get(id).is_some_and(|entity| match entity.layer {
            Layer::Body => self.content[entity.def].stats(1)[Stat::SPEED] > 0.0,
            Layer::Shot | Layer::Pickup => entity.spec(&self.content).motion != Motion::Straight,
        })
    }

    /// Lays the tiles of `map`, and drops all that meant a place on the last one.
    fn lay_map(&mut self, map: DefId) {
        self.map = Map::new(&self.content, map);
        self.travel.arrived = Some(self.tick);
        self.navigation.clear_goals();
        self.shoves.clear();
        self.ambient = None;
        self.explored.clear();
        for seat in 0..self.seats.len() as u32 {
            let input = &mut self.seats.get_mut(seat).expect("it is one of the seats").input;
            input.destination = None;
            input.aim = None;
        }
        for entity in self.entities.values_mut() {
            entity.terrain = 0;
            if let Some(extras) = &mut entity.extras {
                extras.dash = None;
                extras.path = None;
                extras.move_goal.take_if(|goal| matches!(goal.to, Destination::Point(_)));
            }
        }
        for id in self.entities.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.sync_entity(id);
        }
    }

    fn place_all(&mut self, entities: &[EntityId], at: Vec2) {
        for &id in entities {
            self.place(id, at);
        }
    }
}
