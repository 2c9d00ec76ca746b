//! Matches that were left half way, as each release kept them.

use super::{fixture_matches::releases_with, *};
use crate::support::{copy, files_in, fixtures};
use runtime::Replay;
use serde_json::{Value, json};
use std::fs;

/// Each mode, and the tick on which it is left.
const LEFT_AT: [(&str, u32); 3] = [("night:long", 2500), ("arena:hunt", 1000), ("relic:vault", 400)];

fn folder_name(mode: &str) -> String {
    format!("midway/{}", mode.replace(':', "-"))
}

/// Where the match stands, in terms that mean the same in every release.
fn standing(player: &Player) -> Value {
    let world = player.world();
    let health: f64 = world.entities().map(|(_, entity)| entity.hp()).sum();
    json!({
        "mode": world.setup.mode,
        "tick": world.tick,
        "entities": world.entities().count(),
        "health": health.round(),
        "position": player.position().to_array().map(|axis| axis.to_string()),
    })
}

#[test]
fn every_suspended_match_continues_from_where_it_was_left_and_is_not_paid_again() {
    for (release, old) in releases_with("midway") {
        for (mode, tick) in LEFT_AT {
            let sandbox = Sandbox::new();
            copy(&old.path("home").join(folder_name(mode)), &sandbox.path("home"));
            let left: Value = serde_json::from_slice(&fs::read(sandbox.path("home/left.json")).unwrap()).unwrap();
            let saves = files_in(&sandbox.path("home/saves"));
            assert_eq!(standing(&Player::continuing(&sandbox)), left, "{release}");
            assert_eq!(files_in(&sandbox.path("home/saves")), saves, "{release}: {mode}");

            let mut player = Player::continuing(&sandbox).unpaused();
            let hash = player.fight_until(tick + 300);
            assert_eq!(player.log, [""; 0], "{release}: {mode}");
            drop(player);
            let replay = Replay::open(&runtime::replay::newest(&sandbox.path("home/replays")).unwrap()).unwrap();
            assert_eq!(replay.verify(), Ok(Ok(hash)), "{release}: {mode}");
        }
    }
}

#[test]
#[ignore = "writes tests/fixtures, for a release"]
fn write_the_fixtures() {
    let release = fixtures().join(env!("CARGO_PKG_VERSION"));
    for (mode, tick) in LEFT_AT {
        let sandbox = Sandbox::new();
        if mode.starts_with("relic") {
            copy(&release.join("mods/relic"), &sandbox.path("home/mods/relic"));
        }
        let mut player = Player::new(launch(&sandbox, Some(mode), &[]));
        player.fight_until(tick);
        let left = standing(&player);
        drop(player);

        let folder = release.join(folder_name(mode));
        fs::remove_dir_all(&folder).ok();
        copy(&sandbox.path("home/suspended"), &folder.join("suspended"));
        if sandbox.path("home/saves").exists() {
            copy(&sandbox.path("home/saves"), &folder.join("saves"));
        }
        fs::write(folder.join("left.json"), format!("{left}\n")).unwrap();
    }
}
