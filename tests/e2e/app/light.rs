//! Depth, light, darkness, outlines, lasting lines and the map widget.

use super::*;
use view::QuadKind;

/// Two rooms with a wall between them at x = 400. The view is the whole map, at two window pixels to one of its own.
const ROOMS: &str = r##"
    Map(id: "rooms", ground: "#808080", legend: {'#': (solid: true, opaque: true)}, rows: [
        "          #     ", "          #     ", "          #     ",
        "          #     ", "          #     ", "          #     ",
        "          #     ", "          #     ", "          #     ",
    ]),
    Screen(id: "hud", script: "screen.luau"),
    Character(id: "hero", radius: 8, speed: 0, sight: 1000, look: (fill: "#000011")),
"##;
/// The level of a light map that changes nothing.
const NEUTRAL: u8 = 128;

/// Starts a match in the rooms, in a mode with the further fields `mode`. `start` can use `hero`, who is at (100, 180).
fn play(sandbox: &Sandbox, mode: &str, defs: &str, start: &str, widget: &str) -> Player {
    let mode = format!(
        r#"Mode(id: "it", map: "rooms", view: (640, 360), script: "rules.luau", screens: {{"hud": "hud"}}, {mode}),"#
    );
    let hero = "local hero = world.spawn('hero', { at = vec(100, 180), team = 'us' }) world.seats[1].entity = hero";
    let rules = format!("function it.start(self) {hero} {start} end");
    install(sandbox, &[&mode, ROOMS, defs].concat(), &format!("function it.draw() return {widget} end"), &rules);
    let mut player = Player::new(launch(sandbox, Some("test:it"), &[]));
    player.wait(0.2);
    player
}

impl Player {
    /// The red level of the light at a point of the rooms.
    fn light_at(&mut self, x: f32, y: f32) -> u8 {
        let [light, _] = self.app.frame(0.0, WINDOW).list.light_maps();
        light.map_or(NEUTRAL, |map| map.at(vec2(x, y) * 2.0)[0])
    }

    fn darkness_at(&mut self, x: f32, y: f32) -> u8 {
        let [_, darkness] = self.app.frame(0.0, WINDOW).list.light_maps();
        darkness.unwrap().at(vec2(x, y) * 2.0)[3]
    }

    /// Those of `colours` that were drawn, from back to front.
    fn layering(&self, colours: &[u32]) -> Vec<u32> {
        let drawn = self.quads.iter().map(|quad| u32::from_be_bytes(quad.fill) >> 8);
        drawn.filter(|colour| colours.contains(colour)).collect()
    }
}

#[test]
fn bodies_and_tall_looks_sort_by_depth_within_their_order() {
    let defs = r##"
        Prop(id: "plate", radius: 90, look: (fill: "#660000")),
        Prop(id: "low", radius: 8, solid: true, look: (fill: "#110000")),
        Prop(id: "high", radius: 8, speed: 1, look: (fill: "#220000")),
        Zone(id: "tree", radius: 8, look: (fill: "#330000", tall: true)),
        Zone(id: "cloud", radius: 8, look: (fill: "#440000")),
        Prop(id: "flyer", radius: 8, look: (fill: "#550000", order: 1)),"##;
    let start = "for id, y in { flyer = 10, cloud = 20, low = 120, plate = 130, tree = 110, high = 100 } do
        world.spawn(id, { at = vec(200, y) })
    end";
    let sandbox = Sandbox::new();
    let expected = [0x660000, 0x220000, 0x330000, 0x110000, 0x440000, 0x550000];
    assert_eq!(play(&sandbox, "", defs, start, "nil").layering(&expected), expected);
}

#[test]
fn a_rug_lies_under_all_that_is_on_it_and_what_stands_up_does_not() {
    let defs = r##"
        Sprite(id: "art", palette: {'a': "#ffffff"}, rows: ["a"]),
        Prop(id: "rug", radius: 60, look: (sprite: "art", tint: "#110000")),
        Pickup(id: "coin", look: (fill: "#220000")),
        Prop(id: "bush", like: "rug", look: (tint: "#330000", tall: true)),
        Prop(id: "urn", like: "rug", hp: 5, look: (tint: "#440000")),
        Prop(id: "sign", like: "rug", look: (tint: "#550000", shadow: true)),
        Prop(id: "ghost", like: "rug", speed: 9, look: (tint: "#660000")),"##;
    let start = "for index, id in { 'coin', 'bush', 'urn', 'sign', 'ghost', 'rug' } do
        world.spawn(id, { at = vec(130, 180 + index * 5) }).speed = 0
    end";
    let sandbox = Sandbox::new();
    let expected = [0x110000, 0x220000, 0x000011, 0x330000, 0x440000, 0x550000, 0x660000];
    assert_eq!(play(&sandbox, "", defs, start, "nil").layering(&expected), expected);
}

#[test]
fn bodies_that_jostle_keep_their_places_and_those_that_pass_swap() {
    let defs = r##"
        Prop(id: "still", radius: 8, speed: 1, look: (fill: "#110000")),
        Prop(id: "restless", radius: 8, speed: 1, script: "restless.luau", look: (fill: "#220000")),"##;
    let sandbox = Sandbox::new();
    let think =
        "function it.think(self) self.pos = vec(200, if world.time < 1 then 99 + world.tick % 2 * 2 else 110) end";
    sandbox.write("home/mods/test/restless.luau", script(think));
    let start = "world.spawn('still', { at = vec(204, 100) }) world.spawn('restless', { at = vec(200, 99) })";
    let mut player = play(&sandbox, "", defs, start, "nil");
    let colours = [0x220000, 0x110000];
    for _ in 0..6 {
        player.frame(DT);
        assert_eq!(player.layering(&colours), colours);
    }
    player.wait(1.0);
    assert_eq!(player.layering(&colours), [0x110000, 0x220000]);
}

#[test]
fn a_light_adds_to_the_ambient_light_and_a_wall_stops_it() {
    let defs = r#"Prop(id: "lamp", look: (light: (radius: 200))), Prop(id: "ghost", look: (light: (shadows: false))),"#;
    let sandbox = Sandbox::new();
    let mut player =
        play(&sandbox, r##"ambient: "#404040""##, defs, "world.spawn('lamp', { at = vec(380, 100) })", "nil");
    assert_eq!(player.light_at(20.0, 20.0), 32);
    assert!(player.light_at(380.0, 100.0) >= 32 + 125);
    assert!(player.light_at(420.0, 100.0) > 130, "the wall itself is lit");
    assert_eq!(player.light_at(450.0, 100.0), 32);

    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, "", defs, "world.spawn('ghost', { at = vec(380, 100) })", "nil");
    assert_eq!(player.light_at(20.0, 20.0), NEUTRAL);
    assert!(player.light_at(450.0, 100.0) > 200);
}

/// The rooms' area in tiles of two pixels, with none of their walls.
const FINE_TILES: &str = r#"Patch(id: "rooms", rows: [], size: (640, 360), tile_size: 2),"#;

#[test]
fn a_wall_of_very_small_tiles_casts_a_shadow() {
    let start = "for y = 1, 359, 2 do world.set_tile(vec(303, y), '#') end";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, r##"darkness: "#000000""##, FINE_TILES, start, "nil");
    assert_eq!([290.0, 320.0].map(|x| player.darkness_at(x, 180.0)), [0, 255]);
}

#[test]
fn a_light_among_a_thousand_pillars_shines_and_leaves_the_others_lit() {
    let defs = format!(r#"{FINE_TILES} Prop(id: "lamp", look: (light: (radius: 30))),"#);
    let start = "for x = 192, 630, 12 do for y = 0, 350, 12 do world.set_tile(vec(x, y), '#') end end
        hero:set_look('light', { radius = 900, intensity = 0.5 })
        world.spawn('lamp', { at = vec(40, 40) })";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, r##"ambient: "#000000""##, &defs, start, "nil");
    assert!(player.light_at(100.0, 180.0) > 55);
    assert!(player.light_at(40.0, 40.0) > 170);
}

#[test]
fn tiles_of_a_legend_and_of_a_tileset_give_light() {
    let sandbox = Sandbox::new();
    let tmx = r##"<map orientation="orthogonal" width="16" height="9" tilewidth="40" tileheight="40">
        <tileset firstgid="1" name="lamps" tilewidth="40" tileheight="40"><image source="lamp.png"/>
            <tile id="0"><properties>
                <property name="light" type="color" value="#ff800000"/><property name="light.radius" type="float" value="60"/>
            </properties></tile>
        </tileset>
        <objectgroup name="things"><object id="1" gid="1" x="80" y="320" width="40" height="40"/></objectgroup>
    </map>"##;
    sandbox.write("home/mods/test/lamps.tmx", tmx);
    image::RgbaImage::new(40, 40).save(sandbox.path("home/mods/test/lamp.png")).unwrap();
    let defs = r##"Patch(id: "rooms", file: "lamps.tmx", ambient: "#000000", legend: {'*': (opaque: true, light: (radius: 60))}),"##;
    let mut player = play(&sandbox, "", defs, "world.set_tile(vec(220, 60), '*')", "nil");
    assert!(player.light_at(100.0, 300.0).abs_diff(64) < 3);
    assert_eq!(player.light_at(170.0, 300.0), 0);
    assert!(player.light_at(220.0, 92.0) > 120, "a light in a wall shines from its front");
    assert_eq!(player.light_at(220.0, 35.0), 0);
}

#[test]
fn a_tall_wall_sorts_among_bodies_and_is_not_in_its_own_shadow() {
    let defs = r##"
        Sprite(id: "slab", palette: {'a': "#ffffff"}, rows: ["a"]),
        Patch(id: "rooms", legend: {'I': (opaque: true, sprite: "slab", height: 2)}),
        Prop(id: "lurker", radius: 8, speed: 1, look: (fill: "#110000", unhidden: true)),"##;
    let start = "world.set_tile(vec(100, 140), 'I')
        world.spawn('lurker', { at = vec(100, 100) })
        hero:set_look('light', {})";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, r##"darkness: "#000000", ambient: "#000000""##, defs, start, "nil");
    let wall = player.quads.iter().position(|quad| quad.is_darkened()).unwrap();
    let place = |colour: u32| player.quads.iter().position(|quad| *quad == player.drawn_in(colour)[0]).unwrap();
    assert!(place(0x110000) < wall && wall < place(0x000011));
    assert_eq!([90.0, 70.0].map(|y| player.darkness_at(100.0, y)), [0, 255]);
    assert!(player.light_at(100.0, 90.0) > 100);
    assert_eq!(player.light_at(100.0, 70.0), 0);
}

#[test]
fn scripts_change_lights_and_an_effect_fades() {
    let defs = r#"Effect(id: "spark", light: (radius: 50, life: 0.5)),"#;
    let start = "world.set_ambient('#000000')
        hero.facing = vec(1, 0)
        hero:set_look('light', { radius = 90, arc = 90 })
        self:after(0.1, 'spark')
    end function it.spark() world.show('spark', { at = vec(300, 50) })";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, "", defs, start, "nil");
    assert!(player.light_at(130.0, 180.0) > 80);
    assert_eq!([player.light_at(70.0, 180.0), player.light_at(200.0, 180.0)], [0, 0]);
    assert!(player.light_at(300.0, 50.0) > 60);
    player.wait(0.5);
    assert_eq!(player.light_at(300.0, 50.0), 0);
}

#[test]
fn darkness_hides_a_foe_with_its_light_and_its_line() {
    let defs = r##"
        Prop(id: "lamp", look: (fill: "#110000", light: (radius: 300, shadows: false))),
        Prop(id: "turret", look: (fill: "#110000", stroke: (to: Target, colour: "#220000", width: 1))),"##;
    let start = "world.spawn('lamp', { at = vec(460, 60), team = 'them' })
        world.spawn('turret', { at = vec(600, 180), team = 'them' }).target = hero";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, r##"darkness: "#000000c0""##, defs, start, "nil");
    assert_eq!([100.0, 420.0, 450.0].map(|x| player.darkness_at(x, 100.0)), [0, 0, 0xc0]);
    assert_eq!([380.0, 460.0].map(|x| player.light_at(x, 60.0)), [NEUTRAL; 2]);
    assert!(player.drawn_in(0x110000).is_empty());
    let [line] = player.drawn_in(0x220000)[..] else { panic!("one length of the line is in sight") };
    assert!(((line.centre[0] + line.half[0]) / 2.0 - 400.0).abs() < 5.0, "{line:?}");

    // With no team it is a torch, which lights what is in sight and nothing else.
    let sandbox = Sandbox::new();
    let start = "world.spawn('lamp', { at = vec(460, 60) })";
    let mut player = play(&sandbox, r##"darkness: "#000000c0""##, defs, start, "nil");
    assert!(player.light_at(380.0, 60.0) > 200);
    assert_eq!(player.light_at(460.0, 60.0), NEUTRAL);
}

#[test]
fn an_allys_line_runs_on_in_the_darkness_but_not_to_a_hidden_foe() {
    let right_end = |team: &str| {
        let defs = r##"Prop(id: "turret", look: (stroke: (to: Target, colour: "#220000", width: 1))),"##;
        let start = format!(
            "world.spawn('turret', {{ at = vec(200, 180), team = 'us' }}).target =
                world.spawn('hero', {{ at = vec(600, 180), team = '{team}' }})"
        );
        let sandbox = Sandbox::new();
        let player = play(&sandbox, r##"darkness: "#000000""##, defs, &start, "nil");
        let [line] = player.drawn_in(0x220000)[..] else { panic!("the line is in one length") };
        (line.centre[0] + line.half[0]) / 2.0
    };
    assert!((right_end("us") - 600.0).abs() < 5.0);
    assert!((right_end("them") - 400.0).abs() < 5.0);
}

#[test]
fn a_scripts_line_and_light_are_seen_from_far_off() {
    let start = "local far = world.spawn('far', { at = vec(-2000, 20) })
        far:set_look('points', { vec(200, 20) })
        far:set_look('light', { radius = 9000 })";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, r##"ambient: "#000000""##, r#"Prop(id: "far"),"#, start, "nil");
    assert!(player.drawn_in(0xffffff).iter().any(|line| line.centre[1] == 40.0 && line.half[0] > 200.0));
    assert!(player.light_at(100.0, 100.0) > 100);
}

#[test]
fn thick_dashes_keep_their_gaps() {
    let defs = r##"Prop(id: "post", look: (stroke: (colour: "#110000", width: 8, dash: 5))),"##;
    let start = "world.spawn('post', { at = vec(200, 80) }):set_look('points', { vec(220, 80) })";
    let sandbox = Sandbox::new();
    let dashes = play(&sandbox, "", defs, start, "nil").drawn_in(0x110000);
    let spans: Vec<_> = dashes.iter().map(|dash| [-1.0, 1.0].map(|end| dash.centre[0] + end * dash.half[0])).collect();
    assert_eq!(spans, [[400.0, 410.0], [420.0, 430.0]]);
}

#[test]
fn a_line_runs_through_its_points_and_skips_what_is_invisible() {
    let defs = r##"
        Prop(id: "post", look: (stroke: (colour: "#110000", width: 2))),
        Prop(id: "dotted", look: (stroke: (colour: "#220000", dash: 10))),"##;
    let start = "local spy = world.spawn('post', { at = vec(300, 300) })
        spy.visibility = 'nobody'
        world.spawn('post', { at = vec(200, 80) }):set_look('points', { vec(100, 80), spy, hero })
        world.spawn('dotted', { at = vec(-5000, 20) }):set_look('points', { vec(200, 20) })";
    let sandbox = Sandbox::new();
    let player = play(&sandbox, "", defs, start, "nil");
    let middles: Vec<_> = player.drawn_in(0x110000).iter().map(|quad| quad.centre).collect();
    assert_eq!(middles, [[300.0, 160.0], [200.0, 260.0]]);
    let dashes = player.drawn_in(0x220000);
    assert_eq!(dashes.iter().filter(|dash| dash.centre[0] > 0.0).count(), 10);
    assert!(dashes.len() <= 11, "none is drawn far out of view");
}

#[test]
fn a_sprite_is_outlined_one_texel_wide() {
    let defs = r##"
        Sprite(id: "dot", palette: {'a': "#ffffff"}, rows: ["aaaa", "aaaa", "aaaa", "aaaa"]),
        Prop(id: "chest", radius: 8, look: (sprite: "dot", sprite_outline: "#110000")),"##;
    let start = "world.spawn('chest', { at = vec(200, 80) })
        world.spawn('chest', { at = vec(200, 200) }):set_look('sprite_outline', '#220000')";
    let sandbox = Sandbox::new();
    let player = play(&sandbox, "", defs, start, "nil");
    for (colour, y) in [(0x110000, 160.0), (0x220000, 400.0)] {
        let [outline] = player.drawn_in(colour)[..] else { panic!("one outline of each colour") };
        assert_eq!((outline.kind(), outline.centre, outline.half), (QuadKind::Image, [400.0, y], [24.0; 2]));
    }
}

const MINIMAP: &str = "{ anchor = 'top_left', width = 160,
    map = { floor = '#001100', wall = '#002200', dots = { { of = 'them', colour = '#003300' } } },
    { world = world.match:get('far'), text = 'Far' },
}";
const FOES: &str = "world.spawn('hero', { at = vec(200, 40), team = 'them' })
    world.spawn('hero', { at = vec(240, 40), team = 'them' }).visibility = 'allies'
    self:set('far', world.spawn('hero', { at = vec(560, 200), team = 'them' }))";

/// The area of the rooms that the minimap shows in `colour`, in tiles.
fn tiles_charted(player: &Player, colour: u32) -> f32 {
    player.drawn_in(colour).iter().map(|quad| quad.half[0] * quad.half[1] * 4.0 / 100.0).sum()
}

#[test]
fn a_map_widget_shows_the_tiles_and_what_is_visible() {
    let sandbox = Sandbox::new();
    let player = play(&sandbox, "", "", FOES, MINIMAP);
    assert_eq!([0x001100, 0x002200].map(|colour| tiles_charted(&player, colour)), [135.0, 9.0]);
    let dots: Vec<_> = player.drawn_in(0x003300).iter().map(|dot| dot.centre).collect();
    assert_eq!(dots, [[50.0, 10.0], [140.0, 50.0]]);
    assert!(player.place_of("Far").distance(vec2(140.0, 50.0)) < 2.0);
}

#[test]
fn the_dots_of_a_team_leave_out_its_shots() {
    let start = format!("{FOES} world.spawn('dart', {{ at = vec(300, 300), team = 'them' }})");
    let dots = |of: &str| {
        let widget = MINIMAP.replace("'them'", of);
        play(&Sandbox::new(), "", r#"Shot(id: "dart", speed: 0),"#, &start, &widget).drawn_in(0x003300).len()
    };
    assert_eq!([dots("'them'"), dots("'dart'")], [2, 1]);
}

#[test]
fn the_fog_of_war_lifts_as_the_seat_explores_and_is_kept_with_the_match() {
    let sandbox = Sandbox::new();
    let start = format!(
        "{FOES} hero:set_look('light', {{ radius = 50 }}) world.set_ambient('#000000') self:after(1, 'cross')
        end function it.cross() world.seats[1].entity.pos = vec(500, 180)"
    );
    let mut player = play(&sandbox, r##"darkness: "#000000""##, "", &start, MINIMAP);
    assert_eq!([0x001100, 0x002200].map(|colour| tiles_charted(&player, colour)), [90.0, 9.0]);
    assert_eq!(player.drawn_in(0x003300).len(), 1);
    assert!(player.app.words(0).iter().all(|(_, place)| place.min.x < 0.0), "the far foe's label is nowhere");
    player.wait(1.5);
    assert_eq!(tiles_charted(&player, 0x001100), 135.0);
    drop(player);

    let mut player = Player::continuing(&sandbox).unpaused();
    assert_eq!(tiles_charted(&player, 0x001100), 135.0);
    assert!(player.light_at(500.0, 180.0) > 100);
    assert_eq!(player.light_at(600.0, 180.0), 0);
}

#[test]
fn the_fog_lifts_from_the_wall_behind_one_that_is_dug_away() {
    let start = "for y = 20, 340, 40 do world.set_tile(vec(460, y), '#') end self:after(0.5, 'dig')
        end function it.dig() world.set_tile(vec(420, 180), ' ')";
    let widget = "{ anchor = 'top_left', width = 160, map = { wall = '#002200' } }";
    let sandbox = Sandbox::new();
    let mut player = play(&sandbox, "fog_of_war: true", "", start, widget);
    assert_eq!(tiles_charted(&player, 0x002200), 9.0);
    player.wait(1.0);
    assert_eq!(tiles_charted(&player, 0x002200), 8.0 + 3.0);
}

#[test]
fn a_map_widget_does_not_follow_a_hidden_foe() {
    let widget = "{ anchor = 'top_left', width = 200,
        map = { around = world.match:get('far'), span = 1000, dots = { { of = 'us', colour = '#003300' } } },
    }";
    let own_dot = |mode: &str| play(&Sandbox::new(), mode, "", FOES, widget).drawn_in(0x003300)[0].centre[0].round();
    // The hero is 460 pixels left of the foe, and 220 left of the middle of the view.
    assert_eq!([own_dot(""), own_dot(r##"darkness: "#000000c0""##)], [8.0, 56.0]);
}

#[test]
fn a_light_out_of_range_is_refused_by_name() {
    let sandbox = Sandbox::new();
    install(&sandbox, r#"Prop(id: "sun", look: (light: (radius: 1e9)))"#, "", "");
    let stderr = sandbox.run(&["check"]).exits(1).stderr;
    assert!(
        stderr.contains("a light's `radius` must be from 0 to 10000") && stderr.contains("defs.ron:1:"),
        "{stderr}"
    );

    for (call, message) in [
        ("'light', { flicker = 2 }", "a light's `flicker` must be from 0 to 1"),
        ("'lihgt', {}", "did you mean `light`"),
        ("'points', table.create(2000, hero)", "the limit of 1024 points"),
    ] {
        let sandbox = Sandbox::new();
        let start = format!("self:set('error', tostring(select(2, pcall(hero.set_look, hero, {call}))))");
        play(&sandbox, "", "", &start, "{ text = world.match:get('error') }").expect(&[message]);
    }
}
