//! Keeps open fonts, shaped texts and the places of glyphs from one frame to the next.

use super::{
    ShapedText,
    draw::{GlyphKey, PackedGlyph},
    faces::{FontChoice, FontStack},
};
use defs::Content;
use harfrust::Language;
use std::{collections::HashMap, mem, sync::Arc};

/// The bytes of shaped text in one generation. Two generations are kept.
const GENERATION_BYTES: usize = 8 << 20;
/// What an entry costs beyond its string and its glyphs.
const ENTRY_BYTES: usize = 96;

type Generation = HashMap<(FontChoice, Arc<str>), Arc<ShapedText>>;

/// The caches of text. They name content and parts of the atlas, so they live and die with the atlas.
#[derive(Debug, Default)]
pub(crate) struct Typesetter {
    fonts: HashMap<FontChoice, Arc<FontStack>>,
    language: Option<Language>,
    /// A text that is used moves to `recent`. When that is full, what was left in `older` is dropped.
    recent: Generation,
    older: Generation,
    recent_bytes: usize,
    pub(super) glyphs: HashMap<GlyphKey, Option<PackedGlyph>>,
    /// The work of making glyphs in this frame, counted in pixels.
    pub(super) frame_work: usize,
}

impl Typesetter {
    /// Call it before each frame is drawn.
    pub fn begin_frame(&mut self) {
        self.frame_work = 0;
    }

    /// Shapes text for readers of `tag` from now on.
    pub fn set_language(&mut self, tag: &str) {
        let language = Language::new(tag);
        if language != self.language {
            self.language = language;
            self.recent.clear();
            self.older.clear();
        }
    }

    pub fn shape(&mut self, content: &Content, choice: FontChoice, text: &Arc<str>) -> Arc<ShapedText> {
        let key = (choice, text.clone());
        if let Some(shaped) = self.recent.get(&key) {
            return shaped.clone();
        }
        let shaped = self.older.remove(&key).unwrap_or_else(|| {
            let def = choice.font.and_then(|font| content.get(font));
            let fonts = self.fonts.entry(choice).or_insert_with(|| Arc::new(FontStack::new(def, choice)));
            Arc::new(ShapedText::new(text, fonts.clone(), self.language.as_ref()))
        });
        if self.recent_bytes > GENERATION_BYTES {
            self.older = mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += ENTRY_BYTES + text.len() + shaped.bytes();
        self.recent.insert(key, shaped.clone());
        shaped
    }
}
