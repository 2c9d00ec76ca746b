//! Checks of a TrueType or OpenType file.

use crate::common::limits;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::pen::PathElement,
    raw::TableProvider,
};

/// The extensions that a font's name may have. The web's formats are among them only to be refused with advice.
pub(super) const FONT_EXTENSIONS: [&str; 6] = ["ttf", "otf", "ttc", "otc", "woff", "woff2"];

/// Opens the font, or the first of a collection, and checks that it has all that drawing text needs.
pub(super) fn open_font<'a>(path: &str, bytes: &'a [u8]) -> Result<FontRef<'a>, String> {
    if bytes.len() > limits::FONT_BYTES {
        return Err(format!("`{path}` is larger than the limit of {} MiB for a font", limits::FONT_BYTES >> 20));
    }
    let font = FontRef::from_index(bytes, 0).map_err(|_| match infer::get(bytes).map(|format| format.extension()) {
        Some("ttf" | "otf") | None => format!("`{path}` is not a TTF or OTF font that can be read"),
        Some(format) => format!("`{path}` holds {}: use the font's TTF or OTF file", format.to_uppercase()),
    })?;

    let damaged = |what: &str| Err(format!("`{path}` is a damaged font: {what}"));
    let tables = font.table_directory.table_records();
    if tables.iter().any(|table| u64::from(table.offset()) + u64::from(table.length()) > bytes.len() as u64) {
        return damaged("the file is cut short");
    }
    if !font.head().is_ok_and(|head| (16..=16384).contains(&head.units_per_em())) || font.hmtx().is_err() {
        return damaged("the sizes of its letters can't be read");
    }
    if !font.charmap().has_map() {
        return damaged("it has no table of Unicode characters");
    }
    if font.outline_glyphs().format().is_none() {
        return Err(format!("`{path}` has no outlines that can be read: a font of bitmaps alone can't be used"));
    }
    Ok(font)
}

/// Checks that every glyph can be drawn.
pub(super) fn check_glyphs(path: &str, bytes: &[u8]) -> Result<(), String> {
    let font = open_font(path, bytes)?;
    let outlines = font.outline_glyphs();
    let mut path_elements = Vec::<PathElement>::new();
    let mut total = 0;
    for id in 0..font.maxp().map_or(0, |maxp| maxp.num_glyphs()) {
        path_elements.clear();
        let settings = (Size::unscaled(), LocationRef::default());
        if outlines.get(id.into()).is_none_or(|glyph| glyph.draw(settings, &mut path_elements).is_err()) {
            return Err(format!("`{path}` is a damaged font: its glyph {id} can't be drawn"));
        }
        total += path_elements.len();
        if total > limits::FONT_SEGMENTS {
            return Err(format!("`{path}` has more than the limit of {} lines and curves", limits::FONT_SEGMENTS));
        }
    }
    Ok(())
}
