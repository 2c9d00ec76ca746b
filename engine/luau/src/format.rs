//! `string.format`, which interpolation calls too. Luau's own hands its items to the C library, whose decimal point,
//! NaN, rounding and padding differ from system to system.

use fish_printf::{Arg, printf_c_locale};
use mlua_sys::{self as ffi, lua_State, luaL_Strbuf};
use std::{
    ffi::{CStr, c_int},
    mem::MaybeUninit,
};

/// One item of a format, such as `%-8.2f`.
struct Item<'a> {
    /// All of it, from the `%` to the letter.
    text: &'a [u8],
    pads_on_the_right: bool,
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

impl<'a> Item<'a> {
    /// Reads the item that `format` starts with.
    fn parse(format: &'a [u8]) -> Result<Self, &'static CStr> {
        let flag_count = format[1..].iter().take_while(|flag| b"-+ #0".contains(flag)).count();
        if flag_count > 5 {
            return Err(c"invalid format (repeated flags)");
        }
        let (flags, rest) = format[1..].split_at(flag_count);
        let (width, mut rest) = short_number(rest)?;
        let mut precision = None;
        if let Some(after_point) = rest.strip_prefix(b".") {
            let (digits, after_digits) = short_number(after_point)?;
            precision = Some(digits);
            rest = after_digits;
        }
        let &letter = rest.first().ok_or(c"invalid format (it ends in the middle of an item)")?;
        let text = &format[..=format.len() - rest.len()];
        Ok(Self { text, pads_on_the_right: flags.contains(&b'-'), width, precision, letter })
    }

    fn padded(&self, text: &[u8], add: &mut impl FnMut(&[u8])) {
        let spaces = &[b' '; 99][..self.width.saturating_sub(text.len())];
        if self.pads_on_the_right {
            add(text);
            add(spaces);
        } else {
            add(spaces);
            add(text);
        }
    }

    fn number(&self, number: f64) -> String {
        // Rust prints the commonest items in the same way, and faster.
        match (self.text, self.precision) {
            (b"%d", _) => return (number as i64).to_string(),
            ([b'%', b'.', .., b'f'], Some(places)) if number.is_finite() => return format!("{number:.places$}"),
            _ => {}
        }
        let argument = match self.letter {
            b'd' | b'i' => Arg::SInt(number as i64, 64),
            b'o' | b'u' | b'x' | b'X' if number < 0.0 => Arg::UInt(number as i64 as u64),
            b'o' | b'u' | b'x' | b'X' => Arg::UInt(number as u64),
            // Processors differ in the sign of a NaN.
            _ if number.is_nan() => Arg::Float(number.abs()),
            _ => Arg::Float(number),
        };
        let mut printed = String::with_capacity(32);
        let format = str::from_utf8(self.text).expect("an item is ASCII");
        printf_c_locale(&mut printed, format, &mut [argument]).expect("the item has been checked");
        printed
    }
}

/// The number of up to two digits that `text` starts with, which is zero if there is none, and the rest of the text.
fn short_number(text: &[u8]) -> Result<(usize, &[u8]), &'static CStr> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    if digits.len() > 2 {
        return Err(c"invalid format (width or precision too long)");
    }
    Ok((digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0')), rest))
}

/// Adds `text` as a string literal that reads back the same.
fn quoted(text: &[u8], add: &mut impl FnMut(&[u8])) {
    add(b"\"");
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'\n' => add(&[b'\\', byte]),
            b'\r' => add(b"\\r"),
            0 => add(b"\\000"),
            _ => add(&[byte]),
        }
    }
    add(b"\"");
}

/// The string at `index` on the stack. It raises an error for anything but a string or a number.
///
/// # Safety
/// `state` must be running a C function, and the value must stay on its stack while the result is used.
unsafe fn string_at<'a>(state: *mut lua_State, index: c_int) -> &'a [u8] {
    let mut length = 0;
    // SAFETY: Luau returns that many bytes, and never moves a string.
    unsafe {
        let start = ffi::luaL_checklstring(state, index, &mut length);
        std::slice::from_raw_parts(start.cast(), length)
    }
}

/// Adds the argument at `index` to `buffer`, as `item` says.
///
/// # Safety
/// `state` must be running a C function that has such an argument, and `buffer` must be its open buffer.
unsafe fn add_item(state: *mut lua_State, buffer: *mut luaL_Strbuf, item: &Item, index: c_int) {
    // SAFETY: the caller promises both. Luau's errors unwind, so whatever is held here is dropped.
    unsafe {
        let mut add = |bytes: &[u8]| ffi::luaL_addlstring(buffer, bytes.as_ptr().cast(), bytes.len());
        match item.letter {
            b'*' if item.text == b"%*" => ffi::luaL_addvalueany(buffer, index),
            b'*' => ffi::luaL_error(state, c"'%%*' does not take a form".as_ptr()),
            b'c' => item.padded(&[ffi::luaL_checknumber(state, index) as i64 as u8], &mut add),
            b'q' => quoted(string_at(state, index), &mut add),
            b's' => {
                let text = string_at(state, index);
                item.padded(&text[..text.len().min(item.precision.unwrap_or(usize::MAX))], &mut add);
            }
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'e' | b'E' | b'f' | b'g' | b'G' => {
                add(item.number(ffi::luaL_checknumber(state, index)).as_bytes());
            }
            other => ffi::luaL_error(state, c"invalid option '%%%c' to 'format'".as_ptr(), c_int::from(other)),
        }
    }
}

/// The Lua function `string.format`.
///
/// # Safety
/// Only Luau may call it.
pub unsafe extern "C-unwind" fn format(state: *mut lua_State) -> c_int {
    let mut buffer = MaybeUninit::<luaL_Strbuf>::uninit();
    let buffer = buffer.as_mut_ptr();
    // SAFETY: the arguments stay on the stack, and the buffer is opened before it is used and never moves.
    unsafe {
        let given = ffi::lua_gettop(state);
        let mut rest = string_at(state, 1);
        let mut index = 1;
        ffi::luaL_buffinit(state, buffer);
        while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
            ffi::luaL_addlstring(buffer, rest.as_ptr().cast(), percent);
            rest = &rest[percent..];
            if let Some(after) = rest.strip_prefix(b"%%") {
                ffi::luaL_addlstring(buffer, c"%".as_ptr(), 1);
                rest = after;
                continue;
            }
            index += 1;
            if index > given {
                ffi::luaL_error(state, c"missing argument #%d".as_ptr(), index);
            }
            let item = Item::parse(rest).unwrap_or_else(|problem| ffi::luaL_error(state, problem.as_ptr()));
            add_item(state, buffer, &item, index);
            rest = &rest[item.text.len()..];
        }
        ffi::luaL_addlstring(buffer, rest.as_ptr().cast(), rest.len());
        ffi::luaL_pushresult(buffer);
    }
    1
}
