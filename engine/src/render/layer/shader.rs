//! A shader module with a cache of its render pipelines, which hot reloading refreshes.

use std::path::Path;

use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::map::Blend;
use fogline_map::spans::event;
use fogline_shaders::Module;

use super::LayerContext;
use super::source::{Sources, Wgsl};
use crate::gpu::Gpu;
use crate::render::DebugView;

/// A layer's WGSL, and what it reads.
///
/// The WGSL has the entry points `vertex` and `fragment`, and gives premultiplied colours. The engine adds these to it,
/// and a name that it declares itself never clashes with them:
///
/// | | |
/// | --- | --- |
/// | `draw.zoom`, `draw.target_size` | target pixels for each world pixel, and the size of the target |
/// | `world_to_clip(point)`, `to_clip(pixel)` | the clip position of a point of the world, or of one from [`Projection::to_target`](super::Projection::to_target), which stays exact on large maps |
/// | `corner_of(vertex_index)` | a quad's corner, from `vec2u(0, 0)` to `vec2u(1, 1)` |
/// | `turn(point, axis)` | `point`, rotated so that the x axis lies along the unit vector `axis` |
/// | `premultiply(colour)` | the colour with its alpha multiplied in |
#[must_use]
pub struct ShaderDescriptor {
    wgsl: Wgsl,
    vertex: &'static str,
    groups: Vec<wgpu::BindGroupLayout>,
    instance: Vec<wgpu::VertexAttribute>,
    topology: wgpu::PrimitiveTopology,
    is_lit: bool,
    /// An attribute that has a vertex buffer of its own.
    second_buffer: Option<wgpu::VertexAttribute>,
    subtracts: bool,
}

impl ShaderDescriptor {
    /// For triangle strips, with no vertex buffer and only group 0. Errors give `name` and the line.
    pub fn new(name: &str, wgsl: &str) -> Self {
        Self::of(Wgsl::own(Path::new(name), wgsl, fogline_shaders::PRELUDE, &["vertex", "fragment"], None))
    }

    pub(crate) fn built_in(module: Module) -> Self {
        Self::of(Wgsl::built_in(module))
    }

    pub(crate) fn of(wgsl: Wgsl) -> Self {
        let topology = wgpu::PrimitiveTopology::TriangleStrip;
        Self {
            wgsl,
            vertex: "vertex",
            groups: Vec::new(),
            instance: Vec::new(),
            topology,
            is_lit: false,
            second_buffer: None,
            subtracts: false,
        }
    }

    /// For draws that have a [lightmap](super::Draw::lightmap) in group 0.
    pub(crate) fn lit(self) -> Self {
        Self { is_lit: true, ..self }
    }

    pub(crate) fn second_buffer(self, attribute: wgpu::VertexAttribute) -> Self {
        Self { second_buffer: Some(attribute), ..self }
    }

    /// Has [`Blend::Add`] take its colours off what is behind them.
    pub(crate) fn subtracting(self) -> Self {
        Self { subtracts: true, ..self }
    }

    /// Adds the layout of the next bind group, from group 1 on.
    pub fn group(mut self, layout: &wgpu::BindGroupLayout) -> Self {
        self.groups.push(layout.clone());
        self
    }

    /// Gives the attributes of an [instance](LayerContext::push_instance). They must fill it, with no padding at its end.
    pub fn instances(self, attributes: &[wgpu::VertexAttribute]) -> Self {
        Self { instance: attributes.into(), ..self }
    }

    /// Draws something other than triangle strips.
    pub fn topology(self, topology: wgpu::PrimitiveTopology) -> Self {
        Self { topology, ..self }
    }

    /// Names another entry point than `vertex`.
    pub fn vertex(self, vertex: &'static str) -> Self {
        Self { vertex, ..self }
    }
}

/// One of a shader's pipelines. Ask for the cheapest that gives the right picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant<'a> {
    /// How it mixes with what is behind it. `None` replaces that, which is faster.
    pub blend: Option<Blend>,
    /// Values for the shader's `override` constants of type `bool`.
    pub flags: &'a [(&'static str, bool)],
    /// What comes before the names of both entry points.
    pub prefix: &'static str,
    /// The format of a target of the layer's own. `None` is for the frame's.
    pub format: Option<wgpu::TextureFormat>,
}

impl Variant<'_> {
    /// Alpha blending onto the frame's target.
    pub const BLENDED: Self = Self { blend: Some(Blend::Normal), flags: &[], prefix: "", format: None };
    /// No blending, onto the frame's target.
    pub const OPAQUE: Self = Self { blend: None, ..Self::BLENDED };
}

/// The blend modes that have to read what is behind them. A draw in one goes onto a clear texture, which is then mixed in.
/// Their order is mirrored in targets.wgsl.
pub(crate) const BACKDROP_BLENDS: [Blend; 8] = [
    Blend::Overlay,
    Blend::Darken,
    Blend::Lighten,
    Blend::ColourDodge,
    Blend::ColourBurn,
    Blend::HardLight,
    Blend::SoftLight,
    Blend::Difference,
];

/// The other blend modes but `Normal`.
pub(crate) const SPECIAL_BLENDS: [Blend; 4] = [Blend::Add, Blend::Multiply, Blend::Screen, Blend::Exclusion];

/// A shader and its pipelines, each compiled when it is first asked for. They follow the overdraw view and hot reloading.
pub struct Shader {
    descriptor: ShaderDescriptor,
    /// The last that compiled, and the generation of the sources that was last tried.
    module: Option<(wgpu::ShaderModule, u32)>,
    pipelines: Vec<Cached>,
}

struct Cached {
    /// Without its flags, which are borrowed.
    variant: Variant<'static>,
    flags: Vec<(&'static str, bool)>,
    is_overdraw: bool,
    generation: u32,
    pipeline: wgpu::RenderPipeline,
}

impl Shader {
    /// Compiles nothing yet.
    pub fn new(descriptor: ShaderDescriptor) -> Self {
        Self { descriptor, module: None, pipelines: Vec::new() }
    }

    /// Compiles a pipeline ahead of its first use, so that no frame stalls for it. Any error waits for that use.
    pub fn warm_up(&mut self, context: &mut LayerContext, variant: Variant) {
        _ = self.pipeline(context, variant);
    }

    /// The pipeline for a variant. An error names the file, and the line where that is known.
    pub fn pipeline(&mut self, context: &mut LayerContext, variant: Variant) -> Result<wgpu::RenderPipeline, Error> {
        let is_on_frame = !context.frame.is_overlay && context.frame.surfaces.target().is_none();
        let is_overdraw = context.debug_view == DebugView::Overdraw && is_on_frame && variant.format.is_none();
        let pipeline = self.cached(context, variant, is_overdraw)?;
        if let Some(blend) = variant.blend.filter(|blend| !is_overdraw && BACKDROP_BLENDS.contains(blend)) {
            context.frame.backdrop_blends.insert(pipeline.clone(), blend);
        }
        Ok(pipeline)
    }

    fn cached(
        &mut self,
        context: &mut LayerContext,
        variant: Variant,
        is_overdraw: bool,
    ) -> Result<wgpu::RenderPipeline, Error> {
        let Variant { blend, flags, prefix, format } = variant;
        let plain = Variant { blend, flags: &[], prefix, format };
        let generation = context.sources.generation;
        let is_same = |own: &Cached| (own.variant, &own.flags[..], own.is_overdraw) == (plain, flags, is_overdraw);
        let found = self.pipelines.iter().position(is_same);
        if let Some(index) = found.filter(|&index| self.pipelines[index].generation == generation) {
            return Ok(self.pipelines[index].pipeline.clone());
        }

        let stale = found.map(|index| self.pipelines.swap_remove(index).pipeline);
        event(format_args!("compiled a pipeline of {}", self.descriptor.wgsl.path(&context.sources).display()));
        let module = self.module(context);
        context.frame.stats.pipelines_compiled += 1;
        let pipeline = match module.and_then(|module| self.link(context, &module, variant, is_overdraw)) {
            Ok(pipeline) => pipeline,
            Err(fault) if generation == 0 => return Err(fault.into()),
            // An edit must not end the game: go on with what worked before.
            Err(fault) => {
                context.shader_fault.get_or_insert(fault);
                let built_in =
                    || self.link(context, &self.compile(context.gpu(), &Sources::default())?, variant, is_overdraw);
                stale.map_or_else(built_in, Ok)?
            }
        };
        self.pipelines.push(Cached {
            variant: plain,
            flags: flags.into(),
            is_overdraw,
            generation,
            pipeline: pipeline.clone(),
        });
        Ok(pipeline)
    }

    /// The module of the current sources, or if those are broken, the last good one.
    fn module(&mut self, context: &mut LayerContext) -> Result<wgpu::ShaderModule, FileError> {
        let generation = context.sources.generation;
        let module = match self.module.take() {
            Some((module, tried)) if tried == generation => module,
            Some((last_good, _)) => self.compile(context.gpu(), &context.sources).unwrap_or_else(|fault| {
                context.shader_fault.get_or_insert(fault);
                last_good
            }),
            None => self.compile(context.gpu(), &context.sources)?,
        };
        Ok(self.module.insert((module, generation)).0.clone())
    }

    fn compile(&self, gpu: &Gpu, sources: &Sources) -> Result<wgpu::ShaderModule, FileError> {
        let wgsl = &self.descriptor.wgsl;
        let (path, text) = (wgsl.path(sources), wgsl.join(sources));
        let text = match gpu.adapter.get_info().backend {
            // A desktop's GL does without, and takes the same way so that it is tested there too.
            wgpu::Backend::Gl => super::padding::padded(text),
            wgpu::Backend::BrowserWebGpu => [fogline_shaders::WEBGPU_DIRECTIVES, &text].concat(),
            _ => text,
        };
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: path.to_str(), source };
        // naga's own error has the line.
        checked(gpu, &path, || gpu.device.create_shader_module(descriptor))
            .map_err(|fault| wgsl.validate(sources).err().unwrap_or(fault))
    }

    fn link(
        &self,
        context: &LayerContext,
        module: &wgpu::ShaderModule,
        variant: Variant,
        is_overdraw: bool,
    ) -> Result<wgpu::RenderPipeline, FileError> {
        let ShaderDescriptor { wgsl, vertex, groups, instance, topology, is_lit, second_buffer, subtracts } =
            &self.descriptor;
        let (device, path) = (&context.gpu().device, wgsl.path(&context.sources));
        let (fragment_prefix, blend) =
            if is_overdraw { ("overdraw_", Some(Blend::Add)) } else { (variant.prefix, variant.blend) };
        let constants: Vec<_> = variant.flags.iter().map(|&(name, is_on)| (name, f64::from(is_on))).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let buffers = [instance, second_buffer.as_slice()].into_iter().filter_map(|attributes| {
            let array_stride = attributes.last().map(|last| last.offset + last.format.size())?;
            Some(Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes }))
        });
        let buffers: Vec<_> = buffers.collect();
        let mut blend = blend.map(blend_state);
        if let Some(blend) = blend.as_mut().filter(|_| *subtracts) {
            blend.color.operation = wgpu::BlendOperation::ReverseSubtract;
        }
        let target = wgpu::ColorTargetState { blend, ..variant.format.unwrap_or(context.format).into() };
        let bind_group_layouts: &Vec<_> =
            &[&context.uniform_layouts[usize::from(*is_lit)]].into_iter().chain(groups).map(Some).collect();
        checked(context.gpu(), &path, || {
            let layout = wgpu::PipelineLayoutDescriptor { label: path.to_str(), bind_group_layouts, immediate_size: 0 };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: path.to_str(),
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("{}{vertex}", variant.prefix)),
                    compilation_options: options.clone(),
                    buffers: &buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("{fragment_prefix}fragment")),
                    compilation_options: options,
                    targets: &[Some(target)],
                }),
                primitive: wgpu::PrimitiveState { topology: *topology, ..Default::default() },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

/// Runs `make` in an error scope, and gives wgpu's error as one about the file at `path`.
fn checked<T>(gpu: &Gpu, path: &Path, make: impl FnOnce() -> T) -> Result<T, FileError> {
    if gpu.is_webgpu() {
        // Its error comes later, as a fault of the device.
        return Ok(make());
    }
    let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation];
    let [outer, inner] = filters.map(|filter| gpu.device.push_error_scope(filter));
    let made = make();
    let Some(error) = pollster::block_on(inner.pop()).or(pollster::block_on(outer.pop())) else { return Ok(made) };
    // The error and its first source say only which call failed.
    let source = std::error::Error::source(&error).and_then(|call| call.source());
    Err(FileError::new(path, super::source::causes(source.unwrap_or(&error))))
}

/// For premultiplied colours. Multiplying is exact only over what is opaque.
fn blend_state(blend: Blend) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusDst, OneMinusSrc, OneMinusSrcAlpha};
    let (src_factor, dst_factor) = match blend {
        Blend::Add => (One, One),
        Blend::Multiply => (Dst, OneMinusSrcAlpha),
        Blend::Screen => (One, OneMinusSrc),
        Blend::Exclusion => (OneMinusDst, OneMinusSrc),
        _ => (One, OneMinusSrcAlpha),
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::BlendState { color, alpha: if blend == Blend::Add { color } else { wgpu::BlendComponent::OVER } }
}
