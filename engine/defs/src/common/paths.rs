//! What a file's name says about it.

use unicode_normalization::UnicodeNormalization;

/// `path` with each accent joined to its letter. A Mac may store `é` as two code points, where a keyboard types one.
pub fn composed(path: &str) -> String {
    if path.is_ascii() { path.into() } else { path.nfc().collect() }
}

/// What follows the last dot of `path`, in lower case.
pub fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

pub(crate) fn is_script(path: &str) -> bool {
    matches!(&*extension(path), "lua" | "luau") && !path.ends_with(".d.luau")
}

/// Whether the script at `path` holds tests, and so plays no part in a match.
pub fn is_test(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(".test"))
}
