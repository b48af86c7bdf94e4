//! The view of the world: the field, its forest and the figures. It is all that a screenshot shows.

use std::f32::consts::TAU;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::{Area, Layout, Orientation};
use fogline_engine::{Canvas, Cell, Colour, Error, Paint, Sheet, Sprite, View};

use super::rules::{AgentState, Tag, Variant, Walker};
use crate::games::gait::Gait;
use crate::games::map_view::{Detail, MapView};
use crate::nav::BLOCKED;
use crate::procgen::art::{self, FEET};
use crate::save::scene::SceneVisuals;
use crate::sim::{Digest, Random};

const FOREST_FLOOR: Colour = Colour::hex(0x8190b6);
const SPOT: Colour = Colour::hex(0x3b72dc);
const SPOT_RIM: Colour = Colour::hex(0x1e3180);
/// Firs stand up to this many cells from the field, while a cell is at least this many pixels.
const FOREST_DEPTH: i32 = 40;
const CELL_FOR_FOREST: f32 = 7.0;
/// A figure's feet are drawn this many cells below its place, so that its body covers that.
const FOOTING: f32 = 0.22;
/// From afar, figures are drawn up to this many times their size.
const LEGIBLE: f32 = 1.4;
/// How long ice takes to close round an agent.
const FREEZING_SECONDS: f64 = 0.18;

pub struct Field {
    pub ground: MapView,
    /// Time for animations.
    pub seconds: f64,
    /// The player and then the agents, each with the time at which it was last free.
    gaits: Vec<(Gait, f64)>,
    chaser: Sheet,
    penguin: Sheet,
    sliding_penguin: Sheet,
    mushrooms: Sheet,
    planks: Sheet,
    firs: Sheet,
    ice: Sheet,
}

impl Field {
    pub fn new(tag: &Tag, visuals: &SceneVisuals) -> Result<Self, Error> {
        let gait = |walker: &Walker| Gait::new(&visuals.layout, walker.position(), walker.facing, false);
        Ok(Self {
            ground: MapView::new(visuals)?,
            seconds: 0.0,
            gaits: tag.walkers().map(|walker| (gait(walker), f64::NEG_INFINITY)).collect(),
            chaser: art::chaser()?,
            penguin: art::penguin()?,
            sliding_penguin: art::sliding_penguin()?,
            mushrooms: art::mushrooms()?,
            planks: art::planks()?,
            firs: art::firs()?,
            ice: art::ice()?,
        })
    }

    pub fn layout(&self) -> &Layout {
        &self.ground.visuals.layout
    }

    /// Interpolates the figures between the last two ticks.
    pub fn advance(&mut self, tag: &Tag, seconds: f32, blend: f32) {
        self.seconds += f64::from(seconds);
        for ((gait, free_at), (walker, state)) in self.gaits.iter_mut().zip(tag.walkers().zip(states(tag))) {
            let stride = if state.is_some() { 0.6 } else { 1.1 };
            gait.advance(&self.ground.visuals.layout, walker.blended(blend), walker.facing, stride, seconds);
            *free_at = if state == Some(AgentState::Frozen) { *free_at } else { self.seconds };
        }
    }

    /// Where each figure that shows is in the world, and its state, of which the player has none.
    pub fn figures<'a>(&'a self, tag: &'a Tag) -> impl Iterator<Item = (Vec2, Option<AgentState>)> + 'a {
        let all = self.gaits.iter().map(|(gait, _)| self.layout().to_world(gait.position)).zip(states(tag));
        all.filter(|(_, state)| state.is_some() || tag.variant == Variant::HideAndSeek)
    }

    /// Draws what lies flat, and so turns with the view.
    pub fn draw_ground(&self, canvas: &mut Canvas, tag: &Tag) {
        canvas.set_background(FOREST_FLOOR);
        self.ground.draw(canvas, Detail::Whole, |_, _| {});
        for cell in tag.ground().edited().filter(|&cell| tag.ground().terrain()[cell] == BLOCKED) {
            canvas.sprite(&self.planks, self.ground.scaled(Sprite::new(0, self.layout().centre(cell))));
        }
        for &cell in tag.spots.keys().filter(|_| tag.variant == Variant::HideAndSeek) {
            let (centre, radius) = (self.layout().centre(cell), 0.5 * self.ground.cell);
            canvas.circle(centre, radius, SPOT);
            canvas.circle(centre, radius, Paint::outline(SPOT_RIM, 0.16 * radius));
            canvas.circle(centre, 0.55 * radius, Paint::outline(Colour::hex(0xa6d0ff), 0.12 * radius));
        }
    }

    /// Draws billboards, which stay upright however the view is turned. Figures grow where a cell is less than `least_cell` pixels.
    pub fn draw_figures(&self, canvas: &mut Canvas, tag: &Tag, least_cell: f32) {
        let (view, size, cell) = (canvas.view(), canvas.size(), self.ground.cell);
        let shown = self.layout().cells_around(view.visible(size).grown(2.0 * cell));
        canvas.set_view(View::from_corner(view.zoom, size));
        let upright = |frame: u32, world: Vec2| {
            let feet = view.to_screen(world, size) / view.zoom + Vec2::Y * FOOTING * cell;
            let sprite = self.ground.scaled(Sprite::new(frame, feet).anchor(FEET));
            if view.rotation == 0.0 { sprite } else { sprite.between_pixels() }
        };
        let dice = |cell: Cell| Random::new(Digest::default().and_cell(cell).0);
        for at in tag.ground().edited().filter(|&at| shown.contains(at) && !tag.costs().is_open(at)) {
            let frame = dice(at).below(self.mushrooms.frame_count());
            canvas.sprite(&self.mushrooms, upright(frame, self.layout().centre(at)));
        }
        if self.layout().orientation() == Orientation::Orthogonal && cell * view.zoom >= CELL_FOR_FOREST {
            let last = Cell::from(tag.costs().size() - 1);
            let around = |by: i32| Area::spanning(Cell::new(-by, -by), last.offset(by, by));
            for at in shown.intersection(around(FOREST_DEPTH)).cells().filter(|&at| !around(1).contains(at)) {
                let mut dice = dice(at);
                if dice.below(8) < if around(3).contains(at) { 7 } else { 5 } {
                    let world = self.layout().to_world(at.centre() + dice.offset(0.45));
                    canvas.sprite(&self.firs, upright(dice.below(self.firs.frame_count()), world));
                }
            }
        }
        let scale = (cell * LEGIBLE.min(least_cell / (cell * view.zoom)).max(1.0)) / art::CELL as f32;
        let hidden = usize::from(tag.variant == Variant::Paths && tag.player.is_some());
        for ((gait, free_at), (world, state)) in self.gaits.iter().skip(hidden).zip(self.figures(tag)) {
            let seconds = if state == Some(AgentState::Frozen) { 0.0 } else { self.seconds };
            let sprite = upright(gait.pose(seconds).frame((gait.angle + view.rotation) % TAU), world);
            let sprite = if gait.is_walking() { sprite.between_pixels() } else { sprite };
            let sprite = sprite.scale(Vec2::splat(scale));
            match state {
                None => canvas.sprite(&self.chaser, sprite),
                Some(AgentState::Fleeing) => canvas.sprite(&self.sliding_penguin, sprite),
                // It ducks.
                Some(AgentState::Hidden) => canvas.sprite(&self.penguin, sprite.scale(vec2(1.0, 0.75) * scale)),
                Some(AgentState::Frozen) => {
                    let grown = ((self.seconds - free_at) / FREEZING_SECONDS).min(1.0) as f32;
                    canvas.sprite(&self.penguin, sprite.tint(Colour::hex(0xb8dcff)));
                    let ice = upright(0, world).scale(vec2(1.0, grown) * scale);
                    canvas.sprite(&self.ice, ice.tint(Colour::WHITE.faded(0.5)));
                }
                Some(_) => canvas.sprite(&self.penguin, sprite),
            }
        }
        canvas.set_view(view);
    }
}

fn states(tag: &Tag) -> impl Iterator<Item = Option<AgentState>> {
    tag.player.iter().map(|_| None).chain(tag.agents.iter().map(|agent| Some(agent.state)))
}
