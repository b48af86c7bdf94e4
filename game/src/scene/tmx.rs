//! A scene as a Tiled map and its pictures. None of the text in it comes from the user, so nothing needs escaping.

use std::fmt::Write;

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::image::{Rgba, imageops};
use fogline_engine::{Cell, Error, Picture, Visibility, picture};

use super::{FORMAT_VERSION, Ground, Scene};
use crate::nav::{BLOCKED, Corners};
use crate::sim::Digest;

const ROLES: [&str; 4] = ["terrain", "cost", "fog", "unit"];

/// A name, Tiled's type, and a value.
type Property = (&'static str, &'static str, String);

#[derive(Default)]
pub struct Document {
    pub map: String,
    /// Each PNG file's name and content.
    pub pictures: Vec<(String, Vec<u8>)>,
    tile_size: u32,
    tiles: u32,
    layers: u32,
    objects: u32,
}

/// Whether a file's name is one that [`Document`] gives to pictures.
pub fn is_picture_name(name: &str) -> bool {
    let parts = name.strip_prefix("wargame-").and_then(|rest| rest.strip_suffix(".png")?.split_once('-'));
    parts.is_some_and(|(role, digest)| {
        ROLES.contains(&role) && digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok()
    })
}

/// Appends to the map's text, which cannot fail.
macro_rules! emit {
    ($document:expr, $($format:tt)*) => { _ = writeln!($document.map, $($format)*) };
}

impl Document {
    pub fn of(scene: &Scene) -> Result<Self, Error> {
        let mut document = Self { tile_size: scene.looks.tile_size, ..Self::default() };
        document.header(scene);
        document.tiles(scene)?;
        document.markers(scene);
        emit!(document, "</map>");
        Ok(document)
    }

    fn header(&mut self, Scene { state, looks }: &Scene) {
        let (UVec2 { x: width, y: height }, side) = (state.terrain.size(), self.tile_size);
        let next_object = 1 + state.units.len() + state.flags.len() + state.edited.len() + state.home.iter().len();
        emit!(self, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
        emit!(
            self,
            "<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" width=\"{width}\" height=\"{height}\" \
             tilewidth=\"{side}\" tileheight=\"{side}\" infinite=\"0\" nextlayerid=\"6\" nextobjectid=\"{next_object}\">"
        );
        let mut properties = vec![
            ("fogline_format", "int", FORMAT_VERSION.to_string()),
            ("pixel_width", "int", looks.size.x.to_string()),
            ("pixel_height", "int", looks.size.y.to_string()),
            ("speed", "float", state.speed.to_string()),
            ("cut_corners", "bool", (state.corners == Corners::Cut).to_string()),
            ("clock_ticks", "int", state.clock.to_string()),
        ];
        properties.extend(state.time_limit.map(|seconds| ("time_limit", "int", seconds.to_string())));
        properties.extend(looks.unit.as_ref().map(|unit| ("unit_picture", "file", self.attach("unit", unit))));
        self.properties(1, &properties);
    }

    fn tiles(&mut self, Scene { state, looks }: &Scene) -> Result<(), Error> {
        let size = state.terrain.size();
        let ground = looks.ground()?;
        let first_terrain = match ground {
            Ground::Tiles(sheet, _) => self.tileset("terrain", sheet.picture(), &[]),
            Ground::Picture(whole) if looks.size == size * self.tile_size => self.tileset("terrain", whole, &[]),
            Ground::Picture(ragged) => {
                // Tiled leaves out tiles that its picture covers only in part.
                picture::check_size(size * self.tile_size)?;
                let mut padded = Picture::new(size.x * self.tile_size, size.y * self.tile_size);
                imageops::replace(&mut padded, &**ragged, 0, 0);
                self.tileset("terrain", &padded, &[])
            }
        };

        let weights = state.weights();
        let mut in_use = [false; 256];
        weights.values().iter().for_each(|&weight| in_use[usize::from(weight)] = true);
        let used: Vec<u8> = (1..=BLOCKED).filter(|&weight| in_use[usize::from(weight)]).collect();
        let costs = used.iter().map(|&weight| (cost_colour(weight), ("weight", "int", weight.to_string())));
        let first_cost = self.swatches("cost", costs)?;
        let fogs = [(255, false), (128, true)]
            .map(|(alpha, explored)| ([0, 0, 0, alpha], ("explored", "bool", explored.to_string())));
        let first_fog = self.swatches("fog", fogs.into_iter())?;

        self.layer("terrain", "", size, |cell| match ground {
            Ground::Picture(_) => first_terrain + cell.y as u32 * size.x + cell.x as u32,
            Ground::Tiles(_, frames) => frames[cell].map_or(0, |frame| first_terrain + frame),
        });
        self.layer("cost", r#" visible="0" opacity="0.7""#, size, |cell| {
            first_cost + used.partition_point(|&weight| weight < weights[cell]) as u32
        });
        self.layer("fog", "", size, |cell| match state.seen[cell] {
            Visibility::Unseen => first_fog,
            Visibility::Explored => first_fog + 1,
            Visibility::Visible => 0,
        });
        Ok(())
    }

    fn markers(&mut self, Scene { state, .. }: &Scene) {
        emit!(self, r#" <objectgroup id="4" name="units">"#);
        for &(position, target) in &state.units {
            let target =
                target.map(|Cell { x, y }| [("target_x", "int", x.to_string()), ("target_y", "int", y.to_string())]);
            self.point("unit", position, target.as_slice().as_flattened());
        }
        emit!(self, " </objectgroup>\n <objectgroup id=\"5\" name=\"markers\">");
        for flag in &state.flags {
            self.point("flag", flag.cell.centre(), &[("taken", "bool", flag.taken.to_string())]);
        }
        for &cell in &state.edited {
            self.point("edit", cell.centre(), &[("terrain_weight", "int", state.terrain[cell].to_string())]);
        }
        if let Some(home) = state.home {
            self.point("home", home.centre(), &[]);
        }
        emit!(self, " </objectgroup>");
    }

    /// Pictures are named by their content, so that a new save never changes one that the last save needs.
    fn attach(&mut self, role: &str, picture: &Picture) -> String {
        let png = picture::encode_png(picture);
        let name = format!("wargame-{role}-{:016x}.png", png.iter().copied().fold(Digest::default(), Digest::and).0);
        self.pictures.push((name.clone(), png));
        name
    }

    /// A tileset of plain colours, each with one property.
    fn swatches(&mut self, name: &str, tiles: impl Iterator<Item = ([u8; 4], Property)>) -> Result<u32, Error> {
        let (colours, properties): (Vec<_>, Vec<_>) = tiles.unzip();
        let columns = (colours.len() as u32).clamp(1, 16);
        let size = uvec2(columns, (colours.len() as u32).div_ceil(columns)) * self.tile_size;
        picture::check_size(size)?;
        let colour =
            |x, y| Rgba(*colours.get((y / self.tile_size * columns + x / self.tile_size) as usize).unwrap_or(&[0; 4]));
        Ok(self.tileset(name, &Picture::from_fn(size.x, size.y, colour), &properties))
    }

    /// Gives the id of its first tile.
    fn tileset(&mut self, name: &str, picture: &Picture, tile_properties: &[Property]) -> u32 {
        let (first, side, source) = (self.tiles + 1, self.tile_size, self.attach(name, picture));
        let (width, height) = picture.dimensions();
        let (columns, count) = (width / side, (width / side) * (height / side));
        self.tiles += count;
        emit!(
            self,
            r#" <tileset firstgid="{first}" name="{name}" tilewidth="{side}" tileheight="{side}" tilecount="{count}" columns="{columns}">"#
        );
        emit!(self, r#"  <image source="{source}" width="{width}" height="{height}"/>"#);
        for (id, property) in tile_properties.chunks(1).enumerate() {
            emit!(self, r#"  <tile id="{id}">"#);
            self.properties(3, property);
            emit!(self, "  </tile>");
        }
        emit!(self, " </tileset>");
        first
    }

    fn layer(&mut self, name: &str, attributes: &str, size: UVec2, tile: impl Fn(Cell) -> u32) {
        self.layers += 1;
        let (id, UVec2 { x: width, y: height }) = (self.layers, size);
        emit!(self, r#" <layer id="{id}" name="{name}" width="{width}" height="{height}"{attributes}>"#);
        self.map.push_str(r#"  <data encoding="csv">"#);
        Cell::all(size).for_each(|cell| _ = write!(self.map, "{}{},", if cell.x == 0 { "\n" } else { "" }, tile(cell)));
        self.map.pop();
        emit!(self, "\n</data>\n </layer>");
    }

    fn point(&mut self, class: &str, position: Vec2, properties: &[Property]) {
        self.objects += 1;
        let (id, [x, y]) = (self.objects, (position.as_dvec2() * f64::from(self.tile_size)).to_array());
        emit!(self, r#"  <object id="{id}" name="{class}" type="{class}" x="{x}" y="{y}">"#);
        self.properties(3, properties);
        emit!(self, "   <point/>\n  </object>");
    }

    fn properties(&mut self, depth: usize, properties: &[Property]) {
        if !properties.is_empty() {
            emit!(self, "{:depth$}<properties>", "");
            for (name, kind, value) in properties {
                emit!(self, r#"{:depth$} <property name="{name}" type="{kind}" value="{value}"/>"#, "");
            }
            emit!(self, "{:depth$}</properties>", "");
        }
    }
}

/// As in a heightmap: brighter is easier, and red is blocked.
fn cost_colour(weight: u8) -> [u8; 4] {
    let grey = 255 - weight.saturating_mul(2);
    if weight == BLOCKED { [255, 0, 0, 255] } else { [grey, grey, grey, 255] }
}
