//! A kind of layer of your own: instanced butterflies that fly over a map's ground and under its trees. F3 shows their
//! GPU time beside that of the tiles.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::layer::{Draw, LayerContext, LayerRenderer, Shader, ShaderDescriptor, Variant};
use fogline_engine::{Colour, Error, Frame, Game, Map, MapStyle, View, WindowOptions, asset, bytemuck, launch, wgpu};

/// One instance. The shader moves it round its home.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[bytemuck(crate = "fogline_engine::bytemuck")]
#[repr(C)]
struct Butterfly {
    home: Vec2,
    phase: f32,
    colour: Colour,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[bytemuck(crate = "fogline_engine::bytemuck")]
#[repr(C)]
struct Flight {
    seconds: f32,
    /// How far each strays from its home, in world pixels.
    range: f32,
}

struct ButterflyRenderer(Shader);

impl LayerRenderer for ButterflyRenderer {
    const NAME: &'static str = "butterflies";
    type Input<'a> = &'a [Butterfly];
    type Uniforms = Flight;
    type Batch = ();

    fn new(_: &mut LayerContext) -> Self {
        let attributes = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32, 2 => Unorm8x4];
        let descriptor = ShaderDescriptor::new("butterflies.wgsl", include_str!("butterflies.wgsl"));
        Self(Shader::new(descriptor.instances(&attributes)))
    }

    fn queue(&mut self, context: &mut LayerContext, swarm: &[Butterfly]) -> Result<Option<Draw<Self>>, Error> {
        let flight = Flight { seconds: context.time().as_secs_f32(), range: 24.0 };
        let projection = context.projection();
        let reach = Vec2::splat((flight.range + 8.0) * projection.zoom());
        for &butterfly in swarm.iter().filter(|own| projection.shows(projection.to_target(own.home), reach)) {
            context.push_instance(butterfly);
        }
        let pipeline = self.0.pipeline(context, Variant::BLENDED)?;
        Ok(context.draw_pushed(pipeline, flight, ()))
    }
}

struct Meadow {
    map: Map,
    swarm: Vec<Butterfly>,
    camera: View,
}

impl Game for Meadow {
    fn draw(&mut self, frame: &mut Frame) {
        self.camera.centre += frame.input().arrows() * 240.0 * frame.seconds();
        frame.set_view(self.camera);
        frame.map_with(&self.map, MapStyle::default(), |canvas, layer| {
            if layer.name == "trees" {
                canvas.layer::<ButterflyRenderer>(&self.swarm);
            }
        });
    }
}

fn load() -> Result<Meadow, Error> {
    let map = Map::load(asset!("examples/meadow.tmx"))?;
    let bounds = map.bounds();
    let butterfly = |index: u16| Butterfly {
        // Steps of irrational sizes spread them evenly, with no pattern.
        home: bounds.min + (f32::from(index) * vec2(0.754_877_7, 0.569_840_3)).fract() * bounds.size(),
        phase: f32::from(index) % std::f32::consts::TAU,
        colour: Colour::hex([0xff9a2e, 0xfff1a8, 0x7cc4ff, 0xff7ab8][usize::from(index % 4)]),
    };
    let (swarm, camera) = ((0..300).map(butterfly).collect(), View::new(bounds.centre(), 3.0));
    Ok(Meadow { map, swarm, camera })
}

pub(crate) fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Butterflies"), load)
}
