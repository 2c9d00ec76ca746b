//! Seeded random input at the real window, with the tuning panel, resizing, minimising and a fractional scale.

use crate::desktop::Desktop;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

const KEYS: [&str; 20] = [
    "w", "a", "s", "d", "q", "e", "r", "f", "1", "2", "Up", "Down", "Left", "Right", "Return", "space", "Escape",
    "Tab", "Shift_L", "F1",
];
/// The window manager holds the first to the window's least size, and the last is larger than the screen.
const SIZES: [(u32, u32); 4] = [(1, 1), (901, 563), (700, 780), (2600, 1500)];

#[test]
#[ignore = "needs Xvfb"]
fn random_input_resizing_and_minimising_break_nothing() {
    let rounds = std::env::var("GLOAMING_SOAK").map_or(40, |rounds| rounds.parse().unwrap());
    for (seed, (mode, scale)) in (0..).zip([("night:long", "1"), ("arena:hunt", "1.5")]) {
        let (mut desktop, mut random) = (Desktop::new(), Pcg32::seed_from_u64(seed));
        // The panel can save its edits.
        desktop.sandbox.copy_checkout();
        desktop.scale = scale;
        let mut window = None;
        for _ in 0..rounds {
            let id = window.get_or_insert_with(|| {
                desktop.start(&["play", mode]);
                desktop.xdotool("getactivewindow")
            });
            let (key, (width, height)) = (KEYS.choose(&mut random).unwrap(), SIZES.choose(&mut random).unwrap());
            let point =
                format!("mousemove --window {id} {} {}", random.random_range(0..480), random.random_range(0..360));
            let deed = match random.random_range(0..20) {
                0..8 => format!("key {key}"),
                8..11 => format!("keydown {key} sleep 0.2 keyup {key}"),
                11..16 => format!("{point} click {}", [1, 1, 1, 3, 4, 5].choose(&mut random).unwrap()),
                16..19 => format!("windowsize {id} {width} {height} windowmove {id} 0 0"),
                _ => format!("keydown {key} windowminimize {id} sleep 0.3 keyup {key} windowactivate {id} sleep 0.3"),
            };
            desktop.xdotool(&format!("{deed} sleep 0.1"));
            let stderr = desktop.stderr();
            assert!(!stderr.contains("panicked") && !stderr.contains("error"), "{mode}, after `{deed}`: {stderr}");
            // It may have found its way to Quit.
            if !desktop.is_running() {
                assert_eq!(desktop.exit_code(), Some(0), "{mode}, after `{deed}`: {}", desktop.stderr());
                window = None;
            }
        }
        if let Some(id) = window {
            desktop.xdotool(&format!("windowactivate --sync {id} key alt+F4"));
            assert_eq!(desktop.exit_code(), Some(0), "{mode}: {}", desktop.stderr());
        }
        assert!(!desktop.sandbox.path("home/crashes").exists());
    }
}
