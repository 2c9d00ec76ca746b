//! Quick readings of the world, for whatever records it.

use crate::{Attachment, Entity, World};
use rand::Rng;

/// About what a body takes in its crowd and its team's roster.
const BODY_BYTES: usize = 96;

impl World {
    /// A check of where everything is, its health and the random streams. It is far weaker than [`World::hash`],
    /// and cheap enough to take on every tick.
    pub fn checksum(&self) -> u32 {
        let mix = |state: u32, bits: u32| (state.rotate_left(5) ^ bits).wrapping_mul(0x9e37_79b9);
        let streams = self.streams().iter().fold(self.tick, |state, stream| mix(state, stream.clone().next_u32()));
        self.entities.iter().fold(streams, |state, (id, entity)| {
            let at = self.layer(entity.layer).position(id.slot());
            [at.x, at.y, entity.hp].map(f32::to_bits).into_iter().fold(state, mix)
        })
    }

    /// About how many bytes a clone takes.
    pub fn weight(&self) -> usize {
        let stats = self.content.stats.len() * size_of::<f32>();
        let fields: usize = self.goals.iter().map(|goal| goal.fields.len()).sum();
        self.entities.slots() as usize * (size_of::<Entity>() + BODY_BYTES)
            + self.with_extras.len() * (size_of::<crate::Extras>() + stats)
            + self.attachments.slots() as usize * (size_of::<Attachment>() + stats)
            + self.tiles.size().element_product() as usize * 8 * (1 + fields)
            + self.cues.len() * size_of::<crate::Cue>()
    }
}
