//! The stored form of a crowd.

use super::{Crowd, Grid, Row, Traits, VACATED, classes::LARGE_SHARE};
use crate::FARTHEST;
use crate::error::{InvalidState, ensure};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Every id is below this, which bounds the table that finds a row by its id.
const ID_LIMIT: u32 = 1 << 20;

/// The entry in that table for a member that has no row yet.
const NO_ROW: u32 = u32::MAX;

/// How a [`Crowd`] has arranged its members, which decides the order of sums and of searches' results.
///
/// It leaves out each member's position and [`Traits`], which the caller stores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrowdLayout {
    /// The grid of the usual bodies.
    fine_grid: GridLayout,
    /// The grid of the few large bodies.
    coarse_grid: GridLayout,
    /// The members that were added, or moved to another cell, since the last sort.
    unsorted: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct GridLayout {
    /// The largest radius at the last sort, which sets the size of a cell.
    max_radius: f32,
    /// The member in each row, or `None` if it has left since the last sort.
    rows: Vec<Option<u32>>,
    /// The position in each vacated row. Such a row still belongs to a cell, and searches still count it.
    vacated: Vec<Vec2>,
}

impl Crowd {
    /// What [`Crowd::restore`] needs besides each member's [`position`](Self::position) and [`traits`](Self::traits).
    pub fn layout(&self) -> CrowdLayout {
        CrowdLayout {
            fine_grid: self.grid_layout(&self.grids[0]),
            coarse_grid: self.grid_layout(&self.grids[1]),
            unsorted: self.rows[self.unsorted_rows()].iter().map(|row| row.id).collect(),
        }
    }

    fn grid_layout(&self, grid: &Grid) -> GridLayout {
        let rows = &self.rows[grid.rows.clone()];
        GridLayout {
            max_radius: grid.max_radius,
            rows: rows.iter().map(|row| (row.class != VACATED).then_some(row.id)).collect(),
            vacated: rows.iter().filter(|row| row.class == VACATED).map(Row::at).collect(),
        }
    }

    /// Rebuilds a crowd that behaves exactly as the one that gave `layout` did.
    ///
    /// `members` holds the id, position and traits of each member, sorted by id. Ids must be below 2²⁰.
    pub fn restore(layout: &CrowdLayout, members: &[(u32, Vec2, Traits)]) -> Result<Self, InvalidState> {
        ensure(members.is_sorted_by(|a, b| a.0 < b.0), "a crowd's members are not in order of id")?;
        for (id, at, traits) in members {
            ensure(*id < ID_LIMIT, "a crowd member's id is too large")?;
            ensure(at.is_finite(), "a crowd member's position is not finite")?;
            check_traits(traits)?;
        }

        let id_count = members.last().map_or(0, |last| last.0 as usize + 1);
        let mut crowd = Self { row_of: vec![NO_ROW; id_count], ..Self::default() };
        crowd.grids[0] = crowd.restore_grid(&layout.fine_grid, members)?;
        crowd.grids[1] = crowd.restore_grid(&layout.coarse_grid, members)?;
        let large_count = crowd.grids[1].rows.len();
        ensure(large_count <= crowd.rows.len() / LARGE_SHARE, "a crowd has too many large bodies")?;
        crowd.bucket_starts.push(crowd.rows.len() as u32);
        for &id in &layout.unsorted {
            crowd.restore_member(id, members)?;
        }
        ensure(crowd.rows.len() - crowd.vacated_rows == members.len(), "a crowd's layout leaves out a member")?;
        Ok(crowd)
    }

    /// Appends one grid's rows, and its part of `bucket_starts`.
    fn restore_grid(&mut self, layout: &GridLayout, members: &[(u32, Vec2, Traits)]) -> Result<Grid, InvalidState> {
        ensure(is_radius(layout.max_radius), "a crowd's cell size is out of range")?;
        ensure(layout.rows.len() <= ID_LIMIT as usize, "a crowd has too many rows")?;

        let first_row = self.rows.len();
        let mut vacated = layout.vacated.iter();
        for &id in &layout.rows {
            if let Some(id) = id {
                self.restore_member(id, members)?;
            } else {
                let at = vacated.next().ok_or(InvalidState("a crowd's vacated row has no position"))?;
                ensure(at.is_finite(), "the position of a crowd's vacated row is not finite")?;
                self.rows.push(Row { x: at.x, y: at.y, id: 0, class: VACATED });
                self.vacated_rows += 1;
            }
        }
        ensure(vacated.next().is_none(), "a crowd has more vacated positions than vacated rows")?;

        let first_key = self.bucket_starts.len();
        let grid = Grid::new(layout.max_radius, first_key as u32, first_row..self.rows.len());
        for row in grid.rows.clone() {
            let key = first_key + grid.bucket_at(self.rows[row].at()) as usize;
            ensure(key + 1 >= self.bucket_starts.len(), "a crowd's rows are not in cell order")?;
            self.bucket_starts.resize(key + 1, row as u32);
        }
        self.bucket_starts.resize(grid.end_key() as usize, grid.rows.end as u32);
        Ok(grid)
    }

    /// Appends a member's row. Unlike `insert` it does not clamp, since a fast tile can carry a body past the limit.
    fn restore_member(&mut self, id: u32, members: &[(u32, Vec2, Traits)]) -> Result<(), InvalidState> {
        let Ok(index) = members.binary_search_by_key(&id, |member| member.0) else {
            return Err(InvalidState("a crowd's layout names an id that is not a member"));
        };
        ensure(self.row_of[id as usize] == NO_ROW, "a crowd's layout names a member twice")?;
        let (_, at, traits) = members[index];
        let class = self.classes.acquire(traits);
        self.row_of[id as usize] = self.rows.len() as u32;
        self.rows.push(Row { x: at.x, y: at.y, id, class });
        Ok(())
    }
}

fn check_traits(traits: &Traits) -> Result<(), InvalidState> {
    ensure(is_radius(traits.radius), "a crowd member's radius is out of range")?;
    ensure(traits.mass > 0.0 && traits.mass.is_finite(), "a crowd member's mass is out of range")?;
    ensure(traits.speed.is_finite(), "a crowd member's speed is not finite")?;
    ensure(traits.inset.is_none_or(f32::is_finite), "a crowd member's inset is not finite")
}

fn is_radius(radius: f32) -> bool {
    (0.0..=FARTHEST).contains(&radius)
}
