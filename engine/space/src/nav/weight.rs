//! Costs as whole numbers, which searches add and compare exactly.

use glam::IVec2;

/// The cost of a path. A straight move over bare ground costs [`STEP`].
pub type Cost = u64;

/// The cost of a straight move over bare ground.
pub const STEP: u32 = 2 * Weight::BARE.straight;

/// What it costs to walk from the middle of a cell to its edge, or to its corner. A move costs the sum of that for
/// the two cells which it joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    pub straight: u32,
    pub diagonal: u32,
}

impl Weight {
    /// The ratio of these is within 1e-7 of the square root of two.
    pub const BARE: Self = Self { straight: 2378, diagonal: 3363 };

    /// The weight of a tile on which a step counts as `cost` steps.
    pub fn of(cost: f32) -> Self {
        let scaled = |bare: u32| (f64::from(bare) * f64::from(cost) + 0.5) as u32;
        Self { straight: scaled(Self::BARE.straight), diagonal: scaled(Self::BARE.diagonal) }
    }

    /// Half the cost of a move in `direction`.
    #[inline]
    pub fn half_move(self, direction: usize) -> u32 {
        if direction.is_multiple_of(2) { self.straight } else { self.diagonal }
    }

    /// Half the cost of the shortest mix of moves that covers `offset`.
    #[inline]
    pub fn half_walk(self, offset: IVec2) -> Cost {
        let gap = offset.abs().as_u64vec2();
        gap.min_element() * Cost::from(self.diagonal - self.straight) + gap.max_element() * Cost::from(self.straight)
    }
}
