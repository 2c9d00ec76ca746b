//! Shaping: a string is cut into runs of one face, script and direction, and each run becomes glyphs.

use super::{
    faces::{Face, FontStack},
    outline::OutlineFace,
    spans::ICON,
};
use harfrust::{Buffer, BufferFlags, Direction, Language};
use space::{Vec2, vec2};
use std::{ops::Range, sync::Arc};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_linebreak::linebreaks;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

/// How wide an icon and a tab are, in text sizes.
const BLANK_WIDTH: f32 = 1.0;
/// A longer run is shaped in pieces, which bounds what a font's rules can make of it.
const MAX_RUN_BYTES: usize = 4096;

/// A text as glyphs, which serves for any size and width. Its lengths are multiples of the text's size.
#[derive(Debug)]
pub struct ShapedText {
    pub(super) fonts: Arc<FontStack>,
    pub(super) paragraphs: Vec<Paragraph>,
    /// In the order of the string.
    pub(super) clusters: Vec<Cluster>,
    pub(super) glyphs: Vec<Glyph>,
}

/// What lies between two newlines.
#[derive(Debug)]
pub(super) struct Paragraph {
    pub clusters: Range<usize>,
    /// Whether it runs from right to left.
    pub is_reversed: bool,
}

/// Characters that are drawn as one: a letter with its marks, or a ligature.
#[derive(Debug)]
pub(super) struct Cluster {
    pub bytes: Range<u32>,
    pub glyphs: Range<u32>,
    pub advance: f32,
    /// How deeply it is nested in changes of direction. An odd level runs from right to left.
    pub level: Level,
    pub is_space: bool,
    pub may_start_line: bool,
}

#[derive(Debug)]
pub(super) struct Glyph {
    /// Its face's index in the [`FontStack`].
    pub face: u8,
    pub id: u32,
    /// From the left end of its cluster's baseline.
    pub offset: Vec2,
}

/// Graphemes that are shaped together.
struct Run {
    bytes: Range<usize>,
    /// `None` for an icon or a tab, which only takes room.
    face: Option<u8>,
    level: Level,
    /// `None` while it has only digits, spaces and punctuation, which go with any script.
    script: Option<Script>,
}

impl ShapedText {
    /// `language` picks among the forms of a letter that a font may have, such as the Serbian or the Japanese.
    pub(super) fn new(text: &str, fonts: Arc<FontStack>, language: Option<&Language>) -> Self {
        let mut shaped =
            Self { fonts: fonts.clone(), paragraphs: Vec::new(), clusters: Vec::new(), glyphs: Vec::new() };
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            shaped.add_paragraph(line.lines().next().unwrap_or_default(), start, &fonts, language);
            start += line.len() as u32;
        }
        shaped
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.paragraphs.capacity() * size_of::<Paragraph>()
            + self.clusters.capacity() * size_of::<Cluster>()
            + self.glyphs.capacity() * size_of::<Glyph>()
    }

    /// Adds `paragraph`, which is `start` bytes into the text.
    fn add_paragraph(&mut self, paragraph: &str, start: u32, fonts: &FontStack, language: Option<&Language>) {
        let first = self.clusters.len();
        let bidi = (!paragraph.is_ascii()).then(|| ParagraphBidiInfo::new(paragraph, None));
        for run in runs(paragraph, fonts, |at| bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[at])) {
            match run.face.map(|index| (index, fonts.face(index))) {
                Some((index, Face::Outline(face))) => self.add_outline_run(paragraph, &run, index, face, language),
                Some((index, Face::Bitmap(face))) => {
                    let first_glyph = self.glyphs.len();
                    let advance =
                        face.shape(&paragraph[run.bytes.clone()], run.level.is_rtl(), index, &mut self.glyphs);
                    self.add_cluster(run.bytes.start, first_glyph, advance, run.level);
                }
                None => self.add_cluster(run.bytes.start, self.glyphs.len(), BLANK_WIDTH, run.level),
            }
        }

        let clusters = &mut self.clusters[first..];
        let breaks: Vec<_> = linebreaks(paragraph).map(|(at, _)| at).collect();
        let mut end = paragraph.len();
        for cluster in clusters.iter_mut().rev() {
            let at = cluster.bytes.start as usize;
            cluster.is_space = matches!(paragraph.get(at..end), Some(" " | "\t" | "\u{3000}"));
            cluster.may_start_line = breaks.binary_search(&at).is_ok();
            cluster.bytes = start + at as u32..start + end as u32;
            end = at;
        }
        let is_reversed = bidi.is_some_and(|bidi| bidi.paragraph_level.is_rtl());
        self.paragraphs.push(Paragraph { clusters: first..self.clusters.len(), is_reversed });
    }

    fn add_outline_run(
        &mut self,
        paragraph: &str,
        run: &Run,
        index: u8,
        face: &OutlineFace,
        language: Option<&Language>,
    ) {
        let mut buffer = Buffer::new();
        buffer.push_str(&paragraph[run.bytes.clone()]);
        buffer.set_pre_context(&paragraph[..run.bytes.start]);
        buffer.set_post_context(&paragraph[run.bytes.end..]);
        buffer.set_direction(if run.level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        buffer.guess_segment_properties();
        buffer.set_language(language.cloned());
        face.shape(&mut buffer);

        // The shaper gives glyphs from left to right, whichever way the run goes.
        let glyphs: Vec<_> = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).collect();
        let mut clusters: Vec<_> = glyphs.chunk_by(|(left, _), (right, _)| left.cluster == right.cluster).collect();
        if run.level.is_rtl() {
            clusters.reverse();
        }
        for cluster in clusters {
            let first_glyph = self.glyphs.len();
            let mut pen = 0.0;
            for (glyph, position) in cluster {
                let offset = vec2(position.x_offset as f32, -(position.y_offset as f32)) * face.unit();
                self.glyphs.push(Glyph { face: index, id: glyph.glyph_id, offset: offset + vec2(pen, 0.0) });
                pen += position.x_advance as f32 * face.unit().x;
            }
            let advance = if pen > 0.0 { pen + face.tracking() } else { 0.0 };
            self.add_cluster(run.bytes.start + cluster[0].0.cluster as usize, first_glyph, advance, run.level);
        }
    }

    /// Adds a cluster that has the glyphs from `first_glyph` on. It is finished once its paragraph is.
    fn add_cluster(&mut self, start: usize, first_glyph: usize, advance: f32, level: Level) {
        let bytes = start as u32..start as u32;
        let glyphs = first_glyph as u32..self.glyphs.len() as u32;
        self.clusters.push(Cluster { bytes, glyphs, advance, level, is_space: false, may_start_line: false });
    }
}

/// Cuts `paragraph` wherever the face, the direction or the script changes. Only an outline face takes more than one
/// grapheme at a time.
fn runs(paragraph: &str, fonts: &FontStack, level_at: impl Fn(usize) -> Level) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (at, grapheme) in paragraph.grapheme_indices(true) {
        let face = (!grapheme.starts_with([ICON, '\t'])).then(|| fonts.pick(grapheme));
        let script = grapheme.chars().next().map(|letter| letter.script());
        let script = script.filter(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown));
        let next = Run { bytes: at..at + grapheme.len(), face, level: level_at(at), script };
        let is_outline = face.is_some_and(|index| matches!(fonts.face(index), Face::Outline(_)));
        match runs.last_mut() {
            Some(run) if is_outline && run.goes_on_with(&next) => {
                run.bytes.end = next.bytes.end;
                run.script = run.script.or(script);
            }
            _ => runs.push(next),
        }
    }
    runs
}

impl Run {
    fn goes_on_with(&self, next: &Self) -> bool {
        let is_one_script = self.script.zip(next.script).is_none_or(|(own, other)| own == other);
        self.face == next.face && self.level == next.level && is_one_script && self.bytes.len() < MAX_RUN_BYTES
    }
}
