//! Writing a mod's text to a terminal safely.

/// `text` with its control characters spelt out, so that a mod's words can't drive a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() {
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
