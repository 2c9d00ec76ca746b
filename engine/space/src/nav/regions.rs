//! Which free cells are joined to which.

use super::grid::{Area, NavGrid};
use glam::{IVec2, ivec2};
use rand::{Rng, RngExt};

/// The free cells, as runs along rows. Runs that share a side are in one region. No move cuts a corner, so two cells
/// are in one region exactly when a path joins them.
#[derive(Debug)]
pub struct Regions {
    runs: Vec<Run>,
    /// The index of each row's first run, and then the total number of runs.
    row_starts: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    first: i32,
    last: i32,
    /// The index of its region's first run.
    region: u32,
}

impl Regions {
    pub fn new(grid: &NavGrid) -> Self {
        let mut this = Self { runs: Vec::new(), row_starts: vec![0] };
        // The first run of the previous row that could still touch a run of this row.
        let mut above = 0;
        for y in 0..grid.size.y {
            let row = this.runs.len();
            let mut x = 0;
            while x < grid.size.x {
                if grid.is_free(ivec2(x, y)) {
                    let run = this.runs.len();
                    let last = grid.end_of_run(ivec2(x, y));
                    this.runs.push(Run { first: x, last, region: run as u32 });
                    above += this.runs[above..row].iter().take_while(|other| other.last < x).count();
                    let touching = this.runs[above..row].iter().take_while(|other| other.first <= last).count();
                    for other in above..above + touching {
                        this.union(run, other);
                    }
                    x = last + 1;
                }
                x += 1;
            }
            above = row;
            this.row_starts.push(this.runs.len());
        }
        // Each run points to an earlier one, so one pass in order flattens every chain.
        for run in 0..this.runs.len() {
            this.runs[run].region = this.runs[this.runs[run].region as usize].region;
        }
        this
    }

    /// Merges the regions of two runs.
    fn union(&mut self, a: usize, b: usize) {
        let a = self.find_root(a);
        let b = self.find_root(b);
        self.runs[a.max(b)].region = a.min(b) as u32;
    }

    /// The first run of a run's region. It shortens the chain that leads there as it goes.
    fn find_root(&mut self, mut run: usize) -> usize {
        while self.runs[run].region as usize != run {
            self.runs[run].region = self.runs[self.runs[run].region as usize].region;
            run = self.runs[run].region as usize;
        }
        run
    }

    /// The region of a free cell.
    pub fn of(&self, cell: IVec2) -> u32 {
        let row = self.row(cell.y);
        row[row.partition_point(|run| run.last < cell.x)].region
    }

    /// A cell of the largest region.
    pub fn cell_in_largest(&self) -> Option<IVec2> {
        let mut sizes = vec![0; self.runs.len()];
        for run in &self.runs {
            sizes[run.region as usize] += run.last - run.first + 1;
        }
        let run = (0..sizes.len()).max_by_key(|&run| sizes[run])?;
        Some(ivec2(self.runs[run].first, self.row_starts.partition_point(|&start| start <= run) as i32 - 1))
    }

    /// One of a region's cells inside an area of the grid, each as likely as another.
    pub fn pick(&self, region: u32, area: Area, rng: &mut impl Rng) -> Option<IVec2> {
        let mut spans = (area.low.y..=area.high.y).flat_map(|y| {
            self.row(y).iter().filter(move |run| run.region == region).map(move |run| {
                let first = run.first.max(area.low.x);
                (ivec2(first, y), (run.last.min(area.high.x) - first + 1).max(0))
            })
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

    fn row(&self, y: i32) -> &[Run] {
        &self.runs[self.row_starts[y as usize]..self.row_starts[y as usize + 1]]
    }
}
