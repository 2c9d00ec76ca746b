//! Sixteen consecutive rows, as vectors.

use super::{Crowd, classes::Class};
use fearless_simd::{Simd, f32x16, prelude::*, u32x16};
use std::ops::Range;

pub(super) const LANES: usize = 16;

/// The lanes past the end of a short block hold harmless numbers.
pub(super) struct Block<'a, S: Simd> {
    pub simd: S,
    pub crowd: &'a Crowd,
    pub rows: Range<usize>,
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    /// The class of every row, if they share one.
    alike: Option<&'a Class>,
}

/// Up to sixteen values, with the last repeated to fill the lanes.
#[inline(always)]
pub(super) fn lanes<T: Copy>(values: &[T]) -> [T; LANES] {
    values.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| values[lane.min(values.len() - 1)]))
}

impl<'a, S: Simd> Block<'a, S> {
    /// The rows from `first` on that come before `end`.
    #[inline(always)]
    pub fn new(simd: S, crowd: &'a Crowd, first: usize, end: usize) -> Self {
        let rows = first..end.min(first + LANES);
        let x = f32x16::from_slice(simd, &lanes(&crowd.rows.x[rows.clone()]));
        let y = f32x16::from_slice(simd, &lanes(&crowd.rows.y[rows.clone()]));
        let (classes, class) =
            (u32x16::from_slice(simd, &lanes(&crowd.rows.class[rows.clone()])), crowd.rows.class[first]);
        let alike = classes.simd_eq(class).all_true().then(|| &crowd.classes[class]);
        Self { simd, crowd, rows, x, y, alike }
    }

    pub fn ids(&self) -> [u32; LANES] {
        lanes(&self.crowd.rows.id[self.rows.clone()])
    }

    /// One number from each row's class.
    #[inline(always)]
    pub fn gather(&self, field: impl Fn(&Class) -> f32) -> f32x16<S> {
        if let Some(class) = self.alike {
            return f32x16::splat(self.simd, field(class));
        }
        let mut values = [1.0; LANES];
        for (value, &class) in values.iter_mut().zip(&self.crowd.rows.class[self.rows.clone()]) {
            *value = field(&self.crowd.classes[class]);
        }
        f32x16::from_slice(self.simd, &values)
    }
}

/// Turns counts into the sum of all the counts before each.
#[inline(always)]
pub(super) fn running_totals<S: Simd>(simd: S, counts: &mut [u32]) {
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
