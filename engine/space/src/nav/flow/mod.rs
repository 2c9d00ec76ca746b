//! One search that leads a whole crowd to the nearest of its targets.

mod state;

pub use state::FlowFieldState;

use super::flood::{Arrival, Flood, FloodCell, Sense};
use super::grid::{MOVES, NavGrid, direction_of};
use super::terrain::{Link, Terrain};
use crate::Tiles;
use glam::{IVec2, U16Vec2, Vec2};
use std::{hint::select_unpredictable, sync::Arc};

/// The most cells that one update visits. A larger map takes several.
const MAX_CELLS_PER_UPDATE: usize = 8192;

/// A search that starts only because a target moved is spread over this many updates, within these limits on cells.
const UPDATES_PER_SEARCH: usize = 24;
const MIN_CELLS_PER_UPDATE: usize = 512;

/// A body steers straight at its target if at least this share of the shortest paths to it is open, out of 255.
const MIN_VISIBILITY: u8 = 160;

/// A body that must step into the next cell steers at the point this far along the way to its middle.
const JUST_ACROSS: f32 = 0.6;

/// A body on dear ground turns back if it is this share of a tile past the middle, towards an escape.
const NEAR_EDGE: f32 = 0.2;

/// For every cell, where a body of one width should steer to reach the target that is cheapest to reach.
///
/// A new search overwrites the last in place, from the targets outward. Cells that it has not reached yet still lead to
/// where the targets were before. A field therefore depends on its history, and must be saved rather than recomputed.
#[derive(Clone, Debug)]
pub struct FlowField {
    field: Arc<Field>,
    /// The key and latest position of each target: first for the current search, then for the one before.
    targets: [Vec<(u64, Vec2)>; 2],
}

#[derive(Clone, Debug)]
struct Field {
    grid: NavGrid,
    flood: Flood,
    /// How many searches have begun.
    generation: u32,
    /// The cells that the current search began from.
    sources: Vec<IVec2>,
    /// The fingerprint of the terrain when it began.
    fingerprint: u64,
    /// The tiles and the links as they were then, for as long as it goes on.
    searched: Option<(Tiles, Vec<Link>)>,
    /// How many cells each update of the current search visits.
    cells_per_update: usize,
    signposts: Vec<Signpost>,
}

/// Where a body in one cell should steer.
#[derive(Clone, Copy, Debug, Default)]
struct Signpost {
    /// The number of the search that wrote it, or zero if none has.
    generation: u32,
    /// The index of the nearest of that search's targets.
    target: u32,
    /// Where the path from here next turns.
    turn: U16Vec2,
    /// The share of shortest paths to the target that are open, out of 255.
    visibility: u8,
    way: Way,
    /// For a step, a bit for each straight move that leads to cheaper ground with less of the way left.
    escapes: u8,
}

/// What a body does about its signpost's `turn`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Way {
    /// It steers at the turn.
    #[default]
    Turn,
    /// It steers at the target itself.
    Straight,
    /// The turn is the next cell, and it steers at the way in, so as not to stray onto dearer ground.
    Step,
    /// It takes the link that leads to the turn.
    Link,
}

impl Signpost {
    /// Where a path turns that comes to this signpost's `cell` by `step`.
    #[inline]
    fn turn_after(self, cell: IVec2, step: IVec2) -> U16Vec2 {
        let carries_on =
            matches!(self.way, Way::Turn | Way::Straight) && (self.turn.as_ivec2() - cell).signum() == step;
        if carries_on { self.turn } else { cell.as_u16vec2() }
    }
}

impl FlowField {
    /// A field with no targets, for bodies of one [`Tiles::width_of`]. The tiles and the links of its terrain may change, but not
    /// their number, their size or the costs.
    pub fn new(terrain: Terrain, width: i32) -> Self {
        let grid = NavGrid::new(terrain, width);
        let field = Field {
            signposts: vec![Signpost::default(); grid.size.element_product() as usize],
            grid,
            flood: Flood::default(),
            generation: 0,
            sources: Vec::new(),
            fingerprint: terrain.fingerprint(),
            searched: None,
            cells_per_update: 0,
        };
        Self { field: Arc::new(field), targets: Default::default() }
    }

    /// The width in tiles of the bodies that it leads.
    pub fn width(&self) -> i32 {
        self.field.grid.width
    }

    /// Follows the targets and the terrain. Call it once a tick, with the targets sorted by a key
    /// that each keeps from one tick to the next.
    pub fn update(&mut self, terrain: Terrain, targets: &[(u64, Vec2)]) {
        for (key, at) in self.targets.iter_mut().flatten() {
            if let Ok(found) = targets.binary_search_by_key(key, |target| target.0) {
                *at = targets[found].1;
            }
        }
        if self.field.flood.is_done() {
            self.restart_if_stale(terrain, targets);
        }
        // A finished field is left alone, so that it goes on sharing memory with its clones.
        if !self.field.flood.is_done() {
            Arc::make_mut(&mut self.field).advance();
        }
    }

    /// Begins a new search if the terrain, the targets or their cells have changed since the last one began.
    fn restart_if_stale(&mut self, terrain: Terrain, targets: &[(u64, Vec2)]) {
        let tiles = terrain.tiles;
        let fingerprint = terrain.fingerprint();
        let terrain_changed = self.field.fingerprint != fingerprint;
        // A restored field has the grid of the terrain as it then was, whatever its fingerprint.
        if terrain_changed || !self.field.grid.is_current(terrain) {
            let field = Arc::make_mut(&mut self.field);
            field.grid.sync(terrain);
            field.fingerprint = fingerprint;
        }
        // If one target has no free cell then the map has none, and the search has no targets.
        let grid = &self.field.grid;
        let sources: Vec<_> = targets.iter().map_while(|&(_, at)| grid.nearest_free_cell(tiles, at, 0.0)).collect();
        let targets = &targets[..sources.len()];
        if !terrain_changed && sources == self.field.sources && targets == self.targets[0] {
            return;
        }
        self.targets = [targets.to_vec(), std::mem::take(&mut self.targets[0])];
        let field = Arc::make_mut(&mut self.field);
        let is_urgent = terrain_changed || field.sources.len() != sources.len();
        field.cells_per_update = if is_urgent {
            MAX_CELLS_PER_UPDATE
        } else {
            (field.signposts.len() / UPDATES_PER_SEARCH).clamp(MIN_CELLS_PER_UPDATE, MAX_CELLS_PER_UPDATE)
        };
        field.flood.begin(&field.grid, &sources);
        field.generation += 1;
        field.sources = sources;
        field.searched = (!field.flood.is_done()).then(|| (tiles.clone(), terrain.links.to_vec()));
    }

    /// The point to steer at: the target itself if the way is clear, or else the next turn. `None` where no path
    /// to a target is known.
    #[inline(always)]
    pub fn aim(&self, at: Vec2) -> Option<Vec2> {
        let grid = &self.field.grid;
        let place = grid.locate(at);
        let cell = grid.nearest(place);
        let Some((signpost, targets)) = self.signpost(cell) else { return self.aim_from_corner(place) };
        let turn = grid.position(signpost.turn.as_ivec2());
        if matches!(signpost.way, Way::Step | Way::Link) {
            return Some(self.aim_carefully(at, cell, signpost));
        }
        Some(select_unpredictable(signpost.way == Way::Straight, targets[signpost.target as usize].1, turn))
    }

    /// The point to steer at for a step or a link.
    fn aim_carefully(&self, at: Vec2, cell: IVec2, signpost: Signpost) -> Vec2 {
        let grid = &self.field.grid;
        let middle = grid.position(cell);
        if signpost.way == Way::Link {
            return middle;
        }
        let offset = (at - middle) / grid.side;
        let escapes = (0..MOVES.len()).filter(|direction| signpost.escapes >> direction & 1 == 1);
        let sides = escapes.map(|direction| MOVES[direction].as_vec2()).filter(|side| offset.dot(*side) > NEAR_EDGE);
        if let Some(side) = sides.max_by(|a, b| offset.dot(*a).total_cmp(&offset.dot(*b))) {
            return at + side * grid.side / 2.0;
        }
        // A body that is off the line of the step first makes for that, inside its own cell.
        let step = (signpost.turn.as_ivec2() - cell).as_vec2();
        let aside = offset.perp_dot(step).abs();
        middle + step * grid.side * (JUST_ACROSS - aside).max(0.0)
    }

    /// Where a body at `at` comes out, if its way leads through `link` from where it stands.
    pub fn exit_by(&self, link: &Link, at: Vec2) -> Option<Vec2> {
        let grid = &self.field.grid;
        let cell = grid.nearest(grid.locate(at));
        let exit = self.signpost(cell).filter(|(signpost, _)| signpost.way == Way::Link)?.0.turn.as_ivec2();
        let is_here = (at - grid.position(cell)).abs().max_element() <= grid.side;
        (is_here && grid.covers(cell, link.from) && grid.covers(exit, link.to)).then(|| grid.position(exit))
    }

    /// A wide, round body can get closer to a corner than its square can, and so stand on a cell that is not free. This
    /// returns the centre of a neighbouring cell that has a signpost.
    #[cold]
    fn aim_from_corner(&self, place: Vec2) -> Option<Vec2> {
        let grid = &self.field.grid;
        if grid.width <= 1 {
            return None;
        }
        let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| grid.nearest(place + step - 0.5));
        around.into_iter().find(|&cell| self.signpost(cell).is_some()).map(|cell| grid.position(cell))
    }

    /// A cell's signpost and the targets that it refers to. One from the previous search counts until the current ends.
    #[inline(always)]
    fn signpost(&self, cell: IVec2) -> Option<(Signpost, &[(u64, Vec2)])> {
        let Field { grid, flood, generation, signposts, .. } = &*self.field;
        let signpost = *signposts.get(grid.index(cell)).filter(|signpost| signpost.generation > 0)?;
        let age = generation - signpost.generation;
        (age <= u32::from(!flood.is_done())).then(|| (signpost, &self.targets[age as usize][..]))
    }
}

impl Field {
    fn advance(&mut self) {
        for _ in 0..self.cells_per_update {
            let Some((cell, visit)) = self.flood.next(&self.grid) else { break };
            self.flood.expand(&self.grid, cell, visit, Sense::Inward);
            self.signposts[self.grid.index(cell)] = self.make_signpost(cell, visit);
        }
        if self.flood.is_done() {
            self.searched = None;
        }
    }

    #[inline]
    fn make_signpost(&self, cell: IVec2, visit: FloodCell) -> Signpost {
        let grid = &self.grid;
        let signpost = |way, turn: IVec2, visibility| Signpost {
            generation: self.generation,
            target: visit.source,
            turn: turn.as_u16vec2(),
            visibility,
            way,
            escapes: 0,
        };
        let back = match visit.arrival() {
            Arrival::Source => return signpost(Way::Straight, cell, u8::MAX),
            Arrival::Move(direction) => -MOVES[usize::from(direction)],
            Arrival::Link(link) => {
                let jump = grid.jumps_from(cell).find(|jump| jump.link == usize::from(link));
                return signpost(Way::Link, jump.map_or(cell, |jump| jump.to), 0);
            }
        };
        let parent = cell + back;
        let (visibility, is_clear) = self.visibility(cell, visit);
        if grid.has_weights()
            && let Some((next, escapes)) = self.careful_step(cell, parent)
        {
            return Signpost { escapes, ..signpost(Way::Step, next, visibility) };
        }
        let turn = self.signposts[grid.index(parent)].turn_after(parent, back).as_ivec2();
        let goes_straight = is_clear && visibility >= MIN_VISIBILITY && !grid.borders_other_weight(cell);
        signpost(if goes_straight { Way::Straight } else { Way::Turn }, turn, visibility)
    }

    /// If a body on its way from `cell` to `parent` could stray onto dear ground, or may have: the cell to step to, and the
    /// escapes.
    fn careful_step(&self, cell: IVec2, parent: IVec2) -> Option<(IVec2, u8)> {
        let grid = &self.grid;
        let is_escape = |&direction: &usize| {
            let next = cell + MOVES[direction];
            grid.allows(cell, direction)
                && grid.weight(next) < grid.weight(cell)
                && self.signposts[grid.index(next)].generation == self.generation
        };
        let escapes = [0, 2, 4, 6].into_iter().filter(is_escape).map(|direction| 1 << direction).sum();
        if parent.x != cell.x && parent.y != cell.y {
            let [(side, _), (_, is_brushed)] = grid.beside_diagonal(cell, parent);
            if is_brushed {
                let can_go_round = grid.weight(side) <= grid.weight(cell).min(grid.weight(parent));
                return Some((if can_go_round { side } else { parent }, escapes));
            }
        }
        (escapes != 0).then_some((parent, escapes))
    }

    /// The visibility of a cell's target, and whether the move that points most nearly at it is allowed.
    #[inline]
    fn visibility(&self, cell: IVec2, visit: FloodCell) -> (u8, bool) {
        let source = self.sources[visit.source as usize];
        let offset = source - cell;
        let weight = self.grid.weight(cell);
        if offset == IVec2::ZERO || weight != self.grid.weight(source) || visit.cost != 2 * weight.half_walk(offset) {
            return (0, false);
        }
        // The straight line to the target lies between a straight move and a diagonal one. Visibility here is a
        // weighted mean of the visibility in the two cells that those moves lead to.
        let long = offset.abs().max_element();
        let short = offset.abs().min_element();
        let along = if offset.x.abs() == long { offset.with_y(0) } else { offset.with_x(0) };
        let visibility_towards = |offset: IVec2| {
            let direction = direction_of(offset);
            if !self.grid.allows(cell, direction) {
                return None;
            }
            let next = self.signposts[self.grid.index(cell + MOVES[direction])];
            let same_target = next.generation == self.generation && next.target == visit.source;
            Some(if same_target { i32::from(next.visibility) } else { 0 })
        };
        let straight = visibility_towards(along);
        let diagonal = visibility_towards(offset);
        let visibility =
            ((straight.unwrap_or(0) * (long - short) + diagonal.unwrap_or(0) * short + long / 2) / long) as u8;
        (visibility, diagonal.is_some())
    }
}
