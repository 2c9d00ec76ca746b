//! One search that leads a whole crowd to the nearest of its targets.

mod state;

pub use state::FlowFieldState;

use super::flood::{Flood, Reach};
use super::lattice::{Lattice, MOVES, move_along};
use crate::Tiles;
use glam::{IVec2, U16Vec2, Vec2};
use std::{hint::select_unpredictable, sync::Arc};

/// The most cells that one update visits. A larger map takes several.
const MOST_CELLS: usize = 8192;

/// A search that only follows its targets is spread over this many updates, of at least this many cells.
const SPREAD: usize = 24;
const FEWEST_CELLS: usize = 512;

/// The share of shortest paths to the target, out of 255, that must be open for the way to count as clear.
const CLEAR: u8 = 160;

/// For every cell, where a body of one width should steer to reach the target that is nearest by path.
///
/// A new search overwrites the last in place, from the targets outward. Cells that it has not reached still lead to
/// where the targets lately were, which it has reached. That makes this state, and not a cache: snapshot it.
#[derive(Clone, Debug)]
pub struct FlowField {
    field: Arc<Field>,
    /// The keys and latest positions of the targets that the current search began with, then those of the one before.
    targets: [Vec<(u64, Vec2)>; 2],
}

#[derive(Clone, Debug)]
struct Field {
    lattice: Lattice,
    flood: Flood,
    /// The cells that the current search began from.
    sources: Vec<IVec2>,
    wall_stamp: u64,
    /// How many cells each update of the current search visits.
    pace: usize,
    signs: Vec<Sign>,
}

/// What one cell tells a body.
#[derive(Clone, Copy, Debug, Default)]
struct Sign {
    /// The search that wrote it. Zero is none.
    round: u32,
    target: u32,
    /// Where the path from here next turns.
    turn: U16Vec2,
    /// The share of shortest paths to the target that are open, out of 255.
    sight: u8,
    straight: bool,
}

impl FlowField {
    /// A field with no targets, for bodies of one [`Tiles::width_of`].
    pub fn new(tiles: &Tiles, width: i32) -> Self {
        let lattice = Lattice::new(tiles, width);
        let signs = vec![Sign::default(); lattice.size.element_product() as usize];
        let wall_stamp = tiles.wall_stamp();
        let field = Field { lattice, flood: Flood::default(), sources: Vec::new(), wall_stamp, pace: 0, signs };
        Self { field: Arc::new(field), targets: Default::default() }
    }

    /// The width in tiles of the bodies that it leads.
    pub fn width(&self) -> i32 {
        self.field.lattice.width
    }

    /// Follows the targets and the tiles. Call it once a tick, with the targets sorted by a key
    /// that each keeps from one tick to the next.
    pub fn update(&mut self, tiles: &Tiles, targets: &[(u64, Vec2)]) {
        if !self.field.lattice.suits(tiles) {
            *self = Self::new(tiles, self.width());
        }
        for (key, at) in self.targets.iter_mut().flatten() {
            if let Ok(found) = targets.binary_search_by_key(key, |target| target.0) {
                *at = targets[found].1;
            }
        }
        if self.field.flood.is_done() {
            let walls_changed = self.field.wall_stamp != tiles.wall_stamp();
            if walls_changed {
                let field = Arc::make_mut(&mut self.field);
                field.lattice.follow(tiles);
                field.wall_stamp = tiles.wall_stamp();
            }
            let lattice = &self.field.lattice;
            let placed = targets.iter().map_while(|&target| Some((target, lattice.stand_in(tiles, target.1, 0.0)?)));
            let (targets, sources): (Vec<_>, Vec<_>) = placed.unzip();
            if !walls_changed && sources == self.field.sources && targets == self.targets[0] {
                return;
            }
            self.targets = [targets, std::mem::take(&mut self.targets[0])];
            let field = Arc::make_mut(&mut self.field);
            let hurry = walls_changed || field.sources.len() != sources.len();
            field.pace = if hurry { MOST_CELLS } else { (field.signs.len() / SPREAD).clamp(FEWEST_CELLS, MOST_CELLS) };
            field.flood.begin(&field.lattice, &sources);
            field.sources = sources;
        }
        Arc::make_mut(&mut self.field).advance();
    }

    /// The point to steer at: the target itself if the way is clear, or else the next turn. `None` where no path
    /// to a target is known.
    #[inline(always)]
    pub fn aim(&self, at: Vec2) -> Option<Vec2> {
        let lattice = &self.field.lattice;
        let place = lattice.locate(at);
        let Some((sign, targets)) = self.sign(lattice.nearest(place)) else { return self.rescue(place) };
        let turn = lattice.position(sign.turn.as_ivec2());
        Some(select_unpredictable(sign.straight, targets[sign.target as usize].1, turn))
    }

    /// A round body can come closer to a corner than the square that stands for it. This leads it back.
    #[cold]
    fn rescue(&self, place: Vec2) -> Option<Vec2> {
        let lattice = Some(&self.field.lattice).filter(|lattice| lattice.width > 1)?;
        let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| lattice.nearest(place + step - 0.5));
        around.into_iter().find(|&cell| self.sign(cell).is_some()).map(|cell| lattice.position(cell))
    }

    /// A cell's sign if it is in date, with the targets that it refers to.
    #[inline(always)]
    fn sign(&self, cell: IVec2) -> Option<(Sign, &[(u64, Vec2)])> {
        let Field { lattice, flood, signs, .. } = &*self.field;
        let sign = *signs.get(lattice.index(cell)).filter(|sign| sign.round > 0)?;
        let age = flood.round - sign.round;
        (age <= u32::from(!flood.is_done())).then(|| (sign, &self.targets[age as usize][..]))
    }
}

impl Field {
    fn advance(&mut self) {
        for _ in 0..self.pace {
            let Some((cell, reach)) = self.flood.next(&self.lattice) else { return };
            self.flood.spread(&self.lattice, cell, reach);
            self.signs[self.lattice.index(cell)] = self.sign_for(cell, reach);
        }
    }

    fn sign_for(&self, cell: IVec2, reach: Reach) -> Sign {
        let sign = Sign { round: self.flood.round, target: reach.source, ..Sign::default() };
        if reach.cost == 0 {
            return Sign { sight: u8::MAX, straight: true, turn: cell.as_u16vec2(), ..sign };
        }
        let back = -MOVES[usize::from(reach.way)];
        let parent = cell + back;
        let onward = self.signs[self.lattice.index(parent)].turn;
        let turn = if (onward.as_ivec2() - parent).signum() == back { onward } else { parent.as_u16vec2() };

        // The straight line to the target leaves between two moves, so sight here is a blend of sight there.
        let offset = self.sources[reach.source as usize] - cell;
        let (long, short) = (offset.abs().max_element(), offset.abs().min_element());
        let along = if offset.x.abs() == long { offset.with_y(0) } else { offset.with_x(0) };
        let sight_by = |offset: IVec2| {
            let way = move_along(offset);
            let next = self.lattice.allows(cell, way).then(|| self.signs[self.lattice.index(cell + MOVES[way])])?;
            Some(if (next.round, next.target) == (sign.round, sign.target) { i32::from(next.sight) } else { 0 })
        };
        let (straight, diagonal) = (sight_by(along), sight_by(offset));
        let sight = ((straight.unwrap_or(0) * (long - short) + diagonal.unwrap_or(0) * short + long / 2) / long) as u8;
        Sign { turn, sight, straight: sight >= CLEAR && diagonal.is_some(), ..sign }
    }
}
