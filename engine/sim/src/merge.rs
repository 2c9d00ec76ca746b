//! Making one saved value out of two that were changed apart, so that both changes count.

use crate::Data;
use std::cmp::Ordering;

/// The words that mark a key as a record, such as `best_time` or `highScore`, and not as an amount.
const RECORD_WORDS: [&str; 8] = ["best", "high", "highest", "highscore", "hiscore", "longest", "fastest", "farthest"];

/// The outcome of [`merge`].
pub struct Merged {
    /// The value with both changes in it.
    pub value: Data,
    /// Whether it is a guess, or lacks some change of theirs, as when both sides have replaced one string.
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
        let merged = if goes_by_place(is_record, base, theirs, ours) {
            self.places(is_record, base, theirs, ours)
        } else {
            self.members(base, theirs, ours)
        };
        Data::table((1..).map(|place| Data::Number(f64::from(place))).zip(merged).collect())
    }

    /// Merges lists in which each place means something of its own, such as the stars of one level.
    fn places(&mut self, is_record: bool, base: &[&Data], theirs: &[&Data], ours: &[&Data]) -> Vec<Data> {
        let places = if are_flags(theirs, ours) { theirs.len().min(ours.len()) } else { base.len() };
        let mut merged = Vec::new();
        for place in 0..places {
            let old = base.get(place).copied().unwrap_or(&Data::Nil);
            let item = self.values(is_record, old, theirs[place], ours[place]);
            // Each side may have put another item there, and not changed the same one.
            self.has_clash |= item != *theirs[place] && item != *ours[place];
            merged.push(item);
        }
        merged.extend(theirs[places..].iter().chain(&ours[places..]).copied().cloned());
        merged
    }

    /// Merges lists by what was added and removed. No item is changed.
    fn members(&mut self, base: &[&Data], theirs: &[&Data], ours: &[&Data]) -> Vec<Data> {
        let (removed, added) = (without(base, ours), without(ours, base));
        let mut merged = without(theirs, &removed);
        let has_removed_twice = theirs.len() - merged.len() < removed.len();
        let has_only_appended = without(ours, &added).iter().chain(&added).eq(ours);
        let has_reordered = without(base, &removed) != without(ours, &added);
        self.has_clash |= has_removed_twice || has_reordered || !has_only_appended;
        merged.extend(added);
        if let Some(direction) = ranking(base, theirs, ours) {
            merged.sort_by(|a, b| if direction.is_lt() { a.order(b) } else { b.order(a) });
            // Both sides have made room for what they added, so the list has a limit.
            if has_removed_twice {
                merged.truncate(theirs.len().max(ours.len()));
            }
        }
        merged.into_iter().cloned().collect()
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

/// Whether the items of `base` were changed where they stand. Names are never changed, but only swapped.
fn goes_by_place(is_record: bool, base: &[&Data], theirs: &[&Data], ours: &[&Data]) -> bool {
    if theirs.len() < base.len() || ours.len() < base.len() || base.iter().any(|item| matches!(item, Data::Text(_))) {
        return false;
    }
    if are_flags(theirs, ours) {
        return true;
    }
    let do_changes_meet = (0..base.len()).any(|place| theirs[place] != base[place] && ours[place] != base[place]);
    if !do_changes_meet && theirs.len() == base.len() && ours.len() == base.len() {
        return true;
    }
    let is_edited = !theirs.starts_with(base) || !ours.starts_with(base);
    let would_add_up_ranks = do_changes_meet && !is_record && ranking(base, theirs, ours).is_some();
    is_edited && !would_add_up_ranks && keeps_places(base, theirs) && keeps_places(base, ours)
}

fn are_flags(theirs: &[&Data], ours: &[&Data]) -> bool {
    theirs.iter().chain(ours).all(|item| matches!(item, Data::Bool(_)))
}

/// Whether no item of `base` has left its place for another in `list`.
fn keeps_places(base: &[&Data], list: &[&Data]) -> bool {
    let replaced = base.iter().zip(list).filter(|(old, new)| old != new).count();
    without(base, list).len() == replaced
}

/// How each number compares with the next, if all three lists are sorted numbers.
fn ranking(base: &[&Data], theirs: &[&Data], ours: &[&Data]) -> Option<Ordering> {
    let lists = [base, theirs, ours];
    let are_numbers = lists.into_iter().flatten().all(|item| matches!(item, Data::Number(_)));
    let direction = base.first()?.order(base.last()?);
    let mut neighbours = lists.into_iter().flat_map(|list| list.windows(2));
    let is_sorted = neighbours.all(|pair| pair[0].order(pair[1]) != direction.reverse());
    // Counters that are mostly equal, such as 1, 0 and 0, are sorted only by chance.
    let has_no_ties = base.windows(2).all(|pair| pair[0] != pair[1]);
    (are_numbers && is_sorted && has_no_ties && direction.is_ne()).then_some(direction)
}

/// `list`, less one item for each of `others` that it holds.
fn without<'a>(list: &[&'a Data], others: &[&Data]) -> Vec<&'a Data> {
    let mut sorted = others.to_vec();
    sorted.sort_by(|a, b| compare(a, b));
    let runs = sorted.chunk_by(|a, b| compare(a, b).is_eq());
    let mut counts: Vec<(&Data, usize)> = runs.map(|run| (run[0], run.len())).collect();
    let mut rest = Vec::new();
    for &item in list {
        match counts.binary_search_by(|(other, _)| compare(other, item)) {
            Ok(at) if counts[at].1 > 0 => counts[at].1 -= 1,
            _ => rest.push(item),
        }
    }
    rest
}

/// [`Data::order`], which is for keys, extended to the contents of tables.
fn compare(a: &Data, b: &Data) -> Ordering {
    let (Data::Table(a), Data::Table(b)) = (a, b) else { return a.order(b) };
    let mut orders = a.iter().zip(b.iter()).map(|(a, b)| compare(&a.0, &b.0).then_with(|| compare(&a.1, &b.1)));
    orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}
