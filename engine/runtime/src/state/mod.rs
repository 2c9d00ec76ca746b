//! A whole match as portable bytes. Its hash, suspending and the checkpoints of replays all use this one encoding.
//!
//! The bytes are `GLST`, the version as four bytes with the lowest first, and then a gzip stream of two MessagePack
//! maps with named fields: the part that is hashed, and the rest.

mod compare;
mod list_items;

pub use compare::Difference;

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use list_items::CountItems;
use script::{Fault, ScriptState};
use serde::{Deserialize, Serialize, de::DeserializeSeed};
use sim::{
    RecordedInput, World,
    state::{Lookups, WorldState},
};
use std::io::{Read, Write};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8] = b"GLST";

/// Raised when the records change. Every version up to this one must stay readable. The hash changes with the records,
/// so the replays' `SIMULATION` is raised too.
const VERSION: u32 = 2;

/// What a state may come to, unpacked. The most entities that a match can hold take a third of it.
const MOST_BYTES: usize = 128 << 20;

/// How deeply the records may nest. Each table of plain data takes three levels.
const DEEPEST: usize = 3 * sim::Data::DEEPEST + 16;

/// A match at one moment, as plain data. With its content and its setup, it is the whole match.
#[derive(Clone)]
pub struct MatchState {
    pub(crate) hashed: Hashed,
    pub(crate) unhashed: Unhashed,
}

/// What is the same wherever the match is played, and in its replay.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hashed {
    pub world: WorldState,
    pub scripts: ScriptState,
}

/// What is needed to carry on, but may differ between two copies of a match that agree. Bots think only where a match
/// is played: its replay has their input in their place.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Unhashed {
    pub lookups: Lookups,
    pub bots: ScriptState,
    /// What each seat gave last.
    pub inputs: Vec<RecordedInput>,
    pub faults: Vec<Fault>,
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(record).expect("plain data can always be written to memory")
}

impl Hashed {
    pub fn new(world: &World, scripts: ScriptState) -> (Self, Lookups) {
        let (world, lookups) = world.state();
        (Self { world, scripts }, lookups)
    }

    pub fn hash(&self) -> u64 {
        xxh3_64(&encode(self))
    }
}

impl MatchState {
    /// The hash of the encoded world and of its scripts' state. Two matches with one hash will go on alike.
    pub fn hash(&self) -> u64 {
        self.hashed.hash()
    }

    /// The state as bytes, unless it is too large to be read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let parts = [encode(&self.hashed), encode(&self.unhashed)];
        if parts.iter().map(Vec::len).sum::<usize>() > MOST_BYTES {
            return Err(too_large());
        }
        let mut packer = GzEncoder::new([MAGIC, &VERSION.to_le_bytes()].concat(), Compression::default());
        let packed = parts.iter().try_for_each(|part| packer.write_all(part)).and_then(|()| packer.finish());
        Ok(packed.expect("writing to memory does not fail"))
    }

    /// Reads bytes that are trusted in nothing. What they describe is checked as a match is made of it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let header = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, packed) = header.ok_or("it is not the state of a match")?;
        if u32::from_le_bytes(*version) > VERSION {
            return Err("the match's state is from a newer version".into());
        }
        let mut unpacked = Vec::new();
        GzDecoder::new(packed).take(MOST_BYTES as u64 + 1).read_to_end(&mut unpacked).map_err(damaged)?;
        if unpacked.len() > MOST_BYTES {
            return Err(too_large());
        }

        let start_reading = || {
            let mut reader = rmp_serde::Deserializer::from_read_ref(&unpacked);
            reader.set_max_depth(DEEPEST);
            reader
        };
        let mut reader = start_reading();
        let mut items = 0;
        for _part in 0..2 {
            CountItems(&mut items).deserialize(&mut reader).map_err(damaged)?;
        }

        let mut reader = start_reading();
        let hashed = Hashed::deserialize(&mut reader).map_err(damaged)?;
        let unhashed = Unhashed::deserialize(&mut reader).map_err(damaged)?;
        hashed.scripts.check()?;
        unhashed.bots.check()?;
        Ok(Self { hashed, unhashed })
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> String {
    // A cause may quote the bytes, at any length.
    let cause: String = cause.to_string().chars().take(200).collect();
    format!("the match's state is damaged: {cause}")
}

fn too_large() -> String {
    format!("the match's state passes the limit of {} MiB", MOST_BYTES >> 20)
}
