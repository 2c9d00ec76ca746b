//! Time controls, rewind and loops.

use super::*;
use runtime::{Cheat, Session};

impl Player {
    pub(super) fn session(&mut self) -> &mut Session {
        self.app.session().unwrap()
    }

    /// Waits for a seek or a jump to end.
    pub(super) fn arrive(&mut self) {
        while self.session().heading_for().is_some() {
            self.frame(0.0);
        }
    }

    /// Returns the hash there.
    pub(super) fn seek(&mut self, tick: u32) -> u64 {
        self.session().seek(tick);
        self.arrive();
        assert_eq!(self.world().tick, tick);
        self.hash()
    }

    /// Walks, aims and fights up to `tick`, in a way that depends only on the tick. Returns the hash there.
    pub(super) fn fight_until(&mut self, tick: u32) -> u64 {
        const KEYS: [Button; 6] = [Button::D, Button::S, Button::Shift, Button::A, Button::W, Button::Q];
        self.session().set_paused(false);
        for _ in 0..100_000 {
            let now = self.world().tick;
            if now >= tick {
                return self.hash();
            }
            let key = KEYS[now as usize / 40 % KEYS.len()];
            KEYS.into_iter().filter(|&other| other != key).for_each(|other| self.app.event(Event::Up(other)));
            self.app.event(Event::Down(key));
            if self.world().paused() {
                [Event::Down(Button::Digit2), Event::Up(Button::Digit2)]
                    .into_iter()
                    .for_each(|event| self.app.event(event));
            }
            self.frame(DT);
        }
        panic!("the match stopped at tick {}; on screen: {:?}", self.world().tick, self.words());
    }
}

/// Both games, with a player who lasts.
pub(super) fn both_games(sandbox: &Sandbox) -> impl Iterator<Item = Player> {
    ["night:classic", "arena:hunt"].into_iter().map(|mode| {
        let mut player = Player::new(launch(sandbox, Some(mode), &[]));
        let hero = player.world().seats[0].entity().unwrap();
        player.session().cheat(Cheat::Invulnerable(hero, true));
        player
    })
}

#[test]
fn rewinding_and_giving_the_same_input_again_gives_the_same_hash() {
    let sandbox = Sandbox::new();
    for mut player in both_games(&sandbox) {
        let [early, middle, late] = [100, 700, 1500].map(|tick| player.fight_until(tick));
        assert_eq!([700, 1500, 100, 700].map(|tick| player.seek(tick)), [middle, late, early, middle]);
        // From here the tape is dropped, and the bots must think as they did.
        assert_eq!(player.fight_until(1500), late);

        player.seek(700);
        player.session().set_paused(false);
        player.send([Event::Down(Button::Left)]);
        player.app.event(Event::Up(Button::Left));
        assert_eq!(player.session().timeline().reach(), (0, 702));
        assert_ne!(player.fight_until(1500), late);
    }
}

#[test]
fn the_past_is_shown_as_it_was_and_played_on_with_the_newest_numbers() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    let speed = |player: &Player| player.stat("night:hero", Stat::SPEED).unwrap();
    let (before, usual) = (player.fight_until(320), speed(&player));
    player.fight_until(350);
    player.drag("night:hero.speed", 77.0);
    player.fight_until(380);
    player.drag("night:hero.speed", 88.0);
    let after = player.fight_until(420);

    assert_eq!((player.seek(320), speed(&player)), (before, usual));
    assert_eq!((player.seek(420), speed(&player)), (after, 88.0));
    player.seek(10);
    player.fight_until(11);
    assert_eq!(speed(&player), 88.0);
}

#[test]
fn a_loop_plays_the_same_input_again_under_each_edit() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &["night:gem.xp=1", "night:hero.damage_taken=0"]);
    player.fight_until(400);
    let at = player.position();
    player.session().cheat(Cheat::Spawn { id: "night:gem".into(), at, count: 200 });
    let recorded = player.fight_until(1400);
    let hero = player.world().entity(player.world().seats[0].entity().unwrap()).unwrap();
    assert!(matches!(hero.extras().unwrap().blackboard["level"], sim::Data::Number(3.0..)), "too few cards were taken");
    let lap = |player: &mut Player| {
        player.arrive();
        assert_eq!(player.world().tick, 350);
        (0..2000).find(|_| (player.frame(DT), player.world().tick).1 == 1400).unwrap();
        let hash = player.hash();
        player.frame(DT);
        hash
    };
    player.session().start_loop(350, 1400);
    assert_eq!([lap(&mut player), lap(&mut player)], [recorded; 2]);

    player.wait(1.0);
    player.drag("night:hero.speed", 77.0);
    let changed = lap(&mut player);
    assert!(changed != recorded && lap(&mut player) == changed);
}

#[test]
fn it_pauses_steps_and_keeps_any_pace() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.session().step_once();
    player.wait(0.5);
    assert_eq!(player.world().tick, 1);
    player.session().set_paused(false);
    for (pace, ticks) in [(16.0, 160), (0.125, 161)] {
        player.session().set_pace(pace);
        player.wait(10.0 * DT);
        assert!(player.world().tick.abs_diff(ticks + 1) <= 1, "{} ticks at {pace}", player.world().tick);
    }
    assert!(!player.session().is_altered());
}

#[test]
fn a_long_match_reaches_back_two_minutes_and_no_further() {
    let sandbox = Sandbox::new();
    let mut player = Player::in_classic(&sandbox, &[]);
    player.session().jump(3000);
    player.arrive();
    player.session().jump(10_000);
    player.arrive();
    assert_eq!(player.session().timeline().reach(), (2700, 10_000));
    player.session().seek(0);
    player.arrive();
    assert_eq!(player.world().tick, 2700);
}

#[test]
fn a_match_with_cheats_or_rewind_pays_nothing_and_says_so() {
    let uses: [(fn(&mut Session), _); 3] = [
        (|session| session.set_pace(2.0), true),
        (|session| session.seek(3), false),
        (|session| session.cheat(Cheat::Spawn { id: "night:bat".into(), at: Vec2::ZERO, count: 1 }), false),
    ];
    for (act, pays) in uses {
        let sandbox = Sandbox::new();
        install_prize(&sandbox, 20);
        let mut player = Player::in_classic(&sandbox, &[]);
        player.wait(0.1);
        act(player.session());
        player.arrive();
        player.fight_until(20);
        player.wait(0.1);
        assert_eq!(player.sees("earns nothing"), !pays);
        drop(player);
        assert_eq!(sandbox.path("home/saves/test.ron").exists(), pays);
    }
}
