//! The units' sprites. They are kept in the engine and changed once a tick, so a frame does no work for each.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::{Canvas, Error, Picture, Sheet, Sprite, SpriteId, SpriteSet, TICKS_PER_SECOND, picture};

use crate::games::gait::Gait;
use crate::games::map_view::MapView;
use crate::procgen::art::{self, FEET};
use crate::sim::Kind;
use crate::sim::Unit;

/// Frames of a player's own strip for each cell walked.
const STRIP_FRAMES_PER_CELL: f64 = 2.5;

pub struct Figures {
    /// A set for each kind of unit, or one with the player's own strip: a frame, or a row of square ones, facing right.
    sets: Vec<SpriteSet>,
    has_strip: bool,
    /// For each unit.
    figures: Vec<Figure>,
    /// How far the frame is through the last tick.
    pub blend: f32,
}

struct Figure {
    gait: Gait,
    set: usize,
    id: SpriteId,
}

impl Figures {
    pub fn new(units: &[Unit], ground: &MapView) -> Result<Self, Error> {
        let sheets = match &ground.visuals.unit {
            Some(picture) => vec![Sheet::cut(picture.clone(), strip_frame_size(picture))?],
            None => vec![art::rider()?, art::pikeman()?],
        };
        let (mut sets, has_strip) =
            (sheets.iter().map(SpriteSet::new).collect::<Vec<_>>(), ground.visuals.unit.is_some());
        let figure = |unit: &Unit| {
            let gait = Gait::new(&ground.visuals.layout, unit.position(), unit.facing(), unit.order().is_some());
            let set = if has_strip { 0 } else { usize::from(unit.kind() == Kind::Pikeman) };
            let id = sets[set].insert(sprite_of(&gait, has_strip.then_some(&sheets[0]), ground, 0.0));
            Figure { gait, set, id }
        };
        let figures = units.iter().map(figure).collect();
        Ok(Self { sets, has_strip, figures, blend: 1.0 })
    }

    /// Call it after each tick. `seconds` is the time for animations.
    pub fn follow(&mut self, units: &[Unit], ground: &MapView, seconds: f64) {
        self.sets.iter_mut().for_each(SpriteSet::start_tick);
        for (Figure { gait, set, id }, unit) in self.figures.iter_mut().zip(units) {
            gait.advance(
                &ground.visuals.layout,
                unit.position(),
                unit.facing(),
                unit.kind().speed(),
                1.0 / TICKS_PER_SECOND as f32,
            );
            let set = &mut self.sets[*set];
            set.set(*id, sprite_of(gait, self.has_strip.then_some(set.sheet()), ground, seconds));
        }
    }

    pub fn len(&self) -> usize {
        self.figures.len()
    }

    /// Where a unit is drawn in the world.
    pub fn position(&self, unit: usize) -> Vec2 {
        let Figure { set, id, .. } = self.figures[unit];
        self.sets[set].position(id, self.blend).expect("no figure is ever removed")
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for set in &self.sets {
            canvas.sprite_set(set, self.blend);
        }
    }
}

fn sprite_of(gait: &Gait, strip: Option<&Sheet>, ground: &MapView, seconds: f64) -> Sprite {
    let (at, is_walking) = (ground.visuals.layout.to_world(gait.position), gait.is_walking());
    let sprite = match strip {
        None => ground.scaled(Sprite::new(gait.pose(seconds).frame(gait.angle), at).anchor(FEET)),
        Some(sheet) => {
            let frame =
                u32::from(is_walking) * ((gait.cells_walked * STRIP_FRAMES_PER_CELL) as u32 % sheet.frame_count());
            let scale = ground.cell / sheet.frame_size().max_element() as f32;
            Sprite::new(frame, at).scale(Vec2::splat(scale)).flip_x(gait.faces_left)
        }
    };
    if is_walking { sprite.between_pixels() } else { sprite }
}

fn strip_frame_size(picture: &Picture) -> UVec2 {
    let size = picture::size(picture);
    if size.x.is_multiple_of(size.y) { uvec2(size.y, size.y) } else { size }
}
