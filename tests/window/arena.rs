//! Forsaken Arena, from the hall to a purchase that outlasts the program.

use crate::desktop::Desktop;
use std::fs;

/// The logo, and the Killer's tendrils on the hall's card.
const LOGO: u32 = 0xff5a5a;
const PARASITE: u32 = 0xa52a2a;
const CARPET: u32 = 0x2c0a50;
const STAMINA: u32 = 0x8fe3ff;
/// Behind SURVIVORS WIN.
const NAVY: u32 = 0x00008b;
const OWNED: u32 = 0x3ddc6a;
const COURIER: u32 = 0x2f55e0;
const CHIEF: u32 = 0xffd83d;

impl Desktop {
    fn saved(&self) -> String {
        fs::read_to_string(self.sandbox.path("home/saves/arena.ron")).unwrap_or_default()
    }

    #[track_caller]
    fn until_coins(&self, coins: u32) {
        let entry = format!(r#""coins": Number({coins}.0)"#);
        self.until(&format!("{coins} coins are saved"), || self.saved().contains(&entry));
    }

    /// Whether the HUD is up, with a portrait of this colour.
    fn plays(&self, colour: u32) -> bool {
        let picture = self.picture();
        picture.part(180, 60, 180, 40).find(STAMINA).is_some() && picture.part(115, 15, 65, 65).find(colour).is_some()
    }

    fn until_lobby(&self) {
        self.until("the lobby shows", || {
            let picture = self.picture();
            picture.find(CARPET).is_some() && picture.find(NAVY).is_none()
        });
    }

    fn enter_lobby(&mut self) {
        self.start(&[]);
        self.until("the hall shows", || self.picture().find(PARASITE).is_some());
        self.xdotool("key Return");
        self.until("the title shows", || self.picture().part(400, 60, 480, 260).find(LOGO).is_some());
        self.xdotool("key Return");
        self.until_lobby();
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn from_the_title_through_matches_to_buying_chief_who_is_still_owned_after_a_restart() {
    let mut desktop = Desktop::new();
    // Too short for the Killer to reach anyone. Each match pays the usual 35 for finishing and 15 for the win.
    // The HUD must keep its colours even if the player happens to start under it.
    let brief = r#"[
        Patch(id: "arena:hunt", behaviours: {"clock": (params: (start: 3))}),
        Patch(id: "arena:hud", params: (shy: 1)),
    ]"#;
    desktop.sandbox.pack("home/mods/brief", r#"needs: {"arena": "*"}"#, brief);
    desktop.enter_lobby();

    for (key, coins) in [("Return", 50), ("r", 100), ("r", 150)] {
        desktop.xdotool(&format!("key {key}"));
        desktop.until("Courier is in a match", || desktop.plays(COURIER));
        desktop.until("the survivors win", || desktop.picture().part(340, 80, 600, 160).find(NAVY).is_some());
        desktop.until_coins(coins);
    }
    desktop.xdotool("key Return");
    desktop.until_lobby();

    // The shop opens with the focus on his Buy.
    desktop.xdotool("key q");
    desktop.until("the shop opens", || desktop.picture().find(OWNED).is_some());
    desktop.xdotool("key Return");
    desktop.until_coins(30);
    assert!(desktop.saved().contains("arena:chief"), "{}", desktop.saved());

    desktop.kill();
    desktop.enter_lobby();
    desktop.xdotool("key e");
    desktop.until("the inventory opens", || desktop.picture().part(860, 150, 60, 460).find(CHIEF).is_some());
    // He is the third survivor.
    desktop.xdotool("key Down Down Down Return e Return");
    desktop.until("Chief is in a match", || desktop.plays(CHIEF));
    assert_eq!(desktop.stderr(), "there is no sound device, so the game is silent\n");
}
