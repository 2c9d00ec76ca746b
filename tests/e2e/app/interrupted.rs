//! Saving, in a real process that is killed or that runs out of room.
//!
//! That process is this test binary again, running the same test with [`GAME`] set.

use super::*;
use rand::{RngExt, SeedableRng};
use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

/// Names the sandbox in which a process is to be the game.
const GAME: &str = "GLOAMING_TEST_GAME";

/// A hall that counts its frames, and saves the count twice, at either end of a large file.
fn counting_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pack("root/content/tally", "", r#"[Screen(id: "hall", home: true, script: "hall.luau")]"#);
    let hall = r#"function it.draw()
        local count = app.saved("a") or 0
        assert(count == (app.saved("z") or 0), "the save is torn")
        app.save("a", count + 1)
        app.save("bulk", string.rep("x", 60000))
        app.save("z", count + 1)
        return { text = `{count}` }
    end"#;
    sandbox.write("root/content/tally/hall.luau", script(hall));
    sandbox
}

/// The count that the hall starts from, and what the game has to say about it.
fn open(sandbox: &Sandbox) -> (u32, Vec<String>) {
    let player = Player::in_hall(sandbox);
    (player.words()[0].parse().unwrap(), player.log.clone())
}

/// In the game's process, plays this many frames, and after each prints the count and what there is to say.
fn be_the_game(frames: usize) -> bool {
    let Some(folder) = env::var_os(GAME).map(std::path::PathBuf::from) else { return false };
    let sources = Sources { root: Root::Disk(folder.join("root")), ..Sources::default() };
    let mut player = Player::new(Launch { sources, home: Some(folder.join("home")), ..Launch::default() });
    for _ in 0..frames {
        player.frame(0.1);
        println!("count {} {:?}", player.words()[0], player.log);
    }
    true
}

/// Runs the calling test as the game, by way of `before` and its arguments if there are any.
fn game(sandbox: &Sandbox, before: &[&str]) -> Command {
    let (program, test) = (env::current_exe().unwrap(), thread::current().name().unwrap().to_owned());
    let words: Vec<_> = [before, &[program.to_str().unwrap(), "--exact", &test, "--nocapture", "--quiet"]].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).env(GAME, sandbox.path("")).stdout(Stdio::piped());
    command
}

#[test]
fn two_hundred_kills_while_it_saves_lose_nothing() {
    /// A change waits for at most half a second, and frames are a tenth.
    const FRAMES_TO_DISK: u32 = 7;
    if be_the_game(usize::MAX) {
        return;
    }
    let (sandbox, rng) = (counting_sandbox(), &mut rand_pcg::Pcg32::seed_from_u64(1));
    let files = || fs::read_dir(sandbox.path("home/saves")).unwrap().map(|file| file.unwrap().file_name());
    let (mut before, mut caught_writing) = (0, 0);
    for _ in 0..200 {
        let mut game = game(&sandbox, &[]).spawn().unwrap();
        let lines = BufReader::new(game.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut counts = lines.filter_map(|line| line.strip_prefix("count ")?.strip_suffix(" []")?.parse::<u32>().ok());
        let first = counts.next().unwrap();
        thread::sleep(Duration::from_micros(rng.random_range(0..10_000)));
        game.kill().unwrap();
        game.wait().unwrap();
        caught_writing += files().filter(|name| name.to_string_lossy().starts_with(".draft")).count();

        let (shown, (count, log)) = (counts.last().unwrap_or(first), open(&sandbox));
        assert!(
            log.is_empty() && first > before && count >= first && count + FRAMES_TO_DISK >= shown,
            "{count} of {shown}: {log:?}"
        );
        before = count;
    }
    println!("{caught_writing} kills left a half-written draft");
    assert!(caught_writing > 0);
    assert_eq!(files().count(), ["tally.ron", "tally.ron.bak", ".lock"].len());
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_reported_once_and_spoils_neither_a_save_nor_its_backup() {
    if be_the_game(50) {
        return;
    }
    let sandbox = counting_sandbox();
    let play_with_no_room = || {
        // No file may grow past a few KiB, so each write fails part of the way through.
        let output = game(&sandbox, &["sh", "-c", r#"trap "" XFSZ; ulimit -f 8; exec "$@""#, "sh"]).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let last = stdout.lines().rfind(|line| line.starts_with("count")).unwrap().to_owned();
        assert!(output.status.success() && last.matches("tally.ron was not saved").count() == 1, "{stdout}");
        last.split(' ').nth(1).unwrap().parse::<u32>().unwrap()
    };
    assert_eq!(open(&sandbox), (0, vec![]));
    assert_eq!(play_with_no_room(), 51);
    assert_eq!(open(&sandbox), (1, vec![]));

    // It has no room to mend a damaged save either, but still plays from the backup.
    sandbox.write("home/saves/tally.ron", "");
    assert_eq!(play_with_no_room(), 52);
    assert_eq!(open(&sandbox).0, 2);
}
