//! Ids and the keys of scripts, and guesses at a name that was misspelt.

use std::borrow::Cow;

/// Whether `name` is valid as either half of an id.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// The id that is made of the letters and digits of `words`, such as a folder's name. It is empty if there are none.
pub fn name_from(words: &str) -> String {
    let words = words.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// The full id that `name` stands for when it is written in `pack`.
#[inline]
pub fn qualify<'a>(pack: &str, name: &'a str) -> Cow<'a, str> {
    if name.contains(':') { name.into() } else { [pack, ":", name].concat().into() }
}

/// The pack of an id, an address or the key of a script.
#[inline]
pub fn pack_of(name: &str) -> &str {
    name.split([':', '/']).next().unwrap_or_default()
}

/// An id without its pack.
pub fn local_name(id: &str) -> &str {
    id.rsplit(':').next().unwrap_or_default()
}

/// How many names a suggestion is chosen from. Without a limit, a huge pack full of errors would take quadratic time.
pub const SUGGESTION_CANDIDATES: usize = 3000;

/// The one of `names` that `wrong` is most likely a misspelling of, or a word of.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Longer names are skipped, since comparing two takes the product of their lengths.
    const LONGEST: usize = 200;
    let last_part = wrong.rsplit([':', '/']).next()?;
    let most_edits = (last_part.len() + 1).div_ceil(3);
    let wrong = wrong.to_lowercase();
    let candidates = names.into_iter().take(SUGGESTION_CANDIDATES).filter(|name| name.len() < LONGEST);
    let (_, best) = candidates.filter_map(|name| Some((distance(&wrong, name, most_edits)?, name))).min()?;
    Some(best)
}

/// How far `name` is from `wrong`, if it is near at all: a number of edits, and then a number that breaks ties.
fn distance(wrong: &str, name: &str, most_edits: usize) -> Option<(usize, usize)> {
    let mut by_edits = None;
    if name.len().abs_diff(wrong.len()) <= most_edits {
        let edits = strsim::osa_distance(wrong, &name.to_lowercase());
        if edits <= most_edits {
            // The first letter is seldom mistyped, so `tile` is more likely short for `tile_size` than meant as `file`.
            let starts_alike = name.to_lowercase().chars().next() == wrong.chars().next();
            by_edits = Some((edits, if starts_alike { 0 } else { usize::MAX }));
        }
    }
    if !name.split('_').any(|word| word == wrong) {
        return by_edits;
    }
    // A name that has `wrong` as one of its words ranks between those one edit away and those two edits away.
    let as_word = (1, name.len());
    Some(by_edits.map_or(as_word, |by_edits| by_edits.min(as_word)))
}

/// `complaint` about `wrong`, and then the [`nearest`] of `names` if there is one.
pub fn with_suggestion<'a>(complaint: String, wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(wrong, names) {
        Some(name) => format!("{complaint}: did you mean `{name}`?"),
        None => complaint,
    }
}

/// Whether `tag` is shaped like `en` or `zh-CN`.
pub fn is_language_tag(tag: &str) -> bool {
    let language = tag.split('-').next().unwrap_or_default();
    (2..=3).contains(&language.len()) && language.bytes().all(|letter| letter.is_ascii_lowercase())
}

/// The index in a list that `key` names. Addresses count from 1, as Lua does.
pub fn list_index(key: &str) -> Option<usize> {
    key.parse::<usize>().ok()?.checked_sub(1)
}
