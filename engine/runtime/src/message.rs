//! What the engine itself says to a player. It can't ask a pack for these words, since that may be what is broken.

use defs::Text;
use std::{collections::HashMap, fmt, sync::LazyLock};

/// Every message in every language, keyed by its English.
static TRANSLATIONS: LazyLock<HashMap<String, Text>> = LazyLock::new(|| {
    let mut all: HashMap<String, Text> = ron::from_str(include_str!("messages.ron")).expect("a test reads it");
    for (english, Text(by_language)) in &mut all {
        by_language.insert("en".into(), english.clone());
    }
    all
});

/// Makes a [`Message`] from its English, and a value for each `{}` in that.
#[macro_export]
macro_rules! message {
    ($english:expr $(, $detail:expr)* $(,)?) => {
        $crate::Message { english: $english, details: vec![$($detail.to_string()),*] }
    };
}

/// A message that can be shown in any language. `Display` gives its English, as all output to the terminal is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Its key in `messages.ron`.
    pub english: &'static str,
    /// Paths, figures and causes, which are not translated.
    pub details: Vec<String>,
}

impl Message {
    /// The message in `language`, or in English if it has no such translation.
    pub fn get(&self, language: &str) -> String {
        let words = TRANSLATIONS.get(self.english).map_or(self.english, |text| text.get(language));
        let details = self.details.iter().map(String::as_str).chain([""]);
        let mut filled = String::new();
        for (piece, detail) in words.split("{}").zip(details) {
            filled += piece;
            filled += detail;
        }
        filled
    }
}

impl From<String> for Message {
    fn from(untranslated: String) -> Self {
        Self { english: "{}", details: vec![untranslated] }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.get("en"))
    }
}
