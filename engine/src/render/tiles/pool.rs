//! The textures that hold the pages, and the allocation of room in them.

use etagere::{AllocId, AtlasAllocator, size2};
use fogline_map::spans::event;
use glam::{UVec2, uvec2};

use super::TileRenderer;
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Gpu, texture_descriptor, view_of};
use crate::render::layer::{Draw, Projection, Scissor};

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// One holds a screen of 1920×1080 at zoom 1.
const TEXTURE_SIZE: UVec2 = uvec2(3584, 2048);

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) texture: usize,
    pub(super) corner: UVec2,
    id: AllocId,
}

pub(super) struct PoolTexture {
    pub(super) view: wgpu::TextureView,
    pub(super) nearest: wgpu::BindGroup,
    pub(super) bilinear: wgpu::BindGroup,
    /// This frame's draws onto it, until they are recorded.
    pub(super) fills: Vec<Draw<TileRenderer>>,
    allocator: AtlasAllocator,
}

pub(super) struct Pool {
    binding: TextureBinding,
    pub(super) texture_size: UVec2,
    pub(super) textures: Vec<PoolTexture>,
}

impl Pool {
    pub(super) fn new(gpu: &Gpu, binding: &TextureBinding) -> Self {
        let texture_size = TEXTURE_SIZE.min(UVec2::splat(gpu.max_texture_side()));
        Self { binding: binding.clone(), texture_size, textures: Vec::new() }
    }

    /// Room in the first texture that has any, so that the last ones drain.
    pub(super) fn allocate(&mut self, size: UVec2) -> Option<Slot> {
        self.textures.iter_mut().enumerate().find_map(|(texture, own)| {
            let found = own.allocator.allocate(size2(size.x as i32, size.y as i32))?;
            Some(Slot {
                texture,
                corner: uvec2(found.rectangle.min.x as u32, found.rectangle.min.y as u32),
                id: found.id,
            })
        })
    }

    pub(super) fn free(&mut self, slot: Slot) {
        self.textures[slot.texture].allocator.deallocate(slot.id);
    }

    /// Adds a draw, in texels, onto one of its textures.
    pub(super) fn add_fill(&mut self, texture: usize, draw: Option<Draw<TileRenderer>>) {
        let size = self.texture_size;
        let (projection, scissor) = (Projection::identity(size), Scissor { corner: UVec2::ZERO, size });
        self.textures[texture].fills.extend(draw.map(|draw| Draw { projection, scissor, ..draw }));
    }

    pub(super) fn grow(&mut self, gpu: &Gpu) {
        use wgpu::TextureUsages as Usage;
        event("made a texture for the tiles' cache");
        let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_DST;
        let texture =
            gpu.device.create_texture(&texture_descriptor("tile pages", FORMAT, self.texture_size.extend(1), 1, usage));
        let [nearest, bilinear] = [false, true].map(|filtered| self.binding.bind(gpu, &texture, filtered));
        let allocator = AtlasAllocator::new(size2(self.texture_size.x as i32, self.texture_size.y as i32));
        self.textures.push(PoolTexture {
            view: view_of(&texture, "tile pages"),
            nearest,
            bilinear,
            fills: Vec::new(),
            allocator,
        });
    }

    /// Gives back an empty texture if it has more than `kept`, and says which. Those after it move down by one.
    pub(super) fn free_texture(&mut self, kept: usize) -> Option<usize> {
        let empty = self
            .textures
            .iter()
            .rposition(|texture| texture.allocator.is_empty())
            .filter(|_| self.textures.len() > kept)?;
        self.textures.remove(empty);
        Some(empty)
    }
}
