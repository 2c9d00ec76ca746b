//! A* over the subgoal graph, with one answer however sharp its estimate is.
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

/// Memory that one search leaves for the next.
#[derive(Debug, Default)]
pub struct Search {
    /// By node.
    visits: Vec<Visit>,
    touched: Vec<u32>,
    stack: Vec<u32>,
    first_legs: Vec<Edge>,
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
    /// Takes a way here if it is the best so far. True if it is cheaper, and not merely preferred.
    #[inline]
    fn relax(&mut self, cost: u32, parent: u32, cells: &[IVec2]) -> bool {
        let rank = |node: u32| cells.get(node as usize).map(|cell| cell.to_array());
        let cheaper = cost < self.cost;
        if cheaper || (cost == self.cost && rank(parent) < rank(self.parent)) {
            (self.cost, self.parent) = (cost, parent);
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
        self.touched.drain(..).for_each(|node| self.visits[node as usize] = UNSEEN);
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
            // A node that promises the same total as this one would come off the queue next, so it need not go on.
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
                    // The estimate of one is what makes the goal wait for its ties.
                    next.push((QueueNode { node: GOAL, estimate: 1 }, goal.cost - base));
                }
                for edge in edges {
                    let cost = here.cost + edge.cost;
                    if self.visits[edge.to as usize].relax(cost, node, &graph.cells) {
                        self.touched.push(edge.to);
                        let lower_bound =
                            distances.as_ref().map_or(0, |distances| landmarks.lower_bound(edge.to, distances));
                        let estimate = octile(graph.cells[edge.to as usize], to).max(lower_bound);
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
        astar(&QueueNode { node: START, estimate: 0 }, successors, |step| step.estimate, |step| step.node == GOAL)?;

        let parents = std::iter::successors(Some(goal.parent), |&node| Some(self.visits.get(node as usize)?.parent));
        let mut path = vec![to];
        path.extend(parents.map(|node| graph.cells.get(node as usize).copied().unwrap_or(from)));
        path.reverse();
        path.dedup();
        Some(path)
    }
}

/// The path that goes diagonally and then straight, if it is clear. The graph need not hold that one.
fn direct_path(grid: &NavGrid, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
    let mut at = from;
    while at != to {
        at = grid.allows(at, direction_of(to - at)).then(|| at + (to - at).signum())?;
    }
    let mut path = vec![from, from + (to - from).signum() * (to - from).abs().min_element(), to];
    path.dedup();
    Some(path)
}
