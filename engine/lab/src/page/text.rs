//! A page for the terminal.

use super::{Cell, Page, Table};
use comfy_table::{CellAlignment, presets};
use defs::printable;

impl Page {
    /// Its words and tables.
    pub fn text(&self) -> String {
        let mut lines = vec![printable(&self.title)];
        for section in self.sections.iter().filter(|section| section.has_text() && !section.folded) {
            if !section.title.is_empty() {
                lines.extend([String::new(), printable(&section.title)]);
            }
            lines.extend(section.words.iter().map(|words| printable(words)));
            if !section.table.rows.is_empty() {
                lines.push(section.table.text());
            }
            lines.extend(section.commands.iter().map(|command| format!("  {}", printable(command))));
        }
        lines.join("\n")
    }
}

impl Table {
    fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.head.iter().map(|name| printable(name)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(Cell::text)));
        for (index, column) in table.column_iter_mut().enumerate() {
            let side = if self.holds_words(index) { CellAlignment::Left } else { CellAlignment::Right };
            column.set_padding((2, 0)).set_cell_alignment(side);
        }
        table.trim_fmt()
    }
}
