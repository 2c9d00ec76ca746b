//! Writing a mod's text to a terminal safely.

/// Whether `letter` begins or ends a stretch of another direction. One that is never ended reorders the rest of its line.
pub fn is_direction_control(letter: char) -> bool {
    matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its control characters spelt out, so that a mod's words can't drive a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || is_direction_control(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

/// Writes a [`printable`] line to stderr. Unlike `eprintln!`, it does not panic if that has been closed.
pub fn log(line: impl std::fmt::Display) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{}", printable(&line.to_string())).ok();
}
