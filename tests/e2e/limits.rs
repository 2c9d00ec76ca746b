//! Input far past each limit is refused by name, by a process that the system allows little memory.

use crate::support::{Sandbox, manifest};
use std::process::Command;

const MEMORY_KIB: u32 = 400 << 10;

/// Of the processor's time, so a busy machine does not count. It catches a hang; it is no measure of speed.
const SECONDS: u32 = 5;

#[track_caller]
fn assert_refused(sandbox: &Sandbox, args: &[&str], limit: &str) {
    let (plain, mut capped) = (sandbox.command(), Command::new("sh"));
    capped
        .arg("-c")
        .arg(format!(r#"ulimit -d {MEMORY_KIB} && ulimit -t {SECONDS} && "$@"; code=$?; times; exit $code"#));
    capped.arg("sh").arg(plain.get_program()).args(args).current_dir(sandbox.path(""));
    let output = capped.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.code() == Some(1) && stderr.contains(limit), "{}: {stderr:.2000}", output.status);
    println!("{limit}: {}", stdout.lines().last().unwrap());
}

#[track_caller]
fn check(defs: &str, limit: &str) {
    let sandbox = Sandbox::new();
    sandbox.pack("big", r#"needs: {"night": "*"}"#, &format!("[{defs}]"));
    assert_refused(&sandbox, &["check", "big"], limit);
}

#[test]
fn text_nesting_and_maps() {
    check(&" ".repeat(64 << 20), "limit of 8 MiB");
    check(&"[".repeat(4 << 20), "limit of 64");
    check(r#"Map(id: "a", tile_size: 1, size: (1e6, 1e6))"#, "limit of 1024 × 1024");
    check(
        &format!(r#"Map(id: "a", rows: [{:?}, {}])"#, " ".repeat(100_000), "\" \",".repeat(100_000)),
        "limit of 1024 × 1024",
    );
}

#[test]
fn a_small_file_that_multiplies() {
    let many = |count, each: &dyn Fn(u32) -> String| (0..count).map(each).collect::<String>();
    let children = |kind: &str, more: &str| many(5000, &|it| format!(r#"{kind}(id: "c{it}", like: "a", {more}),"#));
    let keys = many(5000, &|key| format!("k{key}: 1,"));
    for defs in [
        format!(r#"Enemy(id: "a", params: (list: [{}])), {}"#, "1,".repeat(20_000), children("Enemy", "")),
        format!(r#"Enemy(id: "a", params: ({keys})), {}"#, children("Enemy", "params: (k0: 2)")),
        format!(
            r#"Enemy(id: "a"), {} {}"#,
            children("Enemy", ""),
            r#"Patch(all: Enemy, tags: Append("t")),"#.repeat(5000)
        ),
        format!(r#"Enemy(id: "a"), {} Patch(all: Enemy, params: ({keys}))"#, children("Enemy", "")),
        format!(r#"Weapon(id: "a", max_level: 999), {}"#, children("Weapon", "")),
    ] {
        check(&defs, "limit of 20000000 values");
    }
}

#[test]
fn zips_and_images() {
    let (sandbox, manifest) = (Sandbox::new(), manifest("big", ""));
    let empty = (0..50_000).map(|number| (format!("{number}.txt"), ""));
    sandbox.zip("many.zip", empty.chain([("mod.ron".into(), &*manifest)]));
    assert_refused(&sandbox, &["check", "many.zip"], "limit of 10000 entries");

    let blank = " ".repeat(7 << 20);
    let blanks = (0..40).map(|number| (format!("{number}.ron"), &*blank));
    sandbox.zip("bomb.zip", blanks.chain([("mod.ron".into(), &*manifest)]));
    assert_refused(&sandbox, &["check", "bomb.zip"], "limit of 256 MiB");

    sandbox.pack("big", "", r#"[Sprite(id: "a", file: "a.png")]"#);
    image::GrayImage::new(5000, 5000).save(sandbox.path("big/a.png")).unwrap();
    assert_refused(&sandbox, &["check", "big"], "limit of 4096 × 4096");
}

#[test]
fn scripts() {
    for (body, limit) in [
        ("while true do end", "work limit"),
        ("local text = 'x' while true do text ..= text end", "memory limit"),
        (
            "for _ = 1, 60000 do world.spawn('dust', { at = random.direction() * 1e5 }) end",
            "limit of 250000 live entities",
        ),
    ] {
        let sandbox = Sandbox::new();
        let defs =
            r#"[Mode(id: "it", map: "map", script: "rules.luau"), Map(id: "map", size: (9, 9)), Prop(id: "dust")]"#;
        sandbox.pack("big", "", defs);
        sandbox.write("big/rules.luau", format!("return {{ think = function() {body} end }}"));
        assert_refused(&sandbox, &["sim", "big:it", "--mod", "big", "--seconds", "1"], limit);
    }
}
