//! Seeded random input from every device, in windows of any size, through both games.

use super::*;
use defs::{Button::*, ScreenDef};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use runtime::Touch;
use std::{collections::BTreeSet, fs};

const STARTS: [Option<&str>; 5] =
    [None, Some("night:classic"), Some("night:long"), Some("arena:lobby"), Some("arena:hunt")];
const SIZES: [(f32, f32); 8] = [
    (1280.0, 720.0),
    (0.0, 0.0),
    (1.0, 1.0),
    (37.0, 900.0),
    (480.0, 360.0),
    (3000.0, 40.0),
    (7680.0, 4320.0),
    (721.0, 1281.0),
];
#[rustfmt::skip]
const BUTTONS: [Button; 36] = [
    W, A, S, D, Q, E, R, T, F, C, X, B, M, Up, Down, Left, Right, Enter, Space, Escape, Tab, Shift, Digit1, Digit2,
    MouseLeft, MouseRight, PadSouth, PadEast, PadWest, PadNorth, PadDown, PadRight, PadStart, PadSelect, PadLeftBumper,
    PadRightTrigger,
];

/// Hurries each match through its rewards to its end, and saves the id of every screen that is ever open.
fn install_witness(sandbox: &Sandbox) {
    let modes = ["night:classic", "night:long", "arena:hunt"];
    let patches = modes.map(|mode| format!(r#"Patch(id: "{mode}", behaviours: {{"hurry": (script: "hurry.luau")}})"#));
    let defs = format!(r#"[Screen(id: "witness", script: "witness.luau", always: true), {}]"#, patches.join(", "));
    sandbox.pack("home/mods/soak", r#"optional: {"night": "*", "arena": "*"}"#, &defs);
    let advance_seek = r#"function it.start(self) self:after(1, "gifts") self:after(5, "fall") self:after(7, "cull") end
        function it.gifts()
            if content.has("night:long") then
                world.signal("xp", { to = world.seats[1].entity, amount = 60 })
                world.signal("chest")
            end
        end
        function it.fall() if world.seats[1].entity then world.seats[1].entity.hp = 0 end end
        function it.cull() for _, body in world.find({ tag = "survivor" }) do body.hp = 0 end end"#;
    sandbox.write("home/mods/soak/hurry.luau", script(advance_seek));
    let witness = r#"function it.draw()
        for _, screen in content.list({ kind = "Screen" }) do
            if not app.saved(screen.id) and app.is_open(screen.id) then app.save(screen.id, true) end
        end
    end"#;
    sandbox.write("home/mods/soak/witness.luau", script(witness));
    sandbox.write("home/saves/arena.ron", r#"(format: 1, data: {"coins": Number(900)})"#);
}

fn meddle(player: &mut Player, random: &mut Pcg32) {
    let anywhere = (vec2(random.random(), random.random()) * 1.2 - 0.1) * player.window;
    // What is on top was painted last.
    let words = player.app.words(0);
    let top = &words[words.len().saturating_sub(*[4, 12, 100].choose(random).unwrap())..];
    let target = top.choose(random).map_or(anywhere, |(_, area)| area.centre());
    let (button, finger) = (*BUTTONS.choose(random).unwrap(), random.random_range(0..3));
    let mut lean = || vec2(random.random(), random.random()) * 2.0 - 1.0;
    let sticks = Event::Sticks { left: lean(), right: lean() };
    let touch = *[Touch::Start, Touch::Move, Touch::End, Touch::Cancel].choose(random).unwrap();
    let events = match random.random_range(0..100) {
        0..25 => vec![Event::Pointer(target), Event::Down(MouseLeft), Event::Up(MouseLeft)],
        25..30 => vec![Event::Touch(finger, target, Touch::Start), Event::Touch(finger, target, Touch::End)],
        30..65 => vec![Event::Down(button), Event::Up(button)],
        65..70 => vec![Event::Down(button)],
        70..76 => vec![Event::Up(button)],
        76..84 => vec![Event::Touch(finger, anywhere, touch)],
        84..88 => vec![sticks],
        88..94 => vec![Event::Pointer(anywhere), Event::Wheel(random.random_range(-400.0..400.0))],
        94 => vec![Event::FocusLost],
        _ => {
            player.window = if random.random() { WINDOW } else { (*SIZES.choose(random).unwrap()).into() };
            Vec::new()
        }
    };
    events.into_iter().for_each(|event| player.app.event(event));
    player.frame(*[0.0, 0.004, DT, 0.1, 0.1, 5.0].choose(random).unwrap());
}

/// Returns the screens that were never opened, and how many there are in all.
fn soak(runs: u64, frames: u32) -> (BTreeSet<String>, usize) {
    let content = defs::Library::open(&Sources::bundled()).content(None).unwrap();
    let mut unseen: BTreeSet<_> = content.all::<ScreenDef>().map(|(id, _)| content[id].id.to_string()).collect();
    let screens = unseen.len();
    for (seed, start) in (0..runs).zip(STARTS.iter().cycle()) {
        let (sandbox, mut random) = (Sandbox::new(), Pcg32::seed_from_u64(seed));
        // Or an edit to the checkout during a long run would be reloaded.
        sandbox.copy_checkout();
        install_witness(&sandbox);
        if seed % 2 == 1 {
            sandbox.write(
                "home/saves/base.ron",
                r#"(format: 1, data: {"text_size": Number(1.5), "language": Text("zh")})"#,
            );
        }
        let mut player = Player::new(launch(&sandbox, *start, &[]));
        for frame in 0..frames {
            meddle(&mut player, &mut random);
            assert_eq!(player.log, [""; 0], "seed {seed}, frame {frame}");
            let sound = |quad: &Quad| quad.centre.iter().chain(&quad.half).all(|number| number.is_finite());
            assert!(player.quads.iter().all(sound), "seed {seed}, frame {frame}: {:?}", player.words());
        }
        drop(player);
        let seen = fs::read_to_string(sandbox.path("home/saves/soak.ron")).unwrap();
        unseen.retain(|id| !seen.contains(&format!("\"{id}\"")));
        if let Some(last) = runtime::replay::newest(&sandbox.path("home/replays")) {
            let verdict = runtime::Replay::open(&last).unwrap().verify().unwrap();
            assert!(verdict.is_ok(), "seed {seed}: {verdict:?}");
        }
    }
    (unseen, screens)
}

#[test]
fn random_input_breaks_nothing() {
    let (unseen, screens) = soak(5, 400);
    assert!(unseen.len() < screens / 2, "it never reached {unseen:?}");
}

#[test]
#[ignore = "takes minutes"]
fn much_random_input_reaches_every_screen_and_breaks_nothing() {
    assert_eq!(soak(40, 1500).0, BTreeSet::new());
}
