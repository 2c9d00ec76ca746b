//! The JSON that Aseprite exports beside a sprite sheet, as a hash or as an array.

use super::{Cell, Slice, SliceKey, Tag, Timeline};
use crate::common::limits;
use serde::Deserialize;
use serde_json::Value;

/// What the JSON says.
pub struct SheetData {
    /// The path of the sheet, as Aseprite wrote it.
    pub image: Option<String>,
    pub cells: Vec<Cell>,
    pub timeline: Timeline,
}

#[derive(Deserialize)]
struct File {
    frames: Value,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<FrameTag>,
    slices: Vec<JsonSlice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect>,
    source_size: Option<Size>,
    /// In milliseconds.
    duration: Option<f32>,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// Aseprite writes this number as a string.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
struct JsonSlice {
    name: String,
    keys: Vec<JsonKey>,
}

#[derive(Deserialize)]
struct JsonKey {
    frame: u32,
    bounds: Rect<i32>,
    pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
struct Rect<T = u32> {
    x: T,
    y: T,
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

/// Reads the JSON in `bytes`. A frame that it gives no duration lasts `seconds`.
pub fn parse(bytes: &[u8], seconds: f32) -> Result<SheetData, String> {
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", limits::TEXT_BYTES >> 20));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let File { frames, meta } = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    let frames = match frames {
        Value::Array(frames) => frames,
        Value::Object(frames) => frames.into_values().collect(),
        _ => Vec::new(),
    };

    let mut timeline = Timeline::default();
    let mut cells = Vec::new();
    for (number, frame) in (1..).zip(frames) {
        let frame = Frame::deserialize(frame).map_err(|error| format!("in frame {number}, {error}"))?;
        let Rect { x, y, w, h } = frame.frame;
        let offset = frame.sprite_source_size.map_or([0; 2], |trimmed| [trimmed.x, trimmed.y]);
        let [width, height] = frame.source_size.map_or([w, h], |size| [size.w, size.h]);
        timeline.canvas = [timeline.canvas[0].max(width), timeline.canvas[1].max(height)];
        timeline.durations.push(frame.duration.map_or(seconds, |milliseconds| milliseconds / 1000.0));
        cells.push(Cell { corner: [x, y], size: [w, h], offset, is_turned: frame.rotated });
    }
    timeline.tags = meta.frame_tags.into_iter().map(Tag::from).collect();
    timeline.slices = meta.slices.into_iter().map(Slice::from).collect();
    timeline.check()?;
    Ok(SheetData { image: meta.image, cells, timeline })
}

impl From<FrameTag> for Tag {
    fn from(FrameTag { name, from, to, direction, repeat }: FrameTag) -> Self {
        let repeat = repeat.as_u64().or_else(|| repeat.as_str()?.parse().ok()).unwrap_or(0);
        Self {
            name,
            first: from,
            last: to,
            is_reversed: direction.ends_with("reverse"),
            is_ping_pong: direction.starts_with("pingpong"),
            repeat: repeat.try_into().unwrap_or(u16::MAX),
        }
    }
}

impl From<JsonSlice> for Slice {
    fn from(JsonSlice { name, keys }: JsonSlice) -> Self {
        let key = |JsonKey { frame, bounds, pivot }| SliceKey {
            frame,
            corner: [bounds.x as f32, bounds.y as f32],
            size: [bounds.w as f32, bounds.h as f32],
            pivot: pivot.map(|pivot| [pivot.x, pivot.y]),
        };
        Self { name, keys: keys.into_iter().map(key).collect() }
    }
}
