//! The fog of war: which cells of the map each seat has seen. Only the map widget reads it.

use crate::World;
use defs::Stat;
use serde::{Deserialize, Serialize};
use space::{IVec2, Tiles, Vec2, ivec2};
use std::collections::{BTreeMap, BTreeSet};

/// The farthest that a seat explores, in cells, however far it sees.
const MAX_REACH: f32 = 64.0;
/// A seat that stays in its cell looks round again after this many ticks, in case a door has opened.
const LOOK_AGAIN: u32 = 30;
/// The fewest ticks between two looks.
const LOOK_EVERY: u32 = 5;
/// The side of a block of cells, which has a bit for each in one `u64`.
const BLOCK: i32 = 8;

/// The cells that one seat has seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explored {
    /// A bit for each cell, by the key of its block.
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

    /// The key of the block that holds `cell`, and its bit there. A cell that is off the map is in no real block.
    #[inline]
    fn place(cell: IVec2) -> (u32, u64) {
        let side = BLOCK as u32;
        let [x, y] = cell.as_uvec2().to_array();
        let key = (y / side).min(0xffff) << 16 | (x / side).min(0xffff);
        (key, 1 << (y % side * side + x % side))
    }

    fn insert(&mut self, cell: IVec2) {
        let (block, bit) = Self::place(cell);
        *self.blocks.entry(block).or_default() |= bit;
    }

    /// Adds the ground whose middle can be seen from `eye` within `reach`, and the walls beside it.
    ///
    /// It spreads from the eye's block, and stops at blocks of which nothing is known. So a look costs little
    /// in a maze, however far the eye could see.
    fn look(&mut self, tiles: &Tiles, eye: Vec2, reach: f32) {
        let low = tiles.cell_at(eye - reach).max(IVec2::ZERO);
        let high = tiles.cell_at(eye + reach).min(tiles.size() - 1);
        if low.cmpgt(high).any() {
            return;
        }
        let is_in_sight = |cell: IVec2| {
            let middle = tiles.centre(cell);
            middle.distance(eye) <= reach && tiles.sees(eye, middle)
        };

        let start = tiles.cell_at(eye).clamp(low, high) / BLOCK;
        let mut reached = BTreeSet::from([start.to_array()]);
        let mut waiting = vec![start];
        let mut walls = Vec::new();
        while let Some(block) = waiting.pop() {
            let corner = block * BLOCK;
            let (key, _) = Self::place(corner);
            let known = self.blocks.get(&key).copied().unwrap_or(0);
            let cells = between(corner.max(low), (corner + BLOCK - 1).min(high));
            for cell in cells.filter(|&cell| known & Self::place(cell).1 == 0) {
                if tiles.get(cell).opaque {
                    walls.push(cell);
                } else if is_in_sight(cell) {
                    self.insert(cell);
                }
            }
            if block == start || self.blocks.contains_key(&key) {
                let around = between((block - 1).max(low / BLOCK), (block + 1).min(high / BLOCK));
                waiting.extend(around.filter(|next| reached.insert(next.to_array())));
            }
        }

        for wall in walls {
            let shows_it = |near: IVec2| !tiles.get(near).opaque && self.contains(near) && is_in_sight(near);
            if between(wall - 1, wall + 1).any(shows_it) {
                self.insert(wall);
            }
        }
    }
}

/// The points of a grid from `low` to `high`, row by row.
fn between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec2(x, y)))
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
