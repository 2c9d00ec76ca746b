//! Screens as a modder writes them.

use super::*;

fn with_screen(sandbox: &Sandbox, screen: &str) -> Player {
    install(sandbox, EXTRA_SCREEN, screen, "");
    Player::in_classic(sandbox, &[])
}

#[test]
fn a_mod_adds_to_the_hud_with_state_and_text_of_its_own() {
    let sandbox = Sandbox::new();
    let screen = r#"
        function it.start(self) self.state.clicks = 0 end
        function it.draw(self)
            local words = text({ en = "{n} clicks at {hp} HP {unset}" }, { n = self.state.clicks, hp = app.seat.entity.hp })
            return { anchor = "left", text = words, press = function() self.state.clicks += 1 end }
        end"#;
    let mut player = with_screen(&sandbox, screen);
    player.click("0 clicks at 100 HP {unset}");
    player.expect(&["1 clicks", "Wave 1"]);
}

#[test]
fn a_screen_can_pull_the_camera_back() {
    let sandbox = Sandbox::new();
    let screen = r#"
        function it.draw(self)
            local apart = app.project(vec(100, 0)).x - app.project(vec(0, 0)).x
            self.state.first = self.state.first or apart
            return { anchor = "left", text = `{math.round(apart / self.state.first * 100)}% of the size`, press = function() app.set_view(2) end }
        end"#;
    let mut player = with_screen(&sandbox, screen);
    player.click("100% of the size");
    player.expect(&["50% of the size"]);
}

#[test]
fn a_faulty_screen_is_shown_with_its_place_and_the_match_plays_on() {
    for (body, message) in [
        ("while true do end", "work limit"),
        ("app.seat.entity.hp = 1", "can't change the world"),
        ("return { colur = '#ffffff' }", "did you mean `colour`?"),
        ("return { width = 0 / 0 }", "width: expected a number"),
        ("return { sprite = 'night:bat' }", "not of the kind Sprite"),
        ("local w = {} w[1] = w return w", "limit of 64"),
        ("return table.create(20000, {})", "limit of 10000 widgets"),
        ("return table.create(100, { text = string.rep('a', 60000) })", "bytes of text"),
        ("while true do app.quit() end", "work limit"),
        ("return app.tiem", "did you mean `time`?"),
    ] {
        let sandbox = Sandbox::new();
        let mut player = with_screen(&sandbox, &format!("function it.draw() {body} end"));
        player.wait(0.1);
        player.expect(&[message, "[test]", "screen.luau:2", "Wave 1"]);
        assert_eq!((player.world().tick, player.log.len(), player.quit), (6, 1, false));
    }
}

#[test]
fn a_click_dismisses_an_error() {
    let sandbox = Sandbox::new();
    let mut player = with_screen(&sandbox, "function it.draw() error('oops') end");
    player.wait(0.1);
    player.click("oops");
    assert!(!player.sees("oops"));
}

#[test]
fn a_long_list_scrolls_by_the_wheel_and_follows_the_focus() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw(self)
        local list = { scroll = true, height = 200, width = 200 }
        for n = 1, 50 do
            list[n] = { text = `Row {n}`, height = 40, press = function() self.state.picked = n end }
        end
        return { list, { text = `Picked {self.state.picked}` } }
    end"#;
    install(&sandbox, r#"Screen(id: "list", script: "screen.luau", home: true, modal: true)"#, screen, "");
    let mut player = Player::in_hall(&sandbox);
    player.click("Row 10");
    player.expect(&["Picked nil"]);

    player.send([Event::Pointer(player.place_of("Row 1")), Event::Wheel(300.0)]);
    player.click("Row 10");
    player.expect(&["Picked 10"]);

    (0..20).for_each(|_| player.tap(Button::PadDown));
    player.tap(Button::Enter);
    player.expect(&["Picked 30"]);
    assert!((0.0..200.0).contains(&player.place_of("Row 30").y));
}

#[test]
fn only_base_can_change_the_settings() {
    let sandbox = Sandbox::new();
    let mut player = with_screen(&sandbox, r#"function it.start() app.save("muted", true) end"#);
    player.wait(0.1);
    player.await_edit(|_| sandbox.path("home/saves/test.ron").exists());
    assert!(player.volume > 0.0);
    player.tap(Button::M);
    assert_eq!(player.volume, 0.0);
}

/// Three buttons in a column, of which the Lua `disabled` says which are. The one with the focus is green.
fn with_menu(sandbox: &Sandbox, disabled: &str) -> Player {
    let screen = format!(
        r##"function it.draw(self)
            local list = {{ {{ text = `pressed {{self.state.pressed}}.` }} }}
            for row = 1, 3 do
                local function press() self.state.pressed = row end
                local focused = {{ fill = "#00ff01" }}
                table.insert(list, {{ text = `row {{row}}`, fill = "#ff0001", focused = focused, press = press, disabled = {disabled} }})
            end
            return list
        end"##
    );
    install(sandbox, &format!(r#"{EXTRA_SCREEN}, Patch(id: "extra", modal: true)"#), &screen, "");
    let mut player = Player::in_classic(sandbox, &[]);
    player.wait(0.1);
    player
}

#[test]
fn a_disabled_button_is_faint_and_is_passed_over_by_keys_and_the_pointer() {
    let sandbox = Sandbox::new();
    let mut player = with_menu(&sandbox, "row == 2");
    let faint = player.quads.iter().filter(|quad| quad.fill[..3] == [0xff, 0, 1] && quad.fill[3] <= 128);
    assert_eq!((faint.count(), player.drawn_in(0xff0001).len(), player.drawn_in(0x00ff01).len()), (1, 1, 1));
    player.tap_each(&[Button::Down, Button::Enter]);
    player.expect(&["pressed 3."]);

    player.tap(Button::Up);
    player.click("row 2");
    player.expect(&["pressed 3."]);
    assert_eq!(player.quads.iter().filter(|quad| quad.fill[..3] == [0, 0xff, 1]).count(), 1);
    player.tap(Button::Enter);
    player.expect(&["pressed 1."]);
}

#[test]
fn the_focus_leaves_a_disabled_button_and_returns_to_one_that_was_only_guarded() {
    for (disabled, presses, pressed) in [
        ("row == 1", 1, "pressed 2."),
        ("row == 1 and self.state.pressed ~= nil", 2, "pressed 2."),
        ("row < 3 and self.age < 0.05", 1, "pressed 1."),
        ("true", 1, "pressed nil."),
    ] {
        let sandbox = Sandbox::new();
        let mut player = with_menu(&sandbox, disabled);
        player.tap_each(&vec![Button::Enter; presses]);
        player.expect(&[pressed]);
    }
}
