//! The texture atlas: one texture array for all tiles, sprites and glyphs, so that a change of sheet never costs a draw.

use std::rc::Rc;
use std::sync::Arc;

use etagere::{AllocId, AllocatorOptions, AtlasAllocator, size2};
use fogline_map::error::Error;
use fogline_map::identity::{GpuCache, Identity};
use fogline_map::map::Cell;
use fogline_map::picture::mipmap::{Texel, premultiply};
use fogline_map::picture::{Picture, Sheet};
use fogline_map::spans::{self, span};
use glam::{BVec2, UVec2, UVec3, uvec2, uvec3};

use crate::gpu::binding::TextureBinding;
use crate::gpu::{Gpu, Uploader, texture_bytes, texture_descriptor};

/// Mirrored in atlas.wgsl. Every adapter has textures this large.
pub(crate) const PAGE_SIDE: u32 = 2048;
const MAX_PAGES: u32 = 256;
/// With a single layer, the GL backend would not make an array texture.
const FEWEST_PAGES: u32 = 2;
/// Pages that have been empty for this many frames are given back. The next map may want them sooner.
const FRAMES_TO_SHRINK: u32 = 120;
const COARSEST_LEVEL: u32 = 6;
/// For a target's sheet, where each level costs a pass whenever the target changes.
const COARSEST_TARGET_LEVEL: u32 = 3;
/// Small frames are packed and uploaded in blocks of up to this side.
const BLOCK_SIDE: u32 = 512;

/// A rectangle of the atlas, in the form that `unpack_region` in atlas.wgsl reads.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Region(UVec2);

impl Region {
    // The flags after its size and level. All but `OPAQUE` are mirrored in atlas.wgsl.
    const FLIP_X: u32 = 1 << 27;
    const FLIP_Y: u32 = 1 << 28;
    /// Each pixel takes the nearest texel.
    pub(crate) const NEAREST: u32 = 1 << 29;
    pub(crate) const OPAQUE: u32 = 1 << 30;
    /// For a tile: its soft edge is made firmer, so that the background does not show between it and its neighbours.
    pub(crate) const FIRM_EDGE: u32 = 1 << 31;

    /// `start.z` is the page.
    pub(crate) fn new(start: UVec3, size: UVec2, coarsest_level: u32) -> Self {
        Self(uvec2(start.x | start.y << 11 | start.z << 22, size.x | size.y << 12 | coarsest_level << 24))
    }

    pub(crate) fn start(self) -> UVec3 {
        uvec3(self.0.x & 0x7ff, self.0.x >> 11 & 0x7ff, self.0.x >> 22 & 0xff)
    }

    #[inline]
    pub(crate) fn size(self) -> UVec2 {
        uvec2(self.0.y, self.0.y >> 12) & 0xfff
    }

    pub(crate) fn coarsest_level(self) -> u32 {
        self.0.y >> 24 & 7
    }

    #[inline]
    pub(crate) fn flags(self) -> u32 {
        self.0.y
    }

    #[inline]
    pub(crate) fn with(self, flag: u32, is_set: bool) -> Self {
        Self(self.0.with_y(self.0.y | if is_set { flag } else { 0 }))
    }

    /// Marks an instance that the vertex shader turns. Mirrored by `TURNED` in sprites.wgsl.
    #[inline]
    pub(crate) fn turned(self) -> Self {
        Self(self.0.with_x(self.0.x | 1 << 30))
    }

    pub(crate) fn is_turned(self) -> bool {
        self.0.x == self.turned().0.x
    }

    /// Marks a tile whose picture repeats past its quad. Mirrored by `REPEATS` in tiles.wgsl.
    #[inline]
    pub(crate) fn repeating(self, repeats: bool) -> Self {
        Self(self.0.with_x(self.0.x | u32::from(repeats) << 31))
    }

    /// Marks a sprite that adds light: its colours, or those of its tint where it is opaque. Mirrored in sprites.wgsl.
    pub(crate) fn adding(self, is_silhouette: bool) -> Self {
        Self(self.0.with_x(self.0.x | 1 << 31)).without(Self::OPAQUE).with(Self::OPAQUE, is_silhouette)
    }

    /// Marks a sprite that has a material, by a level that no picture has. Mirrored by `SHADED` in material.wgsl.
    pub(crate) fn shaded(self) -> Self {
        self.with(7 << 24, true)
    }

    #[inline]
    pub(crate) fn without(self, flag: u32) -> Self {
        Self(self.0.with_y(self.0.y & !flag))
    }

    #[inline]
    pub(crate) fn flipped(self, flips: BVec2) -> Self {
        self.with(Self::FLIP_X, flips.x).with(Self::FLIP_Y, flips.y)
    }

    pub(crate) fn flips(self) -> BVec2 {
        BVec2::new(self.0.y & Self::FLIP_X != 0, self.0.y & Self::FLIP_Y != 0)
    }
}

/// The atlas as bind group 1. Growing replaces it, so a layer takes its copy in `prepare`.
#[derive(Clone)]
pub(crate) struct AtlasGroups {
    nearest: wgpu::BindGroup,
    filtered: wgpu::BindGroup,
}

impl AtlasGroups {
    fn new(gpu: &Gpu, binding: &TextureBinding, texture: &wgpu::Texture) -> Self {
        let [nearest, filtered] = [false, true].map(|filtered| binding.bind(gpu, texture, filtered));
        Self { nearest, filtered }
    }

    /// `is_exact` says that texels cover whole pixels, so that there is nothing to filter.
    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass, is_exact: bool) {
        pass.set_bind_group(1, if is_exact { &self.nearest } else { &self.filtered }, &[]);
    }
}

/// An allocated rectangle of a page.
pub(crate) struct Block {
    pub(crate) start: UVec3,
    size: UVec2,
    id: AllocId,
}

/// Where a sheet's frames are.
pub(crate) struct Packed {
    /// How many pieces a frame has, across and down: more than one if it is larger than a page.
    pub(crate) pieces: UVec2,
    /// Each frame's pieces, in reading order.
    pub(crate) regions: Vec<Region>,
    /// The size of every frame, if they are all the same and in one piece.
    pub(crate) even_size: Option<UVec2>,
    blocks: Vec<Block>,
    pub(crate) source: Option<TargetSource>,
    pub(crate) surface_maps: SurfaceMaps,
}

/// What a sheet has in the atlas of surfaces. Each costs more to draw than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SurfaceMaps {
    None,
    Glow,
    Normals,
}

/// The target that a sheet's frames are copied from.
pub(crate) struct TargetSource {
    pub(crate) target: Arc<Identity>,
    /// Each region's first pixel in it.
    pub(crate) starts: Vec<UVec2>,
    pub(crate) coarsest_level: u32,
}

impl Packed {
    pub(crate) fn frame(&self, frame: u32) -> &[Region] {
        let count = self.pieces.element_product() as usize;
        &self.regions[frame as usize * count..][..count]
    }

    /// The pieces of a frame that are not empty, each with its first texel in the frame.
    pub(crate) fn pieces(&self, frame: u32) -> impl Iterator<Item = (UVec2, Region)> {
        let starts = Cell::all(self.pieces).map(|piece| piece.coordinates().as_uvec2() * PAGE_SIDE);
        starts.zip(self.frame(frame).iter().copied()).filter(|(_, region)| region.size().min_element() > 0)
    }
}

pub(crate) struct Atlas {
    pub(crate) binding: TextureBinding,
    pub(crate) texture: wgpu::Texture,
    pub(crate) groups: AtlasGroups,
    /// The sheets' glow maps and normal maps, at the same places. It is made for the first, and is clear wherever there is none.
    pub(crate) surfaces: Option<wgpu::Texture>,
    pages: Vec<AtlasAllocator>,
    sheets: GpuCache<Rc<Packed>>,
    /// Those of targets that have been placed, and not yet filled.
    new_target_sheets: Vec<Rc<Packed>>,
    frames_too_large: u32,
}

impl Atlas {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let binding = TextureBinding::new(gpu, "atlas", sample_type, wgpu::TextureViewDimension::D2Array);
        let texture = new_texture(gpu, "atlas", FEWEST_PAGES);
        let groups = AtlasGroups::new(gpu, &binding, &texture);
        Self {
            binding,
            texture,
            groups,
            surfaces: None,
            pages: Vec::new(),
            sheets: GpuCache::default(),
            new_target_sheets: Vec::new(),
            frames_too_large: 0,
        }
    }

    /// Uploads the sheet if this is its first use.
    pub(crate) fn place(&mut self, uploader: &mut Uploader, sheet: &Sheet) -> Result<Rc<Packed>, Error> {
        if let Some(packed) = self.sheets.get_mut(sheet.identity()) {
            return Ok(packed.clone());
        }
        let _span = span(spans::UPLOAD);
        spans::event(format_args!("uploaded a sheet of {}×{}", sheet.picture().width(), sheet.picture().height()));
        let frame_size = sheet.frame_size().min(fogline_map::picture::size(sheet.picture()));
        let pieces = (frame_size + PAGE_SIDE - 1) / PAGE_SIDE;
        let surface_maps = match sheet.surface() {
            Some(surface) if surface.pixels().any(|pixel| pixel[3] > 0) => SurfaceMaps::Normals,
            Some(_) => SurfaceMaps::Glow,
            None => SurfaceMaps::None,
        };
        let mut packed =
            Packed { pieces, regions: Vec::new(), even_size: None, blocks: Vec::new(), source: None, surface_maps };
        if let Err(error) = self.pack(uploader, sheet, frame_size.min(UVec2::splat(PAGE_SIDE)), &mut packed) {
            packed.blocks.iter().for_each(|block| self.free(block));
            return Err(error);
        }
        packed.even_size = packed.regions.iter().all(|region| region.size() == frame_size).then_some(frame_size);
        let packed = self.sheets.get_or_insert_with(sheet.identity(), || Rc::new(packed)).clone();
        self.new_target_sheets.extend(packed.source.is_some().then(|| packed.clone()));
        Ok(packed)
    }

    pub(crate) fn take_new_target_sheets(&mut self) -> Vec<Rc<Packed>> {
        std::mem::take(&mut self.new_target_sheets)
    }

    pub(crate) fn sheets_of(&self, target: &Identity) -> Vec<Rc<Packed>> {
        let is_its =
            |packed: &&Rc<Packed>| packed.source.as_ref().is_some_and(|source| source.target.key() == target.key());
        self.sheets.iter().filter(is_its).cloned().collect()
    }

    /// One mip level of one page, to draw to.
    pub(crate) fn page(&self, page: u32, level: u32) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: page,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }

    fn pack(
        &mut self,
        uploader: &mut Uploader,
        sheet: &Sheet,
        piece_size: UVec2,
        packed: &mut Packed,
    ) -> Result<(), Error> {
        // Pieces are padded so that no mip texel spans two of them. Odd sizes stop a little early, to bound the waste.
        let exact_levels = (piece_size.x | piece_size.y).trailing_zeros();
        let most = if sheet.target().is_some() { COARSEST_TARGET_LEVEL } else { COARSEST_LEVEL };
        let level = exact_levels.max(piece_size.min_element().ilog2().saturating_sub(2)).min(most);
        let stride = piece_size.map(|side| side.next_multiple_of(1 << level));
        let capacity = (BLOCK_SIDE / stride).max(UVec2::ONE);

        let pieces: Vec<(UVec2, UVec2)> = (0..sheet.frame_count())
            .flat_map(|frame| {
                let (start, size) = sheet.bounds(frame);
                Cell::all(packed.pieces).map(move |piece| {
                    let offset = piece.coordinates().as_uvec2() * PAGE_SIDE;
                    (start + offset, size.saturating_sub(offset).min(piece_size))
                })
            })
            .collect();
        packed.source = sheet.target().map(|target| TargetSource {
            target: target.clone(),
            starts: pieces.iter().map(|&(start, _)| start).collect(),
            coarsest_level: level,
        });
        for batch in pieces.chunks(capacity.element_product() as usize) {
            let count = batch.len() as u32;
            let block_size = uvec2(count.min(capacity.x), count.div_ceil(capacity.x)) * stride;
            let block = self.allocate(&uploader.gpu, block_size)?;
            let slots = || Cell::all(capacity).map(|slot| slot.coordinates().as_uvec2() * stride).zip(batch);
            for (offset, &(_, size)) in slots() {
                let own_level = level.min(size.min_element().max(1).ilog2());
                let is_opaque = sheet.is_opaque(packed.regions.len() as u32 / packed.pieces.element_product());
                let region = Region::new(block.start + offset.extend(0), size, own_level);
                packed.regions.push(region.with(Region::OPAQUE, is_opaque));
            }
            let texels_of = |picture: &Picture, convert: fn(Texel) -> Texel| {
                let mut texels = vec![[0; 4]; block_size.element_product() as usize];
                for (offset, &piece) in slots() {
                    let corner = &mut texels[(offset.y * block_size.x + offset.x) as usize..];
                    copy_padded((picture, convert), piece, stride, corner.chunks_mut(block_size.x as usize));
                }
                texels
            };
            if packed.source.is_none() {
                uploader.write_mipmapped(
                    &self.texture,
                    level,
                    block.start,
                    block_size,
                    texels_of(sheet.picture(), premultiply),
                );
            }
            if let Some(surface) = sheet.surface() {
                let pages = self.texture.depth_or_array_layers();
                let texture =
                    self.surfaces.get_or_insert_with(|| new_texture(&uploader.gpu, "atlas of surfaces", pages));
                uploader.write_mipmapped(
                    texture,
                    level,
                    block.start,
                    block_size,
                    texels_of(surface, std::convert::identity),
                );
            }
            packed.blocks.push(block);
        }
        Ok(())
    }

    /// `size` is at most a page.
    pub(crate) fn allocate(&mut self, gpu: &Gpu, size: UVec2) -> Result<Block, Error> {
        for page in 0..MAX_PAGES.min(gpu.device.limits().max_texture_array_layers) {
            if page == self.texture.depth_or_array_layers() {
                self.resize(gpu, page + 1);
            }
            if page as usize == self.pages.len() {
                let alignment = size2(1 << COARSEST_LEVEL, 1 << COARSEST_LEVEL);
                let options = AllocatorOptions { alignment, ..Default::default() };
                self.pages.push(AtlasAllocator::with_options(size2(PAGE_SIDE as i32, PAGE_SIDE as i32), &options));
            }
            if let Some(found) = self.pages[page as usize].allocate(size2(size.x as i32, size.y as i32)) {
                let corner = found.rectangle.min;
                return Ok(Block { start: uvec3(corner.x as u32, corner.y as u32, page), size, id: found.id });
            }
        }
        let pages = self.pages.len();
        Err(Error::Size(format!(
            "the pictures in use need more than the adapter's {pages} pages of {PAGE_SIDE}×{PAGE_SIDE} pixels"
        )))
    }

    pub(crate) fn free(&mut self, block: &Block) {
        self.pages[block.start.z as usize].deallocate(block.id);
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.surfaces.iter().chain([&self.texture]).map(texture_bytes).sum()
    }

    pub(crate) fn free_dropped_sheets(&mut self, uploader: &mut Uploader) {
        for packed in self.sheets.take_orphans() {
            if let Some(surfaces) = self.surfaces.as_ref().filter(|_| packed.surface_maps != SurfaceMaps::None) {
                for block in &packed.blocks {
                    let size = block.size.map(|side| side.next_multiple_of(1 << COARSEST_LEVEL));
                    let clear = vec![[0; 4]; size.element_product() as usize];
                    uploader.write_mipmapped(surfaces, COARSEST_LEVEL, block.start, size, clear);
                }
            }
            self.new_target_sheets.retain(|new| !Rc::ptr_eq(new, &packed));
            packed.blocks.iter().for_each(|block| self.pages[block.start.z as usize].deallocate(block.id));
        }
        while self.pages.pop_if(|page| page.is_empty()).is_some() {}
        let needed = FEWEST_PAGES.max(self.pages.len() as u32);
        let is_too_large = needed.next_power_of_two() < self.texture.depth_or_array_layers();
        self.frames_too_large = if is_too_large { self.frames_too_large + 1 } else { 0 };
        if self.frames_too_large > FRAMES_TO_SHRINK {
            self.resize(&uploader.gpu, needed);
        }
    }

    fn resize(&mut self, gpu: &Gpu, needed: u32) {
        // Powers of two: the GL backend takes a multiple of six square layers for a cube map.
        let count = needed.next_power_of_two().min(gpu.device.limits().max_texture_array_layers);
        let verb = if count < self.texture.depth_or_array_layers() { "shrank" } else { "grew" };
        spans::event(format_args!("{verb} the atlas to {count} pages"));
        for (label, texture) in [("atlas", Some(&mut self.texture)), ("atlas of surfaces", self.surfaces.as_mut())] {
            let Some(texture) = texture else { continue };
            let old = std::mem::replace(texture, new_texture(gpu, label, count));
            let kept = if count < old.depth_or_array_layers() { texture.size() } else { old.size() };
            gpu.submit("resize the atlas", |encoder| {
                for mip_level in 0..=COARSEST_LEVEL {
                    let [from, to] = [&old, &*texture]
                        .map(|texture| wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() });
                    encoder.copy_texture_to_texture(
                        from,
                        to,
                        kept.mip_level_size(mip_level, wgpu::TextureDimension::D2),
                    );
                }
            });
        }
        self.groups = AtlasGroups::new(gpu, &self.binding, &self.texture);
    }
}

fn new_texture(gpu: &Gpu, label: &str, pages: u32) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    let (size, usage) =
        (uvec3(PAGE_SIDE, PAGE_SIDE, pages), Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::RENDER_ATTACHMENT);
    gpu.device.create_texture(&texture_descriptor(
        label,
        wgpu::TextureFormat::Rgba8Unorm,
        size,
        COARSEST_LEVEL + 1,
        usage,
    ))
}

/// Copies a piece of a picture, and repeats its last column and row out to `padded`.
fn copy_padded<'a>(
    (picture, convert): (&Picture, fn(Texel) -> Texel),
    (start, size): (UVec2, UVec2),
    padded: UVec2,
    rows: impl Iterator<Item = &'a mut [Texel]>,
) {
    if size.min_element() == 0 {
        return;
    }
    let pixels = picture.as_raw().as_chunks::<4>().0;
    for (y, row) in (0..padded.y).zip(rows) {
        let source = &pixels[((start.y + y.min(size.y - 1)) * picture.width() + start.x) as usize..];
        let (inside, padding) = row[..padded.x as usize].split_at_mut(size.x as usize);
        inside.iter_mut().zip(source).for_each(|(texel, &pixel)| *texel = convert(pixel));
        padding.fill(inside[inside.len() - 1]);
    }
}
