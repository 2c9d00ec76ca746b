//! The real window, driven by xdotool and judged by its pixels: `cargo test --test window -- --ignored`.
//!
//! Each test waits for what it expects, so a slow machine only takes longer.

mod arena;
mod desktop;
#[cfg(unix)]
mod exits;
mod layouts;
mod light;
mod soak;
#[expect(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "../e2e/support.rs"]
mod support;
mod suspending;
mod typing;

use desktop::Desktop;
use std::{fs, thread, time::Duration};
use support::Sandbox;

const HERO: u32 = 0x5dade2;
const BAT: u32 = 0x8e44ad;
const AURA: u32 = 0xe74c3c;
/// The title in the hall, and that of any dialog.
const GOLD: u32 = 0xf6c453;

fn edit(desktop: &Desktop, file: &str, from: &str, to: &str) {
    let path = desktop.sandbox.path(&format!("root/content/night/{file}"));
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(from), "{file} has no `{from}`");
    fs::write(path, text.replacen(from, to, 1)).unwrap();
}

#[test]
#[ignore = "needs Xvfb"]
fn from_the_hall_into_classic_to_move_level_up_pause_and_retune_the_bat() {
    let mut desktop = Desktop::new();
    desktop.sandbox.copy_checkout();
    // One bat, harmless, tough and for now standing still. Walking to the right earns a level.
    edit(&desktop, "enemies.ron", "speed: 120", "speed: 0");
    let defs = r#"[
        Patch(id: "night:bat", hp: 1e9, damage: 0, look: (bob: 0, flash: None, hurt: None)),
        Patch(id: "night:classic_waves", waves: 0),
        Patch(id: "night:magic_knife", range: 0),
        Patch(id: "night:fire_aura", tags: ["weapon", "only"]),
        Patch(id: "night:hero", behaviours: {"gift": (script: "gift.luau")}),
        Patch(id: "night:classic", behaviours: {"levels": (params: (pool: "only"))}),
    ]"#;
    desktop.sandbox.pack("home/mods/stage", r#"needs: {"night": "*"}"#, defs);
    let gift = r#"return {
        start = function() world.spawn("night:bat", { at = vec(250, 220) }) end,
        think = function(self)
            if self.pos.x > 520 and self:get("level") == 1 then world.signal("xp", { to = self, amount = 50 }) end
        end,
    }"#;
    desktop.sandbox.write("home/mods/stage/gift.luau", gift);
    desktop.start(&[]);
    let sees = |colour| desktop.picture().find(colour);

    // Classic's button is under the vampire's collar, wherever other games put its card.
    desktop.until("the hall shows", || sees(0xd12f3f).is_some());
    let ((x, y), window) = (sees(0xd12f3f).unwrap(), desktop.xdotool("getactivewindow"));
    desktop.xdotool(&format!("mousemove --window {window} {x} {} click 1", y + 175));
    desktop.until("the hero stands in the middle", || sees(HERO).is_some_and(|(x, _)| x.abs_diff(640) < 10));

    desktop.xdotool("keydown d");
    desktop.until("walking right brings the cards", || sees(HERO).is_none_or(|(x, _)| x < 600) && sees(GOLD).is_some());
    desktop.xdotool("keyup d");
    desktop.until("the second card is taken", || {
        desktop.xdotool("key 2");
        sees(HERO).is_some_and(|(x, _)| x > 770)
    });
    desktop.until("the aura's ring passes under the hero", || {
        desktop.picture().part(680, 390, 220, 60).find(AURA).is_some()
    });

    let clock = || desktop.picture().part(560, 48, 160, 40);
    let a_second_passes = || {
        let before = clock();
        desktop.until("the clock moves", || clock() != before);
    };
    desktop.xdotool("key space");
    desktop.until("the pause menu has faded in", || sees(GOLD).is_some_and(|(x, _)| x > 500));
    let paused = clock();
    thread::sleep(Duration::from_secs(2));
    assert!(clock() == paused, "the clock ran during the pause");
    desktop.xdotool("key space");
    desktop.until("play resumes", || sees(HERO).is_some());

    let perch = sees(BAT).unwrap();
    a_second_passes();
    a_second_passes();
    let moved = |(x, y): (u32, u32)| x.abs_diff(perch.0) + y.abs_diff(perch.1);
    assert!(moved(sees(BAT).unwrap()) < 5, "the bat moved with no speed");
    edit(&desktop, "enemies.ron", "speed: 0", "speed: 60");
    desktop.until("the edit is reported", || desktop.stderr().contains("reloaded: night:bat.speed 0 -> 60"));
    desktop.until("the bat flies", || sees(BAT).is_some_and(|at| moved(at) > 40));
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_sound_device_it_says_so_once_then_goes_fullscreen_and_quits() {
    let mut desktop = Desktop::new();
    desktop.start(&[]);
    desktop.until("the hall shows", || desktop.picture().find(GOLD).is_some());
    desktop.xdotool("key F11");
    desktop.until("the title is in the middle of the whole screen", || {
        let picture = desktop.picture();
        let title = picture.part(0, 0, Desktop::SIZE.0, 160).find(GOLD);
        picture.0.dimensions() == Desktop::SIZE && title.is_some_and(|(x, _)| x.abs_diff(Desktop::SIZE.0 / 2) < 25)
    });
    desktop.xdotool("key Down Down Down Right Right Return");
    assert_eq!(desktop.exit_code(), Some(0));
    assert_eq!(desktop.stderr(), "there is no sound device, so the game is silent\n");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_opengl_it_says_so_in_one_sentence() {
    let desktop = Desktop::new();
    let mut command = desktop.command();
    // Mesa finds none of its drivers in an empty folder, and says so in lines of its own.
    let output = command.env("LIBGL_DRIVERS_PATH", desktop.sandbox.path("home")).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    let own = stderr.lines().filter(|line| !line.starts_with("libGL") && !line.starts_with("libEGL"));
    assert_eq!((output.status.code(), own.count()), (Some(1), 1), "{stderr}");
    assert!(stderr.contains("no OpenGL"), "{stderr}");
}

#[test]
fn with_no_display_it_says_so_in_one_sentence() {
    for args in [&[][..], &["play", "night:classic"]] {
        let stderr = Sandbox::new().run(args).exits(1).stderr;
        assert!(stderr.contains("no display") && stderr.lines().count() == 1, "{stderr}");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_slider_is_dragged_and_saved_and_only_that_number_changes() {
    const RAIL: u32 = 0x7c5cd6;
    const CHANGED: u32 = 0xf2c05a;
    let mut desktop = Desktop::new();
    desktop.sandbox.copy_checkout();
    let path = desktop.sandbox.path("root/content/night/enemies.ron");
    let before = fs::read_to_string(&path).unwrap();
    desktop.start(&["play", "night:classic", "--set", "night:hero.damage_taken=0"]);
    desktop.until("the match shows", || desktop.picture().find(HERO).is_some());
    let window = desktop.xdotool("getactivewindow");
    let point = |x: u32, y: u32| desktop.xdotool(&format!("mousemove --window {window} {x} {y} sleep 0.3"));
    // Below the tabs and the search box, which have the rails' colour too.
    let (left, top) = (870, 100);
    let rows = |from: u32| desktop.picture().part(left, top + from, 400, 300);

    desktop.xdotool("key F1");
    desktop.until("the panel lists its numbers", || rows(60).find(RAIL).is_some());
    point(1100, 50);
    desktop.xdotool("click 1 sleep 1 type night:bat.speed");
    desktop.until("one number is left", || rows(0).find(RAIL).is_some() && rows(60).find(RAIL).is_none());
    let (x, y) = rows(0).find(RAIL).unwrap();
    point(left + x + 20, top + y);
    desktop.xdotool("mousedown 1");
    point(left + x + 40, top + y);
    point(left + x + 70, top + y);
    desktop.xdotool("mouseup 1");
    desktop.until("the row shows that it differs", || {
        rows(0).0.pixels().any(|pixel| pixel.0 == CHANGED.to_be_bytes()[1..])
    });
    assert_eq!(fs::read_to_string(&path).unwrap(), before);

    desktop.until("the save reloads", || {
        desktop.xdotool("key ctrl+s sleep 0.5");
        desktop.stderr().contains("reloaded: night:bat.speed 120 -> ")
    });
    let saved =
        desktop.stderr().split("night:bat.speed 120 -> ").nth(1).unwrap().split([',', '\n']).next().unwrap().to_owned();
    assert!(saved.parse::<f32>().unwrap() > 200.0, "{saved}");
    assert_eq!(fs::read_to_string(&path).unwrap(), before.replacen("speed: 120", &format!("speed: {saved}"), 1));
}
