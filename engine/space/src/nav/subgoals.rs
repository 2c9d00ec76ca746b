//! The reduced graph that A* searches: a simple subgoal graph (Uras, Koenig and Hernández, 2013).
//!
//! A shortest path need only turn beside the outer corners of walls, so those cells are the only nodes. Nodes and edges
//! are worked out when a search first needs them, and a changed tile discards only the edges that it could affect.

use super::grid::{Area, MOVES, NavGrid};
use crate::tiles::BitGrid;
use glam::{IVec2, Vec2Swizzles};

/// The costs of moves. Their ratio is within 1e-7 of the square root of two.
const STRAIGHT_COST: u32 = 2378;
const DIAGONAL_COST: u32 = 3363;

const NO_NODE: u32 = u32::MAX;

/// The cost of a path that meets no wall.
#[inline]
pub fn octile(a: IVec2, b: IVec2) -> u32 {
    let gap = (a - b).abs().as_uvec2();
    gap.min_element() * (DIAGONAL_COST - STRAIGHT_COST) + gap.max_element() * STRAIGHT_COST
}

/// A way to a node that is clear both as a straight line and by any shortest mix of moves.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: u32,
    pub cost: u32,
}

#[derive(Debug)]
pub struct Subgoals {
    /// The cells that end a ray, which are the blocked cells and the nodes. The second copy is transposed.
    stops: [BitGrid; 2],
    /// The node in each cell, or [`NO_NODE`].
    node_at: Vec<u32>,
    /// The cell of each node. Nodes are numbered in the order that they are met, so no result may depend on the
    /// numbers.
    pub cells: Vec<IVec2>,
    /// The edges of each node, if they have been worked out.
    edges: Vec<Option<Box<[Edge]>>>,
    /// For each node, the cells that were looked at to find its edges.
    scanned: Vec<Area>,
}

impl Subgoals {
    pub fn new(grid: &NavGrid) -> Self {
        let stops = [BitGrid::new(grid.size), BitGrid::new(grid.size.yx())];
        let node_at = vec![NO_NODE; grid.size.element_product() as usize];
        let mut graph = Self { stops, node_at, cells: Vec::new(), edges: Vec::new(), scanned: Vec::new() };
        graph.repair(grid, grid.whole());
        graph
    }

    /// Updates the graph after the moves in `area` have changed.
    pub fn repair(&mut self, grid: &NavGrid, area: Area) {
        for cell in area.cells() {
            let moves = grid.moves(cell);
            // A cell is beside an outer corner if a diagonal move is barred while the moves on both sides of it are
            // not.
            let corners = moves.rotate_left(1) & moves.rotate_right(1) & !moves & 0b1010_1010;
            let stop = corners != 0 || !grid.is_free(cell);
            self.stops[0].set(cell, stop);
            self.stops[1].set(cell.yx(), stop);
        }
        for (edges, scanned) in self.edges.iter_mut().zip(&self.scanned) {
            if scanned.meets(area) {
                *edges = None;
            }
        }
    }

    /// Works out a node's edges if they are not known. That may add nodes.
    #[inline]
    pub fn explore(&mut self, grid: &NavGrid, node: u32) {
        if self.edges[node as usize].is_none() {
            let mut edges = Vec::with_capacity(8);
            self.scanned[node as usize] = self.scan(grid, self.cells[node as usize], &mut edges);
            self.edges[node as usize] = Some(edges.into());
        }
    }

    /// The edges of a node that has been explored.
    #[inline]
    pub fn edges(&self, node: u32) -> &[Edge] {
        self.edges[node as usize].as_deref().unwrap_or_default()
    }

    /// Fills `edges` with the ways from any free cell into the graph.
    pub fn link(&mut self, grid: &NavGrid, cell: IVec2, edges: &mut Vec<Edge>) {
        edges.clear();
        if self.stops[0].get(cell) {
            edges.push(Edge { to: self.node(grid, cell), cost: 0 });
        } else {
            self.scan(grid, cell, edges);
        }
    }

    fn node(&mut self, grid: &NavGrid, cell: IVec2) -> u32 {
        let node = &mut self.node_at[grid.index(cell)];
        if *node == NO_NODE {
            *node = self.cells.len() as u32;
            self.cells.push(cell);
            self.edges.push(None);
            self.scanned.push(Area { low: cell, high: cell });
        }
        *node
    }

    /// Adds the nodes that `from` reaches at octile cost with no other in the way, and returns the area looked at.
    fn scan(&mut self, grid: &NavGrid, from: IVec2, edges: &mut Vec<Edge>) -> Area {
        let mut area = Area { low: from, high: from };
        // Casts a ray, and adds an edge if it ends at a node within `limit`. Returns how far it went, up to `limit`.
        let mut ray = |at: IVec2, direction: usize, limit: i32| {
            let clear = self.clear_run(grid, at, direction).min(limit);
            let last = at + MOVES[direction] * clear;
            let end = at + MOVES[direction] * (clear + 1);
            area = Area { low: area.low.min(end), high: area.high.max(end) };
            if clear < limit && grid.allows(last, direction) {
                edges.push(Edge { to: self.node(grid, end), cost: octile(from, end) });
            }
            clear
        };
        let reach: [i32; 8] = std::array::from_fn(|direction| ray(from, direction, i32::MAX));
        for diagonal in [1, 3, 5, 7] {
            for straight in [diagonal - 1, (diagonal + 1) % 8] {
                let mut limit = reach[straight];
                for steps in 1..=reach[diagonal] {
                    if limit == 0 {
                        break;
                    }
                    limit = ray(from + MOVES[diagonal] * steps, straight, limit);
                }
            }
        }
        area
    }

    /// How many moves can be made in one direction before a wall or a node.
    #[inline]
    fn clear_run(&self, grid: &NavGrid, from: IVec2, direction: usize) -> i32 {
        match direction {
            0 => self.stops[0].clear_after(from),
            2 => self.stops[1].clear_after(from.yx()),
            4 => self.stops[0].clear_before(from),
            6 => self.stops[1].clear_before(from.yx()),
            _ => {
                let cells = (0..).map(|steps| from + MOVES[direction] * steps);
                cells.take_while(|&at| grid.allows(at, direction) && !self.stops[0].get(at + MOVES[direction])).count()
                    as i32
            }
        }
    }
}
