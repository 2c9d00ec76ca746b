//! A better estimate for A*: no path is shorter than the difference between its ends' distances from a landmark.
//!
//! Any change to the walls makes the distances useless, so they are measured a little at a time, and searches use as
//! many landmarks as are ready.

use super::grid::NavGrid;
use super::subgoals::{Edge, Subgoals};
use glam::IVec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const LANDMARK_COUNT: usize = 16;
const UNREACHED: u32 = u32::MAX;

/// The distances of one place from every landmark. A landmark that is not ready, or is in another region, has zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Distances([i32; LANDMARK_COUNT]);

#[derive(Debug, Default)]
pub struct Landmarks {
    /// How many landmarks have been measured in full.
    ready: usize,
    /// The distances of each node.
    distances: Vec<Distances>,
    /// Each node's cost in Dijkstra's search from the next landmark. The search is kept here so that it can pause.
    costs: Vec<u32>,
    /// That search's queue. An entry has a cost in its high half and a node in its low half.
    open: BinaryHeap<Reverse<u64>>,
}

impl Landmarks {
    pub fn clear(&mut self) {
        self.ready = 0;
        self.distances.clear();
        self.costs.clear();
        self.open.clear();
    }

    /// Whether measuring has yet to begin.
    pub fn is_unstarted(&self) -> bool {
        self.ready == 0 && self.open.is_empty()
    }

    /// Puts the first landmark near a free cell. The rest follow in the same region.
    pub fn begin(&mut self, grid: &NavGrid, graph: &mut Subgoals, near: IVec2) {
        let mut links = Vec::new();
        graph.link(grid, near, &mut links);
        match links.first() {
            Some(link) => self.measure_from(link.to as usize, graph),
            None => self.ready = LANDMARK_COUNT,
        }
    }

    /// Carries on measuring, over at most `nodes` nodes.
    pub fn advance(&mut self, grid: &NavGrid, graph: &mut Subgoals, nodes: usize) {
        for _ in 0..nodes {
            let Some(Reverse(entry)) = self.open.pop() else { return };
            let cost = (entry >> 32) as u32;
            let node = entry as u32;
            if cost == self.costs[node as usize] {
                graph.explore(grid, node);
                self.costs.resize(graph.cells.len(), UNREACHED);
                for edge in graph.edges(node) {
                    let total = cost + edge.cost;
                    if total < self.costs[edge.to as usize] {
                        self.costs[edge.to as usize] = total;
                        self.open.push(Reverse(u64::from(total) << 32 | u64::from(edge.to)));
                    }
                }
            }
            if self.open.is_empty() {
                self.finish_one(graph);
            }
        }
    }

    /// Stores the distances just measured, and puts the next landmark as far as possible from all those before it.
    fn finish_one(&mut self, graph: &Subgoals) {
        self.distances.resize(self.costs.len(), Distances::default());
        let mut farthest_node = 0;
        let mut farthest_distance = 0;
        for (node, (distances, &cost)) in self.distances.iter_mut().zip(&self.costs).enumerate() {
            if cost != UNREACHED {
                distances.0[self.ready] = cost as i32;
                let to_nearest = distances.0[..=self.ready].iter().copied().fold(i32::MAX, i32::min);
                if to_nearest >= farthest_distance {
                    farthest_node = node;
                    farthest_distance = to_nearest;
                }
            }
        }
        self.ready += 1;
        if self.ready < LANDMARK_COUNT {
            self.measure_from(farthest_node, graph);
        }
    }

    fn measure_from(&mut self, node: usize, graph: &Subgoals) {
        self.costs.clear();
        self.costs.resize(graph.cells.len(), UNREACHED);
        self.costs[node] = 0;
        self.open.push(Reverse(node as u64));
    }

    /// The distances of a cell that has these links into the graph, or `None` if no landmark reaches it.
    pub fn distances_of(&self, links: &[Edge]) -> Option<Distances> {
        let mut best = Distances([i32::MAX; LANDMARK_COUNT]);
        for link in links {
            let distances = self.distances.get(link.to as usize)?;
            best.0 = std::array::from_fn(|i| best.0[i].min(distances.0[i] + link.cost as i32));
        }
        best.0[self.ready..].fill(0);
        let reached = links.iter().any(|link| self.distances[link.to as usize].0 != [0; LANDMARK_COUNT]);
        reached.then_some(best)
    }

    /// A lower bound on the cost from a node to a goal in the same region.
    #[inline]
    pub fn lower_bound(&self, node: u32, goal: &Distances) -> u32 {
        self.distances[node as usize].0.iter().zip(&goal.0).fold(0, |best, (a, b)| best.max((a - b).abs())) as u32
    }
}
