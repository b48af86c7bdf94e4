//! The tiles of a layer, in each of Tiled's encodings. They are read a row at a time, straight into their chunks.

use std::fmt::Write as _;
use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use flate2::{Compression, bufread, write};
use glam::{IVec2, UVec2};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::attributes::Attribute;
use super::node::{count_lines, quoted};
use super::{Node, Result};
use crate::files::FileError;
use crate::map::tiles::MAX_REACH;
use crate::map::{Area, Encoding, MAX_GRID_SIDE, Tile, Tiles, check_grid_size};

/// Each encoding's `encoding` and `compression`.
const ENCODINGS: [(Encoding, &str, &str); 6] = [
    (Encoding::Xml, "", ""),
    (Encoding::Csv, "csv", ""),
    (Encoding::Base64, "base64", ""),
    (Encoding::Zlib, "base64", "zlib"),
    (Encoding::Gzip, "base64", "gzip"),
    (Encoding::Zstd, "base64", "zstd"),
];

pub(super) fn area_of(chunk: &Node) -> Result<Area> {
    let size = UVec2::new(chunk.required("width")?, chunk.required("height")?);
    check_grid_size(size).map_err(|error| chunk.fault(error))?;
    Ok(Area { first: chunk.pair::<_, IVec2>("x", "y")?.into(), size })
}

pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let unbroken = || text.split_ascii_whitespace().collect::<String>();
    let decoded = STANDARD_PAD_INDIFFERENT.decode(text.trim()).or_else(|_| STANDARD_PAD_INDIFFERENT.decode(unbroken()));
    decoded.map_err(|error| format!("is not base64: {error}"))
}

/// Fills `tiles` from a `data` element, and takes the text out of that.
pub(super) fn read(data: &mut Node, name: &str, whole: Area, tiles: &mut Tiles) -> Result<()> {
    let [encoding, compression] = ["encoding", "compression"].map(|key| data.attribute(key).unwrap_or_default());
    let found = ENCODINGS.iter().find(|known| known.1 == encoding && (known.2 == compression || encoding != "base64"));
    let Some(&(known, ..)) = found else {
        let encoding = quoted(format!("{encoding} {compression}").trim());
        return Err(data.fault(format_args!("layer {} has the unknown encoding {encoding}", quoted(name))));
    };
    tiles.encoding = known;
    let mut read = |node: &mut Node, area: Area, holder: &str| {
        let text = std::mem::take(&mut node.text);
        read_area(&text, area, holder, tiles).map_err(|(at, cause)| {
            let line = node.line + count_lines(&text.as_bytes()[..at]);
            FileError::at("", line, format_args!("layer {} {cause}", quoted(name)))
        })
    };
    let mut chunks = data.children.iter_mut().filter(|child| child.name == "chunk").peekable();
    if chunks.peek().is_some() {
        chunks.try_for_each(|chunk| read(chunk, area_of(chunk)?, "the chunk"))
    } else if whole.is_empty() {
        Ok(())
    } else {
        read(data, whole, "the map")
    }
}

/// A fault comes with its place in `text`.
fn read_area(text: &str, area: Area, holder: &str, tiles: &mut Tiles) -> Result<(), (usize, String)> {
    let wanted = area.size.element_product() as usize;
    let at_start = |cause: String| (0, cause);
    let damaged = |error: io::Error| at_start(format!("has damaged compressed data: {error}"));
    let is_text = matches!(tiles.encoding, Encoding::Xml | Encoding::Csv);
    let bytes = if is_text { Vec::new() } else { from_base64(text).map_err(at_start)? };
    let mut stream: Option<Box<dyn Read>> = match tiles.encoding {
        Encoding::Xml | Encoding::Csv => None,
        Encoding::Base64 => Some(Box::new(&bytes[..])),
        // As in Tiled, either name will do for either header.
        Encoding::Zlib | Encoding::Gzip if bytes.starts_with(&[0x1f, 0x8b]) => {
            Some(Box::new(bufread::GzDecoder::new(&bytes[..])))
        }
        Encoding::Zlib | Encoding::Gzip => Some(Box::new(bufread::ZlibDecoder::new(&bytes[..]))),
        Encoding::Zstd => Some(Box::new(io::Cursor::new(unzstd(&bytes, 4 * wanted).map_err(damaged)?))),
    };
    let mut csv = Csv { text: text.as_bytes(), at: 0 };
    let mut fill = |band: &mut [u32]| match &mut stream {
        None => csv.fill(band),
        Some(stream) => fill_from(stream, band).map_err(damaged),
    };
    let misfit = |count: &dyn std::fmt::Display| {
        at_start(format!("has {count} tiles, but {holder} is {}×{}", area.size.x, area.size.y))
    };

    // Inflating is quickest in large pieces.
    let width = area.size.x as usize;
    let mut band = vec![0; (width * (65_536 / width).max(1)).min(wanted)];
    for done in (0..wanted).step_by(band.len()) {
        let length = band.len().min(wanted - done);
        let count = fill(&mut band[..length])?;
        if count < length {
            return Err(misfit(&(done + count)));
        }
        for (y, row) in (done / width..).zip(band[..length].chunks(width)) {
            if !tiles.set_row(area.first.offset(0, y as i32), row) {
                return Err(at_start(format!(
                    "has tiles at {}, past the limits: {MAX_REACH} cells from the origin, and {MAX_GRID_SIDE} from each other",
                    area.first
                )));
            }
        }
    }
    if fill(&mut [0])? > 0 { Err(misfit(&format_args!("more than {wanted}"))) } else { Ok(()) }
}

fn fill_from(stream: &mut impl Read, band: &mut [u32]) -> io::Result<usize> {
    let (bytes, mut filled) = (bytemuck::cast_slice_mut::<u32, u8>(band), 0);
    while filled < bytes.len() {
        match stream.read(&mut bytes[filled..])? {
            0 => break,
            count => filled += count,
        }
    }
    band.iter_mut().for_each(|tile| *tile = u32::from_le(*tile));
    Ok(filled / 4)
}

/// Stops a block past `limit`. A stream would first fill its whole window, whose size the file states.
fn unzstd(mut bytes: &[u8], limit: usize) -> io::Result<Vec<u8>> {
    let mut decoder = FrameDecoder::new();
    decoder.init(&mut bytes).map_err(io::Error::other)?;
    decoder.decode_blocks(&mut bytes, BlockDecodingStrategy::UptoBytes(limit + 1)).map_err(io::Error::other)?;
    let whole = decoder.collect().filter(|_| decoder.is_finished());
    whole.ok_or_else(|| io::Error::other("it inflates past the layer's size"))
}

struct Csv<'a> {
    text: &'a [u8],
    at: usize,
}

impl Csv<'_> {
    /// Any run of commas and spaces parts two numbers, which forgives a comma too many or too few at a line's end.
    fn fill(&mut self, band: &mut [u32]) -> Result<usize, (usize, String)> {
        let (start, mut count) = (self.at, self.fill_plain(band).unwrap_or(0));
        self.at = if count == 0 { start } else { self.at };
        while count < band.len() {
            self.at += self.text[self.at..].iter().take_while(|&&byte| is_gap(byte)).count();
            let word = self.text[self.at..].split(|&byte| is_gap(byte)).next().unwrap_or_default();
            if word.is_empty() {
                break;
            }
            let text = String::from_utf8_lossy(word);
            band[count] = u32::parse(&text)
                .ok_or_else(|| (self.at, format!("has {}, which is not a tile's id", quoted(&text))))?;
            (self.at, count) = (self.at + word.len(), count + 1);
        }
        Ok(count)
    }

    /// The fast path, for plain digits up to the last gap. It is branchless, since the numbers' lengths are
    /// unpredictable. `None` if it met anything else.
    fn fill_plain(&mut self, band: &mut [u32]) -> Option<usize> {
        let (mut count, mut number, mut in_number, mut too_high) = (0, 0u64, false, 0);
        let rest = &self.text[self.at..];
        let rest = &rest[..rest.iter().rposition(|&byte| is_gap(byte))? + 1];
        let mut bytes = rest.iter();
        while let Some(slot) = band.get_mut(count)
            && let Some(&byte) = bytes.next()
        {
            let is_digit = byte >= b'0';
            *slot = number as u32;
            count += usize::from(in_number & !is_digit);
            number = number.wrapping_mul(10).wrapping_add((byte & 15).into()) & u64::from(is_digit).wrapping_neg();
            (in_number, too_high) = (is_digit, too_high | number);
        }
        let read = &rest[..rest.len() - bytes.len()];
        self.at += read.len();
        let is_plain = read.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | is_gap(byte)));
        (is_plain && too_high <= u64::from(u32::MAX)).then_some(count)
    }
}

fn is_gap(byte: u8) -> bool {
    (byte == b',') | (byte <= b' ')
}

/// Puts `tiles` into the `data` element that they came from. Chunks keep their places, and new ones are added.
pub(super) fn write(data: &mut Node, tiles: &Tiles) {
    let encoding = tiles.encoding;
    let (_, name, compression) = ENCODINGS.iter().find(|known| known.0 == encoding).unwrap_or(&ENCODINGS[0]);
    for (key, value) in [("encoding", name), ("compression", compression)] {
        if value.is_empty() { data.remove(key) } else { data.set(key, &value.to_string()) }
    }
    if let Some(area) = tiles.limit {
        data.children.retain(|child| child.name != "chunk");
        return write_area(data, tiles, area, encoding);
    }
    let mut uncovered = tiles.clone();
    for cell in data.children.iter().filter_map(|chunk| area_of(chunk).ok()).flat_map(Area::cells) {
        uncovered.set(cell, Tile::EMPTY);
    }
    for Area { first, size } in uncovered.blocks() {
        let chunk = Node::new("chunk", 0).with("x", first.x).with("y", first.y);
        data.children.push(chunk.with("width", size.x).with("height", size.y));
    }
    for chunk in data.children.iter_mut().filter(|child| child.name == "chunk") {
        write_area(chunk, tiles, area_of(chunk).unwrap_or_default(), encoding);
    }
}

fn write_area(node: &mut Node, tiles: &Tiles, area: Area, encoding: Encoding) {
    if matches!(encoding, Encoding::Xml | Encoding::Csv) {
        for cell in area.cells() {
            _ = write!(node.text, "{}{},", if cell.x == area.first.x { "\n" } else { "" }, tiles.get(cell).0);
        }
        node.text.pop();
        return node.text.push('\n');
    }
    let bytes: Vec<u8> = area.cells().flat_map(|cell| tiles.get(cell).0.to_le_bytes()).collect();
    let packed = match encoding {
        Encoding::Zlib => deflate(write::ZlibEncoder::new(Vec::new(), Compression::default()), &bytes).finish(),
        Encoding::Gzip => deflate(write::GzEncoder::new(Vec::new(), Compression::default()), &bytes).finish(),
        Encoding::Zstd => {
            Ok(ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest))
        }
        _ => Ok(bytes),
    };
    node.text = format!("\n{}\n", STANDARD.encode(packed.expect("memory takes any write")));
}

fn deflate<W: Write>(mut encoder: W, bytes: &[u8]) -> W {
    encoder.write_all(bytes).expect("memory takes any write");
    encoder
}
