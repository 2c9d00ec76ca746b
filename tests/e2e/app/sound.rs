//! The whole mix of each game, rendered to `target/tmp/*.wav`; and sound and image files that can't be decoded.

use super::*;
use std::{fs, path::Path};
use view::Mixer;

const RATE: u32 = 24_000;
const SECONDS: u32 = 30;

/// A bot plays `mode` from `start` seconds in, at full volume.
fn render(mode: &str, start: f32, file: &Path) {
    let sandbox = Sandbox::new();
    sandbox.write("home/saves/base.ron", r#"(format: 1, data: {"volume": Number(1), "music": Number(1)})"#);
    let setup = Setup { mode: mode.into(), ..Setup::default() }.with_bots();
    let (mut player, mut mixer) =
        (Player::new(Launch { start: Some(setup), ..launch(&sandbox, None, &[]) }), Mixer::default());
    let mut frame = |player: &mut Player, dt, samples| {
        player.audio.iter().for_each(|&order| mixer.apply(order, player.app.latest(), None));
        player.frame(dt);
        (0..samples).flat_map(|_| mixer.next(f64::from(RATE).recip())).collect::<Vec<_>>()
    };
    player.app.session().unwrap().jump(sim::ticks(start.into()));
    while player.app.session().unwrap().heading_for().is_some() {
        frame(&mut player, 0.0, 0);
    }

    let format = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut wav = hound::WavWriter::create(file, format).unwrap();
    for _ in 0..SECONDS * 20 {
        frame(&mut player, 0.05, RATE / 20).into_iter().for_each(|sample| wav.write_sample(sample).unwrap());
    }
    wav.finalize().unwrap();
    assert!(player.heard.iter().collect::<std::collections::BTreeSet<_>>().len() >= 4, "{:?}", player.heard);
}

#[test]
fn half_a_minute_of_each_game_neither_clips_nor_falls_silent() {
    for (name, mode, start) in [("long-night", "night:long", 100.0), ("arena", "arena:hunt", 10.0)] {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.wav"));
        render(mode, start, &file);
        let samples: Vec<f32> = hound::WavReader::open(&file).unwrap().samples().map(Result::unwrap).collect();
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let limited = samples.iter().filter(|sample| sample.abs() > 0.89).count();
        let loudness =
            |part: &[f32]| (part.iter().map(|sample| sample * sample).sum::<f32>() / part.len() as f32).sqrt();
        // Of two channels, so half a second.
        let quietest = samples.chunks(RATE as usize).map(loudness).fold(f32::MAX, f32::min);
        println!(
            "{name}: peak {peak:.2}, {limited} samples at the limiter, RMS {:.3} and at least {quietest:.3}",
            loudness(&samples)
        );
        assert!(peak < 1.0 && limited < samples.len() / 1000 && quietest > 0.003, "{name}");
    }
}

#[test]
fn check_names_the_place_of_a_file_whose_header_is_sound_and_whose_body_is_not() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("content/examples/armoury");
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(64, 64, |x, y| image::Rgb([(x * y) as u8; 3]))
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let files = [
        ("Sprite", "a.png", png.into_inner(), "can't be drawn"),
        ("Sound", "a.ogg", fs::read(examples.join("bell/knell.ogg")).unwrap(), "can't be played"),
        ("Sound", "a.wav", fs::read(examples.join("disc/ping.wav")).unwrap(), "can't be played"),
    ];
    for (kind, name, mut bytes, words) in files {
        let sandbox = Sandbox::new();
        sandbox.pack("root/content/art", "", &format!("[\n{kind}(id: \"a\",\nfile: \"{name}\")]"));
        sandbox.write("root/scripts/README.md", "");
        let path = format!("root/content/art/{name}");
        sandbox.write(&path, &bytes);
        sandbox.run(&["check"]).exits(0);

        let spoilt = if name == "a.wav" { 20..36 } else { 100..bytes.len() };
        bytes[spoilt].fill(0x55);
        sandbox.write(&path, &bytes);
        let found = &sandbox.run(&["check", "--json"]).exits(1).json()["diagnostics"][0];
        assert!(found["message"].as_str().unwrap().contains(words), "{found}");
        assert_eq!([&found["line"], &found["column"]], [3, 7], "{found}");
    }
}

#[test]
fn a_sound_file_with_any_byte_of_its_header_changed_is_decoded_or_refused() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("content/examples/armoury");
    let whole = fs::read(examples.join("disc/ping.wav")).unwrap();
    let decode = |bytes: Vec<u8>| defs::Asset { path: "a.wav".into(), bytes: bytes.into(), hash: 0 }.recording();
    let expected: Vec<i32> = hound::WavReader::new(&whole[..]).unwrap().samples().map(Result::unwrap).collect();
    assert_eq!(decode(whole.clone()).unwrap().frames.len(), expected.len());
    for (at, byte) in (0..44).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte))) {
        let mut bytes = whole.clone();
        bytes[at] = byte;
        assert!(decode(bytes).map_or(true, |sound| sound.rate > 0 && !sound.frames.is_empty()));
    }
}

#[test]
fn music_that_a_restart_stops_plays_again_at_once() {
    let sandbox = Sandbox::new();
    let defs = format!(r#"{EXTRA_SCREEN}, Sound(id: "tune", music: true, gap: 5, notes: [(hz: 440)])"#);
    install(&sandbox, &defs, "function it.start() app.sound('tune') end function it.draw() end", "");
    let mut player = Player::in_classic(&sandbox, &[]);
    player.tap(Button::Escape);
    player.click("Restart");
    assert_eq!((player.times_heard("test:tune"), &player.log[..]), (2, &[][..]));
}
