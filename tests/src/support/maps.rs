//! Small Tiled maps, written out in the tests that use them.

use fogline_engine::glam::{Vec2, ivec2};
use fogline_engine::map::{Axis, Orientation, Stagger};
use fogline_engine::{Canvas, Map, Picture, View};

use super::pictures::*;
use super::program::Folder;

/// Tiles 1 to 4 are red, green, blue and white squares of 4 pixels.
pub const COLOURS: &str = r#"<tileset firstgid="1" name="colours" tilewidth="4" tileheight="4"><image source="colours.png" width="16" height="4"/></tileset>"#;

/// A folder with `colours.png`.
pub fn project() -> Folder {
    let folder = Folder::new();
    folder.write_png("colours.png", swatches(4, &[RED, GREEN, BLUE, WHITE]).picture());
    folder
}

/// A map of 4-pixel cells, unless `attributes` has a tile size.
pub fn tmx(width: u32, height: u32, attributes: &str, content: &str) -> String {
    let tile_size = if attributes.contains("tilewidth") { "" } else { r#"tilewidth="4" tileheight="4""# };
    format!("<map width=\"{width}\" height=\"{height}\" {tile_size} {attributes}>\n{content}\n</map>")
}

pub fn layer(attributes: &str, tiles: &str) -> String {
    format!(r#"<layer {attributes}><data encoding="csv">{tiles}</data></layer>"#)
}

impl Folder {
    #[track_caller]
    pub fn map(&self, text: impl AsRef<[u8]>) -> Map {
        self.write("map.tmx", text);
        Map::load(self.path("map.tmx")).unwrap()
    }

    /// The message for a map that must not load.
    #[track_caller]
    pub fn fault(&self, text: impl AsRef<[u8]>) -> String {
        self.write("map.tmx", text);
        let error = Map::load(self.path("map.tmx")).err().expect("the map loaded");
        error.to_string().replace(self.path("").to_str().unwrap(), "")
    }
}

/// The map's frame, at one pixel to a pixel and with no smoothing.
pub fn framed(map: &Map, mut draw_it: impl FnMut(&mut Canvas)) -> Picture {
    draw(map.bounds().size().as_uvec2(), |canvas| {
        canvas.set_view(View::pinning(map.bounds().min, Vec2::ZERO, 1.0, canvas.size()));
        canvas.set_smoothing(false);
        draw_it(canvas);
    })
}

pub fn shot(map: &Map) -> Picture {
    framed(map, |canvas| canvas.map(map))
}

/// A letter for every `step`th pixel: R, G, B or W, `.` for black and `?` for any other colour. Rows end in `/`.
pub fn sketch(picture: &Picture, step: usize) -> String {
    let letter =
        |x, y| [RED, GREEN, BLUE, WHITE, BLACK].iter().position(|&colour| is_near(picture[(x, y)].0, colour, 2));
    let row = |y| {
        (0..picture.width()).step_by(step).map(|x| b"RGBW.?"[letter(x, y).unwrap_or(5)] as char).collect::<String>()
    };
    (0..picture.height()).step_by(step).map(row).collect::<Vec<_>>().join("/")
}

/// Every orientation, with each stagger axis and index.
pub fn orientations() -> Vec<Orientation> {
    let staggers = [Axis::X, Axis::Y].into_iter().flat_map(|axis| [false, true].map(|even| Stagger { axis, even }));
    let staggered =
        staggers.flat_map(|stagger| [Orientation::Staggered(stagger), Orientation::Hexagonal { stagger, side: 6 }]);
    [Orientation::Orthogonal, Orientation::Isometric, Orientation::Oblique { skew: ivec2(5, -3) }]
        .into_iter()
        .chain(staggered)
        .collect()
}
