//! Kinds of layer: the trait that tiles, sprites, fog and text implement, and that yours can.
//!
//! For a colour at each pixel of a rectangle, an [`Effect`](crate::Effect) is enough. For your own instances, textures or
//! passes, implement [`LayerRenderer`] and draw with [`Canvas::layer`](crate::Canvas::layer). The example `butterflies`
//! does so.

mod context;
mod coverage;
mod lightmap;
mod names;
mod padding;
mod passes;
mod registry;
mod shader;
pub(crate) mod source;
mod uniforms;

use fogline_map::error::Error;

pub use super::view::Projection;
pub use crate::gpu::Uploader;
use crate::timing::Row;
pub(crate) use context::{FrameState, Lit};
pub use context::{LayerContext, Scissor};
pub use coverage::Coverage;
pub(crate) use lightmap::LightmapBinding;
pub use passes::Passes;
pub(crate) use registry::{Layers, Queued};
pub(crate) use shader::{BACKDROP_BLENDS, SPECIAL_BLENDS};
pub use shader::{Shader, ShaderDescriptor, Variant};
pub(crate) use uniforms::UniformArena;

/// The GPU's side of one kind of layer: its pipelines, buffers and textures.
///
/// A renderer makes one of each kind when that is first drawn, and another after a lost device. So keep the game's state
/// in the [`Input`](Self::Input), and only copies of it here. Each frame calls, in this order:
///
/// 1. [`begin_frame`](Self::begin_frame);
/// 2. [`queue`](Self::queue) for each of the game's calls, and [`end_batch`](Self::end_batch) after each run of them;
/// 3. [`prepare`](Self::prepare), before the frame's render pass begins;
/// 4. [`draw`](Self::draw) for each [`Draw`] from step 2, in its place among those of the other kinds.
pub trait LayerRenderer: Sized + 'static {
    /// Its name in the profiler, for calls that are not [`named`](crate::Canvas::named).
    const NAME: &'static str;
    /// What a game passes to [`Canvas::layer`](crate::Canvas::layer).
    type Input<'a>;
    /// What the shader reads at `@group(0) @binding(1)`: up to 256 bytes for each draw, or `()`.
    type Uniforms: bytemuck::Pod;
    /// What else [`draw`](Self::draw) needs for one draw, such as a bind group, or `()`.
    type Batch;

    /// Makes its shaders, and any buffers and textures.
    fn new(context: &mut LayerContext) -> Self;

    /// Frees what is no longer used.
    fn begin_frame(&mut self, context: &mut LayerContext) {
        let _ = context;
    }

    /// Takes one call from the game. It returns that call's draw, or only [pushes instances](LayerContext::push_instance).
    fn queue(&mut self, context: &mut LayerContext, input: Self::Input<'_>) -> Result<Option<Draw<Self>>, Error>;

    /// Whether the open batch could end before this call, with no change to the picture. The profiler then times the
    /// two apart if their names differ.
    fn may_split(&self, next: &Self::Input<'_>) -> bool {
        let _ = next;
        false
    }

    /// Adds the draws for a run of calls to `draws`. This is called before another kind of layer is drawn, before the
    /// view or the scissor changes, and at the end of the frame.
    fn end_batch(&mut self, context: &mut LayerContext, draws: &mut Vec<Draw<Self>>) -> Result<(), Error> {
        let _ = (context, draws);
        Ok(())
    }

    /// Uploads to its own buffers and textures, and runs any passes of its own. It may still change the frame's `draws`.
    fn prepare(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        draws: &mut [Draw<Self>],
    ) -> Result<(), Error> {
        let _ = (context, passes, draws);
        Ok(())
    }

    /// Binds its textures, and draws. The pipeline, the scissor, group 0 and any pushed instances have been bound. By default
    /// it draws a quad for each instance.
    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.draw(0..4, 0..draw.instances);
    }

    /// Tells the profiler where a draw's quads lie. Without this, the pixels that they cover are unknown.
    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        let _ = (draw, coverage);
    }

    /// The size of its buffers and textures, for [`Stats::gpu_bytes`](crate::Stats::gpu_bytes).
    fn gpu_bytes(&self) -> u64 {
        0
    }
}

/// One draw call of a kind of layer, made by [`LayerContext::draw`] or [`LayerContext::draw_pushed`].
pub struct Draw<L: LayerRenderer> {
    /// The pipeline, from [`Shader::pipeline`].
    pub pipeline: wgpu::RenderPipeline,
    /// The number of quads or other instances. A draw with none is skipped.
    pub instances: u32,
    /// What the shader reads at `@group(0) @binding(1)`.
    pub uniforms: L::Uniforms,
    /// What else [`LayerRenderer::draw`] needs.
    pub batch: L::Batch,
    /// The view that the shader's `to_clip` and `world_to_clip` use.
    pub projection: Projection,
    /// The part of the target that it may touch.
    pub scissor: Scissor,
    /// Where its pushed instances start in the shared vertex buffer.
    pub(crate) vertex_offset: Option<u64>,
    /// The bytes of instances that are uploaded for it in this frame.
    pub(crate) bytes: u64,
    /// The named layer that it is booked to.
    pub(crate) row: Row,
    /// The index of its lightmap, if its shader reads one.
    pub(crate) lightmap: Option<usize>,
}
