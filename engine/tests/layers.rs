//! Kinds of layer from outside the crate, and recording into the caller's encoder.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::layer::{
    Draw, LayerContext, LayerRenderer, Passes, Projection, Scissor, Shader, ShaderDescriptor, Variant,
};
use fogline_engine::profile::Timing;
use fogline_engine::{Canvas, Colour, DebugView, Error, Gpu, Offscreen, Rect, Renderer, Sprite, View, wgpu};
use support::drawing::{draw, screen};
use support::pictures::*;

const SIZE: UVec2 = uvec2(16, 4);
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const WGSL: &str = "@group(0) @binding(1) var<uniform> area: vec4f;
@group(1) @binding(0) var stamp: texture_2d<f32>;
@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return world_to_clip(mix(area.xy, area.zw, vec2f(corner_of(index))));
}
@fragment fn fragment() -> @location(0) vec4f { return textureLoad(stamp, vec2u(0), 0); }";

fn target(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::all()
            & !(wgpu::TextureUsages::STORAGE_ATOMIC | wgpu::TextureUsages::TRANSIENT_ATTACHMENT),
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// Fills rectangles with blue that has been through two passes of its own. `BROKEN` misspells a name in line 6.
struct Stamps<const BROKEN: bool> {
    shader: Shader,
    textures: [(wgpu::TextureView, wgpu::BindGroup); 2],
}

impl<const BROKEN: bool> LayerRenderer for Stamps<BROKEN> {
    const NAME: &'static str = "stamps";
    type Input<'a> = Rect;
    type Uniforms = [Vec2; 2];
    /// Which texture it reads.
    type Batch = usize;

    fn new(context: &mut LayerContext) -> Self {
        let (sample_type, view_dimension) = Default::default();
        let ty = wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }];
        let device = &context.gpu().device;
        let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let textures = [(); 2].map(|()| {
            let view = target(context.gpu(), UVec2::ONE);
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
            (view.clone(), device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }))
        });
        let wgsl = WGSL.replace("textureLoad", if BROKEN { "texturLoad" } else { "textureLoad" });
        Self { shader: Shader::new(ShaderDescriptor::new("stamps.wgsl", &wgsl).group(layout)), textures }
    }

    fn queue(&mut self, context: &mut LayerContext, rect: Rect) -> Result<Option<Draw<Self>>, Error> {
        let pipeline = self.shader.pipeline(context, Variant::BLENDED)?;
        Ok(Some(context.draw(pipeline, 1, [rect.min, rect.max], 1)))
    }

    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        let pipeline = self.shader.pipeline(context, Variant { format: Some(FORMAT), ..Variant::OPAQUE })?;
        let mut copy = context.draw(pipeline, 1, [Vec2::ZERO, Vec2::ONE], 0);
        copy.projection = Projection::new(View::from_corner(1.0, UVec2::ONE), UVec2::ONE);
        copy.scissor = Scissor { corner: UVec2::ZERO, size: UVec2::ONE };
        passes.render(context, self, &self.textures[0].0, Some(Colour(BLUE)), &[]);
        passes.render(context, self, &self.textures[1].0, None, &[copy]);
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.set_bind_group(1, &self.textures[draw.batch].1, &[]);
        pass.draw(0..4, 0..1);
    }
}

fn scene(canvas: &mut Canvas) {
    canvas.set_view(View::from_corner(2.0, canvas.size()));
    canvas.rect(Rect::new(Vec2::ZERO, vec2(8.0, 2.0)), Colour(RED));
    canvas.layer::<Stamps<false>>(Rect::new(vec2(2.0, 0.0), vec2(6.0, 2.0)));
    canvas.sprite(&swatches(2, &[GREEN]), Sprite::new(0, vec2(7.0, 1.0)));
}

#[test]
fn a_layer_from_outside_lies_among_the_others_runs_its_own_passes_and_is_in_the_overdraw_view() {
    let mut screen = screen();
    let picture = screen.picture(SIZE, scene).unwrap();
    assert_eq!([3, 4, 11, 12].map(|x| picture[(x, 1)].0), [RED, BLUE, BLUE, GREEN]);
    assert_eq!(screen.renderer().profiler().stats().draws, 4);
    screen.renderer().set_debug_view(DebugView::Overdraw);
    assert_pixel(&screen.picture(SIZE, scene).unwrap(), (8, 1), [128, 48, 16, 255]);
}

#[test]
fn each_of_thousands_of_draws_has_its_own_uniforms() {
    let picture = draw([4000, 1], |canvas| {
        for x in (0..4000u16).step_by(2) {
            canvas.set_view(View::pinning(Vec2::ZERO, Vec2::X * f32::from(x / 100 * 100), 1.0, canvas.size()));
            canvas.layer::<Stamps<false>>(Rect::new(Vec2::X * f32::from(x % 100), Vec2::ONE));
        }
        (0..9000).for_each(|_| canvas.layer::<Stamps<false>>(Rect::new(Vec2::ZERO, Vec2::ONE)));
    });
    assert_same(&picture, &paint(4000, 1, |x, _| [BLUE, BLACK][x as usize % 2]), 0, "stripes");
}

#[test]
fn an_error_in_its_wgsl_names_the_file_and_the_line() {
    let drawn = Offscreen::new(&Gpu::noop().unwrap())
        .draw(SIZE, |canvas| canvas.layer::<Stamps<true>>(Rect::new(Vec2::ZERO, Vec2::ONE)));
    let error = drawn.unwrap_err().to_string();
    assert!(error.starts_with("stamps.wgsl:6: ") && error.contains("texturLoad"), "{error}");
}

#[test]
fn a_frame_is_recorded_into_the_callers_encoder_and_each_kind_is_timed() {
    let gpu = Gpu::headless().unwrap();
    let (mut renderer, target) = (Renderer::new(&gpu, FORMAT), target(&gpu, SIZE));
    renderer.profiler().set_timing(Timing::CpuAndGpu);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = &gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 1024,
        usage,
        mapped_at_creation: false,
    });
    for _ in 0..3 {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.record(&mut encoder, &target, scene).unwrap();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        let texture = target.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
    }
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.wait().unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    assert_eq!([3, 4, 12].map(|x| bytes.as_chunks::<4>().0[64 + x]), [RED, BLUE, GREEN]);

    renderer.profiler().collect();
    assert_eq!(renderer.profiler().frames().len(), 3);
    for frame in renderer.profiler().frames() {
        let passes: Vec<_> = frame.gpu.iter().flatten().map(|pass| pass.name).collect();
        assert_eq!(passes, ["stamps", "stamps", "sprites", "stamps", "sprites"]);
    }
}
