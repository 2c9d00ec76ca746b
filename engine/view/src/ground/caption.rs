//! Lays out the words of a map's text object.

use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad, Rect, Transform},
    text::{FontChoice, Styling, TextBlock, TextPaint},
};
use defs::{Colour, Content, tilemap::Caption};
use space::{Vec2, vec2};

/// The letters of `caption` that may be seen in `list`, in the world's pixels, with its middle at `centre`.
pub(super) fn letters(
    list: &DrawList,
    atlas: &mut Atlas,
    content: &Content,
    caption: &Caption,
    centre: Vec2,
    colour: Colour,
) -> Vec<Quad> {
    // Text is set upright, so it is drawn on a sheet that holds the view however that is turned.
    let turn = Vec2::from_angle(caption.angle);
    let scale = list.transform.scale;
    let middle = centre + Vec2::from_angle(-caption.angle).rotate(list.transform.undo(list.clip().centre()) - centre);
    let side = Vec2::splat(list.clip().size.length());
    let mut sheet = DrawList::default();
    sheet.begin(side);
    sheet.pixel_ratio = list.pixel_ratio;
    sheet.transform = Transform { scale, offset: (side / 2.0 - middle * scale).round() };

    let shaped = atlas.typesetter.shape(content, FontChoice { font: None, is_bold: caption.is_bold }, &caption.text);
    let block = TextBlock { shaped: &shaped, size: caption.letter_size };
    let paint = TextPaint { colour, shadow: None, styling: &Styling::default(), content, seconds: 0.0 };
    let frame = Rect::around(centre, caption.size);
    let lines = block.wrap(if caption.wraps { frame.size.x } else { f32::INFINITY });
    let height = block.line_height() * lines.len() as f32;
    for (number, line) in lines.iter().enumerate() {
        let corner = frame.min + (frame.size - vec2(line.width, height)) * caption.alignment;
        block.draw(&mut sheet, atlas, line, corner + vec2(0.0, block.line_height() * number as f32), paint);
    }

    let to_world = |quad: &Quad| {
        let upright = sheet.transform.undo(quad.centre.into());
        Quad { centre: (centre + turn.rotate(upright - centre)).into(), ..quad.scaled(scale.recip()) }
            .turned(caption.angle)
    };
    sheet.batches().flat_map(|(_, quads)| quads).map(to_world).collect()
}
