//! Reading numbers from text, as C's `strtod` and `strtoull` do in the "C" locale.

use std::ffi::{CStr, c_char, c_int};

/// The part of a text that is still to be read.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Passes over `word`, in either case, if it comes next.
    fn skip(&mut self, word: &str) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        if found {
            self.0 = &self.0[word.len()..];
        }
        found
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let count = self.0.iter().take_while(|&&byte| wanted(byte)).count();
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    fn digits(&mut self, base: u32) -> &'a [u8] {
        self.take_while(|byte| char::from(byte).is_digit(base))
    }

    /// Reads a sign, if there is one, and returns whether it is a minus.
    fn is_negative(&mut self) -> bool {
        !self.skip("+") && self.skip("-")
    }

    /// Reads the digits on each side of a point. There must be one at least.
    fn mantissa(&mut self, base: u32) -> Option<(&'a [u8], &'a [u8])> {
        let whole = self.digits(base);
        let fraction = if self.skip(".") { self.digits(base) } else { &[] };
        (whole.len() + fraction.len() > 0).then_some((whole, fraction))
    }

    /// Reads an exponent that starts with `letter`. It is zero if there is none.
    fn exponent(&mut self, letter: &str) -> i64 {
        let mut ahead = *self;
        if !ahead.skip(letter) {
            return 0;
        }
        let sign = if ahead.is_negative() { -1 } else { 1 };
        let digits = ahead.digits(10);
        if !digits.is_empty() {
            *self = ahead;
        }
        sign * value_of(digits, 10).unwrap_or(u64::MAX).min(u32::MAX.into()) as i64
    }

    fn decimal(&mut self) -> Option<f64> {
        let start = self.0;
        self.mantissa(10)?;
        self.exponent("e");
        str::from_utf8(&start[..start.len() - self.0.len()]).ok()?.parse().ok()
    }

    fn hexadecimal(&mut self) -> Option<f64> {
        let (whole, fraction) = self.mantissa(16)?;
        let mut exponent = self.exponent("p") - 4 * fraction.len() as i64;
        let mut bits = 0;
        for &digit in whole.iter().chain(fraction) {
            let digit = value_of(&[digit], 16)?;
            if bits >> 60 == 0 {
                bits = bits << 4 | digit;
            } else {
                // A digit that does not fit can still break a tie in the rounding.
                bits |= u64::from(digit != 0);
                exponent += 4;
            }
        }
        Some(libm::ldexp(bits as f64, exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
    }

    fn float(&mut self) -> Option<f64> {
        let sign = if self.is_negative() { -1.0 } else { 1.0 };
        let size = if self.skip("infinity") || self.skip("inf") {
            f64::INFINITY
        } else if self.skip("nan") {
            f64::NAN
        } else if self.skip("0x") {
            self.hexadecimal()?
        } else {
            self.decimal()?
        };
        Some(sign * size)
    }

    /// A negative number wraps round, and one that is too large gives the largest.
    fn integer(&mut self, base: u32) -> Option<u64> {
        let is_negative = self.is_negative();
        if base == 16 {
            self.skip("0x");
        }
        let digits = self.digits(base);
        let signed = |size: u64| if is_negative { size.wrapping_neg() } else { size };
        (!digits.is_empty()).then(|| value_of(digits, base).map_or(u64::MAX, signed))
    }
}

/// The number that `digits` spell, unless it is too large.
fn value_of(digits: &[u8], base: u32) -> Option<u64> {
    digits.iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(base.into())?.checked_add(char::from(digit).to_digit(base)?.into())
    })
}

/// Reads a number after any spaces, and points `end` past it. If there is none, `end` points at `text`.
///
/// # Safety
/// `text` must be a C string, and `end` must be writable.
unsafe fn read<T: Default>(
    text: *const c_char,
    end: *mut *const c_char,
    number: impl FnOnce(&mut Reader) -> Option<T>,
) -> T {
    // SAFETY: the caller promises both.
    unsafe {
        let mut reader = Reader(CStr::from_ptr(text).to_bytes());
        reader.take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
        let found = number(&mut reader);
        end.write(if found.is_some() { reader.0.as_ptr().cast() } else { text });
        found.unwrap_or_default()
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gloaming_strtod(text: *const c_char, end: *mut *const c_char) -> f64 {
    // SAFETY: Luau passes a C string and the address of a local.
    unsafe { read(text, end, |reader| reader.float()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gloaming_strtoull(text: *const c_char, end: *mut *const c_char, base: c_int) -> u64 {
    // SAFETY: as above. Luau has checked that the base is from 2 to 36.
    unsafe { read(text, end, |reader| reader.integer(base as u32)) }
}
