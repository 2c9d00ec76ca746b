//! A field, and the values to try in it.

use crate::{Error, Study};
use defs::Value;
use serde::Serialize;
use std::str::FromStr;

/// A field and its range, written `ADDRESS=LO..HI` or `ADDRESS=LO..HI:STEP`.
#[derive(Clone, Debug, Serialize)]
pub struct FieldRange {
    pub(crate) address: String,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) step: Option<f64>,
}

/// The finest step. Values are rounded to it, so that three steps of 0.1 make 0.3.
const FINEST: f64 = 1e-9;

impl FieldRange {
    /// The value `steps` steps up from the bottom.
    pub(crate) fn after(&self, steps: f64, step: f64) -> f64 {
        let value = (self.low + steps * step).min(self.high);
        // Adding zero turns a negative zero into a plain one.
        format!("{value:.9}").parse().unwrap_or(value) + 0.0
    }

    /// Its address with `value`, as a label.
    pub(crate) fn label(&self, value: f64) -> String {
        format!("{}={value}", self.address)
    }

    /// What each field is in `study`. Refuses one that is not a number there, since `params` would take a misspelt
    /// key and change nothing.
    pub(crate) fn current(fields: &[Self], study: &Study) -> Result<Vec<f64>, Error> {
        let current = |(index, Self { address, .. }): (usize, &Self)| {
            if fields[..index].iter().any(|earlier| earlier.address == *address) {
                return Err(Error::Question(format!("`{address}` is varied twice")));
            }
            match study.library.show(Some(&study.batch.setup.mode), address) {
                (Some(defs::Shown { value: Value::Number(number), .. }), _) => Ok(number),
                (Some(_), _) => Err(Error::Question(format!("`{address}` is not a number, so it can't be varied"))),
                (None, diagnostics) => Err(Error::Content(diagnostics)),
            }
        };
        fields.iter().enumerate().map(current).collect()
    }
}

impl FromStr for FieldRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const SHAPE: &str = "write it as ADDRESS=LO..HI:STEP, as in night:bat.hp=4..16:2";
        let number = |text: &str| {
            let number = text.trim().parse::<f64>().ok().filter(|number| number.abs() <= 1e15);
            number.ok_or_else(|| format!("`{text}` is not a number: {SHAPE}"))
        };
        let (address, range) = defs::split_set(text).ok_or(SHAPE)?;
        defs::check_set(text)?;
        let (range, step) = match range.split_once(':') {
            Some((range, step)) => (range, Some(step)),
            None => (range, None),
        };
        let (low, high) = range.split_once("..").ok_or(SHAPE)?;
        let low = number(low)?;
        let high = number(high)?;
        let step = step.map(number).transpose()?;
        if low > high {
            return Err(format!("the range runs backwards: write {high}..{low}"));
        }
        if step.is_some_and(|step| step < FINEST) {
            return Err(format!("the step must be above zero, and at least {FINEST:e}"));
        }
        Ok(Self { address: address.trim().into(), low, high, step })
    }
}
