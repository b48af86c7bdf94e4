//! Draws a scene's picture or Tiled map.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::map::{Layer, Orientation};
use fogline_engine::{Atmosphere, Canvas, Cell, Colour, Error, MapStyle, Rect, Sprite, TileLayer};

use crate::maps::print_warnings;
use crate::procgen::art;
use crate::save::scene::{MapArt, SceneVisuals};

/// A picture is cut into tiles of this side for drawing, whatever the size of the game's cells.
const DRAWING_TILE: UVec2 = UVec2::splat(32);

const NIGHT: Colour = Colour::hex(0x6c74b0);

/// What a drawing of the land is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The player's view.
    Close,
    /// The whole map, with nothing moved by parallax.
    Whole,
    /// The whole map by day, with no figures.
    Minimap,
}

/// A scene's picture or Tiled map, ready to draw.
pub struct MapView {
    pub visuals: SceneVisuals,
    /// The side of a square as large as a cell, in world pixels.
    pub cell: f32,
    picture: Option<TileLayer>,
    atmosphere: Option<Atmosphere>,
    /// The map's own ambient light.
    daylight: Colour,
}

impl MapView {
    pub fn new(visuals: &SceneVisuals) -> Result<Self, Error> {
        let picture = match visuals.art()? {
            MapArt::Picture(picture) => Some(TileLayer::from_picture(picture.clone(), DRAWING_TILE)?),
            MapArt::Map(_) => None,
        };
        let atmosphere = match visuals.art()? {
            MapArt::Picture(_) => None,
            MapArt::Map(map) => {
                let (atmosphere, faults) = Atmosphere::with_faults(map);
                print_warnings(&faults);
                Some(atmosphere)
            }
        };
        let [across, down] =
            [Vec2::X, Vec2::Y].map(|axis| visuals.layout.to_world(axis) - visuals.layout.to_world(Vec2::ZERO));
        Ok(Self {
            visuals: visuals.clone(),
            cell: across.perp_dot(down).abs().sqrt().round().max(1.0),
            picture,
            daylight: atmosphere.as_ref().map_or(Colour::WHITE, |atmosphere| atmosphere.lights.ambient),
            atmosphere,
        })
    }

    /// Dims a Tiled map's light, by up to 1 at night, and switches its lights that burn only then.
    pub fn set_darkness(&mut self, darkness: f32) {
        let Some(atmosphere) = &mut self.atmosphere else { return };
        let dimmed = |part: usize| {
            f32::from(self.daylight.0[part]) * (1.0 - darkness * (1.0 - f32::from(NIGHT.0[part]) / 255.0))
        };
        atmosphere.lights.ambient = Colour(std::array::from_fn(|part| dimmed(part) as u8));
        atmosphere.switch_light(art::NIGHT_LIGHT, darkness > 0.6);
    }

    /// Cuts what is drawn off at the map's frame.
    pub fn within_frame(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
        let Rect { min, max } = self.visuals.frame;
        let [min, max] = [min, max].map(|corner| canvas.view().to_screen(corner, canvas.size()));
        canvas.set_clip(Some(Rect { min, max }));
        draw(canvas);
        canvas.set_clip(None);
    }

    /// Draws under the map's light, if it has any.
    pub fn lit(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
        match self.atmosphere.as_ref().filter(|atmosphere| atmosphere.has_light()) {
            Some(atmosphere) => canvas.lit(&atmosphere.lights, draw),
            None => draw(canvas),
        }
    }

    /// On a Tiled map, `visit` is called before each visible layer.
    pub fn draw(&self, canvas: &mut Canvas, detail: Detail, visit: impl FnMut(&mut Canvas, &Layer)) {
        if let Some(picture) = &self.picture {
            canvas.tiles(picture);
        } else if let Ok(MapArt::Map(map)) = self.visuals.art() {
            let mut style = MapStyle::default();
            (style.background, style.parallax) = (false, detail == Detail::Close);
            match self.atmosphere.as_ref().filter(|_| detail != Detail::Minimap) {
                Some(atmosphere) => canvas.lit_map_with(map, atmosphere, style, visit),
                None => canvas.map_with(map, style, visit),
            }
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
