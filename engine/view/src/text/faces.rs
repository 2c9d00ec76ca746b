//! Which face draws each character. The system's fonts are never used, so a screen looks the same on every machine.

use super::{
    bitmap::{BitmapFace, is_invisible},
    outline::OutlineFace,
};
use defs::{Asset, DefId, FontDef};
use harfrust::font::Blob;
use space::{Vec2, vec2};
use std::sync::{Arc, LazyLock};
use unicode_bidi::{BidiClass, bidi_class};

/// Ems of the default face to a text size. Its digits are then as wide as Unifont's, and its letters a little taller.
const DEFAULT_SCALE: Vec2 = vec2(0.873, 0.9375);

/// How far the baseline of the built-in faces is below the middle of a line, in text sizes.
const BASELINE: f32 = 0.375;
/// A pack's font has the middle of its capitals this far below that of the line, as the default face has.
const CAPITALS_SINK: f32 = 0.02;

static SANS: LazyLock<Arc<OutlineFace>> = LazyLock::new(|| built_in(dejavu::sans_condensed::regular(), false));
static SANS_BOLD: LazyLock<Arc<OutlineFace>> = LazyLock::new(|| built_in(dejavu::sans_condensed::bold(), true));

fn built_in(bytes: &'static [u8], is_bold: bool) -> Arc<OutlineFace> {
    Arc::new(OutlineFace::new(bytes.into(), DEFAULT_SCALE, is_bold).expect("the default face is a sound font").hinted())
}

/// A font at a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FontChoice {
    /// A `Font`, or else the default.
    pub font: Option<DefId>,
    pub is_bold: bool,
}

#[derive(Debug)]
pub(super) enum Face {
    Bitmap(BitmapFace),
    Outline(Arc<OutlineFace>),
}

impl Face {
    fn has(&self, character: char) -> bool {
        match self {
            Self::Bitmap(face) => face.has(character),
            Self::Outline(face) => face.has(character),
        }
    }
}

/// Says which characters a face may be used for.
type Filter = fn(char) -> bool;

/// A font and its fallbacks, in the order in which they are tried.
#[derive(Debug)]
pub(super) struct FontStack {
    pub choice: FontChoice,
    faces: Vec<(Face, Filter)>,
    /// The index of Unifont, which shows that a character is missing if no face has it.
    unifont: u8,
    /// The height of a line, in text sizes.
    pub line_height: f32,
    /// How far the baseline is below the middle of a line, in text sizes.
    pub baseline: f32,
}

impl FontStack {
    /// `def` is the font that `choice` names.
    pub fn new(def: Option<&FontDef>, choice: FontChoice) -> Self {
        let own = def.and_then(|def| own_face(def, choice.is_bold));
        let is_pixelled = match (&own, def) {
            (Some(own), _) => own.is_pixel_font(),
            (None, Some(_)) => true,
            (None, None) => choice.is_bold,
        };
        let middle = own.as_ref().and_then(OutlineFace::middle_of_capitals);
        let baseline = middle.map_or(BASELINE, |middle| middle + CAPITALS_SINK);
        let first = match own {
            Some(own) => Some(Face::Outline(Arc::new(own))),
            None => choice.is_bold.then_some(Face::Bitmap(BitmapFace::Arcade)),
        };
        let sans = || Face::Outline(Arc::clone(if choice.is_bold { &SANS_BOLD } else { &SANS }));
        let unifont = Face::Bitmap(if choice.is_bold { BitmapFace::Thickened } else { BitmapFace::Unifont });
        let any: Filter = |_| true;

        let mut faces: Vec<_> = first.map(|face| (face, any)).into_iter().collect();
        // Unifont suits pixel letters better than the default face does, but it can't join Arabic.
        faces.push((sans(), if is_pixelled { is_joined } else { is_not_a_figure }));
        let unifont_index = faces.len() as u8;
        faces.push((unifont, any));
        faces.push((sans(), any));
        let line_height = def.map_or(FontDef::default().line_height, |def| def.line_height);
        Self { choice, faces, unifont: unifont_index, line_height, baseline }
    }

    pub fn face(&self, index: u8) -> &Face {
        &self.faces[usize::from(index)].0
    }

    /// The first face that has all of `grapheme`, or else the first that has its letter.
    pub fn pick(&self, grapheme: &str) -> u8 {
        let first_with = |characters: &str| {
            let letter = characters.chars().next()?;
            let has_all = |face: &Face| characters.chars().all(|it| is_invisible(it) || face.has(it));
            self.faces.iter().position(|(face, filter)| filter(letter) && has_all(face))
        };
        let letter = &grapheme[..grapheme.ceil_char_boundary(1)];
        let whole = if letter == grapheme {
            None
        } else {
            first_with(&defs::composed(grapheme)).into_iter().chain(first_with(grapheme)).min()
        };
        whole.or_else(|| first_with(letter)).map_or(self.unifont, |index| index as u8)
    }
}

fn own_face(def: &FontDef, is_bold: bool) -> Option<OutlineFace> {
    let open = |file: &Asset| {
        let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(file.bytes.clone());
        OutlineFace::new(Blob::from(bytes), Vec2::splat(def.scale), is_bold)
    };
    match &def.bold {
        Some(file) if is_bold => open(file).map(OutlineFace::without_emboldening),
        _ => open(def.file.as_ref()?),
    }
}

fn is_joined(character: char) -> bool {
    bidi_class(character) == BidiClass::AL
}

/// Screens build bars and frames out of arrows, blocks and shapes, which fit together in Unifont's cells.
fn is_not_a_figure(character: char) -> bool {
    !('\u{2190}'..='\u{2bff}').contains(&character)
}
