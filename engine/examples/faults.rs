//! A game with three faults, to find with the profiler: press F3. With the argument `bench`, it measures itself off screen.

use std::time::Duration;

use fogline_engine::bench::Bench;
use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2};
use fogline_engine::profile::span;
use fogline_engine::{
    Colour, Effect, Error, Frame, Game, Gpu, Input, Map, Picture, Sheet, Sprite, TextStyle, View, WindowOptions, asset,
    launch,
};

const HAZE: &str = "
fn shade(pixel: Pixel) -> vec4f {
    var density = 0.0;
    for (var wave = 1.0; wave <= 24.0; wave += 1.0) {
        density += sin(dot(pixel.world, vec2f(cos(wave), sin(wave))) * wave / 200.0 + pixel.time) / wave;
    }
    return vec4f(0.9, 0.95, 1.0, 0.12 + 0.06 * density);
}";

pub(crate) struct Meadow {
    map: Map,
    haze: Effect,
    ticks: u32,
}

impl Meadow {
    pub(crate) fn load() -> Result<Self, Error> {
        let map = Map::load(asset!("examples/meadow.tmx"))?;
        Ok(Self { map, haze: Effect::new("haze", HAZE)?, ticks: 0 })
    }

    fn paint_radar(&self) -> Result<Sheet, Error> {
        let beam = Vec2::from_angle(self.ticks as f32 / 30.0);
        Sheet::whole(Picture::from_fn(128, 128, |x, y| {
            let place = uvec2(x, y).as_vec2() - 63.5;
            let glow = 60.0 + 60.0 * place.angle_to(beam).rem_euclid(std::f32::consts::TAU).recip().min(3.0);
            [10, glow as u8, 30, if place.length() < 63.0 { 255 } else { 0 }].into()
        }))
    }
}

impl Game for Meadow {
    fn tick(&mut self, _: &Input) {
        self.ticks += 1;
        // The first fault: a slow tick, every ten seconds.
        if self.ticks % 600 == 30 {
            let _span = span("census");
            std::thread::sleep(Duration::from_millis(400));
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let view = View::new(self.map.bounds().centre(), 3.0);
        frame.set_view(view);
        frame.map(&self.map);
        // The second: a shader that does far too much for each pixel.
        let screen = view.visible(frame.size());
        frame.named("haze", |frame| frame.effect(&self.haze, screen, Vec4::ZERO));

        frame.set_view(View::from_corner(1.0, frame.size()));
        let corner = vec2(frame.size().x as f32 - 80.0, 80.0);
        // The third: a sheet that is made anew, and so uploaded, in each frame.
        if let Ok(radar) = self.paint_radar() {
            frame.named("radar", |frame| frame.sprite(&radar, Sprite::new(0, corner)));
        }
        let style = TextStyle::new(20.0, Colour::WHITE).bold();
        frame.named("hint", |frame| frame.text("Press F3, and find three faults", vec2(16.0, 16.0), style));
    }
}

fn main() -> Result<(), Error> {
    if std::env::args().nth(1).is_none_or(|word| word != "bench") {
        return launch(WindowOptions::new("Faults"), Meadow::load);
    }
    let mut bench = Bench::new(&Gpu::headless()?, uvec2(1280, 720));
    bench.add_game("meadow", 60, 60, Meadow::load);
    let report = bench.run(|_, _| {})?;
    print!("{}\n{}", report.table(), report.scenes[0].details());
    Ok(())
}
