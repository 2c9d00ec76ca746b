//! A page as one file, with no script and nothing to fetch.

use super::{Cell, Page, Plot, Section, Table, plot};

const STYLE: &str = include_str!("style.css");

fn escaped(text: &str) -> String {
    html_escape::encode_text(&defs::printable(text)).into_owned()
}

/// An element that holds only text.
fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", escaped(text))
}

impl Page {
    /// Its words, tables and plots.
    pub fn html(&self) -> String {
        let shown = |section: &&Section| section.has_text() || !section.plots.is_empty();
        let sections: String = self.sections.iter().filter(shown).map(Section::html).collect();
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>{STYLE}</style>
{}{sections}<footer>These matches were played by bots, and bots are not people. Intervals and bands are 95%.</footer>
</html>
"#,
            element("title", &self.title),
            element("h1", &self.title),
        )
    }
}

impl Section {
    fn html(&self) -> String {
        let (outer, heading) = if self.folded { ("details", "summary") } else { ("section", "h2") };
        let title = if self.title.is_empty() { String::new() } else { element(heading, &self.title) };
        let words: String = self.words.iter().map(|words| element("p", words)).collect();
        let table = if self.table.rows.is_empty() { String::new() } else { self.table.html() };
        let plots: String = self.plots.iter().map(figure).collect();
        let commands: String = self.commands.iter().map(|command| element("pre", command)).collect();
        format!("<{outer}>\n{title}{words}<div class=\"beside\">{table}{plots}</div>\n{commands}</{outer}>\n")
    }
}

impl Table {
    fn html(&self) -> String {
        let mut html = String::from("<table>\n<tr>");
        for (column, name) in self.head.iter().enumerate() {
            html += &format!("<th{}>{}", class(self.holds_words(column)), escaped(name));
        }
        html += "\n";
        for row in &self.rows {
            let cells: String = row.iter().map(Cell::html).collect();
            html += &format!("<tr>{cells}\n");
        }
        html + "</table>\n"
    }
}

impl Cell {
    fn html(&self) -> String {
        let heat = match self {
            Self::Heat(_, share) => format!(r#" style="background:rgb(213 94 0/{:.2})""#, share * 0.6),
            _ => String::new(),
        };
        format!("<td{}{heat}>{}", class(matches!(self, Self::Words(_))), escaped(&self.text()))
    }
}

/// The attribute that aligns a cell to the right, unless it holds words.
fn class(holds_words: bool) -> &'static str {
    if holds_words { "" } else { r#" class="number""# }
}

fn figure(plot: &Plot) -> String {
    let mut legend = String::new();
    for (index, name) in plot.legend().into_iter().enumerate() {
        if !name.is_empty() {
            let (red, green, blue) = plot::colour(index);
            legend +=
                &format!(r#"<span><i style="background:rgb({red} {green} {blue})"></i>{}</span> "#, escaped(name));
        }
    }
    let caption = match plot {
        Plot::Map { name: Some(name), .. } => format!("Where they died on {}: ", escaped(name)),
        Plot::Map { name: None, .. } => "Where they died: ".into(),
        _ => String::new(),
    };
    format!("<figure>{}<figcaption>{caption}{legend}</figcaption></figure>\n", plot.svg())
}
