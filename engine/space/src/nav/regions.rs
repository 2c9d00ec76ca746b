//! Which free cells can be reached from which.
//!
//! The free cells are kept as runs along rows, and runs that share a side are in one region. No move cuts a corner, so
//! two cells are in one region exactly when a walk joins them. The rows are grouped in bands, and a changed tile costs
//! only its own band and the joining of the bands.

use super::grid::{Area, NavGrid};
use glam::{IVec2, ivec2};
use pathfinding::prelude::bfs_reach;
use rand::{Rng, RngExt};
use std::collections::BTreeSet;

const BAND_ROWS: i32 = 16;

#[derive(Debug)]
pub struct Regions {
    bands: Vec<Band>,
    /// The number of the first part of each band, counting through them all.
    first_parts: Vec<u32>,
    /// The region of each part.
    regions: Vec<u32>,
    /// The regions at the two ends of each jump, in order.
    passages: Vec<(u32, u32)>,
}

/// Some consecutive rows. Its *parts* are the regions that it would have if it were the whole map.
#[derive(Debug, Default)]
struct Band {
    runs: Vec<Run>,
    /// The index of each row's first run, and then the total number of runs.
    row_starts: Vec<usize>,
    part_count: u32,
    /// Each part of the band above that touches a part of this one.
    seams: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    first: i32,
    last: i32,
    part: u32,
}

impl Regions {
    pub fn new(grid: &NavGrid) -> Self {
        let bands = (0..grid.size.y).step_by(BAND_ROWS as usize).map(|_| Band::default()).collect();
        let mut regions = Self { bands, first_parts: Vec::new(), regions: Vec::new(), passages: Vec::new() };
        if grid.size.y > 0 {
            regions.repair(grid, &[grid.whole()]);
        }
        regions
    }

    /// Follows changes to the free cells in some areas, and to the jumps.
    pub fn repair(&mut self, grid: &NavGrid, areas: &[Area]) {
        let changed: BTreeSet<i32> =
            areas.iter().flat_map(|area| area.low.y / BAND_ROWS..=area.high.y / BAND_ROWS).collect();
        for &band in &changed {
            self.bands[band as usize] = Band::new(grid, band * BAND_ROWS);
        }
        for band in 1..self.bands.len() {
            if changed.contains(&(band as i32)) || changed.contains(&(band as i32 - 1)) {
                let above = self.bands[band - 1].row(BAND_ROWS - 1);
                let below = self.bands[band].row(0);
                let mut seams: Vec<_> = touching(above, below).map(|(a, b)| (above[a].part, below[b].part)).collect();
                seams.dedup();
                self.bands[band].seams = seams;
            }
        }
        self.join_bands();

        let ends = grid.jumps().iter().map(|jump| (self.of(jump.from), self.of(jump.to)));
        self.passages = ends.collect::<BTreeSet<_>>().into_iter().collect();
    }

    fn join_bands(&mut self) {
        self.first_parts.clear();
        let mut part_count = 0;
        for band in &self.bands {
            self.first_parts.push(part_count);
            part_count += band.part_count;
        }
        let mut sets = DisjointSets::new(part_count as usize);
        for (band, first_parts) in self.bands.iter().skip(1).zip(self.first_parts.windows(2)) {
            for &(above, below) in &band.seams {
                sets.union((first_parts[0] + above) as usize, (first_parts[1] + below) as usize);
            }
        }
        self.regions = sets.into_labels().0;
    }

    /// The region of a free cell.
    fn of(&self, cell: IVec2) -> u32 {
        let band = (cell.y / BAND_ROWS) as usize;
        let row = self.bands[band].row(cell.y % BAND_ROWS);
        self.regions[(self.first_parts[band] + row[row.partition_point(|run| run.last < cell.x)].part) as usize]
    }

    /// The regions that can be reached from a free cell, its own first.
    fn reached_from(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        bfs_reach(self.of(cell), |&region| {
            let first = self.passages.partition_point(|passage| passage.0 < region);
            self.passages[first..].iter().take_while(move |passage| passage.0 == region).map(|passage| passage.1)
        })
    }

    /// Whether there is a path from one free cell to another.
    pub fn has_path(&self, from: IVec2, to: IVec2) -> bool {
        let goal = self.of(to);
        self.of(from) == goal || self.reached_from(from).any(|region| region == goal)
    }

    /// The runs of some rows, each with its first cell, its length and its region.
    fn runs(&self, rows: std::ops::Range<i32>) -> impl Iterator<Item = (IVec2, i32, u32)> + Clone {
        rows.flat_map(move |y| {
            let band = (y / BAND_ROWS) as usize;
            let regions = &self.regions[self.first_parts[band] as usize..];
            let row = self.bands[band].row(y % BAND_ROWS).iter();
            row.map(move |run| (ivec2(run.first, y), run.last - run.first + 1, regions[run.part as usize]))
        })
    }

    /// A cell of the largest region.
    pub fn cell_in_largest(&self, grid: &NavGrid) -> Option<IVec2> {
        let mut sizes = vec![0; self.regions.len()];
        for (_, length, region) in self.runs(0..grid.size.y) {
            sizes[region as usize] += length;
        }
        let largest = (0..sizes.len()).max_by_key(|&region| sizes[region])?;
        self.runs(0..grid.size.y).find(|run| run.2 as usize == largest).map(|run| run.0)
    }

    /// One of the cells inside an area of the grid that can be reached from a free cell, each as likely as another.
    pub fn pick(&self, from: IVec2, area: Area, rng: &mut impl Rng) -> Option<IVec2> {
        let reached: BTreeSet<u32> = self.reached_from(from).collect();
        let runs = self.runs(area.low.y..area.high.y + 1).filter(|run| reached.contains(&run.2));
        let mut spans = runs.map(|(start, length, _)| {
            let first = start.x.max(area.low.x);
            (start.with_x(first), ((start.x + length).min(area.high.x + 1) - first).max(0))
        });
        let total: i32 = spans.clone().map(|(_, length)| length).sum();
        if total <= 0 {
            return None;
        }
        let mut skip = rng.random_range(0..total);
        spans.find_map(|(first, length)| {
            skip -= length;
            (skip < 0).then(|| first + ivec2(skip + length, 0))
        })
    }
}

impl Band {
    /// The band whose first row is `top`, without its seams.
    fn new(grid: &NavGrid, top: i32) -> Self {
        let mut band = Self { row_starts: vec![0], ..Self::default() };
        for y in top..(top + BAND_ROWS).min(grid.size.y) {
            let mut x = 0;
            while x < grid.size.x {
                if grid.is_free(ivec2(x, y)) {
                    let last = grid.end_of_run(ivec2(x, y));
                    band.runs.push(Run { first: x, last, part: 0 });
                    x = last + 1;
                }
                x += 1;
            }
            band.row_starts.push(band.runs.len());
        }
        let mut sets = DisjointSets::new(band.runs.len());
        for starts in band.row_starts.windows(3) {
            for (above, below) in touching(&band.runs[starts[0]..starts[1]], &band.runs[starts[1]..starts[2]]) {
                sets.union(starts[0] + above, starts[1] + below);
            }
        }
        let (parts, part_count) = sets.into_labels();
        for (run, part) in band.runs.iter_mut().zip(parts) {
            run.part = part;
        }
        Self { part_count, ..band }
    }

    fn row(&self, row: i32) -> &[Run] {
        &self.runs[self.row_starts[row as usize]..self.row_starts[row as usize + 1]]
    }
}

/// The indices of each two runs that share a side, from one row and the next.
fn touching(above: &[Run], below: &[Run]) -> impl Iterator<Item = (usize, usize)> {
    let mut first = 0;
    below.iter().enumerate().flat_map(move |(index, run)| {
        first += above[first..].iter().take_while(|other| other.last < run.first).count();
        let count = above[first..].iter().take_while(|other| other.first <= run.last).count();
        (first..first + count).map(move |other| (other, index))
    })
}

/// A union-find forest in which each member points to itself or to an earlier one.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn union(&mut self, a: usize, b: usize) {
        let a = self.find_root(a);
        let b = self.find_root(b);
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// The first member of a set. It shortens the chain that leads there as it goes.
    fn find_root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// The number of each member's set, counting from zero, and how many sets there are.
    fn into_labels(self) -> (Vec<u32>, u32) {
        let mut labels = self.0;
        let mut count = 0;
        for member in 0..labels.len() {
            let parent = labels[member] as usize;
            if parent == member {
                labels[member] = count;
                count += 1;
            } else {
                labels[member] = labels[parent];
            }
        }
        (labels, count)
    }
}
