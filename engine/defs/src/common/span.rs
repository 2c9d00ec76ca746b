//! Text files, and the stretches of them that values come from.

use super::{names::qualify, place::Place};
use std::{
    collections::BTreeMap,
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

/// Who wrote a [`SourceFile`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Pack,
    /// The starting fields of a built-in kind.
    Engine,
    /// A `--set`.
    CommandLine,
}

pub struct SourceFile {
    pub author: Author,
    /// The pack in which its bare names and paths resolve.
    pub pack: Arc<str>,
    /// Its path within that pack.
    pub path: String,
    /// Its path as the user would open it.
    pub shown: String,
    pub text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
    /// The characters before each [`STRIDE`] of bytes, so that a file of one long line has its columns as quickly.
    character_counts: OnceLock<Vec<usize>>,
}

const STRIDE: usize = 1024;

impl fmt::Debug for SourceFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.shown)
    }
}

impl SourceFile {
    pub fn new(author: Author, pack: &str, path: &str, shown: String, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() };
        let (line_starts, character_counts) = Default::default();
        Arc::new(Self { author, pack: pack.into(), path: path.into(), shown, text, line_starts, character_counts })
    }

    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        Span { file: self.clone(), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The words of line `number`, or of the nearest line that there is.
    pub fn line(self: &Arc<Self>, number: usize) -> Span {
        let start = self.line_starts()[number.clamp(1, self.line_starts().len()) - 1];
        let line = self.text[start..].lines().next().unwrap_or("").trim_end();
        self.span(start + line.len() - line.trim_start().len()..start + line.len())
    }

    fn characters_before(&self, at: usize) -> usize {
        let between = |from, to| {
            self.text[self.text.floor_char_boundary(from)..self.text.floor_char_boundary(to)].chars().count()
        };
        let character_counts = self.character_counts.get_or_init(|| {
            let strides = (0..=self.text.len()).step_by(STRIDE);
            strides.scan(0, |sum, from| Some(std::mem::replace(sum, *sum + between(from, from + STRIDE)))).collect()
        });
        character_counts[at / STRIDE] + between(at - at % STRIDE, at)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }
}

#[derive(Clone, Debug)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.file.text[self.start as usize..self.end as usize]
    }

    pub fn pack(&self) -> &Arc<str> {
        &self.file.pack
    }

    /// The full id that `name` stands for here.
    pub fn qualify(&self, name: &str) -> String {
        qualify(self.pack(), name).into()
    }

    /// Whether `inner` starts within it.
    pub fn contains(&self, inner: &Self) -> bool {
        Arc::ptr_eq(&self.file, &inner.file) && (self.start..self.end).contains(&inner.start)
    }

    /// Tells it from any span that starts elsewhere, and orders those of one file.
    pub fn identity(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.file).addr(), self.start)
    }

    pub fn place(&self) -> Place {
        /// Bytes of a long line that an excerpt keeps on each side.
        const CONTEXT: usize = 160;
        let (text, start) = (&*self.file.text, self.start as usize);
        let line = self.file.line_starts().partition_point(|&first| first <= start);
        let line_start = self.file.line_starts()[line - 1];
        let line_end = self.file.line_starts().get(line).map_or(text.len(), |next| next - 1);
        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT));
        Place {
            pack: (self.file.author == Author::Pack).then(|| self.pack().clone()),
            file: self.file.shown.clone(),
            line,
            column: self.file.characters_before(start) - self.file.characters_before(line_start) + 1,
            excerpt: Some((text[from..to].into(), start - from..to.min(self.end as usize) - from)),
        }
    }
}

/// By `pack/path`.
pub(crate) type Scripts = BTreeMap<Arc<str>, Arc<SourceFile>>;
