//! Tiled's objects: shapes, tiles and text that are placed freely.

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use super::tiled::Node;
use super::{Properties, Tile};
use crate::colour::Colour;

/// A shape, a tile or some text, placed freely. What it takes from its template is filled in.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its number in the map. One that is made in code may leave it 0, and is given one when it is saved.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its class, which older files call its type. See also [`Map::class_of`](super::Map::class_of).
    pub class: String,
    /// Where it is, as the file has it. See [`Layout::object_to_world`](super::Layout::object_to_world).
    pub position: Vec2,
    /// Its width and height. A tile object with none has its tile's.
    pub size: Vec2,
    /// Degrees clockwise, about its position.
    pub rotation: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether it is drawn.
    pub visible: bool,
    /// What it is.
    pub shape: Shape,
    /// Its custom properties. See also [`Map::property_of`](super::Map::property_of).
    pub properties: Properties,
    /// Its template's object, with the tile as this map numbers it.
    pub(super) template: Option<Arc<Object>>,
    pub(super) source: Node,
}

impl Default for Object {
    fn default() -> Self {
        Self::new(Shape::Rectangle, Vec2::ZERO)
    }
}

impl Object {
    /// An object with no size.
    pub fn new(shape: Shape, position: Vec2) -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            position,
            size: Vec2::ZERO,
            rotation: 0.0,
            opacity: 1.0,
            visible: true,
            shape,
            properties: Properties::default(),
            template: None,
            source: Node::default(),
        }
    }

    /// The file of its template.
    pub fn template(&self) -> Option<&Path> {
        self.source.reference.as_deref()
    }

    /// Its line in the file that it was read from.
    pub fn line(&self) -> Option<usize> {
        Some(self.source.line).filter(|&line| line > 0)
    }

    /// Its tile, if it is a tile object.
    #[doc(hidden)]
    pub fn tile(&self) -> Option<Tile> {
        if let Shape::Tile(tile) = self.shape { Some(tile) } else { None }
    }

    /// For a tile's collision shape: whether it is the solid one, and not a named hitbox.
    #[doc(hidden)]
    pub fn is_default_hitbox(&self) -> bool {
        matches!(self.name.trim(), "" | "default")
    }

    /// Whether its shape holds a point, which is measured from the start of its box. Points and lines hold none.
    pub(super) fn holds(&self, point: Vec2) -> bool {
        let half = self.size.abs() / 2.0;
        let from_middle = point - self.size / 2.0;
        match &self.shape {
            Shape::Point | Shape::Polyline(_) => false,
            Shape::Ellipse => (from_middle / half).length_squared() < 1.0,
            Shape::Capsule => {
                let radius = half.min_element();
                (from_middle.abs() - (half - radius)).max(Vec2::ZERO).length() < radius
            }
            // The even-odd rule: a ray from the point crosses the outline an odd number of times.
            Shape::Polygon(corners) => {
                let crosses = |(from, to): &(&Vec2, &Vec2)| {
                    (from.y > point.y) != (to.y > point.y)
                        && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
                };
                corners.iter().zip(corners.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
            }
            _ => from_middle.cmpge(-half).all() && from_middle.cmplt(half).all(),
        }
    }
}

/// What an object is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box of the object's size.
    Rectangle,
    /// The ellipse that fills the object's box.
    Ellipse,
    /// The object's box, with its ends rounded.
    Capsule,
    /// Only a position.
    Point,
    /// A closed line through these points, which are relative to the position.
    Polygon(Vec<Vec2>),
    /// An open line through these points, which are relative to the position.
    Polyline(Vec<Vec2>),
    /// A tile, scaled to the object's size.
    Tile(Tile),
    /// Text in a box of the object's size.
    Text(Box<Text>),
}

/// Where text lies in its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// At the left, or the top.
    Start,
    /// In the middle.
    Centre,
    /// At the right, or the bottom.
    End,
    /// Spread over the width.
    Justify,
}

/// The content and the style of a text object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text {
    /// What it says.
    pub text: String,
    /// Its font's family. It is looked for in the canvas's font and then among the system's.
    pub font: String,
    /// The font's em, in pixels.
    pub size: u32,
    /// Its colour.
    pub colour: Colour,
    /// Whether lines break at the box's width.
    pub wrap: bool,
    /// Heavier strokes.
    pub bold: bool,
    /// Slanted.
    pub italic: bool,
    /// With a line below.
    pub underline: bool,
    /// With a line through.
    pub strikeout: bool,
    /// Whether pairs of letters are moved together.
    pub kerning: bool,
    /// Its alignment across the box.
    pub horizontal: Align,
    /// Its alignment down the box.
    pub vertical: Align,
}

impl Default for Text {
    fn default() -> Self {
        Self {
            text: String::new(),
            font: "sans-serif".into(),
            size: 16,
            colour: Colour::BLACK,
            wrap: false,
            bold: false,
            italic: false,
            underline: false,
            strikeout: false,
            kerning: true,
            horizontal: Align::Start,
            vertical: Align::Start,
        }
    }
}
