//! Keyboards other than the US one. Keys are pressed by X's numbers for their places.

use crate::desktop::Desktop;
use std::fs;

// The places that these keys have on a US keyboard.
const W: u32 = 25;
const Y: u32 = 29;
const Z: u32 = 52;
const S: u32 = 39;
const SHIFT: u32 = 50;
const CAPS_LOCK: u32 = 66;

/// Starts the game on a screen that prints what it would call some keys, and each button that goes down.
fn start_on_a_screen_of_names(desktop: &mut Desktop) {
    let screen = r#"local controls = require("@scripts/ui/controls")
    return { draw = function(self)
        local names = `{controls.walking()} {controls.name("Y")}{controls.name("BracketLeft")}{controls.name("Digit1")}`
        if names ~= self.state.names then print(`names {names}`) end
        self.state.names = names
        return { capture = function(button) print(`pressed {button}`) end }
    end }"#;
    desktop.sandbox.pack(
        "home/mods/keys",
        "",
        r#"[Screen(id: "names", script: "names.luau", home: true, modal: true)]"#,
    );
    desktop.sandbox.write("home/mods/keys/names.luau", screen);
    desktop.start(&[]);
}

#[track_caller]
fn await_line(desktop: &Desktop, line: &str) {
    let is_the_screens = |line: &&str| line.contains("names ") || line.contains("pressed ");
    desktop.until(line, || desktop.stderr().lines().rfind(is_the_screens).is_some_and(|last| last.ends_with(line)));
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_are_bound_by_place_and_named_by_the_layout_in_use() {
    let mut desktop = Desktop::new();
    desktop.set_layout("fr");
    start_on_a_screen_of_names(&mut desktop);
    await_line(&desktop, "names ZQSD Y^1");
    assert!(!desktop.stderr().contains("WASD"), "the first frame had the wrong names");
    desktop.xdotool(&format!("key {W}"));
    await_line(&desktop, "pressed W");

    for (layout, names) in [
        ("de", "WASD ZÜ1"),
        ("us -variant dvorak", ",AOE F/1"),
        ("ru", "WASD Y[1"),
        ("ru,fr", "ZQSD Y^1"),
        ("de,fr -option grp:caps_switch", "WASD ZÜ1"),
    ] {
        desktop.set_layout(layout);
        await_line(&desktop, &format!("names {names}"));
    }
    desktop.xdotool(&format!("keydown {CAPS_LOCK}"));
    await_line(&desktop, "names ZQSD Y^1");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_key_that_the_player_has_made_into_escape_is_escape_and_the_systems_shortcuts_are_not_the_games() {
    let mut desktop = Desktop::new();
    desktop.set_layout("us -option caps:escape");
    start_on_a_screen_of_names(&mut desktop);
    await_line(&desktop, "names WASD Y[1");
    desktop.xdotool(&format!("key super+m key {CAPS_LOCK}"));
    await_line(&desktop, "pressed Escape");
    assert!(!desktop.stderr().contains("pressed M"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_panels_shortcuts_go_by_the_letter_on_the_key() {
    const RAIL: u32 = 0x7c5cd6;
    const CHANGED: [u8; 3] = [0xf2, 0xc0, 0x5a];
    let mut desktop = Desktop::new();
    desktop.sandbox.pack("home/mods/keys", "", r#"[Prop(id: "qqq", radius: 10)]"#);
    desktop.start(&[]);
    let window = desktop.xdotool("getactivewindow");
    let point = |x: u32, y: u32| desktop.xdotool(&format!("mousemove --window {window} {x} {y} sleep 0.3"));
    let rows = |from: u32| desktop.picture().part(870, 100 + from, 400, 300);
    let is_changed = || rows(0).0.pixels().any(|pixel| pixel.0 == CHANGED);
    desktop.xdotool("key F1");
    desktop.until("the panel lists its numbers", || rows(60).find(RAIL).is_some());
    point(1100, 50);
    desktop.xdotool("click 1 sleep 1 type qqq");
    desktop.until("one number is left", || rows(0).find(RAIL).is_some() && rows(60).find(RAIL).is_none());
    let (x, y) = rows(0).find(RAIL).unwrap();
    point(870 + x + 70, 100 + y);
    desktop.xdotool("mousedown 1 sleep 0.5 mouseup 1");
    desktop.until("the number is changed", is_changed);

    for (layout, undo, redo) in [
        ("de", format!("ctrl+{Y}"), format!("ctrl+{Z}")),
        ("fr", format!("ctrl+{W}"), format!("ctrl+shift+{W}")),
        ("ru", format!("ctrl+{Z}"), format!("ctrl+{Y}")),
    ] {
        desktop.set_layout(layout);
        desktop.until(&format!("it undoes on {layout}"), || {
            desktop.xdotool(&format!("key {undo}")).is_empty() && !is_changed()
        });
        desktop.until(&format!("it redoes on {layout}"), || {
            desktop.xdotool(&format!("key {redo}")).is_empty() && is_changed()
        });
    }
    desktop.until("it saves on a Russian keyboard", || {
        desktop.xdotool(&format!("key ctrl+{S}"));
        !fs::read_to_string(desktop.sandbox.path("home/mods/keys/defs.ron")).unwrap().contains("radius: 10)")
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_key_that_is_down_as_the_focus_comes_was_not_meant_for_the_game() {
    let mut desktop = Desktop::new();
    start_on_a_screen_of_names(&mut desktop);
    await_line(&desktop, "names WASD Y[1");
    let window = desktop.xdotool("getactivewindow");
    desktop.xdotool(&format!("windowminimize {window}"));
    desktop.until("the window loses the focus", || desktop.xdotool("getwindowfocus -f") != window);
    desktop.xdotool(&format!("keydown {SHIFT}"));
    desktop.xdotool(&format!("windowactivate --sync {window}"));
    desktop.until("the window has the keyboard again", || {
        desktop.xdotool(&format!("key {S}"));
        desktop.stderr().contains("pressed S\n")
    });
    assert!(!desktop.stderr().contains("pressed Shift"), "{}", desktop.stderr());
}
