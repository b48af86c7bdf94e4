//! Retained sprites: the plain value that a game holds, with generational ids and change counts.

use std::collections::BTreeSet;

use fogline_map::identity::Identity;
use fogline_map::picture::Sheet;
use fogline_map::rect::Rect;
use glam::Vec2;

use super::regions::Regions;
use crate::render::Sprite;
use crate::render::layer::Projection;

/// Changes are noted, and uploaded, in blocks of this many slots.
pub(super) const BLOCK: usize = 128;
/// A sprite that has not moved for this many ticks is culled by region again.
const TICKS_TO_SETTLE: u32 = 64;

/// A sprite in a [`SpriteSet`]. It stays valid until that sprite is removed, and never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId {
    slot: u32,
    generation: u32,
}

/// Sprites of one sheet that stay on the GPU between frames: trees, buildings, or an army.
///
/// A frame uploads only those that have changed, and does no work for still ones that are far from the view. The GPU interpolates
/// between their last two ticks, so a frame with no tick costs the same for a million as for one. Other sprites that are sorted
/// among them cost a frame 4 bytes for each kept one in view. One that flashes or has a blend mode counts as such another.
/// [`Canvas::sprite_set`](crate::Canvas::sprite_set) draws them.
///
/// ```
/// use fogline_engine::{Canvas, Picture, Sheet, Sprite, SpriteSet, glam::vec2};
///
/// let mut army = SpriteSet::new(&Sheet::whole(Picture::new(16, 16))?);
/// let scout = army.insert(Sprite::new(0, vec2(40.0, 40.0)));
///
/// // In each tick:
/// army.start_tick();
/// army.move_to(scout, vec2(44.0, 40.0));
/// assert_eq!(army.position(scout, 0.25), Some(vec2(41.0, 40.0)));
///
/// // In each frame, with `Frame::blend`:
/// let draw = |canvas: &mut Canvas, blend: f32| canvas.sprite_set(&army, blend);
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("retained", "sprite batch", "static sprites"))]
pub struct SpriteSet {
    pub(super) identity: Identity,
    sheet: Sheet,
    // These have an entry for each slot. A free slot is at NaN, and has an odd generation.
    pub(super) motions: Vec<Motion>,
    /// All but the position.
    pub(super) looks: Vec<Sprite>,
    pub(super) layers: Vec<i8>,
    generations: Vec<u32>,
    free: Vec<u32>,
    regions: Regions,
    pub(super) tick: u32,
    /// Counts the changes. For each block, its value when a motion, and a look, last changed.
    pub(super) changes: u64,
    pub(super) moved: Vec<u64>,
    pub(super) restyled: Vec<u64>,
    /// Its value when the order of the sprites, or which are in view, may last have changed.
    pub(super) reordered: u64,
    /// How far any sprite has reached from its position.
    pub(super) reach: f32,
    pub(super) not_plain: usize,
    /// The slots of the sprites that flash or have a blend mode.
    styled: BTreeSet<usize>,
}

/// Mirrors the first texel of a record in kept.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    pub(super) position: Vec2,
    /// How far it moved in `tick`, as bfloat16: the upper half of an `f32`. In any later tick it stands still, with no
    /// need to say so.
    step: [u16; 2],
    tick: u32,
}

impl Motion {
    fn still(position: Vec2) -> Self {
        Self { position, step: [0; 2], tick: 0 }
    }

    #[inline]
    fn step_in(&self, tick: u32) -> Vec2 {
        if self.tick == tick { self.step.map(|half| f32::from_bits(u32::from(half) << 16)).into() } else { Vec2::ZERO }
    }
}

impl SpriteSet {
    /// A set with no sprites.
    pub fn new(sheet: &Sheet) -> Self {
        Self {
            identity: Identity::default(),
            sheet: sheet.clone(),
            motions: Vec::new(),
            looks: Vec::new(),
            layers: Vec::new(),
            generations: Vec::new(),
            free: Vec::new(),
            regions: Regions::default(),
            tick: 0,
            changes: 0,
            moved: Vec::new(),
            restyled: Vec::new(),
            reordered: 0,
            reach: 0.0,
            not_plain: 0,
            styled: BTreeSet::new(),
        }
    }

    /// The sheet that its frames come from.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// How many sprites it has.
    pub fn len(&self) -> usize {
        self.motions.len() - self.free.len()
    }

    /// Whether it has no sprite.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a sprite, which stands still until it is moved.
    pub fn insert(&mut self, sprite: Sprite) -> SpriteId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.motions.push(Motion::still(Vec2::NAN));
            self.looks.push(Sprite::new(0, Vec2::ZERO));
            self.layers.push(0);
            self.generations.push(u32::MAX);
            self.moved.resize(self.motions.len().div_ceil(BLOCK), 0);
            self.restyled.resize(self.moved.len(), 0);
            self.motions.len() as u32 - 1
        });
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
        let id = SpriteId { slot, generation: *generation };
        self.regions.insert(slot, sprite.position);
        self.store_motion(slot as usize, Motion::still(sprite.position));
        self.store_look(slot as usize, sprite);
        id
    }

    /// Removes a sprite, and gives it back if the set had it.
    pub fn remove(&mut self, id: SpriteId) -> Option<Sprite> {
        let (slot, sprite) = (self.slot(id)?, self.get(id)?);
        self.regions.remove(id.slot, sprite.position);
        self.store_motion(slot, Motion::still(Vec2::NAN));
        self.store_look(slot, Sprite::new(0, Vec2::ZERO));
        self.generations[slot] += 1;
        self.free.push(id.slot);
        Some(sprite)
    }

    /// A sprite as it was last set, if the set has it.
    pub fn get(&self, id: SpriteId) -> Option<Sprite> {
        self.slot(id).map(|slot| self.sprite_at(slot, 1.0))
    }

    /// Where a sprite is drawn, `blend` of the way through the last tick. Use it to put a health bar over one.
    pub fn position(&self, id: SpriteId, blend: f32) -> Option<Vec2> {
        self.slot(id).map(|slot| self.sprite_at(slot, blend).position)
    }

    /// Begins a tick. Sprites that are moved from now on are interpolated from where they are now.
    pub fn start_tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        let resting_place = |slot: usize| {
            let Motion { position, tick, .. } = self.motions[slot];
            (self.tick.wrapping_sub(tick) > TICKS_TO_SETTLE).then_some(position)
        };
        self.regions.settle((self.tick % TICKS_TO_SETTLE, TICKS_TO_SETTLE), resting_place);
    }

    /// Changes a sprite. It moves as with [`move_to`](Self::move_to), and all else changes at once.
    #[inline]
    pub fn set(&mut self, id: SpriteId, sprite: Sprite) {
        if let Some(slot) = self.slot(id).filter(|&slot| self.looks[slot] != Sprite { position: Vec2::ZERO, ..sprite })
        {
            self.store_look(slot, sprite);
        }
        self.move_to(id, sprite.position);
    }

    /// Moves a sprite in the course of this tick. The id of a sprite that has
    /// been removed changes nothing.
    #[inline]
    pub fn move_to(&mut self, id: SpriteId, position: Vec2) {
        let Some(slot) = self.slot(id) else { return };
        let before = self.motions[slot];
        if before.position == position {
            return;
        }
        let step = position - before.position + before.step_in(self.tick);
        let step = if step.is_finite() { step } else { Vec2::ZERO };
        let motion =
            Motion { position, step: step.to_array().map(|part| (part.to_bits() >> 16) as u16), tick: self.tick };
        self.regions.loosen(id.slot, before.position);
        self.store_motion(slot, motion);
    }

    /// Puts a sprite somewhere else at once, with no interpolation.
    pub fn jump_to(&mut self, id: SpriteId, position: Vec2) {
        if let Some(slot) = self.slot(id) {
            self.regions.remove(id.slot, self.motions[slot].position);
            self.regions.insert(id.slot, position);
            self.store_motion(slot, Motion::still(position));
        }
    }

    #[inline]
    fn slot(&self, id: SpriteId) -> Option<usize> {
        (self.generations.get(id.slot as usize) == Some(&id.generation)).then_some(id.slot as usize)
    }

    #[inline]
    fn store_motion(&mut self, slot: usize, motion: Motion) {
        self.motions[slot] = motion;
        self.changes += 1;
        (self.moved[slot / BLOCK], self.reordered) = (self.changes, self.changes);
    }

    fn store_look(&mut self, slot: usize, sprite: Sprite) {
        let before = std::mem::replace(&mut self.looks[slot], Sprite { position: Vec2::ZERO, ..sprite });
        self.not_plain = self.not_plain + usize::from(!sprite.is_plain()) - usize::from(!before.is_plain());
        self.changes += 1;
        self.restyled[slot / BLOCK] = self.changes;
        if sprite.is_styled() {
            self.styled.insert(slot);
        } else if before.is_styled() {
            self.styled.remove(&slot);
        }
        let arm = sprite.anchor.abs().max((1.0 - sprite.anchor).abs())
            * self.sheet.frame_size().as_vec2()
            * sprite.scale.abs();
        let reach = if sprite.rotation == 0.0 { arm.max_element() } else { arm.length() };
        if reach > self.reach || sprite.layer != before.layer {
            (self.reach, self.layers[slot], self.reordered) = (self.reach.max(reach), sprite.layer, self.changes);
        }
    }

    fn sprite_at(&self, slot: usize, blend: f32) -> Sprite {
        let motion = &self.motions[slot];
        Sprite {
            position: motion.position - motion.step_in(self.tick) * (1.0 - blend.clamp(0.0, 1.0)),
            ..self.looks[slot]
        }
    }

    /// Visits, in order, the slots of the sprites that may show in a part of the world at any moment of this tick. `marks`
    /// is scratch memory.
    #[inline]
    pub(super) fn for_each_near(&self, shown: Rect, marks: &mut Vec<u64>, mut visit: impl FnMut(usize, Vec2)) {
        let near = shown.grown(self.reach + 1.0);
        self.regions.for_each_candidate(near, marks, |slot| {
            let motion = &self.motions[slot];
            let touches = |low: Vec2, high: Vec2| (high.cmpge(near.min) & low.cmple(near.max)).all();
            let (end, start) = (motion.position, motion.position - motion.step_in(self.tick));
            if touches(end, end) || motion.tick == self.tick && touches(start.min(end), start.max(end)) {
                visit(slot, end);
            }
        });
    }

    /// The sprites that flash or have a blend mode, interpolated on the CPU.
    pub(in crate::render::sprites) fn styled(&self, blend: f32) -> impl Iterator<Item = Sprite> {
        self.styled.iter().map(move |&slot| self.sprite_at(slot, blend))
    }

    /// The sprites that may be in view, interpolated on the CPU.
    pub(in crate::render::sprites) fn near(&self, projection: Projection, blend: f32) -> Vec<Sprite> {
        let mut sprites = Vec::new();
        self.for_each_near(projection.visible(), &mut Vec::new(), |slot, _| sprites.push(self.sprite_at(slot, blend)));
        sprites
    }
}
