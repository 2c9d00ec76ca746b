//! Ids and the keys of scripts, and guesses at a name that was misspelt.

use std::borrow::Cow;

/// Whether `name` will do for either half of an id.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// The id that is made of the letters and digits of `words`, such as a folder's name. It is empty if there are none.
pub fn name_from(words: &str) -> String {
    let words = words.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// The full id that `name` stands for when `pack` says it.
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

/// How many names a suggestion is chosen from, so that a huge faulty pack doesn't cost its size squared.
pub const SUGGESTION_CANDIDATES: usize = 3000;

/// The one of `names` that `wrong` is most likely a slip for, or a part of.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    let allowed = (wrong.rsplit([':', '/']).next()?.len() + 1).div_ceil(3);
    let wrong = wrong.to_lowercase();
    let score = |name: &str| {
        let slips = (name.len().abs_diff(wrong.len()) <= allowed)
            .then(|| strsim::osa_distance(&wrong, &name.to_lowercase()))
            .filter(|&slips| slips <= allowed);
        // Having it as a word is better than two slips, and worse than one.
        let as_word = name.split('_').any(|word| word == wrong).then_some((1, name.len()));
        slips.map(|slips| (slips, 0)).into_iter().chain(as_word).min()
    };
    let names = names.into_iter().take(SUGGESTION_CANDIDATES).filter(|name| name.len() < LONGEST);
    names.filter_map(|name| Some((score(name)?, name))).min().map(|(_, name)| name)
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

/// The place in a list that `key` names. Addresses count from 1, as Lua does.
pub fn list_index(key: &str) -> Option<usize> {
    key.parse::<usize>().ok()?.checked_sub(1)
}
