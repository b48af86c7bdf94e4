//! The map, the fog and what stands on them: all that a screenshot shows.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::map::{Layer, Layout, Value};
use fogline_engine::{Canvas, Cell, Error, FogLayer, MapStyle, Picture, Rect, Sheet, Sprite, TileLayer, picture};

use super::War;
use crate::art::{self, Banner, FEET, Pose};
use crate::nav::BLOCKED;
use crate::scene::{Ground, Looks};
use crate::sim::Unit;

/// How fast a figure turns to face its way, in radians a second.
const TURN_RATE: f32 = 11.0;
/// Frames of a player's own strip for each cell walked.
const STRIP_FRAMES_PER_CELL: f64 = 2.5;

/// A picture is cut into tiles of this side for drawing, whatever the size of the game's cells.
const DRAWING_TILE: UVec2 = UVec2::splat(32);

/// What a drawing of the land is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The player's view.
    Close,
    /// The whole map, with nothing moved by parallax.
    Whole,
    /// The same with no figures.
    Minimap,
}

pub struct Board {
    looks: Looks,
    /// The ground, if that is one picture.
    picture: Option<TileLayer>,
    /// Which of the visible layers has the tiles that the figures walk among: the first with the property `upright`.
    upright_layer: Option<usize>,
    pub fog: FogLayer,
    pub fog_is_on: bool,
    /// The side of a square as large as a cell, in world pixels.
    pub cell: f32,
    /// Time for animations.
    pub seconds: f64,
    figure: Figure,
    banners: Sheet,
    obstacle: Sheet,
    planks: Sheet,
    gaits: Vec<Gait>,
}

enum Figure {
    /// A sheet for each kind of unit.
    Soldiers([Sheet; 2]),
    /// The player's own: one frame, or a row of square ones, facing right.
    Strip(Sheet),
}

/// What a figure remembers between frames.
struct Gait {
    position: Vec2,
    cells_walked: f64,
    angle: f32,
    faces_left: bool,
    /// Since it last moved. A short stop in a queue does not break its stride.
    seconds_still: f32,
}

impl Board {
    pub fn new(war: &War, looks: &Looks) -> Result<Self, Error> {
        let gait = |unit: &Unit| Gait {
            position: unit.position(),
            cells_walked: 0.0,
            angle: facing(&looks.layout, unit).to_angle(),
            faces_left: facing(&looks.layout, unit).x < 0.0,
            seconds_still: if unit.order().is_some() { 0.0 } else { f32::INFINITY },
        };
        let is_upright = |layer: &Layer| layer.properties.get("upright").and_then(Value::as_bool) == Some(true);
        let (picture, upright_layer) = match looks.ground()? {
            Ground::Picture(picture) => (Some(TileLayer::from_picture(picture.clone(), DRAWING_TILE)?), None),
            Ground::Map(map) => {
                (None, map.all_layers().filter(|placed| placed.visible).position(|placed| is_upright(placed.layer)))
            }
        };
        let mut fog = FogLayer::new(war.world().vision(), looks.layout)?;
        // Out to the map's frame, which cuts it off.
        fog.overhang = u16::MAX;
        let [across, down] =
            [Vec2::X, Vec2::Y].map(|axis| looks.layout.to_world(axis) - looks.layout.to_world(Vec2::ZERO));
        Ok(Self {
            looks: looks.clone(),
            picture,
            upright_layer,
            fog,
            fog_is_on: true,
            cell: across.perp_dot(down).abs().sqrt().round().max(1.0),
            seconds: 0.0,
            figure: match &looks.unit {
                Some(picture) => Figure::Strip(Sheet::cut(picture.clone(), strip_frame_size(picture))?),
                None => Figure::Soldiers([art::rider()?, art::pikeman()?]),
            },
            banners: art::banners()?,
            obstacle: art::obstacle()?,
            planks: art::planks()?,
            gaits: war.world().units().iter().map(gait).collect(),
        })
    }

    /// Moves fades and figures on to this frame.
    pub fn advance(&mut self, war: &War, seconds: f32, blend: f32) {
        self.seconds += f64::from(seconds);
        self.fog.advance(seconds);
        for (gait, unit) in self.gaits.iter_mut().zip(war.world().units()) {
            let position = unit.blended(blend);
            let walked = std::mem::replace(&mut gait.position, position).distance(position);
            // Shorter legs take more steps.
            gait.cells_walked += f64::from(walked / unit.kind().speed());
            gait.seconds_still = if walked > 0.0 { 0.0 } else { gait.seconds_still + seconds };
            let facing = facing(&self.looks.layout, unit);
            gait.angle = Vec2::from_angle(gait.angle).rotate_towards(facing, TURN_RATE * seconds).to_angle();
            // Straight up or down, it keeps the side that it had.
            gait.faces_left = if facing.x.abs() > 0.1 { facing.x < 0.0 } else { gait.faces_left };
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.looks.layout
    }

    /// Where each unit is drawn in the world.
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.gaits.iter().map(|gait| self.layout().to_world(gait.position))
    }

    /// Where one unit is drawn in the world.
    pub fn position(&self, id: usize) -> Vec2 {
        self.layout().to_world(self.gaits[id].position)
    }

    /// A cell's weight as far as the player knows.
    pub fn weight(&self, war: &War, cell: Cell) -> u8 {
        if self.fog_is_on { war.world().ground().known_weight(cell) } else { war.world().costs().weight(cell) }
    }

    /// Whether what is in a cell is shown.
    pub fn shows(&self, war: &War, cell: Cell) -> bool {
        !self.fog_is_on || war.has_seen(cell)
    }

    pub fn draw_land(&self, canvas: &mut Canvas, war: &War, detail: Detail) {
        let [min, max] =
            [self.looks.frame.min, self.looks.frame.max].map(|corner| canvas.view().to_screen(corner, canvas.size()));
        canvas.set_clip(Some(Rect { min, max }));
        if let Some(picture) = &self.picture {
            canvas.tiles(picture);
        } else if let Ok(Ground::Map(map)) = self.looks.ground() {
            let (mut style, mut layers) = (MapStyle::default(), 0..);
            (style.background, style.parallax) = (false, detail == Detail::Close);
            canvas.map_with(map, style, |canvas, _| {
                if layers.next() == self.upright_layer && detail != Detail::Minimap {
                    self.figures(canvas, war);
                }
            });
        }
        let ground = war.world().ground();
        let edits: Vec<Cell> = if self.fog_is_on { ground.known_edits().collect() } else { ground.edited().collect() };
        for cell in edits {
            let sheet = if ground.terrain()[cell] == BLOCKED { &self.planks } else { &self.obstacle };
            canvas.sprite(sheet, self.scaled(Sprite::new(0, self.layout().centre(cell))));
        }
        if self.fog_is_on {
            canvas.fog(&self.fog);
        }
        canvas.set_clip(None);
    }

    /// Over the fog, so that a tall figure at its edge is not cut in two, unless they were drawn among the land's tiles.
    pub fn draw_figures(&self, canvas: &mut Canvas, war: &War) {
        if self.upright_layer.is_none() {
            self.figures(canvas, war);
        }
    }

    fn figures(&self, canvas: &mut Canvas, war: &War) {
        for flag in war.flags().iter().filter(|flag| self.shows(war, flag.cell)) {
            let frame = if flag.taken { Banner::Taken } else { Banner::Hidden }.frame(self.seconds);
            canvas.sprite(&self.banners, self.scaled(Sprite::new(frame, self.layout().centre(flag.cell)).anchor(FEET)));
        }
        for (gait, unit) in self.gaits.iter().zip(war.world().units()) {
            let (at, walking) = (self.layout().to_world(gait.position), gait.seconds_still < 0.1);
            let (sheet, sprite) = match &self.figure {
                Figure::Soldiers(sheets) => {
                    let pose = if walking {
                        Pose::Walking { cells: gait.cells_walked }
                    } else {
                        Pose::Standing { seconds: self.seconds }
                    };
                    (&sheets[unit.kind() as usize], self.scaled(Sprite::new(pose.frame(gait.angle), at).anchor(FEET)))
                }
                Figure::Strip(sheet) => {
                    let frame =
                        u32::from(walking) * ((gait.cells_walked * STRIP_FRAMES_PER_CELL) as u32 % sheet.frame_count());
                    let scale = self.cell / sheet.frame_size().max_element() as f32;
                    (sheet, Sprite::new(frame, at).scale(Vec2::splat(scale)).flip_x(gait.faces_left))
                }
            };
            canvas.sprite(sheet, if walking { sprite.between_pixels() } else { sprite });
        }
    }

    fn scaled(&self, sprite: Sprite) -> Sprite {
        sprite.scale(Vec2::splat(self.cell / art::CELL as f32))
    }
}

/// The way that a unit faces on the screen.
fn facing(layout: &Layout, unit: &Unit) -> Vec2 {
    (layout.to_world(64.0 * unit.facing()) - layout.to_world(Vec2::ZERO)).normalize_or(Vec2::X)
}

fn strip_frame_size(picture: &Picture) -> UVec2 {
    let size = picture::size(picture);
    if size.x.is_multiple_of(size.y) { uvec2(size.y, size.y) } else { size }
}
