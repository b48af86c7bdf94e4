//! Records a frame's passes, surface by surface, with the copies between them: of targets into the atlas, and for the blend
//! modes that read what is behind them.

use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::Blend;
use glam::{UVec2, Vec2};

use super::textures::new_view;
use crate::gpu::binding::{self, TextureBinding};
use crate::gpu::{size_of_view, texture_bytes};
use crate::render::atlas::Packed;
use crate::render::layer::{
    BACKDROP_BLENDS, Coverage, Draw, LayerContext, LayerRenderer, Layers, Passes, Queued, Scissor, Shader,
    ShaderDescriptor, Variant,
};
use crate::timing::BatchEnd;

/// Mirrors `CopyUniforms` in targets.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct CopyUniforms {
    start: Vec2,
    size: Vec2,
    corner: Vec2,
    step: f32,
    mode: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Scratch {
    /// In place of the screen, which cannot be read.
    Frame,
    Layer,
    Backdrop,
}

pub(crate) struct TargetRenderer {
    shader: Shader,
    binding: TextureBinding,
    sampler: wgpu::Sampler,
    /// Each with whether this frame has used it.
    scratch: Vec<(Scratch, wgpu::TextureView, bool)>,
}

impl LayerRenderer for TargetRenderer {
    const NAME: &'static str = "copies";
    type Input<'a> = std::convert::Infallible;
    type Uniforms = CopyUniforms;
    /// What is copied, and what is behind it.
    type Batch = [wgpu::BindGroup; 2];

    fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::colour(context.gpu(), "copy");
        let descriptor =
            ShaderDescriptor::built_in(fogline_shaders::TARGETS).group(&binding.layout).group(&binding.layout);
        Self {
            shader: Shader::new(descriptor),
            binding,
            sampler: binding::bilinear(context.gpu()),
            scratch: Vec::new(),
        }
    }

    fn queue(&mut self, _: &mut LayerContext, input: Self::Input<'_>) -> Result<Option<Draw<Self>>, Error> {
        match input {}
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.set_bind_group(1, &draw.batch[0], &[]);
        pass.set_bind_group(2, &draw.batch[1], &[]);
        pass.draw(0..4, 0..1);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        coverage.add_pixels(draw.scissor.size.as_dvec2().element_product());
    }

    fn gpu_bytes(&self) -> u64 {
        self.scratch.iter().map(|(_, view, _)| texture_bytes(view.texture())).sum()
    }
}

impl TargetRenderer {
    pub(crate) fn record_frame(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        layers: &Layers,
        screen: &wgpu::TextureView,
    ) -> Result<(), Error> {
        let mut surfaces = std::mem::take(&mut context.frame.surfaces);
        surfaces.all[0].background = context.frame.background;
        let reads_screen =
            |queued: &Queued| surfaces.visits[queued.visit] == 0 && backdrop_blend(context, layers, queued).is_some();
        let needs_copy = !context.frame.backdrop_blends.is_empty() && layers.order().iter().any(reads_screen);
        let frame = needs_copy.then(|| self.scratch(context, Scratch::Frame, size_of_view(screen)));
        if needs_copy {
            surfaces.all[0].background.get_or_insert(Colour::TRANSPARENT);
        }
        for sheet in context.atlas.take_new_target_sheets() {
            self.copy_to_atlas(context, passes, &sheet)?;
        }
        let mut rest = layers.order();
        for (visit, &index) in surfaces.visits.iter().enumerate() {
            let draws;
            (draws, rest) = rest.split_at(rest.partition_point(|queued| queued.visit == visit));
            // A surface is left for the last time when the one that it was entered from comes back.
            let is_last = surfaces.visits.get(visit + 1).is_none_or(|&next| next < index);
            let surface = &mut surfaces.all[index];
            let view = surface.target.as_ref().map(|(_, view)| view).or(frame.as_ref()).unwrap_or(screen);
            let mut clear = surface.background.take_if(|_| is_last || !draws.is_empty());
            if !draws.is_empty() || clear.is_some() || surfaces.visits.len() == 1 {
                self.record_draws(context, passes, layers, (view, &mut clear), draws)?;
            }
            if let Some((target, _)) = surface.target.as_ref().filter(|_| is_last) {
                for sheet in context.atlas.sheets_of(&target.identity) {
                    self.copy_to_atlas(context, passes, &sheet)?;
                }
            }
        }
        if let Some(frame) = frame {
            let blend = context.frame.background.is_none().then_some(Blend::Normal);
            let draw = self.whole(context, Variant { blend, prefix: "copy_", ..Variant::OPAQUE }, [&frame; 2], 0)?;
            passes.render(context, self, screen, None, &[draw]);
        }
        self.scratch.retain_mut(|(_, _, is_used)| std::mem::take(is_used));
        Ok(())
    }

    fn record_draws(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        layers: &Layers,
        (view, clear): (&wgpu::TextureView, &mut Option<Colour>),
        draws: &[Queued],
    ) -> Result<(), Error> {
        let mut rest = draws;
        loop {
            let plain = rest.iter().position(|queued| backdrop_blend(context, layers, queued).is_some());
            let (before, after) = rest.split_at(plain.unwrap_or(rest.len()));
            if !before.is_empty() || clear.is_some() || draws.is_empty() {
                layers.record(context, passes, view, clear.take(), before);
            }
            let Some(mode) = after.first().and_then(|first| backdrop_blend(context, layers, first)) else {
                return Ok(());
            };
            // The draws of one batch are mixed in together.
            let goes_on = |[last, next]: &[Queued; 2]| {
                last.ended == BatchEnd::Pipeline && backdrop_blend(context, layers, next) == Some(mode)
            };
            let batch;
            (batch, rest) = after.split_at(1 + after.array_windows().take_while(|pair| goes_on(pair)).count());
            let [layer, backdrop] =
                [Scratch::Layer, Scratch::Backdrop].map(|role| self.scratch(context, role, size_of_view(view)));
            layers.record(context, passes, &layer, Some(Colour::TRANSPARENT), batch);
            let [from, to] = [view, &backdrop].map(|view| view.texture().as_image_copy());
            passes.encoder().copy_texture_to_texture(from, to, view.texture().size());
            let draw =
                self.whole(context, Variant { prefix: "blend_", ..Variant::OPAQUE }, [&layer, &backdrop], mode)?;
            passes.render(context, self, view, None, &[Draw { row: batch[0].row, ..draw }]);
        }
    }

    fn scratch(&mut self, context: &LayerContext, role: Scratch, size: UVec2) -> wgpu::TextureView {
        let found = self.scratch.iter().position(|(own, view, _)| (*own, size_of_view(view)) == (role, size));
        let (_, view, is_used) = match found {
            Some(index) => &mut self.scratch[index],
            None => self.scratch.push_mut((role, new_view(context.gpu(), "blending", context.format, size), true)),
        };
        *is_used = true;
        view.clone()
    }

    fn groups(&self, context: &LayerContext, views: [&wgpu::TextureView; 2]) -> [wgpu::BindGroup; 2] {
        views.map(|view| {
            let resources = [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(&self.sampler)];
            binding::group(context.gpu(), "copy", &self.binding.layout, resources)
        })
    }

    /// A draw over a whole surface, from textures of its size.
    fn whole(
        &mut self,
        context: &mut LayerContext,
        variant: Variant,
        views: [&wgpu::TextureView; 2],
        mode: u32,
    ) -> Result<Draw<Self>, Error> {
        let (size, pipeline) = (
            size_of_view(views[0]),
            self.shader.pipeline(context, Variant { format: Some(context.format), ..variant })?,
        );
        let uniforms = CopyUniforms { start: Vec2::ZERO, size: size.as_vec2(), corner: Vec2::ZERO, step: 1.0, mode };
        let draw = context.draw(pipeline, 1, uniforms, self.groups(context, views));
        Ok(Draw { scissor: Scissor { corner: UVec2::ZERO, size }, ..draw })
    }

    /// Fills a sheet's frames from its target, at each mip level.
    fn copy_to_atlas(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        sheet: &Rc<Packed>,
    ) -> Result<(), Error> {
        let Some(source) = &sheet.source else { return Ok(()) };
        let variant = Variant { prefix: "copy_", format: Some(context.atlas.texture.format()), ..Variant::OPAQUE };
        let pipeline = self.shader.pipeline(context, variant)?;
        let groups = self.groups(context, [context.targets.view(&source.target); 2]);
        let pieces: Vec<_> =
            sheet.regions.iter().zip(&source.starts).filter(|(region, _)| region.size() != UVec2::ZERO).collect();
        for on_page in pieces.chunk_by(|(a, _), (b, _)| a.start().z == b.start().z) {
            for level in 0..=source.coarsest_level {
                let draws = on_page.iter().map(|(region, start)| {
                    let (corner, size) = (region.start().truncate() >> level, region.size());
                    let (start, step) = (start.as_vec2(), (1 << level) as f32);
                    let uniforms =
                        CopyUniforms { start, size: size.as_vec2(), corner: corner.as_vec2(), step, mode: 0 };
                    let scissor = Scissor { corner, size: size.map(|side| side.div_ceil(1 << level)) };
                    Draw { scissor, ..context.draw(pipeline.clone(), 1, uniforms, groups.clone()) }
                });
                let (draws, page): (Vec<_>, _) = (draws.collect(), context.atlas.page(on_page[0].0.start().z, level));
                passes.render(context, self, &page, None, &draws);
            }
        }
        Ok(())
    }
}

/// The number of a draw's blend mode, if that reads what is behind it.
fn backdrop_blend(context: &LayerContext, layers: &Layers, queued: &Queued) -> Option<u32> {
    let blend = context.frame.backdrop_blends.get(layers.pipeline(queued))?;
    BACKDROP_BLENDS.iter().position(|own| own == blend).map(|index| index as u32)
}
