//! A better estimate for A*: no path is cheaper than the difference between its ends' distances from a landmark.
//!
//! That holds for any numbers, true distances or not, as long as those at the two ends of each edge differ by no more
//! than its cost. So a new wall leaves a landmark usable, and a new way only has to lower the numbers beyond it. The
//! work is done a little at a time, and searches use whichever landmarks are ready.

use super::grid::NavGrid;
use super::subgoals::{Edge, Subgoals, Touched};
use glam::IVec2;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const LANDMARK_COUNT: usize = 40;

/// How many of them guide one search.
const GUIDE_COUNT: usize = 6;

/// After a change to the map, each landmark is mended at once over at most this many nodes.
const QUICK_REPAIR: usize = 1024;

/// Measuring a landmark again, because the map has changed, gets this much less of the time than other work does.
const REFRESH_SLOWNESS: usize = 16;

/// The rim has a node on each side for every so many rows and columns.
const RIM_STRIP: i32 = 8;

/// About how many other nodes are sites, and how many times more remote than any on the rim one must be to be chosen.
const INLAND_SITES: usize = 1024;
const INLAND_HANDICAP: u32 = 4;

const UNREACHED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Landmarks {
    /// In order of when they were last measured.
    all: Vec<Landmark>,
    /// The nodes where landmarks may be put.
    sites: Vec<Site>,
}

#[derive(Clone, Copy, Debug)]
struct Site {
    node: u32,
    /// Whether it is on the outline of its region. A landmark helps most when it lies beyond an end of the path.
    is_on_rim: bool,
}

#[derive(Debug)]
struct Landmark {
    cell: IVec2,
    distances: Vec<u32>,
    /// The nodes whose neighbours may need lowering. An entry has a distance in its high half and a node in its low
    /// half. The landmark is ready when there are none.
    open: BinaryHeap<Reverse<u64>>,
    age: Age,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Age {
    /// It is being measured for the first time.
    New,
    /// It is being measured again.
    Renewed,
    Current,
    /// The map has changed since it was measured, so its distances may be too low.
    Old,
}

/// What the best landmarks for one search say of the way to its goal.
#[derive(Debug, Default)]
pub struct Guides<'a>(SmallVec<[Guide<'a>; GUIDE_COUNT]>);

/// One landmark, seen from a goal that lies either nearer to it or farther from it than the start does.
#[derive(Clone, Copy, Debug)]
struct Guide<'a> {
    distances: &'a [u32],
    /// All ones if the goal is farther. Inverting the bits of distances turns their order round.
    inversion: u32,
    /// The goal's distance, inverted likewise.
    goal: u32,
}

impl Guide<'_> {
    #[inline]
    fn lower_bound(&self, node: u32) -> u32 {
        (self.distances[node as usize] ^ self.inversion).saturating_sub(self.goal)
    }
}

impl Guides<'_> {
    /// A lower bound on the cost from a node to the goal.
    #[inline]
    pub fn lower_bound(&self, node: u32) -> u32 {
        self.0.iter().fold(0, |best, guide| best.max(guide.lower_bound(node)))
    }
}

impl Landmarks {
    /// The landmarks that say most about the way from the node `start` to a goal that has these edges to the graph.
    pub fn guides(&self, start: u32, last_legs: &[Edge]) -> Guides<'_> {
        let mut ranked = Vec::with_capacity(LANDMARK_COUNT);
        for Landmark { distances, .. } in self.all.iter().filter(|landmark| landmark.open.is_empty()) {
            let [nearer, farther] = [0, u32::MAX].map(|inversion| {
                let through = |leg: &Edge| (distances[leg.to as usize] ^ inversion).saturating_sub(leg.cost);
                let guide = Guide { distances, inversion, goal: last_legs.iter().map(through).max().unwrap_or(0) };
                (guide.lower_bound(start), guide)
            });
            ranked.push(if nearer.0 > farther.0 { nearer } else { farther });
        }
        ranked.sort_unstable_by_key(|&(bound, _)| Reverse(bound));
        Guides(ranked.into_iter().take(GUIDE_COUNT).map(|(_, guide)| guide).collect())
    }

    /// Follows a change to the graph.
    pub fn repair(&mut self, grid: &NavGrid, graph: &mut Subgoals, mut touched: Touched) {
        if self.all.is_empty() {
            return;
        }
        touched.changed.sort_unstable();
        touched.changed.dedup();
        for &node in &touched.changed {
            graph.explore(grid, node);
        }
        for landmark in &mut self.all {
            landmark.distances.resize(graph.len(), UNREACHED);
            for &node in &touched.added {
                landmark.distances[node as usize] = UNREACHED;
            }
            for &node in &touched.changed {
                landmark.lower_neighbours(graph, node);
            }
            landmark.advance(grid, graph, QUICK_REPAIR);
            if landmark.age == Age::Current {
                landmark.age = Age::Old;
            }
        }
    }

    /// Carries on measuring, over about `work` nodes. `origin` gives a free cell of the region to put landmarks in.
    pub fn advance(
        &mut self,
        grid: &NavGrid,
        graph: &mut Subgoals,
        mut work: usize,
        origin: impl Fn() -> Option<IVec2>,
    ) {
        while work > 0 {
            let unready = self.all.iter().position(|landmark| !landmark.open.is_empty());
            let Some(index) = unready.or_else(|| self.begin_next(grid, graph, &origin)) else { return };
            let landmark = &mut self.all[index];
            let slowness = if landmark.age == Age::Renewed { REFRESH_SLOWNESS } else { 1 };
            work = work.saturating_sub(landmark.advance(grid, graph, work.div_ceil(slowness)).max(1) * slowness);
            if landmark.open.is_empty() && matches!(landmark.age, Age::New | Age::Renewed) {
                landmark.age = Age::Current;
                if self.sites.is_empty() {
                    self.sites = landmark.sites(grid, graph);
                }
            }
        }
    }

    /// Starts measuring a new landmark, or else the oldest again, and returns its index.
    fn begin_next(&mut self, grid: &NavGrid, graph: &Subgoals, origin: impl Fn() -> Option<IVec2>) -> Option<usize> {
        let (cell, age) = if self.all.len() < LANDMARK_COUNT {
            (self.farthest_node().map(|node| graph.cell(node)).or_else(origin)?, Age::New)
        } else {
            let oldest = self.all.iter().position(|landmark| landmark.age == Age::Old)?;
            (self.all.remove(oldest).cell, Age::Renewed)
        };
        // If a wall has been built on the landmark, it moves to the nearest free cell.
        let cell = grid.free_cell_near(cell.as_vec2())?;
        let mut landmark = Landmark { cell, distances: vec![UNREACHED; graph.len()], open: BinaryHeap::new(), age };
        let mut legs = Vec::new();
        graph.connect(grid, cell, &mut legs);
        for leg in legs {
            landmark.lower(leg.to, leg.cost);
        }
        self.all.push(landmark);
        Some(self.all.len() - 1)
    }

    /// The site that is farthest from every landmark.
    fn farthest_node(&self) -> Option<u32> {
        let remoteness = |site: &&Site| {
            let to_nearest = self.all.iter().map(|landmark| landmark.distances[site.node as usize]).min().unwrap_or(0);
            if site.is_on_rim { to_nearest } else { to_nearest / INLAND_HANDICAP }
        };
        self.sites.iter().max_by_key(remoteness).map(|site| site.node)
    }
}

impl Landmark {
    /// Of the nodes that it reaches, the outermost at each end of each strip of rows or columns, and some others.
    fn sites(&self, grid: &NavGrid, graph: &Subgoals) -> Vec<Site> {
        let reached = (0..).zip(&self.distances).filter(|&(_, &distance)| distance != UNREACHED).map(|(node, _)| node);
        let strips = (grid.size.max_element() / RIM_STRIP + 1) as usize;
        let mut outermost: Vec<[Option<(i32, u32)>; 4]> = vec![[None; 4]; strips];
        for node in reached.clone() {
            let IVec2 { x, y } = graph.cell(node);
            for (side, (across, outward)) in [(y, x), (y, -x), (x, y), (x, -y)].into_iter().enumerate() {
                let best = &mut outermost[(across / RIM_STRIP) as usize][side];
                *best = (*best).max(Some((outward, node)));
            }
        }
        let rim = outermost.into_iter().flatten().flatten().map(|(_, node)| Site { node, is_on_rim: true });
        let inland = reached.step_by(1 + graph.len() / INLAND_SITES).map(|node| Site { node, is_on_rim: false });
        rim.chain(inland).collect()
    }

    /// Carries on with Dijkstra's search over at most `most` nodes, and returns how many it took.
    fn advance(&mut self, grid: &NavGrid, graph: &mut Subgoals, most: usize) -> usize {
        for done in 0..most {
            let Some(Reverse(entry)) = self.open.pop() else { return done };
            let node = entry as u32;
            if (entry >> 32) as u32 == self.distances[node as usize] {
                graph.explore(grid, node);
                self.lower_neighbours(graph, node);
            }
        }
        most
    }

    #[inline]
    fn lower_neighbours(&mut self, graph: &Subgoals, node: u32) {
        let distance = self.distances[node as usize];
        for edge in graph.edges(node) {
            self.lower(edge.to, distance.saturating_add(edge.cost));
        }
    }

    #[inline]
    fn lower(&mut self, node: u32, distance: u32) {
        if distance < self.distances[node as usize] {
            self.distances[node as usize] = distance;
            self.open.push(Reverse(u64::from(distance) << 32 | u64::from(node)));
        }
    }
}
