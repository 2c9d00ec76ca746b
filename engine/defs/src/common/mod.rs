//! What every stage uses: names, limits, source files with their spans, and diagnostics.

mod diagnostic;
pub mod limits;
mod names;
mod numbers;
mod paths;
mod place;
mod reporter;
mod span;
mod terminal;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use names::{is_name, local_name, name_from, nearest, pack_of, qualify, with_suggestion};
pub use numbers::{NOISE, denoise, for_display, widen};
pub use paths::{composed, is_test};
pub use place::Place;
pub use terminal::{is_direction_control, log, printable};

pub(crate) use names::{SUGGESTION_CANDIDATES, is_language_tag, list_index};
pub(crate) use numbers::round_off;
pub(crate) use paths::{extension, is_script};
pub(crate) use reporter::Reporter;
pub(crate) use span::{Author, Scripts, SourceFile, Span};
