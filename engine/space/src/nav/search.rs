//! A* over the subgoal graph, which gives the same path however good its estimate is.
//!
//! A grid has a great many equally cheap paths, and which one A* meets first depends on how many landmarks happen to
//! be ready. So A* only settles the cost. The path is then found depth first, within that cost, always trying first
//! the node that is nearest to the straight line between the ends. Dead ends that A* has met are not tried again.

use super::grid::{MOVES, NavGrid, direction_of};
use super::landmarks::{Guides, Landmarks};
use super::subgoals::{Edge, Subgoals};
use super::weight::{Cost, STEP, Weight};
use glam::IVec2;
use pathfinding::prelude::astar;
use smallvec::SmallVec;
use std::cmp::Reverse;

const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;
const RESERVE: u32 = u32::MAX - 2;
const NO_LEG: u32 = u32::MAX;

/// A cheapest path between two cells, by moves in eight directions and by links.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Its start, each cell where it may turn, and its end.
    pub turns: Vec<Turn>,
    /// How many steps over bare ground it counts as.
    pub cost: f64,
}

/// A cell of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The cell.
    pub cell: IVec2,
    /// The index of the link that leads here from the turn before. With none, any shortest mix of moves does.
    pub link: Option<usize>,
}

/// The buffers of a search. They are kept only to save allocating them.
#[derive(Debug, Default)]
pub struct Search {
    /// What is known of each node.
    visits: Vec<Visit>,
    /// The nodes whose visits must be reset before the next search.
    touched: Vec<u32>,
    /// The nodes that A* has expanded, in order.
    closed: Vec<u32>,
    /// The nodes that a descent has yet to try, each with its parent.
    stack: Vec<(u32, u32)>,
    /// The edges from the start into the graph.
    first_legs: Vec<Edge>,
    /// The edges from the goal into the graph.
    last_legs: Vec<Edge>,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    /// The cost of the cheapest way to it so far.
    cost: Cost,
    /// A lower bound on the cost from it to the goal.
    estimate: u32,
    parent: u32,
    /// The cost of its edge to the goal.
    last_leg: u32,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Open,
    Closed,
    /// The rest of the way from it is settled.
    LeadsToGoal,
}

const UNSEEN: Visit = Visit { cost: Cost::MAX, estimate: 0, parent: START, last_leg: NO_LEG, state: State::Open };

/// Most of the nodes that A* reaches are never expanded. So those with a high total wait here, where they cost less than
/// in the priority queue, and one entry stands for them all there.
#[derive(Default)]
struct Reserve {
    /// Nodes with their estimated totals, which are all above the horizon.
    nodes: Vec<(u32, Cost)>,
    horizon: Cost,
    /// The least total of all.
    first_total: Option<Cost>,
}

impl Reserve {
    /// Moves the horizon a little past the least total, and gives up the nodes within it.
    fn release(&mut self) -> impl Iterator<Item = (u32, Cost)> {
        let least = self.nodes.iter().map(|&(_, total)| total).min().unwrap_or(self.horizon);
        // The steps grow with the search, so that a long one does not read the reserve too often.
        let spread = least - *self.first_total.get_or_insert(least);
        self.horizon = least + (spread / 16).max(Cost::from(STEP / 2));
        let horizon = self.horizon;
        self.nodes.extract_if(.., move |&mut (_, total)| total <= horizon)
    }
}

/// One search in progress.
struct Query<'a> {
    buffers: &'a mut Search,
    grid: &'a NavGrid,
    graph: &'a mut Subgoals,
    guides: Guides<'a>,
    from: IVec2,
    to: IVec2,
    lightest: Weight,
    /// No way to the goal that takes a link costs less than this.
    by_link: Cost,
    goal: Visit,
}

impl Search {
    /// A cheapest path between two free cells. No cell weighs less than `lightest`.
    pub fn run(
        &mut self,
        grid: &NavGrid,
        graph: &mut Subgoals,
        landmarks: &Landmarks,
        lightest: Weight,
        [from, to]: [IVec2; 2],
    ) -> Option<Path> {
        self.closed.clear();
        let walk = |cell: IVec2| 2 * lightest.half_walk(to - cell);
        let by_link = grid.jumps().iter().map(|jump| Cost::from(jump.cost) + walk(jump.to)).min().unwrap_or(Cost::MAX);
        let direct = direct_cost(grid, from, to).unwrap_or(Cost::MAX);
        let goal = Visit { cost: direct, ..UNSEEN };
        let mut query =
            Query { buffers: self, grid, graph, guides: Guides::default(), from, to, lightest, by_link, goal };
        if direct > walk(from).min(by_link) {
            query.begin(landmarks);
            let found = query.find_cost()?;
            query.find_path(found);
        }
        Some(query.trace_back())
    }

    /// How many nodes the last search expanded.
    pub fn expanded(&self) -> usize {
        self.closed.len()
    }
}

impl<'a> Query<'a> {
    /// Clears what the last search left, and joins the ends of this one to the graph.
    fn begin(&mut self, landmarks: &'a Landmarks) {
        let Search { visits, touched, first_legs, last_legs, .. } = self.buffers;
        for node in touched.drain(..) {
            visits[node as usize] = UNSEEN;
        }
        visits.resize(self.graph.len(), UNSEEN);
        self.graph.connect(self.grid, self.from, first_legs);
        self.graph.connect(self.grid, self.to, last_legs);
        for leg in last_legs.iter() {
            visits[leg.to as usize].last_leg = leg.cost;
            touched.push(leg.to);
        }
        if let Some(leg) = first_legs.first() {
            self.guides = landmarks.guides(leg.to, last_legs);
        }
    }

    /// Runs A*. Returns the cheapest cost, and how many of the nodes that it expanded had a lower total.
    fn find_cost(&mut self) -> Option<(Cost, usize)> {
        let mut reserve = Reserve::default();
        let mut queued_goal = Cost::MAX;
        let mut last_total = 0;
        let mut below_last_total = 0;
        // The crate's nodes are ours with their estimated totals, and an edge costs what it adds to the total.
        let successors = |&(node, total): &(u32, Cost)| {
            if total > last_total {
                last_total = total;
                below_last_total = self.buffers.closed.len();
            }
            let mut next = SmallVec::<[((u32, Cost), Cost); 4]>::new();
            let mut queue = |node: u32, through: Cost| next.push(((node, through), through - total));
            let is_reserve_queued = node != RESERVE && !reserve.nodes.is_empty();
            if node == RESERVE {
                let visits = &self.buffers.visits;
                for (node, through) in reserve.release().filter(|&(node, _)| visits[node as usize].state == State::Open)
                {
                    queue(node, through);
                }
            } else if total < self.goal.cost {
                self.descend(node, total, |node, through| {
                    if through <= reserve.horizon { queue(node, through) } else { reserve.nodes.push((node, through)) }
                });
            }
            if !is_reserve_queued && !reserve.nodes.is_empty() {
                queue(RESERVE, reserve.horizon + 1);
            }
            if self.goal.cost < queued_goal {
                queued_goal = self.goal.cost;
                queue(GOAL, queued_goal);
            }
            next
        };
        let (_, cost) = astar(&(START, 0), successors, |_| 0, |&(node, _)| node == GOAL)?;
        Some((cost, if last_total == cost { below_last_total } else { self.buffers.closed.len() }))
    }

    /// Finds the preferred path, given what `find_cost` returned.
    fn find_path(&mut self, (cost, below_cost): (Cost, usize)) {
        // A descent with the whole cost to spend has already been made from the nodes that were expanded last. Each is
        // therefore either a dead end, or on the preferred way from there.
        let Search { visits, closed, .. } = self.buffers;
        let mut node = self.goal.parent;
        while node != START {
            visits[node as usize].state = State::LeadsToGoal;
            node = visits[node as usize].parent;
        }
        for &node in &closed[..below_cost] {
            visits[node as usize].state = State::Open;
        }
        if self.goal.parent != START {
            self.goal.cost = cost + 1;
            self.descend(START, cost, |_, _| {});
            self.goal.cost = cost;
        }
    }

    /// Goes depth first from a node through those whose estimated total is within `total`, until it reaches the goal
    /// for that much. Each other node to which it finds a cheaper way is passed to `queue`, with its own total.
    #[inline]
    fn descend(&mut self, first: u32, total: Cost, mut queue: impl FnMut(u32, Cost)) {
        let Self { grid, graph, guides, from, to, lightest, by_link, goal, .. } = self;
        let Search { visits, touched, closed, stack, first_legs, .. } = self.buffers;
        stack.clear();
        stack.push((first, visits.get(first as usize).map_or(START, |visit| visit.parent)));
        while let Some((node, parent)) = stack.pop() {
            let (here, edges) = if node == START {
                (Visit { cost: 0, ..UNSEEN }, &first_legs[..])
            } else {
                let visit = &mut visits[node as usize];
                if visit.state == State::Closed {
                    continue;
                }
                visit.parent = parent;
                if std::mem::replace(&mut visit.state, State::Closed) == State::LeadsToGoal {
                    return;
                }
                closed.push(node);
                graph.explore(grid, node);
                (*visit, graph.exits(node))
            };
            if here.last_leg != NO_LEG && here.cost + Cost::from(here.last_leg) < goal.cost {
                *goal = Visit { cost: here.cost + Cost::from(here.last_leg), parent: node, ..UNSEEN };
                if goal.cost <= total {
                    return;
                }
            }
            let first_child = stack.len();
            for edge in edges {
                let cost = here.cost + Cost::from(edge.cost);
                let visit = &mut visits[edge.to as usize];
                if cost > visit.cost {
                    continue;
                }
                if visit.cost == Cost::MAX {
                    touched.push(edge.to);
                    let walk = (2 * lightest.half_walk(*to - graph.cell(edge.to))).min(*by_link);
                    visit.estimate = guides.lower_bound(edge.to).max(walk.try_into().unwrap_or(u32::MAX));
                }
                let through = cost + Cost::from(visit.estimate);
                if through <= total {
                    stack.push((edge.to, node));
                } else if cost < visit.cost {
                    visit.parent = node;
                    queue(edge.to, through);
                }
                visit.cost = cost;
            }
            stack[first_child..].sort_unstable_by_key(|&(node, _)| {
                let cell = graph.cell(node);
                Reverse(((cell - *from).perp_dot(*to - *from).abs(), cell.to_array()))
            });
        }
    }

    /// The path by which the goal was reached.
    fn trace_back(&self) -> Path {
        let Self { grid, from, to, goal, .. } = *self;
        let visits = &self.buffers.visits;
        let walked = |cell| Turn { cell, link: None };
        let mut turns = vec![walked(to)];
        if goal.parent == START {
            turns.push(walked(from + (to - from).signum() * (to - from).abs().min_element()));
        }
        let mut node = goal.parent;
        while node != START {
            let Visit { cost, parent, .. } = visits[node as usize];
            let cell = self.graph.cell(node);
            let mut jumps = grid.jumps_to(cell).filter(|jump| parent != START && jump.from == self.graph.cell(parent));
            let jump = jumps.find(|jump| visits[parent as usize].cost + Cost::from(jump.cost) == cost);
            turns.push(Turn { cell, link: jump.map(|jump| jump.link) });
            node = parent;
        }
        turns.push(walked(from));
        turns.reverse();
        turns.dedup_by_key(|turn| turn.cell);
        Path { turns, cost: goal.cost as f64 / f64::from(STEP) }
    }
}

/// The cost of going diagonally and then straight, if that way is clear and all of one weight. The graph may have no
/// edges along it.
fn direct_cost(grid: &NavGrid, from: IVec2, to: IVec2) -> Option<Cost> {
    let weight = grid.weight(from);
    let mut at = from;
    while at != to {
        let direction = direction_of(to - at);
        let step = MOVES[direction];
        let is_alike = |step: IVec2| grid.weight(at + step) == weight;
        if !grid.allows(at, direction) || ![step, step.with_x(0), step.with_y(0)].into_iter().all(is_alike) {
            return None;
        }
        at += step;
    }
    Some(2 * weight.half_walk(to - from))
}
