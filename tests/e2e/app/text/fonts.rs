use super::{pixel_font::pixel_font, *};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const FONT: &str = r#"Font(id: "own", file: "own.ttf"),"#;
const FONT_FILE: &str = "home/mods/test/own.ttf";

/// The width and height of the picture that `quad` shows.
fn texels(quad: &Quad) -> [f32; 2] {
    [quad.detail[2] - quad.detail[0], quad.detail[3] - quad.detail[1]]
}

#[test]
fn a_widget_passes_its_font_down_and_a_saved_file_changes_it() {
    let sandbox = Sandbox::new();
    sandbox.write(FONT_FILE, dejavu::sans_mono::regular());
    let screen = r#"function it.draw() return {
        { text = "ii" }, { font = "own", { text = "iii" }, { text = "mmm" }, { font = "base:unifont", text = "iiii" } },
    } end"#;
    let mut player = with_screen(&sandbox, FONT, screen);
    assert_eq!(player.width_of("iii"), player.width_of("mmm"));
    assert!(player.width_of("ii") < player.width_of("iii") / 2.0);
    assert_eq!(player.width_of("iiii"), 32.0);

    sandbox.write(FONT_FILE, dejavu::serif::regular());
    player.await_edit(|player| player.width_of("iii") < player.width_of("mmm") / 2.0);
}

#[test]
fn a_mode_gives_its_font_to_screens_and_floating_text_and_a_screen_has_the_last_word() {
    let sandbox = Sandbox::new();
    sandbox.write(FONT_FILE, pixel_font());
    let defs = r##"Patch(id: "night:classic", font: "own", screens: {"other": "other"}),
        Screen(id: "other", script: "screen.luau", font: "base:unifont", params: (words: "AAA")),
        Effect(id: "shout", text: (words: "A", colour: "#abcdef", life: 9)),"##;
    let screen = r#"function it.draw(self) return { size = 32, { size = 32, text = self.params.words or "A A" } } end"#;
    let rules = "function it.think() if world.tick == 1 then world.show('shout', {}) end end";
    install(&sandbox, &format!("{FONT} {defs} {EXTRA_SCREEN}, {RULES_OF_CLASSIC}"), screen, rules);
    let mut player = Player::in_classic(&sandbox, &[]);
    player.wait(0.1);
    let letters = |colour: [u8; 3]| player.quads.iter().filter(move |quad| quad.fill[..3] == colour).map(texels);
    assert_eq!(letters([0xff; 3]).filter(|&size| size == [3.0, 3.0]).count(), 2);
    assert_eq!(letters([0xab, 0xcd, 0xef]).collect::<Vec<_>>(), [[4.0, 3.0]], "bold is a pixel wider");
}

#[test]
fn a_pixel_font_from_a_zip_keeps_its_pixels_and_unifont_has_what_it_lacks() {
    let sandbox = Sandbox::new();
    let screen =
        script(r##"function it.draw() return { { font = "own", size = 32, colour = "#abcdef", text = "Ab夜" } } end"##);
    let manifest = crate::support::manifest("test", r#"needs: {"night": "*"}"#);
    let files = [
        ("mod.ron", manifest.into_bytes()),
        ("defs.ron", format!("[{FONT} {EXTRA_SCREEN}]").into_bytes()),
        ("screen.luau", screen.into_bytes()),
        ("own.ttf", pixel_font()),
    ];
    sandbox.zip("home/mods/test.zip", files);
    let player = Player::in_classic(&sandbox, &[]);
    let letters = player.drawn_in(0xabcdef);
    assert_eq!(letters.iter().map(texels).collect::<Vec<_>>(), [[3.0, 3.0], [8.0, 16.0], [16.0, 16.0]]);
    assert_eq!(letters[0].half, [6.0, 6.0]);
    assert_eq!(player.width_of("Ab夜"), 16.0 + 16.0 + 32.0);
}

#[test]
fn a_file_that_is_no_sound_font_is_refused_by_name() {
    let serif = dejavu::serif::regular();
    let mut bad_glyph = pixel_font();
    let contours = bad_glyph.windows(6).position(|bytes| bytes == [0, 3, 0, 7, 0, 11]).unwrap();
    bad_glyph[contours + 4] = 0x7f;
    for (bytes, message) in [
        (Vec::new(), "is not a TTF or OTF font"),
        (serif[..serif.len() / 2].to_vec(), "the file is cut short"),
        (b"wOF2\0\x01\0\0 and the rest".to_vec(), "holds WOFF"),
        (bad_glyph, "its glyph 1 can't be drawn"),
        ([serif, &vec![0; 64 << 20]].concat(), "the limit of 64 MiB"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("checked/own.ttf", bytes);
        let said = check(&sandbox, FONT, 1);
        assert!(said.contains("`checked/own.ttf`") && said.contains(message), "{said}");
    }

    let sandbox = Sandbox::new();
    sandbox.write("checked/own.ttf", serif);
    assert_eq!(check(&sandbox, FONT, 0), "");
    assert!(check(&sandbox, r#"Sound(id: "noise", file: "own.ttf")"#, 1).contains("must be a sound"));
}

#[test]
fn a_font_that_is_damaged_within_its_tables_is_drawn_or_refused() {
    let screen = r#"function it.draw()
        local page = { font = "own" }
        for index, size in { 12, 40, 90 } do
            page[index] = { size = size, bold = index == 2, text = "A fjord's office, é q\u{301} 0123 Жук بلا שלום" }
        end
        return page
    end"#;
    let mut random = Pcg32::seed_from_u64(1);
    let mut drawn = 0;
    for round in 0..6 {
        let mut bytes = if round % 2 == 0 { dejavu::sans::regular().to_vec() } else { pixel_font() };
        let directory = 12 + 16 * usize::from(bytes[5]);
        for _ in 0..bytes.len().isqrt() / 8 * (1 + round % 5) {
            let at = random.random_range(directory..bytes.len());
            bytes[at] = random.random();
        }
        let sandbox = Sandbox::new();
        sandbox.write(FONT_FILE, bytes);
        install(&sandbox, &format!("{FONT} {EXTRA_SCREEN}"), screen, "");
        let player = Player::in_classic(&sandbox, &[]);
        assert!(player.sees("fjord") || player.sees("test/own.ttf"), "{:?}", player.words());
        drawn += usize::from(player.sees("fjord"));
    }
    assert!(drawn > 0);
}

#[test]
fn a_pack_that_declared_a_kind_called_font_keeps_it() {
    let defs = r#"Kind(id: "font", kind: "Font", fields: (water: Number)), Font(id: "holy", water: 1)"#;
    assert_eq!(check(&Sandbox::new(), defs, 0), "");
}

#[test]
fn a_pack_keeps_its_stats_whose_names_a_mode_now_has_as_fields() {
    let sandbox = Sandbox::new();
    let defs = r##"[
        Stat(id: "font"), Stat(id: "ambient", default: 2), Stat(id: "fog_of_war"),
        Enemy(id: "priest", font: 3),
        Mode(id: "old", like: "night:classic", font: 4, ambient: Times(3), fog_of_war: 1),
        Mode(id: "new", like: "night:classic", font: "base:unifont", ambient: "#102030", fog_of_war: true),
    ]"##;
    sandbox.pack("holy", r#"needs: {"base": "*", "night": "*"}"#, defs);
    let tests = r#"
        test.case("a number is the stat", { mode = "old" }, function()
            test.equal(world.spawn("priest", { at = vec(9, 9) }).font, 3)
            test.equal({ world.match.font, world.match.ambient, world.match.fog_of_war }, { 4, 6, 1 })
        end)
        test.case("all else is the field", { mode = "new" }, function()
            test.equal({ world.match.def.font, world.match.font, world.match.ambient }, { "base:unifont", 0, 2 })
        end)"#;
    sandbox.write("holy/stats.test.luau", tests);
    sandbox.run(&["check", "holy"]).exits(0);
    sandbox.run(&["test", "holy"]).exits(0);
}
