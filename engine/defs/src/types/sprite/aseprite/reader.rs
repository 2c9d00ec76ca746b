//! Reads the little-endian values of an Aseprite file.

use std::ops::Range;

/// A cursor that never passes the end of its part of the file.
pub(super) struct Reader<'a> {
    file: &'a [u8],
    /// What is left to read.
    rest: Range<usize>,
}

macro_rules! numbers {
    ($($type:ident)*) => {$(
        pub fn $type(&mut self) -> Result<$type, String> {
            self.array().map($type::from_le_bytes)
        }
    )*};
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, rest: 0..file.len() }
    }

    /// Where in the file the unread bytes are.
    pub fn rest(&self) -> Range<usize> {
        self.rest.clone()
    }

    /// A reader of the next `length` bytes, which this one passes over.
    pub fn take(&mut self, length: usize) -> Result<Self, String> {
        let start = self.rest.start;
        if length > self.rest.len() {
            return Err(format!("it is cut short or damaged at byte {start}"));
        }
        self.rest.start += length;
        Ok(Self { file: self.file, rest: start..start + length })
    }

    /// A reader of the frame or the chunk that comes next. Each begins with a size, which counts itself.
    pub fn block(&mut self) -> Result<Self, String> {
        let size = self.u32()? as usize;
        self.take(size.saturating_sub(size_of::<u32>()))
    }

    pub fn skip(&mut self, length: usize) -> Result<(), String> {
        self.take(length).map(drop)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let start = self.take(N)?.rest.start;
        Ok(std::array::from_fn(|index| self.file[start + index]))
    }

    numbers!(u8 u16 i16 u32 i32);

    pub fn string(&mut self) -> Result<String, String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(&self.file[self.take(length.into())?.rest]).into())
    }
}
