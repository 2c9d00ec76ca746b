//! The state of a match, changed value by value so that most of what comes out still decodes.

use super::*;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rand::{RngExt, seq::IndexedRandom};
use rmpv::Value;
use runtime::{Match, MatchState, SeatInputs};
use std::io::{Read, Write};

/// The bytes before the gzip stream.
const HEADER: usize = 8;

const INTEGERS: [u64; 12] = [0, 1, 2, 3, 7, 255, 256, 65_535, 250_000, (1 << 31) - 1, u32::MAX as u64, u64::MAX];
const FLOATS: [f32; 11] = [0.0, -0.0, 1.0, -1.0, 1e-30, 4e6, -7e6, 1e14, 3e38, f32::INFINITY, f32::NAN];

/// Walks down to a random value. Each field is as likely as the next, however much it holds.
fn pick<'a>(value: &'a mut Value, rng: &mut Pcg32) -> &'a mut Value {
    let count = match value {
        Value::Array(items) => items.len(),
        Value::Map(fields) => fields.len(),
        _ => 0,
    };
    if count == 0 || rng.random_ratio(1, 12) {
        return value;
    }
    let at = rng.random_range(0..count);
    match value {
        Value::Array(items) => pick(&mut items[at], rng),
        Value::Map(fields) => pick(&mut fields[at].1, rng),
        _ => unreachable!(),
    }
}

fn mutate(value: &mut Value, other: Value, rng: &mut Pcg32) {
    match value {
        _ if rng.random_ratio(1, 12) => *value = other,
        Value::Integer(old) if rng.random() => {
            *value = (old.as_u64().unwrap_or(0) ^ 1 << rng.random_range(0..4)).into()
        }
        Value::Integer(_) => *value = (*INTEGERS.choose(rng).unwrap()).into(),
        Value::F32(number) => *number = *FLOATS.choose(rng).unwrap(),
        Value::F64(number) => *number = f64::from(*FLOATS.choose(rng).unwrap()),
        Value::Boolean(flag) => *flag = !*flag,
        Value::Binary(bytes) if !bytes.is_empty() => mutate::damage(bytes, rng),
        Value::Array(items) if !items.is_empty() => {
            let at = rng.random_range(0..items.len());
            match rng.random_range(0..3) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => items.swap(0, at),
            }
        }
        Value::Map(fields) if !fields.is_empty() => drop(fields.remove(rng.random_range(0..fields.len()))),
        _ => *value = other,
    }
}

fn fuzz_state(name: &str, sources: &Sources, mode: &str, ticks: u32) {
    let content = defs::Library::open(sources).content(Some(mode)).unwrap();
    let mut game =
        Match::new(content.clone(), Setup { mode: mode.into(), seed: 1, ..Setup::default() }.with_bots()).unwrap();
    (0..ticks).for_each(|_| game.step(&SeatInputs::new()));
    let bytes = game.snapshot().state().to_bytes().unwrap();
    let mut unpacked = Vec::new();
    GzDecoder::new(&bytes[HEADER..]).read_to_end(&mut unpacked).unwrap();
    let mut rest = &unpacked[..];
    let parts = [(); 2].map(|()| rmpv::decode::read_value(&mut rest).unwrap());

    let make = |rng: &mut Pcg32| {
        let mut parts = parts.clone();
        for _ in 0..rng.random_range(1..=2) {
            let part = &mut parts[usize::from(rng.random_ratio(1, 6))];
            let other = pick(part, rng).clone();
            mutate(pick(part, rng), other, rng);
        }
        let mut unpacked = Vec::new();
        parts.iter().for_each(|part| rmpv::encode::write_value(&mut unpacked, part).unwrap());
        if rng.random_ratio(1, 20) {
            mutate::damage(&mut unpacked, rng);
        }
        let mut packer = GzEncoder::new(bytes[..HEADER].to_vec(), Compression::fast());
        packer.write_all(&unpacked).unwrap();
        packer.finish().unwrap()
    };
    fuzz(name, 150, make, |bytes| {
        let Ok(state) = MatchState::from_bytes(bytes) else { return false };
        state.first_difference(&game.snapshot().state());
        let Ok(mut restored) = Match::restore(content.clone(), game.world.setup.clone(), state) else { return false };
        assert_sound(&restored.world);
        let mut stage = view::MatchView::new(&restored.world, 0, vec2(640.0, 360.0));
        for _ in 0..40 {
            restored.step(&SeatInputs::new());
            stage.observe(&restored.world, &mut view::Sounds::default(), &view::Settings::default());
        }
        assert_sound(&restored.world);
        for fault in restored.faults() {
            fault.diagnostic(&content);
        }
        restored.reload(content.clone()).unwrap();
        restored.snapshot().state().to_bytes().is_ok()
    });
}

// Each is taken a little before a keyframe, so that the restored match passes one.

#[test]
fn state_of_a_small_game() {
    fuzz_state("state", &Sources::default().with_pack(game()), MODE, 280);
}

#[test]
fn state_of_a_hunt() {
    fuzz_state("state-hunt", &Sources::bundled(), "arena:hunt", 1180);
}

#[test]
fn state_of_a_long_night() {
    fuzz_state("state-night", &Sources::bundled(), "night:long", 3580);
}
