//! Fonts, translations, markup and text fields, as a modder writes them and a player meets them.

mod fields;
mod fonts;
mod pixel_font;
mod words;

use super::*;

/// Classic, with a mod's `defs` and its own layer in the HUD.
fn with_screen(sandbox: &Sandbox, defs: &str, screen: &str) -> Player {
    install(sandbox, &format!("{defs} {EXTRA_SCREEN}"), screen, "");
    let player = Player::in_classic(sandbox, &[]);
    assert_eq!(player.log, [""; 0]);
    player
}

/// Checks a pack of `defs`, and returns what is said of it.
fn check(sandbox: &Sandbox, defs: &str, code: i32) -> String {
    sandbox.pack("checked", "", &format!("[{defs}]"));
    sandbox.run(&["check", "checked"]).exits(code).stderr
}

impl Player {
    #[track_caller]
    fn width_of(&self, words: &str) -> f32 {
        let found = self.app.words(0).iter().rfind(|(text, _)| **text == *words);
        found.unwrap_or_else(|| panic!("no `{words}` among {:?}", self.words())).1.size.x
    }
}
