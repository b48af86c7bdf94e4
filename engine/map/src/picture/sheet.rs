//! Sprite sheets: a picture cut into frames.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{UVec2, uvec2};

use super::Picture;
use super::mipmap::premultiply;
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
    target: OnceLock<Arc<Identity>>,
    /// For each pixel: its normal's x and y about 128, how much it glows, and 255 if it has a normal.
    surface: Option<Picture>,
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

    /// Cuts a picture whose frames have a `margin` before the first and `spacing` between them, in pixels. Only whole frames
    /// count, as in Tiled.
    pub fn spaced(
        picture: impl Into<Arc<Picture>>,
        frame_size: UVec2,
        margin: u32,
        spacing: u32,
    ) -> Result<Self, Error> {
        let picture = picture.into();
        let size = super::size(&picture);
        super::check_size(size)?;
        super::check_size(frame_size)?;
        let cut = FrameLayout::spaced(size, frame_size, margin, spacing);
        if cut.frame_count() == 0 {
            return Err(Error::Size(format!(
                "a picture of {}×{} pixels has no room for a frame of {}×{} after a margin of {margin}",
                size.x, size.y, frame_size.x, frame_size.y
            )));
        }
        Self::new(picture, cut)
    }

    /// This sheet with parts that keep their colour in the dark, such as windows and eyes. `mask` is as large as its picture, and
    /// a pixel glows as much as it is bright and opaque there.
    #[doc(alias("emissive", "emission map"))]
    pub fn with_glow(&self, mask: &Picture) -> Result<Self, Error> {
        self.with_surface("glow map", mask, |surface, [r, g, b, a]| {
            surface[2] = premultiply([r.max(g).max(b), 0, 0, a])[0]
        })
    }

    /// This sheet with a normal map, by which lights shade it. That is as large as its picture, with red to the right and green up.
    #[doc(alias = "bump map")]
    pub fn with_normals(&self, normals: &Picture) -> Result<Self, Error> {
        self.with_surface("normal map", normals, |surface, [r, g, _, a]| {
            let [x, y, _, weight] = premultiply([r, 255 - g, 0, a]);
            *surface = [x, y, surface[2], weight];
        })
    }

    fn with_surface(&self, what: &str, map: &Picture, set: impl Fn(&mut [u8; 4], [u8; 4])) -> Result<Self, Error> {
        let (size, given) = (super::size(self.picture()), super::size(map));
        if size != given || self.target().is_some() {
            return Err(Error::Size(match self.target() {
                Some(_) => format!("a target's sheet cannot have a {what}"),
                None => {
                    format!("the {what} has {}×{} pixels, but its picture has {}×{}", given.x, given.y, size.x, size.y)
                }
            }));
        }
        let mut surface = self.0.surface.clone().unwrap_or_else(|| Picture::new(size.x, size.y));
        surface.pixels_mut().zip(map.pixels()).for_each(|(own, pixel)| set(&mut own.0, pixel.0));
        let (identity, missing, target) = Default::default();
        let (picture, cut, opaque) = (self.0.picture.clone(), self.0.cut, self.0.opaque.clone());
        Ok(Self(Arc::new(Frames { identity, picture, cut, opaque, missing, target, surface: Some(surface) })))
    }

    #[doc(hidden)]
    pub fn surface(&self) -> Option<&Picture> {
        self.0.surface.as_ref()
    }

    /// Whether any pixel of a frame glows or has a normal.
    #[doc(hidden)]
    pub fn has_surface_in(&self, frame: u32) -> bool {
        self.surface().is_some_and(|surface| self.0.rows_in(surface, frame).flatten().any(|&pixel| pixel != [0; 4]))
    }

    /// A sheet whose pixels are those of a render target, and only on the GPU. Its own picture is clear.
    #[doc(hidden)]
    pub fn of_target(target: Arc<Identity>, size: UVec2, frame_size: UVec2) -> Result<Self, Error> {
        super::check_size(size)?;
        let sheet = Self::cut(Picture::new(size.x, size.y), frame_size)?;
        _ = sheet.0.target.set(target);
        Ok(sheet)
    }

    #[doc(hidden)]
    pub fn target(&self) -> Option<&Arc<Identity>> {
        self.0.target.get()
    }

    /// `cut` has a frame, and each of its frames starts inside the picture.
    pub(crate) fn new(picture: Arc<Picture>, cut: FrameLayout) -> Result<Self, Error> {
        let count = cut.frame_count();
        if count > MAX_FRAMES {
            return Err(Error::Size(format!("a sheet of {count} frames is past the limit of {MAX_FRAMES}")));
        }
        let mut frames = Frames {
            identity: Identity::default(),
            picture,
            cut,
            opaque: Vec::new(),
            missing: Mutex::default(),
            target: OnceLock::new(),
            surface: None,
        };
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
        self.rows_in(&self.picture, frame)
    }

    fn rows_in<'a>(&self, picture: &'a Picture, frame: u32) -> impl Iterator<Item = &'a [[u8; 4]]> + use<'a> {
        let (start, size) = self.bounds(frame);
        let pixels = picture.as_raw().as_chunks().0;
        (start.y..start.y + size.y).map(move |y| &pixels[(y * picture.width() + start.x) as usize..][..size.x as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
