//! The pixels that come of Aseprite's files, of sheets with its JSON and of grids, and the errors that come of bad ones.

use super::{art::*, *};
use defs::{ImageCache, Library, SpriteDef};
use image::RgbaImage;
use rand::{RngExt, SeedableRng};
use serde_json::json;

const RED: Pixel = [255, 0, 0, 255];
const GREEN: Pixel = [0, 255, 0, 255];
const BLUE: Pixel = [0, 0, 255, 255];
const CLEAR: Pixel = [0; 4];

/// The pixels of the first `count` frames of `file`, as a screen draws them.
fn frames_of(file: &Aseprite, count: usize) -> Vec<Vec<Pixel>> {
    let sandbox = Sandbox::new();
    sandbox.write("home/mods/test/it.ase", file.bytes());
    let widgets: String =
        (1..=count).map(|frame| format!("{{ sprite = 'art', frame = {frame}, width = 9, height = 9 }},")).collect();
    Stage::install(
        &sandbox,
        r#"Sprite(id: "art", file: "it.ase")"#,
        &format!("function it.draw() return {{ {widgets} }} end"),
        "",
    );
    let mut stage = Stage::open(&sandbox);
    assert_eq!(stage.player.log, [""; 0]);
    stage.drawn().iter().take(count).map(|drawn| drawn.pixels.pixels().map(|pixel| pixel.0).collect()).collect()
}

#[test]
fn hidden_layers_hidden_groups_and_references_are_left_out() {
    let mut file = Aseprite::new(5, 1);
    // A colour profile changes nothing.
    file.chunk(0x2007, &[&[2, 0], &[0; 14], &[3, 0, 0, 0], b"ICC"]);
    file.layer(LAYER).layer(Layer { flags: 0, ..LAYER }).layer(Layer { flags: 65, ..LAYER });
    file.layer(Layer { flags: 0, kind: 1, ..LAYER }).layer(Layer { depth: 1, ..LAYER });
    file.layer(Layer { kind: 1, opacity: 0, ..LAYER }).layer(Layer { depth: 1, ..LAYER });
    for (x, layer) in (0..).zip([0, 1, 2, 4, 6]) {
        file.cel(layer, [x, 0], [1, 1], &RED);
    }
    assert_eq!(frames_of(&file, 1), [[RED, CLEAR, CLEAR, CLEAR, RED]]);
    // A group's opacity counts only in a file that says so.
    file.flags = 3;
    assert_eq!(frames_of(&file, 1), [[RED, CLEAR, CLEAR, CLEAR, CLEAR]]);
}

#[test]
fn cels_are_linked_cut_off_and_reordered() {
    let mut file = Aseprite::new(2, 1);
    file.layer(LAYER).layer(LAYER).cel(0, [-1, 0], [2, 1], &[RED, GREEN].concat());
    file.frame(100).linked_cel(0, [1, 0], 0);
    file.frame(100).linked_cel(0, [0, 0], 0).any_cel(1, [0, 0], -1, 0, &[&[1, 0, 1, 0], &BLUE]);
    assert_eq!(frames_of(&file, 3), [[GREEN, CLEAR], [CLEAR, RED], [RED, GREEN]]);
}

#[test]
fn grayscale_and_indexed_files_have_their_colours() {
    let mut grey = Aseprite::new(2, 1);
    grey.bits = 16;
    grey.layer(LAYER).cel(0, [0, 0], [2, 1], &[70, 255, 9, 0]);
    assert_eq!(frames_of(&grey, 1), [[[70, 70, 70, 255], CLEAR]]);

    // The first entry is clear on every layer but the background.
    let mut indexed = Aseprite::new(3, 1);
    indexed.bits = 8;
    indexed.palette(&[RED, GREEN]).layer(Layer { flags: 9, ..LAYER }).layer(LAYER);
    indexed.cel(0, [0, 0], [1, 1], &[0]).cel(1, [1, 0], [2, 1], &[0, 1]);
    indexed.frame(100).palette(&[RED, BLUE]).linked_cel(1, [1, 0], 0);
    assert_eq!(frames_of(&indexed, 2), [[RED, CLEAR, GREEN], [CLEAR, CLEAR, BLUE]]);
}

#[test]
fn a_tilemap_has_its_tiles_and_their_flips() {
    let mut file = Aseprite::new(10, 2);
    file.tileset(2, 2, &[CLEAR, CLEAR, CLEAR, CLEAR, RED, GREEN, BLUE, CLEAR].concat());
    file.layer(Layer { kind: 2, ..LAYER }).tilemap(0, &[0, 1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29]);
    let top = [CLEAR, CLEAR, RED, GREEN, GREEN, RED, BLUE, CLEAR, RED, BLUE];
    let bottom = [CLEAR, CLEAR, BLUE, CLEAR, CLEAR, BLUE, RED, GREEN, GREEN, CLEAR];
    assert_eq!(frames_of(&file, 1), [[top, bottom].concat()]);
}

#[test]
fn layers_are_blended_by_their_modes_and_opacity() {
    // Worked out from the formulas, for 200, 100, 0 under 100, 100, 255.
    let cases = [
        (0, 128, [150, 100, 128]),
        (1, 255, [78, 39, 0]),
        (2, 255, [222, 161, 255]),
        (4, 255, [100, 100, 0]),
        (10, 255, [100, 0, 255]),
        (15, 255, [197, 98, 0]),
        (16, 255, [255, 200, 255]),
        (17, 255, [100, 0, 0]),
    ];
    let mut file = Aseprite::new(cases.len() as u16, 1);
    file.layer(LAYER).cel(0, [0, 0], [cases.len() as u16, 1], &[200, 100, 0, 255].repeat(cases.len()));
    for (x, (blend, opacity, _)) in (0..).zip(cases) {
        file.layer(Layer { blend, opacity, ..LAYER }).cel(x + 1, [x as i16, 0], [1, 1], &[100, 100, 255, 255]);
    }
    assert_eq!(frames_of(&file, 1), [cases.map(|(.., [r, g, b])| [r, g, b, 255])]);
}

/// The frames that a prop goes through in 0.35 s, with the sprite of `fields`. Also where its first is drawn.
fn played(sandbox: &Sandbox, fields: &str, facing: &str) -> (Vec<i32>, [f32; 2]) {
    let defs = format!(r#"Sprite(id: "art", {fields}), Prop(id: "post", radius: 2, look: (sprite: "art"))"#);
    let rules = format!("function it.start() world.spawn('post', {{ at = vec(100, 100), facing = {facing} }}) end");
    Stage::install(sandbox, &defs, "", &rules);
    let mut stage = Stage::open(sandbox);
    assert_eq!(stage.player.log, [""; 0]);
    let centre = stage.figures()[0].quad.centre;
    (stage.watch(0.35), centre)
}

#[test]
fn a_sheet_is_read_with_its_json_as_a_hash_or_an_array() {
    let frame = |x: u32, duration: u32| {
        json!({ "frame": { "x": x, "y": 0, "w": 4, "h": 4 }, "rotated": false, "trimmed": true, "duration": duration,
            "spriteSourceSize": { "x": 10, "y": 20, "w": 4, "h": 4 }, "sourceSize": { "w": 32, "h": 32 } })
    };
    // The names are out of the order of the alphabet.
    let hash = json!({ "hero 9.ase": frame(0, 100), "hero 10.ase": frame(4, 50), "hero 11.ase": frame(8, 50) });
    let array = json!([frame(0, 100), frame(4, 50), frame(8, 50)]);
    for (frames, image) in [(hash, "../sheets/packed.png"), (array, r"C:\Users\Artist\hero.png")] {
        let sandbox = Sandbox::new();
        let sheet = png(&RgbaImage::from_fn(12, 4, |x, _| shade(x as u8 / 4 + 1).into()));
        sandbox.write(
            if image.starts_with("..") { "home/mods/test/sheets/packed.png" } else { "home/mods/test/art/hero.png" },
            sheet,
        );
        let tag = json!({ "name": "Idle", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "2" });
        let key = json!({ "frame": 0, "bounds": { "x": 2, "y": 2, "w": 9, "h": 9 }, "pivot": { "x": 1, "y": 2 } });
        let meta = json!({ "image": image, "frameTags": [tag], "slices": [{ "name": "Feet", "keys": [key] }] });
        sandbox.write("home/mods/test/art/data.json", format!("\u{feff}{}", json!({ "frames": frames, "meta": meta })));
        assert_eq!(played(&sandbox, r#"file: "art/data.json""#, "nil"), (vec![3, 2, 1, 2, 3], [109.0, 118.0]));
    }
}

#[test]
fn a_grid_has_clips_by_row_and_facing_without_its_empty_ends() {
    let sandbox = Sandbox::new();
    // Three columns and two rows of 4 × 4, a pixel apart. The last frame is empty.
    let number = |x: u32, y: u32| (x % 5 < 4 && y % 5 < 4).then_some((y / 5 * 3 + x / 5 + 1) as u8);
    let grid = RgbaImage::from_fn(14, 9, |x, y| number(x, y).filter(|&number| number < 6).map_or(CLEAR, shade).into());
    sandbox.write("home/mods/test/grid.png", png(&grid));
    let cut = r#"file: "grid.png", frame_size: (4, 4), spacing: 1"#;
    let by_row = format!(r#"{cut}, rate: 10, clips: {{"idle": (row: 1, facings: [Down, Right])}}"#);
    assert_eq!(played(&sandbox, &by_row, "vec(0, 1)").0, [1, 2, 3, 1]);
    assert_eq!(played(&sandbox, &by_row, "vec(-1, 0)").0, [-4, -5, -4, -5]);
    assert_eq!(played(&sandbox, &format!("{cut}, rate: 16"), "nil").0, [1, 2, 3, 4, 5, 1]);
}

/// The first error of `check` for a pack of `defs` with one file.
fn refusal(defs: &str, name: &str, bytes: &[u8]) -> String {
    let sandbox = Sandbox::new();
    sandbox.pack("root/content/art", "", &format!("[{defs}]"));
    sandbox.write("root/scripts/README.md", "");
    sandbox.write("root/content/art/sheet.png", png(&RgbaImage::new(8, 8)));
    sandbox.write(&format!("root/content/art/{name}"), bytes);
    let stderr = sandbox.run(&["check"]).exits(1).stderr;
    assert!(stderr.contains("defs.ron:1:"), "{stderr}");
    stderr
}

#[test]
fn a_damaged_or_oversized_file_is_refused_by_name() {
    let whole = Aseprite::figure(3).bytes();
    let with_cel = |size, pixels: &[u8]| Aseprite::new(8, 8).layer(LAYER).cel(0, [0, 0], size, pixels).bytes();
    let mut many_frames = whole.clone();
    many_frames[6..8].fill(0xff);
    let mut many_layers = Aseprite::new(8, 8);
    for layer in 0..7 {
        many_layers.layer(LAYER).cel(layer, [0, 0], [4000, 4000], &[]);
    }
    let sheet =
        |x| json!({ "frames": [{ "frame": { "x": x, "y": 0, "w": 4, "h": 4 } }], "meta": { "image": "sheet.png" } });
    let cases: [(&str, &[u8], &str); _] = [
        ("a.aseprite", &[], "not an Aseprite file"),
        ("a.aseprite", &png(&RgbaImage::new(8, 8)), "it holds PNG"),
        ("a.aseprite", &whole[..whole.len() - 9], "in frame 3, it is cut short"),
        ("a.aseprite", &Aseprite::new(5000, 8).bytes(), "limit of 4096 × 4096"),
        ("a.aseprite", &many_frames, "limit of 20000 frames"),
        ("a.aseprite", &with_cel([60_000, 60_000], &[]), "limit of 500 million pixels"),
        ("a.aseprite", &many_layers.bytes(), "limit of 100 million pixels"),
        ("a.aseprite", &with_cel([1, 1], &vec![0; 1 << 24]), "not of the size that it states"),
        ("a.aseprite", &Aseprite::new(8, 8).layer(LAYER).linked_cel(0, [0, 0], 0).bytes(), "linked to none"),
        ("a.json", b"{\"frames\": [", "line 1 column 12"),
        ("a.json", b"{\"frames\": [{}]}", "in frame 1, missing field `frame`"),
        ("a.json", &sheet(5).to_string().into_bytes(), "frame 1 is outside `art/sheet.png`"),
    ];
    for (name, bytes, message) in cases {
        let stderr = refusal(&format!(r#"Sprite(id: "a", file: "{name}")"#), name, bytes);
        assert!(stderr.contains(&format!("`art/{name}`")) && stderr.contains(message), "{message}: {stderr}");
    }
}

#[test]
fn faulty_clips_are_refused_with_a_suggestion() {
    let file = Aseprite::figure(2).tags(&[("Walk Left", 1, 1), ("Open", 2, 2)]).bytes();
    let sprite = |fields| format!(r#"Sprite(id: "a", file: "a.ase", {fields})"#);
    let grid = |fields| format!(r#"Sprite(id: "a", file: "sheet.png", {fields})"#);
    for (defs, message) in [
        (sprite(r#"clip: "opne""#), "`art:a` has no clip `opne`: did you mean `open`?"),
        (sprite(r#"clips: {"wlak": (play: Once)}"#), "has no tag `wlak`: did you mean `walk`?"),
        (sprite(r#"clips: {"cast": (tag: "zzzzzz")}"#), "it has open, walk, walk_left"),
        (sprite(r#"clips: {"open": (durations: [1, 2])}"#), "needs as many `durations`"),
        (sprite(r#"clips: {"shut": (frames: [3])}"#), "are 1 to 2"),
        (sprite("") + r#", Prop(id: "door", look: (sprite: "a", clip: "opn"))"#, "did you mean `open`?"),
        (sprite("") + r#", Effect(id: "puff", animation: (sprite: "a", clip: "walks"))"#, "did you mean `walk`?"),
        (grid("frame_size: (9, 4)"), "no frame of 9 × 4"),
        (grid(r#"frame_size: (4, 4), clips: {"walk": (row: 2, facings: [Up, Down])}"#), "there is no row 3"),
    ] {
        let stderr = refusal(&defs, "a.ase", &file);
        assert!(stderr.contains(message), "{message}: {stderr}");
    }
}

#[test]
fn the_player_is_told_of_damage_that_only_drawing_finds() {
    let sandbox = Sandbox::new();
    sandbox.write("home/mods/test/a.ase", Aseprite::new(8, 8).layer(LAYER).cel(0, [0, 0], [2, 2], &RED).bytes());
    let screen = "function it.draw() return { sprite = 'a', width = 9, height = 9 } end";
    Stage::install(&sandbox, r#"Sprite(id: "a", file: "a.ase")"#, screen, "");
    let log = Stage::open(&sandbox).player.log;
    assert!(log[0].contains("`test/a.ase` can't be drawn: in frame 1, it is damaged"), "{log:?}");
}

#[test]
fn no_change_to_a_file_makes_loading_or_drawing_it_panic() {
    let mut file = Aseprite::new(6, 4);
    file.flags = 3;
    file.palette(&[RED, BLUE]).tileset(2, 2, &RED.repeat(8)).layer(Layer { kind: 1, ..LAYER });
    file.layer(Layer { kind: 2, depth: 1, ..LAYER }).layer(Layer { blend: 12, ..LAYER }).slice([1, 1], [2, 2]);
    file.tags(&[("idle up", 1, 2)]).tilemap(1, &[1, 0]).cel(2, [1, 1], [2, 2], &GREEN.repeat(4));
    let whole = file.frame(50).linked_cel(2, [0, 0], 0).bytes();

    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut drawn = 0;
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        for _ in 0..3 {
            bytes[random.random_range(0..whole.len())] = [0, 1, 255, random.random()][random.random_range(0..4)];
        }
        let files = [
            ("packs/art/mod.ron", &br#"(id: "art", name: "Art", version: "1.0.0")"#[..]),
            ("packs/art/defs.ron", br#"[Sprite(id: "a", file: "a.ase")]"#),
            ("packs/art/a.ase", &bytes),
        ];
        let root = Root::BuiltIn(files.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect());
        let content = Library::open(&Sources { root, ..Sources::default() }).load(None).content;
        for (_, sprite) in content.all::<SpriteDef>() {
            drawn += (0..2).filter(|&frame| sprite.picture(frame, &mut ImageCache::default()).is_ok()).count();
        }
    }
    assert!((500..5500).contains(&drawn), "{drawn}");
}
