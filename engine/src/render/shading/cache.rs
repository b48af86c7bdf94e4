//! The GPU's copies of programs, their values and their pictures.

use std::sync::{Arc, Weak};

use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::identity::GpuCache;
use fogline_map::picture::{self, Picture};
use glam::UVec3;
use rustc_hash::FxHashMap;

use super::program::Program;
use super::{Shading, Texture};
use crate::gpu::{Gpu, binding, texture_bytes};
use crate::render::layer::{LayerContext, ShaderDescriptor};

/// `S` is the shaders that are made of each program.
pub(crate) struct ShadingCache<S> {
    programs: GpuCache<Resident<S>>,
    /// By their addresses.
    pictures: FxHashMap<usize, (Weak<Picture>, wgpu::TextureView)>,
    sampler: wgpu::Sampler,
}

struct Resident<S> {
    shaders: S,
    layout: wgpu::BindGroupLayout,
    /// One for each set of values that a frame draws with, and how many this frame has used.
    slots: Vec<Slot>,
    used: usize,
}

struct Slot {
    buffer: wgpu::Buffer,
    bytes: Vec<u8>,
    views: Vec<wgpu::TextureView>,
    group: wgpu::BindGroup,
}

impl<S> ShadingCache<S> {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { programs: GpuCache::default(), pictures: FxHashMap::default(), sampler: binding::bilinear(gpu) }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.programs.take_orphans().for_each(drop);
        self.pictures.retain(|_, (picture, _)| picture.strong_count() > 0);
        for program in self.programs.iter_mut() {
            program.slots.truncate(std::mem::take(&mut program.used));
        }
    }

    /// The program's shaders, and the bind group of these values. `make` is given a way to start a descriptor, and the group's layout.
    pub(crate) fn bind(
        &mut self,
        context: &mut LayerContext,
        Shading(values): &Shading,
        make: impl FnOnce(&LayerContext, &dyn Fn() -> ShaderDescriptor, &wgpu::BindGroupLayout) -> S,
    ) -> Result<(&mut S, wgpu::BindGroup), Error> {
        let program = &values.program;
        let views = values.textures.iter().map(|texture| self.view_of(context, texture)).collect::<Result<Vec<_>, _>>();
        let views = views.map_err(|cause| FileError::new(&program.path, cause))?;
        check_limits(context.gpu(), program).map_err(|cause| FileError::new(&program.path, cause))?;
        let Resident { shaders, layout, slots, used } = self.programs.get_or_insert_with(&program.identity, || {
            let layout = layout_of(context.gpu(), program);
            let shaders = make(context, &|| ShaderDescriptor::of(program.wgsl.clone()), &layout);
            Resident { shaders, layout, slots: Vec::new(), used: 0 }
        });
        if let Some(last) = slots[..*used].last().filter(|last| last.bytes == values.bytes && last.views == views) {
            return Ok((shaders, last.group.clone()));
        }
        if slots.get(*used).is_none_or(|slot| slot.views != views) {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let buffer = context.gpu().buffer("uniforms", program.bytes as u64, usage);
            let group = group_of(context.gpu(), (program, layout), &self.sampler, &buffer, &views);
            slots.truncate(*used);
            slots.push(Slot { buffer, bytes: Vec::new(), views, group });
        }
        let slot = &mut slots[*used];
        *used += 1;
        if slot.bytes != values.bytes {
            slot.bytes.clone_from(&values.bytes);
            context.uploader.write(&slot.buffer, 0, &slot.bytes);
        }
        Ok((shaders, slot.group.clone()))
    }

    fn view_of(&mut self, context: &mut LayerContext, texture: &Texture) -> Result<wgpu::TextureView, String> {
        match texture {
            Texture::Blank => Ok(context.targets.blank.clone()),
            Texture::Target(target) => match context.frame.surfaces.target() {
                Some(own) if Arc::ptr_eq(&own.identity, &target.identity) => {
                    Err("it reads the target that it is drawn to; draw it to a second one".into())
                }
                _ => Ok(context.targets.view(&target.identity).clone()),
            },
            Texture::Picture(picture) => {
                let size = picture::size(picture);
                context.gpu().check_texture_size("its picture", size)?;
                let (_, view) = self.pictures.entry(Arc::as_ptr(picture).addr()).or_insert_with(|| {
                    let texture = context.gpu().texture("picture", wgpu::TextureFormat::Rgba8Unorm, size.extend(1), 1);
                    context.uploader.write_texels(
                        &texture,
                        0,
                        UVec3::ZERO,
                        size.x,
                        picture.as_raw().as_chunks::<4>().0,
                    );
                    (Arc::downgrade(picture), texture.create_view(&Default::default()))
                });
                Ok(view.clone())
            }
        }
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        let buffers = self.programs.iter().flat_map(|program| &program.slots).map(|slot| slot.buffer.size());
        self.pictures.values().map(|(_, view)| texture_bytes(view.texture())).chain(buffers).sum()
    }
}

/// wgpu's own error would name no file.
fn check_limits(gpu: &Gpu, program: &Program) -> Result<(), String> {
    // The rest are for what the engine binds.
    let limits = gpu.device.limits();
    let buffers = limits.max_uniform_buffers_per_shader_stage as usize - 3;
    let textures = limits.max_sampled_textures_per_shader_stage as usize - 5;
    if program.buffers.len() > buffers {
        Err(format!("it has more `var<uniform>` than this adapter's {buffers}; gather them in a struct"))
    } else if program.textures.len() > textures {
        Err(format!("it has more textures than this adapter's {textures}"))
    } else {
        Ok(())
    }
}

fn layout_of(gpu: &Gpu, program: &Program) -> wgpu::BindGroupLayout {
    let buffer = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let types = [(0, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))].into_iter();
    let types = types.chain(program.buffers.iter().map(|&(binding, _)| (binding, buffer)));
    let types = types.chain(program.textures.iter().map(|&binding| (binding, texture)));
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entries: Vec<_> =
        types.map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }).collect();
    gpu.device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: program.path.to_str(), entries: &entries })
}

fn group_of(
    gpu: &Gpu,
    (program, layout): (&Program, &wgpu::BindGroupLayout),
    sampler: &wgpu::Sampler,
    buffer: &wgpu::Buffer,
    views: &[wgpu::TextureView],
) -> wgpu::BindGroup {
    use wgpu::BindingResource as Resource;
    let buffers = program.buffers.iter().map(|(binding, bytes)| {
        let (offset, size) = (bytes.start as u64, wgpu::BufferSize::new(bytes.len() as u64));
        (*binding, Resource::Buffer(wgpu::BufferBinding { buffer, offset, size }))
    });
    let textures = program.textures.iter().copied().zip(views.iter().map(Resource::TextureView));
    let resources = [(0, Resource::Sampler(sampler))].into_iter().chain(buffers).chain(textures);
    let entries: Vec<_> = resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: program.path.to_str(), layout, entries: &entries })
}
