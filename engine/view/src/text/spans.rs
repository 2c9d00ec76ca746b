//! Colours and icons in a text. They are kept beside its string, so that no string can bring its own.

use defs::{Colour, DefId, TextSpan};

/// The character that holds the place of an icon.
pub(super) const ICON: char = '\u{fffc}';

/// The colours and icons of a text. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Styling(Vec<SpanStart>);

/// How a text looks from the byte `at` on. An icon is at that byte only.
#[derive(Clone, Copy, Debug)]
struct SpanStart {
    at: usize,
    colour: Option<Colour>,
    icon: Option<DefId>,
}

impl Styling {
    /// Joins `spans` into one string, and the styling of that string.
    pub fn join(spans: impl IntoIterator<Item = TextSpan>) -> (String, Self) {
        let mut text = String::new();
        let mut starts = Vec::new();
        for TextSpan { icon, words, colour } in spans {
            starts.push(SpanStart { at: text.len(), colour, icon });
            text.extend(icon.map(|_| ICON));
            text += &words;
        }
        (text, Self(starts))
    }

    /// The colour and the icon of the character at the byte `at`, where it has them.
    pub(super) fn at(&self, at: usize) -> (Option<Colour>, Option<DefId>) {
        let span = self.0[..self.0.partition_point(|span| span.at <= at)].last();
        span.map_or((None, None), |span| (span.colour, span.icon.filter(|_| span.at == at)))
    }
}
