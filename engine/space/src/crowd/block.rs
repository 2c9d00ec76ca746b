//! Sixteen consecutive rows, loaded into SIMD vectors.

use super::{
    Row,
    classes::{Class, Classes},
};
use fearless_simd::{Simd, f32x4, f32x16, prelude::*, u32x16};
use std::array::from_fn;

pub(super) const LANES: usize = 16;

/// One vector for each field of [`Row`]. If there are fewer than sixteen rows, the spare lanes repeat the last one.
pub(super) struct Block<S: Simd> {
    pub simd: S,
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub id: u32x16<S>,
    pub class: u32x16<S>,
}

// Vector work is done in functions, because a closure may be compiled without the wider instructions.
impl<S: Simd> Block<S> {
    /// Loads from one to sixteen rows.
    #[inline(always)]
    pub fn load(simd: S, rows: &[Row]) -> Self {
        let padded: [Row; LANES];
        let rows: &[Row; LANES] = match rows.try_into() {
            Ok(full) => full,
            Err(_) => {
                padded = from_fn(|lane| rows[lane.min(rows.len() - 1)]);
                &padded
            }
        };
        let [a, b, c, d]: &[[f32; LANES]; 4] = bytemuck::cast_ref(rows);
        let [x, y, id, class] = transpose([vector(simd, a), vector(simd, b), vector(simd, c), vector(simd, d)]);
        Self { simd, x, y, id: id.bitcast(), class: class.bitcast() }
    }

    #[inline(always)]
    pub fn store(&self, rows: &mut [Row]) {
        let id: f32x16<S> = self.id.bitcast();
        let class: f32x16<S> = self.class.bitcast();
        let even = self.x.interleave(id);
        let odd = self.y.interleave(class);
        let (a, b) = even.0.interleave(odd.0);
        let (c, d) = even.1.interleave(odd.1);
        let all: [Row; LANES] = bytemuck::cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
        store(&all, rows);
    }

    /// The four numbers that `record` picks from each row's class.
    #[inline(always)]
    pub fn gather(&self, classes: &Classes, record: impl Fn(&Class) -> &[f32; 4]) -> [f32x16<S>; 4] {
        let simd = self.simd;
        let class = self.class.as_array();
        if self.class.simd_eq(class[0]).all_true() {
            let &[a, b, c, d] = record(&classes[class[0]]);
            return [f32x16::splat(simd, a), f32x16::splat(simd, b), f32x16::splat(simd, c), f32x16::splat(simd, d)];
        }
        let mut fours = [f32x16::splat(simd, 0.0); 4];
        for (four, class) in fours.iter_mut().zip(class.as_chunks::<4>().0) {
            let mut records = [f32x4::splat(simd, 0.0); 4];
            for (own, &class) in records.iter_mut().zip(class) {
                *own = f32x4::load_array_ref(simd, record(&classes[class]));
            }
            *four = records[0].combine(records[1]).combine(records[2].combine(records[3]));
        }
        transpose(fours)
    }
}

#[inline(always)]
pub(super) fn vector<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    f32x16::from_slice(simd, &values[..LANES])
}

/// Copies as many of the lanes as `to` has room for.
#[inline(always)]
pub(super) fn store<T: Copy>(lanes: &[T; LANES], to: &mut [T]) {
    match <&mut [T; LANES]>::try_from(&mut *to) {
        Ok(full) => *full = *lanes,
        Err(_) => to.copy_from_slice(&lanes[..to.len()]),
    }
}

/// Turns sixteen records of four numbers into four columns.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    let low = a.deinterleave(b);
    let high = c.deinterleave(d);
    let (first, third) = low.0.deinterleave(high.0);
    let (second, fourth) = low.1.deinterleave(high.1);
    [first, second, third, fourth]
}

/// The index of each lane whose bit is set in a mask.
#[inline(always)]
pub(super) fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
