//! Making one saved value out of two that were changed apart, so that both changes count.

use crate::Data;
use std::collections::VecDeque;

/// The words that mark a key as a record, such as `best_time` or `highScore`, and not as an amount.
const RECORD_WORDS: [&str; 8] = ["best", "high", "highest", "highscore", "hiscore", "longest", "fastest", "farthest"];

/// The outcome of [`merge`].
pub struct Merged {
    /// The value with both changes in it.
    pub value: Data,
    /// Whether some change of theirs could not be kept, as when both sides have replaced one string.
    pub has_clash: bool,
}

/// `theirs`, with the change from `base` to `ours` made to it too. All three are values of `key`.
pub fn merge(key: &str, base: &Data, theirs: &Data, ours: &Data) -> Merged {
    let mut merger = Merger { has_clash: false };
    let value = merger.values(names_a_record(key), base, theirs, ours);
    Merged { value, has_clash: merger.has_clash }
}

struct Merger {
    has_clash: bool,
}

impl Merger {
    fn values(&mut self, is_record: bool, base: &Data, theirs: &Data, ours: &Data) -> Data {
        if ours == base {
            return theirs.clone();
        }
        if theirs == base {
            return ours.clone();
        }
        if let [Some(from), Some(their_number), Some(our_number)] = [base, theirs, ours].map(number_or_zero) {
            let is_cleared = *theirs == Data::Nil || *ours == Data::Nil;
            let number = match (is_record, is_cleared) {
                (true, true) => return ours.clone(),
                (true, false) => further(from, their_number, our_number),
                (false, _) => sum(from, their_number, our_number),
            };
            return if is_cleared && number == 0.0 { Data::Nil } else { Data::Number(number) };
        }
        if let (Data::Nil | Data::Table(_), Data::Table(_), Data::Table(_)) = (base, theirs, ours) {
            return match [base, theirs, ours].map(items) {
                [Some(base), Some(theirs), Some(ours)] => self.lists(is_record, &base, &theirs, &ours),
                _ => self.tables(is_record, base, theirs, ours),
            };
        }
        self.has_clash |= theirs != ours && *theirs != Data::Nil;
        ours.clone()
    }

    fn tables(&mut self, is_record: bool, base: &Data, theirs: &Data, ours: &Data) -> Data {
        let mut keys: Vec<&Data> = entries(theirs).iter().chain(entries(ours)).map(|(key, _)| key).collect();
        keys.sort_by(|a, b| a.order(b));
        keys.dedup();
        let mut merged = Vec::new();
        for key in keys {
            let is_record = is_record || matches!(key, Data::Text(name) if names_a_record(name));
            let value = self.values(is_record, field(base, key), field(theirs, key), field(ours, key));
            if value != Data::Nil {
                merged.push((key.clone(), value));
            }
        }
        Data::table(merged)
    }

    fn lists(&mut self, is_record: bool, base: &[&Data], theirs: &[&Data], ours: &[&Data]) -> Data {
        let is_flags = theirs.iter().chain(ours).all(|item| matches!(item, Data::Bool(_)));
        let is_unshortened = theirs.len() >= base.len() && ours.len() >= base.len();
        let mut merged = Vec::new();
        if is_unshortened && (is_flags || is_edited_in_place(base, theirs) || is_edited_in_place(base, ours)) {
            // Each place means something of its own, such as the stars of one level.
            let places = if is_flags { theirs.len().min(ours.len()) } else { base.len() };
            for place in 0..places {
                let old = base.get(place).copied().unwrap_or(&Data::Nil);
                merged.push(self.values(is_record, old, theirs[place], ours[place]));
            }
            merged.extend(theirs[places..].iter().chain(&ours[places..]).copied().cloned());
        } else {
            let (removed, added) = (without(base, ours), without(ours, base));
            merged.extend(without(theirs, &removed).into_iter().chain(added).cloned());
        }
        Data::table((1..).map(|place| Data::Number(f64::from(place))).zip(merged).collect())
    }
}

fn names_a_record(key: &str) -> bool {
    // A word begins at a capital letter, or after anything that is not a letter.
    let spaced: String =
        key.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain([letter])).collect();
    let mut words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| RECORD_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

/// Both changes of an amount. It does not go below zero unless one side took it there.
fn sum(base: f64, theirs: f64, ours: f64) -> f64 {
    let lowest = if base.min(theirs).min(ours) >= 0.0 { 0.0 } else { f64::MIN };
    (theirs + (ours - base)).clamp(lowest, f64::MAX)
}

/// The better of two records. If both have fallen, as a time does, that is the lower.
fn further(base: f64, theirs: f64, ours: f64) -> f64 {
    if theirs < base && ours < base { theirs.min(ours) } else { theirs.max(ours) }
}

fn number_or_zero(value: &Data) -> Option<f64> {
    match value {
        Data::Number(number) => Some(*number),
        Data::Nil => Some(0.0),
        _ => None,
    }
}

fn entries(table: &Data) -> &[(Data, Data)] {
    if let Data::Table(entries) = table { entries } else { &[] }
}

/// The value under `key`, or `Nil` if there is none or `table` is no table.
fn field<'a>(table: &'a Data, key: &Data) -> &'a Data {
    let entries = entries(table);
    entries.binary_search_by(|(own, _)| own.order(key)).map_or(&Data::Nil, |at| &entries[at].1)
}

/// The values of `table`, if its keys count from 1.
fn items(table: &Data) -> Option<Vec<&Data>> {
    let numbered = (1..).map(|place| Data::Number(f64::from(place))).zip(entries(table));
    numbered.map(|(place, (key, value))| (*key == place).then_some(value)).collect()
}

/// Whether `list` has changed the items of `base` where they stand. Names are never changed, but only swapped.
fn is_edited_in_place(base: &[&Data], list: &[&Data]) -> bool {
    let has_no_names = base.iter().all(|item| !matches!(item, Data::Text(_)));
    has_no_names && !without(base, list).is_empty()
}

/// `list`, less one item for each of `others` that it holds.
fn without<'a>(list: &[&'a Data], others: &[&Data]) -> Vec<&'a Data> {
    // Most of a long list is as it was, so only what follows the first difference is searched.
    let shared = list.iter().zip(others).take_while(|(own, other)| own == other).count();
    let mut others = VecDeque::from(others[shared..].to_vec());
    let mut rest = Vec::new();
    for &item in &list[shared..] {
        if let Some(at) = others.iter().position(|&other| other == item) {
            others.remove(at);
        } else {
            rest.push(item);
        }
    }
    rest
}
