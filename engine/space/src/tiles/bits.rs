//! One bit for each cell of a grid.

use glam::IVec2;

/// A grid of bits. Each row starts on a new word.
#[derive(Clone, Debug)]
pub(crate) struct Bits {
    words_per_row: usize,
    words: Vec<u64>,
}

impl Bits {
    pub fn new(size: IVec2) -> Self {
        let words_per_row = (size.x as usize).div_ceil(64);
        Self { words_per_row, words: vec![0; words_per_row * size.y as usize] }
    }

    pub fn set(&mut self, cell: IVec2, on: bool) {
        let word = &mut self.words[cell.y as usize * self.words_per_row + cell.x as usize / 64];
        *word = *word & !(1 << (cell.x % 64)) | u64::from(on) << (cell.x % 64);
    }
}
