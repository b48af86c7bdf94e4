//! Builders of small Tiled maps.

use fogline_map::glam::{Vec2, ivec2, uvec2};
use fogline_map::map::{Axis, Layout, Orientation, PlacedShape, Stagger};
use fogline_map::{Cell, Map, Picture};

use crate::Random;
use crate::folder::Folder;
use crate::pictures::*;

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

/// A `<properties>` element from pairs such as `a=1|b=x`. Numbers are floats, and all else is a string.
pub fn properties(pairs: &str) -> String {
    let one = |(name, value): (&str, &str)| {
        let kind = if value.parse::<f64>().is_ok() { "float" } else { "string" };
        let value = value.replace('"', "&quot;").replace('<', "&lt;");
        format!("<property name=\"{name}\" type=\"{kind}\" value=\"{value}\"/>")
    };
    format!(
        "<properties>{}</properties>",
        pairs.split('|').filter_map(|pair| pair.split_once('=')).map(one).collect::<String>()
    )
}

/// A map with a line for each object, from line 2 on. Each is given as `class name properties`.
pub fn script(own: &str, objects: &[&str]) -> String {
    let object = |(id, text): (usize, &&str)| {
        let [class, name, pairs] = *[text.splitn(3, ' ').collect(), vec![""]].concat().first_chunk().unwrap();
        format!(
            "\n<object id=\"{id}\" type=\"{class}\" name=\"{name}\" width=\"8\" height=\"8\">{}</object>",
            properties(pairs)
        )
    };
    let objects: String = (1..).zip(objects).map(object).collect();
    format!(
        r#"<map width="4" height="4" tilewidth="8" tileheight="8">{}<objectgroup>{objects}</objectgroup></map>"#,
        properties(own)
    )
}

pub const EVERYTHING: &str = include_str!("everything.tmx");

/// A folder with all that [`EVERYTHING`] needs.
pub fn whole_project() -> Folder {
    let folder = project();
    folder.write("more.tsx", COLOURS).write("map.tmx", EVERYTHING);
    folder.write(
        "gem.tx",
        r#"<template><tileset firstgid="1" source="more.tsx"/><object gid="2" rotation="45"/></template>"#,
    );
    folder
}

/// Loads one file and saves it as another. Returns the messages about what was lost.
pub fn convert(folder: &Folder, from: &str, to: &str) -> Vec<String> {
    let losses = Map::load(folder.path(from)).unwrap().save(folder.path(to)).unwrap();
    losses.into_iter().map(|loss| format!("{}: {}", loss.line.unwrap(), loss.cause)).collect()
}

/// Calls `check` with many layouts, odd tile sizes among them, and a cell in each.
pub fn for_random_cells(mut check: impl FnMut(Layout, Cell, &mut Random)) {
    let mut random = Random::new(1);
    for orientation in orientations() {
        for _ in 0..150 {
            let layout = Layout::new(orientation, uvec2(8 + random.below(60), 8 + random.below(60)), random.below(40));
            check(layout, Cell::containing(random.offset(300.0)), &mut random);
        }
    }
}

/// A map with one object layer. The first three arguments are attributes of the map, the tileset and the layer.
pub fn objects(map: &str, tileset: &str, group: &str, objects: &str) -> Map {
    let tileset = COLOURS.replace("name=", &format!("{tileset} name="));
    project().map(tmx(10, 10, map, &format!("{tileset}<objectgroup {group}>{objects}</objectgroup>")))
}

/// A shape's bounding box (left, top, right, bottom), rounded to hundredths.
pub fn extent(shape: PlacedShape) -> [f32; 4] {
    let points = shape.outline();
    let [low, high] = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
    [low.x, low.y, high.x, high.y].map(|edge| (edge * 100.0).round() / 100.0)
}
