//! Typefaces.

use crate::types::asset::Asset;
use schemars::JsonSchema;
use serde::Deserialize;

/// The fields of `Font`. A widget, a screen, a mode or an effect's text can name it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FontDef {
    /// A TTF or OTF file. With none, it is Unifont, whose letters are all half or one `size` wide.
    pub file: Option<Asset>,
    /// The file for bold text. With none, the letters of `file` are made bolder.
    pub bold: Option<Asset>,
    /// Enlarges the letters of its files, for a font that looks small or large beside others.
    pub scale: f32,
    /// The height of a line, as a multiple of the text's `size`.
    pub line_height: f32,
}

impl Default for FontDef {
    fn default() -> Self {
        Self { file: None, bold: None, scale: 1.0, line_height: 1.25 }
    }
}
