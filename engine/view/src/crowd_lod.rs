//! The lowest level of detail, for a crowd seen from so far off that each body is a pixel or two.
//!
//! At that size a shadow, a bar, a flash or the motion between two ticks can't be made out, so each body is one quad,
//! and is not tracked from tick to tick.

use crate::{Atlas, DrawList, looks};
use defs::Look;
use sim::{Entity, World};
use space::{Found, Vec2};

/// A body is drawn as one quad if its radius is less than this many window pixels.
const MAX_RADIUS: f32 = 1.5;
/// If there are fewer small bodies than this, all are drawn in full.
const MIN_BODIES: usize = 4096;

/// The bodies that are drawn as one quad each.
#[derive(Debug, Default)]
pub(crate) struct CrowdLod {
    /// The small bodies that have been offered in this tick.
    found: Vec<Found>,
    /// The position and radius of each, indexed by slot so that drawing reads entities in the order of memory.
    by_slot: Vec<Option<(Vec2, f32)>>,
}

impl CrowdLod {
    /// Keeps `body` if it is small enough at `scale`, and returns whether it did.
    #[inline]
    pub fn offer(&mut self, body: Found, scale: f32) -> bool {
        let small = body.radius * scale < MAX_RADIUS;
        if small {
            self.found.push(body);
        }
        small
    }

    /// Ends this tick's offers. If too few bodies were kept, their slots are added to `in_full` instead.
    pub fn settle(&mut self, in_full: &mut Vec<u32>) {
        self.by_slot.clear();
        if self.found.len() < MIN_BODIES {
            in_full.extend(self.found.drain(..).map(|body| body.id));
            return;
        }
        let slots = self.found.iter().map(|body| body.id as usize + 1).max().unwrap_or(0);
        self.by_slot.resize(slots, None);
        for body in self.found.drain(..) {
            self.by_slot[body.id as usize] = Some((body.at, body.radius));
        }
    }

    pub fn draw(
        &self,
        list: &mut DrawList,
        atlas: &mut Atlas,
        world: &World,
        shows: impl Fn(&Entity, &Look, Vec2) -> bool,
    ) {
        for (slot, body) in (0..).zip(&self.by_slot) {
            if let Some((at, radius)) = *body
                && let Some((_, entity)) = world.in_slot(slot)
                && let Some(look) = world.content[looks::look_def(entity)].look()
                && shows(entity, look, at)
                && let Some(quad) = looks::lod_quad(look, atlas, &world.content, at, radius)
            {
                list.push(quad);
            }
        }
    }
}
