//! Quick measures of a whole world, for whatever records it.

use crate::{Attachment, Cue, Data, Entity, Extras, World};

/// About what a body takes in its crowd and its team's roster.
const BODY_BYTES: usize = 96;

/// About what a tile takes in the map, and again in each flow field.
const TILE_BYTES: usize = 8;

impl World {
    /// A checksum of where everything is, its health and the random streams. It covers far less than the hash of the
    /// whole state, and is cheap enough to take on every tick. Replays store it, so it must never change.
    pub fn checksum(&self) -> u32 {
        let mix = |state: u32, bits: u32| (state.rotate_left(5) ^ bits).wrapping_mul(0x9e37_79b9);
        let mut state = self.random.peek().into_iter().fold(self.tick, mix);
        for (id, entity) in self.entities.iter() {
            let at = self.layer(entity.layer).position(id.slot());
            state = [at.x, at.y, entity.hp() as f32].map(f32::to_bits).into_iter().fold(state, mix);
        }
        state
    }

    /// About how many bytes a clone takes.
    pub fn size_in_bytes(&self) -> usize {
        let stats = self.content.stats.len() * size_of::<f64>();
        let tiles = self.map.tiles().size().element_product() as usize;
        self.entities.slots() as usize * (size_of::<Entity>() + BODY_BYTES)
            + self.index.with_extras().len() * (size_of::<Extras>() + stats)
            + self.attachments.slots() as usize * (size_of::<Attachment>() + stats)
            + tiles * TILE_BYTES * (1 + self.navigation.field_count())
            + self.map.layers().own_bytes()
            + self.cues.len() * size_of::<Cue>()
    }

    /// Roughly the bytes of all the plain data that scripts have left with it.
    pub fn data_bytes(&self) -> usize {
        let of_entities = self.entities.iter().filter_map(|(_, entity)| Some(&entity.extras()?.blackboard));
        let of_attachments = self.attachments.iter().map(|(_, attachment)| &attachment.blackboard);
        let blackboards = of_entities.chain(of_attachments).flatten().map(|(key, value)| key.len() + value.bytes());
        let saved = self.seats.iter().map(|seat| seat.saved.bytes());
        let options = self.seats.iter().flat_map(|seat| seat.offers()).flat_map(|offer| &offer.options);
        let unnamed = options.chain(self.timers.arguments()).map(Data::bytes);
        let lines =
            self.entities.iter().filter_map(|(_, entity)| Some(size_of_val(&entity.look_changes()?.points[..])));
        blackboards.chain(saved).chain(unnamed).chain(lines).sum()
    }
}
