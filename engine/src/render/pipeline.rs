//! Shaders, and the pipelines that are made from them.

use fogline_map::files::FileError;
use fogline_map::map::Blend;
use fogline_shaders::Module;

use super::batch::Texture;
use super::source::Sources;
use crate::gpu::Gpu;

/// How the atlas is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sampling {
    /// Texels cover whole pixels, so there is nothing to filter.
    Exact,
    Nearest,
    Filtered,
}

impl Sampling {
    pub(super) fn new(is_exact: bool, smooth: bool) -> Self {
        if is_exact {
            Self::Exact
        } else if smooth {
            Self::Filtered
        } else {
            Self::Nearest
        }
    }

    pub(super) fn texture(self) -> Texture {
        Texture::Atlas { filtered: self == Self::Filtered }
    }
}

/// What a draw needs of its shader. Each takes the cheapest pipeline that still gives the right picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    /// `None` for a shader that does not read the atlas.
    pub(super) sampling: Option<Sampling>,
    /// `None` where nothing shows through.
    pub(super) blend: Option<Blend>,
    pub(super) animated: bool,
    pub(super) tinted: bool,
    pub(super) staggered: bool,
    /// For the debug view of the visibility texture.
    pub(super) raw: bool,
    /// For the debug view that counts how often each pixel is drawn.
    pub(super) overdraw: bool,
}

impl Variant {
    pub(super) const BLENDED: Self = Self {
        sampling: None,
        blend: Some(Blend::Normal),
        animated: false,
        tinted: false,
        staggered: false,
        raw: false,
        overdraw: false,
    };

    pub(super) const OPAQUE: Self = Self { blend: None, ..Self::BLENDED };

    /// What most draws from the atlas need.
    pub(super) fn usual_for_atlas() -> impl Iterator<Item = Self> {
        let pair = |sampling| [false, true].map(|is_opaque| Self::for_atlas(sampling, Blend::Normal, is_opaque));
        [Sampling::Exact, Sampling::Filtered].into_iter().flat_map(pair)
    }

    pub(super) fn for_atlas(sampling: Sampling, blend: Blend, is_opaque: bool) -> Self {
        Self {
            sampling: Some(sampling),
            blend: Some(blend).filter(|&blend| blend != Blend::Normal || !is_opaque),
            ..Self::BLENDED
        }
    }
}

/// A module with its inputs, from which pipelines are made.
pub(super) struct Program {
    pub(super) label: &'static str,
    pub(super) module: Module,
    /// In place of `module`, for a game's own effect.
    pub(super) text: Option<std::sync::Arc<str>>,
    /// The name of the vertex stage, after that of the sampling.
    pub(super) vertex: &'static str,
    /// The bind groups after the draw uniform.
    pub(super) groups: Vec<wgpu::BindGroupLayout>,
    pub(super) instance: Vec<wgpu::VertexAttribute>,
    pub(super) topology: wgpu::PrimitiveTopology,
}

impl Program {
    /// For instances that are quads, with no attributes.
    pub(super) fn new(label: &'static str, module: Module, groups: &[&wgpu::BindGroupLayout]) -> Self {
        let (groups, topology) = (groups.iter().copied().cloned().collect(), wgpu::PrimitiveTopology::TriangleStrip);
        Self { label, module, text: None, vertex: "vertex", groups, instance: Vec::new(), topology }
    }
}

/// A program's place in [`Pipelines`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shader(usize);

/// Every program's pipelines, each made when it is first needed.
pub(super) struct Pipelines {
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    uniform_layout: wgpu::BindGroupLayout,
    programs: Vec<Compiled>,
    /// The places of programs that have been released.
    free: Vec<usize>,
    /// What is wrong with the user's own shaders.
    pub(super) fault: Option<FileError>,
}

struct Compiled {
    program: Program,
    layout: wgpu::PipelineLayout,
    built_in: wgpu::ShaderModule,
    /// The user's own, with the start of an error about it.
    own: Option<(wgpu::ShaderModule, FileError)>,
    made: Vec<(Variant, wgpu::RenderPipeline)>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, format: wgpu::TextureFormat, uniform_layout: wgpu::BindGroupLayout) -> Self {
        Self { gpu: gpu.clone(), format, uniform_layout, programs: Vec::new(), free: Vec::new(), fault: None }
    }

    /// The `usual` variants are made at once, so that the first turn of the wheel does not stall a frame.
    pub(super) fn add(&mut self, program: Program, usual: impl IntoIterator<Item = Variant>) -> Shader {
        self.programs.push(self.compiled(program));
        let shader = Shader(self.programs.len() - 1);
        usual.into_iter().for_each(|variant| self.prepare(shader, variant));
        shader
    }

    /// For a game's own text, which the adapter may refuse. `place` is the start of an error about it.
    pub(super) fn add_own(
        &mut self,
        program: Program,
        variant: Variant,
        place: &FileError,
    ) -> Result<Shader, FileError> {
        let compiled = self.checked(place, || {
            let mut compiled = self.compiled(program);
            compiled.made.push((variant, self.make(&compiled, &compiled.built_in, variant)));
            compiled
        })?;
        let index = self.free.pop().unwrap_or(self.programs.len());
        self.programs.splice(index..self.programs.len().min(index + 1), [compiled]);
        Ok(Shader(index))
    }

    pub(super) fn release(&mut self, shader: Shader) {
        self.programs[shader.0].made.clear();
        self.free.push(shader.0);
    }

    fn compiled(&self, program: Program) -> Compiled {
        let groups: Vec<_> = [&self.uniform_layout].into_iter().chain(&program.groups).map(Some).collect();
        let layout = self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(program.label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let built_in = self.compile(&program, &Sources::default());
        Compiled { program, layout, built_in, own: None, made: Vec::new() }
    }

    /// Makes sure that [`get`](Self::get) has this pipeline.
    pub(super) fn prepare(&mut self, shader: Shader, variant: Variant) {
        if self.get(shader, variant).is_some() {
            return;
        }
        let compiled = &self.programs[shader.0];
        let own =
            compiled.own.as_ref().map(|(module, place)| self.checked(place, || self.make(compiled, module, variant)));
        let pipeline = match own {
            Some(Ok(pipeline)) => pipeline,
            _ => {
                self.fault = own.and_then(Result::err).or(self.fault.take());
                self.make(compiled, &compiled.built_in, variant)
            }
        };
        self.programs[shader.0].made.push((variant, pipeline));
    }

    pub(super) fn get(&self, shader: Shader, variant: Variant) -> Option<&wgpu::RenderPipeline> {
        self.programs[shader.0].made.iter().find(|(made, _)| *made == variant).map(|(_, pipeline)| pipeline)
    }

    /// Makes the pipelines again from `sources`. A program whose module is broken keeps those that it has.
    pub(super) fn reload(&mut self, sources: &Sources) {
        self.fault = None;
        for index in 0..self.programs.len() {
            let compiled = &self.programs[index];
            if compiled.program.text.is_some() {
                continue;
            }
            let place = FileError::new(sources.path_of(compiled.program.module), "");
            let remade = sources.check(compiled.program.module).and_then(|()| {
                self.checked(&place, || {
                    let module = self.compile(&compiled.program, sources);
                    let made =
                        compiled.made.iter().map(|&(variant, _)| (variant, self.make(compiled, &module, variant)));
                    (made.collect(), module)
                })
            });
            match remade {
                Ok((made, module)) => {
                    (self.programs[index].made, self.programs[index].own) = (made, Some((module, place)))
                }
                Err(fault) => _ = self.fault.get_or_insert(fault),
            }
        }
    }

    fn checked<T>(&self, place: &FileError, make: impl FnOnce() -> T) -> Result<T, FileError> {
        let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation];
        let [outer, inner] = filters.map(|filter| self.gpu.device.push_error_scope(filter));
        let made = make();
        let Some(error) = pollster::block_on(inner.pop()).or(pollster::block_on(outer.pop())) else { return Ok(made) };
        // The first lines say only that it is an error, and in which call.
        let message = error.to_string();
        let causes = message.lines().map(str::trim).skip_while(|line| !line.starts_with("In ")).skip(1);
        let cause = causes.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(": ");
        Err(place.completed(if cause.is_empty() { message } else { cause }))
    }

    fn compile(&self, program: &Program, sources: &Sources) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(
            program.text.as_deref().map_or_else(|| sources.join(program.module).into(), Into::into),
        );
        self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(program.label), source })
    }

    fn make(&self, compiled: &Compiled, module: &wgpu::ShaderModule, variant: Variant) -> wgpu::RenderPipeline {
        let program = &compiled.program;
        let prefix =
            variant.sampling.map_or("", |sampling| if sampling == Sampling::Exact { "exact_" } else { "filtered_" });
        let (fragment_prefix, blend) =
            if variant.overdraw { ("overdraw_", Some(Blend::Add)) } else { (prefix, variant.blend) };
        let constants = [
            ("ANIMATED", variant.animated),
            ("TINTED", variant.tinted),
            ("NEAREST", variant.sampling == Some(Sampling::Nearest)),
            ("STAGGERED", variant.staggered),
            ("RAW", variant.raw),
        ];
        let constants = constants.map(|(name, is_on)| (name, f64::from(is_on)));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let instances = program.instance.last().map(|last| {
            Some(wgpu::VertexBufferLayout {
                array_stride: last.offset + last.format.size(),
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &program.instance,
            })
        });
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(program.label),
            layout: Some(&compiled.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&format!("{prefix}{}", program.vertex)),
                compilation_options: options.clone(),
                buffers: instances.as_slice(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&format!("{fragment_prefix}fragment")),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend: blend.map(blend_state), ..self.format.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology: program.topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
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
