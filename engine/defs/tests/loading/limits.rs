//! Input just inside each limit loads, and input past it is refused by name.

use crate::*;

#[track_caller]
fn edge(limit: usize, message: &str, sources: impl Fn(usize) -> Sources) {
    assert_eq!(sources(limit).diagnostics(), []);
    assert_has(&sources(limit + 1).complaint(), message);
}

#[test]
fn text_files() {
    edge(8 << 20, "limit of 8 MiB", |size| modded("").file("big.ron", " ".repeat(size)));
    edge(8 << 20, "limit of 8 MiB", |size| modded("").file("big.lua", " ".repeat(size)));
}

#[test]
fn nesting() {
    let nested = |depth: usize| {
        modded(&format!(r#"Enemy(id: "a", params: (x: {}{}))"#, "[".repeat(depth - 3), "]".repeat(depth - 3)))
    };
    edge(64, "limit of 64", nested);
    assert_has(&nested(1_000_000).complaint(), "limit of 64");
}

#[test]
fn maps_and_levels() {
    let map = |fields: String| modded(&format!(r#"Map(id: "a", {fields})"#));
    edge(1024, "limit of 1024 × 1024", |side| map(format!("tile_size: 10, size: (10, {side}0)")));
    edge(1024, "limit of 1024 × 1024", |side| map(format!("rows: [{:?}]", " ".repeat(side))));
    let legend = |count| ('一'..).take(count).map(|letter| format!("'{letter}': (),")).collect::<String>();
    edge(255, "limit of 255", |count| map(format!("size: (1, 1), legend: {{{}}}", legend(count))));
    edge(999, "limit of 999", |level| modded(&format!(r#"Weapon(id: "a", max_level: {level})"#)));
}

#[test]
fn images_and_sounds() {
    let sprite = |png: Vec<u8>| modded(r#"Sprite(id: "a", file: "a.png")"#).file("a.png", png);
    let png = |width: usize| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(width as u32, 1).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    edge(4096, "limit of 4096 × 4096", |width| sprite(png(width)));
    assert_has(&sprite("GIF89a".into()).complaint(), "not a PNG");
    assert_has(&modded(r#"Sound(id: "a", file: "a.ogg")"#).file("a.ogg", "text").complaint(), "not the OGG file");
    assert_has(&sprite(b"\xff\xd8\xff\xe0".into()).complaint(), "holds JPG");
    let [small, large] = [1, 2].map(|width| Library::open(&sprite(png(width))).content(None).unwrap());
    assert_eq!((small.hash == large.hash, small.diff(&large)), (false, vec!["mod/a.png changed".into()]));
}

#[test]
fn a_small_file_cannot_multiply_without_bound() {
    let children: String = (0..2000).map(|number| format!(r#"Weapon(id: "w{number}", like: "a"),"#)).collect();
    assert_has(
        &modded(&format!(r#"Weapon(id: "a", max_level: 999), {children}"#)).complaint(),
        "limit of 20000000 values",
    );
}

#[test]
fn long_chains_do_not_overflow_the_stack() {
    let chain: String =
        (0..20_000).map(|number| format!(r#"Enemy(id: "e{number}", like: "e{}"),"#, number + 1)).collect();
    let patches = r#"Patch(id: "e0", hp: Plus(1)),"#.repeat(20_000);
    let sources = Sources::default().pack("mod", "", &format!(r#"[{chain} Enemy(id: "e20000", hp: 1), {patches}]"#));
    assert_eq!(sources.value("mod:e0.hp"), "20001");
}

#[test]
fn a_long_line_of_heirs_may_each_change_a_field() {
    let heirs: String = (1..=20_000)
        .map(|number| format!(r#"Enemy(id: "e{number}", like: "e{}", hp: Plus(1)),"#, number - 1))
        .collect();
    let sources = Sources::default().pack("mod", "", &format!(r#"[Enemy(id: "e0", hp: 1, name: "蝠"), {heirs}]"#));
    let shown = Library::open(&sources).show(None, "mod:e20000.hp").0.unwrap();
    assert_eq!((&*shown.value.to_string(), shown.sources.len()), ("20001", 20_001));
    // All are on one line, whose columns count characters.
    let last = 1 + r#"[Enemy(id: "e0", hp: 1, name: "蝠"), "#.chars().count() + heirs.rfind("Plus").unwrap();
    assert_eq!([shown.sources[0].column, shown.sources[20_000].column], [22, last]);
}
