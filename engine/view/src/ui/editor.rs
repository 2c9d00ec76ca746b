//! One line of text being edited. The caret moves by graphemes, so a letter is never parted from its marks.

use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// A text may have this many bytes for each grapheme of its limit, since one grapheme can have any number of marks.
const BYTES_PER_GRAPHEME: usize = 48;
/// The most bytes of an input method's unfinished text that are shown.
const MAX_COMPOSITION_BYTES: usize = 1024;

/// What the keyboard or an input method does to a text field.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Types or pastes this in place of the selection.
    Insert(String),
    /// Shows an input method's unfinished text, with its caret this many bytes in. An empty one ends it.
    Compose(String, usize),
    /// Moves the caret.
    Move(Motion),
    /// Moves the caret, and selects what it passes.
    Select(Motion),
    /// Deletes the selection, or else what the caret would pass.
    Delete(Motion),
    /// Selects all.
    SelectAll,
    /// Copies the selection.
    Copy,
    /// Copies the selection, and deletes it.
    Cut,
}

/// Where a caret goes. The arrows that stand for `Back` and `Forward` change places in a right-to-left text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Motion {
    Back,
    Forward,
    WordBack,
    WordForward,
    Start,
    End,
}

impl Motion {
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Back => Self::Forward,
            Self::Forward => Self::Back,
            Self::WordBack => Self::WordForward,
            Self::WordForward => Self::WordBack,
            Self::Start | Self::End => self,
        }
    }
}

/// Places are in bytes.
#[derive(Debug, Default)]
pub(super) struct Editor {
    text: String,
    caret: usize,
    /// The other end of the selection.
    anchor: usize,
    /// What an input method has yet to commit, and the caret in it. It is shown at the caret, and is not in `text`.
    composition: (String, usize),
}

impl Editor {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Takes `text` for its own, as when a script has corrected what was typed. The caret stays as far from the end.
    pub fn set_text(&mut self, text: &str) {
        if text != self.text {
            let place = text.len().saturating_sub(self.text.len() - self.caret);
            self.text = text.into();
            self.put_caret(place as f32, false);
        }
    }

    /// Puts the caret between the two graphemes that are nearest to the byte `place`.
    pub fn put_caret(&mut self, place: f32, selects: bool) {
        let distance = |at: &usize| (*at as f32 - place).abs();
        let boundaries = self.text.grapheme_indices(true).map(|(at, _)| at).chain([self.text.len()]);
        self.move_to(boundaries.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0), selects);
    }

    pub fn selection(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    pub fn is_composing(&self) -> bool {
        !self.composition.0.is_empty()
    }

    /// The text with the composition in place of the selection, the caret in that, and what to highlight.
    pub fn shown(&self) -> (String, usize, Range<usize>) {
        let mut text = self.text.clone();
        if !self.is_composing() {
            return (text, self.caret, self.selection());
        }
        let (composition, caret) = &self.composition;
        let start = self.selection().start;
        text.replace_range(self.selection(), composition);
        (text, start + caret, start..start + composition.len())
    }

    /// Does `edit`, and lets the text grow to `limit` graphemes. Returns what it copies.
    pub fn apply(&mut self, edit: Edit, limit: usize) -> Option<String> {
        let selection = self.selection();
        let is_copied = matches!(edit, Edit::Copy | Edit::Cut) && !selection.is_empty();
        let copied = is_copied.then(|| self.text[selection.clone()].to_owned());
        match edit {
            Edit::Insert(typed) => self.insert(&typed, limit),
            Edit::Compose(text, caret) => {
                let text = one_line(&text, MAX_COMPOSITION_BYTES);
                let caret = text.floor_char_boundary(caret);
                self.composition = (text, caret);
            }
            Edit::Move(Motion::Back) if !selection.is_empty() => self.move_to(selection.start, false),
            Edit::Move(Motion::Forward) if !selection.is_empty() => self.move_to(selection.end, false),
            Edit::Move(motion) => self.move_to(self.target(motion), false),
            Edit::Select(motion) => self.move_to(self.target(motion), true),
            Edit::Delete(motion) => {
                if selection.is_empty() {
                    self.move_to(self.target(motion), true);
                }
                self.replace_selection("");
            }
            Edit::SelectAll => {
                self.anchor = 0;
                self.caret = self.text.len();
            }
            Edit::Copy => {}
            Edit::Cut => self.replace_selection(""),
        }
        copied
    }

    /// Puts as much of `typed` as fits in place of the selection. A mark adds no grapheme, so it fits in a full field.
    fn insert(&mut self, typed: &str, limit: usize) {
        self.composition = Default::default();
        let selection = self.selection();
        let (before, after) = (&self.text[..selection.start], &self.text[selection.end..]);
        let typed = one_line(typed, (limit * BYTES_PER_GRAPHEME).saturating_sub(before.len() + after.len()));
        let ends: Vec<_> = typed.grapheme_indices(true).map(|(at, grapheme)| at + grapheme.len()).collect();
        let fitting =
            ends.partition_point(|&end| [before, &typed[..end], after].concat().graphemes(true).count() <= limit);
        if let Some(&end) = ends[..fitting].last() {
            self.replace_selection(&typed[..end]);
        }
    }

    fn replace_selection(&mut self, with: &str) {
        let selection = self.selection();
        self.text.replace_range(selection.clone(), with);
        // What stood on either side may have become one grapheme.
        self.put_caret((selection.start + with.len()) as f32, false);
    }

    fn move_to(&mut self, place: usize, selects: bool) {
        self.caret = place;
        if !selects {
            self.anchor = place;
        }
    }

    fn target(&self, motion: Motion) -> usize {
        let (before, after) = self.text.split_at(self.caret);
        let found = match motion {
            Motion::Back => before.grapheme_indices(true).next_back().map(|(at, _)| at),
            Motion::Forward => after.graphemes(true).next().map(|grapheme| self.caret + grapheme.len()),
            Motion::WordBack => before.unicode_word_indices().next_back().map(|(at, _)| at),
            Motion::WordForward => after.unicode_word_indices().next().map(|(at, word)| self.caret + at + word.len()),
            Motion::Start | Motion::End => None,
        };
        found.unwrap_or(if matches!(motion, Motion::Back | Motion::WordBack | Motion::Start) {
            0
        } else {
            self.text.len()
        })
    }
}

/// Up to `most_bytes` of `text`, with no control characters, not even those of direction. A line break or a tab
/// between words becomes a space.
fn one_line(text: &str, most_bytes: usize) -> String {
    let pieces = text.split(['\n', '\r', '\t', '\u{2028}', '\u{2029}']).filter(|piece| !piece.is_empty());
    let mut line = pieces.collect::<Vec<_>>().join(" ");
    line.retain(|character| !character.is_control() && !defs::is_direction_control(character));
    line.truncate(line.floor_char_boundary(most_bytes));
    line
}
