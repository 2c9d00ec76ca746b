//! Merging the settings of two copies of the game.

use sim::Data;
use std::collections::BTreeSet;

/// `theirs`, with each choice that `ours` has changed from `base`. Choices do not add up as earnings do: of two volumes,
/// or of two lists of buttons for one action, ours stands.
pub(super) fn merge_settings(base: &Data, theirs: &Data, ours: &Data) -> Data {
    if ours == base {
        return theirs.clone();
    }
    let (Some(their_names), Some(our_names)) = (names(theirs), names(ours)) else { return ours.clone() };
    let mut merged = Vec::new();
    for name in their_names.union(&our_names) {
        let [base, theirs, ours] = [base, theirs, ours].map(|table| table.get(name).unwrap_or(&Data::Nil));
        let choice = if ours == base { theirs } else { ours };
        if *choice != Data::Nil {
            merged.push((Data::from(*name), choice.clone()));
        }
    }
    Data::table(merged)
}

/// The keys of a table of choices by name.
fn names(table: &Data) -> Option<BTreeSet<&str>> {
    let Data::Table(entries) = table else { return None };
    entries.iter().map(|(key, _)| if let Data::Text(name) = key { Some(&**name) } else { None }).collect()
}
