//! Putting the rows in cell order, by a stable counting sort.

use super::{
    Crowd, Grid, Scratch, Simd,
    block::{self, Block, LANES},
};
use fearless_simd::{f32x16, prelude::*, u32x16};

/// The grids that a sort will fill: that of the usual bodies, then that of the large.
pub(super) struct SortPlan([Grid; 2]);

impl SortPlan {
    /// The key of a row whose body has left, which sorts after all the rest.
    #[inline(always)]
    fn vacated_key(&self) -> u32 {
        self.0[1].end_key()
    }

    /// Writes the sort key of each row of `block` to `keys`.
    #[inline(always)]
    pub fn keys<S: fearless_simd::Simd>(&self, block: &Block<S>, radius: f32x16<S>, keys: &mut [u32]) {
        let [usual, large] = &self.0;
        let mut key = usual.buckets_at(block.x, block.y);
        if !large.rows.is_empty() {
            let large_key = large.buckets_at(block.x, block.y) + usual.end_key();
            key = radius.simd_gt(usual.max_radius).select(large_key, key);
        }
        key = radius.simd_lt(0.0).select(u32x16::splat(block.simd, self.vacated_key()), key);
        block::store(key.as_array(), keys);
    }
}

impl Crowd {
    /// Sorts, if enough has changed since the last sort to slow searches down.
    pub fn tidy(&mut self, simd: Simd) {
        if self.unsorted_rows().len() + self.vacated_rows > 32 + self.rows.len() / 32 {
            self.sort(simd);
        }
    }

    pub(super) fn sort(&mut self, simd: Simd) {
        let plan = self.plan();
        fearless_simd::dispatch!(simd.0, simd => {
            for (rows, keys) in self.rows.chunks(LANES).zip(self.scratch.keys.chunks_mut(LANES)) {
                let block = Block::load(simd, rows);
                let [.., radius] = block.gather(&self.classes, |class| &class.movement);
                plan.keys(&block, radius, keys);
            }
        });
        self.sort_by_keys(plan, simd);
    }

    /// Chooses the next sort's grids, and makes room for its keys.
    pub(super) fn plan(&mut self) -> SortPlan {
        self.scratch.keys.resize(self.rows.len(), 0);
        let live = self.rows.len() - self.vacated_rows;
        let [(usual, usual_count), (large, _)] = self.classes.tiers(live);
        let first = Grid::new(usual, 0, 0..usual_count);
        let second = Grid::new(large, first.end_key(), usual_count..live);
        SortPlan([first, second])
    }

    /// Sorts the rows into the grids of `plan`. Their keys must already be in the scratch buffer.
    pub(super) fn sort_by_keys(&mut self, plan: SortPlan, simd: Simd) {
        let Scratch { rows: sorted, keys, ranks, .. } = &mut self.scratch;
        ranks.resize(keys.len(), 0);
        self.bucket_starts.clear();
        self.bucket_starts.resize((plan.vacated_key() as usize + 1).next_multiple_of(LANES), 0);
        let bucket_starts = &mut self.bucket_starts[..];
        for (rank, &key) in ranks.iter_mut().zip(&*keys) {
            *rank = bucket_starts[key as usize];
            bucket_starts[key as usize] += 1;
        }
        fearless_simd::dispatch!(simd.0, simd => exclusive_prefix_sum(simd, bucket_starts));

        sorted.resize(self.rows.len() - self.vacated_rows, Default::default());
        let places = &mut sorted[..];
        let row_of = &mut self.row_of[..];
        for ((row, &key), &rank) in self.rows.iter().zip(&*keys).zip(&*ranks) {
            let new = bucket_starts[key as usize] + rank;
            // Vacated rows sort past the end, and are dropped.
            if let Some(place) = places.get_mut(new as usize) {
                *place = *row;
                row_of[row.id as usize] = new;
            }
        }
        std::mem::swap(&mut self.rows, sorted);
        self.grids = plan.0;
        self.vacated_rows = 0;
    }
}

/// Replaces each count with the sum of all the counts before it.
#[inline(always)]
fn exclusive_prefix_sum<S: fearless_simd::Simd>(simd: S, counts: &mut [u32]) {
    let mut before = u32x16::splat(simd, 0);
    for chunk in counts.as_chunks_mut::<LANES>().0 {
        let own = u32x16::from_slice(simd, chunk);
        let mut sums = own + own.shift_elements_right::<1>(0);
        sums += sums.shift_elements_right::<2>(0);
        sums += sums.shift_elements_right::<4>(0);
        sums += sums.shift_elements_right::<8>(0);
        (before + sums - own).store_slice(chunk);
        before += sums[LANES - 1];
    }
}
