//! A thousand careless edits under one match.

use super::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{env, fs};

const FILES: [&str; 2] = ["home/mods/churn/things.ron", "home/mods/churn/pulse.luau"];

fn sound(file: usize, edit: u32) -> String {
    let extra = if edit.is_multiple_of(3) { r#"Stat(id: "luck", default: 1), Enemy(id: "moth"),"# } else { "" };
    let rock = format!(r#"Enemy(id: "rock", hp: {edit}, duration: 4, script: "pulse.luau")"#);
    let think = format!("function it.think(self) self.state.beats = (self.state.beats or 0) + {edit} end");
    [format!("[{extra} {rock}]"), script(&think).trim_end().into()][file].clone()
}

fn resident_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads its memory from /proc")]
fn a_thousand_random_edits_crash_nothing_leak_nothing_and_end_as_a_fresh_start() {
    // Memory can be judged only in a process with no other test in it.
    if env::var_os("GLOAMING_TEST_ALONE").is_none() {
        let (stdout, stderr) = alone("GLOAMING_TEST_ALONE", "1");
        assert!(stdout.contains("1 passed"), "{stdout}{stderr}");
        return print!("{stdout}");
    }
    let sandbox = Sandbox::new();
    let mode = r#"[Mode(id: "m", map: "f", script: "rules.luau"), Map(id: "f", size: (400, 400))]"#;
    sandbox.pack("home/mods/churn", "", mode);
    let rules = "function it.think() if world.tick % 10 == 0 then world.spawn('rock') end end";
    sandbox.write("home/mods/churn/rules.luau", script(rules));
    (0..2).for_each(|file| sandbox.write(FILES[file], sound(file, 1)));
    let start = || {
        let mut launch = launch(&sandbox, Some("churn:m"), &[]);
        launch.sources.switches = [("night".into(), false), ("arena".into(), false)].into();
        Player::new(launch)
    };
    let (mut player, mut rng, mut memory, mut reloads) = (start(), Pcg32::seed_from_u64(5), Vec::new(), 0);
    for edit in 2..1002 {
        let file = rng.random_range(0..2);
        let mut text = sound(file, edit);
        match rng.random_range(0..8) {
            0 => text.truncate(rng.random_range(1..text.len())),
            1 => text.insert_str(rng.random_range(0..text.len()), "\"\n)("),
            _ => {}
        }
        sandbox.write(FILES[file], text);
        // The rest come in bursts, as from an editor that saves at every key.
        if rng.random_bool(0.5) {
            player.log.clear();
            player.await_edit(|player| player.log.iter().any(|line| line.starts_with("reload")));
            reloads += usize::from(player.log[0].starts_with("reloaded"));
        }
        (0..5).for_each(|_| player.frame(0.1));
        memory.push(resident_kib());
    }
    (0..2).for_each(|file| sandbox.write(FILES[file], sound(file, 5000)));
    let fresh = start().world().content.hash;
    player.await_edit(|player| player.world().content.hash == fresh);
    assert!(reloads > 200 && player.world().tick > 29_000, "{reloads} reloads in {} ticks", player.world().tick);

    // Rewind holds two minutes, which have filled by the 240th edit.
    let [early, late] = [300..600, 700..1000].map(|edits| memory[edits].iter().copied().max().unwrap());
    println!("{reloads} reloads; at most {early} KiB early on, and {late} KiB late");
    assert!(late < early + 3000);
}
