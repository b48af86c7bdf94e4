//! `fogline render`: draws a Tiled map or world to a PNG, off screen.

use std::path::PathBuf;
use std::time::Duration;

use fogline_engine::files::{FileError, Inputs};
use fogline_engine::glam::Vec2;
use fogline_engine::map::Loader;
use fogline_engine::{Colour, Gpu, MapStyle, Offscreen, View, picture, tell};

use crate::maps::{Maps, print_warnings};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Tiled map or world
    map: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Leave out the layers and groups of this name, in any letter case. May be given again
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// Picture pixels for each pixel of the map
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = scale)]
    scale: f32,
    /// Show animations as they are this long after their start
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 0)]
    time: u32,
    /// Fill the picture with the map's background colour, not with transparency
    #[arg(long)]
    background: bool,
    /// Outline shape objects and collision shapes
    #[arg(long)]
    shapes: bool,
    /// Draw its lights, shadows and particles, as the viewer and the games do
    #[arg(long)]
    lit: bool,
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale| (1e-4..=64.0).contains(scale)).ok_or("the scale must be from 0.0001 to 64")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (mut maps, mut inputs) = Inputs::read_by(|| Maps::load(&arguments.map, &mut Loader::default()))?;
    inputs.claim_output(&arguments.output)?;
    maps.is_lit = arguments.lit;
    if let Some(fault) = maps.light_faults.first().filter(|_| arguments.lit) {
        return Err(fault.clone().into());
    }
    print_warnings(maps.warnings());
    for name in &arguments.hide_layer {
        let mut found = false;
        for (map, _) in &mut maps.placed {
            map.for_each_layer(|layer| {
                let is_named = layer.name.to_lowercase() == name.to_lowercase();
                (layer.visible, found) = (layer.visible && !is_named, found || is_named);
            });
        }
        if !found {
            tell!("warning: {} has no layer {name:?} to hide", arguments.map.display());
        }
    }
    let size = (maps.frame.size() * arguments.scale).round().max(Vec2::ONE).as_u64vec2();
    picture::check_size(size)
        .map_err(|error| FileError::new(&arguments.map, format_args!("{error}; use a smaller --scale")))?;
    super::stage_png(&arguments.output)?;

    let mut style = MapStyle::default();
    (style.parallax, style.background) = (false, arguments.background);
    (style.shapes, style.collision_shapes) = (arguments.shapes, arguments.shapes);
    let picture = Offscreen::new(&Gpu::headless()?).picture(size.as_uvec2(), |canvas| {
        canvas.set_background(Colour::TRANSPARENT);
        canvas.set_view(View::pinning(maps.frame.min, Vec2::ZERO, arguments.scale, canvas.size()));
        canvas.set_smoothing(arguments.scale < 1.0);
        canvas.set_time(Duration::from_millis(arguments.time.into()));
        maps.draw(canvas, style);
    });
    Ok(picture::save_png(&picture.map_err(|error| FileError::new(&arguments.map, error))?, &arguments.output)?)
}
