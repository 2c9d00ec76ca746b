//! A sharper estimate for A*: no path is shorter than the difference of its ends' distances from a landmark.
//!
//! Any change to the walls makes the distances useless, so they are measured a little at a time, and searches use as
//! many landmarks as are ready.

use super::lattice::Lattice;
use super::subgoals::{Edge, Subgoals};
use glam::IVec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const COUNT: usize = 16;
const UNREACHED: u32 = u32::MAX;

/// The distances of one place from every landmark. Zero for a landmark that is not ready or is in another region.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Marks([i32; COUNT]);

#[derive(Debug, Default)]
pub struct Landmarks {
    ready: usize,
    /// By node.
    marks: Vec<Marks>,
    /// Dijkstra's search from the next landmark, kept here so that it can pause.
    costs: Vec<u32>,
    open: BinaryHeap<Reverse<u64>>,
}

impl Landmarks {
    pub fn forget(&mut self) {
        self.ready = 0;
        self.marks.clear();
        self.costs.clear();
        self.open.clear();
    }

    /// Whether measuring has yet to begin.
    pub fn is_blank(&self) -> bool {
        self.ready == 0 && self.open.is_empty()
    }

    /// Puts the first landmark near a free cell. The rest follow in the same region.
    pub fn begin(&mut self, lattice: &Lattice, graph: &mut Subgoals, near: IVec2) {
        let mut links = Vec::new();
        graph.link(lattice, near, &mut links);
        match links.first() {
            Some(link) => self.measure_from(link.to as usize, graph),
            None => self.ready = COUNT,
        }
    }

    /// Carries on measuring, over at most `nodes` nodes.
    pub fn advance(&mut self, lattice: &Lattice, graph: &mut Subgoals, nodes: usize) {
        for _ in 0..nodes {
            let Some(Reverse(entry)) = self.open.pop() else { return };
            let (cost, node) = ((entry >> 32) as u32, entry as u32);
            if cost == self.costs[node as usize] {
                graph.explore(lattice, node);
                self.costs.resize(graph.cells.len(), UNREACHED);
                for edge in graph.edges(node) {
                    if cost + edge.cost < self.costs[edge.to as usize] {
                        self.costs[edge.to as usize] = cost + edge.cost;
                        self.open.push(Reverse(u64::from(cost + edge.cost) << 32 | u64::from(edge.to)));
                    }
                }
            }
            if self.open.is_empty() {
                self.finish_one(graph);
            }
        }
    }

    /// Files the distances just measured, and puts the next landmark as far as can be from those before it.
    fn finish_one(&mut self, graph: &Subgoals) {
        self.marks.resize(self.costs.len(), Marks::default());
        let mut farthest = (0, 0);
        for (node, (marks, &cost)) in self.marks.iter_mut().zip(&self.costs).enumerate() {
            if cost != UNREACHED {
                marks.0[self.ready] = cost as i32;
                farthest = farthest.max((marks.0[..=self.ready].iter().copied().fold(i32::MAX, i32::min), node));
            }
        }
        self.ready += 1;
        if self.ready < COUNT {
            self.measure_from(farthest.1, graph);
        }
    }

    fn measure_from(&mut self, node: usize, graph: &Subgoals) {
        self.costs.clear();
        self.costs.resize(graph.cells.len(), UNREACHED);
        self.costs[node] = 0;
        self.open.push(Reverse(node as u64));
    }

    /// The marks of a cell with these links into the graph, unless no landmark reaches it.
    pub fn marks_of(&self, links: &[Edge]) -> Option<Marks> {
        let mut best = Marks([i32::MAX; COUNT]);
        for link in links {
            let marks = self.marks.get(link.to as usize)?;
            best.0 = std::array::from_fn(|i| best.0[i].min(marks.0[i] + link.cost as i32));
        }
        best.0[self.ready..].fill(0);
        let reached = links.iter().any(|link| self.marks[link.to as usize].0 != [0; COUNT]);
        reached.then_some(best)
    }

    /// A cost that no path from a node to a place in its region can beat.
    #[inline]
    pub fn bound(&self, node: u32, goal: &Marks) -> u32 {
        self.marks[node as usize].0.iter().zip(&goal.0).fold(0, |best, (a, b)| best.max((a - b).abs())) as u32
    }
}
