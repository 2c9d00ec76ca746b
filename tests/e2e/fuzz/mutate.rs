//! Changing RON or JSON by its tokens and brackets, so that much of what comes out still parses.

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;
use std::ops::Range;

pub const NUMBERS: &str = "0 0 1 -1 2 3 0.5 -0.0 0.001 1e-9 1e-45 16 99 255 256 999 1024 4096 1e4 65536 1e6 1000000 1e9 \
    1e12 3e38 1e39 1e308 -1e6 -3e38 2147483648 4294967295 18446744073709551615 NaN inf 0x10 1_0";
const STRINGS: [&str; 16] = [
    "",
    " ",
    ":",
    "a:b:c",
    "@",
    "@/",
    "../x",
    "a/./b",
    "#",
    "#12345é",
    "字",
    "e\u{301}",
    "{",
    "{amount}{",
    "\\u0000",
    "\\n",
];
const VALUES: [&str; 14] = [
    "Delete", "None", "null", "true", "()", "[]", "{}", "(())", "[[]]", "(0, 0)", "[0, 0]", "'a'", "r#\"a\"#",
    "Id(\"\")",
];
const OPERATORS: [&str; 8] = ["Times", "Plus", "Append", "Remove", "Replace", "Some", "Id", "Optional"];
const JUNK: [&[u8]; 10] =
    [b"\xff", b"\0", b"\r", b"\"", b"/*", b"//", b"\\", b"#![enable(x)]", "\u{feff}".as_bytes(), "“字".as_bytes()];

/// Text as words, strings and marks. Spaces go with the token after them.
#[derive(Clone)]
pub struct Tokens(pub Vec<String>);

impl Tokens {
    pub fn of(text: &str) -> Self {
        let (mut tokens, mut letters) = (vec![String::new()], text.chars().peekable());
        let in_word = |letter: &char| letter.is_alphanumeric() || "_.-".contains(*letter);
        while let Some(letter) = letters.next() {
            let token = tokens.last_mut().unwrap();
            token.push(letter);
            match letter {
                _ if letter.is_whitespace() => continue,
                '"' => {
                    while let Some(inner) = letters.next_if(|&inner| inner != '"') {
                        token.push(inner);
                        token.extend(letters.next_if(|_| inner == '\\'));
                    }
                    token.extend(letters.next());
                }
                _ if in_word(&letter) => token.extend(std::iter::from_fn(|| letters.next_if(in_word))),
                _ => {}
            }
            tokens.push(String::new());
        }
        Self(tokens)
    }

    pub fn at(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |token| token.trim())
    }

    /// The tokens from `start` to the next comma or closing bracket at its own depth.
    pub fn item(&self, start: usize) -> Range<usize> {
        let mut depth = 0;
        let ends = |&index: &usize| {
            depth += i32::from(matches!(self.at(index), "(" | "[" | "{"));
            depth -= i32::from(matches!(self.at(index), ")" | "]" | "}"));
            depth < 0 || (depth == 0 && self.at(index) == ",")
        };
        start..(start..self.0.len()).find(ends).unwrap_or(self.0.len())
    }

    /// One of the places that are `wanted`.
    pub fn find(&self, rng: &mut Pcg32, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.0.len()).filter(|&index| wanted(index)).collect::<Vec<_>>().choose(rng).copied()
    }

    pub fn text(&self, range: Range<usize>) -> String {
        self.0[range].concat()
    }

    pub fn put(&mut self, range: Range<usize>, text: &str) {
        self.0.splice(range, Self::of(text).0.into_iter().filter(|token| !token.is_empty()));
    }

    /// Makes one change, unless there is nothing of the sort that it picked.
    pub fn mutate(&mut self, rng: &mut Pcg32) -> Option<()> {
        let begins = |index: usize, test: fn(char) -> bool| self.at(index).starts_with(test);
        let value = self.item(self.find(rng, |index| self.at(index) == ":")? + 1);
        let field = self.item(self.find(rng, |index| self.at(index + 1) == ":")?);
        let mut one = |test| self.find(rng, |index| begins(index, test)).map(|index| index..index + 1);
        let number = one(|letter| letter.is_ascii_digit() || letter == '-');
        let ([string, other_string], [word, other_word]) =
            ([(); 2].map(|()| one(|letter| letter == '"')), [(); 2].map(|()| one(char::is_alphabetic)));
        let inside = one(|letter| "([{".contains(letter))?.end;
        let (range, text) = match rng.random_range(0..20) {
            0..8 => (number?, pick(NUMBERS, rng)),
            8 => (string?, format!("\"{}\"", STRINGS.choose(rng)?.repeat(*[1, 1, 1, 3000].choose(rng)?))),
            9 | 10 => (string?, self.text(other_string?)),
            11 => (word?, self.text(other_word?)),
            12 => (value, VALUES.choose(rng)?.to_string()),
            13 => (value.clone(), format!("{}({})", OPERATORS.choose(rng)?, self.text(value))),
            14 => (value, self.text(self.item(inside))),
            15 => (inside..inside, self.text(field) + ","),
            16 => (inside..inside, (self.text(self.item(inside)) + ",").repeat(*[1, 2, 300].choose(rng)?)),
            17 => {
                let (depth, (open, close)) = (*[1, 30, 60, 5000].choose(rng)?, [("[", "]"), ("(a:", ")")].choose(rng)?);
                (value.clone(), open.repeat(depth) + &self.text(value) + &close.repeat(depth))
            }
            _ => (field.start..field.end + usize::from(self.at(field.end) == ","), String::new()),
        };
        self.put(range, &text);
        Some(())
    }

    /// Makes a few changes, and now and then one to the bytes.
    pub fn mutated(mut self, rng: &mut Pcg32) -> Vec<u8> {
        (0..rng.random_range(-3..=3).max(1)).for_each(|_| _ = self.mutate(rng));
        let mut bytes = self.0.concat().into_bytes();
        if rng.random_ratio(1, 10) {
            damage(&mut bytes, rng);
        }
        bytes
    }
}

/// Makes one change, with no heed of what the bytes mean.
pub fn damage(bytes: &mut Vec<u8>, rng: &mut Pcg32) {
    let at = rng.random_range(0..=bytes.len());
    match rng.random_range(0..4) {
        0 => bytes.truncate(at),
        1 => bytes.get_mut(at).into_iter().for_each(|byte| *byte ^= 1 << rng.random_range(0..8)),
        2 => bytes.iter_mut().skip(at).take(4).for_each(|byte| *byte = 0xff),
        _ => drop(bytes.splice(at..at, JUNK.choose(rng).unwrap().iter().copied())),
    }
}

/// One of some words with spaces between.
pub fn pick(words: &str, rng: &mut Pcg32) -> String {
    words.split_whitespace().collect::<Vec<_>>().choose(rng).unwrap().to_string()
}
