//! The fog of war: which cells of the map each seat has seen. Only the map widget reads it.

use crate::World;
use defs::Stat;
use serde::{Deserialize, Serialize};
use space::{IVec2, Tiles, Vec2, ivec2};
use std::collections::BTreeMap;

/// The farthest that a seat explores, in cells, however far it sees.
const MAX_REACH: f32 = 64.0;
/// A seat that stays in its cell looks round again after this many ticks, in case a door has opened.
const LOOK_AGAIN: u32 = 30;
/// The fewest ticks between two looks.
const LOOK_EVERY: u32 = 5;

/// The cells that one seat has seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explored {
    /// A bit for each cell, in blocks of eight by eight.
    blocks: BTreeMap<u32, u64>,
    /// The cell from which it last looked round.
    looked_from: Option<IVec2>,
}

impl Explored {
    /// Whether the seat has seen `cell`.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        let (block, bit) = Self::place(cell);
        self.blocks.get(&block).is_some_and(|bits| bits & bit != 0)
    }

    fn place(cell: IVec2) -> (u32, u64) {
        let cell = cell.as_uvec2();
        ((cell.y / 8).min(0xffff) << 16 | (cell.x / 8).min(0xffff), 1 << (cell.y % 8 * 8 + cell.x % 8))
    }

    fn insert(&mut self, cell: IVec2) {
        let (block, bit) = Self::place(cell);
        *self.blocks.entry(block).or_default() |= bit;
    }

    /// Adds the ground whose middle can be seen from `eye` within `reach`, and the walls beside it.
    fn look(&mut self, tiles: &Tiles, eye: Vec2, reach: f32) {
        let on_map = |low: IVec2, high: IVec2| {
            let (low, high) = (low.max(IVec2::ZERO), high.min(tiles.size() - 1));
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec2(x, y)))
        };
        for cell in on_map(tiles.cell_at(eye - reach), tiles.cell_at(eye + reach)) {
            let middle = tiles.centre(cell);
            let is_new_ground = !tiles.get(cell).opaque && middle.distance(eye) <= reach && !self.contains(cell);
            if is_new_ground && tiles.sees(eye, middle) {
                self.insert(cell);
                for wall in on_map(cell - 1, cell + 1).filter(|&near| tiles.get(near).opaque) {
                    self.insert(wall);
                }
            }
        }
    }
}

impl World {
    /// What `seat` has seen of the map. It is `None` in a mode that has no fog of war.
    pub fn explored(&self, seat: u32) -> Option<&Explored> {
        static NOTHING: Explored = Explored { blocks: BTreeMap::new(), looked_from: None };
        self.rules().has_fog_of_war().then(|| self.explored.get(&seat).unwrap_or(&NOTHING))
    }

    /// Lets each seat's entity look round.
    pub(crate) fn explore(&mut self) {
        if !self.tick.is_multiple_of(LOOK_EVERY) || !self.rules().has_fog_of_war() {
            return;
        }
        for number in 0..self.seats.len() as u32 {
            let Some(id) = self.seats[number as usize].entity() else { continue };
            let Some((entity, eye)) = self.entity(id).zip(self.position(id)) else { continue };
            let tiles = self.map.tiles();
            let reach = self.stat_f32(entity, Stat::SIGHT).min(MAX_REACH * tiles.side());
            let explored = self.explored.entry(number).or_default();
            let cell = Some(tiles.cell_at(eye));
            if explored.looked_from != cell || self.tick.is_multiple_of(LOOK_AGAIN) {
                explored.looked_from = cell;
                explored.look(tiles, eye, reach);
            }
        }
    }
}
