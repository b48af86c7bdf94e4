//! The texture that the vertex shader pulls kept sprites from. WebGL2 has no storage buffers.
//!
//! A record is three texels, one above the other. So a bank of records is three rows, and motions upload without looks.

use fogline_map::spans::event;
use glam::{UVec3, uvec3};

use crate::gpu::binding::TextureBinding;
use crate::gpu::{Gpu, Uploader, texture_bytes};
use crate::timing::bytes;

/// The records in a bank. Mirrored in kept.wgsl.
pub(super) const BANK: usize = 2048;
const ROWS: u32 = 3;
const FEWEST_BANKS: u32 = 2;

pub(super) type Texel = [u32; 4];

pub(super) struct Records {
    pub(super) binding: TextureBinding,
    texture: wgpu::Texture,
    pub(super) group: wgpu::BindGroup,
    free: Vec<u32>,
}

fn new_texture(gpu: &Gpu, banks: u32) -> wgpu::Texture {
    gpu.texture("kept sprites", wgpu::TextureFormat::Rgba32Uint, uvec3(BANK as u32, ROWS * banks, 1), 1)
}

impl Records {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let binding =
            TextureBinding::new(gpu, "kept sprites", wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let texture = new_texture(gpu, FEWEST_BANKS);
        Self { group: binding.bind(gpu, &texture, false), binding, texture, free: (0..FEWEST_BANKS).rev().collect() }
    }

    /// Adds banks to `banks` until they hold `records`. False if the adapter has no texture so large, with `spare` more.
    pub(super) fn reserve(&mut self, gpu: &Gpu, banks: &mut Vec<u32>, records: usize, spare: usize) -> bool {
        let wanted = records.div_ceil(BANK).saturating_sub(banks.len());
        if wanted == 0 {
            return true;
        }
        let (count, most) = (self.texture.height() / ROWS, gpu.max_texture_side() / ROWS);
        let needed = (count as usize - self.free.len() + wanted) as u32;
        if needed as usize + spare.div_ceil(BANK) > most as usize {
            return false;
        }
        if needed > count {
            let larger = new_texture(gpu, (needed + needed / 8).max(2 * count).min(most));
            event(format_args!("grew the texture of kept sprites to {}", bytes(texture_bytes(&larger) as f64)));
            gpu.submit("grow the kept sprites", |encoder| {
                encoder.copy_texture_to_texture(
                    self.texture.as_image_copy(),
                    larger.as_image_copy(),
                    self.texture.size(),
                );
            });
            self.free.splice(..0, (count..larger.height() / ROWS).rev());
            self.group = self.binding.bind(gpu, &larger, false);
            self.texture = larger;
        }
        banks.extend(self.free.drain(self.free.len() - wanted..).rev());
        true
    }

    pub(super) fn release(&mut self, banks: Vec<u32>) {
        self.free.extend(banks);
    }

    pub(super) fn has_grown(&self) -> bool {
        self.texture.height() > ROWS * FEWEST_BANKS
    }

    /// Writes whole rows of `width` texels, from this row of the record `first` on. They lie in one bank.
    pub(super) fn write(&self, uploader: &mut Uploader, (first, row): (u32, u32), width: usize, texels: &[Texel]) {
        let start = UVec3::new(first % BANK as u32, ROWS * (first / BANK as u32) + row, 0);
        uploader.write_texels(&self.texture, 0, start, width as u32, texels);
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        texture_bytes(&self.texture)
    }
}

/// The record that holds the item `index` of those in `banks`.
#[inline]
pub(super) fn record_of(banks: &[u32], index: usize) -> u32 {
    banks[index / BANK] * BANK as u32 + (index % BANK) as u32
}
