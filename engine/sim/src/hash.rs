//! A fingerprint of the world, to tell whether two runs went the same way.

use crate::World;
use rand::Rng;
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3;

impl World {
    /// Covers what has happened and what would, and not where content came from or what else it defines.
    pub fn hash(&self) -> u64 {
        let state = &mut Xxh3::new();
        (self.tick, &self.outcome, &self.saves, self.stuck).hash(state);
        for (id, entity) in self.entities.iter() {
            let at = self.layer(entity.layer).position(id.slot());
            [at.x, at.y, entity.facing.x, entity.facing.y, entity.hp, entity.gained].map(f32::to_bits).hash(state);
            (id, &self.content[entity.def].id, entity.team.map(|team| self.team_name(team))).hash(state);
            (entity.owner, entity.target, entity.touches, entity.extras().map(|extras| &extras.blackboard)).hash(state);
            for &(stat, base) in &entity.bases {
                (&self.content.stats[stat.0 as usize].name, base.to_bits()).hash(state);
            }
        }
        for (id, it) in self.attachments.iter() {
            (id, &self.content[it.def].id, it.carrier, it.level, &it.blackboard).hash(state);
            (it.remaining, it.winding, it.cooling.to_bits()).hash(state);
        }
        for seat in &self.seats {
            seat.entity.hash(state);
            seat.offers.iter().for_each(|offer| offer.options.hash(state));
        }
        self.metrics.iter().for_each(|(name, value)| (name, value.to_bits()).hash(state));
        self.timers.ticks().for_each(|tick| tick.hash(state));
        self.streams().iter().for_each(|stream| stream.clone().next_u64().hash(state));
        let size = self.tiles.size();
        (0..size.x * size.y).for_each(|at| self.tiles.get(space::ivec2(at % size.x, at / size.x)).hash(state));
        state.digest()
    }
}
