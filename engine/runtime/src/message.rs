//! What the engine itself says to a player. It can't ask a pack for these words, since that may be what is broken.

use defs::Text;
use std::{collections::HashMap, fmt, sync::LazyLock};

/// By their English.
static TRANSLATIONS: LazyLock<HashMap<String, Text>> = LazyLock::new(|| {
    let mut all: HashMap<String, Text> = ron::from_str(include_str!("messages.ron")).expect("a test reads it");
    all.iter_mut().for_each(|(english, text)| _ = text.0.insert("en".into(), english.clone()));
    all
});

/// A [`Message`]: its English, then what stands for each `{}` in that.
#[macro_export]
macro_rules! message {
    ($english:expr $(, $detail:expr)* $(,)?) => {
        $crate::Message { english: $english, details: vec![$($detail.to_string()),*] }
    };
}

/// Words that are not yet in a language. They display in English, as the terminal has everything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Its key in `messages.ron`.
    pub english: &'static str,
    /// Paths, figures and causes, which are not translated.
    pub details: Vec<String>,
}

impl Message {
    /// In `language`, or else in English.
    pub fn get(&self, language: &str) -> String {
        let words = TRANSLATIONS.get(self.english).map_or(self.english, |text| text.get(language));
        let details = self.details.iter().map(String::as_str).chain([""]);
        words.split("{}").zip(details).flat_map(<[&str; 2]>::from).collect()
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
