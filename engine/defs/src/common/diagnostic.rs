//! Errors and warnings, and how they are shown.

use super::{names::nearest, place::Place, span::Span, terminal::printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use std::fmt;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Its pack can't be loaded.
    Error,
    /// It loads, but may not do what its author meant.
    Warning,
}

/// One thing wrong with content. It displays as one line; [`Diagnostic::render`] gives the long form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// Whether it stops its pack from loading.
    pub severity: Severity,
    /// Where to look.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// What would put it right.
    pub help: Option<String>,
    /// Other places that have a part in it.
    pub notes: Vec<(Place, String)>,
}

impl Diagnostic {
    /// An error at `place`.
    pub fn error(place: Place, message: impl AsRef<str>) -> Self {
        /// A message may quote a mod's text, which may be megabytes long.
        const LONGEST: usize = 1000;
        let message = message.as_ref();
        let message = printable(&message[..message.floor_char_boundary(LONGEST)]);
        Self { severity: Severity::Error, place, message, help: None, notes: Vec::new() }
    }

    /// A warning at `place`.
    pub fn warning(place: Place, message: impl AsRef<str>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(place, message) }
    }

    /// Adds what would put it right.
    pub fn help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(printable(help.as_ref())), ..self }
    }

    /// Suggests whichever of `names` is nearest to `wrong`, if any is near.
    pub(crate) fn suggest<'a>(self, wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(wrong, names) {
            Some(name) => self.did_you_mean(name),
            None => self,
        }
    }

    /// Suggests the nearest of `names`, or lists them if none is near.
    pub(crate) fn choices(self, wrong: &str, names: &[&str]) -> Self {
        const MOST_LISTED: usize = 60;
        if names.is_empty() {
            return self;
        }
        let listed = names[..names.len().min(MOST_LISTED)].join(", ");
        self.help(format!("the choices are: {listed}")).suggest(wrong, names.iter().copied())
    }

    pub(crate) fn did_you_mean(self, name: &str) -> Self {
        self.help(format!("did you mean `{name}`?"))
    }

    /// Points at another place that has a part in it.
    pub(crate) fn note(mut self, span: &Span, note: &str) -> Self {
        self.notes.push((span.place(), note.into()));
        self
    }

    /// Whether it stops its pack from loading.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The long form, with excerpts and carets. It is coloured by ANSI codes, which `anstream` strips where needed.
    pub fn render(&self) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut main = with_excerpt(Group::with_title(level.primary_title(&self.message)), &self.place);
        if let Some(help) = &self.help {
            main = main.element(Level::HELP.message(help));
        }
        let mut groups = vec![main];
        for (place, note) in &self.notes {
            groups.push(with_excerpt(Group::with_title(Level::NOTE.secondary_title(note)), place));
        }
        Renderer::styled().render(&groups)
    }

    /// The message, the notes and the help on one line.
    fn in_full(&self) -> String {
        let mut parts = vec![self.message.clone()];
        for (place, note) in &self.notes {
            parts.push(format!("{note} ({place})"));
        }
        parts.extend(self.help.clone());
        parts.join("; ")
    }
}

/// Adds the underlined line of `place` to `group`, or just its path if it is a whole file.
fn with_excerpt<'a>(group: Group<'a>, place: &'a Place) -> Group<'a> {
    let path = printable(&place.file);
    let Some((line, underlined)) = &place.excerpt else {
        return group.element(Origin::path(path));
    };
    let snippet = Snippet::source(line).line_start(place.line).path(path);
    group.element(snippet.annotation(AnnotationKind::Primary.span(underlined.clone())))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.place, self.in_full())
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a> {
            severity: Severity,
            #[serde(flatten)]
            place: &'a Place,
            message: String,
        }
        Flat { severity: self.severity, place: &self.place, message: self.in_full() }.serialize(to)
    }
}

/// Diagnostics in the order found, without duplicates. It displays as a line for each.
#[derive(Clone, Default)]
pub struct Diagnostics(IndexSet<Diagnostic>);

impl Diagnostics {
    /// Adds `diagnostic`, unless an equal one is already there.
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.0.insert(diagnostic);
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    /// Those that are not just warnings.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().filter(|diagnostic| diagnostic.is_error())
    }

    /// Whether any is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, more: I) {
        self.0.extend(more);
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = indexmap::set::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(only: Diagnostic) -> Self {
        Self([only].into())
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<_> = self.iter().map(Diagnostic::to_string).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

impl Span {
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(self.place(), message)
    }

    pub fn warning(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::warning(self.place(), message)
    }
}
