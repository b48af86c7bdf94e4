//! A map's layers: tiles, objects, pictures and groups.

use glam::{BVec2, Vec2};

use super::tiled::{Image, Node};
use super::{Object, Properties, Tiles};
use crate::colour::Colour;
use crate::picture::Sheet;

/// A layer of a map, or a group of them.
#[derive(Clone)]
pub struct Layer {
    /// Its number in the map. One that is made in code may leave it 0, and is given one when it is saved.
    pub id: u32,
    /// Its name. Two layers may have the same.
    pub name: String,
    /// Its class in the editor.
    pub class: String,
    /// Whether it is drawn.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Multiplies its colours and its alpha.
    pub tint: Colour,
    /// How far it is drawn from its place, in pixels.
    pub offset: Vec2,
    /// How fast it scrolls: 1 with the map, and 0 not at all.
    pub parallax: Vec2,
    /// How it mixes with what is behind it.
    pub blend: Blend,
    /// Its custom properties.
    pub properties: Properties,
    /// What is in it.
    pub content: Content,
    pub(super) source: Node,
}

/// What is in a layer.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a map has few layers")]
pub enum Content {
    /// A tile in each cell.
    Tiles(Tiles),
    /// Objects.
    Objects(ObjectLayer),
    /// One picture: Tiled's image layer.
    Picture(PictureLayer),
    /// More layers, from the back to the front.
    Group(Vec<Layer>),
}

/// How a layer mixes with what is behind it. These are Tiled's modes, by the formulas of the W3C's Compositing and Blending.
///
/// Those from `Overlay` on have to read what is behind them, which costs three more passes over the screen for each draw. All
/// of one draw is mixed in together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Covers what is behind it.
    #[default]
    Normal,
    /// Adds light.
    Add,
    /// Darkens.
    Multiply,
    /// Lightens.
    Screen,
    /// Inverts where it is bright.
    Exclusion,
    /// Darkens what is dark behind it, and lightens what is light.
    Overlay,
    /// Keeps the darker of each channel.
    Darken,
    /// Keeps the lighter of each channel.
    Lighten,
    /// Brightens what is behind it, most where it is light.
    ColourDodge,
    /// Darkens what is behind it, most where it is dark.
    ColourBurn,
    /// Multiplies where it is dark, and screens where it is light.
    HardLight,
    /// Darkens and lightens more gently.
    SoftLight,
    /// Takes the darker of each channel from the lighter.
    Difference,
}

/// The objects of a layer.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ObjectLayer {
    /// In the order of the file.
    pub objects: Vec<Object>,
    /// Whether they are drawn in that order, and not by y: Tiled's `draworder="index"`.
    pub keeps_order: bool,
    /// The colour of their outlines in the editor.
    pub colour: Option<Colour>,
}

/// The picture of an image layer.
#[derive(Clone)]
pub struct PictureLayer {
    pub(super) image: Option<Image>,
    #[doc(hidden)]
    pub repeats: BVec2,
    /// What is drawn. A small picture that repeats is in it many times, so that few quads cover the screen.
    #[doc(hidden)]
    pub drawn: Option<Sheet>,
}

impl PictureLayer {
    /// The picture, unless the layer has none.
    pub fn sheet(&self) -> Option<&Sheet> {
        self.image.as_ref()?.sheet.as_ref()
    }

    /// Whether it repeats across, and down.
    pub fn repeats(&self) -> BVec2 {
        self.repeats
    }
}

impl Layer {
    /// A visible layer.
    pub fn new(name: impl Into<String>, content: Content) -> Self {
        let (id, class, offset, blend, properties, source) = Default::default();
        let (name, visible, opacity, tint, parallax) = (name.into(), true, 1.0, Colour::WHITE, Vec2::ONE);
        Self { id, name, class, visible, opacity, tint, offset, parallax, blend, properties, content, source }
    }

    /// Its tiles, if it is a tile layer.
    pub fn tiles(&self) -> Option<&Tiles> {
        if let Content::Tiles(tiles) = &self.content { Some(tiles) } else { None }
    }

    /// Its objects. Other kinds of layer have none.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(layer) = &self.content { &layer.objects } else { &[] }
    }

    /// Its line in the file that it was read from.
    pub fn line(&self) -> Option<usize> {
        Some(self.source.line).filter(|&line| line > 0)
    }

    /// The layers of a group.
    pub(super) fn children_mut(&mut self) -> &mut [Layer] {
        if let Content::Group(layers) = &mut self.content { layers } else { &mut [] }
    }
}

/// A layer, with what its groups add to it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct LayerInMap<'a> {
    /// The layer itself.
    pub layer: &'a Layer,
    /// How many groups it is in.
    pub depth: usize,
    /// Whether it and all its groups are visible.
    pub visible: bool,
    /// The sum of the offsets.
    pub offset: Vec2,
    /// The product of the parallax factors.
    pub parallax: Vec2,
    /// The product of the tints and the opacities, from 0 to 1.
    #[doc(hidden)]
    pub tint: glam::Vec4,
}

impl<'a> LayerInMap<'a> {
    pub(super) fn new(layer: &'a Layer, group: Option<Self>) -> Self {
        let tint = glam::Vec4::from(layer.tint.0.map(f32::from)) / 255.0;
        let tint = tint.with_w(tint.w * layer.opacity.clamp(0.0, 1.0));
        Self {
            layer,
            depth: group.map_or(0, |group| group.depth + 1),
            visible: group.is_none_or(|group| group.visible) && layer.visible,
            offset: group.map_or(layer.offset, |group| group.offset + layer.offset),
            parallax: group.map_or(layer.parallax, |group| group.parallax * layer.parallax),
            tint: group.map_or(tint, |group| group.tint * tint),
        }
    }
}
