//! The view of the field as one side knows it: the land by day or night, the fog, the villages and the units.

use fogline_engine::glam::Vec2;
use fogline_engine::map::Layout;
use fogline_engine::{
    Canvas, Cell, Colour, Error, FogLayer, Grid, Light, Sheet, Sprite, TICKS_PER_SECOND, Visibility, Vision,
};

use super::effects::{Effects, draw_arrows};
use super::figures::Figures;
use crate::games::battle::rules::Knowledge;
use crate::games::map_view::{Detail, MapView};
use crate::procgen::art::{self, FEET};
use crate::save::scene::SceneVisuals;

/// The land is known, so the fog only dims it.
const FOG: Colour = Colour::hex(0x0b1226).faded(0.9);
/// The fog is compared with the side's sight once in this many ticks.
const FOG_EVERY: u32 = 3;
const LANTERN: Colour = Colour::hex(0xffb070);
const UNITS_PER_LANTERN: usize = 9;

pub struct Board {
    pub ground: MapView,
    pub figures: Figures,
    fog: FogLayer,
    /// What the fog shows.
    in_sight: Grid<bool>,
    effects: Effects,
    flags: Sheet,
}

impl Board {
    pub fn new(known: Knowledge, visuals: &SceneVisuals) -> Result<Self, Error> {
        let (ground, size) = (MapView::new(visuals)?, known.costs().size());
        let (in_sight, mut vision) =
            (Grid::from_fn(size, |cell| known.sees(cell)), Vision::new(known.costs().lattice(), size));
        Cell::all(size).for_each(|cell| vision.explore(cell));
        vision.add_viewer(Cell::all(size).filter(|&cell| in_sight[cell]));
        let mut fog = FogLayer::new(&vision, visuals.layout)?;
        (fog.colour, fog.overhang) = (FOG, u16::MAX);
        let (figures, effects) = (Figures::new(known.side_count())?, Effects::new(ground.cell));
        let mut board = Self { ground, figures, fog, in_sight, effects, flags: art::village_flags()? };
        board.look_anew(known);
        Ok(board)
    }

    pub fn layout(&self) -> &Layout {
        &self.ground.visuals.layout
    }

    /// Forgets what has been seen, when the view goes to another side or another time.
    pub fn look_anew(&mut self, known: Knowledge) {
        self.figures.clear();
        self.effects = Effects::new(self.ground.cell);
        self.follow_sight(known);
        self.follow(known);
    }

    /// Call it after each tick.
    pub fn follow(&mut self, known: Knowledge) {
        self.figures.follow(known, &self.ground);
        self.effects.follow(known, &self.ground, &self.figures);
        self.ground.set_darkness(known.darkness());
        if known.tick().is_multiple_of(FOG_EVERY) {
            self.follow_sight(known);
        }
    }

    fn follow_sight(&mut self, known: Knowledge) {
        for (cell, shown) in Cell::all(self.in_sight.size()).zip(self.in_sight.values_mut()) {
            if std::mem::replace(shown, known.sees(cell)) != *shown {
                self.fog.set(cell, if *shown { Visibility::Visible } else { Visibility::Explored });
            }
        }
    }

    /// Call it in each frame.
    pub fn advance(&mut self, seconds: f32, blend: f32) {
        self.fog.advance(seconds);
        self.figures.blend = blend;
    }

    /// With `icons`, which has the ids of the selection, units are drawn as from afar. `marks` draws what lies under the units' feet.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        known: Knowledge,
        detail: Detail,
        icons: Option<&[usize]>,
        marks: impl FnOnce(&mut Canvas),
    ) {
        let (cell, pixel, blend) = (self.ground.cell, 1.0 / canvas.view().zoom, self.figures.blend);
        self.ground.within_frame(canvas, |canvas| {
            self.ground.lit(canvas, |canvas| {
                self.ground.draw(canvas, detail, |_, _| {});
                self.carry_lanterns(canvas, known);
                canvas.named("the fallen", |canvas| self.figures.draw_fallen(canvas, &self.ground));
            });
            canvas.fog(&self.fog);
        });
        canvas.named("marks", marks);
        // Over the fog, since one who attacks from it is seen. They keep their colours at night, to be told apart.
        canvas.named("flags and units", |canvas| {
            self.draw_flags(canvas, known);
            match icons {
                Some(selected) => self.figures.draw_icons(canvas, 1.15 * cell, selected),
                None => self.figures.draw(canvas),
            }
        });
        self.effects.draw(canvas, blend);
        canvas.named("arrows", |canvas| draw_arrows(canvas, known, &self.ground, blend, pixel));
        if icons.is_none() {
            canvas.named("health", |canvas| self.figures.draw_health(canvas, cell, pixel));
        }
    }

    /// For the minimap.
    pub fn draw_land(&self, canvas: &mut Canvas) {
        self.ground.within_frame(canvas, |canvas| {
            self.ground.draw(canvas, Detail::Minimap, |_, _| {});
            canvas.fog(&self.fog);
        });
    }

    fn carry_lanterns(&self, canvas: &mut Canvas, known: Knowledge) {
        let bearers =
            self.figures.all().filter(|(unit, _)| unit.id % UNITS_PER_LANTERN == 0 && Some(unit.team) == known.team());
        for (unit, at) in bearers.take_while(|_| known.darkness() > 0.0) {
            let lantern = Light::new(at, 4.5 * self.ground.cell).colour(LANTERN).intensity(0.15 * known.darkness());
            canvas.light(&lantern.without_shadows().flicker(0.1, unit.id as u32));
        }
    }

    fn draw_flags(&self, canvas: &mut Canvas, known: Knowledge) {
        for village in known.villages() {
            let row = village.owner.map_or(art::SIDE_COLOURS.len() as u32, u32::from);
            let frame = art::waving_frame(row, f64::from(known.tick()) / f64::from(TICKS_PER_SECOND));
            let flag = Sprite::new(frame, self.layout().centre(village.cell)).anchor(FEET);
            // From afar they stay large enough to tell whose each village is.
            let scale = (1.5 * self.ground.cell / art::CELL as f32).max(0.8 / canvas.view().zoom);
            canvas.sprite(&self.flags, flag.scale(Vec2::splat(scale)));
        }
    }
}
