//! Colours, and how they are written.

use super::request::Caseless;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;

/// Red, green, blue and opacity, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// Opaque white, which as a tint changes nothing.
    pub const WHITE: Self = Self([255; 4]);

    /// Each channel multiplied by the same channel of `tint`.
    pub fn tinted(self, tint: Self) -> Self {
        Self(std::array::from_fn(|at| (u16::from(self.0[at]) * u16::from(tint.0[at]) / 255) as u8))
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::try_from(Caseless::deserialize(from)?.0).map_err(de::Error::custom)
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits = format!("#{:08x}", u32::from_be_bytes(self.0));
        out.write_str(digits.strip_suffix("ff").unwrap_or(&digits))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match parse_rgba(&text) {
            Some(rgba) => Ok(Self(rgba.to_be_bytes())),
            None => Err(format!("{text:?} is not a colour: write \"#rrggbb\" or \"#rrggbbaa\"")),
        }
    }
}

fn parse_rgba(text: &str) -> Option<u32> {
    let digits = text.strip_prefix('#')?;
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(number << 8 | 0xff),
        8 => Some(number),
        _ => None,
    }
}
