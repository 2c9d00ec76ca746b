//! Writes the smallest TTF that is a pixel font.

/// A font eight pixels to the em, whose only letter is an "A": three squares on a slope, four pixels from pen to pen.
pub fn pixel_font() -> Vec<u8> {
    const PIXEL: i16 = 125;
    let corners = (0..3).flat_map(|at| [(at, at), (at, at + 1), (at + 1, at + 1), (at + 1, at)]);
    let (xs, ys): (Vec<i16>, Vec<i16>) = corners.unzip();
    let steps = |places: &[i16]| -> Vec<i16> {
        places.iter().zip([0].iter().chain(places)).map(|(place, before)| (place - before) * PIXEL).collect()
    };
    // Three contours, their box, their last points and no program; then twelve flags of points on the curve.
    let glyph = [&[3, 0, 0, 3 * PIXEL, 3 * PIXEL, 3, 7, 11, 0], &[0x0101; 6][..], &steps(&xs), &steps(&ys)].concat();

    let mut head = vec![0; 27];
    head[0] = 1;
    head[9] = 8 * PIXEL;
    let mut hhea = vec![0; 18];
    hhea[0] = 1;
    hhea[17] = 2;
    let letter = i16::from(b'A');
    let tables = [
        // One Unicode subtable, of the format that maps a range of characters.
        (b"cmap", vec![0, 1, 0, 4, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, letter, 0, letter, 0, 1]),
        (b"glyf", glyph.clone()),
        (b"head", head),
        (b"hhea", hhea),
        (b"hmtx", vec![4 * PIXEL, 0, 4 * PIXEL, 0]),
        (b"loca", vec![0, 0, glyph.len() as i16]),
        (b"maxp", vec![0, 0x5000, 2]),
    ];

    let bytes = |words: &[i16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let mut directory = bytes(&[1, 0, tables.len() as i16, 0, 0, 0]);
    let mut data = Vec::new();
    for (tag, words) in &tables {
        let offset = 12 + 16 * tables.len() + data.len();
        directory.extend(*tag);
        directory.extend([0, offset as u32, words.len() as u32 * 2].into_iter().flat_map(u32::to_be_bytes));
        data.extend(bytes(words));
        data.resize(data.len().next_multiple_of(4), 0);
    }
    [directory, data].concat()
}
