//! A* over the subgoal graph, which gives the same path however good its estimate is.
//!
//! Which of several equally short paths A* finds depends on its estimate, and so on how many landmarks happen to be
//! ready. To keep that out of the result, the goal is made to wait until every node on any shortest path has been
//! expanded, and each node keeps whichever of its best parents comes first on the map.

use super::grid::{NavGrid, direction_of};
use super::landmarks::Landmarks;
use super::subgoals::{Edge, Subgoals, octile};
use glam::IVec2;
use pathfinding::prelude::astar;
use smallvec::SmallVec;

const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;
const NO_COST: u32 = u32::MAX;

/// The buffers of a search. They are kept only to save allocating them.
#[derive(Debug, Default)]
pub struct Search {
    /// What is known of each node.
    visits: Vec<Visit>,
    /// The nodes whose visits must be reset before the next search.
    touched: Vec<u32>,
    /// The nodes to expand at once, without going through the priority queue.
    stack: Vec<u32>,
    /// The edges from the start into the graph.
    first_legs: Vec<Edge>,
    /// The edges from the goal into the graph.
    last_legs: Vec<Edge>,
    /// How many nodes the last search expanded.
    pub expanded: usize,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    cost: u32,
    parent: u32,
    /// The cost of its edge to the goal.
    last_leg: u32,
    expanded: bool,
}

const UNSEEN: Visit = Visit { cost: NO_COST, parent: START, last_leg: NO_COST, expanded: false };

/// A node as the `pathfinding` crate sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct QueueNode {
    node: u32,
    estimate: u32,
}

impl Visit {
    /// Records a way here if it is cheaper, or wins a tie by its parent's cell. Returns whether it is cheaper.
    #[inline]
    fn relax(&mut self, cost: u32, parent: u32, cells: &[IVec2]) -> bool {
        let rank = |node: u32| cells.get(node as usize).map(|cell| cell.to_array());
        let cheaper = cost < self.cost;
        if cheaper || (cost == self.cost && rank(parent) < rank(self.parent)) {
            self.cost = cost;
            self.parent = parent;
        }
        cheaper
    }
}

impl Search {
    /// The turning points of a shortest path between two free cells, both included.
    pub fn run(
        &mut self,
        grid: &NavGrid,
        graph: &mut Subgoals,
        landmarks: &Landmarks,
        [from, to]: [IVec2; 2],
    ) -> Option<Vec<IVec2>> {
        self.expanded = 0;
        if let Some(path) = direct_path(grid, from, to) {
            return Some(path);
        }
        graph.link(grid, from, &mut self.first_legs);
        graph.link(grid, to, &mut self.last_legs);
        for node in self.touched.drain(..) {
            self.visits[node as usize] = UNSEEN;
        }
        self.visits.resize(graph.cells.len(), UNSEEN);
        for leg in &self.last_legs {
            self.visits[leg.to as usize].last_leg = leg.cost;
            self.touched.push(leg.to);
        }
        let distances = landmarks.distances_of(&self.last_legs);
        let mut goal = UNSEEN;

        let successors = |step: &QueueNode| {
            let mut next = SmallVec::<[(QueueNode, u32); 16]>::new();
            let base = self.visits.get(step.node as usize).map_or(0, |visit| visit.cost);
            // A successor with the same estimated total would be the next to leave the queue, so it is expanded here.
            self.stack.push(step.node);
            while let Some(node) = self.stack.pop() {
                let (here, edges) = if node == START {
                    (Visit { cost: 0, ..UNSEEN }, &self.first_legs[..])
                } else if std::mem::replace(&mut self.visits[node as usize].expanded, true) {
                    continue;
                } else {
                    graph.explore(grid, node);
                    self.visits.resize(graph.cells.len(), UNSEEN);
                    (self.visits[node as usize], graph.edges(node))
                };
                self.expanded += 1;
                if here.last_leg != NO_COST && goal.relax(here.cost + here.last_leg, node, &graph.cells) {
                    // An estimate of one puts the goal behind every node that ties with it.
                    next.push((QueueNode { node: GOAL, estimate: 1 }, goal.cost - base));
                }
                for edge in edges {
                    let cost = here.cost + edge.cost;
                    if self.visits[edge.to as usize].relax(cost, node, &graph.cells) {
                        self.touched.push(edge.to);
                        let bound = distances.as_ref().map_or(0, |goal| landmarks.lower_bound(edge.to, goal));
                        let estimate = octile(graph.cells[edge.to as usize], to).max(bound);
                        if cost + estimate <= base + step.estimate {
                            self.stack.push(edge.to);
                        } else if cost + estimate <= goal.cost {
                            next.push((QueueNode { node: edge.to, estimate }, cost - base));
                        }
                    }
                }
            }
            next
        };
        let start = QueueNode { node: START, estimate: 0 };
        let found = astar(&start, successors, |step| step.estimate, |step| step.node == GOAL).is_some();
        found.then(|| self.trace_back(graph, goal.parent, [from, to]))
    }

    /// The path from `from` to `to` whose last node is `last`.
    fn trace_back(&self, graph: &Subgoals, last: u32, [from, to]: [IVec2; 2]) -> Vec<IVec2> {
        let mut path = vec![to];
        let mut node = last;
        while node != START {
            path.push(graph.cells[node as usize]);
            node = self.visits[node as usize].parent;
        }
        path.push(from);
        path.reverse();
        path.dedup();
        path
    }
}

/// The path that goes diagonally and then straight, if it is clear. The graph may have no edges along such a path.
fn direct_path(grid: &NavGrid, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
    let mut at = from;
    while at != to {
        if !grid.allows(at, direction_of(to - at)) {
            return None;
        }
        at += (to - at).signum();
    }
    let mut path = vec![from, from + (to - from).signum() * (to - from).abs().min_element(), to];
    path.dedup();
    Some(path)
}
