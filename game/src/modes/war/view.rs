//! The map, the fog and what stands on them: all that a screenshot shows.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::{Canvas, Error, FogLayer, Picture, Sheet, Sprite, TileLayer, picture};

use super::War;
use crate::art::{self, Banner, RIDER_FEET, RiderPose};
use crate::scene::Looks;
use crate::sim::Unit;

/// How fast a figure turns to face its way, in radians a second.
const TURN_RATE: f32 = 16.0;
/// Frames of a player's own strip for each cell walked.
const STRIP_FRAMES_PER_CELL: f64 = 2.5;

pub struct Board {
    pub ground: TileLayer,
    pub fog: FogLayer,
    pub fog_is_on: bool,
    /// The side of a cell, in world pixels.
    pub cell: f32,
    /// The map's size, in world pixels.
    pub size: Vec2,
    /// Time for animations.
    pub seconds: f64,
    figure: Figure,
    banners: Sheet,
    obstacle: Sheet,
    gaits: Vec<Gait>,
}

enum Figure {
    Rider(Sheet),
    /// The player's own: one frame, or a row of square ones, facing right.
    Strip(Sheet),
}

/// What a figure remembers between frames.
struct Gait {
    position: Vec2,
    cells_walked: f64,
    angle: f32,
    faces_left: bool,
}

impl Board {
    pub fn new(war: &War, looks: &Looks) -> Result<Self, Error> {
        let gait = |unit: &Unit| Gait {
            position: unit.position(),
            cells_walked: 0.0,
            angle: unit.facing().to_angle(),
            faces_left: unit.facing().x < 0.0,
        };
        Ok(Self {
            ground: looks.tile_layer()?,
            fog: FogLayer::new(war.world().vision(), UVec2::splat(looks.tile_size))?,
            fog_is_on: true,
            cell: looks.tile_size as f32,
            size: looks.size.as_vec2(),
            seconds: 0.0,
            figure: match &looks.unit {
                Some(picture) => Figure::Strip(Sheet::cut(picture.clone(), strip_frame_size(picture))?),
                None => Figure::Rider(art::rider()?),
            },
            banners: art::banners()?,
            obstacle: art::obstacle()?,
            gaits: war.world().units().iter().map(gait).collect(),
        })
    }

    /// Moves fades and figures on to this frame.
    pub fn advance(&mut self, war: &War, seconds: f32, blend: f32) {
        self.seconds += f64::from(seconds);
        self.fog.advance(seconds);
        for (gait, unit) in self.gaits.iter_mut().zip(war.world().units()) {
            let position = unit.blended(blend);
            gait.cells_walked += f64::from(std::mem::replace(&mut gait.position, position).distance(position));
            gait.angle = Vec2::from_angle(gait.angle).rotate_towards(unit.facing(), TURN_RATE * seconds).to_angle();
            // Straight up or down, it keeps the side that it had.
            gait.faces_left = if unit.facing().x.abs() > 0.1 { unit.facing().x < 0.0 } else { gait.faces_left };
        }
    }

    /// Where each unit is drawn, in cells.
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.gaits.iter().map(|gait| gait.position)
    }

    /// Whether what is in a cell is shown.
    pub fn shows(&self, war: &War, cell: fogline_engine::Cell) -> bool {
        !self.fog_is_on || war.has_seen(cell)
    }

    pub fn draw_land(&self, canvas: &mut Canvas, war: &War) {
        canvas.tiles(&self.ground);
        for cell in war.world().edited().filter(|&cell| !war.world().costs().is_open(cell)) {
            canvas.sprite(&self.obstacle, self.scaled(Sprite::new(0, cell.centre() * self.cell)));
        }
        if self.fog_is_on {
            canvas.fog(&self.fog);
        }
    }

    /// Over the fog, so that a tall figure at its edge is not cut in two.
    pub fn draw_figures(&self, canvas: &mut Canvas, war: &War) {
        for flag in war.flags().iter().filter(|flag| self.shows(war, flag.cell)) {
            let frame = if flag.taken { Banner::Taken } else { Banner::Hidden }.frame(self.seconds);
            canvas.sprite(
                &self.banners,
                self.scaled(Sprite::new(frame, flag.cell.centre() * self.cell).anchor(RIDER_FEET)),
            );
        }
        for (gait, unit) in self.gaits.iter().zip(war.world().units()) {
            let (at, walking) = (gait.position * self.cell, unit.target().is_some());
            let (sheet, sprite) = match &self.figure {
                Figure::Rider(sheet) => {
                    let pose = if walking {
                        RiderPose::Riding { cells: gait.cells_walked }
                    } else {
                        RiderPose::Standing { seconds: self.seconds }
                    };
                    (sheet, self.scaled(Sprite::new(pose.frame(gait.angle), at).anchor(RIDER_FEET)))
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

fn strip_frame_size(picture: &Picture) -> UVec2 {
    let size = picture::size(picture);
    if size.x.is_multiple_of(size.y) { uvec2(size.y, size.y) } else { size }
}
