//! A report as plain data, and the forms that it can take. Any string in one may come from a mod.

mod html;
mod plot;
mod sheet;
mod text;

pub use plot::{Plot, Series};
pub use sheet::{Spreadsheet, SpreadsheetCell};

/// An answer that can be shown.
pub trait Report {
    /// The answer as a report for people to read.
    fn page(&self) -> Page;

    /// The answer as rows for a spreadsheet.
    fn sheet(&self) -> Spreadsheet;
}

/// Words, tables and plots. A terminal gets all but the plots.
pub struct Page {
    title: String,
    sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub words: Vec<String>,
    pub table: Table,
    /// Command lines, to be copied.
    pub commands: Vec<String>,
    pub plots: Vec<Plot>,
    /// Whether it is left out on a terminal and folded away in HTML, because it is long.
    pub folded: bool,
}

#[derive(Default)]
pub struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub enum Cell {
    /// Text, which is aligned to the left.
    Words(String),
    /// A number, which is aligned to the right.
    Number(String),
    /// A number, on a background that darkens as the share goes from 0 to 1.
    Heat(String, f64),
}

impl Cell {
    fn text(&self) -> String {
        let (Self::Words(text) | Self::Number(text) | Self::Heat(text, _)) = self;
        defs::printable(text)
    }
}

impl Table {
    pub fn new(head: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { head: head.iter().map(|&name| name.into()).collect(), rows: rows.into_iter().collect() }
    }

    fn holds_words(&self, column: usize) -> bool {
        self.rows.first().is_some_and(|row| matches!(row[column], Cell::Words(_)))
    }
}

impl Section {
    pub fn new(title: impl Into<String>, table: Table) -> Self {
        Self { title: title.into(), table, ..Self::default() }
    }

    fn has_text(&self) -> bool {
        !(self.words.is_empty() && self.table.rows.is_empty() && self.commands.is_empty())
    }
}

impl Page {
    pub(crate) fn new(title: String, sections: impl IntoIterator<Item = Section>) -> Self {
        Self { title, sections: sections.into_iter().collect() }
    }
}
