//! Rows for a spreadsheet.

use std::io::Write;

/// A table of exact values.
pub struct Spreadsheet {
    pub(crate) head: Vec<String>,
    pub(crate) rows: Vec<Vec<SpreadsheetCell>>,
}

pub enum SpreadsheetCell {
    Text(String),
    Number(f64),
}

/// A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
fn inert(text: &str) -> String {
    let text = defs::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

impl Spreadsheet {
    /// Writes it as CSV.
    pub fn write(&self, to: impl Write) -> std::io::Result<()> {
        let mut csv = csv::Writer::from_writer(to);
        csv.write_record(self.head.iter().map(|name| inert(name)))?;
        for row in &self.rows {
            csv.write_record(row.iter().map(|entry| match entry {
                SpreadsheetCell::Text(text) => inert(text),
                SpreadsheetCell::Number(number) if number.is_finite() => number.to_string(),
                SpreadsheetCell::Number(_) => String::new(),
            }))?;
        }
        csv.flush()
    }
}
