//! Which clip plays, and where and how large its frames are drawn.

use super::{art::*, *};

const HERO: &str = r#"Sprite(id: "hero", file: "hero.aseprite"),
    Character(id: "knight", team: "good", hp: 10, radius: 8, speed: 60, look: (sprite: "hero")),"#;
const SPAWN: &str = r#"local hero = world.spawn("knight", { at = vec(400, 300) }) self:set("hero", hero)"#;

/// A sandbox in which `hero` is spawned from `file`. `start` then runs, and `think` on every tick.
fn stage_for(file: &Aseprite, defs: &str, start: &str, think: &str) -> (Sandbox, Stage) {
    let sandbox = Sandbox::new();
    sandbox.write("home/mods/test/hero.aseprite", file.bytes());
    let rules = format!(
        "function it.start(self) {SPAWN} {start} end\nfunction it.think(self) local hero = self:get('hero') {think} end"
    );
    Stage::install(&sandbox, &format!("{HERO}{defs}"), "", &rules);
    let stage = Stage::open(&sandbox);
    assert_eq!(stage.player.log, [""; 0]);
    (sandbox, stage)
}

/// A figure with two frames for each thing that it does.
fn actor() -> Aseprite {
    let mut file = Aseprite::figure(14);
    file.tags(&[("Idle", 1, 2), ("Run", 3, 4), ("Wind Up", 5, 6), ("attack", 7, 8), ("Hit", 9, 10), ("die", 11, 12)]);
    file.tags(&[("Wave", 13, 14)]);
    file
}

#[test]
fn clips_play_by_name_for_what_an_entity_does() {
    let defs = r#"Action(id: "swing", buttons: [J]), Ability(id: "chop", action: "swing", windup: 0.5, cooldown: 9),"#;
    let start = "world.seats[1].entity = hero hero:attach('chop')";
    let think = "if world.tick == 150 then hero:hurt(1) elseif world.tick == 180 then hero:hurt(99) end";
    let (_sandbox, mut stage) = stage_for(&actor(), defs, start, think);
    assert_eq!(stage.watch(0.35), [1, 2, 1, 2]);
    stage.player.app.event(Event::Down(Button::A));
    assert_eq!(stage.watch(0.25), [-3, -4, -3]);
    stage.player.send([Event::Up(Button::A)]);
    stage.player.wait(0.1);

    // The windup's two frames are stretched over its half second.
    stage.player.app.event(Event::Down(Button::J));
    assert_eq!(stage.watch(0.2), [-5]);
    assert_eq!(stage.watch(0.25), [-5, -6]);
    assert_eq!(stage.watch(0.3), [-6, -7, -8, -1]);
    while stage.player.world().tick < 149 {
        stage.player.frame(DT);
    }
    assert_eq!(stage.watch(0.25), [-9, -10, -1]);
    while stage.player.world().tick < 179 {
        stage.player.frame(DT);
    }
    assert_eq!(stage.watch(1.0), [-11, -12, 0]);
}

#[test]
fn an_ability_has_the_clip_of_its_own_name_and_a_status_has_none() {
    let defs = r#"Weapon(id: "wave", cooldown: 9), Status(id: "itch", automatic: true, cooldown: 9),"#;
    let (_sandbox, mut stage) = stage_for(&actor(), defs, "hero:attach('wave')", "");
    assert_eq!(stage.watch(0.25), [13, 14, 1]);
    let (_sandbox, mut stage) = stage_for(&actor(), defs, "hero:attach('itch')", "");
    assert_eq!(stage.watch(0.15), [1, 2]);
}

#[test]
fn with_clips_only_for_events_it_rests_on_the_frames_before_them() {
    let (_sandbox, mut stage) = stage_for(Aseprite::figure(4).tags(&[("death", 3, 4)]), "", "", "");
    assert_eq!(stage.watch(0.35), [1, 2, 1, 2]);
}

#[test]
fn an_attachment_plays_its_own_windup_and_cast() {
    let defs = r#"Patch(id: "knight", look: (sprite: Delete)),
        Weapon(id: "sword", windup: 0.2, cooldown: 9, look: (sprite: "hero")),"#;
    let (_sandbox, mut stage) = stage_for(&actor(), defs, "hero:attach('sword')", "");
    assert_eq!(stage.watch(0.45), [5, 6, 7, 8, 1]);
}

#[test]
fn a_mod_that_takes_away_a_clip_in_use_is_the_one_left_out() {
    let (sandbox, _) = stage_for(&actor(), r#"Patch(id: "knight", look: (clip: "wave"))"#, "", "");
    sandbox.write("home/mods/skin/skin.ase", Aseprite::figure(1).bytes());
    sandbox.pack("home/mods/skin", r#"needs: {"test": "*"}"#, r#"[Patch(id: "test:hero", file: "skin.ase")]"#);
    let mut stage = Stage::open(&sandbox);
    assert!(stage.player.log[0].contains("has no clip `wave`"), "{:?}", stage.player.log);
    assert_eq!(stage.watch(0.15), [13, 14]);
}

#[test]
fn the_last_death_of_a_match_is_played_and_stays() {
    let defs = r#"Patch(id: "stage", outcomes: ["loss"])"#;
    let (_sandbox, mut stage) = stage_for(&actor(), defs, "", "hero:hurt(99) world.finish('loss')");
    assert_eq!(stage.watch(2.0), [11, 12]);
}

#[test]
fn what_appears_and_dies_in_one_tick_plays_its_death_the_way_that_it_faced() {
    let spawn = "world.spawn('knight', { at = vec(400, 300), facing = vec(-1, 0) })";
    for (end, frames) in [("hurt(99)", &[-11, -12, 0][..]), ("remove()", &[0])] {
        let think = format!("if world.tick == 1 then hero:remove() {spawn}:{end} end");
        let (_sandbox, mut stage) = stage_for(&actor(), "", "", &think);
        assert_eq!(stage.watch(1.0), frames, "{end}");
    }
}

/// The frames of a figure with one frame for each of `tags`, as it faces each of eight ways, clockwise from the right.
fn frames_by_facing(tags: &[&str]) -> Vec<i32> {
    let mut file = Aseprite::figure(tags.len() as u8);
    for (frame, tag) in (1..).zip(tags) {
        file.tags(&[(tag, frame, frame)]);
    }
    let turn = "local angle = (world.tick - 1) * math.pi / 4 hero.facing = vec(math.cos(angle), math.sin(angle))";
    let (_sandbox, mut stage) = stage_for(&file, "", "", turn);
    (0..8).flat_map(|_| stage.watch(DT)).collect()
}

#[test]
fn the_nearest_facing_is_shown_and_a_missing_side_is_mirrored() {
    assert_eq!(frames_by_facing(&["idle_right", "idle_left"]), [1, 1, 1, 2, 2, 2, 2, 1]);
    assert_eq!(frames_by_facing(&["Idle Left"]), [-1, -1, -1, 1, 1, 1, 1, -1]);
    assert_eq!(frames_by_facing(&["IdleEast", "IdleSouth", "IdleWest", "IdleNorth"]), [1, 1, 2, 3, 3, 3, 4, 1]);
    assert_eq!(frames_by_facing(&["idle-side", "idle", "idle-back"]), [1, 1, 2, -1, -1, -1, 3, 1]);
    assert_eq!(frames_by_facing(&["e", "se", "s", "sw", "w", "nw", "n", "ne"]), [1, 2, 3, 4, 5, 6, 7, 8]);
    let five = ["idle_r", "idle_down_right", "idle_d", "idle_up_right", "idle_u"];
    assert_eq!(frames_by_facing(&five), [1, 2, 3, -2, -1, -4, 5, 4]);
    // With no walk, it is not known to be drawn from the side.
    assert_eq!(frames_by_facing(&["idle"]), [1; 8]);
}

#[test]
fn a_body_that_is_sent_somewhere_faces_the_way_that_it_goes() {
    let mut file = Aseprite::figure(4);
    file.tags(&[("Walk", 1, 4), ("Side", 1, 2), ("Up", 3, 4)]);
    let (_sandbox, mut stage) = stage_for(&file, "", "hero:go_to(vec(400, 270))", "");
    assert_eq!(stage.watch(0.25), [3, 4, 3]);
    stage.player.wait(1.0);
    assert_eq!(stage.watch(0.5), [3]);
}

#[test]
fn a_script_plays_any_clip_and_a_rewind_finds_it_playing() {
    let at_start = "assert(hero:play('wave') == 0.2)";
    let (_sandbox, mut stage) = stage_for(&actor(), "", at_start, "");
    assert_eq!(stage.watch(0.25), [13, 14, 1]);
    let (_sandbox, mut stage) = stage_for(&actor(), "", "", "hero:play(world.tick < 23 and 'Wave' or nil, 'loop')");
    assert_eq!(stage.watch(0.45), [13, 14, 13, 14, 1]);

    let (_sandbox, mut stage) = stage_for(&actor(), "", "hero:play('death', 'hold')", "");
    assert_eq!(stage.watch(1.0), [11, 12]);
    stage.player.app.session().unwrap().seek(30);
    stage.player.frame(0.0);
    assert_eq!((stage.player.world().tick, stage.frames()), (30, vec![12]));
}

#[test]
fn a_suspended_match_keeps_the_clip_that_a_script_plays() {
    let defs = r#"Patch(id: "hero", clips: {"wave": (rate: 0.2)})"#;
    let (sandbox, mut stage) = stage_for(&actor(), defs, "hero:play('wave', 'hold')", "");
    // This passes a keyframe, so the clip comes back from the match's state and not from its input.
    stage.player.wait(6.0);
    drop(stage);
    assert_eq!(Stage::of(Player::continuing(&sandbox)).frames(), [14]);
}

#[test]
fn a_misspelt_clip_in_a_script_is_a_fault_with_a_suggestion() {
    for (screen, start, message) in [
        ("", "hero:play('wvae')", "`test:hero` has no clip `wvae`: did you mean `wave`?"),
        ("", "world.match:play('wave')", "has no `sprite`"),
        ("function it.draw() return { sprite = 'hero', sprite_clip = 'idel' } end", "", "did you mean `idle`?"),
        ("function it.draw() return { sprite = 'hero', clip = 'idle' } end", "", "named by `sprite_clip`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("home/mods/test/hero.aseprite", actor().bytes());
        Stage::install(&sandbox, HERO, screen, &format!("function it.start(self) {SPAWN} {start} end"));
        let log = Stage::open(&sandbox).player.log;
        assert!(log.iter().any(|line| line.contains(message)), "{log:?}");
    }
}

#[test]
fn a_tag_has_its_direction_its_repeats_and_the_durations_of_its_frames() {
    for (direction, repeat, frames) in [
        (1, 0, &[3, 2, 1, 3, 2, 1][..]),
        (2, 0, &[1, 2, 3, 2, 1, 2]),
        (3, 0, &[3, 2, 1, 2, 3, 2]),
        (0, 1, &[1, 2, 3]),
        (2, 2, &[1, 2, 3, 2, 1]),
    ] {
        let (_sandbox, mut stage) =
            stage_for(Aseprite::figure(4).tag_with("idle", 1, 3, direction, repeat), "", "", "");
        assert_eq!(stage.watch(0.55), frames);
    }
    let mut slow = Aseprite::figure(1);
    slow.frame(400).cel(0, [24, 24], [16, 16], &shade(2).repeat(256));
    let (_sandbox, mut stage) = stage_for(&slow, "", "", "");
    assert_eq!([stage.watch(0.45), stage.watch(0.1)], [[1, 2], [2, 1]]);
}

#[test]
fn ron_renames_cuts_and_retimes_tags() {
    for (clips, frames) in [
        (r#""idle": (play: Once)"#, &[1, 2][..]),
        (r#""idle": (tag: "wave", rate: 5)"#, &[13, 14]),
        (r#""idle": (tag: "run", frames: [2, 1], durations: [0.05, 0.2])"#, &[4, 3, 4, 3]),
        (r#""idle": (frames: [9, 5, 1], play: PingPong)"#, &[9, 5, 1, 5]),
    ] {
        let (_sandbox, mut stage) = stage_for(&actor(), &format!(r#"Patch(id: "hero", clips: {{{clips}}})"#), "", "");
        assert_eq!(stage.watch(0.35), frames, "{clips}");
    }
}

/// The left, top, right and bottom of the figure from its entity, without the clear pixel round it.
fn edges(file: &Aseprite, patches: &str) -> [f32; 4] {
    let (_sandbox, mut stage) = stage_for(file, patches, "", "");
    let Drawn { quad, pixels } = stage.figures().remove(0);
    let half = Vec2::from(quad.half) * (1.0 - 2.0 / vec2(pixels.width() as f32, pixels.height() as f32));
    let centre = Vec2::from(quad.centre) - vec2(400.0, 300.0);
    [centre.x - half.x, centre.y - half.y, centre.x + half.x, centre.y + half.y].map(f32::round)
}

#[test]
fn a_figure_is_sized_by_what_is_drawn_and_by_whole_numbers() {
    let figure = Aseprite::figure(1);
    assert_eq!(edges(&figure, ""), [-8.0, -8.0, 8.0, 8.0]);
    assert_eq!(edges(&figure, r#"Patch(id: "knight", radius: 18)"#), [-16.0, -16.0, 16.0, 16.0]);
    assert_eq!(edges(&figure, r#"Patch(id: "hero", scale: 0.5)"#), [-4.0, -4.0, 4.0, 4.0]);
    // Pixel art does not shrink to a small body, but stands on the foot of its circle.
    assert_eq!(edges(&figure, r#"Patch(id: "knight", radius: 3)"#), [-8.0, -13.0, 8.0, 3.0]);

    let mut painting = Aseprite::new(300, 300);
    painting.layer(LAYER).cel(0, [50, 50], [200, 200], &shade(1).repeat(40_000));
    assert_eq!(edges(&painting, ""), [-8.0, -8.0, 8.0, 8.0]);
}

#[test]
fn the_pivot_stands_on_the_entity() {
    let mut figure = Aseprite::figure(1);
    figure.slice([24, 32], [4, 8]);
    assert_eq!(edges(&figure, ""), [-4.0, -16.0, 12.0, 0.0]);
    assert_eq!(edges(&figure, r#"Patch(id: "hero", pivot: (24, 24))"#), [0.0, 0.0, 16.0, 16.0]);
}

#[test]
fn looks_tiles_widgets_and_effects_show_a_clip() {
    for (defs, screen, start, frames) in [
        (r#"Patch(id: "knight", look: (clip: "wave"))"#, "", SPAWN, &[13, 14, 13, 14][..]),
        (
            r#"Sprite(id: "flag", like: "hero", clip: "wave"), Patch(id: "boards", legend: {'f': (sprite: "flag")}, rows: ["f"])"#,
            "",
            "",
            &[13, 14, 13, 14],
        ),
        ("", "return { sprite = 'hero', sprite_clip = 'run', width = 32, height = 32 }", "", &[3, 4, 3, 4]),
        ("", "return { sprite = 'hero', sprite_clip = 'run', frame = 2, width = 32, height = 32 }", "", &[4]),
        ("", "return { sprite = 'hero', sprite_clip = 'run', sprite_time = 0.15, width = 9, height = 9 }", "", &[4]),
        (
            r#"Effect(id: "puff", animation: (sprite: "hero", clip: "die"))"#,
            "",
            "world.show('puff', { at = vec(99, 99) })",
            &[11, 12, 0],
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("home/mods/test/hero.aseprite", actor().bytes());
        let rules = format!("function it.think(self) if world.tick == 1 then {start} end end");
        Stage::install(&sandbox, &format!("{HERO}{defs}"), &format!("function it.draw() {screen} end"), &rules);
        assert_eq!(Stage::open(&sandbox).watch(0.35), frames, "{defs}{screen}");
    }
}

#[test]
fn saving_the_file_changes_the_match_in_play() {
    let (sandbox, mut stage) = stage_for(Aseprite::figure(2).tags(&[("idle", 1, 1)]), "", "", "");
    assert_eq!(stage.frames(), [1]);
    let before = stage.player.world().content.hash;
    sandbox.write("home/mods/test/hero.aseprite", Aseprite::figure(2).tags(&[("idle", 2, 2)]).bytes());
    stage.player.await_edit(|player| player.world().content.hash != before);
    assert_eq!(stage.frames(), [2]);
}
