//! What the world is drawn as.

use super::*;

const HERO: u32 = 0x5dade2;
/// Window pixels to one of Classic's.
const ZOOM: f32 = 1.2;

#[test]
fn drawing_falls_between_ticks() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.send([Event::Down(Button::D)]);
    let places = [(); 8].map(|()| {
        player.frame(DT / 4.0);
        player.drawn_in(HERO)[0].centre[0]
    });
    assert!(places.windows(2).all(|pair| (pair[1] - pair[0] - 200.0 * ZOOM * DT / 4.0).abs() < 0.01), "{places:?}");
}

#[test]
fn the_aura_is_drawn_at_its_range_and_the_wolf_twice_as_long_as_it_is_tall() {
    let sandbox = Sandbox::new();
    let sets = [r#"night:hero.carries.weapon.id="fire_aura""#, "night:classic_waves.groups.wolves.first=1"];
    let mut player = Player::in_classic(&sandbox, &sets);
    player.play_until(|player| !player.drawn_in(0xe67e22).is_empty());
    assert_eq!(player.drawn_in(0xe67e22)[0].half.map(f32::abs), [16.0 * ZOOM, 8.0 * ZOOM]);
    let ring = player.quads.iter().find(|quad| quad.edge == [0xe7, 0x4c, 0x3c, 0xff]).unwrap();
    assert_eq!(ring.half, [60.0 * ZOOM; 2]);
}

#[test]
fn only_what_is_in_view_and_not_hidden_is_drawn_and_a_screen_can_move_the_camera() {
    let sandbox = Sandbox::new();
    let defs = r##"
        Mode(id: "wide", map: "plain", view: (800, 600), script: "rules.luau", screens: {"camera": "camera"}),
        Map(id: "plain", size: (4000, 600)),
        Screen(id: "camera", script: "screen.luau"),
        Prop(id: "near", team: "props", look: (fill: "#110000")),
        Prop(id: "far", look: (fill: "#220000")),"##;
    let rules = r#"function it.start(self)
        world.seats[1].entity = world.spawn("night:hero", { at = vec(100, 300) })
        world.spawn("near", { at = vec(300, 300) })
        world.spawn("near", { at = vec(400, 300) }).visibility = "allies"
        self:set("far", world.spawn("far", { at = vec(3000, 300) }))
    end"#;
    let screen = r#"function it.draw()
        local far = world.match:get("far")
        return { { world = far, text = "Here" }, { text = "Look", press = function() app.follow(far) end } }
    end"#;
    install(&sandbox, defs, screen, rules);
    let mut player = Player::new(launch(&sandbox, Some("test:wide"), &[]));
    assert_eq!([0x110000, 0x220000].map(|colour| player.drawn_in(colour).len()), [1, 0]);

    player.click("Look");
    player.wait(2.0);
    assert_eq!([0x110000, 0x220000].map(|colour| player.drawn_in(colour).len()), [0, 1]);
    assert!(player.place_of("Here").distance(WINDOW / 2.0) < 1.0);
}

#[test]
fn a_png_sprite_reaches_the_atlas() {
    let sandbox = Sandbox::new();
    install(
        &sandbox,
        r#"Sprite(id: "coat", file: "coat.png"), Patch(id: "night:hero", look: (sprite: "coat"))"#,
        "",
        "",
    );
    let pixel = [12, 34, 56, 255];
    image::RgbaImage::from_pixel(5, 3, image::Rgba(pixel)).save(sandbox.path("home/mods/test/coat.png")).unwrap();
    let mut player = Player::in_classic(&sandbox, &[]);
    let frame = player.app.frame(0.0, WINDOW);
    assert_eq!(frame.atlas.take_changes().unwrap().1.chunks(4).filter(|texel| *texel == pixel).count(), 15);
}

#[test]
fn faulty_sprites_and_sounds_are_refused_at_their_place() {
    for (def, message) in [
        (r##"Sprite(id: "s", palette: {'a': "#ffffff"}, rows: ["a.b"])"##, "`b` is not in the palette"),
        (r##"Sprite(id: "s", palette: {'a': "#ffffff"}, rows: ["aaa"], frames: 2)"##, "2 equal frames"),
        (r#"Sprite(id: "s")"#, "either `rows` or a `file`"),
        (r#"Sound(id: "s", notes: [(length: 0)])"#, "must be more than 0"),
        (r#"Action(id: "s", buttons: [Spcae])"#, "did you mean `Space`"),
    ] {
        let sandbox = Sandbox::new();
        install(&sandbox, def, "", "");
        let stderr = sandbox.run(&["check"]).exits(1).stderr;
        assert!(stderr.contains(message) && stderr.contains("defs.ron:1:"), "{stderr}");
    }
}

#[test]
fn a_tint_changes_one_entity_and_a_screen_knows_the_date() {
    let sandbox = Sandbox::new();
    let defs = r##"
        Mode(id: "it", map: "plain", script: "rules.luau", screens: {"date": "date"}),
        Map(id: "plain", size: (800, 600)),
        Screen(id: "date", script: "screen.luau"),
        Prop(id: "post", look: (fill: "#224466")),"##;
    let rules = r##"function it.start()
        world.spawn("post", { at = vec(300, 300) })
        local red = world.spawn("post", { at = vec(400, 300) })
        red.tint = "#FF8000"
        world.match:set("tint", red.tint)
    end"##;
    let screen = r#"function it.draw()
        return { { text = world.match:get("tint") }, { text = string.gsub(app.date, "%d", "0") .. tostring(os) } }
    end"#;
    install(&sandbox, defs, screen, rules);
    let player = Player::new(launch(&sandbox, Some("test:it"), &[]));
    assert_eq!([0x224466, 0x222200].map(|colour| player.drawn_in(colour).len()), [1, 1]);
    player.expect(&["#ff8000", "0000-00-00nil"]);
}

#[test]
fn a_throng_seen_from_far_off_is_one_dot_for_each_body_that_shows() {
    let drawn = |count: usize| {
        let sandbox = Sandbox::new();
        let defs = r##"
            Mode(id: "far", map: "plain", view: (9000, 9000), script: "rules.luau"),
            Map(id: "plain", size: (9000, 9000)),
            Enemy(id: "ant", radius: 8, look: (fill: "#110000", glow: "#220000")),"##;
        let rules = "function it.start() for at = 1, COUNT do
            local ant = world.spawn('ant', { at = vec(at % 80 + 1, at // 80 + 1) * 100 })
            if at <= 10 then ant.visibility = 'nobody' end
        end end";
        install(&sandbox, defs, "", &rules.replace("COUNT", &count.to_string()));
        let mut player = Player::new(launch(&sandbox, Some("test:far"), &[]));
        player.wait(0.1);
        [0x110000, 0x220000].map(|colour| player.drawn_in(colour).len())
    };
    assert_eq!([drawn(100), drawn(5000)], [[90, 90], [4990, 0]]);
}
