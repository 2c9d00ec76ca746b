//! `Times` and `Plus` on a field that nobody wrote, which must work on the default in its Rust struct.
//!
//! Serde can't be asked for a default. So the struct is read without the field and again with it, and the number
//! that differs between the two printed forms is taken, once a third read has shown that it makes no difference.

use crate::{
    Spec,
    diagnostic::Report,
    node::{Node, Shape, tidy},
    reader::Role,
    reading::{Mark, Reading},
};

/// Gives a value to each operator still waiting in the struct of `family`, which is all of `node` but `others`.
pub fn settle(node: &Node, family: &str, others: &[&str], reading: &Reading) {
    let mut waiting = Vec::new();
    for (_, entry) in node.entries().filter(|(key, _)| !others.contains(&&***key)) {
        entry.value.walk(&mut |node| {
            if let Shape::Change { times, plus } = node.shape {
                waiting.push((node, times, plus));
            }
        });
    }
    let printed = |written: Option<(&Node, f64)>| {
        let unheard = Report::default();
        let trial = Reading::new(reading.scope, &unheard, true);
        waiting.iter().for_each(|(field, ..)| trial.mark(field, Mark::SetAside));
        written.into_iter().for_each(|(field, number)| trial.mark(field, Mark::Number(number)));
        let spec = trial.attempt(node, Role::Rest(others), |reader| Spec::read(family, reader));
        let printed = format!("{spec:?}");
        reading.report.spend(waiting.len() + unheard.spent() + printed.len() / 8, &node.at);
        spec.map(|_| printed)
    };
    let Some(without) = (!waiting.is_empty()).then(|| printed(None)).flatten() else { return };
    for &(field, times, plus) in waiting.iter().take_while(|_| !reading.report.halted()) {
        let with_one = printed(Some((field, 1.0))).unwrap_or_default();
        let differing = words(&without).zip(words(&with_one)).find(|(default, one)| default != one);
        let default = differing.map_or(Some(1.0), |(default, _)| default.parse().ok());
        if let Some(default) = default.filter(|&default| printed(Some((field, default))).as_ref() == Some(&without)) {
            reading.mark(field, Mark::Number(tidy(default * times + plus)));
        }
    }
}

fn words(printed: &str) -> impl Iterator<Item = &str> {
    printed.split([' ', ',', '(', ')'])
}
