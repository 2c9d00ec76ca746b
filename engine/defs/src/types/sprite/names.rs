//! What the name of a tag or a clip says: `Walk Down`, `walk_s`, `walkDown` and `front-walk` are all `walk`, facing down.

use super::clips::Role;
use crate::types::kinds::Facing;

/// The words for each facing. Those of the diagonals can also be made of two others.
const FACINGS: [(Facing, &[&str]); 8] = [
    (Facing::Right, &["right", "east", "side", "e", "r"]),
    (Facing::DownRight, &["down_right", "downright", "rightdown", "southeast", "se", "dr"]),
    (Facing::Down, &["down", "south", "front", "s", "d", "f"]),
    (Facing::DownLeft, &["down_left", "downleft", "leftdown", "southwest", "sw", "dl"]),
    (Facing::Left, &["left", "west", "w", "l"]),
    (Facing::UpLeft, &["up_left", "upleft", "leftup", "northwest", "nw", "ul"]),
    (Facing::Up, &["up", "north", "back", "top", "n", "u", "b"]),
    (Facing::UpRight, &["up_right", "upright", "rightup", "northeast", "ne", "ur"]),
];

/// A name in lower case, with `_` between its words.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipName {
    /// All of it.
    pub whole: String,
    /// What is left without the facing, which may be nothing.
    pub base: String,
    pub facing: Option<Facing>,
}

impl ClipName {
    pub fn new(written: &str) -> Self {
        let words = words(written);
        let whole = if words.is_empty() { written.into() } else { words.join("_") };
        match split_facing(&words) {
            Some((base, facing)) => Self { whole, base, facing: Some(facing) },
            None => Self { base: whole.clone(), whole, facing: None },
        }
    }

    /// The name of the clip `base` as it faces `facing`.
    pub fn facing(base: &str, facing: Facing) -> Self {
        let word = FACINGS[facing as usize].1[0];
        Self { whole: format!("{base}_{word}"), base: base.into(), facing: Some(facing) }
    }
}

/// The form in which names are compared, which has no case, spaces or punctuation.
pub fn key(name: &str) -> String {
    let key: String = letters(name).collect();
    if key.is_empty() { name.into() } else { key }
}

/// Whether two names have the same [`key`].
pub fn is_same(left: &str, right: &str) -> bool {
    left == right || (letters(left).eq(letters(right)) && letters(left).next().is_some())
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Splits at punctuation, and where a capital follows a small letter or a letter follows a digit.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut before = ' ';
    for letter in name.chars() {
        let begins_word = !before.is_alphanumeric()
            || (before.is_lowercase() && letter.is_uppercase())
            || (before.is_numeric() && letter.is_alphabetic());
        before = letter;
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !begins_word => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
    }
    // This "up" is no facing.
    if let Some(at) = words.windows(2).position(|pair| pair == ["wind", "up"]) {
        words.splice(at..at + 2, ["windup".into()]);
    }
    words
}

/// Takes the facing off the end of a name, or else off its start.
fn split_facing(words: &[String]) -> Option<(String, Facing)> {
    let counts = (1..=words.len().min(2)).rev();
    let at_end = counts.clone().map(|count| words.split_at(words.len() - count));
    let at_start = counts.map(|count| (&words[count..], &words[..count]));
    let apart = at_end.chain(at_start).find_map(|(base, facing)| Some((base.join("_"), facing_of(facing)?)));
    apart.or_else(|| split_run_together(words.last()?).filter(|_| words.len() == 1))
}

/// Splits a name such as `walkleft`. Single letters don't count here, or `runs` would face south.
fn split_run_together(word: &str) -> Option<(String, Facing)> {
    Role::ALL.iter().flat_map(|role| role.names()).find_map(|&base| {
        let rest = word.strip_prefix(base).filter(|rest| rest.len() > 1)?;
        Some((base.into(), facing_of(&[rest.into()])?))
    })
}

fn facing_of(words: &[String]) -> Option<Facing> {
    let named = |word: &String| Some(FACINGS.iter().find(|(_, names)| names.contains(&word.as_str()))?.0);
    let [first, second] = words else { return named(words.first()?) };
    let pair = [named(first)?, named(second)?];
    let diagonals = [
        (Facing::DownRight, [Facing::Down, Facing::Right]),
        (Facing::DownLeft, [Facing::Down, Facing::Left]),
        (Facing::UpLeft, [Facing::Up, Facing::Left]),
        (Facing::UpRight, [Facing::Up, Facing::Right]),
    ];
    let (diagonal, _) = diagonals.into_iter().find(|(_, parts)| parts.iter().all(|part| pair.contains(part)))?;
    Some(diagonal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facings_are_found_however_they_are_written() {
        let cases: [(&[&str], _, _); 8] = [
            (&["walk_down", "Walk Down", "walkDown", "WALK-S", "front_walk", "walkdown"], "walk", Some(Facing::Down)),
            (
                &["walk_ne", "WalkNE", "walk up right", "Walk/Right/Up", "walk north-east"],
                "walk",
                Some(Facing::UpRight),
            ),
            (&["Attack2_L", "attack2Left", "attack2 (west)"], "attack2", Some(Facing::Left)),
            (&["idle_side", "Idle.R", "right idle"], "idle", Some(Facing::Right)),
            (&["wind_up", "Wind-Up", "WindUp", "windup"], "windup", None),
            (&["wind up up", "windup_back"], "windup", Some(Facing::Up)),
            (&["Left"], "", Some(Facing::Left)),
            (&["runs"], "runs", None),
        ];
        for (names, base, facing) in cases {
            for name in names {
                let found = ClipName::new(name);
                assert_eq!((found.base.as_str(), found.facing), (base, facing), "{name}");
            }
        }
    }
}
