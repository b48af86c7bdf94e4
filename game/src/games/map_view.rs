//! Draws a scene's picture or Tiled map.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::map::{Layer, Orientation};
use fogline_engine::{Canvas, Cell, Colour, Error, MapStyle, Rect, Sprite, TileLayer};

use crate::procgen::art;
use crate::save::scene::{MapArt, SceneVisuals};

/// A picture is cut into tiles of this side for drawing, whatever the size of the game's cells.
const DRAWING_TILE: UVec2 = UVec2::splat(32);

/// A scene's picture or Tiled map, ready to draw.
pub struct MapView {
    pub visuals: SceneVisuals,
    /// The side of a square as large as a cell, in world pixels.
    pub cell: f32,
    picture: Option<TileLayer>,
}

impl MapView {
    pub fn new(visuals: &SceneVisuals) -> Result<Self, Error> {
        let picture = match visuals.art()? {
            MapArt::Picture(picture) => Some(TileLayer::from_picture(picture.clone(), DRAWING_TILE)?),
            MapArt::Map(_) => None,
        };
        let [across, down] =
            [Vec2::X, Vec2::Y].map(|axis| visuals.layout.to_world(axis) - visuals.layout.to_world(Vec2::ZERO));
        Ok(Self { visuals: visuals.clone(), cell: across.perp_dot(down).abs().sqrt().round().max(1.0), picture })
    }

    /// On a Tiled map, `visit` is called before each visible layer.
    pub fn draw(&self, canvas: &mut Canvas, has_parallax: bool, visit: impl FnMut(&mut Canvas, &Layer)) {
        if let Some(picture) = &self.picture {
            canvas.tiles(picture);
        } else if let Ok(MapArt::Map(map)) = self.visuals.art() {
            let mut style = MapStyle::default();
            (style.background, style.parallax) = (false, has_parallax);
            canvas.map_with(map, style, visit);
        }
    }

    /// Colours a cell, or where that is no upright box, a disc in it.
    pub fn fill(&self, canvas: &mut Canvas, cell: Cell, colour: Colour) {
        let layout = &self.visuals.layout;
        match layout.orientation() {
            Orientation::Orthogonal => {
                canvas.rect(Rect::around(layout.centre(cell), layout.tile_size().as_vec2()), colour)
            }
            _ => canvas.circle(layout.centre(cell), 0.4 * self.cell, colour),
        }
    }

    /// A sprite of the game's own art, at the size of these cells.
    pub fn scaled(&self, sprite: Sprite) -> Sprite {
        sprite.scale(Vec2::splat(self.cell / art::CELL as f32))
    }
}
