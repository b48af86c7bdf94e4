//! The sprites of the units in sight and of the fallen, their health bars, and their icons from afar.

use std::collections::VecDeque;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Error, Rect, Sheet, Sprite, SpriteId, SpriteSet, TICKS_PER_SECOND};

use crate::games::battle::rules::{Arm, Happening, Knowledge, Sighted};
use crate::games::gait::Gait;
use crate::games::map_view::MapView;
use crate::procgen::art::{self, Deed, FEET, SIDE_COLOURS};
use crate::ui::INK;

const FALLING_TICKS: f32 = 22.0;
/// The fallen lie for the first, and fade over the second. In a great battle only the latest are kept.
const LYING_TICKS: [f32; 2] = [1500.0, 240.0];
const MOST_FALLEN: usize = 2500;
const FLASH_TICKS: u32 = 5;
const HEALTH_COLOURS: [Colour; 3] = [Colour::hex(0xff5a3c), Colour::hex(0xf6d048), Colour::hex(0x8be060)];

pub struct Figures {
    /// One for each side.
    sets: Vec<SpriteSet>,
    pub icons: Sheet,
    /// In the order of their ids.
    shown: Vec<Figure>,
    spare: Vec<Figure>,
    fallen: VecDeque<Fallen>,
    tick: u32,
    /// How far the frame is through the last tick.
    pub blend: f32,
}

pub struct Figure {
    pub unit: Sighted,
    gait: Gait,
    sprite: SpriteId,
    struck_at: Option<u32>,
}

struct Fallen {
    team: u8,
    arm: Arm,
    at: Vec2,
    angle: f32,
    tick: u32,
}

impl Figures {
    pub fn new(sides: usize) -> Result<Self, Error> {
        let (sets, icons) = (art::troops(sides)?.iter().map(SpriteSet::new).collect(), art::arm_icons()?);
        Ok(Self { sets, icons, shown: Vec::new(), spare: Vec::new(), fallen: VecDeque::new(), tick: 0, blend: 1.0 })
    }

    /// Forgets all that has been seen, for another side's view.
    pub fn clear(&mut self) {
        self.sets.iter_mut().for_each(|set| *set = SpriteSet::new(&set.sheet().clone()));
        self.shown.clear();
        self.fallen.clear();
    }

    /// Call it after each tick.
    pub fn follow(&mut self, known: Knowledge, ground: &MapView) {
        let (layout, tick) = (&ground.visuals.layout, known.tick());
        self.sets.iter_mut().for_each(SpriteSet::start_tick);
        std::mem::swap(&mut self.shown, &mut self.spare);
        let mut earlier = self.spare.drain(..).peekable();
        for unit in known.units() {
            while let Some(gone) = earlier.next_if(|figure| figure.unit.id < unit.id) {
                self.sets[usize::from(gone.unit.team)].remove(gone.sprite);
            }
            let set = &mut self.sets[usize::from(unit.team)];
            let mut figure = earlier.next_if(|figure| figure.unit.id == unit.id).unwrap_or_else(|| Figure {
                unit,
                gait: Gait::new(layout, unit.at, unit.facing, false),
                sprite: set.insert(Sprite::new(0, layout.to_world(unit.at))),
                struck_at: None,
            });
            figure.struck_at = if unit.ready_at == figure.unit.ready_at { figure.struck_at } else { Some(tick) };
            figure.unit = unit;
            figure.gait.advance(
                layout,
                unit.at,
                unit.facing,
                unit.arm.stats().kind.speed(),
                1.0 / TICKS_PER_SECOND as f32,
            );
            set.set(figure.sprite, figure.sprite_at(tick, ground));
            self.shown.push(figure);
        }
        for gone in earlier {
            self.sets[usize::from(gone.unit.team)].remove(gone.sprite);
        }
        for event in known.events() {
            if let (Happening::Fall { arm, facing }, Some(team)) = (event.what, event.team) {
                let angle = Gait::new(layout, event.at, facing, false).angle;
                self.fallen.push_back(Fallen { team, arm, at: layout.to_world(event.at), angle, tick });
            }
        }
        let is_gone = |fallen: &&Fallen| (tick - fallen.tick) as f32 > LYING_TICKS[0] + LYING_TICKS[1];
        self.fallen
            .drain(..self.fallen.iter().take_while(is_gone).count().max(self.fallen.len().saturating_sub(MOST_FALLEN)));
        self.tick = tick;
    }

    /// Each unit in sight, and where it is drawn in the world.
    pub fn all(&self) -> impl Iterator<Item = (&Sighted, Vec2)> + Clone {
        self.shown.iter().map(|figure| (&figure.unit, self.position(figure)))
    }

    pub fn get(&self, id: usize) -> Option<(&Sighted, Vec2)> {
        let figure = &self.shown[self.shown.binary_search_by_key(&id, |figure| figure.unit.id).ok()?];
        Some((&figure.unit, self.position(figure)))
    }

    fn position(&self, figure: &Figure) -> Vec2 {
        self.sets[usize::from(figure.unit.team)].position(figure.sprite, self.blend).unwrap_or_default()
    }

    pub fn galloping(&self) -> impl Iterator<Item = Vec2> + Clone {
        let riders = self.shown.iter().filter(|figure| figure.unit.arm == Arm::Rider && figure.gait.is_walking());
        riders.map(|figure| self.position(figure))
    }

    pub fn draw_fallen(&self, canvas: &mut Canvas, ground: &MapView) {
        for fallen in &self.fallen {
            let age = (self.tick - fallen.tick) as f32 + self.blend;
            let frame = Deed::Falling(age / FALLING_TICKS).frame(fallen.arm as usize, fallen.angle);
            // Dull, so that nobody takes them for the living.
            let grey = (255.0 - 3.0 * age).max(135.0) as u8;
            let tint =
                Colour([grey, grey, grey, 255]).faded(((LYING_TICKS[0] - age) / LYING_TICKS[1] + 1.0).clamp(0.0, 0.85));
            let sprite = ground.scaled(Sprite::new(frame, fallen.at).anchor(FEET).tint(tint));
            canvas.sprite(self.sets[usize::from(fallen.team)].sheet(), sprite);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for set in &self.sets {
            canvas.sprite_set(set, self.blend);
        }
    }

    /// Draws each unit as the shape of its arm, `side` world pixels wide. The wounded are darker, and the `selected` have a pale rim.
    pub fn draw_icons(&self, canvas: &mut Canvas, side: f32, selected: &[usize]) {
        let scale = Vec2::splat(side / self.icons.frame_size().x as f32);
        let icon = |(unit, at): (&Sighted, Vec2)| {
            let (mut colour, light) = (SIDE_COLOURS[usize::from(unit.team)].1, 0.55 + 0.45 * health_of(unit));
            colour.0[..3].iter_mut().for_each(|part| *part = (f32::from(*part) * light) as u8);
            let tint = if is_flashing(unit, self.tick) { Colour::WHITE } else { colour };
            Sprite::new(unit.arm as u32, at).scale(scale).tint(tint).between_pixels()
        };
        let rim = |(unit, at): (&Sighted, Vec2)| {
            Sprite::new(3 + unit.arm as u32, at).scale(1.3 * scale).layer(-1).between_pixels()
        };
        canvas
            .sprites(&self.icons, selected.iter().filter_map(|&id| self.get(id)).map(rim).chain(self.all().map(icon)));
    }

    /// Draws a bar over each of the wounded. `pixel` is a screen pixel, in the world.
    pub fn draw_health(&self, canvas: &mut Canvas, cell: f32, pixel: f32) {
        let (visible, size) =
            (canvas.view().visible(canvas.size()).grown(2.0 * cell), vec2(0.55 * cell, (0.06 * cell).max(2.0 * pixel)));
        for (unit, at) in self.all().filter(|&(unit, at)| health_of(unit) < 1.0 && visible.contains(at)) {
            let bar = Rect::around(at - Vec2::Y * cell * if unit.arm == Arm::Rider { 1.0 } else { 0.82 }, size);
            canvas.rect(bar.grown(pixel), INK);
            let colour = HEALTH_COLOURS[(3.0 * health_of(unit)) as usize];
            canvas.rect(Rect::new(bar.min, size * vec2(health_of(unit), 1.0)), colour);
        }
    }
}

fn health_of(unit: &Sighted) -> f32 {
    unit.health as f32 / unit.arm.stats().health as f32
}

fn is_flashing(unit: &Sighted, tick: u32) -> bool {
    unit.hurt_at.is_some_and(|hurt| tick - hurt <= FLASH_TICKS)
}

impl Figure {
    fn sprite_at(&self, tick: u32, ground: &MapView) -> Sprite {
        let (unit, windup) = (&self.unit, if self.unit.arm == Arm::Archer { 45 } else { 12 });
        let deed = match self.struck_at.map(|struck| tick - struck) {
            Some(..7) => Deed::Striking,
            Some(..16) => Deed::Recovering,
            _ if self.gait.is_walking() || !unit.is_fighting && !unit.is_braced => {
                Deed::Posing(self.gait.pose(f64::from(tick + 7 * unit.id as u32) / f64::from(TICKS_PER_SECOND)))
            }
            _ if unit.is_fighting && unit.ready_at < tick + windup => Deed::DrawingBack,
            _ => Deed::OnGuard,
        };
        let sprite =
            Sprite::new(deed.frame(unit.arm as usize, self.gait.angle), ground.visuals.layout.to_world(unit.at));
        let sprite = ground.scaled(sprite.anchor(FEET));
        let sprite = if is_flashing(unit, tick) { sprite.tint(Colour::hex(0xff9c8c)) } else { sprite };
        if self.gait.is_walking() { sprite.between_pixels() } else { sprite }
    }
}
