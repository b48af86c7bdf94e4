//! The units' sprites. They are kept in the engine and changed once a tick, so a frame does no work for each.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::{
    Canvas, Colour, Error, Light, Picture, Sheet, Sprite, SpriteId, SpriteSet, TICKS_PER_SECOND, picture,
};

use crate::games::gait::Gait;
use crate::games::map_view::MapView;
use crate::procgen::art::{self, FEET};
use crate::sim::Kind;
use crate::sim::Unit;

/// Frames of a player's own strip for each cell walked.
const STRIP_FRAMES_PER_CELL: f64 = 2.5;
const LANTERN: Colour = Colour::hex(0xffa858);
const UNITS_PER_LANTERN: usize = 11;
const MOST_LANTERNS: usize = 200;
const MOST_SHADOWS: usize = 500;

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

    /// Where each of the game's own riders is that is on the move.
    pub fn galloping(&self) -> impl Iterator<Item = Vec2> + Clone {
        let riders =
            self.figures.iter().filter(|figure| !self.has_strip && figure.set == 0 && figure.gait.is_walking());
        riders.filter_map(|figure| self.sets[0].position(figure.id, 1.0))
    }

    /// Under lights, gives some of them lanterns, and all of a small army shadows.
    pub fn light(&self, canvas: &mut Canvas, cell: f32) {
        let intensity = if self.len() == 1 { 0.45 } else { 0.3 };
        for unit in (0..self.len()).step_by(UNITS_PER_LANTERN.max(self.len() / MOST_LANTERNS)) {
            let lantern = Light::new(self.position(unit), 4.0 * cell).colour(LANTERN).intensity(intensity);
            // In the ranks, its neighbours would hide it.
            let lantern = if self.len() == 1 { lantern } else { lantern.without_shadows() };
            canvas.light(&lantern.flicker(0.1, unit as u32));
        }
        for unit in (0..self.len()).take_while(|_| self.len() <= MOST_SHADOWS) {
            canvas.occluder(self.position(unit), 0.2 * cell);
        }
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
