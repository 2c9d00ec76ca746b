//! The replays of every release. One of this simulation plays exactly, and one of another as well as it can.

use super::{
    fixtures::{IF_UNRELEASED, releases},
    *,
};
use runtime::{Replay, replay::newest};
use std::{fs, path::Path};

fn assert_still_plays(sandbox: &Sandbox, path: &Path) {
    let replay = Replay::open(path).unwrap();
    assert!(!replay.summary.cut_short && replay.summary.seconds > 0.0, "{path:?}");
    assert_eq!(replay.summary.checkpoints > 0, replay.summary.header.format > 1, "{path:?}");
    if replay.summary.header.has_this_simulation() {
        if let Err(divergence) = replay.verify().unwrap() {
            panic!(
                "The simulation has changed since {path:?}: {divergence}. If that is meant, follow \
                \"Changing the simulation\" in docs/architecture.md. {IF_UNRELEASED}"
            );
        }
    } else if replay.summary.checkpoints > 0 {
        assert_ends_as_recorded(&replay);
    } else {
        assert_opens_whole_and_says_how_to_upgrade(sandbox, path, &replay);
    }
}

fn assert_ends_as_recorded(replay: &Replay) {
    let mut timeline = replay.timeline().unwrap();
    while !timeline.at_end() {
        if let Err(divergence) = timeline.advance() {
            assert!(!divergence.cause.contains("damaged"), "{divergence}");
        }
        assert_eq!(timeline.game.faults(), []);
    }
    let world = timeline.world();
    assert_eq!((world.time(), &world.outcome), (replay.summary.seconds, &replay.summary.outcome));
}

fn assert_opens_whole_and_says_how_to_upgrade(sandbox: &Sandbox, path: &Path, replay: &Replay) {
    let path = path.to_str().unwrap();
    // A replay in which nothing that has changed ever happens still verifies.
    if replay.verify().unwrap().is_err() {
        let complaint = sandbox.run(&["replay", path, "--verify"]).exits(1).stderr;
        assert!(complaint.contains("is the first that differs") && complaint.contains("0.1.1"), "{complaint}");
    }
    sandbox.run(&["replay", path, "--export", "copy"]).exits(0);
    let copy = Replay::open(&sandbox.path("copy")).unwrap().summary;
    let summary = &replay.summary;
    assert_eq!((copy.seconds, copy.edits, copy.cheats), (summary.seconds, summary.edits, summary.cheats));
    assert_eq!(copy.outcome, summary.outcome);
    fs::remove_file(sandbox.path("copy")).unwrap();
}

#[test]
fn every_replay_with_cheats_edits_and_rewinds_still_plays() {
    for (_, sandbox) in releases() {
        fs::remove_dir_all(sandbox.path("home/mods")).unwrap();
        for path in [sandbox.path("home/shared.replay"), newest(&sandbox.path("home/replays")).unwrap()] {
            let summary = Replay::open(&path).unwrap().summary;
            assert!(summary.outcome.is_some() && summary.edits > 0 && summary.cheats > 0);
            assert_still_plays(&sandbox, &path);
        }
    }
}

#[test]
fn every_whole_match_still_plays() {
    for (_, sandbox) in super::fixture_matches::releases_with("matches") {
        let paths = fs::read_dir(sandbox.path("home/matches")).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            assert_still_plays(&sandbox, &path);
        }
    }
}

#[test]
fn this_version_of_the_simulation_has_a_replay_to_pin_it() {
    let versions = |path: &Path| {
        let header = Replay::open(path).unwrap().summary.header;
        (header.format, header.simulation)
    };
    let sandbox = Sandbox::new();
    drop(Player::in_classic(&sandbox, &[]));
    let ours = versions(&newest(&sandbox.path("home/replays")).unwrap());
    let is_pinned = releases().iter().any(|(_, old)| versions(&old.path("home/shared.replay")) == ours);
    assert!(is_pinned, "{ours:?} needs fixtures");
}
