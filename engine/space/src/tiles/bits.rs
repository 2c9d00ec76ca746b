//! One bit for each cell of a grid.

use glam::{IVec2, ivec2};

/// A grid of bits. Each row starts on a new word. Every cell passed in must be inside it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BitGrid {
    columns: i32,
    words_per_row: usize,
    words: Vec<u64>,
}

impl BitGrid {
    pub fn new(size: IVec2) -> Self {
        let words_per_row = (size.x as usize).div_ceil(64);
        Self { columns: size.x, words_per_row, words: vec![0; words_per_row * size.y as usize] }
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> bool {
        self.words[self.word_of(cell)] >> (cell.x & 63) & 1 == 1
    }

    pub fn set(&mut self, cell: IVec2, on: bool) {
        let word = self.word_of(cell);
        self.words[word] = self.words[word] & !(1 << (cell.x & 63)) | u64::from(on) << (cell.x & 63);
    }

    /// How many clear bits follow a cell, up to the next set bit or the end of its row.
    #[inline]
    pub fn clear_after(&self, cell: IVec2) -> i32 {
        let mut word = self.word_of(cell);
        let mut start = cell.x & !63;
        let mut bits = self.words[word] & (!1 << (cell.x & 63));
        while bits == 0 && start + 64 < self.columns {
            word += 1;
            start += 64;
            bits = self.words[word];
        }
        (start + bits.trailing_zeros() as i32).min(self.columns) - cell.x - 1
    }

    /// How many clear bits precede a cell, back to the last set bit or the start of its row.
    #[inline]
    pub fn clear_before(&self, cell: IVec2) -> i32 {
        let mut word = self.word_of(cell);
        let mut start = cell.x & !63;
        let mut bits = self.words[word] & !(!0 << (cell.x & 63));
        while bits == 0 && start > 0 {
            word -= 1;
            start -= 64;
            bits = self.words[word];
        }
        cell.x - start - 64 + bits.leading_zeros() as i32
    }

    /// How many set bits precede a cell in its row.
    #[inline]
    pub fn count_before(&self, cell: IVec2) -> i32 {
        let first = self.word_of(cell.with_x(0));
        let last = self.word_of(cell);
        let whole: u32 = self.words[first..last].iter().map(|word| word.count_ones()).sum();
        (whole + (self.words[last] & !(!0 << (cell.x & 63))).count_ones()) as i32
    }

    /// The cells at which two grids of one size differ.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> + 'a {
        let changes = self.words.iter().zip(&other.words).map(|(a, b)| a ^ b);
        changes.enumerate().filter(|&(_, bits)| bits != 0).flat_map(|(word, bits)| {
            let start = ivec2((word % self.words_per_row * 64) as i32, (word / self.words_per_row) as i32);
            (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| start + ivec2(bit, 0))
        })
    }

    #[inline]
    fn word_of(&self, cell: IVec2) -> usize {
        cell.y as usize * self.words_per_row + cell.x as usize / 64
    }
}
