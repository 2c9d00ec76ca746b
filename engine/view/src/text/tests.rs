use super::{
    faces::{Face, FontStack},
    *,
};
use crate::{Atlas, DrawList, Transform, draw::WHITE};
use defs::{Content, FontDef};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use space::vec2;
use std::sync::Arc;

impl ShapedText {
    pub(crate) fn in_unifont(text: &str) -> Arc<Self> {
        Arc::new(Self::new(text, Arc::new(FontStack::new(Some(&FontDef::default()), FontChoice::default())), None))
    }
}

fn shape(text: &str, is_bold: bool) -> Arc<ShapedText> {
    Typesetter::default().shape(&Content::default(), FontChoice { font: None, is_bold }, &text.into())
}

fn block(shaped: &ShapedText) -> TextBlock<'_> {
    TextBlock { shaped, size: 16.0 }
}

fn width(text: &str, is_bold: bool) -> f32 {
    block(&shape(text, is_bold)).measure(f32::INFINITY).x
}

/// The characters of each line, from left to right.
fn lines(text: &str, limit: f32) -> Vec<String> {
    let shaped = ShapedText::in_unifont(text);
    let read = |line: &Line| block(&shaped).cells(line).map(|cell| &text[cell.bytes]).collect();
    block(&shaped).wrap(limit).iter().map(read).collect()
}

#[test]
fn english_wraps_at_spaces_and_a_long_word_is_cut() {
    assert_eq!(lines("one two three\n\nabcdefghijk", 64.0), ["one two", "three", "", "abcdefgh", "ijk"]);
}

#[test]
fn chinese_wraps_anywhere_but_before_punctuation() {
    assert_eq!(lines("暗夜幸存，飞刀", 64.0), ["暗夜幸", "存，飞刀"]);
}

#[test]
fn digits_share_one_width() {
    for is_bold in [false, true] {
        assert_eq!(width("11:11", is_bold), width("08:40", is_bold));
        assert!(width("i", is_bold) < width("m", is_bold));
    }
    assert!(width("0123456789", false) <= 80.0, "a number must fit in a box that was made for Unifont");
}

#[test]
fn hebrew_is_wrapped_as_it_is_read_and_its_numbers_are_not_reversed() {
    assert_eq!(lines("אב 12 גד הו", 64.0), ["דג 12 בא", "וה"]);
    assert_eq!(lines("to אבג now", 200.0), ["to גבא now"]);
}

#[test]
fn arabic_is_joined_in_every_built_in_font() {
    for shaped in [shape("ببب", false), shape("ببب", true), ShapedText::in_unifont("ببب")] {
        let [first, middle, last] = [0, 1, 2].map(|index| shaped.glyphs[index].id);
        assert!(first != middle && middle != last && first != last);
    }
}

#[test]
fn marks_and_selectors_take_no_room() {
    for is_bold in [false, true] {
        for (bare, marked) in [("ทน", "ที่นี่"), ("жж", "ж\u{301}ж\u{323}"), ("❤", "❤\u{fe0f}"), ("ab", "a\u{200b}b")]
        {
            assert!((width(bare, is_bold) - width(marked, is_bold)).abs() < 3.0, "{marked}");
        }
        assert_eq!(width("e\u{301}", is_bold), width("é", is_bold));
    }
    let heights: Vec<_> = shape("ท\u{e35}\u{e35}", false).glyphs.iter().map(|glyph| glyph.offset.y).collect();
    assert!(heights[1] == 0.0 && heights[2] < 0.0, "marks that would meet are stacked");
}

#[test]
fn what_the_default_face_lacks_comes_from_unifont() {
    let shaped = shape("a夜\u{10ffff}", false);
    let is_bitmap = |index: usize| matches!(shaped.fonts.face(shaped.glyphs[index].face), Face::Bitmap(_));
    assert_eq!([0, 1, 2].map(is_bitmap), [false, true, true]);
    assert_eq!(shaped.glyphs[2].id, u32::from(char::REPLACEMENT_CHARACTER));
}

#[test]
fn a_heap_of_accents_takes_no_room_and_spoils_no_other_text() {
    let before = width("after", false);
    assert!(width(&format!("q{}", "\u{301}\u{323}".repeat(15_000)), false) < 16.0);
    assert_eq!(width("after", false), before);
}

#[test]
fn a_text_in_use_is_shaped_once_and_the_rest_are_forgotten() {
    let content = Content::default();
    let mut typesetter = Typesetter::default();
    let mut shape = |text: String| typesetter.shape(&content, FontChoice::default(), &text.into());
    let label = shape("Score".into());
    let passing = Arc::downgrade(&shape("Gone".into()));
    for number in 0..200 {
        shape(format!("{number} {}", "夜".repeat(2000)));
        assert!(Arc::ptr_eq(&label, &shape("Score".into())));
    }
    assert!(passing.upgrade().is_none());
}

/// Draws `shaped` on a canvas of `scale`, and returns each quad's corner and size on the screen, and its size in texels.
fn draw(shaped: &ShapedText, atlas: &mut Atlas, scale: f32, pixel_ratio: f32) -> Vec<[Vec2; 3]> {
    let mut list = DrawList::default();
    list.begin(vec2(4000.0, 4000.0));
    list.transform = Transform { scale, offset: vec2(0.3, 0.7) };
    list.pixel_ratio = pixel_ratio;
    let paint = TextPaint {
        colour: WHITE,
        shadow: None,
        styling: &Styling::default(),
        content: &Content::default(),
        seconds: 0.0,
    };
    for line in block(shaped).wrap(300.0) {
        block(shaped).draw(&mut list, atlas, &line, vec2(10.1, 10.2), paint);
    }
    let quads = list.batches().flat_map(|(_, quads)| quads);
    let measure = |quad: &crate::Quad| {
        let half = Vec2::from(quad.half);
        let [left, top, right, bottom] = quad.detail;
        [(Vec2::from(quad.centre) - half) * pixel_ratio, half * 2.0 * pixel_ratio, vec2(right - left, bottom - top)]
    };
    quads.map(measure).collect()
}

#[test]
fn each_texel_of_a_smooth_glyph_is_one_pixel_of_the_screen() {
    let shaped = shape("Sharp", false);
    for (scale, pixel_ratio) in [(1.0, 1.0), (1.37, 1.0), (0.8, 1.5), (1.5, 2.0)] {
        let quads = draw(&shaped, &mut Atlas::default(), scale, pixel_ratio);
        assert_eq!(quads.len(), 5);
        for [corner, size, texels] in quads {
            assert!(corner.abs_diff_eq(corner.round(), 0.01) && size.abs_diff_eq(texels, 0.01));
            assert!(texels.y >= 7.0 * scale * pixel_ratio);
        }
    }
}

#[test]
fn any_string_is_drawn_and_its_cells_hold_whole_characters() {
    let alphabet: Vec<_> =
        "af i1(\n\r\t\0אبل夜ท\u{e35}\u{301}\u{200d}\u{202e}\u{2067}\u{2069}\u{2029}\u{85}\u{fffc}😀🇯क\u{94d}"
            .chars()
            .collect();
    let mut random = Pcg32::seed_from_u64(1);
    for is_bold in [false, true] {
        let mut atlas = Atlas::default();
        for _ in 0..500 {
            let length = random.random_range(0..40);
            let text: String = (0..length).map(|_| alphabet[random.random_range(0..alphabet.len())]).collect();
            let shaped =
                atlas.typesetter.shape(&Content::default(), FontChoice { font: None, is_bold }, &text.as_str().into());
            assert!(draw(&shaped, &mut atlas, 1.0, 1.0).iter().flatten().all(|vector| vector.is_finite()));
            for line in block(&shaped).wrap(50.0) {
                assert!(block(&shaped).cells(&line).all(|cell| text.get(cell.bytes).is_some()), "{text:?}");
            }
        }
    }
}
