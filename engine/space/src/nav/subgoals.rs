//! The reduced graph that A* searches: a simple subgoal graph (Uras, Koenig and Hernández, 2013), with weights and links.
//!
//! A cheapest path need only turn beside the outer corner of a wall, where the weight of the ground changes, or at
//! the end of a link. Those cells are the only nodes, so the ground between two of them is all alike. Edges are worked
//! out when a search first needs them, and a changed tile discards only those that pass over it.

use super::grid::{Area, MOVES, NavGrid};
use super::weight::Weight;
use crate::tiles::{BitGrid, cells_between};
use glam::{IVec2, U16Vec2, Vec2Swizzles};

const NO_NODE: u32 = u32::MAX;
const UNEXPLORED: u32 = u32::MAX;

/// Nodes are numbered a square of this side at a time, so that neighbours lie near each other in memory.
const BLOCK_SIDE: i32 = 16;

/// For the same reason, the edges of this many consecutive nodes are worked out together.
const EXPLORED_TOGETHER: usize = 16;

/// Every cell that is heavier than this is a node. That keeps the cost of an edge within 32 bits.
const HEAVY: u32 = 128 * Weight::BARE.straight;

/// A jump to a node, or a way to it that is clear both as a straight line and by any shortest mix of moves.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: u32,
    pub cost: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    cell: U16Vec2,
    /// The index of its first edge, or [`UNEXPLORED`].
    first_edge: u32,
    /// How many edges leave it.
    exits: u16,
    /// How many edges it has in all. Those after the exits lead back along the jumps that reach it.
    edge_count: u16,
}

#[derive(Debug)]
pub struct Subgoals {
    /// The cells that end a ray, which are the blocked cells and the nodes. The second copy is transposed.
    stops: [BitGrid; 2],
    /// The node that each cell has or once had, or [`NO_NODE`].
    node_at: Vec<u32>,
    /// A node's number depends on the history of the map, so no result may depend on it.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// How many of those belong to no node any longer.
    discarded_edges: usize,
    /// The cells that are nodes now, and how many there are.
    is_node: BitGrid,
    node_count: usize,
}

/// The nodes that a change to the map has touched.
#[derive(Debug, Default)]
pub struct Touched {
    /// Those whose edges may differ, some of them more than once.
    pub changed: Vec<u32>,
    /// Those that were not nodes just before.
    pub added: Vec<u32>,
}

impl Subgoals {
    pub fn new(grid: &NavGrid) -> Self {
        let stops = [BitGrid::new(grid.size), BitGrid::new(grid.size.yx())];
        let node_at = vec![NO_NODE; grid.size.element_product() as usize];
        let mut graph = Self {
            stops,
            node_at,
            nodes: Vec::new(),
            edges: Vec::new(),
            discarded_edges: 0,
            is_node: BitGrid::new(grid.size),
            node_count: 0,
        };
        for block in cells_between(IVec2::ZERO, (grid.size - 1).div_euclid(IVec2::splat(BLOCK_SIDE))) {
            let low = block * BLOCK_SIDE;
            graph.find_nodes(grid, Area { low, high: (low + BLOCK_SIDE).min(grid.size) - 1 });
        }
        graph
    }

    /// Follows a `change` to the grid, which alters no move, weight or jump outside `areas`.
    pub fn follow_change(
        &mut self,
        grid: &mut NavGrid,
        areas: &[Area],
        touched: &mut Touched,
        change: impl FnOnce(&mut NavGrid),
    ) {
        let cells = || areas.iter().flat_map(|area| area.cells());
        self.discard_edges_over(grid, cells(), touched);
        let not_nodes: Vec<IVec2> = cells().filter(|&cell| self.node_in(grid, cell).is_none()).collect();
        change(grid);
        for &area in areas {
            self.find_nodes(grid, area);
        }
        touched.added.extend(not_nodes.into_iter().filter_map(|cell| self.node_in(grid, cell)));
        self.discard_edges_over(grid, cells(), touched);

        if self.discarded_edges > self.edges.len() / 2 + self.nodes.len() {
            self.edges.clear();
            self.discarded_edges = 0;
            for node in &mut self.nodes {
                node.first_edge = UNEXPLORED;
            }
        }
    }

    fn find_nodes(&mut self, grid: &NavGrid, area: Area) {
        for cell in area.cells() {
            let is_free = grid.is_free(cell);
            let is_node = is_free && is_subgoal(grid, cell);
            self.node_count = self.node_count + usize::from(is_node) - usize::from(self.is_node.get(cell));
            self.is_node.set(cell, is_node);
            self.stops[0].set(cell, is_node || !is_free);
            self.stops[1].set(cell.yx(), is_node || !is_free);
            let node = &mut self.node_at[grid.index(cell)];
            if is_node && *node == NO_NODE {
                *node = self.nodes.len() as u32;
                self.nodes.push(Node { cell: cell.as_u16vec2(), first_edge: UNEXPLORED, exits: 0, edge_count: 0 });
            }
        }
    }

    /// Forgets the edges of each node that has one which starts on, or passes over, any of `cells`.
    ///
    /// A ray from such a cell finds each of those nodes, since the way between them is clear in both directions.
    fn discard_edges_over(&mut self, grid: &NavGrid, cells: impl Iterator<Item = IVec2>, touched: &mut Touched) {
        let first = touched.changed.len();
        for cell in cells.filter(|&cell| grid.is_free(cell)) {
            touched.changed.extend(self.node_in(grid, cell));
            self.scan(grid, cell, |edge| touched.changed.push(edge.to));
        }
        for &node in &touched.changed[first..] {
            let node = &mut self.nodes[node as usize];
            if std::mem::replace(&mut node.first_edge, UNEXPLORED) != UNEXPLORED {
                self.discarded_edges += usize::from(node.edge_count);
            }
        }
    }

    /// How many nodes there are, counting those that a change has removed.
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// How many nodes there are now.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    #[inline]
    pub fn cell(&self, node: u32) -> IVec2 {
        self.nodes[node as usize].cell.as_ivec2()
    }

    /// The node in a cell, if it has one now.
    #[inline]
    pub fn node_in(&self, grid: &NavGrid, cell: IVec2) -> Option<u32> {
        self.is_node.get(cell).then(|| self.node_at[grid.index(cell)])
    }

    /// Works out a node's edges if they are not known.
    #[inline]
    pub fn explore(&mut self, grid: &NavGrid, node: u32) {
        if self.nodes[node as usize].first_edge == UNEXPLORED {
            self.explore_group(grid, node as usize / EXPLORED_TOGETHER * EXPLORED_TOGETHER);
        }
    }

    #[inline(never)]
    fn explore_group(&mut self, grid: &NavGrid, first_node: usize) {
        let mut edges = std::mem::take(&mut self.edges);
        for index in first_node..(first_node + EXPLORED_TOGETHER).min(self.nodes.len()) {
            let Node { cell, first_edge: UNEXPLORED, .. } = self.nodes[index] else { continue };
            let at = cell.as_ivec2();
            let first = edges.len();
            let mut exits = 0;
            if self.node_in(grid, at).is_some() {
                let edge = |end: IVec2, cost: u32| Some(Edge { to: self.node_in(grid, end)?, cost });
                self.scan(grid, at, |edge| edges.push(edge));
                edges.extend(grid.jumps_from(at).filter_map(|jump| edge(jump.to, jump.cost)));
                exits = edges.len() - first;
                edges.extend(grid.jumps_to(at).filter_map(|jump| edge(jump.from, jump.cost)));
            }
            let edge_count = (edges.len() - first) as u16;
            self.nodes[index] = Node { cell, first_edge: first as u32, exits: exits as u16, edge_count };
        }
        self.edges = edges;
    }

    /// The edges that leave a node which has been explored.
    #[inline]
    pub fn exits(&self, node: u32) -> &[Edge] {
        let Node { first_edge, exits, .. } = self.nodes[node as usize];
        &self.edges[first_edge as usize..][..usize::from(exits)]
    }

    /// The edges of a node that has been explored, as if every link led both ways.
    #[inline]
    pub fn edges(&self, node: u32) -> &[Edge] {
        let Node { first_edge, edge_count, .. } = self.nodes[node as usize];
        &self.edges[first_edge as usize..][..usize::from(edge_count)]
    }

    /// Fills `edges` with the ways between any free cell and the graph.
    pub fn connect(&self, grid: &NavGrid, cell: IVec2, edges: &mut Vec<Edge>) {
        edges.clear();
        match self.node_in(grid, cell) {
            Some(to) => edges.push(Edge { to, cost: 0 }),
            None => self.scan(grid, cell, |edge| edges.push(edge)),
        }
    }

    /// Finds an edge to each node that `from` reaches by a shortest mix of moves, with no other node in the way.
    #[inline]
    fn scan(&self, grid: &NavGrid, from: IVec2, mut found: impl FnMut(Edge)) {
        // Casts a ray, and reports an edge if it ends at a node within `limit`. Returns how far it went, up to `limit`.
        let mut ray = |at: IVec2, direction: usize, limit: i32| {
            let clear = self.clear_run(grid, at, direction).min(limit);
            let last = at + MOVES[direction] * clear;
            if clear < limit && grid.allows(last, direction) {
                let end = last + MOVES[direction];
                found(Edge { to: self.node_at[grid.index(end)], cost: edge_cost(grid, [from, last, end], direction) });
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

/// The cost of an edge that reaches `end` from `last` by a move in `direction`.
///
/// The cells between its ends are all alike. An end can differ from them only if the edge is a single straight line.
#[inline]
fn edge_cost(grid: &NavGrid, [from, last, end]: [IVec2; 3], direction: usize) -> u32 {
    let between = grid.weight(last);
    let ends = grid.weight(from).half_move(direction) + grid.weight(end).half_move(direction);
    2 * between.half_walk(last - from) as u32 + ends
}

/// Whether a cheapest path may have to turn on a free cell.
///
/// It never turns just before a diagonal move onto dearer ground, since it would be cheaper to enter that straight.
#[inline]
fn is_subgoal(grid: &NavGrid, cell: IVec2) -> bool {
    let moves = grid.moves(cell);
    // A cell is beside an outer corner if a diagonal move is barred while the moves on both sides of it are not.
    let corners = moves.rotate_left(1) & moves.rotate_right(1) & !moves & 0b1010_1010;
    corners != 0
        || grid.borders_other_weight(cell)
        || grid.weight(cell).straight > HEAVY
        || grid.jumps_from(cell).chain(grid.jumps_to(cell)).next().is_some()
}
