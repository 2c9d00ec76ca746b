//! Sound files as tools write them are played, or the error names the cause and the cure.

use crate::*;
use gloaming_defs::SoundDef;

const RATE: u32 = 44_100;
/// Not a multiple of any decoder's block.
const LENGTH: usize = 2001;

fn sound(name: &str, bytes: &[u8]) -> Sources {
    modded(&format!(r#"Sound(id: "a", file: "{name}")"#)).file(name, bytes)
}

/// The left channel of a file that passes `check`, in sixteen bits.
#[track_caller]
fn played(name: &str, bytes: &[u8]) -> Vec<i16> {
    let sources = sound(name, bytes);
    assert_eq!(sources.diagnostics(), []);
    let content = Library::open(&sources).content(None).unwrap();
    let (_, sound) = content.all::<SoundDef>().next().unwrap();
    let decoded = sound.file.as_ref().unwrap().recording().unwrap();
    assert_eq!(decoded.rate, RATE);
    decoded.frames.iter().map(|[left, _]| (left * 32768.0) as i16).collect()
}

fn ramp() -> Vec<i16> {
    (0..LENGTH as i16).collect()
}

/// A WAV of the ramp, whose header states these lengths. `before` goes between the format and the samples.
fn wav(marker: &str, [whole, data]: [u32; 2], channels: u16, before: &[u8]) -> Vec<u8> {
    let block = 2 * channels;
    let mut bytes = [marker.as_bytes(), &whole.to_le_bytes(), b"WAVEfmt \x10\0\0\0\x01\0"].concat();
    bytes.extend(channels.to_le_bytes());
    bytes.extend([RATE, RATE * u32::from(block)].map(u32::to_le_bytes).concat());
    bytes.extend([block, 16].map(u16::to_le_bytes).concat());
    bytes.extend([before, b"data", &data.to_le_bytes()].concat());
    bytes.extend(ramp().iter().flat_map(|sample| sample.to_le_bytes().repeat(channels.into())));
    bytes
}

/// The checksum that FLAC and Ogg use, with `bits` bits.
fn crc(bytes: &[u8], bits: u32, polynomial: u64) -> u64 {
    let mut sum = 0;
    for &byte in bytes {
        sum ^= u64::from(byte) << (bits - 8);
        for _ in 0..8 {
            sum <<= 1;
            if sum >> bits == 1 {
                sum ^= 1 << bits | polynomial;
            }
        }
    }
    sum
}

#[test]
fn a_wav_plays_to_its_end_whatever_lengths_its_header_states() {
    let length = 2 * LENGTH as u32;
    for lengths in [[length + 36, length], [u32::MAX; 2], [0x7fff_f024, 0x7fff_f000], [0, 0], [36, 0], [length, length]]
    {
        assert_eq!(played("a.wav", &wav("RIFF", lengths, 1, b"")), ramp(), "{lengths:?}");
    }
    assert_eq!(played("a.wav", &wav("RF64", [u32::MAX; 2], 2, b"ds64\x04\0\0\0....")), ramp());
    assert_eq!(played("a.WAV", &wav("RIFF", [u32::MAX; 2], 2, b"LIST\x05\0\0\0INFO?\0")), ramp());
    let tagged = [wav("RIFF", [length + 48, length], 1, b""), b"id3 \x04\0\0\0tags".into()].concat();
    assert_eq!(played("a.wav", &tagged), ramp());
}

#[test]
fn a_flac_plays() {
    // One channel of sixteen bits and an unknown length, as when it is written to a pipe.
    let stream = u64::from(RATE) << 44 | 15 << 36;
    let block = (LENGTH as u16).to_be_bytes();
    let head = [b"fLaC\x80\0\0\x22".as_slice(), &block, &block, &[0; 6], &stream.to_be_bytes(), &[0; 16]].concat();
    // One frame, whose samples are stored as they are.
    let mut frame = [b"\xff\xf8\x79\x08\0".as_slice(), &(LENGTH as u16 - 1).to_be_bytes()].concat();
    frame.extend([crc(&frame, 8, 0x07) as u8, 0x02]);
    frame.extend(ramp().iter().flat_map(|sample| sample.to_be_bytes()));
    frame.extend((crc(&frame, 16, 0x8005) as u16).to_be_bytes());
    assert_eq!(played("a.flac", &[head, frame].concat()), ramp());
}

#[test]
fn an_mp3_plays_with_tags_or_without_and_under_another_name() {
    const FRAME_SAMPLES: usize = 1152;
    let silent_frames = [b"\xff\xfb\x90\xc0".as_slice(), &[0; 413]].concat().repeat(10);
    let tagged = [b"ID3\x04\0\0\0\0\0\x10".as_slice(), &[0; 16], &silent_frames].concat();
    for (name, bytes) in [("a.mp3", &silent_frames), ("a.mp3", &tagged), ("a.ogg", &tagged)] {
        assert_eq!(played(name, bytes), [0; 10 * FRAME_SAMPLES]);
    }
}

#[test]
fn what_cannot_be_played_is_named_with_its_cure() {
    let page = |flags: u8, number: u32, packet: &[u8]| {
        let position = if number < 2 { 0u64 } else { 960 };
        let mut page =
            [b"OggS\0".as_slice(), &[flags], &position.to_le_bytes(), &[1; 4], &number.to_le_bytes()].concat();
        page.extend([[0, 0, 0, 0, 1, packet.len() as u8].as_slice(), packet].concat());
        let sum = crc(&page, 32, 0x04c1_1db7) as u32;
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        page
    };
    let opus = [
        page(2, 0, b"OpusHead\x01\x01\0\0\x80\xbb\0\0\0\0\0"),
        page(0, 1, b"OpusTags\0\0\0\0\0\0\0\0"),
        page(4, 2, b"\xf8\xff\xfe"),
    ];
    for (name, bytes, message) in [
        ("a.ogg", opus.concat(), "its codec is Opus, so export it again as Ogg Vorbis"),
        ("a.opus", opus.concat(), "nor a sound in Ogg Vorbis"),
        ("a.mp3", b"\0\0\0\x20ftypM4A \0\0\0\0".into(), "holds M4A"),
        ("a.wav", wav("RIFF", [0, 0], 6, b""), "6 channels, so mix it down"),
    ] {
        assert_has(&sound(name, &bytes).complaint(), message);
    }
}
