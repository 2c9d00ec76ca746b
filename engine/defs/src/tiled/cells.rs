//! The encodings of a layer's cells.

use base64::Engine;
use serde::{Deserialize, Deserializer, de};
use std::{fmt, io::Read};

/// The global ids of some tiles, as a file holds them.
pub enum Data {
    Plain(Vec<u32>),
    Csv(String),
    Base64(String),
}

impl Data {
    /// Decodes the `count` ids that it must hold. No more than that is ever unpacked.
    pub fn decode(self, compression: &str, count: usize) -> Result<Vec<u32>, String> {
        let ids = match self {
            Self::Plain(ids) => ids,
            Self::Csv(text) => decode_csv(&text, count)?,
            Self::Base64(text) => decode_base64(text, compression, count)?,
        };
        match ids.len() {
            found if found < count => Err(format!("it has {found} cells, but its size calls for {count}")),
            found if found > count => Err(format!("it has more than the {count} cells that its size calls for")),
            _ => Ok(ids),
        }
    }
}

fn decode_csv(text: &str, count: usize) -> Result<Vec<u32>, String> {
    let words = text.split_terminator(',').map(str::trim).filter(|word| !word.is_empty());
    words.take(count + 1).map(|word| word.parse().map_err(|_| format!("`{word:.20}` is not a tile's number"))).collect()
}

fn decode_base64(mut text: String, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    text.retain(|letter| !letter.is_ascii_whitespace());
    let packed =
        base64::prelude::BASE64_STANDARD.decode(text).map_err(|why| format!("its base64 is damaged: {why}"))?;
    let damaged = |why: &dyn fmt::Display| format!("its {compression} data is damaged: {why}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&*packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&*packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&*packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&*packed).map_err(|why| damaged(&why))?),
        other => return Err(format!("`{other:.20}` is not a compression: choose zlib, gzip, zstd or none")),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|why| damaged(&why))?;
    Ok(bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect())
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(DataVisitor)
    }
}

/// Reads a list straight into numbers. An untagged enum would first copy it, at eight times the size.
struct DataVisitor;

impl<'de> de::Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of tiles, or base64")
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Base64(text.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(ids)).map(Data::Plain)
    }
}
