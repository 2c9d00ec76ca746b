//! Which parts of its sheet an auto-tile shows, given the neighbours that it joins.

use crate::draw::Rect;
use defs::SheetLayout;
use space::{IVec2, Vec2, ivec2, vec2};

/// Calls `show` with each part of the tile and the part of the sheet that fills it, both as shares of the whole.
/// `joins` says whether the tile joins the one that is an offset away.
pub(super) fn compose(layout: SheetLayout, joins: impl Fn(IVec2) -> bool, mut show: impl FnMut(Rect, Rect)) {
    const WHOLE: Rect = Rect { min: Vec2::ZERO, size: Vec2::ONE };
    const QUARTERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)];
    let tiles = match layout {
        SheetLayout::Strip => vec2(5.0, 1.0),
        SheetLayout::Block => vec2(2.0, 3.0),
        SheetLayout::Grid => vec2(4.0, 4.0),
    };
    // For each quarter, the tile of the sheet whose own quarter on that side it shows.
    let sources = QUARTERS.map(|quarter| {
        let outwards = quarter * 2 - 1;
        let across = joins(outwards * IVec2::X);
        let down = joins(outwards * IVec2::Y);
        let is_inner_corner = across && down && !joins(outwards);
        match layout {
            SheetLayout::Strip if is_inner_corner => vec2(3.0, 0.0),
            SheetLayout::Strip if across && down => vec2(4.0, 0.0),
            SheetLayout::Strip => vec2(f32::from(2 * u8::from(across) + u8::from(down)), 0.0),
            SheetLayout::Block if is_inner_corner => vec2(1.0, 0.0),
            SheetLayout::Block => {
                // An open side is at the edge of the square, and a joined one is on the far side of its middle.
                let tile = |side: i32, is_joined| (if is_joined { 1 - side } else { side }) as f32;
                vec2(tile(quarter.x, across), 1.0 + tile(quarter.y, down))
            }
            SheetLayout::Grid => {
                let tile = |axis: IVec2| match (joins(-axis), joins(axis)) {
                    (false, true) => 0.0,
                    (true, true) => 1.0,
                    (true, false) => 2.0,
                    (false, false) => 3.0,
                };
                vec2(tile(IVec2::X), tile(IVec2::Y))
            }
        }
    });
    if sources.iter().all(|&source| source == sources[0]) {
        show(WHOLE, Rect { min: sources[0] / tiles, size: tiles.recip() });
        return;
    }
    for (quarter, source) in QUARTERS.into_iter().zip(sources) {
        let part = Rect { min: quarter.as_vec2() / 2.0, size: Vec2::splat(0.5) };
        show(part, Rect { min: (source + part.min) / tiles, size: part.size / tiles });
    }
}
