//! Sprite sheets: a picture cut into frames, and animations over them.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{UVec2, uvec2};

use super::Picture;
use crate::error::Error;
use crate::identity::Identity;

const MAX_FRAMES: u32 = 1 << 24;

/// A picture cut into frames, numbered in reading order: a tileset, or a sprite's poses. Clones share the picture.
#[derive(Clone)]
#[doc(alias("sprite sheet", "atlas"))]
pub struct Sheet(pub(crate) Arc<Frames>);

pub(crate) struct Frames {
    identity: Identity,
    picture: Arc<Picture>,
    cut: FrameLayout,
    opaque: Vec<bool>,
    /// The frames that it lacks and has been asked for.
    missing: Mutex<Vec<u32>>,
}

/// Where the frames lie in a picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FrameLayout {
    start: UVec2,
    stride: UVec2,
    pub(crate) frame_size: UVec2,
    grid: UVec2,
}

impl FrameLayout {
    /// As many whole frames as fit, with a margin before the first and spacing between them.
    pub(crate) fn spaced(picture: UVec2, frame_size: UVec2, margin: u32, spacing: u32) -> Self {
        let (start, stride) = (UVec2::splat(margin), frame_size.saturating_add(UVec2::splat(spacing)).max(UVec2::ONE));
        let spare = picture.saturating_sub(start).checked_sub(frame_size.max(UVec2::ONE));
        Self { start, stride, frame_size, grid: spare.map_or(UVec2::ZERO, |spare| spare / stride + 1) }
    }

    /// One frame: what the picture has of this rectangle, or with no size, all from `start` on.
    pub(crate) fn part(picture: UVec2, start: UVec2, size: UVec2) -> Self {
        let rest = picture.saturating_sub(start);
        let frame_size = if size.min_element() == 0 { rest } else { size.min(rest) };
        // A file need not state its picture's size, and the frame is there all the same.
        let grid = UVec2::splat((frame_size.min_element() > 0 || picture == UVec2::ZERO).into());
        Self { start, stride: frame_size, frame_size, grid }
    }

    pub(crate) fn frame_count(self) -> u32 {
        self.grid.x.saturating_mul(self.grid.y)
    }
}

impl Sheet {
    /// A sheet of one frame. It may be larger than the adapter's textures.
    pub fn whole(picture: impl Into<Arc<Picture>>) -> Result<Self, Error> {
        let picture = picture.into();
        let size = super::size(&picture);
        Self::cut(picture, size)
    }

    /// Cuts `picture` into frames. Those at the right and the bottom are smaller where the picture ends early.
    pub fn cut(picture: impl Into<Arc<Picture>>, frame_size: UVec2) -> Result<Self, Error> {
        let picture = picture.into();
        let size = super::size(&picture);
        super::check_size(size)?;
        super::check_size(frame_size)?;
        let grid = (size + frame_size - 1) / frame_size;
        Self::new(picture, FrameLayout { start: UVec2::ZERO, stride: frame_size, frame_size, grid })
    }

    /// `cut` has a frame, and each of its frames starts inside the picture.
    pub(crate) fn new(picture: Arc<Picture>, cut: FrameLayout) -> Result<Self, Error> {
        let count = cut.frame_count();
        if count > MAX_FRAMES {
            return Err(Error::Size(format!("a sheet of {count} frames is past the limit of {MAX_FRAMES}")));
        }
        let mut frames =
            Frames { identity: Identity::default(), picture, cut, opaque: Vec::new(), missing: Mutex::default() };
        frames.opaque = (0..count)
            .map(|frame| frames.rows(frame).all(|row| row.iter().fold(255, |all, pixel| all & pixel[3]) == 255))
            .collect();
        Ok(Self(Arc::new(frames)))
    }

    /// Returns whether to warn of this frame: once each, and only for the first few, so as not to flood the log.
    #[doc(hidden)]
    pub fn note_missing_frame(&self, frame: u32) -> bool {
        const MOST_NOTED: usize = 8;
        let mut missing = self.0.missing.lock().unwrap_or_else(PoisonError::into_inner);
        let is_news = missing.len() < MOST_NOTED && !missing.contains(&frame);
        missing.extend(is_news.then_some(frame));
        is_news
    }

    /// The picture that the frames are cut from.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.0.picture
    }

    /// The size of a whole frame, in pixels.
    pub fn frame_size(&self) -> UVec2 {
        self.0.cut.frame_size
    }

    /// How many frames there are, across and down.
    pub fn grid(&self) -> UVec2 {
        self.0.cut.grid
    }

    /// How many frames there are.
    pub fn frame_count(&self) -> u32 {
        self.0.cut.frame_count()
    }

    #[inline]
    #[doc(hidden)]
    pub fn identity(&self) -> &Identity {
        &self.0.identity
    }

    #[doc(hidden)]
    pub fn is_opaque(&self, frame: u32) -> bool {
        self.0.opaque[frame as usize]
    }

    /// A frame's top left pixel, and its size.
    #[doc(hidden)]
    pub fn bounds(&self, frame: u32) -> (UVec2, UVec2) {
        self.0.bounds(frame)
    }

    /// How many pixels of a frame are opaque.
    #[doc(hidden)]
    pub fn opaque_pixels(&self, frame: u32) -> usize {
        self.0.rows(frame).flatten().filter(|pixel| pixel[3] == 255).count()
    }
}

impl Frames {
    fn bounds(&self, frame: u32) -> (UVec2, UVec2) {
        let FrameLayout { start, stride, frame_size, grid } = self.cut;
        let start = start + uvec2(frame % grid.x, frame / grid.x) * stride;
        (start, frame_size.min(super::size(&self.picture) - start))
    }

    fn rows(&self, frame: u32) -> impl Iterator<Item = &[[u8; 4]]> {
        let (start, size) = self.bounds(frame);
        let pixels = self.picture.as_raw().as_chunks().0;
        (start.y..start.y + size.y)
            .map(move |y| &pixels[(y * self.picture.width() + start.x) as usize..][..size.x as usize])
    }
}

/// A run of a sheet's frames that loops.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    frames: Range<u32>,
    frames_per_second: f32,
}

impl Animation {
    /// Plays `frames` in order.
    pub const fn new(frames: Range<u32>, frames_per_second: f32) -> Self {
        Self { frames, frames_per_second }
    }

    /// The frame that shows this long after the start.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        let shown = (seconds * f64::from(self.frames_per_second)).floor() as i64;
        self.frames.start + shown.rem_euclid(self.frames.len().max(1) as i64) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_animation_loops_over_its_own_frames() {
        let walk = Animation::new(4..7, 10.0);
        assert_eq!([0.0, 0.15, 0.25, 0.35, -0.05].map(|seconds| walk.frame_at(seconds)), [4, 5, 6, 4, 6]);
    }

    #[test]
    fn edge_frames_end_with_the_picture() {
        let sheet = Sheet::cut(Picture::new(10, 5), uvec2(4, 4)).unwrap();
        assert_eq!((sheet.frame_count(), sheet.bounds(5)), (6, (uvec2(8, 4), uvec2(2, 1))));
        assert!(Sheet::cut(Picture::new(10, 5), uvec2(0, 4)).is_err());
    }

    #[test]
    fn each_missing_frame_is_news_once_and_a_runaway_counter_soon_is_not() {
        let sheet = Sheet::whole(Picture::new(1, 1)).unwrap();
        assert_eq!([5, 5, 6, 5].map(|frame| sheet.clone().note_missing_frame(frame)), [true, false, true, false]);
        assert_eq!((7..1000).filter(|&frame| sheet.note_missing_frame(frame)).count(), 6);
    }
}
