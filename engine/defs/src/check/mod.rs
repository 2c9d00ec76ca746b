//! Finds the errors that a kind's types can't express, and warns of content that its author is unlikely to have meant.

mod buttons;
mod clips;
mod reachability;
mod specs;
mod templates;
mod translations;

pub(crate) use buttons::lint_buttons;
pub(crate) use clips::check_clips;
pub(crate) use specs::check_spec;
pub(crate) use templates::lint_templates;
pub(crate) use translations::lint_translations;
