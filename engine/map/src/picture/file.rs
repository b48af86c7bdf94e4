//! Decoding and encoding picture files, with size limits and plain messages for damaged ones.

use std::io::{Cursor, ErrorKind};
use std::path::Path;

use glam::U64Vec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::Picture;
use crate::error::Error;
use crate::files::{self, FileError, StagedFile};

/// The longest side of a picture, in pixels.
pub const MAX_SIDE: u32 = 65_535;
/// The most pixels in a picture: 16,384 × 16,384.
pub const MAX_PIXELS: u64 = 1 << 28;

const FORMATS: &[ImageFormat] =
    &[ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::WebP];
const CUT_OFF: &str = "the picture is cut off: the file ends before its last pixel";

/// Refuses a picture with no pixels, or one past [`MAX_SIDE`] or [`MAX_PIXELS`].
pub fn check_size(size: impl Into<U64Vec2>) -> Result<(), Error> {
    let U64Vec2 { x, y } = size.into();
    if x.min(y) > 0 && x.max(y) <= u64::from(MAX_SIDE) && x * y <= MAX_PIXELS {
        return Ok(());
    }
    Err(Error::Size(format!(
        "a picture of {x}×{y} pixels is outside the limits: 1 to {MAX_SIDE} pixels a side, and {MAX_PIXELS} in all"
    )))
}

/// Whether a file starts as pictures do, readable or not.
pub fn is_picture(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok()
}

/// Reads a PNG, JPEG, BMP, GIF or WebP file, whatever its extension.
pub fn load(path: impl AsRef<Path>) -> Result<Picture, FileError> {
    decode(path.as_ref(), &files::read(path.as_ref())?)
}

/// Decodes the bytes of a PNG, JPEG, BMP, GIF or WebP file. `path` is for messages.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Picture, FileError> {
    decode_turned(path, bytes, true)
}

/// `upright` applies the EXIF orientation, which Tiled ignores.
pub(crate) fn decode_turned(path: &Path, bytes: &[u8], upright: bool) -> Result<Picture, FileError> {
    let format = image::guess_format(bytes).or(Err(FileError::new(path, "this is not a PNG, JPEG or BMP picture")))?;
    if !FORMATS.contains(&format) {
        let name = format!("{format:?}").to_uppercase();
        return Err(FileError::new(path, format_args!("this is a {name} picture; save it as PNG, JPEG or BMP")));
    } else if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(FileError::new(path, CUT_OFF));
    }
    let damaged = |error: ImageError| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => FileError::new(path, CUT_OFF),
        ImageError::Limits(_) => FileError::new(path, "the picture is too large to read"),
        _ => FileError::new(path, format_args!("the picture is damaged: {error}")),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    check_size(glam::UVec2::from(decoder.dimensions())).map_err(|error| FileError::new(path, error))?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if upright {
        picture.apply_orientation(orientation);
    }
    Ok(picture.into_rgba8())
}

/// The decoder fills a cut-off JPEG with grey and reports nothing, so look for the end marker.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut at = 2;
    // Headers are stepped over, because a thumbnail in them has an end marker of its own.
    loop {
        match bytes.get(at..at + 4) {
            None => return false,
            Some([0xff, START_OF_SCAN, ..]) => return bytes[at..].windows(2).any(|pair| pair == END_OF_IMAGE),
            Some(&[0xff, 0x02..=0xfe, high, low]) => at += 2 + usize::from(u16::from_be_bytes([high, low])),
            Some(_) => at += 1,
        }
    }
}

/// The bytes of a PNG file.
///
/// # Panics
/// If the picture has no pixels.
pub fn encode_png(picture: &Picture) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Sub);
    picture.write_with_encoder(encoder).expect("any picture with pixels has a PNG form");
    bytes
}

/// Writes a PNG file atomically.
pub fn save_png(picture: &Picture, path: impl AsRef<Path>) -> Result<(), FileError> {
    check_size(super::size(picture)).map_err(|error| FileError::unwritable(&path, error))?;
    StagedFile::holding(path.as_ref(), &encode_png(picture))?.commit()
}
