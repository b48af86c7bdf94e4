//! Sprite sheets that Aseprite has exported: a picture, and JSON with its frames, durations and tags.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use glam::{U64Vec2, UVec2, uvec2};
use image::{GenericImageView, imageops};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Animation, Picture, Sheet};
use crate::files::{self, FileError};
use crate::suggest;

/// The most frames in all of a file's animations, with their repeats.
const MOST_STEPS: usize = 1 << 20;
const MAGIC: [u8; 2] = [0xe0, 0xa5];

/// A sheet from [Aseprite](https://www.aseprite.org), with an animation for each tag.
///
/// In File > Export Sprite Sheet, tick Output File, JSON Data and Tags. Any sheet type will do, as a hash or an array, trimmed
/// or not. A tag with a number of repeats plays that often and stops, and the others loop.
///
/// ```no_run
/// # use fogline_map as fogline_engine;
/// let knight = fogline_engine::Aseprite::load("knight.json")?;
/// let frame = knight.animation("walk")?.frame_at(0.25);    // of `knight.sheet`
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Aseprite {
    /// Its frames, as the editor numbers them but from 0, each at the size of the canvas.
    pub sheet: Sheet,
    /// All the frames in a loop, with their durations.
    pub all: Animation,
    /// An animation for each tag. Of several with one name, the first counts.
    pub tags: BTreeMap<String, Animation>,
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(expecting = "Aseprite's JSON: an object with `frames` and `meta`")]
struct Export {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Frame>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    #[serde(default)]
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Part,
    #[serde(default)]
    rotated: bool,
    /// What trimming has left of the canvas.
    sprite_source_size: Part,
    source_size: Size,
    duration: u32,
}

#[derive(Deserialize)]
struct Part {
    x: i32,
    y: i32,
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: Direction,
    /// A number, in a string.
    repeat: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

/// A name's last number, with what is before it and after it.
fn numbered(name: &str) -> Option<(&str, u64, &str)> {
    let (rest, after) = name.split_at(name.rfind(|letter: char| letter.is_ascii_digit())? + 1);
    let before = rest.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((before, rest[before.len()..].parse().ok()?, after))
}

/// The frames of an array, or those of a hash in the order of the file. Names that differ only by a number go by that, since a
/// formatter may have sorted `10` before `2`.
fn in_order<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Frame>, D::Error> {
    struct Frames;

    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<Frame>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("an array or a hash of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut all: A) -> Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| all.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut all: A) -> Result<Vec<Frame>, A::Error> {
            let mut named: Vec<(String, Frame)> =
                std::iter::from_fn(|| all.next_entry().transpose()).collect::<Result<_, _>>()?;
            let pattern = |name: &str| numbered(name).map(|(before, _, after)| [before, after].map(String::from));
            if named.array_windows().all(|[(a, _), (b, _)]| pattern(a) == pattern(b)) {
                named.sort_by_key(|(name, _)| numbered(name).map(|(_, number, _)| number));
            }
            Ok(named.into_iter().map(|(_, frame)| frame).collect())
        }
    }

    source.deserialize_any(Frames)
}

impl Aseprite {
    /// Reads the JSON file, and the picture that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = files::read(path)?;
        if bytes.get(4..6) == Some(&MAGIC) {
            return Err(FileError::new(
                path,
                "this is Aseprite's own file; use Export Sprite Sheet, and load the JSON",
            ));
        }
        if image::guess_format(&bytes).is_ok() {
            return Err(FileError::new(path, "this is a picture; load the JSON that was exported with it"));
        }
        let Export { frames, meta } = files::json(path, &files::text(path, &bytes)?)?;
        let image =
            meta.image.ok_or_else(|| FileError::new(path, "it names no picture; export it with Output File"))?;
        // Some versions write the whole path that the picture had on the artist's machine.
        let name = image.rsplit(['/', '\\']).next().unwrap_or_default();
        let stated = Some(path.with_file_name("").join(image.replace('\\', "/"))).filter(|file| files::exists(file));
        let picture = super::load(stated.unwrap_or_else(|| path.with_file_name(name)))?;
        let sheet = untrimmed(&picture, &frames).map_err(|cause| FileError::new(path, cause))?;
        let (mut tags, mut budget) = (BTreeMap::new(), MOST_STEPS);
        for tag in meta.frame_tags {
            let animation = tag.animation(&frames, &mut budget);
            let animation =
                animation.map_err(|cause| FileError::new(path, format_args!("tag {:?} {cause}", tag.name)))?;
            tags.entry(tag.name).or_insert(animation);
        }
        let all = Animation::timed((0..).zip(frames.iter().map(|frame| frame.duration)));
        Ok(Self { sheet, all, tags, path: path.into() })
    }

    /// A tag's animation. The error for a misspelt name gives the nearest.
    pub fn animation(&self, tag: &str) -> Result<&Animation, FileError> {
        let unknown = || FileError::new(&self.path, suggest::unknown("tag", tag, self.tags.keys().map(String::as_str)));
        self.tags.get(tag).ok_or_else(unknown)
    }
}

/// Lays the frames out on a grid, each in its place on the canvas.
fn untrimmed(picture: &Picture, frames: &[Frame]) -> Result<Sheet, String> {
    let canvases = frames.iter().map(|frame| uvec2(frame.source_size.w, frame.source_size.h));
    let canvas = canvases.reduce(UVec2::max).ok_or("it has no frames")?;
    // The most columns that leave no cell empty, up to a square.
    let columns = (1..=frames.len().isqrt()).rfind(|&count| frames.len().is_multiple_of(count)).unwrap_or(1) as u32;
    let size = U64Vec2::new(columns.into(), frames.len() as u64 / u64::from(columns)) * canvas.as_u64vec2();
    super::check_size(size).map_err(|error| error.to_string())?;
    let mut grid = Picture::new(size.x as u32, size.y as u32);
    for (number, Frame { frame: part, rotated, sprite_source_size: kept, .. }) in (0..).zip(frames) {
        if *rotated {
            return Err(format!("frame {number} is rotated; export it without that"));
        }
        let (x, y) = (part.x as u32, part.y as u32);
        if x.saturating_add(part.w) > picture.width() || y.saturating_add(part.h) > picture.height() {
            return Err(format!(
                "frame {number} lies outside the picture of {}×{} pixels",
                picture.width(),
                picture.height()
            ));
        }
        let corner = uvec2(number % columns, number / columns) * canvas;
        let mut cell = imageops::crop(&mut grid, corner.x, corner.y, canvas.x, canvas.y);
        // Inner padding lies round what trimming has left.
        let padding = |whole: u32, own: u32| i64::from(whole.saturating_sub(own) / 2);
        let (left, top) = (i64::from(kept.x) - padding(part.w, kept.w), i64::from(kept.y) - padding(part.h, kept.h));
        imageops::replace(&mut *cell, &*picture.view(x, y, part.w, part.h), left, top);
    }
    Sheet::cut(grid, canvas).map_err(|error| error.to_string())
}

impl Tag {
    fn animation(&self, frames: &[Frame], budget: &mut usize) -> Result<Animation, String> {
        if self.from > self.to || self.to as usize >= frames.len() {
            return Err(format!("runs from frame {} to {}, but the last is {}", self.from, self.to, frames.len() - 1));
        }
        let repeat =
            self.repeat.as_deref().map_or(Ok(0), str::parse::<usize>).or(Err("has a `repeat` that is no number"))?;
        let bounces = matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse) && self.from < self.to;
        let passes = if repeat > 0 { repeat } else { 1 + usize::from(bounces) };
        let steps = passes.saturating_mul((self.to - self.from) as usize + 1);
        *budget =
            budget.checked_sub(steps).ok_or(format!("takes the animations past the limit of {MOST_STEPS} frames"))?;
        let mut pass: Vec<u32> = (self.from..=self.to).collect();
        if matches!(self.direction, Direction::Reverse | Direction::PingpongReverse) {
            pass.reverse();
        }
        let mut shown = pass.clone();
        for _ in 1..passes {
            if bounces {
                pass.reverse();
            }
            // The frame that it turns on shows once.
            shown.extend(&pass[usize::from(bounces)..]);
        }
        shown.truncate(shown.len() - usize::from(bounces && repeat == 0));
        let animation = Animation::timed(shown.into_iter().map(|frame| (frame, frames[frame as usize].duration)));
        Ok(if repeat > 0 { animation.once() } else { animation })
    }
}
