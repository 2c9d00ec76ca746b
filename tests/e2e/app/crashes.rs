//! What a panic leaves behind.

use super::*;
use std::{env, fs, path::PathBuf};

#[test]
fn a_panic_leaves_a_log_and_a_replay_that_plays_anywhere_and_says_where() {
    // The panic hook is the whole process's.
    if let Some(home) = env::var_os("GLOAMING_TEST_CRASH").map(PathBuf::from) {
        return runtime::crash::guard(&home, || {
            let sandbox = Sandbox::new();
            let mut player =
                Player::new(Launch { home: Some(home.clone()), ..launch(&sandbox, Some("night:classic"), &[]) });
            player.send([Event::Down(Button::D)]);
            player.wait(1.0);
            panic!("planted at {:x}", player.hash());
        });
    }
    let sandbox = Sandbox::new();
    let (_, stderr) = alone("GLOAMING_TEST_CRASH", sandbox.path("home"));
    let named = |words| {
        let path = stderr.lines().find_map(|line| Some(line.split_once(words)?.1));
        PathBuf::from(path.unwrap_or_else(|| panic!("{stderr}")))
    };
    let (log, replay) = (named("Its log is "), named("The last match is "));
    assert!([&log, &replay].iter().all(|path| path.starts_with(sandbox.path("home/crashes"))));

    fs::remove_dir_all(sandbox.path("home/replays")).unwrap();
    let hash = runtime::Replay::open(&replay).unwrap().verify().unwrap().unwrap();
    let log = fs::read_to_string(log).unwrap();
    for part in [&format!("planted at {hash:x}"), "crashes.rs", env!("CARGO_PKG_VERSION")] {
        assert!(log.contains(part), "no `{part}` in {log}");
    }
}
