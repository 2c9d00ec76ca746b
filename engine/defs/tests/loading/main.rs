//! The format as a modder meets it: packs in, values and diagnostics out.

mod faults;
mod format;
mod limits;
mod lints;
mod many;
mod merging;
mod packs;
mod serializers;
mod sounds;

use gloaming_defs::{Diagnostic, Library, Sources};

const GAME: &str = r#"[
    Enemy(id: "bat", name: {"en": "Bat", "zh": "蝙蝠"}, hp: 8, speed: 100, tags: ["flier", "small"]),
    Enemy(id: "wolf", name: "Wolf", hp: 20, speed: 150),
    Weapon(id: "knife", damage: 15, cooldown: 1, max_level: 5, growth: (damage: 0.2, cooldown: 0.25, count: 0.5)),
    Character(id: "hero", hp: 100, carries: {"first": (id: "knife")}),
    Map(id: "field", size: (800, 600)),
    Mode(id: "classic", map: "field", character: "hero"),
    Mode(id: "long", like: "classic"),
]"#;
const NEEDS_GAME: &str = r#"needs: {"game": "*"}"#;

fn manifest(id: &str, more: &str) -> String {
    format!(r#"Mod(id: "{id}", name: "{id}", version: "1.0.0", {more})"#)
}

fn game() -> Sources {
    Sources::default().pack("game", "", GAME)
}

/// The game, and a pack `mod` that holds `definitions`.
fn modded(definitions: &str) -> Sources {
    game().pack("mod", NEEDS_GAME, &format!("[{definitions}]"))
}

trait Ask: Sized {
    fn pack(self, id: &str, more: &str, defs: &str) -> Self;
    /// Adds a file to the last pack.
    fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self;
    /// As JSON, from content that has no errors.
    fn value_in(&self, mode: Option<&str>, address: &str) -> String;
    fn diagnostics(&self) -> Vec<Diagnostic>;
    fn loaded(&self, mode: Option<&str>) -> Vec<String>;

    #[track_caller]
    fn value(&self, address: &str) -> String {
        self.value_in(None, address)
    }

    /// The one diagnostic, on one line.
    #[track_caller]
    fn complaint(&self) -> String {
        let found: Vec<_> = self.diagnostics().iter().map(Diagnostic::to_string).collect();
        assert_eq!(found.len(), 1, "{found:#?}");
        found[0].clone()
    }
}

impl Ask for Sources {
    fn pack(self, id: &str, more: &str, defs: &str) -> Self {
        self.with_pack([("mod.ron", &*manifest(id, more)), ("defs.ron", defs)])
    }

    fn file(mut self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.memory.last_mut().unwrap().push((path.into(), contents.as_ref().into()));
        self
    }

    #[track_caller]
    fn value_in(&self, mode: Option<&str>, address: &str) -> String {
        let (shown, found) = Library::open(self).show(mode, address);
        assert!(!found.has_errors(), "{found}");
        shown.unwrap().value.to_string()
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        Library::open(self).check(|_| Vec::new()).into_iter().collect()
    }

    fn loaded(&self, mode: Option<&str>) -> Vec<String> {
        Library::open(self).load(mode).content.packs.iter().map(|pack| pack.id.to_string()).collect()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
