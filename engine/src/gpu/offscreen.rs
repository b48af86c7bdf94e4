use glam::UVec2;

use super::{Gpu, texture_descriptor, view_of};
use crate::picture::mipmap::unpremultiply;
use crate::{Canvas, Cell, Error, Picture, Renderer, Stats, picture};

/// What most windows use, and the fastest on Mesa's software driver.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// Keeps the read-back buffer far below any adapter's limit.
const MAX_PIECE_SIDE: u32 = 4096;

/// A [`Renderer`] with a target of its own in place of a window.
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

    /// Submits a frame, and does not wait for it. `size` must fit in a texture.
    pub fn draw(&mut self, size: UVec2, draw: impl FnOnce(&mut Canvas)) -> Result<Stats, Error> {
        let target = self.target(size)?;
        self.renderer.draw(&target, draw)
    }

    /// Draws a frame and reads it back. A large one is drawn in pieces, with a call of `draw` for each.
    pub fn picture(&mut self, size: UVec2, mut draw: impl FnMut(&mut Canvas)) -> Result<Picture, Error> {
        picture::check_size(size)?;
        let piece_size = size.min(UVec2::splat(self.renderer.gpu().max_texture_side().min(MAX_PIECE_SIDE)));
        let target = self.target(piece_size)?;
        let mut picture = Picture::new(size.x, size.y);
        for piece in Cell::all((size + piece_size - 1) / piece_size) {
            let start = piece.coordinates().as_uvec2() * piece_size;
            self.renderer.draw_piece(&target, size, start, &mut draw)?;
            self.copy_out(target.texture(), start, &mut picture)?;
        }
        Ok(picture)
    }

    fn target(&mut self, size: UVec2) -> Result<wgpu::TextureView, Error> {
        let gpu = self.renderer.gpu();
        let limit = gpu.max_texture_side();
        if size.min_element() == 0 || size.max_element() > limit {
            let UVec2 { x, y } = size;
            return Err(Error::Size(format!(
                "a target of {x}×{y} pixels is outside this adapter's 1 to {limit} a side"
            )));
        }
        self.target.take_if(|view| UVec2::new(view.texture().width(), view.texture().height()) != size);
        let descriptor =
            texture_descriptor("off screen", FORMAT, size.extend(1), 1, wgpu::TextureUsages::RENDER_ATTACHMENT);
        Ok(self.target.get_or_insert_with(|| view_of(&gpu.device.create_texture(&descriptor), "off screen")).clone())
    }

    fn copy_out(&self, texture: &wgpu::Texture, start: UVec2, picture: &mut Picture) -> Result<(), Error> {
        let row_bytes = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = self.renderer.gpu().read_back((row_bytes * texture.height()).into(), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        let width = picture.width() as usize;
        let rows = picture.as_chunks_mut::<4>().0.chunks_mut(width).skip(start.y as usize);
        for (row, drawn) in rows.zip(bytes.chunks(row_bytes as usize)) {
            let drawn = &drawn.as_chunks().0[..texture.width() as usize];
            for (pixel, &[b, g, r, a]) in row[start.x as usize..].iter_mut().zip(drawn) {
                *pixel = unpremultiply([r, g, b, a]);
            }
        }
        Ok(())
    }
}
