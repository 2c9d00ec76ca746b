//! Wrapping and measuring, and where each character stands in its line.

use super::shape::{Cluster, ShapedText};
use space::{Vec2, vec2};
use std::ops::Range;
use unicode_bidi::BidiInfo;

/// A shaped text at a size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextBlock<'a> {
    pub shaped: &'a ShapedText,
    pub size: f32,
}

/// One line of a [`TextBlock`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub(super) clusters: Range<usize>,
    pub width: f32,
    /// Whether its paragraph runs from right to left.
    pub is_reversed: bool,
}

/// Where some characters that are drawn as one stand in their line.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub bytes: Range<usize>,
    pub left: f32,
    pub width: f32,
    pub is_reversed: bool,
    pub(super) glyphs: Range<usize>,
}

impl TextBlock<'_> {
    pub fn line_height(self) -> f32 {
        self.size * self.shaped.fonts.line_height
    }

    /// Cuts it at its newlines, and wherever a line would pass `limit`.
    pub fn wrap(self, limit: f32) -> Vec<Line> {
        let mut lines = Vec::new();
        for paragraph in &self.shaped.paragraphs {
            let line = |clusters: Range<usize>| Line {
                width: self.width(&self.shaped.clusters[clusters.clone()]),
                clusters,
                is_reversed: paragraph.is_reversed,
            };
            let mut start = paragraph.clusters.start;
            let mut width = 0.0;
            // The last place where the line may end, and the line's width up to there.
            let mut chance = None;
            for at in paragraph.clusters.clone() {
                let cluster = &self.shaped.clusters[at];
                if cluster.may_start_line && at > start {
                    chance = Some((at, width));
                }
                let advance = cluster.advance * self.size;
                // Rounding must not wrap a text that is laid out again at exactly its own width.
                if at > start && !cluster.is_space && advance > 0.0 && width + advance > limit + 0.01 {
                    let (end, used) = chance.take().unwrap_or((at, width));
                    lines.push(line(start..start + trim_end(&self.shaped.clusters[start..end]).len()));
                    start = end;
                    width -= used;
                }
                width += advance;
            }
            lines.push(line(start..paragraph.clusters.end));
        }
        lines
    }

    pub fn measure(self, limit: f32) -> Vec2 {
        let lines = self.wrap(limit);
        vec2(lines.iter().map(|line| line.width).fold(0.0, f32::max), lines.len() as f32 * self.line_height())
    }

    /// The width of the widest stretch in which a line can't end.
    pub fn widest_word(self) -> f32 {
        let paragraphs = self.shaped.paragraphs.iter().map(|it| &self.shaped.clusters[it.clusters.clone()]);
        let words = paragraphs.flat_map(|clusters| clusters.chunk_by(|_, next| !next.may_start_line));
        words.map(|word| self.width(trim_end(word))).fold(0.0, f32::max)
    }

    fn width(self, clusters: &[Cluster]) -> f32 {
        clusters.iter().map(|cluster| cluster.advance * self.size).sum()
    }

    /// The cells of `line`, from left to right.
    pub fn cells(self, line: &Line) -> impl Iterator<Item = Cell> {
        let clusters = &self.shaped.clusters[line.clusters.clone()];
        let order = clusters.iter().any(|cluster| cluster.level.is_rtl()).then(|| {
            let levels: Vec<_> = clusters.iter().map(|cluster| cluster.level).collect();
            BidiInfo::reorder_visual(&levels)
        });
        let mut pen = 0.0;
        (0..clusters.len()).map(move |place| {
            let cluster = &clusters[order.as_ref().map_or(place, |order| order[place])];
            let left = pen;
            let width = cluster.advance * self.size;
            pen += width;
            let [bytes, glyphs] = [&cluster.bytes, &cluster.glyphs].map(|it| it.start as usize..it.end as usize);
            Cell { bytes, left, width, is_reversed: cluster.level.is_rtl(), glyphs }
        })
    }

    /// How far from the left of `line` a caret stands when it is `at` bytes into the text.
    pub fn caret(self, line: &Line, at: usize) -> f32 {
        // It keeps to the character before it, so that it follows what is being typed.
        let cells = self.cells(line).filter(|cell| cell.bytes.start < at || cell.bytes.start == 0);
        cells.max_by_key(|cell| cell.bytes.start).map_or(0.0, |cell| cell.place_of(at))
    }

    /// The place in the text that is nearest to `x` from the left of `line`. It may be inside a character.
    pub fn nearest_byte(self, line: &Line, x: f32) -> f32 {
        let cells = self.cells(line).enumerate().take_while(|(place, cell)| *place == 0 || cell.left <= x);
        cells.last().map_or(0.0, |(_, cell)| {
            let share = ((x - cell.left) / cell.width.max(1e-3)).clamp(0.0, 1.0);
            cell.bytes.start as f32 + cell.bytes.len() as f32 * if cell.is_reversed { 1.0 - share } else { share }
        })
    }
}

impl Cell {
    /// Where the byte `at` is, from the left of the line. The letters of a ligature share its width.
    pub fn place_of(&self, at: usize) -> f32 {
        let share = (at.saturating_sub(self.bytes.start) as f32 / self.bytes.len().max(1) as f32).min(1.0);
        self.left + self.width * if self.is_reversed { 1.0 - share } else { share }
    }
}

fn trim_end(clusters: &[Cluster]) -> &[Cluster] {
    &clusters[..clusters.iter().rposition(|cluster| !cluster.is_space).map_or(0, |last| last + 1)]
}
