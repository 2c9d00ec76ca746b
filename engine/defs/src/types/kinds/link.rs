//! Passages between two places of a map.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The longest that crossing a link may take, in seconds.
const LONGEST_CROSSING: f32 = 600.0;

/// One of a map's [`links`](../navigation.md#links): a portal, a ladder or a jump pad.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MapLink")]
pub struct LinkDef {
    /// A point of the tile where it is entered, in pixels.
    pub from: (f32, f32),
    /// A point of the tile where it comes out.
    pub to: (f32, f32),
    /// Whether it leads back too.
    #[serde(default)]
    pub both_ways: bool,
    /// Routes count it as this many steps. Without this: one, or what a body of speed 120 walks in its `seconds`.
    pub cost: Option<f32>,
    /// Only whatever has this team or tag can take it.
    pub only: Option<String>,
    /// Whether shots go through it too.
    #[serde(default)]
    pub shots: bool,
    /// How long a body is carried, in a straight line over walls and other bodies. At 0 it is there at once.
    #[serde(default)]
    pub seconds: f32,
}

impl LinkDef {
    /// The first field that is wrong with it on a map of this width and height, and why.
    pub fn fault(&self, (width, height): (f32, f32)) -> Option<(&'static str, String)> {
        for (field, (x, y)) in [("from", self.from), ("to", self.to)] {
            if !(0.0..width).contains(&x) || !(0.0..height).contains(&y) {
                return Some((field, format!("`{field}` is outside the map, which is {width} by {height} pixels")));
            }
        }
        if self.cost.is_some_and(|cost| !(0.0..=f32::MAX).contains(&cost)) {
            return Some(("cost", "a link's `cost` can't be below 0".into()));
        }
        let takes_too_long = !(0.0..=LONGEST_CROSSING).contains(&self.seconds);
        takes_too_long.then(|| ("seconds", format!("a link's `seconds` must be from 0 to {LONGEST_CROSSING}")))
    }
}
