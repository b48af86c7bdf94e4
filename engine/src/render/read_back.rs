//! Read-back: copying a texture from the GPU to a picture.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fogline_map::error::Error;
use fogline_map::picture::Picture;
use fogline_map::picture::mipmap::unpremultiply;
use glam::{UVec2, uvec2};

use crate::gpu::Gpu;
use crate::web::IN_BROWSER;

/// A picture on its way from the GPU, which [`Canvas::start_reading`](crate::Canvas::start_reading) has asked for.
pub struct ReadBack {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    size: UVec2,
    is_bgra: bool,
    has_answer: Arc<AtomicBool>,
}

impl ReadBack {
    /// `texture` has four bytes to a pixel.
    pub(super) fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let size = uvec2(texture.width(), texture.height());
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = gpu.buffer("read-back", (row_bytes(size) * size.y).into(), usage);
        gpu.submit("read-back", |encoder| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(size)), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        });
        let has_answer = Arc::<AtomicBool>::default();
        let flag = has_answer.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |_| flag.store(true, Ordering::Relaxed));
        let is_bgra = texture.format() == wgpu::TextureFormat::Bgra8Unorm;
        Self { gpu: gpu.clone(), buffer, size, is_bgra, has_answer }
    }

    /// Whether [`finish`](Self::finish) can be called. A browser cannot wait for the GPU, and needs a few frames. On a desktop it
    /// is always true.
    pub fn is_ready(&self) -> bool {
        !IN_BROWSER || self.has_answer.load(Ordering::Relaxed) || self.gpu.is_lost()
    }

    /// The picture, or `None` if the device is lost or it is not ready. On a desktop this waits for the GPU.
    pub fn finish(self) -> Option<Picture> {
        let mut picture = Picture::new(self.size.x, self.size.y);
        self.copy_to(UVec2::ZERO, &mut picture).ok().map(|()| picture)
    }

    pub(super) fn copy_to(self, start: UVec2, picture: &mut Picture) -> Result<(), Error> {
        if !IN_BROWSER {
            self.gpu.wait()?;
        } else if !self.has_answer.load(Ordering::Relaxed) {
            return Err(Error::Gpu("a browser cannot wait for a picture; use `Canvas::start_reading`".into()));
        }
        let bytes = self.buffer.get_mapped_range(..).map_err(|error| Error::Gpu(error.to_string()))?;
        let width = picture.width() as usize;
        let rows = picture.as_chunks_mut::<4>().0.chunks_mut(width).skip(start.y as usize);
        for (row, drawn) in rows.zip(bytes.chunks(row_bytes(self.size) as usize)) {
            let drawn = &drawn.as_chunks().0[..self.size.x as usize];
            for (pixel, &[first, g, third, a]) in row[start.x as usize..].iter_mut().zip(drawn) {
                *pixel = unpremultiply(if self.is_bgra { [third, g, first, a] } else { [first, g, third, a] });
            }
        }
        Ok(())
    }
}

fn row_bytes(size: UVec2) -> u32 {
    (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
