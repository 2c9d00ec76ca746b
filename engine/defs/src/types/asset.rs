//! Images, sounds and fonts that a pack brings.

use super::{
    font_file::{FONT_EXTENSIONS, check_glyphs, open_font},
    recording::{DecodedSound, SOUND_FORMATS},
    request,
    sprite::aseprite::Document,
};
use crate::common::{extension, limits};
use serde::{Deserialize, Deserializer, de};
use std::{cell::Cell, fmt, io::Cursor, sync::Arc};
use xxhash_rust::xxh3::xxh3_64;

/// The file that a path in RON names: an image, a sprite, a sound or a font.
#[derive(Clone)]
pub struct Asset {
    /// `pack/path/file.png`.
    pub path: Arc<str>,
    /// The whole file, shared by every field that names it.
    pub bytes: Arc<[u8]>,
    /// The hash of the bytes, which is a key for caching what they decode to.
    pub hash: u64,
}

impl Asset {
    /// The extensions that a sound's name may have.
    const SOUND_EXTENSIONS: [&str; 7] = ["ogg", "oga", "wav", "mp3", "flac", "aiff", "aif"];

    pub(crate) fn is_image(&self) -> bool {
        extension(&self.path) == "png"
    }

    pub(crate) fn is_font(&self) -> bool {
        FONT_EXTENSIONS.contains(&extension(&self.path).as_str())
    }

    pub(crate) fn is_aseprite(&self) -> bool {
        matches!(&*extension(&self.path), "aseprite" | "ase")
    }

    pub(crate) fn is_sound(&self) -> bool {
        Self::SOUND_EXTENSIONS.contains(&extension(&self.path).as_str())
    }

    /// The complaint that it can't be drawn because of `cause`.
    pub(crate) fn undrawable(&self, cause: impl fmt::Display) -> String {
        format!("`{}` can't be drawn: {cause}", self.path)
    }

    /// The width and height of a PNG.
    pub(crate) fn image_size(&self) -> Result<[u32; 2], String> {
        check_png_header(&self.path, &self.bytes)
    }

    /// Its pixels.
    pub fn image(&self) -> Result<image::RgbaImage, String> {
        match image::load_from_memory_with_format(&self.bytes, image::ImageFormat::Png) {
            Ok(image) => Ok(image.into_rgba8()),
            Err(cause) => Err(self.undrawable(cause)),
        }
    }

    /// Its samples.
    pub fn recording(&self) -> Result<DecodedSound, String> {
        DecodedSound::decode(self.bytes.clone()).map_err(|cause| format!("`{}` can't be played: {cause}", self.path))
    }

    /// Whether all of it can be decoded. That is too slow for every load and reload, so only `check` asks.
    pub(crate) fn decodes(&self) -> Result<(), String> {
        if self.is_image() {
            self.image()?;
        } else if self.is_font() {
            check_glyphs(&self.path, &self.bytes)?;
        } else if self.is_aseprite() {
            let document = Document::parse(&self.bytes);
            document.and_then(|document| document.unpacks(&self.bytes)).map_err(|cause| self.undrawable(cause))?;
        } else if self.is_sound() {
            self.recording()?;
        }
        Ok(())
    }

    /// Checks the header only, which is enough to refuse a renamed or an oversized file.
    pub(crate) fn new(path: Arc<str>, bytes: Arc<[u8]>) -> Result<Self, String> {
        let extension = extension(&path);
        if extension == "png" {
            check_png_header(&path, &bytes)?;
        } else if Self::SOUND_EXTENSIONS.contains(&extension.as_str()) {
            check_sound_header(&path, &extension, &bytes)?;
        } else if FONT_EXTENSIONS.contains(&extension.as_str()) {
            open_font(&path, &bytes)?;
        } else if !matches!(&*extension, "aseprite" | "ase" | "json") {
            return Err(format!(
                "`{path}` is not a PNG image, an Aseprite file or a font, nor a sound in {SOUND_FORMATS}: convert it to one"
            ));
        }
        Ok(Self { hash: xxh3_64(&bytes), path, bytes })
    }
}

/// A sound is played for what it holds, so one format under the name of another is fine.
fn check_sound_header(path: &str, extension: &str, bytes: &[u8]) -> Result<(), String> {
    // Neither an MP3 without tags nor the 64-bit and compressed forms of WAV and AIFF are known to `infer`.
    let has_signature = [b"OggS", b"RIFF", b"RF64", b"FORM"].iter().any(|signature| bytes.starts_with(*signature));
    let what = match infer::get(bytes).map(|format| format.extension()) {
        Some(format) if Asset::SOUND_EXTENSIONS.contains(&format) => return Ok(()),
        _ if has_signature => return Ok(()),
        None if extension == "mp3" => return Ok(()),
        Some(format) => format!("holds {}, and ", format.to_uppercase()),
        None => String::new(),
    };
    let named = extension.to_uppercase();
    Err(format!("`{path}` {what}is not the {named} file that its name says: export it as {SOUND_FORMATS}"))
}

/// Returns the image's width and height.
fn check_png_header(path: &str, bytes: &[u8]) -> Result<[u32; 2], String> {
    if let Some(format) = infer::get(bytes).filter(|format| format.extension() != "png") {
        let format = format.extension().to_uppercase();
        return Err(format!("`{path}` holds {format}, and is not a PNG as its name says: export it as a PNG"));
    }
    let header = image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png).into_dimensions();
    let (width, height) = header.map_err(|error| format!("`{path}` is not a PNG that can be read: {error}"))?;
    let side = limits::IMAGE_SIDE;
    if width.max(height) > side {
        return Err(format!("`{path}` is {width} × {height} pixels, past the limit of {side} × {side}"));
    }
    Ok([width, height])
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.path)
    }
}

thread_local! {
    /// Serde could only pass a copy of the bytes, so the deserializer leaves the asset here to be taken.
    pub(crate) static PENDING_ASSET: Cell<Option<Asset>> = const { Cell::new(None) };
}

impl<'de> Deserialize<'de> for Asset {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct(request::ASSET, &[], de::IgnoredAny)?;
        PENDING_ASSET.take().ok_or_else(|| de::Error::custom("only a pack's RON can name a file"))
    }
}
