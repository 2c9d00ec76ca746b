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
    /// It is one of a pack's files.
    Pack,
    /// The starting fields of a built-in kind.
    Engine,
    /// A `--set`.
    CommandLine,
}

/// A text that values or scripts come from. It has no byte order mark, and its lines end with `\n`.
pub struct SourceFile {
    pub author: Author,
    /// The pack in which its unqualified names and its paths resolve.
    pub pack: Arc<str>,
    /// Its path within that pack.
    pub path: String,
    /// Its path as the user would open it.
    pub shown: String,
    pub text: Arc<str>,
    /// The byte at which each line starts.
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each multiple of [`STRIDE`] bytes. With these, finding a column takes the
    /// same short time however long its line is.
    character_counts: OnceLock<Vec<usize>>,
}

/// The bytes between one of a file's `character_counts` and the next.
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
        Arc::new(Self {
            author,
            pack: pack.into(),
            path: path.into(),
            shown,
            text,
            line_starts: OnceLock::new(),
            character_counts: OnceLock::new(),
        })
    }

    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        Span { file: self.clone(), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The span of line `number` without the space around it. A number out of range gives the first or the last line.
    pub fn line(self: &Arc<Self>, number: usize) -> Span {
        let line_starts = self.line_starts();
        let start = line_starts[number.clamp(1, line_starts.len()) - 1];
        let line = self.text[start..].lines().next().unwrap_or("").trim_end();
        let indent = line.len() - line.trim_start().len();
        self.span(start + indent..start + line.len())
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride_start = offset - offset % STRIDE;
        self.character_counts()[offset / STRIDE] + self.characters_between(stride_start, offset)
    }

    fn characters_between(&self, from: usize, to: usize) -> usize {
        let from = self.text.floor_char_boundary(from);
        let to = self.text.floor_char_boundary(to);
        self.text[from..to].chars().count()
    }

    fn character_counts(&self) -> &[usize] {
        self.character_counts.get_or_init(|| {
            let mut counts = Vec::new();
            let mut total = 0;
            for from in (0..=self.text.len()).step_by(STRIDE) {
                counts.push(total);
                total += self.characters_between(from, from + STRIDE);
            }
            counts
        })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            starts.extend(self.text.match_indices('\n').map(|(newline, _)| newline + 1));
            starts
        })
    }
}

/// A range of bytes in a source file.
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

    /// A key made of its file and its start. The keys of one file's spans sort in the order of the text.
    pub fn identity(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.file).addr(), self.start)
    }

    /// Its line and column, with an excerpt to show.
    pub fn place(&self) -> Place {
        /// Bytes of a long line that an excerpt keeps on each side.
        const CONTEXT: usize = 160;
        let text = &*self.file.text;
        let start = self.start as usize;

        let line_starts = self.file.line_starts();
        let line = line_starts.partition_point(|&first| first <= start);
        let line_start = line_starts[line - 1];
        let line_end = line_starts.get(line).map_or(text.len(), |next| next - 1);

        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT));
        let underlined = start - from..to.min(self.end as usize) - from;
        let pack = if self.file.author == Author::Pack { Some(self.pack().clone()) } else { None };
        Place {
            pack,
            file: self.file.shown.clone(),
            line,
            column: self.file.characters_before(start) - self.file.characters_before(line_start) + 1,
            excerpt: Some((text[from..to].into(), underlined)),
        }
    }
}

/// The source files of scripts, by `pack/path`.
pub(crate) type Scripts = BTreeMap<Arc<str>, Arc<SourceFile>>;
