//! Light, darkness and stamps, as they come out of the renderer.

use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb"]
fn light_multiplies_the_world_and_darkness_covers_what_a_wall_hides() {
    let mut desktop = Desktop::new();
    let defs = r##"[
        Mode(id: "it", map: "yard", view: (640, 360), script: "rules.luau", ambient: "#80ffff", darkness: "#0000ff"),
        Map(id: "yard", size: (640, 360), ground: "#804000", legend: {'#': (opaque: true)}, rows: [
            "          #", "          #", "          #", "          #", "          #",
            "          #", "          #", "          #", "          #",
        ]),
        Sprite(id: "flag_art", palette: {'a': "#c00000", 'b': "#00c000"}, rows: ["ab.", "ab.", "ab."]),
        Prop(id: "flag", radius: 6, look: (sprite: "flag_art")),
        Character(id: "eye", radius: 1, look: (light: (colour: "#00ff00", radius: 60, intensity: 16))),
    ]"##;
    let rules = r#"return { start = function()
        world.seats[1].entity = world.spawn("eye", { at = vec(300, 280) })
        for count = 0, 99 do
            world.spawn("flag", { at = vec(100 + count % 10 * 15.1, 20 + count // 10 * 15.1) })
        end
    end }"#;
    desktop.sandbox.pack("home/mods/lit", r#"needs: {"base": "*"}"#, defs);
    desktop.sandbox.write("home/mods/lit/rules.luau", rules);
    desktop.start(&["play", "lit:it"]);

    let is_near = |x, y, colour: [u8; 3]| {
        let pixel = desktop.picture().0.get_pixel(x, y).0;
        pixel.iter().zip(colour).all(|(found, wanted)| found.abs_diff(wanted) <= 2)
    };
    desktop.until("the ambient light halves the ground's red", || is_near(700, 100, [0x40, 0x40, 0]));
    desktop.until("the light doubles its green", || is_near(620, 560, [0x40, 0x80, 0]));
    desktop.until("the darkness is behind the wall", || is_near(1000, 400, [0, 0, 0xff]));
    // The last flag is one of a crowd, and its middle is at (471.8, 311.8).
    for (x, colour) in [(464, [0x60, 0, 0]), (472, [0, 0xc0, 0]), (480, [0x40, 0x40, 0])] {
        desktop.until("each stripe of a flag is in its place", || is_near(x, 312, colour));
    }
}
