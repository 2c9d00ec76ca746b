//! Several people at one machine, offers that coexist, and orders.

use super::*;
use runtime::{Device, Replay};
use sim::SeatSetup;

const DEFS: &str = r#"[
    Mode(id: "duet", map: "field", character: "walker", script: "rules.luau", screens: {"own": "own"}, outcomes: ["over"]),
    Map(id: "field", size: (4000, 4000)),
    Character(id: "walker", speed: 100),
    Character(id: "runner", speed: 200),
    Screen(id: "own", script: "own.luau"),
    Screen(id: "menu", script: "menu.luau", modal: true, pauses: true, order: 5),
]"#;

/// Each seat has a standing offer of hats. The order "level" makes it a pausing one of cards.
const RULES: &str = r#"
    function it.start()
        for index, seat in world.seats do
            seat.entity = world.spawn(seat.character, { at = vec(1000 * index, 1000) })
            seat:offer("take", { kind = "hat", options = { "cap", "crown" } })
        end
    end
    function it.take(self, seat, option) seat:save("taken", (seat:saved("taken") or "") .. option .. " ") end
    function it.any_order(self, seat, name, data)
        if name == "level" then
            seat:offer("take", { kind = "card", options = { "sword", "shield" }, pauses = true })
        elseif name == "buy" then
            seat:save("coins", (seat:saved("coins") or 0) - data.price)
        elseif name == "end" then
            world.finish("over")
        end
    end"#;

const OWN: &str = r#"
    function it.draw()
        local seat = app.seat
        local all = {
            { text = `{seat.name} has {seat:saved("coins") or 0} and {seat:saved("taken") or "nothing"}` },
            { text = `at {app.project(seat.entity.pos).x // 100}, saved {app.saved("coins") or 0}` },
            { text = "Menu", shortcut = "base:toggle_pause", press = function() app.open("menu") end },
        }
        for _, offer in seat.offers do
            for index, option in offer.options do
                table.insert(all, { text = option, press = function() app.answer(index, offer.number) end })
            end
        end
        return all
    end"#;

const MENU: &str = r#"
    function it.draw()
        return {
            { text = "Buy", press = function() app.order("buy", { price = 3 }) end },
            { text = "Level", press = function() app.order("level") end },
            { text = "Close", press = function() app.close("menu") end },
        }
    end"#;

fn install_duet(sandbox: &Sandbox) {
    sandbox.pack("home/mods/duet", r#"needs: {"base": "*"}"#, DEFS);
    for (name, source) in [("rules", RULES), ("own", OWN), ("menu", MENU)] {
        sandbox.write(&format!("home/mods/duet/{name}.luau"), script(source));
    }
}

fn duet(sandbox: &Sandbox) -> Player {
    install_duet(sandbox);
    let seat = |name: &str, character: &str| SeatSetup {
        name: Some(name.into()),
        character: Some(format!("duet:{character}")),
        ..SeatSetup::default()
    };
    let start = Some(Setup {
        mode: "duet:duet".into(),
        seats: vec![seat("Ada", "walker"), seat("Bo", "runner")],
        ..Setup::default()
    });
    Player::new(Launch { start, ..launch(sandbox, None, &[]) })
}

impl Player {
    fn second_sees(&self, words: &str) -> bool {
        self.app.words(1).iter().any(|(text, _)| text.contains(words))
    }

    fn tap_pad(&mut self, button: Button) {
        self.app.event_from(Device::Gamepad(7), Event::Down(button));
        self.app.event_from(Device::Gamepad(7), Event::Up(button));
        self.wait(2.0 * DT);
    }
}

#[test]
fn a_seat_goes_to_a_pad_that_is_used_and_to_another_once_that_is_pulled_out() {
    let sandbox = Sandbox::new();
    let mut player = duet(&sandbox);
    let mut walks_after = |pad, event| {
        player.app.event_from(Device::Gamepad(pad), event);
        player.wait(2.0 * DT);
        [0, 1].map(|seat| player.world().seats[seat].input.movement)
    };
    let lean = |left| Event::Sticks { left, right: Vec2::ZERO };
    assert_eq!(walks_after(3, lean(vec2(0.05, 0.1))), [Vec2::ZERO; 2]);
    assert_eq!(walks_after(7, lean(Vec2::Y)), [Vec2::ZERO, Vec2::Y]);
    walks_after(7, Event::FocusLost);
    walks_after(8, Event::Down(Button::PadEast));
    assert_eq!(walks_after(8, lean(Vec2::X)), [Vec2::ZERO, Vec2::X]);
}

#[test]
fn each_person_has_their_own_device_camera_focus_and_saves() {
    let sandbox = Sandbox::new();
    let mut player = duet(&sandbox);
    player.app.event(Event::Down(Button::D));
    player.app.event_from(Device::Gamepad(7), Event::Sticks { left: Vec2::Y, right: Vec2::ZERO });
    (0..60).for_each(|_| player.frame(DT));
    let world = player.world();
    let places = [0, 1].map(|seat| world.position(world.seats[seat].entity().unwrap()).unwrap().round());
    assert_eq!(places, [vec2(1100.0, 1000.0), vec2(2000.0, 1200.0)]);
    assert!(
        player.sees("Ada has") && player.sees("at 6,") && player.second_sees("Bo has") && player.second_sees("at 6,")
    );

    player.app.event_from(Device::Gamepad(7), Event::Sticks { left: Vec2::ZERO, right: Vec2::ZERO });
    player.tap_pad(Button::PadStart);
    assert!(player.second_sees("Buy") && !player.sees("Buy"));
    player.tap(Button::Escape);
    player.tap(Button::Down);
    player.tap_pad(Button::PadSouth);
    player.tap_pad(Button::PadSouth);
    player.tap(Button::Up);
    player.tap(Button::Enter);
    assert!(player.sees("Ada has -3") && player.second_sees("Bo has -6"), "{:?}", player.words());
    assert_eq!(player.log, [""; 0]);

    drop(player);
    assert!(std::fs::read_to_string(sandbox.path("home/saves/duet.ron")).unwrap().contains("Number(-3.0)"));
    let replay = Replay::open(&runtime::replay::newest(&sandbox.path("home/replays")).unwrap()).unwrap();
    assert!(replay.verify().unwrap().is_ok());
}

#[test]
fn orders_reach_the_rules_while_a_screen_an_offer_or_the_panel_pauses_the_match() {
    let sandbox = Sandbox::new();
    let mut player = duet(&sandbox);
    player.click("Menu");
    let tick = player.world().tick;
    player.click("Buy");
    player.click("Level");
    player.click("Close");
    player.wait(0.5);
    player.expect(&["Ada has -3", "crown", "sword"]);

    player.session().set_paused(true);
    player.click("crown");
    player.click("shield");
    player.expect(&["and crown shield"]);
    assert_eq!((player.world().tick, player.world().paused()), (tick, false));
    player.session().set_paused(false);
    player.wait(0.5);
    let hash = player.hash();

    // Winding back and playing the tape again gives them again.
    let now = player.world().tick;
    player.seek(0);
    assert_eq!(player.seek(now), hash);
}

#[test]
fn a_lua_test_plays_two_people_with_their_own_offers_and_saves_and_its_replay_verifies() {
    let sandbox = Sandbox::new();
    install_duet(&sandbox);
    let tests = r#"
        local scene = {
            mode = "duet",
            verify_replay = true,
            seats = { { name = "Ada", saved = { coins = 10 } }, { name = "Bo", character = "runner", saved = { coins = 50 } } },
        }
        test.case("two people", scene, function()
            local ada, bo = world.seats[1], world.seats[2]
            test.input({ movement = vec(1, 0) }, ada)
            test.input({ movement = vec(0, 1) }, bo)
            test.play(6)
            test.near(ada.entity.pos, vec(1600, 1000), 0.1)
            test.near(bo.entity.pos, vec(2000, 2200), 0.1)

            test.order("level", nil, ada)
            test.order("level", nil, bo)
            local tick = world.tick
            test.equal({ ada.pending.kind, #ada.offers, bo.pending.kind }, { "card", 2, "card" })
            test.answer(2, bo, bo.offers[1].number)
            test.press("sword", bo)
            test.order("buy", { price = 5 }, bo)
            test.step(30)
            test.equal(world.tick, tick)
            test.answer(2, ada)
            test.equal(world.tick, tick + 1)

            test.equal({ ada:saved("taken"), bo:saved("taken") }, { "shield ", "crown sword " })
            test.equal({ world.saved("coins"), bo:saved("coins") }, { 10, 45 })
            test.order("end")
            assert(table.find(test.draw(ada), "at 6, saved 10") and table.find(test.draw(bo), "at 6, saved 45"))
        end)
        test.case("meddles", scene, function()
            test.step(3)
            world.seats[2].entity.pos = vec(5, 5)
            test.step(3)
        end)"#;
    sandbox.write("home/mods/duet/duet.test.luau", tests);
    let run = sandbox.run(&["test", "duet"]).exits(1);
    assert!(run.stdout.ends_with("2 tests: 1 passed, 1 failed\n"), "{}{}", run.stdout, run.stderr);
    assert!(
        run.stderr.contains("tick 4 is the first that differs") && run.stderr.contains("`position` of entity"),
        "{}",
        run.stderr
    );
}
