//! Drawing with no window, and reading the picture back.

use fogline_map::error::Error;
use fogline_map::map::Cell;
use fogline_map::picture::{self, Picture};
use glam::UVec2;

use super::viewport::Viewport;
use super::{Canvas, ReadBack, Renderer};
use crate::gpu::{Gpu, texture_descriptor, view_of};
use crate::timing::Stats;

/// What most windows use, and the fastest on Mesa's software driver.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// Keeps the read-back buffer far below any adapter's limit.
const MAX_PIECE_SIDE: u32 = 4096;

/// A [`Renderer`] with a target of its own in place of a window. If its device is lost, it opens another.
///
/// ```no_run
/// use fogline_engine::{Gpu, Map, Offscreen, glam::uvec2, picture};
///
/// let map = Map::load("forest.tmx")?;
/// let shot = Offscreen::new(&Gpu::headless()?).picture(uvec2(640, 360), |canvas| canvas.map(&map))?;
/// picture::save_png(&shot, "forest.png")?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
pub struct Offscreen {
    renderer: Renderer,
    target: Option<wgpu::TextureView>,
}

impl Offscreen {
    /// An off-screen renderer on this device.
    pub fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu, FORMAT), target: None }
    }

    /// The renderer, for its settings.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Submits a frame, and does not wait for it. `size` must fit in a texture. If the device is lost in this frame,
    /// it has no counters, and the next is drawn on a new device.
    pub fn draw(&mut self, size: UVec2, draw: impl FnOnce(&mut Canvas)) -> Result<Stats, Error> {
        let target = self.renderer.target(&mut self.target, size)?;
        match self.renderer.draw(&target, draw) {
            Err(Error::DeviceLost) => self.recover().map(|()| Stats::default()),
            drawn => drawn,
        }
    }

    /// Draws a frame and reads it back. A large one is drawn in pieces, with a call of `draw` for each.
    pub fn picture(&mut self, size: UVec2, mut draw: impl FnMut(&mut Canvas)) -> Result<Picture, Error> {
        match self.renderer.picture(size, &mut draw) {
            Err(Error::DeviceLost) => self.recover().and_then(|()| self.renderer.picture(size, draw)),
            drawn => drawn,
        }
    }

    fn recover(&mut self) -> Result<(), Error> {
        let gpu = self.renderer.gpu().replacement()?.ok_or(Error::DeviceLost)?;
        self.renderer.move_to(&gpu, FORMAT);
        self.target = None;
        Ok(())
    }
}

impl Renderer {
    pub(crate) fn picture(&mut self, size: UVec2, mut draw: impl FnMut(&mut Canvas)) -> Result<Picture, Error> {
        picture::check_size(size)?;
        let piece_size = size.min(UVec2::splat(self.gpu().max_texture_side().min(MAX_PIECE_SIDE)));
        let target = self.target(&mut None, piece_size)?;
        let mut picture = Picture::new(size.x, size.y);
        for piece in Cell::all((size + piece_size - 1) / piece_size) {
            let start = piece.coordinates().as_uvec2() * piece_size;
            self.draw_in(Viewport::piece(size, start, piece_size), &target, &mut draw)?;
            ReadBack::start(self.gpu(), target.texture()).copy_to(start, &mut picture)?;
        }
        Ok(picture)
    }

    /// A target of this size. It reuses the one in `kept` if that fits.
    fn target(&self, kept: &mut Option<wgpu::TextureView>, size: UVec2) -> Result<wgpu::TextureView, Error> {
        self.gpu().check_texture_size("a target", size).map_err(Error::Size)?;
        kept.take_if(|view| UVec2::new(view.texture().width(), view.texture().height()) != size);
        let descriptor = texture_descriptor(
            "off screen",
            self.context.format,
            size.extend(1),
            1,
            wgpu::TextureUsages::RENDER_ATTACHMENT,
        );
        Ok(kept.get_or_insert_with(|| view_of(&self.gpu().device.create_texture(&descriptor), "off screen")).clone())
    }
}
