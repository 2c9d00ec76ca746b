//! A throng seen from so far off that each body is a pixel or two.
//!
//! At that size a shadow, a bar, a flash or the motion between two ticks can't be made out, so each is one quad, and
//! nothing is remembered of it.

use crate::{
    Atlas, DrawList,
    looks::{self, look},
};
use defs::Look;
use sim::{Entity, World};
use space::{Found, Vec2};

/// The largest radius of a speck, in window pixels.
const SMALL: f32 = 1.5;
/// Fewer than this are drawn in full, however small.
const MANY: usize = 4096;

#[derive(Debug, Default)]
pub(crate) struct Specks {
    found: Vec<Found>,
    /// Places and radii by slot, which is the order that entities lie in.
    by_slot: Vec<Option<(Vec2, f32)>>,
}

impl Specks {
    /// Keeps `body` if it is small enough at `scale`, and returns whether it did.
    #[inline]
    pub fn offer(&mut self, body: Found, scale: f32) -> bool {
        let small = body.radius * scale < SMALL;
        if small {
            self.found.push(body);
        }
        small
    }

    /// Ends a round of offers. If too few were kept, their slots go to `in_full`.
    pub fn settle(&mut self, in_full: &mut Vec<u32>) {
        self.by_slot.clear();
        if self.found.len() < MANY {
            return in_full.extend(self.found.drain(..).map(|body| body.id));
        }
        self.by_slot.resize(self.found.iter().map(|body| body.id as usize + 1).max().unwrap_or(0), None);
        self.found.drain(..).for_each(|body| self.by_slot[body.id as usize] = Some((body.at, body.radius)));
    }

    pub fn draw(
        &self,
        list: &mut DrawList,
        atlas: &mut Atlas,
        world: &World,
        shows: impl Fn(&Entity, &Look, Vec2) -> bool,
    ) {
        for (slot, speck) in (0..).zip(&self.by_slot) {
            if let Some((at, radius)) = *speck
                && let Some((_, entity)) = world.in_slot(slot)
                && let Some(look) = look(&world.content, looks::worn(entity)).filter(|look| shows(entity, look, at))
            {
                looks::speck(look, atlas, &world.content, at, radius).into_iter().for_each(|quad| list.push(quad));
            }
        }
    }
}
