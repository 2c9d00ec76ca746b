//! Putting right the header of a WAV.
//!
//! A program that writes to a pipe can't go back to fill in the lengths, so it leaves zero or a huge number there.

/// The bytes of a chunk's name and length.
const CHUNK_HEADER: usize = 8;

/// A WAV of just the format and the samples of `file`, with lengths that are true. There is none for any other file.
pub fn with_true_lengths(file: &[u8]) -> Option<Vec<u8>> {
    // RF64 is a WAV whose header has placeholders for the lengths.
    let body = file.strip_prefix(b"RIFF").or(file.strip_prefix(b"RF64"))?;
    let mut rest = body.get(4..)?.strip_prefix(b"WAVE")?;
    let mut format = None;
    let samples = loop {
        let (header, contents) = rest.split_at_checked(CHUNK_HEADER)?;
        let (name, length) = header.split_last_chunk()?;
        let length = u32::from_le_bytes(*length) as usize;
        match name {
            b"data" if length == 0 => break contents,
            b"data" => break contents.get(..length).unwrap_or(contents),
            b"fmt " => format = contents.get(..length),
            _ => {}
        }
        // A chunk is padded to an even length.
        rest = contents.get(length.checked_next_multiple_of(2)?..)?;
    };
    let chunks = [b"WAVE".as_slice(), &chunk(b"fmt ", format?), &chunk(b"data", samples)].concat();
    Some(chunk(b"RIFF", &chunks))
}

fn chunk(name: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    let length = (contents.len() as u32).to_le_bytes();
    let padding = &[0][..contents.len() % 2];
    [name, &length, contents, padding].concat()
}
